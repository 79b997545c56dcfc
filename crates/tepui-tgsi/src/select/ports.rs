//! Reads inputs and system values, and writes outputs.

use tepui_ir::{
    AddressSpace, Body, Builtin, ComponentMask, GlobalId, Module, Op, Stage, Type, Value,
};
use tepui_opt::lower::lowered::{constant_path, workgroup_size};

use super::alu::ZERO;
use super::lanes::{Lane, Lanes, lanes_of};
use super::pointers::Offset;
use super::variables::by_register;
use super::{Selected, Selector, word_count};
use crate::code::{ALL_CHANNELS, File, Index, Opcode, Operands, Register, Semantic, Source};
use crate::layout::{Layout, Port};
use crate::unsupported;

/// Whether the code loads from `gl_out`, the one block of built-in outputs.
pub(super) fn reads_gl_out(module: &Module, body: &Body) -> bool {
    let is_gl_out = |id: GlobalId| {
        let global = module.global(id);
        let block = module.types.as_struct(module.types.innermost(global.ty));
        global.space == AddressSpace::Output
            && block.is_some_and(|block| block.members.iter().any(|m| m.builtin.is_some()))
    };
    let mut is_read = false;
    body.walk(Body::ROOT, &mut |_, inst| {
        if inst.op == Op::Load {
            let (root, _) = body.path(body.operands(inst)[0]);
            is_read |= root.as_global().is_some_and(is_gl_out);
        }
    });
    is_read
}

impl Selector<'_, '_> {
    /// A part of an input or output, and its vertex.
    fn port(&mut self, id: GlobalId, indices: &[Value]) -> Selected<(Port, Option<Index>)> {
        let global = self.module.global(id);
        let (vertex, rest) = match indices {
            [vertex, rest @ ..] if self.module.is_per_vertex(global) => {
                // virglrenderer ignores what is added to the address of a vertex.
                let mut offset = Offset::default();
                match vertex.is_const() {
                    true => self.add_index(
                        &mut offset,
                        *vertex,
                        1,
                        self.module.types.part_count(global.ty),
                    ),
                    false => offset.terms.push((*vertex, 1)),
                }
                (Some(self.index(&offset)), rest)
            }
            _ => (None, indices),
        };
        let path = constant_path(self.module, rest);
        Ok((self.layout.port(id, &path, self.reads_gl_out)?, vertex))
    }

    fn port_register(
        &mut self,
        port: &Port,
        outer: Option<Index>,
        word: usize,
    ) -> (Register, usize) {
        let (index, channel) = self.layout.channel(port, word);
        (
            Register {
                outer,
                ..Register::new(port.file, index)
            },
            channel.into(),
        )
    }

    pub(super) fn load_port(
        &mut self,
        id: GlobalId,
        indices: &[Value],
        ty: Type,
    ) -> Selected<Lanes> {
        let global = self.module.global(id);
        let component = indices
            .first()
            .and_then(|&index| self.module.as_integer(index));
        let first = component.unwrap_or(0).clamp(0, 2) as usize;
        match global.builtin {
            Some(Builtin::GlobalInvocationId) => {
                return Ok(self.global_id()[first..][..ty.width()].into());
            }
            Some(Builtin::LocalInvocationIndex) => return Ok(self.local_index().times(1)),
            _ => {}
        }
        let (port, vertex) = self.port(id, indices)?;
        let port = port.mirror().unwrap_or(port);
        Ok(self.read_port(&port, vertex, word_count(ty)))
    }

    fn read_port(&mut self, port: &Port, vertex: Option<Index>, count: usize) -> Lanes {
        use Semantic::*;
        let lane = |word| {
            let (register, channel) = self.port_register(port, vertex, word);
            Lane::of(register, channel)
        };
        let lanes: Lanes = (0..count).map(lane).collect();
        match port.semantic {
            Some(Face) => self.lanewise(Opcode::Fslt, &[&[ZERO], &lanes]),
            Some(HelperInvocation) => {
                let flag = self.transfer(&lanes);
                self.lanewise(Opcode::Usne, &[&flag, &[ZERO]])
            }
            // An output may change before the value is used.
            _ if port.file == File::Output => self.transfer(&lanes),
            None | Some(Position | Colour | BackColour | Fog | Generic | TexCoord | Patch) => lanes,
            Some(PointCoord | ClipVertex) => lanes,
            Some(VertexId | InstanceId | InvocationId | VerticesIn) => lanes,
            _ => self.transfer(&lanes),
        }
    }

