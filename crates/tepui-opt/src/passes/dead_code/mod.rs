//! Removes what cannot affect the shader's results, a component at a time.
//!
//! Dead instructions go, and so do dead results, parameters, branches and loops. A shuffle drops
//! the sources of its dead components, and disappears if the live ones are in place already.

mod demand;

use tepui_ir::{
    Body, ComponentMask, Control, Effects, Inst, Lanes, Module, Op, Operands, Region, Value, Values,
};

use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source, end_control};
use crate::{PassSet, rules};

pub fn run(module: &mut Module, body: &Body, context: &Context) -> Option<Body> {
    let demand = demand::demanded(module, body, context);
    if !has_dead_part(module, body, &demand) {
        return None;
    }
    let mut sweeper = Sweeper {
        out: Folder::new(module, body, PassSet::NONE),
        demand: &demand,
        innermost: None,
    };
    sweeper.function(body);
    Some(sweeper.out.finish())
}

fn has_dead_part(module: &Module, body: &Body, demand: &[ComponentMask]) -> bool {
    let is_argument = |index| {
        body.params(Body::ROOT)
            .position(Value::local(index))
            .is_some()
    };
    let mut values = std::iter::zip(body.definitions(), demand).enumerate();
    values.any(|(index, (inst, &demand))| match inst.op {
        Op::Shuffle(lanes) if !demand.is_empty() => can_narrow(module, body, inst, lanes, demand),
        Op::Param if is_argument(index) => false,
        op => demand.is_empty() && !op.is_terminator(),
    })
}

/// For each value of a body, the components that can affect what the shader does. The mask of a
/// value that is no vector is empty or 1.
pub fn demanded_components(module: &Module, body: &Body) -> Vec<ComponentMask> {
    let effects = vec![Effects::all(); module.functions.len()];
    demand::demanded(module, body, &Context::bare(&effects))
}

/// Whether a shuffle has a source that only its dead components use, or can disappear.
fn can_narrow(
    module: &Module,
    body: &Body,
    inst: &Inst,
    lanes: Lanes,
    demand: ComponentMask,
) -> bool {
    let sources = body.operands(inst);
    // Any other swizzle has nothing to lose.
    if sources.len() == 1 && module.type_of(body, sources[0]) != inst.ty {
        return false;
    }
    let used: ComponentMask = demand
        .iter()
        .map(|component| lanes.get(component).source)
        .collect();
    let is_in_place = demand
        .iter()
        .all(|component| lanes.get(component).component == component);
    used.count() < sources.len()
        || (sources.len() == 1 && is_in_place && module.type_of(body, sources[0]) == inst.ty)
}

struct Sweeper<'a, 'm> {
    out: Folder<'m>,
    demand: &'a [ComponentMask],
    /// The old control instruction and region that a `Yield` or `Fallthrough` here ends.
    innermost: Option<(Control, Region)>,
}

impl<'m> Replay<'m> for Sweeper<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let (body, demand) = (source.body, self.demand[value.index()]);
        match inst.op {
            op if op.is_terminator() => self.exit(source, value, inst),
            _ if demand.is_empty() => {}
            Op::Shuffle(lanes) if can_narrow(self.out.module(), body, inst, lanes, demand) => {
                let narrowed = self.narrow(source, inst, lanes, demand);
                source.bind_named(&mut self.out, value, narrowed);
            }
            op => match op.control() {
                Some(control) => self.control(source, control, inst),
                None => self.copy(source, value, inst),
            },
        }
    }
}

impl<'a> Sweeper<'a, '_> {
    #[inline(never)]
    fn exit(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let body = source.body;
        let receivers = match (inst.op, self.innermost) {
            (Op::Break(control), _) | (Op::Yield, Some((control, _))) => body.results(control),
            (Op::Continue(control), _) => body.params(body.region(control, 0)),
            (Op::Fallthrough, Some((_, case))) => body.params(Region::new(case.index() + 1)),
            _ => return self.copy(source, value, inst),
        };
        let operands: Operands = self
            .live_arguments(source, receivers, body.operands(inst))
            .collect();
        self.out.terminate(source.op(inst.op), &operands);
    }

    fn live(&self, values: Values) -> impl Iterator<Item = Value> + use<'a> {
        let demand = self.demand;
        values
            .iter()
            .filter(|value| !demand[value.index()].is_empty())
    }

    /// The new values of those arguments whose receivers are live.
    fn live_arguments(
        &self,
        source: &Source,
        receivers: Values,
        arguments: &[Value],
    ) -> impl Iterator<Item = Value> {
        let positions = self
            .live(receivers)
            .filter_map(move |live| receivers.position(live));
        positions.map(|position| source.get(arguments[position]))
    }

    #[inline(never)]
    fn control(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let body = source.body;
        let has_selector = matches!(inst.op, Op::If(_) | Op::Switch(_));
        let (selector, mut arguments) = body.operands(inst).split_at(has_selector.into());
        let mut operands: Operands = selector.iter().map(|&old| source.get(old)).collect();
        let outer = self.innermost;
        let new = source.begin_control(&mut self.out, control);
        for (position, region) in body.regions(control).enumerate() {
            let params = body.params(region);
            operands.extend(self.live_arguments(source, params, arguments));
            arguments = &arguments[params.len()..];
            source.open(&mut self.out, control, position);
            self.live(params)
                .for_each(|param| source.copy_param(&mut self.out, param));
            self.innermost = Some((control, region));
            self.region(source, region);
            self.out.close();
        }
        self.innermost = outer;
        if end_control(&mut self.out, source, inst, &operands) {
            for result in self.live(body.results(control)) {
                source.copy_result(&mut self.out, new, result);
            }
        }
    }

    /// A shuffle whose dead components come from the source of its first live one.
    fn narrow(
        &mut self,
        source: &Source,
        inst: &Inst,
        lanes: Lanes,
        demand: ComponentMask,
    ) -> Value {
        let sources = source.body.operands(inst);
        let mut components = [(sources[0], 0); 4];
        for component in demand.iter() {
            let lane = lanes.get(component);
            components[component] = rules::trace(
                &mut self.out,
                (source.get(sources[lane.source]), lane.component),
            );
        }
        let filler = components[demand.iter().next().unwrap_or(0)];
        let is_in_place = demand
            .iter()
            .all(|component| components[component] == (filler.0, component));
        if is_in_place && self.out.ty(filler.0) == inst.ty {
            return filler.0;
        }
        let dead = (0..lanes.count()).filter(|&component| !demand.contains(component));
        dead.for_each(|component| components[component] = filler);
        rules::gather(&mut self.out, inst.ty, &components[..lanes.count()])
    }
}
