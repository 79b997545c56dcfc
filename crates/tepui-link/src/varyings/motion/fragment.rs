//! Has the fragment stage read the moved nodes in place of computing them.

use smallvec::SmallVec;
use tepui_ir::{GlobalId, Inst, Mode, Module, Op, Operands, Value};
use tepui_opt::PassSet;
use tepui_opt::rebuild::{Folder, Replay, Source};

use super::Carriers;
use super::trace::Trace;

pub fn read(fragment: &mut Module, trace: &Trace, inputs: &Carriers) {
    let Some(entry) = fragment.entry else { return };
    let Some(old) = fragment.function_mut(entry).body.take() else {
        return;
    };
    let mut reader = Reader {
        out: Folder::new(fragment, &old, PassSet::NONE),
        trace,
        inputs,
    };
    reader.function(&old);
    let new = reader.out.finish();
    fragment.function_mut(entry).body = Some(new);
}

struct Reader<'a, 'm> {
    out: Folder<'m>,
    trace: &'a Trace,
    inputs: &'a Carriers,
}

impl<'m> Replay<'m> for Reader<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        self.copy(source, value, inst);
        let nodes = self.trace.values[value.index()].iter();
        let inputs: SmallVec<[Option<GlobalId>; 4]> = nodes
            .map(|&node| self.inputs.get(&node?).copied())
            .collect();
        if !matches!(inst.op, Op::Alu(_) | Op::Load) || inputs.iter().all(Option::is_none) {
            return;
        }
        let computed = source.get(value);
        let new = if inst.ty.is_matrix() {
            let column = |(index, inputs)| {
                let column = self.out.extract(computed, index);
                self.replace(column, inputs)
            };
            let columns: Operands = (0..)
                .zip(inputs.chunks(inst.ty.width()))
                .map(column)
                .collect();
            self.out.raw.construct(inst.ty, &columns)
        } else {
            self.replace(computed, &inputs)
        };
        source.bind_named(&mut self.out, value, new);
    }
}

impl Reader<'_, '_> {
    /// A scalar or vector, with each component that has an input taken from that.
    fn replace(&mut self, computed: Value, inputs: &[Option<GlobalId>]) -> Value {
        let mode = self.out.raw.mode;
        let pick = |(component, input): (usize, &Option<GlobalId>)| match *input {
            Some(input) => {
                self.out.raw.mode = Mode::new(self.out.module().global(input).qualifiers.precision);
                (self.out.load(input.into()), 0)
            }
            None => (computed, component),
        };
        let components: SmallVec<[(Value, usize); 4]> =
            inputs.iter().enumerate().map(pick).collect();
        self.out.raw.mode = mode;
        self.out.raw.gather(&components)
    }
}
