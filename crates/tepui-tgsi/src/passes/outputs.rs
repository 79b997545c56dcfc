//! Has instructions write straight to an output, where a move would only take their results there.

use smallvec::SmallVec;
use tepui_ir::{ComponentMask, Stage};

use super::usage::{Usage, remove_idle, set_mask};
use crate::code::{Code, Destination, File, Instruction, Opcode, Shape};

pub fn run(code: &mut Code, stage: Stage) {
    let (usage, mut channels) = (Usage::new(code), count_writes(code));
    // The invocations of a patch share its outputs, so a write must stay in the branch that picks one.
    let is_watched = stage == Stage::TessControl
        || code
            .instructions
            .iter()
            .any(|i| i.opcode == Opcode::Emit || reads_output(i));
    let (mut block_start, mut loop_depth) = (0, 0);
    for position in 0..code.instructions.len() {
        let instruction = &code.instructions[position];
        loop_depth += i32::from(instruction.opcode == Opcode::Bgnloop);
        loop_depth -= i32::from(instruction.opcode == Opcode::Endloop);
        if instruction.opcode.shape() == Shape::Statement || reads_output(instruction) {
            block_start = position + 1;
        }
        let Some(output) = written_output(instruction) else {
            continue;
        };
        let channels = &mut channels[output.register.index.offset as usize];
        // The only write of an output may happen at any time before, even in a branch or loop.
        let is_only_write = output
            .mask
            .iter()
            .all(|channel| channels[channel].writes == 1);
        let earliest = match is_only_write && loop_depth == 0 && !is_watched {
            true => 0,
            false => output
                .mask
                .iter()
                .map(|c| channels[c].free_from)
                .fold(block_start, usize::max),
        };
        output
            .mask
            .iter()
            .for_each(|channel| channels[channel].free_from = position + 1);
        if let Some(moves) = plan(code, &usage, position, earliest) {
            for (writer, targets) in moves {
                redirect(&mut code.instructions[writer], output, targets);
            }
            set_mask(&mut code.instructions[position], ComponentMask::EMPTY);
        }
    }
    remove_idle(code);
}

#[derive(Clone, Copy, Default)]
struct Channel {
    writes: u32,
    /// The position after its last write so far.
    free_from: usize,
}

fn count_writes(code: &Code) -> Vec<[Channel; 4]> {
    let mut channels: Vec<[Channel; 4]> = Vec::new();
    for destination in code.instructions.iter().filter_map(written_output) {
        let output = destination.register.index.offset as usize;
        channels.resize(channels.len().max(output + 1), Default::default());
        for channel in destination.mask.iter() {
            channels[output][channel].writes += 1;
        }
    }
    channels
}

fn reads_output(instruction: &Instruction) -> bool {
    let mut sources = instruction.sources.iter();
    sources.any(|source| source.register.file == File::Output)
}

fn written_output(instruction: &Instruction) -> Option<Destination> {
    instruction
        .destination
        .filter(|destination| destination.register.file == File::Output)
}

/// For each channel of a temporary, the channels of the output that it is moved to.
type Targets = [ComponentMask; 4];

/// The instructions that can take the place of the move at `position`, if all that it reads can.
fn plan(
    code: &Code,
    usage: &Usage,
    position: usize,
    earliest: usize,
) -> Option<SmallVec<[(usize, Targets); 4]>> {
    let copy = &code.instructions[position];
    let (source, output) = (copy.sources.first()?, copy.destination?);
    let temporary = source.register.temporary().filter(|_| copy.is_copy())?;
    if output
        .register
        .addresses()
        .any(|address| address.file == File::Temporary)
    {
        return None;
    }
    let mut targets = Targets::default();
    for place in output.mask.iter() {
        let target = &mut targets[usize::from(source.swizzle[place])];
        *target = *target | ComponentMask::only(place);
    }
    let channels = source.channels(output.mask);
    let mut writers: SmallVec<[u32; 4]> = SmallVec::new();
    channels
        .iter()
        .for_each(|channel| writers.extend_from_slice(usage.writers(temporary, channel)));
    writers.sort_unstable();
    writers.dedup();
    let can_move = |&writer: &u32| {
        let instruction = &code.instructions[writer as usize];
        let fits = |channel: usize| match instruction.opcode.shape() {
            Shape::Lanewise | Shape::Replicated => !targets[channel].is_empty(),
            // virglrenderer cuts the name of what `LOAD` writes at its first dot.
            _ if instruction.opcode == Opcode::Load => false,
            Shape::Texel => targets[channel] == ComponentMask::only(channel),
            _ => false,
        };
        (earliest..position).contains(&(writer as usize))
            && instruction
                .written()
                .is_some_and(|(_, mask)| mask.iter().all(fits))
    };
    let is_private = channels
        .iter()
        .all(|channel| usage.reads(temporary, channel) == 1);
    (is_private && writers.iter().all(can_move)).then(|| {
        writers
            .iter()
            .map(|&writer| (writer as usize, targets))
            .collect()
    })
}

fn redirect(writer: &mut Instruction, output: Destination, targets: Targets) {
    let (mut mask, mut places) = (ComponentMask::EMPTY, [0; 4]);
    for channel in writer.written().iter().flat_map(|(_, old)| old.iter()) {
        mask = mask | targets[channel];
        targets[channel]
            .iter()
            .for_each(|target| places[target] = channel as u8);
    }
    if writer.opcode.shape() == Shape::Lanewise {
        writer
            .sources
            .iter_mut()
            .for_each(|source| *source = source.swizzled(places));
    }
    writer.destination = Some(output.register.masked(mask));
}
