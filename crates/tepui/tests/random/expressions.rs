//! Random expressions. None has a side effect, so their order does not matter.

use crate::program::{Code, Generator, RECORD_MEMBERS, Type, Variable, code};

type Operator = fn(i32, i32) -> i32;

/// Each is a pattern over two operands, and what it does to each pair of components.
const OPERATORS: [(&str, Operator); 17] = [
    ("(A + B)", i32::wrapping_add),
    ("(A + B)", i32::wrapping_add),
    ("(A - B)", i32::wrapping_sub),
    ("(A * B)", i32::wrapping_mul),
    ("(-A + B)", |a, b| b.wrapping_sub(a)),
    ("(A & B)", |a, b| a & b),
    ("(A | ~B)", |a, b| a | !b),
    ("(A ^ B)", |a, b| a ^ b),
    ("(A << (B & 7))", |a, b| a << (b & 7)),
    ("(A >> (B & 7))", |a, b| a >> (b & 7)),
    ("((A & 1023) / ((B & 7) + 1))", |a, b| {
        (a & 1023) / ((b & 7) + 1)
    }),
    ("((A & 1023) % ((B & 7) + 1))", |a, b| {
        (a & 1023) % ((b & 7) + 1)
    }),
    ("min(A, B)", i32::min),
    ("max(A, B)", i32::max),
    ("(clamp(A, -2, 5) + sign(B))", |a, b| {
        a.clamp(-2, 5) + b.signum()
    }),
    ("I(F(A & 63) * 2.0 * F(B & 7) - 1.0)", |a, b| {
        (a & 63) * 2 * (b & 7) - 1
    }),
    ("I(floor(abs(F(A & 63) - F(B & 63)) / 4.0))", |a, b| {
        ((a & 63) - (b & 63)).abs() / 4
    }),
];

impl Generator {
    pub fn expression(&mut self, ty: Type, depth: usize) -> Code<Vec<i32>> {
        let choice = self.below(if depth == 0 { 4 } else { 11 });
        if choice < 3
            && let Some(place) = self.place(ty, false, depth)
        {
            return code(place.text, move |memory| {
                (place.run)(memory)
                    .into_iter()
                    .map(|address| memory[address])
                    .collect()
            });
        }
        match (choice, ty) {
            (0..4, Type::Ints(1)) => {
                let number = self.pick(&[0, 0, 1, 1, -1, 2, 3, 7, 100]);
                code(format!("({number})"), move |_| vec![number])
            }
            (4, _) => {
                let condition = self.condition(depth - 1);
                let [yes, no] = [(); 2].map(|()| self.expression(ty, depth - 1));
                let text = format!("({} ? {} : {})", condition.text, yes.text, no.text);
                code(text, move |m| {
                    if (condition.run)(m) {
                        (yes.run)(m)
                    } else {
                        (no.run)(m)
                    }
                })
            }
            (5, Type::Ints(2)) => self.matrix_product(depth - 1),
            (6.., Type::Ints(width)) | (5, Type::Ints(width @ 1)) => {
                self.operation(width, depth - 1)
            }
            _ => self.constructor(ty, depth.saturating_sub(1)),
        }
    }

    fn operation(&mut self, width: usize, depth: usize) -> Code<Vec<i32>> {
        let (pattern, operator) = self.pick(&OPERATORS);
        let [a, b] = [(); 2].map(|()| self.expression(Type::Ints(width), depth));
        let float = if width == 1 {
            "float".into()
        } else {
            format!("vec{width}")
        };
        let expand = |letter| match letter {
            'A' => a.text.clone(),
            'B' => b.text.clone(),
            'I' => Type::Ints(width).name(),
            'F' => float.clone(),
            other => other.to_string(),
        };
        code(pattern.chars().map(expand).collect(), move |memory| {
            let pairs = (a.run)(memory).into_iter().zip((b.run)(memory));
            pairs.map(|(a, b)| operator(a, b)).collect()
        })
    }

    fn matrix_product(&mut self, depth: usize) -> Code<Vec<i32>> {
        let [matrix, vector] = [4, 2].map(|width| self.expression(Type::Ints(width), depth));
        let text = format!(
            "ivec2(mat2(vec4({} & 7)) * vec2({} & 7))",
            matrix.text, vector.text
        );
        code(text, move |memory| {
            let (m, v) = ((matrix.run)(memory), (vector.run)(memory));
            (0..2)
                .map(|row| (m[row] & 7) * (v[0] & 7) + (m[2 + row] & 7) * (v[1] & 7))
                .collect()
        })
    }

    fn constructor(&mut self, ty: Type, depth: usize) -> Code<Vec<i32>> {
        let types = match ty {
            Type::Record => RECORD_MEMBERS.map(|member| member.1).to_vec(),
            Type::Array(width) => vec![Type::Ints(width); 3],
            Type::Ints(width) => match self.below(width) {
                0 => vec![Type::Ints(1)],
                first => vec![Type::Ints(first), Type::Ints(width - first)],
            },
        };
        let parts: Vec<_> = types
            .into_iter()
            .map(|part| self.expression(part, depth))
            .collect();
        let texts: Vec<_> = parts.iter().map(|part| part.text.as_str()).collect();
        code(
            format!("{}({})", ty.name(), texts.join(", ")),
            move |memory| {
                let given: Vec<_> = parts.iter().flat_map(|part| (part.run)(memory)).collect();
                given.into_iter().cycle().take(ty.size()).collect()
            },
        )
    }

