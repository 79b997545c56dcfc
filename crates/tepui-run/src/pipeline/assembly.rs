//! Groups vertices into points, lines and triangles.

use smallvec::SmallVec;

use crate::script::Topology;

pub(super) struct Assembled {
    /// The positions of one to three vertices in the draw.
    pub corners: SmallVec<[usize; 3]>,
    /// The vertex that flat inputs come from.
    pub provoking: usize,
    /// `gl_PrimitiveID`, which the triangles of a quad or polygon share.
    pub id: usize,
}

pub(super) fn assemble(topology: Topology, count: usize, first_provokes: bool) -> Vec<Assembled> {
    let mut all = Vec::new();
    let mut add = |id: usize, corners: &[usize], [first, last]: [usize; 2]| {
        all.push(Assembled {
            corners: corners.into(),
            provoking: if first_provokes { first } else { last },
            id,
        });
    };
    // A primitive has this many vertices, and the next starts this many later.
    let (size, step) = match topology {
        Topology::Points => (1, 1),
        Topology::Lines => (2, 2),
        Topology::LineStrip | Topology::LineLoop => (2, 1),
        Topology::Triangles => (3, 3),
        Topology::TriangleStrip | Topology::TriangleFan | Topology::Polygon => (3, 1),
        Topology::Quads => (4, 4),
        Topology::QuadStrip => (4, 2),
    };
    for (id, at) in (0..(count + 1).saturating_sub(size))
        .step_by(step)
        .enumerate()
    {
        let ends = [at, at + size - 1];
        match topology {
            Topology::TriangleStrip if id % 2 == 1 => add(id, &[at + 1, at, at + 2], ends),
            Topology::TriangleFan => add(id, &[0, at + 1, at + 2], [at + 1, at + 2]),
            Topology::Polygon => add(0, &[0, at + 1, at + 2], [0, 0]),
            Topology::Quads => {
                add(id, &[at, at + 1, at + 3], ends);
                add(id, &[at + 1, at + 2, at + 3], ends);
            }
            Topology::QuadStrip => {
                add(id, &[at, at + 1, at + 3], ends);
                add(id, &[at + 2, at, at + 3], ends);
            }
            _ => add(id, &[at, at + 1, at + 2][..size], ends),
        }
    }
    if matches!(topology, Topology::LineLoop) && count > 1 {
        add(count - 1, &[count - 1, 0], [count - 1, 0]);
    }
    all
}
