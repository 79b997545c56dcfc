//! The rules of Vulkan's extensions that span the whole shader.

use tepui_ir::{AddressSpace, ModeFlags};
use tepui_source::Span;

use crate::check::Checker;

impl Checker<'_> {
    pub(super) fn check_extended_layouts(&mut self) {
        let modes = &self.module.modes;
        if modes.flags.contains(ModeFlags::POST_DEPTH_COVERAGE) && !modes.early_fragment_tests {
            self.error(
                Span::NONE,
                "`post_depth_coverage` needs `early_fragment_tests`",
            );
        }
        self.check_derivative_groups();
        let shared = |is_block: bool| {
            let mut globals = self.module.globals.iter();
            globals.find(|one| {
                one.space == AddressSpace::Workgroup && one.qualifiers.packing.is_some() == is_block
            })
        };
        if let (Some(block), Some(plain)) = (shared(true), shared(false)) {
            self.conflict(
                plain.span,
                "beside a `shared` block, every `shared` variable must be in one",
                block.span,
            );
        }
    }

    fn check_derivative_groups(&mut self) {
        let (modes, constants) = (&self.module.modes, &self.module.constants);
        let sizes = modes.workgroup_size.map_or([Some(1); 3], |sizes| {
            sizes.map(|size| constants.as_integer(size))
        });
        let [Some(x), Some(y), Some(z)] = sizes else {
            return;
        };
        if modes.flags.contains(ModeFlags::DERIVATIVE_GROUP_QUADS) && (x % 2, y % 2) != (0, 0) {
            self.error(
                Span::NONE,
                "derivatives in quads need a workgroup of even width and height",
            );
        } else if modes.flags.contains(ModeFlags::DERIVATIVE_GROUP_LINEAR) && x * y * z % 4 != 0 {
            self.error(
                Span::NONE,
                "linear derivatives need a workgroup whose size is a multiple of 4",
            );
        }
    }
}
