//! What ray tracing and mesh stages hand to one another.

use tepui_ir::{AddressSpace, Global, LayoutId, Qualifier};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::qualifiers::{Accepted, LayoutKey};
use crate::language::{Availability, Stages};

pub(super) const PAYLOAD: Accepted = Accepted::stored("a payload", Qualifier::PRECISE, |key| {
    key == LayoutKey::Id(LayoutId::Location)
});

impl Checker<'_> {
    /// Reports a stage that does not have this kind of payload.
    pub(super) fn payload_space(&mut self, space: AddressSpace, span: Span) -> AddressSpace {
        let stages = match space {
            AddressSpace::TaskPayload => Stages::TASK | Stages::MESH,
            AddressSpace::RayPayload => Stages::TRACING,
            AddressSpace::IncomingRayPayload => Stages::HIT | Stages::MISS,
            AddressSpace::HitAttribute => Stages::HIT | Stages::INTERSECTION,
            AddressSpace::CallableData => Stages::TRACING | Stages::CALLABLE,
            AddressSpace::IncomingCallableData => Stages::CALLABLE,
            _ => Stages::TRACING | Stages::HIT | Stages::INTERSECTION | Stages::CALLABLE,
        };
        let keyword = space.payload_keyword().unwrap_or("shaderRecordEXT");
        self.require(
            &Availability::ALWAYS.in_stages(stages),
            format_args!("`{keyword}`"),
            span,
        );
        space
    }

    /// Those that go out are told apart by location. Of the others, there is one of each kind.
    pub(super) fn check_payload(&mut self, global: &mut Global) {
        // A call may name it by its location alone.
        global.is_mentioned = true;
        let is_outgoing = matches!(
            global.space,
            AddressSpace::RayPayload | AddressSpace::CallableData
        );
        let location = global
            .qualifiers
            .get(LayoutId::Location)
            .filter(|_| is_outgoing);
        // A shader may declare several that come in, as long as it uses only one.
        let must_differ = location.is_some()
            || matches!(
                global.space,
                AddressSpace::TaskPayload | AddressSpace::ShaderRecord
            );
        let key = (global.space, location);
        if must_differ && let Some(&earlier) = self.interface.payloads.get(&key) {
            let message = if is_outgoing {
                "this location is already in use"
            } else {
                "a shader can have only one of these"
            };
            self.conflict(global.span, message, earlier);
        } else if must_differ {
            self.interface.payloads.insert(key, global.span);
        }
        if self.module.types.contents(global.ty).has_opaque {
            self.error(global.span, "a payload cannot hold an opaque handle");
        }
    }
}
