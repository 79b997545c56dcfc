//! What the exits built so far hand to each control instruction.

use tepui_ir::{Control, Value};

#[derive(Clone, Copy)]
struct Merge {
    /// The index of the first value defined inside.
    first_inside: usize,
    /// Where its entries in `agreed` start, once an exit has reached it.
    start: Option<usize>,
}

pub struct Merges {
    merges: Vec<Merge>,
    /// For each result, the value from outside that all exits have given it.
    agreed: Vec<Option<Value>>,
}

impl Merges {
    pub fn with_capacity(controls: usize) -> Merges {
        Merges {
            merges: Vec::with_capacity(controls),
            agreed: Vec::with_capacity(2 * controls),
        }
    }

    /// Notes the next control instruction.
    pub fn begin(&mut self, first_inside: usize) {
        self.merges.push(Merge {
            first_inside,
            start: None,
        });
    }

    pub fn arrive(&mut self, control: Control, results: &[Value]) {
        let merge = &mut self.merges[control.index()];
        match merge.start {
            Some(start) => {
                for (agreed, &result) in self.agreed[start..].iter_mut().zip(results) {
                    *agreed = agreed.filter(|&earlier| earlier == result);
                }
            }
            None => {
                merge.start = Some(self.agreed.len());
                let is_outside = |v: &Value| !v.is_local() || v.index() < merge.first_inside;
                self.agreed.extend(
                    results
                        .iter()
                        .map(|&result| Some(result).filter(is_outside)),
                );
            }
        }
    }

    pub fn is_reached(&self, control: Control) -> bool {
        self.merges[control.index()].start.is_some()
    }

    /// The value that a result is sure to have, if that is in scope after the instruction.
    pub fn agreed(&self, control: Control, position: usize) -> Option<Value> {
        self.agreed[self.merges[control.index()].start? + position]
    }
}
