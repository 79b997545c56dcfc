//! What each name stands for: a table indexed by name, and a stack to undo declarations.

use tepui_ir::{Const, FunctionId, GlobalId, Precision, Type};
use tepui_source::{Name, Span};

use crate::tree::LocalId;

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    Local(LocalId),
    Global(GlobalId),
    /// A member of a block without an instance name.
    Member(GlobalId, u32),
    Constant(Const, Precision),
    /// A struct or a subroutine type.
    Type(Type),
    /// The name of an interface block, which nothing can refer to.
    Block,
    /// A variable whose declaration has been reported.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub name: Name,
    pub span: Span,
    pub symbol: Symbol,
    /// The binding that this one hides.
    hidden: u32,
}

/// The index of no binding.
const UNBOUND: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Slot {
    binding: u32,
    /// The latest overload. Functions are all global, and a variable in scope hides them.
    function: Option<FunctionId>,
}

/// Where a scope starts in the two stacks.
#[derive(Clone, Copy, Debug, Default)]
struct Start {
    bindings: usize,
    precisions: usize,
}

#[derive(Debug)]
pub struct Scopes {
    slots: Vec<Slot>,
    bindings: Vec<Binding>,
    /// The default precision of each type, by its index.
    precisions: Vec<Precision>,
    replaced_precisions: Vec<(Type, Precision)>,
    starts: Vec<Start>,
}

impl Scopes {
    pub fn new(names: usize) -> Scopes {
        let empty = Slot {
            binding: UNBOUND,
            function: None,
        };
        Scopes {
            slots: vec![empty; names],
            bindings: Vec::with_capacity(names / 2),
            precisions: Vec::new(),
            replaced_precisions: Vec::new(),
            starts: Vec::with_capacity(8),
        }
    }

    pub fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    /// How many scopes are open within the global one.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn open(&mut self) {
        self.starts.push(Start {
            bindings: self.bindings.len(),
            precisions: self.replaced_precisions.len(),
        });
    }

    pub fn close(&mut self) {
        let Some(start) = self.starts.pop() else {
            return;
        };
        for binding in self.bindings.drain(start.bindings..).rev() {
            self.slots[binding.name.index()].binding = binding.hidden;
        }
        for (ty, precision) in self.replaced_precisions.drain(start.precisions..).rev() {
            self.precisions[ty.index()] = precision;
        }
    }

    #[inline]
    pub fn find(&self, name: Name) -> Option<&Binding> {
        self.bindings.get(self.slots[name.index()].binding as usize)
    }

    /// The binding of a name in the innermost scope alone.
    pub fn find_here(&self, name: Name) -> Option<&Binding> {
        let start = self.starts.last().map_or(0, |start| start.bindings);
        let is_here = self.slots[name.index()].binding as usize >= start;
        self.find(name).filter(|_| is_here)
    }

    #[inline]
    pub fn symbol(&self, name: Name) -> Option<Symbol> {
        Some(self.find(name)?.symbol)
    }

    pub fn symbol_here(&self, name: Name) -> Option<Symbol> {
        Some(self.find_here(name)?.symbol)
    }

    pub fn bind(&mut self, name: Name, span: Span, symbol: Symbol) {
        let slot = &mut self.slots[name.index()].binding;
        let hidden = std::mem::replace(slot, self.bindings.len() as u32);
        self.bindings.push(Binding {
            name,
            span,
            symbol,
            hidden,
        });
    }

    /// Every binding in scope, the latest first.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().rev()
    }

    pub fn function(&self, name: Name) -> Option<FunctionId> {
        self.slots[name.index()].function
    }

    /// Makes `function` the latest of its name, and gives the one before.
    pub fn add_function(&mut self, name: Name, function: FunctionId) -> Option<FunctionId> {
        self.slots[name.index()].function.replace(function)
    }

    pub fn default_precision(&self, ty: Type) -> Precision {
        self.precisions.get(ty.index()).copied().unwrap_or_default()
    }

    pub fn set_default_precision(&mut self, ty: Type, precision: Precision) {
        if self.precisions.len() <= ty.index() {
            self.precisions.resize(ty.index() + 1, Precision::None);
        }
        let replaced = std::mem::replace(&mut self.precisions[ty.index()], precision);
        self.replaced_precisions.push((ty, replaced));
    }
}
