//! Checks what a body keeps about itself, its nesting and its inventory, against its code.
//!
//! Passes trust both without a walk. They go stale if a body is changed in place, or if its
//! regions are built out of order.

use super::{Check, require};
use crate::{Body, Control, Inventory, Region, Value};

const STALE_NESTING: &str = "the body's nesting must be that of its code";

/// The structure must have been checked.
pub(super) fn check(body: &Body) -> Check {
    let mut found = Summary {
        inside_out: Vec::new(),
        exits: vec![Vec::new(); body.control_count()],
        depth: 0,
        inventory: Inventory::empty(),
    };
    found.add_region(body, Body::ROOT, 1)?;
    require(
        body.inventory.contains(found.inventory),
        "the body's inventory must list what its code holds",
    )?;
    let has_its_exits = |&control: &Control| {
        let kept = body.exits(control).map(|exit| exit.inst);
        kept.eq(found.exits[control.index()].iter().rev().copied())
    };
    require(
        body.inside_out() == found.inside_out
            && body.depth() == found.depth
            && found.inside_out.iter().all(has_its_exits),
        STALE_NESTING,
    )
}

struct Summary {
    inside_out: Vec<Control>,
    /// By control instruction, in the order of the code.
    exits: Vec<Vec<Value>>,
    depth: usize,
    inventory: Inventory,
}

impl Summary {
    fn add_region(&mut self, body: &Body, region: Region, depth: usize) -> Check {
        self.depth = self.depth.max(depth);
        for &value in body.insts(region) {
            let inst = body.inst(value);
            self.inventory |= Inventory::of(inst.op, inst.ty, inst.mode);
            if let Some(control) = inst.op.control() {
                require(
                    body.control_inst(control) == value && body.region_around(control) == region,
                    STALE_NESTING,
                )?;
                self.add_control(body, control, depth)?;
            } else if let Some(target) = body.exit_target(inst.op, region) {
                self.exits[target.index()].push(value);
            }
        }
        Ok(())
    }

    fn add_control(&mut self, body: &Body, control: Control, depth: usize) -> Check {
        let (mut first_argument, mut last_end) = (1, None);
        for region in body.regions(control) {
            let end = body.insts(region).last();
            require(last_end < end, "regions must be built in order")?;
            require(body.first_argument(region) == first_argument, STALE_NESTING)?;
            self.add_region(body, region, depth + 1)?;
            first_argument += body.params(region).len();
            last_end = end;
        }
        self.inside_out.push(control);
        Ok(())
    }
}
