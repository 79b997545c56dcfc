//! The walk that copies a body. A pass overrides what it changes.

use tepui_ir::{Body, Control, Inst, Op, Operands, Region, Value};

use super::{Folder, Source};

pub trait Replay<'m>: Sized {
    fn out(&mut self) -> &mut Folder<'m>;

    /// Replays one instruction. The folder has its mode and location already.
    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        self.copy(source, value, inst);
    }

    /// Replays the instructions of a region into the open one, which is its copy.
    fn region(&mut self, source: &mut Source, region: Region) {
        self.insts(source, source.body.insts(region));
    }

    /// Replays a whole function.
    fn function(&mut self, body: &Body) {
        let mut source = Source::new(body);
        source.copy_params(self.out(), Body::ROOT);
        self.region(&mut source, Body::ROOT);
    }

    /// Replays instructions until the open region ends, and tells whether it goes on.
    #[inline(never)]
    fn insts(&mut self, source: &mut Source, insts: &[Value]) -> bool {
        for &value in insts {
            let inst = source.body.inst(value);
            self.out().raw.mode = inst.mode;
            self.out().raw.location = inst.origin.location;
            self.inst(source, value, inst);
            if self.out().is_terminated() {
                return false;
            }
        }
        true
    }

    /// Replays one arm of an `if` in place of the `if`.
    fn splice(&mut self, source: &mut Source, branch: Control, arm: Region) {
        let (insts, end) = (source.body.insts(arm), source.body.terminator(arm));
        if end.op != Op::Yield {
            self.insts(source, insts);
        } else if self.insts(source, &insts[..insts.len() - 1]) {
            let results = source.operands(end);
            bind_results(self.out(), source, branch, &results);
        }
    }

    /// Replays an instruction unchanged, but for what the folder makes of it.
    #[inline(always)]
    fn copy(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if self.out().is_verbatim()
            && let Some(new) = copy_verbatim(self.out(), source, inst)
        {
            return source.bind(value, new);
        }
        match inst.op.control() {
            Some(control) => self.copy_control(source, control, inst),
            None => copy_plain(self.out(), source, value, inst),
        }
    }

    /// Replays a control instruction. An `if` whose condition is known becomes the arm it takes.
    #[inline(never)]
    fn copy_control(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let operands = source.operands(inst);
        if let Some(arm) = known_arm(self.out(), source, inst, &operands) {
            return self.splice(source, control, arm);
        }
        source.begin_control(self.out(), control);
        for (position, region) in source.body.regions(control).enumerate() {
            source.open(self.out(), control, position);
            source.copy_params(self.out(), region);
            if let Op::If(_) = inst.op {
                self.out().assume(operands[0], position == 0);
            }
            self.region(source, region);
            self.out().close();
        }
        if end_control(self.out(), source, inst, &operands) {
            source.copy_results(self.out(), control);
        }
    }
}

/// A folder alone replays a body as it is.
impl<'m> Replay<'m> for Folder<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        self
    }
}

/// Copies one of the commonest instructions, for a folder that only folds constants.
#[inline(always)]
fn copy_verbatim(out: &mut Folder, source: &Source, inst: &Inst) -> Option<Value> {
    use Op::{Alu, Extract, Load, Shuffle, Store};
    let (Alu(_) | Shuffle(_) | Extract(_) | Load | Store) = inst.op else {
        return None;
    };
    match *source.body.operands(inst) {
        [x] => out.raw.push_unless_constant(inst, [source.get(x)]),
        [x, y] => out
            .raw
            .push_unless_constant(inst, [source.get(x), source.get(y)]),
        _ => None,
    }
}

/// Replays an instruction that owns no regions.
#[inline(never)]
fn copy_plain(out: &mut Folder, source: &mut Source, value: Value, inst: &Inst) {
    let new = match (inst.op, source.body.operands(inst)) {
        (op, _) if op.is_terminator() => {
            return out.terminate(source.op(op), &source.operands(inst));
        }
        // The root may have become a pointer of another kind.
        (Op::Access, &[root, index]) => out.access(source.get(root), &[source.get(index)]),
        (Op::Access, &[root, ..]) => out.access(source.get(root), &source.operands(inst)[1..]),
        (op, &[x]) => out.emit_array(op, inst.ty, [source.get(x)]),
        (op, &[x, y]) => out.emit_array(op, inst.ty, [source.get(x), source.get(y)]),
        (op, _) => out.emit(op, inst.ty, &source.operands(inst)),
    };
    source.bind_named(out, value, new);
}

/// The arm that an old `if` is sure to take, given its new operands.
pub fn known_arm(
    out: &Folder,
    source: &Source,
    inst: &Inst,
    operands: &Operands,
) -> Option<Region> {
    let Op::If(control) = inst.op else {
        return None;
    };
    let holds = out.known(operands[0])?;
    Some(source.body.region(control, usize::from(!holds)))
}

/// Appends the copy of an old control instruction, as [`Folder::end_control`] does.
pub fn end_control(out: &mut Folder, source: &Source, old: &Inst, operands: &[Value]) -> bool {
    out.raw.mode = old.mode;
    out.raw.location = old.origin.location;
    out.end_control(source.op(old.op), operands)
}

/// Binds the results of an old control instruction that has no copy.
pub fn bind_results(out: &mut Folder, source: &mut Source, old: Control, values: &[Value]) {
    for (result, &value) in source.body.results(old).iter().zip(values) {
        source.bind_named(out, result, value);
    }
}
