//! The code as text, close to the syntax of Intel's assembler, with the source lines beside it.

use std::collections::BTreeSet;
use std::fmt::Write;

use tepui_source::Location;

use super::encode::strides;
use super::jumps::{self, Targets};
use super::{INSTRUCTION_BYTES, descriptor};
use crate::Device;
use crate::code::{
    Code, Condition, DataType, Function, Inst, Lanes, Message, Opcode, Operand, Region, Storage,
};

/// Where the source lines start.
const COMMENT_COLUMN: usize = 88;

/// `line_of` describes the line that a location lies in.
pub fn listing(
    code: &Code,
    device: &Device,
    line_of: &dyn Fn(Location) -> Option<String>,
) -> String {
    let insts = code.insts.iter().filter(|inst| jumps::is_encoded(inst));
    let insts: Vec<(&Inst, Targets)> = insts.zip(jumps::targets(&code.insts, device)).collect();
    let labels: BTreeSet<usize> = insts
        .iter()
        .flat_map(|&(inst, targets)| labels_of(inst, targets))
        .collect();
    let (mut text, mut last_line) = (String::new(), None);
    for (number, &(inst, targets)) in insts.iter().enumerate() {
        if labels.contains(&number) {
            _ = writeln!(text, "L{}:", number * INSTRUCTION_BYTES);
        }
        let own = instruction(code, inst, targets);
        match line_of(inst.location).filter(|line| last_line.as_ref() != Some(line)) {
            Some(line) => _ = writeln!(text, "{own:COMMENT_COLUMN$} // {}", last_line.insert(line)),
            None => _ = writeln!(text, "{}", own.trim_end()),
        }
    }
    text
}

fn labels_of(inst: &Inst, targets: Targets) -> impl Iterator<Item = usize> + use<> {
    let count = match inst.op {
        Opcode::EndIf | Opcode::While => 1,
        op => 2 * usize::from(op.is_control()),
    };
    [targets.jip, targets.uip].into_iter().take(count)
}

fn flag_name(flag: u8) -> String {
    format!("f{}.{}", flag / 2, flag % 2)
}

fn instruction(code: &Code, inst: &Inst, targets: Targets) -> String {
    let lanes = code.lane_count(inst);
    let predicate = inst.predicate.map(|predicate| {
        let sign = if predicate.is_inverted { "~" } else { "" };
        let group = if predicate.is_by_quad { ".all4h" } else { "" };
        match predicate.flag() {
            Some(flag) => format!("({sign}{}{group})", flag_name(flag)),
            None => format!(
                "({sign}{} {} 0)",
                register(predicate.test),
                condition_name(predicate.condition)
            ),
        }
    });
    let is_unmasked = inst.lanes.is_unmasked();
    let prefix = predicate.unwrap_or(if is_unmasked { "(W)" } else { "" }.to_owned());
    let mut name = inst.op.name().to_owned();
    let operands = match &inst.message {
        Some(message) => {
            name += if message.lengths[1] > 0 { "s" } else { "" };
            name += if message.waits_for_pixels() { "c" } else { "" };
            send_operands(inst, message, descriptor(inst, code.width))
        }
        None if inst.op.is_control() || inst.op == Opcode::Nop => {
            let label = |number| format!("L{}", number * INSTRUCTION_BYTES);
            labels_of(inst, targets).map(label).collect()
        }
        None => alu_operands(inst, lanes),
    };
    let first_lane = if inst.lanes == Lanes::Half(1) { 8 } else { 0 };
    let head = format!("{name} ({lanes}|M{first_lane})");
    format!("{prefix:8} {head:18} {}", operands.join("  "))
}

fn alu_operands(inst: &Inst, lanes: u8) -> Vec<String> {
    let flag = inst.flag.map(flag_name).unwrap_or_default();
    let test = inst
        .condition
        .map(|by| format!("({}){flag}", condition_name(by)));
    let saturation = if inst.saturates { "(sat)" } else { "" };
    let (stride, ty) = (inst.dst.stride(), type_name(inst.dst.ty));
    let result = format!("{saturation}{}<{stride}>:{ty}", register(inst.dst));
    let sources = inst.sources().iter();
    let sources = sources.map(|&operand| source(inst.op, operand, lanes));
    test.into_iter().chain([result]).chain(sources).collect()
}

/// Allocated code has ranges of registers, and code before that the parts of the payload.
fn send_operands(inst: &Inst, message: &Message, descriptor: u32) -> Vec<String> {
    let range = |(operand, length): (Operand, u8)| match operand.storage {
        Storage::Grf(first) => format!("r{first}:{length}"),
        _ => register(operand),
    };
    let [first, second, reply] = message.lengths;
    let mut ranges = vec![(inst.dst, reply)];
    if first == 0 {
        ranges.extend(message.payload.iter().map(|&part| (part, 0)));
    } else {
        ranges.push((message.payload[0], first));
        ranges.extend(message.second_range().map(|part| (part, second)));
    }
    let descriptor = match inst.sources[0].storage {
        Storage::Address => "a0.0".to_owned(),
        _ => format!("{descriptor:#010X}"),
    };
    let what = match message.function {
        Function::Sampler { op, .. } => format!("{op:?}"),
        other => format!("{other:?}").split([' ', '(']).take(1).collect(),
    };
    let notes = format!(
        "{{{what}{}}}",
        if message.ends_thread { ", EOT" } else { "" }
    );
    ranges
        .into_iter()
        .map(range)
        .chain([descriptor, notes])
        .collect()
}

fn condition_name(condition: Condition) -> &'static str {
    ["eq", "ne", "gt", "ge", "lt", "le"][condition as usize - 1]
}

fn type_name(ty: DataType) -> String {
    format!("{ty:?}").to_lowercase()
}

fn register(operand: Operand) -> String {
    let element = u32::from(operand.offset) / operand.ty.bytes();
    match operand.storage {
        Storage::Grf(number) => format!("r{number}.{element}"),
        Storage::Reg(reg) => format!("v{}.{element}", reg.0),
        Storage::Immediate(bits) => format!("{bits:#X}"),
        Storage::Undefined => "undefined".to_owned(),
        Storage::Flag(flag) => flag_name(flag),
        Storage::Accumulator => "acc0.0".to_owned(),
        Storage::Address => "a0.0".to_owned(),
        Storage::State => format!("sr0.{element}"),
        Storage::Notification => "n0.0".to_owned(),
        Storage::Null => "null".to_owned(),
    }
}

fn source(op: Opcode, operand: Operand, lanes: u8) -> String {
    let ty = type_name(operand.ty);
    match (operand.bits(), operand.ty) {
        (Some(bits), DataType::F) => return format!("{:?}:f", f32::from_bits(bits)),
        (Some(bits), DataType::D) => return format!("{}:d", bits as i32),
        (Some(bits), _) => return format!("{bits:#X}:{ty}"),
        _ => {}
    }
    let sign = match (operand.negate, op.takes_modifiers()) {
        (false, _) => "",
        (_, true) => "-",
        _ => "~",
    };
    let region = match (operand.region, strides(operand.region, lanes)) {
        (Region::Quad(swizzle), _) => {
            let letters =
                (0..4).map(|lane| ['x', 'y', 'z', 'w'][usize::from(swizzle >> (2 * lane) & 3)]);
            ['.'].into_iter().chain(letters).collect()
        }
        (_, [vertical, width, horizontal]) => format!("<{vertical};{width},{horizontal}>"),
    };
    format!(
        "{sign}{}{}{region}:{ty}",
        if operand.absolute { "(abs)" } else { "" },
        register(operand)
    )
}
