//! Writes the sections that feed a program, and probe for its answer.

use std::collections::HashSet;

use super::{bindings, identifier, layout};
use crate::operations::HELPERS;
use crate::oracle::Answer;
use crate::program::{Launch, Layout, Program, Scalar, Storage, Type};

const BACKGROUND: u32 = 0x4433_2211;

pub fn sections(program: &Program, answer: &Answer, mentioned: &HashSet<String>) -> String {
    let helpers = HELPERS.iter().filter(|helper| mentioned.contains(helper.0));
    let mut setup: String = helpers.map(|helper| helper.2).collect();
    let mut vertices = ["0/float/2", "-1 -1", "1 -1", "-1 1"].map(String::from);
    let mut probes = String::new();
    for (index, (binding, (variable, storage))) in bindings(program).enumerate() {
        let (name, ty) = (identifier(variable), &variable.ty);
        match storage {
            _ if !mentioned.contains(name) => {}
            Storage::UniformBlock(_, value) => setup += &uniform(name, ty, value),
            Storage::Source(layout, value) => setup += &source(binding, ty, *layout, value),
            Storage::Target(layout) => {
                let elements: Vec<&[f64]> = answer
                    .interfaces
                    .iter()
                    .map(|all| &all[index][..])
                    .collect();
                let extent = layout::extent(&ty.clone().array(elements.len()), *layout);
                setup += &format!("ssbo {binding} {}\n", extent.size);
                probes += &target(binding, ty, &extent.offsets, &elements);
            }
            Storage::Attribute(values) => {
                let (scalar, width) = ty.as_vector().unwrap();
                vertices[0] += &format!(" {binding}/{}/{width}", Type::vector(scalar, 1));
                for (row, value) in vertices[1..].iter_mut().zip(values) {
                    *row += &format!("  {}", numbers(value));
                }
            }
            _ => {}
        }
    }
    match &program.launch {
        Launch::Draw(pixels) => format!(
            "\n[vertex data]\n{}\n\n[test]\n{setup}{}",
            vertices.join("\n"),
            draw(pixels, answer)
        ),
        Launch::Dispatch { groups, .. } => {
            format!("\n[test]\n{setup}{}{probes}", dispatch(*groups, answer))
        }
    }
}

fn numbers(value: &[f64]) -> String {
    let words: Vec<String> = value.iter().map(f64::to_string).collect();
    words.join(" ")
}

fn uniform(name: &str, ty: &Type, mut value: &[f64]) -> String {
    match *ty {
        Type::Numeric(Scalar::Bool, _, width) => {
            uniform(name, &Type::vector(Scalar::Int, width), value)
        }
        Type::Numeric(..) => format!("uniform {ty} {name} {}\n", numbers(value)),
        _ => {
            let part = |(index, part): (usize, Type)| {
                let name = match ty {
                    Type::Struct(_) => format!("{name}.m{index}"),
                    _ => format!("{name}[{index}]"),
                };
                uniform(&name, &part, value.split_off(..part.size()).unwrap())
            };
            ty.parts().enumerate().map(part).collect()
        }
    }
}

fn source(binding: usize, ty: &Type, layout: Layout, value: &[f64]) -> String {
    let extent = layout::extent(ty, layout);
    let mut text = format!("ssbo {binding} {}\n", extent.size.next_multiple_of(16));
    for ((scalar, &number), offset) in ty.scalars().iter().zip(value).zip(extent.offsets) {
        text += &format!(
            "ssbo {binding} subdata int {offset} {}\n",
            scalar.bits(number) as i32
        );
    }
    text
}

/// Probes the first and the last element. The hashes cover the others.
fn target(binding: usize, ty: &Type, offsets: &[usize], elements: &[&[f64]]) -> String {
    let mut text = String::new();
    for index in (0..elements.len()).step_by((elements.len() - 1).max(1)) {
        let offsets = &offsets[index * ty.size()..];
        for ((&scalar, number), offset) in ty.scalars().iter().zip(elements[index]).zip(offsets) {
            text += &match scalar {
                // Any other bits are true.
                Scalar::Bool if *number != 0.0 => {
                    format!("probe ssbo uint {binding} {offset} != 0\n")
                }
                Scalar::Bool => format!("probe ssbo uint {binding} {offset} == 0\n"),
                _ => format!(
                    "probe ssbo {} {binding} {offset} == {number}\n",
                    Type::vector(scalar, 1)
                ),
            };
        }
    }
    text
}

fn draw(pixels: &[[usize; 2]], answer: &Answer) -> String {
    let colour = |hash: u32| {
        let channels = hash
            .to_le_bytes()
            .map(|byte| format!("{:.4}", f64::from(byte) / 255.0));
        channels.join(" ")
    };
    let mut text = format!(
        "tolerance 0.001 0.001 0.001 0.001\nclear color {}\nclear\ndraw arrays GL_TRIANGLES 0 3\n",
        colour(BACKGROUND)
    );
    for ([x, y], hash) in pixels.iter().zip(&answer.hashes) {
        text += &format!(
            "probe rgba {x} {y} {}\n",
            colour(hash.unwrap_or(BACKGROUND))
        );
    }
    text
}

fn dispatch(groups: usize, answer: &Answer) -> String {
    let words: Vec<u32> = answer
        .totals
        .into_iter()
        .chain(answer.hashes.iter().flatten().copied())
        .collect();
    let mut text = format!("ssbo 0 {}\ncompute {groups} 1 1\n", 4 * words.len());
    for (index, word) in words.iter().enumerate() {
        text += &format!("probe ssbo uint 0 {} == {word}\n", 4 * index);
    }
    text
}