    pub fn condition(&mut self, depth: usize) -> Code<bool> {
        let choice = self.below(if depth == 0 { 6 } else { 9 });
        if choice >= 6 {
            let [a, b] = [(); 2].map(|()| self.condition(depth - 1));
            return match choice {
                6 => code(format!("({} && {})", a.text, b.text), move |m| {
                    (a.run)(m) && (b.run)(m)
                }),
                7 => code(format!("({} || {})", a.text, b.text), move |m| {
                    (a.run)(m) || (b.run)(m)
                }),
                _ => code(format!("!{}", a.text), move |m| !(a.run)(m)),
            };
        }
        let ty = if choice < 2 {
            self.any_type()
        } else {
            Type::Ints(1)
        };
        let [a, b] = [(); 2].map(|()| self.expression(ty, depth.min(1)));
        let symbol = ["==", "!=", "<", "<=", ">", ">="][choice];
        code(format!("({} {symbol} {})", a.text, b.text), move |memory| {
            let (a, b) = ((a.run)(memory), (b.run)(memory));
            [a == b, a != b, a < b, a <= b, a > b, a >= b][choice]
        })
    }

    /// A variable or a part of one, as the addresses of its components.
    pub fn place(&mut self, ty: Type, is_written: bool, depth: usize) -> Option<Code<Vec<usize>>> {
        let fits =
            |variable: &&Variable| holds(variable.ty, ty) && (variable.is_writable || !is_written);
        let candidates: Vec<_> = self.scope.iter().filter(fits).cloned().collect();
        let variable = (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        let addresses = variable.address..variable.address + variable.ty.size();
        let (mut place, mut whole) = (
            code(variable.name, move |_| addresses.clone().collect()),
            variable.ty,
        );
        while whole != ty {
            (place, whole) = self.part(place, whole, ty, depth);
        }
        Some(place)
    }

    /// One step from a place of type `whole` towards a part of type `wanted`.
    fn part(
        &mut self,
        place: Code<Vec<usize>>,
        whole: Type,
        wanted: Type,
        depth: usize,
    ) -> (Code<Vec<usize>>, Type) {
        let (suffix, offsets, ty): (String, Vec<usize>, Type) = match whole {
            Type::Array(width) => return self.element(place, 3, Type::Ints(width), depth),
            Type::Ints(width) if wanted.size() == 1 && self.below(3) == 0 => {
                return self.element(place, width, wanted, depth);
            }
            Type::Ints(width) => {
                let mut unused: Vec<usize> = (0..width).collect();
                let lanes: Vec<_> = (0..wanted.size())
                    .map(|_| unused.remove(self.below(unused.len())))
                    .collect();
                (
                    lanes.iter().map(|&lane| &"xyzw"[lane..=lane]).collect(),
                    lanes,
                    wanted,
                )
            }
            Type::Record => {
                let members: Vec<_> = (0..3)
                    .filter(|&index| holds(RECORD_MEMBERS[index].1, wanted))
                    .collect();
                let index = self.pick(&members);
                let (name, ty) = RECORD_MEMBERS[index];
                let start: usize = RECORD_MEMBERS[..index]
                    .iter()
                    .map(|member| member.1.size())
                    .sum();
                (name.into(), (start..start + ty.size()).collect(), ty)
            }
        };
        let part = code(format!("{}.{suffix}", place.text), move |memory| {
            let addresses = (place.run)(memory);
            offsets.iter().map(|&offset| addresses[offset]).collect()
        });
        (part, ty)
    }

    fn element(
        &mut self,
        place: Code<Vec<usize>>,
        count: usize,
        ty: Type,
        depth: usize,
    ) -> (Code<Vec<usize>>, Type) {
        let index = if depth > 0 && self.below(2) == 0 {
            let any = self.expression(Type::Ints(1), depth - 1);
            code(format!("({} & 15) % {count}", any.text), move |m| {
                ((any.run)(m)[0] & 15) as usize % count
            })
        } else {
            let index = self.below(count);
            code(index.to_string(), move |_| index)
        };
        let element = code(format!("{}[{}]", place.text, index.text), move |memory| {
            (place.run)(memory)[(index.run)(memory) * ty.size()..][..ty.size()].to_vec()
        });
        (element, ty)
    }
}

/// Whether a `whole` is, or has a part that is, a `part`.
fn holds(whole: Type, part: Type) -> bool {
    match (whole, part) {
        _ if whole == part => true,
        (Type::Ints(width) | Type::Array(width), Type::Ints(wanted)) => wanted <= width,
        (Type::Record, _) => RECORD_MEMBERS.iter().any(|member| holds(member.1, part)),
        _ => false,
    }
}
