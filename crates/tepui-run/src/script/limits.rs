//! Bounds the memory that a script can ask for.

use super::Command;
use crate::Stop;

/// Of the window, or of one level of a texture.
const MAX_PIXELS: usize = 1 << 24;
/// These two are for all that a script makes.
const MAX_TEXELS: usize = 1 << 25;
const MAX_BUFFER_BYTES: u64 = 1 << 28;

/// What the commands so far have made.
#[derive(Default)]
pub(super) struct Totals {
    texels: usize,
    buffer_bytes: u64,
}

impl Totals {
    pub fn add(&mut self, command: &Command) -> Result<(), Stop> {
        match command {
            Command::NewTexture { texture, .. } => {
                self.texels += (texture.levels.iter())
                    .map(|level| level.texels.len())
                    .sum::<usize>();
            }
            Command::NewBuffer { size, .. } => self.buffer_bytes += size,
            _ => {}
        }
        if self.buffer_bytes > MAX_BUFFER_BYTES {
            let what = format!("making more than {MAX_BUFFER_BYTES} bytes of buffers");
            return Err(Stop::Unsupported(what));
        }
        check_texel_count(self.texels)
    }
}

pub(super) fn check_texel_count(count: usize) -> Result<(), Stop> {
    match count {
        ..=MAX_TEXELS => Ok(()),
        _ => Err(Stop::Unsupported(format!(
            "making more than {MAX_TEXELS} texels"
        ))),
    }
}

/// Up to three lengths, with 1 for the rest.
pub(super) fn checked_size(lengths: &[usize]) -> Result<[usize; 3], Stop> {
    match lengths.iter().copied().fold(1, usize::saturating_mul) {
        0 => Err(Stop::Failed("a size cannot be zero".into())),
        1..=MAX_PIXELS => Ok([0, 1, 2].map(|axis| lengths.get(axis).copied().unwrap_or(1))),
        _ => Err(Stop::Unsupported(format!(
            "a picture of more than {MAX_PIXELS} pixels"
        ))),
    }
}
