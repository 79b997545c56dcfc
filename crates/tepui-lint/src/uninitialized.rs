//! `-Wuninitialized`: a variable is read where nothing can have written it.
//!
//! The walk knows which parts of each variable may have been written, and warns where none of the
//! parts that a load uses is among them. In a loop, a write further down may come first, so a read
//! that the first trip need not make is judged at the loop's end.

use tepui_ir::{
    AddressSpace, Body, Control, Direction, FunctionId, Global, Inst, Module, Op, Qualifier,
    Region, Stage, Value,
};
use tepui_source::{Diagnostic, Diagnostics, Lint, Location, Span};

use crate::flow::live_regions;
use crate::memory::{ALL, Changes, Memory, Parts, slot};

pub fn check(module: &Module, is_unit: bool, diagnostics: &mut Diagnostics) {
    let mut memory = Memory::new(module);
    for (slot, global) in memory.slots.iter_mut().zip(&module.globals) {
        if !starts_undefined(module, global, is_unit) {
            *slot = ALL;
        }
    }
    for (function, body) in crate::bodies(module) {
        let mut walk = Walk {
            module,
            first_slot: memory.first_slot(function),
            body,
            memory: &mut memory,
            diagnostics,
            knows_globals: module.entry == Some(function),
            loops: Vec::new(),
            last_doubt: None,
        };
        walk.parameters(function);
        walk.region(Body::ROOT);
        memory.undo_below(module.globals.len());
    }
}

fn starts_undefined(module: &Module, global: &Global, is_unit: bool) -> bool {
    let is_shaders_own = match global.space {
        AddressSpace::Private => !is_unit && module.initialisers.is_empty(),
        AddressSpace::Output => !is_unit && matches!(module.stage, Stage::Vertex | Stage::Fragment),
        _ => false,
    };
    is_shaders_own
        && global.initialiser.is_none()
        && !global.reads_framebuffer()
        && !global.qualifiers.flags.contains(Qualifier::READONLY)
}

#[derive(Clone, Copy)]
struct Read {
    root: Value,
    parts: Parts,
    location: Location,
}

struct Loop {
    /// The variables before this value outlast a trip.
    first_value: Value,
    /// Whether the first trip is sure to get here, unless it leaves the loop.
    is_straight: bool,
    has_skip: bool,
    /// The reads that a later write in the loop would excuse.
    doubts: Vec<Read>,
}

struct Walk<'a> {
    module: &'a Module,
    first_slot: usize,
    body: &'a Body,
    memory: &'a mut Memory,
    diagnostics: &'a mut Diagnostics,
    /// Whether no other function can have run yet.
    knows_globals: bool,
    loops: Vec<Loop>,
    /// The load of the latest doubt, and its variable.
    last_doubt: Option<(Value, Value)>,
}

