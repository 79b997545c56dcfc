//! Reads registers that never change: uniforms, and tables of constants.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, GlobalId, Qualifier, Type, Value};
use tepui_opt::lower::lowered::constant_words;

use super::lanes::{Lane, Lanes};
use super::pointers::{Offset, Place, REGISTER_BYTES};
use super::{Selected, Selector};
use crate::code::{File, Index, MAX_REGISTERS, Opcode, Register};

use crate::too_many;

/// A table of more scalars than this would take too many of the application's uniforms. It lies in
/// temporaries instead, four to a register.
const MAX_UNIFORM_TABLE: u32 = 1024;

impl Selector<'_, '_> {
    /// Fills an array with each long table, at the start of the shader.
    pub(super) fn fill_long_tables(&mut self) -> Selected {
        let module = self.module;
        for (id, global) in module.global_ids().zip(&module.globals) {
            let is_long_table = global.space == AddressSpace::Private
                && global.qualifiers.flags.contains(Qualifier::READONLY)
                && module.types.innermost(global.ty).is_scalar()
                && module.types.contents(global.ty).leaves > MAX_UNIFORM_TABLE;
            if !is_long_table || !self.indexed.contains(&id.into()) {
                continue;
            }
            let words =
                (global.initialiser).map_or(Vec::new(), |table| constant_words(module, table, 1));
            let length = words.len().div_ceil(4).max(1);
            if length > MAX_REGISTERS as usize {
                return Err(too_many(global.span, "temporaries", MAX_REGISTERS));
            }
            let first = self.code.new_array(length as u32);
            for (line, index) in words.chunks(4).zip(0u32..) {
                let lanes: Lanes = line.iter().copied().map(Lane::Bits).collect();
                self.write(
                    Opcode::Mov,
                    Register {
                        index: index.into(),
                        ..first
                    },
                    &lanes,
                );
            }
            self.variables.insert(id.into(), first);
        }
        Ok(())
    }

    /// A part of a loose uniform or of a table.
    pub(super) fn load_constant(
        &mut self,
        id: GlobalId,
        indices: &[Value],
        ty: Type,
    ) -> Selected<Lanes> {
        let (file, layout, start) = match self.variables.get(&id.into()) {
            Some(&array) => (array, Layout::new(Packing::Std430), 0),
            None => (
                Register::new(File::Constant, 0),
                Layout::NONE,
                self.layout.constants(id)?,
            ),
        };
        let place = self.place(
            self.module.global(id).ty,
            layout,
            indices,
            start * REGISTER_BYTES,
        );
        Ok(self.constant_lanes(file, &place, ty))
    }

    /// The words at a place in the registers that start at `file`.
    pub(super) fn constant_lanes(&mut self, file: Register, place: &Place, ty: Type) -> Lanes {
        let lane = |bytes| {
            let offset = place.offset.plus(bytes);
            let Some(registers) = offset.in_registers() else {
                return self.scattered_constant(file, &offset);
            };
            let index = self.index(&registers);
            Lane::of(
                Register { index, ..file },
                (offset.constant % REGISTER_BYTES / 4) as usize,
            )
        };
        place.word_offsets(ty).map(lane).collect()
    }

    /// A word whose channel is not known either.
    fn scattered_constant(&mut self, file: Register, offset: &Offset) -> Lane {
        let bytes = self.offset_lane(offset);
        let number = self.scalar(Opcode::Ushr, [bytes, Lane::Bits(REGISTER_BYTES.ilog2())]);
        let index = Index {
            address: Some(self.address(number)),
            offset: 0,
        };
        let [x, y, z, w] =
            [0, 1, 2, 3].map(|channel| Lane::of(Register { index, ..file }, channel));
        let bits = self.lanewise(Opcode::And, &[&[bytes; 2], &[Lane::Bits(8), Lane::Bits(4)]]);
        let half = self.lanewise(Opcode::Ucmp, &[&[bits[0]; 2], &[z, w], &[x, y]]);
        self.scalar(Opcode::Ucmp, [bits[1], half[1], half[0]])
    }
}
