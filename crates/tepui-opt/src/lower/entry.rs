//! Gives `main` one way in and one way out, and puts there the work that registers need.
//!
//! An early `return` leaves a block instead. Private variables get their initial values by
//! stores. An output that the target cannot use freely becomes a private variable, which is copied
//! to the real one at the end, or in a geometry shader at each vertex.

use tepui_ir::{
    AddressSpace, Body, Control, Global, GlobalId, Inst, Intrinsic, Module, Op, Qualifier, Stage,
    Type, Value,
};

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source};

/// Afterwards the only `Return` ends the root region, and only constant tables have initialisers.
/// `must_shadow` picks outputs. It runs after all calls have been inlined.
pub fn single_entry_and_exit(module: &mut Module, must_shadow: impl Fn(GlobalId) -> bool) {
    let mut shadows = Vec::new();
    let mut initial = Vec::new();
    for id in module.global_ids() {
        let global = module.global_mut(id);
        let is_table = global.qualifiers.flags.contains(Qualifier::READONLY);
        if global.space == AddressSpace::Private && !is_table {
            initial.extend(global.initialiser.take().map(|value| (id, value)));
        } else if global.space == AddressSpace::Output && must_shadow(id) {
            let shadow = Global::new(global.name, global.ty, AddressSpace::Private);
            shadows.push((id, module.add_global(shadow)));
        }
    }
    super::for_each_body(module, |module, body| {
        let is_last = |inst: &Inst| std::ptr::eq(inst, body.terminator(Body::ROOT));
        let returns_early = super::find_inst(body, |i| i.op == Op::Return && !is_last(i)).is_some();
        if !returns_early && shadows.is_empty() && initial.is_empty() {
            return None;
        }
        let mut body = body.clone();
        body.map_operands(|value| {
            let pair = shadows.iter().find(|pair| value == pair.0.into());
            pair.map_or(value, |pair| pair.1.into())
        });
        let mut out = Folder::new(module, &body, PassSet::NONE);
        for &(global, value) in &initial {
            out.raw.store(global.into(), value.into());
        }
        let mut lowering = Lowering {
            block: returns_early.then(|| out.begin_control(1)),
            out,
            shadows: &shadows,
        };
        lowering.main(&body);
        Some(lowering.out.finish())
    });
}

struct Lowering<'a, 'm> {
    out: Folder<'m>,
    /// What a `Return` leaves, if there is an early one.
    block: Option<Control>,
    /// Each output with the variable that stands for it.
    shadows: &'a [(GlobalId, GlobalId)],
}

impl<'m> Replay<'m> for Lowering<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match (inst.op, self.block) {
            (Op::Return, Some(block)) => self.out.terminate(Op::Break(block), &[]),
            (Op::Return, None) => self.finish(),
            (Op::Intrinsic(Intrinsic::EmitVertex | Intrinsic::EmitStreamVertex), _) => {
                self.write_outputs();
                self.copy(source, value, inst);
            }
            _ => self.copy(source, value, inst),
        }
    }
}

impl Lowering<'_, '_> {
    fn main(&mut self, body: &Body) {
        let Some(block) = self.block else {
            return self.function(body);
        };
        self.out.open(block, 0);
        self.function(body);
        self.out.close();
        if self.out.end_control(Op::Block(block), &[]) {
            self.finish();
        }
    }

    fn finish(&mut self) {
        if self.out.module().stage != Stage::Geometry {
            self.write_outputs();
        }
        self.out.terminate(Op::Return, &[]);
    }

    fn write_outputs(&mut self) {
        for &(output, shadow) in self.shadows {
            if self.out.module().global(output).ty.is_numeric() {
                let value = self.out.load(shadow.into());
                self.out.raw.store(output.into(), value);
            } else {
                let pointers = [output.into(), shadow.into()];
                self.out.raw.push(Op::Copy, Type::VOID, &pointers);
            }
        }
    }
}