impl Walk<'_> {
    fn parameters(&mut self, function: FunctionId) {
        let declared = &self.module.function(function).params;
        for (value, param) in self.body.params(Body::ROOT).iter().zip(declared) {
            self.declare(value, param.direction == Direction::Out);
        }
    }

    fn declare(&mut self, variable: Value, is_watched: bool) {
        if let Some(slot) = slot(self.first_slot, variable) {
            self.memory.slots[slot] = if is_watched { 0 } else { ALL };
        }
    }

    fn region(&mut self, region: Region) {
        let body = self.body;
        let insts = body.insts(region);
        for (position, &value) in insts.iter().enumerate() {
            let inst = body.inst(value);
            match inst.op {
                Op::Alu(_) | Op::Shuffle(_) | Op::Extract(_) | Op::Access | Op::Construct => {}
                Op::Texture(_) | Op::Yield | Op::Return | Op::Break(_) => {}
                Op::Variable => self.declare(value, !inst.origin.name.is_none()),
                Op::Load => self.load(insts, position, body.operands(inst)[0]),
                Op::Store | Op::StoreMasked(_) => self.store(inst),
                Op::Copy => {
                    self.load(insts, position, body.operands(inst)[1]);
                    self.write(body.operands(inst)[0], ALL);
                }
                Op::Loop(control) => self.repeat(control),
                Op::If(control) | Op::Switch(control) | Op::Block(control) => {
                    self.branch(inst, control);
                }
                _ => self.other(inst),
            }
        }
    }

    fn other(&mut self, inst: &Inst) {
        match inst.op {
            Op::Call(_) | Op::CallSubroutine => self.knows_globals = false,
            Op::Continue(_) => self.note_skip(),
            _ => {}
        }
        for &operand in self.body.operands(inst) {
            if self.module.type_of(self.body, operand).is_pointer() {
                self.write(operand, ALL);
            }
        }
    }

    fn note_skip(&mut self) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.has_skip = true;
        }
    }

    fn branch(&mut self, inst: &Inst, control: Control) {
        let was_straight = (self.loops.last_mut()).map(|l| std::mem::take(&mut l.is_straight));
        if matches!(inst.op, Op::Block(_)) {
            // It stands around a loop's body for the sake of a `continue`.
            self.note_skip();
        }
        let mut changes = Changes::new();
        for region in live_regions(self.module, self.body, inst, control) {
            let (mark, kept) = (self.memory.mark(), changes.len());
            self.region(region);
            if matches!(inst.op, Op::If(_)) {
                self.memory.undo(mark, &mut changes);
                if matches!(self.body.terminator(region).op, Op::Return | Op::Discard) {
                    changes.truncate(kept);
                }
            }
        }
        self.memory.join(&changes);
        if let Some(innermost) = self.loops.last_mut() {
            innermost.is_straight = was_straight == Some(true) && !innermost.has_skip;
        }
    }

    fn repeat(&mut self, control: Control) {
        let region = self.body.region(control, 0);
        self.loops.push(Loop {
            first_value: self.body.first_inst(region),
            is_straight: true,
            has_skip: false,
            doubts: Vec::new(),
        });
        self.region(region);
        for read in self.loops.pop().into_iter().flat_map(|ended| ended.doubts) {
            if self.is_unwritten(read) {
                self.report(read);
            }
        }
    }

    /// The variable that a pointer leads into, and which of its parts. `within` are those of what
    /// it points to.
    fn locate(&self, pointer: Value, within: Parts) -> (Value, Parts) {
        let (root, indices) = self.body.path(pointer);
        let Some(&index) = indices.first() else {
            return (root, within);
        };
        let part = self.module.as_integer(index);
        (root, part.map_or(ALL, |part| 1 << part.clamp(0, 31)))
    }

    fn store(&mut self, inst: &Inst) {
        let (pointer, value) = (self.body.operands(inst)[0], self.body.operands(inst)[1]);
        // `sum += x` does not initialise `sum` for a later trip.
        if let Some((load, root)) = self.last_doubt
            && root == pointer
            && matches!(self.body.view(value), Some((Op::Alu(_), operands))
                if operands.len() == 2 && operands.contains(&load))
        {
            return;
        }
        match inst.op {
            Op::StoreMasked(mask) => self.write(pointer, mask.0.into()),
            _ => self.write(pointer, ALL),
        }
    }

    #[inline]
    fn write(&mut self, pointer: Value, within: Parts) {
        if let Some(slot) = slot(self.first_slot, self.body.path(pointer).0)
            && self.memory.slots[slot] != ALL
        {
            self.memory
                .assign(slot, self.locate(pointer, within).1, ALL);
        }
    }

    #[inline(always)]
    fn load(&mut self, insts: &[Value], position: usize, pointer: Value) {
        let slot = slot(self.first_slot, self.body.path(pointer).0);
        if slot.is_some_and(|slot| self.memory.slots[slot] != ALL) {
            self.load_of_unfinished(insts, position, pointer);
        }
    }

    #[inline(never)]
    fn load_of_unfinished(&mut self, insts: &[Value], position: usize, pointer: Value) {
        let (body, load) = (self.body, insts[position]);
        // An `inout` argument is copied to a nameless variable, which the callee may only write.
        let previous = body.inst(insts[position.saturating_sub(1)]);
        if previous.op == Op::Variable && previous.origin.name.is_none() {
            return;
        }
        // A swizzle directly follows the load of its whole vector.
        let used = match body.view(insts[position + 1]) {
            Some((Op::Extract(part), &[whole])) if whole == load && is_vector(body, load) => {
                1 << part
            }
            Some((Op::Shuffle(lanes), &[whole])) if whole == load => {
                (lanes.iter()).fold(0, |parts, lane| parts | 1 << lane.component)
            }
            _ => ALL,
        };
        let (root, parts) = self.locate(pointer, used);
        let read = Read {
            root,
            parts,
            location: body.inst(load).origin.location,
        };
        if !self.is_unwritten(read) {
            return;
        }
        let outlasts = |trips: &Loop| !root.is_local() || root < trips.first_value;
        let innermost = self.loops.len().saturating_sub(1);
        match self.loops.iter().position(outlasts) {
            Some(outermost) if outermost < innermost || !self.loops[outermost].is_straight => {
                self.loops[outermost].doubts.push(read);
                self.last_doubt = Some((load, root));
            }
            _ => self.report(read),
        }
    }

    fn is_unwritten(&self, read: Read) -> bool {
        let is_known = match self.body.definition(read.root) {
            Some(root) => matches!(root.op, Op::Variable | Op::Param),
            None => (read.root.as_global())
                .is_some_and(|id| self.knows_globals || !self.module.global(id).is_written),
        };
        let slot = slot(self.first_slot, read.root);
        is_known && slot.is_some_and(|slot| self.memory.slots[slot] & read.parts == 0)
    }

    #[cold]
    fn report(&mut self, read: Read) {
        let (name, declared) = match read.root.as_global().map(|id| self.module.global(id)) {
            Some(global) => (global.name, global.span.start),
            None => {
                let origin = self.body.inst(read.root).origin;
                (origin.name, origin.location)
            }
        };
        let slot = slot(self.first_slot, read.root);
        let is_partly_written = slot.is_some_and(|slot| self.memory.slots[slot] != 0);
        // Once is enough for each variable.
        self.declare(read.root, false);
        let name = self.module.names.text(name);
        let (span, message) = match name {
            "" => (crate::at(read.location), "this member".to_owned()),
            _ => {
                let end = Location(read.location.0.saturating_add(name.len() as u32));
                let part = if is_partly_written {
                    "this part of "
                } else {
                    ""
                };
                (Span::new(read.location, end), format!("{part}`{name}`"))
            }
        };
        let message = format!("{message} is read before it is written");
        let warning = Diagnostic::lint(Lint::Uninitialized, span, message);
        (self.diagnostics).report(warning.with_label(crate::at(declared), "it is declared here"));
    }
}

fn is_vector(body: &Body, value: Value) -> bool {
    body.inst(value).ty.is_vector()
}
