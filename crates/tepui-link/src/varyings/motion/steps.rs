//! The steps of the pass on a whole program, and taking them back where they would cost a slot.

use tepui_ir::Stage;
use tepui_opt::Pass;

use super::{Plan, steady};
use crate::varyings::boundary::Boundary;
use crate::varyings::{Program, pack};

impl Program<'_> {
    /// Gives the names of the new varyings.
    pub fn move_to_vertex(&mut self) -> Vec<String> {
        self.read_uniforms_directly();
        let Some(boundary) = self.boundary_for_motion() else {
            return Vec::new();
        };
        let Some(plan) = Plan::new(&boundary, &self.stages[0], &self.stages[1]) else {
            return Vec::new();
        };
        let packed_slots =
            |boundary: &Boundary| pack::slots_with(boundary, &pack::choose(boundary));
        let originals = self.stages.to_vec();
        let (vertex, fragment) = self.stages.split_at_mut(1);
        let names = plan.apply(&boundary, &mut vertex[0], &mut fragment[0]);
        for stage in self.stages.iter_mut() {
            tepui_opt::optimise_again(stage, &self.optimiser, &[]);
        }
        self.trim();
        // The plan only counts components. Packing has the last word.
        if self
            .boundary(1)
            .is_ok_and(|new| packed_slots(&new) <= packed_slots(&boundary))
        {
            return names;
        }
        self.stages.clone_from_slice(&originals);
        Vec::new()
    }

    fn read_uniforms_directly(&mut self) {
        let Some(boundary) = self.boundary_for_motion() else {
            return;
        };
        let (vertex, fragment) = self.stages.split_at_mut(1);
        let homes = steady::read_uniforms_directly(&boundary, &vertex[0], &mut fragment[0]);
        if homes.is_some() {
            self.apply(1, &boundary, [None, homes]);
            self.trim();
        }
    }

    /// What has moved must be trimmed and packed, or it would only add slots.
    fn boundary_for_motion(&self) -> Option<Boundary> {
        let stages = self.stages.iter().map(|module| module.stage);
        let is_on = |pass| self.optimiser.passes.contains(pass);
        let can_move = stages.eq([Stage::Vertex, Stage::Fragment])
            && is_on(Pass::TrimVaryings)
            && is_on(Pass::PackVaryings);
        can_move.then(|| self.boundary(1))?.ok()
    }

    /// Gives locations to those of the new varyings that no pack has taken in.
    pub fn place_unpacked(&mut self, mut names: Vec<String>) {
        names.retain(|name| {
            let (vertex, globals) = (&self.stages[0], &self.stages[0].globals);
            globals
                .iter()
                .any(|global| vertex.names.text(global.name) == name)
        });
        if !names.is_empty() {
            pack::place(&names, self.stages);
        }
    }
}
