//! The word for each op, in both directions.

use crate::{
    Alu, AtomicOp, ImageOp, Intrinsic, Lane, Lanes, Op, TextureKind, TextureOp, TextureOperands,
};

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

/// The ops that are one fixed word.
const WORDS: &[(Op, &str)] = &[
    (Op::Construct, "construct"),
    (Op::Variable, "variable"),
    (Op::Access, "access"),
    (Op::Load, "load"),
    (Op::Store, "store"),
    (Op::Copy, "copy"),
    (Op::ArrayLength, "array_length"),
    (Op::Image(ImageOp::Load), "image.load"),
    (Op::Image(ImageOp::Store), "image.store"),
    (Op::Image(ImageOp::SubpassLoad), "image.subpass_load"),
    (Op::Image(ImageOp::Size), "image.size"),
    (Op::Image(ImageOp::Samples), "image.samples"),
    (Op::CallSubroutine, "call_subroutine"),
    (Op::Yield, "yield"),
    (Op::Fallthrough, "fallthrough"),
    (Op::Return, "return"),
    (Op::Discard, "discard"),
    (Op::Unreachable, "unreachable"),
];

/// The word for an op, without the function, label or texture operands that it names.
pub(super) fn spell(op: Op) -> String {
    match op {
        Op::Alu(alu) => alu.name().into(),
        Op::Intrinsic(intrinsic) => intrinsic.name().into(),
        Op::Shuffle(lanes) => spell_shuffle(lanes),
        Op::Extract(index) => format!("extract.{index}"),
        Op::StoreMasked(mask) => {
            let letters: String = mask.iter().map(|index| COMPONENTS[index]).collect();
            format!("store.{letters}")
        }
        Op::Atomic(atomic) => format!("atomic.{}", atomic.name()),
        Op::Image(ImageOp::Atomic(atomic)) => format!("image.atomic.{}", atomic.name()),
        Op::Texture(texture) => {
            let suffix = if texture.projective {
                ".projective"
            } else {
                ""
            };
            format!("texture.{}{suffix}", texture.kind.name())
        }
        Op::Call(_) => "call".into(),
        Op::If(_) => "if".into(),
        Op::Switch(_) => "switch".into(),
        Op::Loop(_) => "loop".into(),
        Op::Block(_) => "block".into(),
        Op::Break(_) => "break".into(),
        Op::Continue(_) => "continue".into(),
        _ => match WORDS.iter().find(|row| row.0 == op) {
            Some(row) => row.1.into(),
            None => format!("{op:?}").to_lowercase(),
        },
    }
}

/// `shuffle.zyx` with one source; with more, each run of lanes names its own: `shuffle.0xy.1x`.
fn spell_shuffle(lanes: Lanes) -> String {
    let mut word = String::from("shuffle");
    let mut source = None;
    if lanes.iter().all(|lane| lane.source == 0) {
        word.push('.');
        source = Some(0);
    }
    for lane in lanes.iter() {
        if source.replace(lane.source) != Some(lane.source) {
            word += &format!(".{}", lane.source);
        }
        word.push(COMPONENTS[lane.component]);
    }
    word
}

/// The op that a word alone gives. A texture op has no operands yet.
pub(super) fn read(word: &str) -> Option<Op> {
    if let Some(row) = WORDS.iter().find(|row| row.1 == word) {
        return Some(row.0);
    }
    let Some((family, rest)) = word.split_once('.') else {
        let alu = Alu::from_name(word).map(Op::Alu);
        return alu.or(Intrinsic::from_name(word).map(Op::Intrinsic));
    };
    Some(match family {
        "shuffle" => Op::Shuffle(read_lanes(rest)?),
        "extract" => Op::Extract(rest.parse().ok()?),
        "store" => Op::StoreMasked(rest.chars().map(component).collect::<Option<_>>()?),
        "atomic" => Op::Atomic(AtomicOp::from_name(rest)?),
        "image" => {
            let atomic = AtomicOp::from_name(rest.strip_prefix("atomic.")?)?;
            Op::Image(ImageOp::Atomic(atomic))
        }
        "texture" => {
            let projective = rest.strip_suffix(".projective");
            Op::Texture(TextureOp {
                kind: TextureKind::from_name(projective.unwrap_or(rest))?,
                projective: projective.is_some(),
                operands: TextureOperands::empty(),
            })
        }
        _ => return None,
    })
}

fn component(letter: char) -> Option<usize> {
    COMPONENTS.iter().position(|&known| known == letter)
}

fn read_lanes(text: &str) -> Option<Lanes> {
    let (mut lanes, mut source) = (Lanes::default(), 0);
    for letter in text.chars().filter(|&letter| letter != '.') {
        match letter.to_digit(4) {
            Some(digit) => source = digit as usize,
            None if lanes.count() < 4 => lanes.push(Lane {
                source,
                component: component(letter)?,
            }),
            None => return None,
        }
    }
    Some(lanes)
}
