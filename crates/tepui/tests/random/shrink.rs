//! Makes a failing program smaller, for as long as it stays defined and fails in the same way.
//!
//! An edit need not leave valid GLSL: one that does not fails in another way, and is dropped.

use crate::program::{Block, Expression, Form, Launch, Program};
use crate::{oracle, print};

/// Gives the smallest `.shader_test` that it finds.
pub fn shrink(program: Program, text: String, still_fails: impl Fn(&str) -> bool) -> String {
    let mut shrinker = Shrinker {
        program,
        text,
        still_fails: &still_fails,
    };
    loop {
        let before = shrinker.text.len();
        shrinker.drop_statements();
        shrinker.drop_invocations();
        shrinker.simplify_expressions();
        if shrinker.text.len() >= before {
            return shrinker.text;
        }
    }
}

struct Shrinker<'a> {
    program: Program,
    text: String,
    still_fails: &'a dyn Fn(&str) -> bool,
}

impl Shrinker<'_> {
    /// Keeps an edit if it can, and tells whether it did.
    fn attempt(&mut self, edit: impl FnOnce(&mut Program)) -> bool {
        let mut program = self.program.clone();
        edit(&mut program);
        let Some(answer) = oracle::answer(&program) else {
            return false;
        };
        let text = print::shader_test(&program, &answer);
        let is_kept = text == self.text || (self.still_fails)(&text);
        if is_kept {
            (self.program, self.text) = (program, text);
        }
        is_kept
    }

    fn drop_invocations(&mut self) {
        let smaller: Vec<Launch> = match self.program.launch {
            Launch::Draw(ref pixels) => pixels.iter().map(|&one| Launch::Draw(vec![one])).collect(),
            Launch::Dispatch { size: whole, .. } => {
                let sizes = [[1, 1], [2, 1], [4, 1], whole].into_iter();
                sizes
                    .map(|size| Launch::Dispatch { size, groups: 1 })
                    .collect()
            }
        };
        smaller
            .into_iter()
            .find(|launch| self.attempt(|program| program.launch = launch.clone()));
    }

    /// Drops runs of statements, the longest first, and puts inner blocks in place of their owners.
    fn drop_statements(&mut self) {
        for index in 0.. {
            let Some(block) = nth_block(&mut self.program, index) else {
                return;
            };
            let mut length = block.len();
            while length > 0 {
                let mut end = block_at(&mut self.program, index).len();
                while end > 0 {
                    let start = end.saturating_sub(length);
                    self.attempt(|program| _ = block_at(program, index).drain(start..end));
                    end = start;
                }
                length /= 2;
            }
            for at in (0..block_at(&mut self.program, index).len()).rev() {
                let inner = block_at(&mut self.program, index)[at].blocks.clone();
                inner.into_iter().any(|inner| {
                    self.attempt(|program| _ = block_at(program, index).splice(at..=at, inner))
                });
            }
        }
    }

    /// Puts a literal, or one of its operands, in place of each expression.
    fn simplify_expressions(&mut self) {
        for index in 0.. {
            let Some(old) = nth_expression(&mut self.program, index).cloned() else {
                return;
            };
            if matches!(old.kind, Form::Literal(_))
                || (old.operands.is_empty() && old.ty.size() > 4)
            {
                continue;
            }
            let literal = Expression::literal(&old.ty, 1.0);
            let operands = old.operands.into_iter().filter(|one| one.ty == old.ty);
            std::iter::once(literal)
                .chain(operands)
                .any(|new| self.attempt(|program| *nth_expression(program, index).unwrap() = new));
        }
    }
}

/// They are taken from the end, so callers shrink before their callees, which may then be unused.
fn outermost_blocks(program: &mut Program) -> Vec<&mut Block> {
    let mut blocks = Vec::new();
    for shader in &mut program.shaders {
        blocks.push(&mut shader.globals);
        blocks.extend(shader.functions.iter_mut().map(|one| &mut one.body));
        blocks.push(&mut shader.main);
    }
    blocks
}

fn block_at(program: &mut Program, index: usize) -> &mut Block {
    nth_block(program, index).unwrap()
}

/// Blocks are numbered from the outside in, so an edit of one renumbers only later ones.
fn nth_block(program: &mut Program, index: usize) -> Option<&mut Block> {
    let mut pending = outermost_blocks(program);
    for _ in 0..index {
        let block = pending.pop()?;
        pending.extend(block.iter_mut().flat_map(|one| &mut one.blocks));
    }
    pending.pop()
}

fn nth_expression(program: &mut Program, index: usize) -> Option<&mut Expression> {
    let (mut blocks, mut pending) = (outermost_blocks(program), Vec::new());
    while let Some(block) = blocks.pop() {
        for statement in block {
            pending.extend(&mut statement.operands);
            blocks.extend(&mut statement.blocks);
        }
    }
    for _ in 0..index {
        let expression = pending.pop()?;
        pending.extend(&mut expression.operands);
    }
    pending.pop()
}
