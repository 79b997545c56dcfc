//! A module and its declarations.

mod builtin;
mod extended;
mod function;
mod modes;
mod qualifiers;
mod raw;
mod type_name;

pub use builtin::Builtin;
pub use function::{Direction, Function, FunctionId, Param, Subroutine};
pub use modes::{DepthLayout, LinkedDistances, ModeFlags, Modes, Primitive, Spacing, Winding};
pub use qualifiers::{BlockPacking, ImageFormat, LayoutId, Precision, Qualifier, Qualifiers};
pub use raw::{RawInstruction, RawItem, RawOperand, RawPassing, RawSpirv};

use tepui_source::{Name, Names, Span};

use crate::id::id;
use crate::layout::Layout;
use crate::{
    AddressSpace, Api, Body, Const, Constants, Stage, Type, Types, Value, ValueKind, Version,
};

id! {
    GlobalId
}

id! {
    SpecConstantId
}

/// A global variable. An interface block is one, whose type is the block or an array of it.
///
/// A built-in is a variable of its own, also where GLSL puts it in the unnamed `gl_PerVertex`.
/// Only `gl_in` and `gl_out` are blocks of built-ins.
#[derive(Clone, Debug)]
pub struct Global {
    /// None for a block without an instance name, and for a table that the compiler made.
    pub name: Name,
    pub span: Span,
    /// The type of what it holds.
    pub ty: Type,
    pub space: AddressSpace,
    pub qualifiers: Qualifiers,
    pub builtin: Option<Builtin>,
    /// For a private variable or a loose uniform. A private `readonly` one is a constant table.
    /// The block that `--relaxed` makes has those of its uniforms, for the application to store.
    pub initialiser: Option<Const>,
    /// Whether the source mentions it, be that in code that never runs.
    pub is_mentioned: bool,
    /// Whether the source assigns to any part of it, likewise.
    pub is_written: bool,
    /// Whether the source declares it in a function, as it may a ray query. No other unit shares it.
    pub is_local: bool,
}

impl Global {
    pub fn new(name: Name, ty: Type, space: AddressSpace) -> Global {
        Global {
            name,
            span: Span::NONE,
            ty,
            space,
            qualifiers: Qualifiers::default(),
            builtin: None,
            initialiser: None,
            is_mentioned: false,
            is_written: false,
            is_local: false,
        }
    }

    /// Whether it gives the shader the colour that the framebuffer holds.
    pub fn reads_framebuffer(&self) -> bool {
        self.qualifiers.flags.contains(Qualifier::FETCHED)
            || self.builtin == Some(Builtin::LastFragData)
    }

    /// The type of the [`Value`] that stands for it.
    pub fn pointer_type(&self) -> Type {
        let packing = self.qualifiers.packing.map(BlockPacking::rules);
        self.ty
            .pointer(self.space, packing.map_or(Layout::NONE, Layout::new))
    }
}

/// A scalar declared with `constant_id`, or by `local_size_x_id` and its kin.
#[derive(Clone, Debug)]
pub struct SpecConstant {
    pub name: Name,
    pub span: Span,
    pub id: u32,
    pub default: Const,
}

/// A global `const`, which other units must give the same value.
#[derive(Clone, Debug)]
pub struct NamedConstant {
    pub name: Name,
    pub span: Span,
    pub value: Const,
}

/// One shader stage, or before linking one unit of it.
#[derive(Clone, Debug)]
pub struct Module {
    pub stage: Stage,
    pub version: Version,
    pub api: Api,
    /// The extensions that the source enabled, in its order.
    pub extensions: Vec<Name>,
    pub modes: Modes,
    pub linked_distances: LinkedDistances,
    pub raw: RawSpirv,
    pub names: Names,
    pub types: Types,
    pub constants: Constants,
    pub spec_constants: Vec<SpecConstant>,
    /// Only in a unit that is yet to be linked.
    pub named_constants: Vec<NamedConstant>,
    /// In the source's order.
    pub globals: Vec<Global>,
    /// In any order. None calls itself, directly or through others.
    pub functions: Vec<Function>,
    /// `main`.
    pub entry: Option<FunctionId>,
    /// Functions without parameters that give globals their non-constant initial values. They
    /// run in order before `main`, until the optimiser has `main` call them.
    pub initialisers: Vec<FunctionId>,
}

impl Module {
    pub fn new(stage: Stage, version: Version, api: Api, names: Names) -> Module {
        Module {
            stage,
            version,
            api,
            extensions: Vec::new(),
            modes: Modes::default(),
            linked_distances: LinkedDistances::default(),
            raw: RawSpirv::default(),
            names,
            types: Types::default(),
            constants: Constants::default(),
            spec_constants: Vec::new(),
            named_constants: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            entry: None,
            initialisers: Vec::new(),
        }
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId::new(self.globals.len() - 1)
    }

    /// Removes the globals that are not to stay, and renumbers the others. No code may refer to
    /// one that goes.
    pub fn retain_globals(&mut self, stays: impl Fn(GlobalId) -> bool) {
        if self.global_ids().all(&stays) {
            return;
        }
        let nothing = Value::from(self.constants.i32(0));
        let mut new_values = vec![nothing; self.globals.len()];
        let old = self.global_ids().zip(std::mem::take(&mut self.globals));
        for (id, global) in old.filter(|&(id, _)| stays(id)) {
            new_values[id.index()] = self.add_global(global).into();
        }
        for body in self.functions.iter_mut().filter_map(|f| f.body.as_mut()) {
            body.map_operands(|old| old.as_global().map_or(old, |id| new_values[id.index()]));
        }
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId::new(self.functions.len() - 1)
    }

    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }

    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.index()]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn function_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.index()]
    }

    pub fn global_ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.globals.len()).map(GlobalId::new)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId::new)
    }

    /// The type of a value that `body` uses.
    #[inline]
    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        match value.kind() {
            ValueKind::Local(_) => body.inst(value).ty,
            ValueKind::Const(constant) => self.constants.ty(constant),
            ValueKind::Global(global) => self.global(global).pointer_type(),
        }
    }

    /// The value of a known integer constant, such as an index.
    pub fn as_integer(&self, value: Value) -> Option<i128> {
        self.constants.as_integer(value.as_const()?)
    }

    /// Whether an input or output has an outer dimension that counts vertices.
    pub fn is_per_vertex(&self, global: &Global) -> bool {
        match (self.stage, global.space) {
            // Some of these count primitives.
            (Stage::Mesh, AddressSpace::Output) => return true,
            (Stage::Fragment, _) => return global.qualifiers.flags.contains(Qualifier::PER_VERTEX),
            _ => {}
        }
        let is_arrayed_interface = matches!(
            (self.stage, global.space),
            (
                Stage::TessControl,
                AddressSpace::Input | AddressSpace::Output
            ) | (Stage::TessEvaluation | Stage::Geometry, AddressSpace::Input)
        );
        is_arrayed_interface
            && !global.qualifiers.flags.contains(Qualifier::PATCH)
            && global.builtin.is_none()
    }
}
