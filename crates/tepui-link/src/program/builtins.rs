//! The rules for built-in inputs and outputs that need a whole stage or program.

use tepui_ir::{
    AddressSpace, Api, Builtin, Intrinsic, Limit, Module, Op, Primitive, Qualifier, Stage,
};

use super::Linker;
use super::pipeline::error_at_main;
use crate::compare::Pair;
use crate::declared::{Declared, the_shader};
use crate::per_vertex::PerVertex;
use crate::usage::walk;

fn written(module: &Module, builtin: Builtin) -> Option<Declared<'_>> {
    Declared::builtin(module, builtin).filter(|one| one.global.is_written)
}

impl<'a> Linker<'a> {
    pub(super) fn check_builtin_outputs(&mut self, module: &'a Module) {
        use Builtin::*;
        if module.stage == Stage::Vertex
            && !self.version.at_least(140, 100)
            && written(module, Position).is_none()
        {
            let message = "before GLSL 1.40, the vertex shader must write `gl_Position`";
            self.diagnostics.report(error_at_main(module, message));
        }
        for (first, second) in [
            (ClipVertex, ClipDistance),
            (ClipVertex, CullDistance),
            (FragColor, FragData),
        ] {
            if let (Some(first), Some(second)) = (written(module, first), written(module, second)) {
                let message = format!("{} writes both {first} and {second}", the_shader(module));
                self.diagnostics.report(error_at_main(module, message));
            }
        }
        let distances = [ClipDistance, CullDistance]
            .into_iter()
            .filter_map(|one| written(module, one));
        let count: u64 = distances.map(|one| u64::from(one.element_count())).sum();
        let most = self
            .options
            .limits
            .count(Limit::MaxCombinedClipAndCullDistances);
        if count > most.into() {
            let message = format!(
                "{} has {count} clip and cull distances, but the limit is {most}",
                the_shader(module)
            );
            self.diagnostics.report(error_at_main(module, message));
        }
        if module.stage == Stage::Geometry
            && module.modes.output_primitive != Some(Primitive::Points)
            && uses_other_streams(module)
        {
            let message = "a geometry shader with several streams must output `points`";
            self.diagnostics.report(error_at_main(module, message));
        }
    }

    pub(super) fn check_builtin_varyings(&mut self, producer: &'a Module, consumer: &'a Module) {
        use Builtin::*;
        if self.api == Api::Vulkan {
            return;
        }
        self.check_per_vertex(producer, consumer);
        for (input, outputs) in [
            (Color, [FrontColor, BackColor]),
            (SecondaryColor, [FrontSecondaryColor, BackSecondaryColor]),
        ] {
            let Some(here) =
                Declared::builtin(consumer, input).filter(|one| one.global.is_mentioned)
            else {
                continue;
            };
            for there in outputs
                .into_iter()
                .filter_map(|output| written(producer, output))
            {
                self.require(self.check_interpolation(Pair { here, there }));
            }
        }
        if self.version.is_es() && self.version.number == 100 {
            self.check_invariant_source(consumer, FragCoord, producer, Position);
            self.check_invariant_source(consumer, PointCoord, producer, PointSize);
        }
    }

    fn check_per_vertex(&mut self, producer: &'a Module, consumer: &'a Module) {
        let output = PerVertex::of(producer, AddressSpace::Output);
        let input = PerVertex::of(consumer, AddressSpace::Input);
        if let (Some(output), Some(input)) = (&output, &input) {
            self.require(input.agrees_with(output));
        }
        if !self.is_separable() || !self.version.at_least(150, u16::MAX) {
            return;
        }
        for block in [output, input]
            .iter()
            .flatten()
            .filter(|block| !block.is_redeclared())
        {
            let module = block.declared.module;
            let message = format!(
                "{} of a separable program must redeclare `gl_PerVertex` to use it",
                the_shader(module)
            );
            self.diagnostics.report(error_at_main(module, message));
        }
    }

    /// In GLSL ES 1.00, an input is only as invariant as the output that it comes from.
    fn check_invariant_source(
        &mut self,
        consumer: &Module,
        input: Builtin,
        producer: &Module,
        output: Builtin,
    ) {
        let invariant = |module, builtin| {
            Declared::builtin(module, builtin).filter(|one| one.has(Qualifier::INVARIANT))
        };
        if invariant(consumer, input).is_some()
            && invariant(producer, output).is_none()
            && !producer.modes.all_invariant
        {
            let message = format!(
                "`{}` can be `invariant` only if `{}` is",
                input.name(),
                output.name()
            );
            self.diagnostics.report(error_at_main(consumer, message));
        }
    }
}

fn uses_other_streams(module: &Module) -> bool {
    let mut found = false;
    for function in module.function_ids() {
        walk(module, function, |_, inst, operands| {
            if let Op::Intrinsic(Intrinsic::EmitStreamVertex | Intrinsic::EndStreamPrimitive) =
                inst.op
            {
                found |= module.as_integer(operands[0]) != Some(0);
            }
        });
    }
    found
}
