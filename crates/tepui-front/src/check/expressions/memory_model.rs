//! What the scopes and semantics of built-in functions mean for the whole shader.

use tepui_ir::{AtomicOp, Intrinsic, ModeFlags};
use tepui_source::Span;

use crate::builtins::Call;
use crate::check::Checker;
use crate::tree::ExprId;

const QUEUE_FAMILY_SCOPE: i128 = 5;

const ACQUIRE: i128 = 0x2;

const RELEASE: i128 = 0x4;

const ACQUIRE_RELEASE: i128 = 0x8;

/// Output memory, making available, making visible, and volatile.
const OF_MEMORY_MODEL: i128 = 0xF000;

const STORAGE_CLASSES: i128 = 0x1940;

const SEMANTICS: i128 = 0xE00E;

fn semantics_fault(
    atomic: Option<AtomicOp>,
    scope: i128,
    storage: i128,
    semantics: i128,
) -> Option<&'static str> {
    let order = semantics & (ACQUIRE | RELEASE | ACQUIRE_RELEASE);
    Some(match atomic {
        _ if !(1..=6).contains(&scope) => "the scope must be one of the `gl_Scope` constants",
        _ if storage & !STORAGE_CLASSES != 0 => {
            "the storage must be made of `gl_StorageSemantics` constants"
        }
        _ if semantics & !SEMANTICS != 0 => {
            "the semantics must be made of `gl_Semantics` constants"
        }
        _ if order.count_ones() > 1 => {
            "only one of acquire, release and acquire-release can be given"
        }
        Some(AtomicOp::Load) if order & !ACQUIRE != 0 => "a load cannot release",
        Some(AtomicOp::Store) if order & !RELEASE != 0 => "a store cannot acquire",
        _ => return None,
    })
}

impl Checker<'_> {
    /// Notes what a call of a built-in function asks of the whole shader.
    pub(super) fn note_builtin_call(&mut self, call: Call, arguments: &[ExprId], span: Span) {
        let flags = &mut self.module.modes.flags;
        let count = match (call.intrinsic(), call.atomic()) {
            (Some(Intrinsic::BeginInterlock), _) if !flags.intersects(ModeFlags::INTERLOCKS) => {
                return *flags |= ModeFlags::PIXEL_INTERLOCK_ORDERED;
            }
            (Some(Intrinsic::ControlBarrier | Intrinsic::ScopedMemoryBarrier), _) => 3,
            // No atomic without a scope has this many, not even with a coordinate and a sample.
            (_, Some(op)) if arguments.len() > op.data_count() + 3 => op.scope_count(),
            _ => return,
        };
        let numbers = arguments[arguments.len() - count..]
            .iter()
            .map(|&one| self.known_integer(one));
        let numbers: Vec<i128> = numbers.collect::<Option<_>>().unwrap_or_default();
        let [scope, storage, semantics, ref others @ ..] = numbers[..] else {
            return;
        };
        let bits = others
            .iter()
            .fold(storage | semantics, |all, bits| all | bits);
        if scope == QUEUE_FAMILY_SCOPE || bits & OF_MEMORY_MODEL != 0 {
            self.module.modes.flags |= ModeFlags::VULKAN_MEMORY_MODEL;
        }
        if let Some(fault) = semantics_fault(call.atomic(), scope, storage, semantics) {
            self.error(span, fault);
        }
    }
}
