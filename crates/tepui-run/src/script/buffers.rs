//! Reads the commands that make and fill buffers.

use tepui_ir::{Scalar, Type};

use super::Command;
use super::words::{bits, number, numeric_type, unsupported};
use crate::Stop;
use crate::resources::{BufferKind, COUNTER_BYTES};

#[derive(Clone, Copy)]
pub(crate) struct BufferScalar {
    pub kind: BufferKind,
    pub binding: u32,
    pub offset: u64,
    pub scalar: Scalar,
}

pub(super) fn parse(words: &[&str]) -> Result<Command, Stop> {
    let new = |kind, binding: u32, size: u64| {
        Ok(Command::NewBuffer {
            kind,
            binding,
            size,
        })
    };
    let counter_bytes = |count: &str| Ok(COUNTER_BYTES * number::<u64>(count)?);
    match *words {
        ["ssbo", binding, size] => new(BufferKind::Storage, number(binding)?, number(size)?),
        ["atomic", "counters", count] => new(BufferKind::Counters, 0, counter_bytes(count)?),
        ["atomic", "counter", "buffer", binding, count] => new(
            BufferKind::Counters,
            number(binding)?,
            counter_bytes(count)?,
        ),
        ["atomic", "counter", binding, index, value] => {
            let at = counter(binding, counter_bytes(index)?)?;
            Ok(Command::WriteBuffer(at, bits(at.scalar, value)?))
        }
        ["ssbo", binding, "subdata", ty, offset, value] => {
            let at = storage_scalar(ty, binding, offset)?;
            Ok(Command::WriteBuffer(at, bits(at.scalar, value)?))
        }
        _ => Err(unsupported(words)),
    }
}

pub(super) fn counter(binding: &str, offset: u64) -> Result<BufferScalar, Stop> {
    Ok(BufferScalar {
        kind: BufferKind::Counters,
        binding: number(binding)?,
        offset,
        scalar: Scalar::U32,
    })
}

pub(super) fn storage_scalar(ty: &str, binding: &str, offset: &str) -> Result<BufferScalar, Stop> {
    let scalar = numeric_type(ty).filter(|ty| ty.is_scalar());
    Ok(BufferScalar {
        kind: BufferKind::Storage,
        binding: number(binding)?,
        offset: number(offset)?,
        scalar: scalar
            .and_then(Type::component)
            .ok_or_else(|| unsupported(&[ty]))?,
    })
}
