//! Where each component of a side's varyings is to be found from now on.

use tepui_ir::{GlobalId, Precision, Type};

use super::side::{Path, Side};

/// A scalar or vector in a global variable.
pub struct Cell {
    pub global: GlobalId,
    pub path: Path,
    pub ty: Type,
    pub precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Stores are dropped, and loads may give anything.
    Nowhere,
    /// Stores are dropped, and loads give these bits.
    Constant(u64),
    Lane {
        cell: usize,
        component: usize,
    },
}

pub struct Homes {
    /// The first cells are the side's own leaves.
    pub cells: Vec<Cell>,
    /// For each leaf, unless all of it stays.
    moved: Vec<Option<[Home; 4]>>,
}

impl Homes {
    /// Everything stays where it is.
    pub fn new(side: &Side) -> Homes {
        let cells = side.leaves.iter().map(|leaf| Cell {
            global: side.variables[leaf.variable].global,
            path: leaf.path.clone(),
            ty: leaf.ty,
            precision: leaf.precision,
        });
        Homes {
            cells: cells.collect(),
            moved: vec![None; side.leaves.len()],
        }
    }

    pub fn add_cell(&mut self, cell: Cell) -> usize {
        self.cells.push(cell);
        self.cells.len() - 1
    }

    pub fn get(&self, leaf: usize, component: usize) -> Home {
        self.moved[leaf].map_or(
            Home::Lane {
                cell: leaf,
                component,
            },
            |homes| homes[component],
        )
    }

    /// The other components of the leaf are nowhere, until they are set too.
    pub fn set(&mut self, leaf: usize, component: usize, home: Home) {
        self.moved[leaf].get_or_insert([Home::Nowhere; 4])[component] = home;
    }

    /// Leaves no component of a leaf a home.
    pub fn evict(&mut self, leaf: usize) {
        self.moved[leaf] = Some([Home::Nowhere; 4]);
    }

    pub fn is_moved(&self, leaf: usize) -> bool {
        self.moved[leaf].is_some()
    }

    pub fn is_gone(&self, leaf: usize) -> bool {
        self.moved[leaf] == Some([Home::Nowhere; 4])
    }

    /// `None` if everything stays.
    pub fn unless_unchanged(self) -> Option<Homes> {
        self.moved.iter().any(Option::is_some).then_some(self)
    }
}
