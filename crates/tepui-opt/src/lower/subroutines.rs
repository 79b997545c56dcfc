//! Turns each subroutine uniform into a `uint`, and each call through one into a `switch`.

use tepui_ir::{CaseLabel, FunctionId, GlobalId, Inst, Module, Op, Opaque, Type, Types, Value};
use tepui_source::Name;

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source};

/// What a driver must know of a stage's subroutines once they are gone.
#[derive(Clone, Debug, Default)]
pub struct Subroutines {
    /// The name of each function that can be chosen, and the number that chooses it.
    pub functions: Vec<(Name, u32)>,
    /// Each uniform, and the number of the first function that fits it.
    pub uniforms: Vec<(GlobalId, u32)>,
}

struct Choice {
    function: FunctionId,
    number: u32,
    types: Vec<Type>,
}

pub fn subroutines_to_switches(module: &mut Module) -> Subroutines {
    let choices = take_choices(module);
    let mut subroutines = Subroutines {
        functions: choices
            .iter()
            .map(|choice| (module.function(choice.function).name, choice.number))
            .collect(),
        uniforms: Vec::new(),
    };
    let mut kinds = vec![Type::VOID; module.globals.len()];
    for id in module.global_ids() {
        let kind = module.types.innermost(module.global(id).ty);
        if let Some(Opaque::Subroutine(_)) = module.types.as_opaque(kind) {
            kinds[id.index()] = kind;
            let first = choices.iter().find(|choice| choice.types.contains(&kind));
            subroutines
                .uniforms
                .push((id, first.map_or(0, |c| c.number)));
            let ty = module.global(id).ty;
            module.global_mut(id).ty = of_numbers(&mut module.types, ty);
        }
    }
    if !subroutines.uniforms.is_empty() {
        super::for_each_body(module, |module, body| {
            let mut lowering = Lowering {
                out: Folder::new(module, body, PassSet::NONE),
                choices: &choices,
                kinds: &kinds,
            };
            lowering.function(body);
            Some(lowering.out.finish())
        });
    }
    subroutines
}

/// Makes the subroutines plain functions. Those without an `index` take the lowest free numbers.
fn take_choices(module: &mut Module) -> Vec<Choice> {
    let functions = module.functions.iter();
    let taken: Vec<u32> = functions
        .filter_map(|f| f.subroutine.as_ref()?.index)
        .collect();
    let mut free = (0..).filter(|number| !taken.contains(number));
    let ids = module.function_ids();
    let choice = |function| {
        let subroutine = module.function_mut(function).subroutine.take()?;
        module.function(function).body.as_ref()?;
        Some(Choice {
            function,
            number: subroutine.index.or_else(|| free.next())?,
            types: subroutine.types,
        })
    };
    ids.filter_map(choice).collect()
}

/// A subroutine type, or an array of them, with `uint` in its place.
fn of_numbers(types: &mut Types, ty: Type) -> Type {
    match types.as_array(ty) {
        Some((element, length)) => {
            let element = of_numbers(types, element);
            types.array(element, length)
        }
        None => Type::U32,
    }
}

struct Lowering<'a, 'm> {
    out: Folder<'m>,
    choices: &'a [Choice],
    /// The subroutine type that each global had.
    kinds: &'a [Type],
}

impl<'m> Replay<'m> for Lowering<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if inst.op != Op::CallSubroutine {
            return self.copy(source, value, inst);
        }
        let operands = source.operands(inst);
        let uniform = self.out.body().path(operands[0]).0.as_global();
        let kind = uniform.map_or(Type::VOID, |id| self.kinds[id.index()]);
        let fitting = self.choices.iter().filter(|c| c.types.contains(&kind));
        let count = fitting.clone().count();
        if count == 0 {
            return self.out.terminate(Op::Unreachable, &[]);
        }
        let has_result = inst.ty != Type::VOID;
        let selector = self.out.load(operands[0]);
        let switch = self.out.begin_control(count);
        for (position, choice) in fitting.enumerate() {
            self.out.open(switch, position);
            self.out.raw.set_labels(&[match position + 1 == count {
                true => CaseLabel::Default,
                false => CaseLabel::Bits(choice.number.into()),
            }]);
            let result = [self
                .out
                .raw
                .push(Op::Call(choice.function), inst.ty, &operands[1..])];
            self.out
                .terminate(Op::Break(switch), &result[..has_result.into()]);
            self.out.close();
        }
        self.out.end_control(Op::Switch(switch), &[selector]);
        if has_result {
            let result = self.out.result(switch, inst.ty);
            source.bind_named(&mut self.out, value, result);
        }
    }
}
