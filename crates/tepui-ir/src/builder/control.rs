//! Building regions and control instructions.

use super::Builder;
use crate::body::{ControlData, RegionData, Slice};
use crate::{Body, CaseLabel, Control, ControlHint, Op, Region, Type, Value, Values};

impl Builder<'_> {
    /// Starts a control instruction with this many regions. Build each between [`Self::open`]
    /// and [`Self::close`], then push the instruction, then add its results.
    pub fn control(&mut self, regions: usize) -> Control {
        let first = self.body.regions.len();
        let control = Control::new(self.body.controls.len());
        let blank = RegionData {
            owner: Some(control),
            ..RegionData::default()
        };
        self.body.regions.resize(first + regions, blank);
        self.body.controls.push(ControlData {
            inst: Value::local(0),
            around: Body::ROOT,
            last_exit: None,
            regions: Slice::new(first, regions),
            results: Values::default(),
            hint: ControlHint::None,
        });
        control
    }

    pub fn set_hint(&mut self, control: Control, hint: ControlHint) {
        self.body.controls[control.index()].hint = hint;
    }

    /// Makes a region of `control` the one that receives instructions. Regions are built in order.
    pub fn open(&mut self, control: Control, position: usize) {
        let region = self.body.region(control, position);
        if position > 0 {
            let earlier = &self.body.regions[region.index() - 1];
            self.body.regions[region.index()].earlier_params =
                earlier.earlier_params + earlier.params.0.len;
        }
        self.body.inner_depth = self.body.inner_depth.max(self.open.len());
        self.open.push((region, self.pending.len()));
        self.is_terminated = false;
    }

    /// Gives the open region, a case of a `switch`, its labels.
    pub fn set_labels(&mut self, labels: &[CaseLabel]) {
        let region = self.region();
        self.body.regions[region.index()].labels = Slice::new(self.body.labels.len(), labels.len());
        self.body.labels.extend_from_slice(labels);
    }

    /// Adds a parameter to the open region, before any instruction.
    pub fn param(&mut self, ty: Type) -> Value {
        let value = self.define(Op::Param, ty, &[]);
        let region = self.region();
        append(&mut self.body.regions[region.index()].params, value);
        value
    }

    /// Adds a result to the control instruction that was just pushed.
    pub fn result(&mut self, control: Control, ty: Type) -> Value {
        let value = self.define(Op::Result, ty, &[]);
        append(&mut self.body.controls[control.index()].results, value);
        value
    }

    /// Ends the open region. Nothing more may be appended to it.
    pub fn terminate(&mut self, op: Op, operands: &[Value]) {
        debug_assert!(op.is_terminator() && !self.is_terminated());
        self.push(op, Type::VOID, operands);
    }

    #[inline]
    pub fn is_terminated(&self) -> bool {
        self.is_terminated
    }

    /// Goes back to the enclosing region. One without a terminator ends in `Unreachable`.
    pub fn close(&mut self) {
        if !self.is_terminated() {
            self.terminate(Op::Unreachable, &[]);
        }
        if let Some((region, start)) = self.open.pop() {
            let insts = &self.pending[start..];
            self.body.regions[region.index()].insts =
                Slice::new(self.body.order.len(), insts.len());
            self.body.order.extend_from_slice(insts);
            self.pending.truncate(start);
            self.link_exit(region);
        }
        let last = self.open_insts().last();
        self.is_terminated = last.is_some_and(|&value| self.body.inst(value).op.is_terminator());
    }

    /// Lists a closed region among the exits of the control instruction that its terminator names.
    fn link_exit(&mut self, region: Region) {
        let terminator = self.body.terminator(region).op;
        if let Some(target) = self.body.exit_target(terminator, region) {
            let earlier = self.body.controls[target.index()].last_exit.replace(region);
            self.body.regions[region.index()].earlier_exit = earlier;
        }
    }

    /// The open region.
    pub fn region(&self) -> Region {
        self.open.last().map_or(Body::ROOT, |entry| entry.0)
    }

    /// How many regions are open, the root included.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The instructions of the open region so far.
    fn open_insts(&self) -> &[Value] {
        &self.pending[self.open.last().map_or(0, |entry| entry.1)..]
    }
}

fn append(values: &mut Values, value: Value) {
    if values.is_empty() {
        values.0.start = value.index() as u32;
    }
    debug_assert_eq!(values.0.range().end, value.index());
    values.0.len += 1;
}
