//! Has the vertex stage compute the moved nodes, last of all.
//!
//! The new code reads the old outputs back, so it does not matter where they were written.

use tepui_ir::{Control, GlobalId, Inst, Mode, Module, Op, Operands, Type, Value};
use tepui_opt::PassSet;
use tepui_opt::rebuild::{Folder, Replay, Source};

use super::graph::{Graph, Kind, Node};
use super::{Carriers, uniforms};
use crate::varyings::boundary::Boundary;

pub fn compute(
    vertex: &mut Module,
    fragment: &Module,
    boundary: &Boundary,
    graph: &Graph,
    outputs: &Carriers,
) {
    let Some(entry) = vertex.entry else { return };
    let Some(old) = vertex.function_mut(entry).body.take() else {
        return;
    };
    let mut out = Folder::new(vertex, &old, PassSet::NONE);
    let mut writer = Writer {
        old_main: out.begin_control(1),
        out,
        fragment,
        boundary,
    };
    writer.out.open(writer.old_main, 0);
    writer.function(&old);
    writer.out.close();
    if writer.out.end_control(Op::Block(writer.old_main), &[]) {
        writer.nodes(graph, outputs);
        writer.out.terminate(Op::Return, &[]);
    }
    let new = writer.out.finish();
    vertex.function_mut(entry).body = Some(new);
}

struct Writer<'a, 'm> {
    out: Folder<'m>,
    /// The block that each `Return` now leaves.
    old_main: Control,
    fragment: &'a Module,
    boundary: &'a Boundary,
}

impl<'m> Replay<'m> for Writer<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match inst.op {
            Op::Return => self.out.terminate(Op::Break(self.old_main), &[]),
            _ => self.copy(source, value, inst),
        }
    }
}

impl Writer<'_, '_> {
    fn nodes(&mut self, graph: &Graph, outputs: &Carriers) {
        let mut is_needed = vec![false; graph.nodes.len()];
        for (id, node) in graph.nodes.iter().enumerate().rev() {
            is_needed[id] |= outputs.contains_key(&id);
            if is_needed[id] {
                node.operands
                    .iter()
                    .for_each(|&operand| is_needed[operand] = true);
            }
        }
        let mut values = vec![Value::local(0); graph.nodes.len()];
        for (id, node) in graph
            .nodes
            .iter()
            .enumerate()
            .filter(|&(id, _)| is_needed[id])
        {
            let operands: Operands = node.operands.iter().map(|&one| values[one]).collect();
            self.out.raw.mode = Mode::new(node.precision);
            values[id] = self.node(node, &operands);
            if let Some(&output) = outputs.get(&id) {
                self.out.raw.store(output.into(), values[id]);
            }
        }
    }

    fn node(&mut self, node: &Node, operands: &[Value]) -> Value {
        match node.kind {
            Kind::Constant(bits) => self.out.constants().splat_bits(node.ty, bits).into(),
            Kind::Uniform(global, ref path, component) => {
                let global = uniforms::share(self.out.raw.module, self.fragment, global);
                self.load(global, path, component)
            }
            Kind::Input(leaf, component) => {
                let Some(source) = self.boundary.sources[leaf].or(self.boundary.fog_source(leaf))
                else {
                    return self.out.raw.undefined(node.ty);
                };
                let outputs = &self.boundary.outputs;
                let output = &outputs.leaves[source];
                self.out.raw.mode = Mode::new(output.precision);
                self.load(
                    outputs.variables[output.variable].global,
                    &output.path,
                    component,
                )
            }
            Kind::Alu(alu, mode) => {
                self.out.raw.mode = mode;
                self.out.alu(alu, node.ty, operands)
            }
            Kind::Steady => operands[0],
            Kind::Gather => self.gather(node.ty, operands),
            Kind::Part(index) => {
                let ty = self.out.ty(operands[0]);
                let column = match ty.is_matrix() {
                    true => self.out.extract(operands[0], (index / ty.width()) as u32),
                    false => operands[0],
                };
                self.out.extract(column, (index % ty.width()) as u32)
            }
        }
    }

    fn load(&mut self, global: GlobalId, path: &[u32], component: usize) -> Value {
        let indices: Operands = path
            .iter()
            .map(|&index| self.out.raw.int(index as i32))
            .collect();
        let pointer = self.out.access(global.into(), &indices);
        let loaded = self.out.load(pointer);
        self.out.extract(loaded, component as u32)
    }

    fn gather(&mut self, ty: Type, scalars: &[Value]) -> Value {
        let columns = scalars.chunks(ty.width());
        let columns: Operands = columns
            .map(|column| self.out.raw.concatenate(column))
            .collect();
        match ty.is_matrix() {
            true => self.out.raw.construct(ty, &columns),
            false => columns[0],
        }
    }
}
