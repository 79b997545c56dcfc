//! The typed messages of the data port, which reach an image through a view of it.

use tepui_eu::{Device, Message, POISON, Word};
use tepui_ir::Scalar;

use super::atomics::Atomic;
use super::data_port::{Access, data_channels};
use super::{Units, check_lanes, surface_lanes, undefined_address};
use crate::executor::intel::side_car::Surface;
use crate::executor::intel::{Outcome, require};
use crate::resources::{Format, Texel, Texture};

/// An image's memory, taken as texels of some format.
pub(super) struct View<'t> {
    texture: &'t mut Texture,
    format: Format,
    /// How many of its texels make one of the image's.
    parts: i32,
}

impl View<'_> {
    pub fn size(&self) -> Texel {
        let [width, height, depth, _] = self.texture.size(0);
        [width * self.parts as u32, height, depth, 1]
    }

    /// The image's texel, and the first of its bits that are the view's.
    fn locate(&self, [x, y, z]: [i32; 3]) -> ([i32; 3], usize) {
        let part = x.rem_euclid(self.parts) as usize;
        (
            [x.div_euclid(self.parts), y, z],
            8 * self.format.bytes() * part,
        )
    }

    fn load(&self, position: [i32; 3]) -> Texel {
        let (position, shift) = self.locate(position);
        let mut axes = position.into_iter().zip(self.texture.levels[0].size);
        if !axes.all(|(at, size)| usize::try_from(at).is_ok_and(|at| at < size)) {
            return [0; 4];
        }
        let texel = self.texture.load(position);
        match self.format == self.texture.format {
            true => texel,
            false => self.format.unpack(self.texture.format.pack(texel) >> shift),
        }
    }

    fn store(&mut self, position: [i32; 3], mut texel: Texel) {
        let (own, (position, shift)) = (self.texture.format, self.locate(position));
        if self.format != own {
            let mask = u128::MAX >> (128 - 8 * self.format.bytes()) << shift;
            texel = own.unpack(
                own.pack(self.texture.load(position)) & !mask | self.format.pack(texel) << shift,
            );
        }
        self.texture.store(position, texel);
    }

    /// A lane's coordinates, of which the message has `count` from a register on. `None` if one that
    /// the image needs is undefined.
    fn position(
        &self,
        message: &Message,
        first: usize,
        count: usize,
        lane: usize,
    ) -> Option<[i32; 3]> {
        let shape = self.texture.shape;
        let mut position = [0; 3];
        let needed = count.min(shape.coordinates());
        for (register, coordinate) in (first..first + needed).zip(&mut position) {
            *coordinate = message.word(register, lane).defined()? as i32;
        }
        Some(position)
    }
}

fn is_readable(format: Format, device: Device) -> bool {
    let is_one_dword = (format.channel_count(), format.bytes()) == (1, 4);
    let is_narrow = format.bytes() < 4 * format.channel_count();
    !format.is_normalised_or_packed()
        && (device == Device::Gen9 || is_one_dword || is_narrow && format.scalar() == Scalar::U32)
}

impl Units<'_> {
    /// `None` where the unit has no image.
    pub(super) fn view(&mut self, index: usize) -> Outcome<Option<View<'_>>> {
        let &Surface::Image(word, format) = self.surface(index)? else {
            return Err(format!("surface {index} is not an image"));
        };
        let Some(texture) = self.resources.image(self.uniforms.words[word]) else {
            return Ok(None);
        };
        let format = format.unwrap_or(texture.format);
        let parts =
            (1..=2).find(|&parts| parts as usize * format.bytes() == texture.format.bytes());
        let parts =
            parts.ok_or("the view's format is neither the size of the image's, nor half of it")?;
        Ok(Some(View {
            texture,
            format,
            parts,
        }))
    }

    /// Gives the first register of the coordinates, and how many there are before `data` more.
    fn check_typed(
        &self,
        message: &Message,
        is_high: bool,
        data: usize,
        reply: usize,
    ) -> Outcome<(usize, usize)> {
        check_lanes(message, 8)?;
        require(
            is_high == (message.first_lane == 8),
            "the slot group must be that of the instruction's lanes",
        )?;
        require(
            message.has_header() || self.state.device == Device::Gen9,
            "on Gen7.5 a typed message needs a header",
        )?;
        let first = usize::from(message.has_header());
        let count = message.length.saturating_sub(first + data);
        require(
            (1..=4).contains(&count) && message.reply_length == reply,
            "the typed message or its reply has the wrong length",
        )?;
        Ok((first, count))
    }

    pub(super) fn typed(&mut self, message: &mut Message, access: Access) -> Outcome {
        let (device, slot_group) = (self.state.device, message.field(13, 12));
        require(
            matches!(slot_group, 1 | 2),
            "only SIMD8 is supported in a typed message",
        )?;
        let channels = data_channels(message, access)?;
        let (data, reply) = match access {
            Access::Read => (0, channels.clone().count()),
            Access::Write => (
                self.check_side_effect()
                    .map(|()| channels.clone().count())?,
                0,
            ),
        };
        let (first, count) = self.check_typed(message, slot_group == 2, data, reply)?;
        let mut view = self.view(message.field(7, 0))?;
        require(
            access == Access::Write
                || view
                    .as_ref()
                    .is_none_or(|it| is_readable(it.format, device)),
            "this device cannot read the view's format",
        )?;
        for lane in surface_lanes(message, message.first_lane)? {
            let position = view
                .as_ref()
                .map(|it| it.position(message, first, count, lane));
            let texel = match (access, view.as_mut().zip(position)) {
                (_, None) => [Word::new(0); 4],
                (Access::Read, Some((_, None))) => [Word::UNDEFINED; 4],
                (Access::Read, Some((view, Some(position)))) => view.load(position).map(Word::new),
                (Access::Write, Some((_, None))) => {
                    undefined_address(message, lane)?;
                    continue;
                }
                (Access::Write, Some((view, Some(position)))) => {
                    let mut texel = [POISON; 4];
                    for channel in channels.clone() {
                        texel[channel] = message.word(first + count + channel, lane).conspicuous();
                    }
                    view.store(position, texel);
                    continue;
                }
            };
            for (register, channel) in channels.clone().enumerate() {
                message.reply(register, lane, texel[channel]);
            }
        }
        Ok(())
    }

    pub(super) fn typed_atomic(&mut self, message: &mut Message, atomic: Atomic) -> Outcome {
        self.check_side_effect()?;
        let is_high = message.field(12, 12) != 0;
        let (first, count) =
            self.check_typed(message, is_high, atomic.operands, message.field(13, 13))?;
        let lanes = surface_lanes(message, message.first_lane)?;
        let Some(mut view) = self.view(message.field(7, 0))? else {
            lanes.for_each(|lane| message.reply(0, lane, Word::new(0)));
            return Ok(());
        };
        let format = view.format;
        require(
            (format.channel_count(), format.bytes()) == (1, 4)
                && (format.scalar() != Scalar::F32 || atomic.is_exchange),
            "a typed atomic needs a view of one integer dword",
        )?;
        for lane in lanes {
            let Some(position) = view.position(message, first, count, lane) else {
                undefined_address(message, lane)?;
                continue;
            };
            let operands = [0, 1].map(|index| message.word(first + count + index, lane));
            let (stored, result) = atomic.apply(Word::new(view.load(position)[0]), operands);
            view.store(position, [stored.conspicuous(); 4]);
            message.reply(0, lane, result);
        }
        Ok(())
    }
}