    /// Copies lanes that virglrenderer reads rightly only in a plain `MOV` to the first channels.
    fn transfer(&mut self, lanes: &[Lane]) -> Lanes {
        let runs = lanes.chunk_by(|one, other| one.goes_with(other));
        let copy = |run: &[Lane]| {
            let source = self.operand(run, Operands::Words);
            self.compute(Opcode::Transfer, run.len(), &[source])
        };
        runs.flat_map(copy).collect()
    }

    fn global_id(&mut self) -> Lanes {
        let [group, local] = [Semantic::BlockId, Semantic::ThreadId]
            .map(|semantic| self.read_port(&Layout::system_value(semantic), None, 3));
        let size = workgroup_size(self.module).map(Lane::Bits);
        self.lanewise(Opcode::Umad, &[&group, &size, &local])
    }

    fn local_index(&mut self) -> Lane {
        let local = self.read_port(&Layout::system_value(Semantic::ThreadId), None, 3);
        let size = workgroup_size(self.module);
        [1, 0].into_iter().fold(local[2], |outer, axis| {
            self.scalar(Opcode::Umad, [outer, Lane::Bits(size[axis]), local[axis]])
        })
    }

    pub(super) fn store_port(
        &mut self,
        id: GlobalId,
        indices: &[Value],
        ty: Type,
        lanes: &[Lane],
    ) -> Selected {
        let (port, vertex) = self.port(id, indices)?;
        self.layout.name_output(id)?;
        // virglrenderer cannot link distances in `gl_out` that the next stage does not read.
        let is_unwanted = self.module.stage == Stage::TessControl
            && port.semantic == Some(Semantic::ClipDistance)
            && self.module.linked_distances.are_unread;
        if !is_unwanted {
            self.write_port(&port, vertex, ty, lanes);
        }
        if let Some(mirror) = port.mirror().filter(|_| self.reads_gl_out) {
            self.write_port(&mirror, vertex, ty, lanes);
        }
        Ok(())
    }

    fn write_port(&mut self, port: &Port, vertex: Option<Index>, ty: Type, lanes: &[Lane]) {
        use Semantic::*;
        let opcode = match port.semantic {
            Some(Position) if self.module.stage == Stage::Fragment => Opcode::Transfer,
            Some(Colour) if !ty.is_float() => Opcode::Transfer,
            Some(
                Position | Colour | BackColour | Fog | Generic | TexCoord | Patch | ClipDistance,
            ) => Opcode::Mov,
            _ => Opcode::Transfer,
        };
        let first_channel = port.first_channel as usize % 4;
        for (position, lanes) in by_register(first_channel, lanes).iter().enumerate() {
            if lanes.iter().all(|&lane| lane == Lane::Undefined) {
                continue;
            }
            let (register, _) =
                self.port_register(port, vertex, (4 * position).saturating_sub(first_channel));
            if port.semantic == Some(ClipVertex) {
                let whole = self.operand(lanes, Operands::Floats);
                self.push(opcode, Some(register.masked(ALL_CHANNELS)), &[whole]);
            } else {
                self.write(opcode, register, lanes);
            }
        }
    }

    /// `interpolateAt`, which works on a whole register.
    pub(super) fn interpolate(
        &mut self,
        opcode: Opcode,
        operands: &[Value],
        ty: Type,
    ) -> Selected<Lanes> {
        let (root, indices) = self.body.path(operands[0]);
        let id = root
            .as_global()
            .ok_or_else(|| unsupported(self.span, "interpolating a copy"))?;
        let (port, _) = self.port(id, indices)?;
        let (input, first) = self.port_register(&port, None, 0);
        let mut sources = vec![Source::from(input)];
        sources.extend(operands.get(1).map(|&at| self.gather(&self.lanes(at))));
        let result = self.temporary(4);
        self.push(opcode, Some(result.masked(ComponentMask::all(4))), &sources);
        Ok(lanes_of(result, 4)
            .into_iter()
            .skip(first)
            .take(ty.width())
            .collect())
    }
}
