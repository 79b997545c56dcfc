//! Loops.
//!
//! The header holds the phis and the body's first instructions, up to its first branch. The last
//! block of the body is the continue target where it can be. So a counted loop is two blocks:
//!
//! ```text
//! %head = OpLabel                           %body = OpLabel
//!    %i = OpPhi %int %zero %entry %j %body          ...
//!    %c = OpSLessThan %bool %i %n              %j = OpIAdd %int %i %one
//!         OpLoopMerge %end %body None               OpBranch %head
//!         OpBranchConditional %c %body %end
//! ```

use spirv::{LoopControl, Op as Spv};
use tepui_ir::{Control, ControlHint, Value, Values};

use super::Ids;
use super::joins::{OpenLoop, Target};
use crate::writer::{NO_ID, Writer};

/// The words of a header's phi. The last two are the back edge's value and block.
const PHI_WORDS: usize = 7;

/// The word of an `OpLoopMerge` that names the continue target.
const CONTINUE_TARGET_WORD: usize = 2;

impl Writer<'_> {
    pub(super) fn repeat(&mut self, control: Control, arguments: &[Value]) {
        let region = self.current.body.region(control, 0);
        let params = self.current.body.params(region);
        let initial = self.ids(arguments);
        let (entry, header) = (self.current.flow.block, self.fresh_id());
        self.end_block(Spv::Branch, &[header]);
        self.start_plain_block(header);
        let phis_at = self.code.words.len();
        for (param, &value) in params.iter().zip(&initial) {
            self.current.ids[param.index()] = self.phi(param, &[value, entry, NO_ID, NO_ID]);
        }

        self.current.flow.depth += 1;
        let outer = self.current.flow.innermost_loop.replace(OpenLoop {
            control,
            header,
            depth: self.current.flow.depth,
            merge_at: None,
            has_back_edge: false,
        });
        if let Some(terminator) = self.region(region) {
            self.terminate(terminator);
        }
        if let Some(open) = std::mem::replace(&mut self.current.flow.innermost_loop, outer) {
            self.close_loop(open, params, initial, phis_at);
        }
        self.current.flow.depth -= 1;
        self.start_merge_block(control);
    }

    /// Writes the back edge if the body has not, and fills in what the header says of it.
    fn close_loop(&mut self, open: OpenLoop, params: Values, initial: Ids, phis_at: usize) {
        let target = Target::Next(open.control);
        let label = self.label(target);
        let join = std::mem::take(self.current.flow.join(target));
        if !open.has_back_edge {
            self.start_block(label);
        }
        for (position, &unreached) in initial.iter().enumerate() {
            let value = match join.edges.is_empty() {
                true => unreached,
                false => self.merge_value(&join, params, position),
            };
            let end = phis_at + PHI_WORDS * (position + 1);
            self.code.words[end - 2..end].copy_from_slice(&[value, label]);
        }
        if !open.has_back_edge {
            self.end_block(Spv::Branch, &[open.header]);
        }
        if let Some(merge_at) = open.merge_at {
            self.code.words[merge_at + CONTINUE_TARGET_WORD] = label;
        }
    }

    /// Writes a `Continue`.
    pub(super) fn next_trip(&mut self, control: Control, arguments: &[Value]) {
        let target = Target::Next(control);
        let flow = &mut self.current.flow;
        let is_first = flow.join(target).edges.is_empty();
        // SPIRV-Cross, and so MoltenVK, may fail on a continue target that computes a pointer.
        let may_be_target = flow.is_plain && !flow.has_access_chain;
        // Nothing of the body comes after its top level's `Continue`, so then it is the only one.
        match &mut flow.innermost_loop {
            Some(open) if is_first && may_be_target && flow.depth == open.depth => {
                open.has_back_edge = true;
                let header = open.header;
                flow.join(target).label = flow.block;
                self.add_edge(target, arguments);
                self.end_block(Spv::Branch, &[header]);
            }
            _ => self.jump(target, arguments),
        }
    }

    /// The loop whose header is the current block.
    fn loop_in_header(&self) -> Option<OpenLoop> {
        let innermost = self.current.flow.innermost_loop;
        innermost.filter(|open| open.merge_at.is_none())
    }

    /// Writes the `OpLoopMerge`, if the branch to come ends a header.
    pub(super) fn end_loop_header(&mut self) {
        let Some(open) = self.loop_in_header() else {
            return;
        };
        let hint = match self.current.body.hint(open.control) {
            ControlHint::None => LoopControl::NONE,
            ControlHint::Expand => LoopControl::UNROLL,
            ControlHint::Keep => LoopControl::DONT_UNROLL,
        };
        let merge = self.label(Target::Merge(open.control));
        let merge_at = Some(self.code.words.len());
        self.current.flow.innermost_loop = Some(OpenLoop { merge_at, ..open });
        self.code.push(Spv::LoopMerge, &[merge, NO_ID, hint.bits()]);
    }

    /// Makes way for a selection or a return, neither of which can end a header.
    pub(super) fn leave_loop_header(&mut self) {
        if self.loop_in_header().is_some() {
            let label = self.fresh_id();
            self.end_block(Spv::Branch, &[label]);
            self.start_plain_block(label);
        }
    }
}
