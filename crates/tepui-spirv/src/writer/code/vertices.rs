//! Handing a vertex on, which is where `-finvert-y` does its work.

use spirv::Op as Spv;
use tepui_ir::{AddressSpace, Builtin, Mode, Stage, Type};
use tepui_source::Span;

use crate::writer::{Id, Writer};

impl Writer<'_> {
    /// Appends an intrinsic that gives nothing, and that may emit a vertex.
    pub(super) fn perform_without_result(&mut self, op: Spv, operands: &[Id]) {
        if !matches!(op, Spv::EmitVertex | Spv::EmitStreamVertex) {
            return self.code.push(op, operands);
        }
        self.invert_y();
        self.code.push(op, operands);
        // The outputs are now undefined, but many shaders count on their staying.
        self.invert_y();
    }

    /// Comes before each return from `main`.
    pub(super) fn finish_vertex(&mut self) {
        if self.module.stage == Stage::Mesh && self.options.invert_y {
            self.unsupported(Span::NONE, "`-finvert-y` on a mesh shader");
        }
        if matches!(self.module.stage, Stage::Vertex | Stage::TessEvaluation) {
            self.invert_y();
        }
    }

    /// Negates `gl_Position.y`, if the options ask for that.
    fn invert_y(&mut self) {
        let is_position = |&id: &_| {
            let global = self.module.global(id);
            global.builtin == Some(Builtin::Position) && global.space == AddressSpace::Output
        };
        if self.options.invert_y
            && let Some(position) = self.module.global_ids().find(is_position)
        {
            self.current.mode = Mode::default();
            let ty = self.module.types.part_pointer(self.ty(position.into()), 1);
            let pointer = self.access(ty, position.into(), &[], Some(1));
            let y = self.load_through(ty, pointer, &[]);
            let negated = self.compute(Spv::FNegate, Type::F32, &[y]);
            self.code.push(Spv::Store, &[pointer, negated]);
        }
    }
}
