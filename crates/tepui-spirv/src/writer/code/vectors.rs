//! Shuffles and extractions, in the fewest instructions.
//!
//! A shuffle of the IR takes any mix of scalars, vectors and constants. SPIR-V has three narrower
//! instructions: `OpCompositeConstruct` joins scalars and whole vectors, `OpCompositeInsert`
//! replaces one component, and `OpVectorShuffle` picks from two vectors.

use smallvec::SmallVec;
use spirv::Op as Spv;
use tepui_ir::{Lanes, Op, Type, Value};

use super::Ids;
use crate::writer::{Id, Writer};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Vector {
    id: Id,
    width: usize,
}

/// Where one component of a shuffle comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Bits(u64),
    Scalar(Id),
    Component(Vector, usize),
}

impl Piece {
    fn vector(self) -> Option<Vector> {
        match self {
            Piece::Component(vector, _) => Some(vector),
            _ => None,
        }
    }
}

type Pieces = SmallVec<[Piece; 4]>;

impl Writer<'_> {
    /// A part of a composite. A chain of extractions is one instruction.
    pub(super) fn extract(&mut self, ty: Type, mut whole: Value, index: u32) -> Id {
        if self.ty(whole).is_vector() && !self.is_folded(whole) {
            return self.component(whole, index as usize);
        }
        let mut operands = Ids::from_slice(&[index]);
        while self.is_folded(whole)
            && let Some((Op::Extract(index), &[outer])) = self.current.body.view(whole)
        {
            operands.push(index);
            whole = outer;
        }
        operands.push(self.id(whole));
        operands.reverse();
        self.compute(Spv::CompositeExtract, ty, &operands)
    }

    /// A component of a vector. A scalar is its own only component.
    pub(super) fn component(&mut self, source: Value, index: usize) -> Id {
        let piece = self.piece(source, index);
        self.scalar_of(self.ty(source), piece)
    }

    fn piece(&mut self, source: Value, index: usize) -> Piece {
        let constants = &self.module.constants;
        if let Some(bits) = source.as_const().and_then(|known| constants.bits(known)) {
            return Piece::Bits(bits[index]);
        }
        match (self.id(source), self.ty(source).width()) {
            (id, 1) => Piece::Scalar(id),
            (id, width) => Piece::Component(Vector { id, width }, index),
        }
    }

    /// `like` is any type of the same scalar.
    fn scalar_of(&mut self, like: Type, piece: Piece) -> Id {
        let ty = like.with_width(1);
        match piece {
            Piece::Bits(bits) => self.vector_constant(ty, &[bits; 4]),
            Piece::Scalar(id) => id,
            Piece::Component(vector, index) => {
                let operands = [vector.id, index as u32];
                self.reuse(
                    Spv::CompositeExtract,
                    [vector.id, index as u32, 0],
                    |writer| writer.compute(Spv::CompositeExtract, ty, &operands),
                )
            }
        }
    }

    /// Whether [`Self::scalar_of`] would write nothing.
    fn is_at_hand(&self, piece: Piece) -> bool {
        let Piece::Component(vector, index) = piece else {
            return true;
        };
        self.find_reusable(Spv::CompositeExtract, [vector.id, index as u32, 0])
            .is_some()
    }

    pub(super) fn shuffle(&mut self, lanes: Lanes, ty: Type, sources: &[Value]) -> Id {
        if let Some(id) = self.swizzle(lanes, ty, sources) {
            return id;
        }
        let pieces = self.pieces(lanes, sources);
        if self.current.is_constant {
            // A constant composite takes nothing but scalars.
            let scalars: Ids = pieces.iter().map(|&p| self.scalar_of(ty, p)).collect();
            return self.compute(Spv::CompositeConstruct, ty, &scalars);
        }
        self.assemble(ty, &pieces)
    }

    /// The commonest shuffles, which have one source and leave no choice.
    fn swizzle(&mut self, lanes: Lanes, ty: Type, sources: &[Value]) -> Option<Id> {
        let (&[source], false) = (sources, self.current.is_constant) else {
            return None;
        };
        let width = self.current.body.definition(source)?.ty.width();
        let id = self.id(source);
        if width == 1 {
            return Some(self.compute(Spv::CompositeConstruct, ty, &[id; 4][..lanes.count()]));
        }
        let picked = |index| lanes.get(index).component as u32;
        // Of scalars that are at hand, or of the vector and more, a constructor may cost the same.
        let starts_whole =
            width <= lanes.count() && (0..width).all(|index| picked(index) == index as u32);
        if starts_whole
            || self
                .find_reusable(Spv::CompositeExtract, [id, picked(0), 0])
                .is_some()
        {
            return None;
        }
        let operands = [id, id, picked(0), picked(1), picked(2), picked(3)];
        Some(self.compute(Spv::VectorShuffle, ty, &operands[..2 + lanes.count()]))
    }

    /// An undefined lane takes whatever costs least: the first vector's own, or another lane's.
    fn pieces(&mut self, lanes: Lanes, sources: &[Value]) -> Pieces {
        let mut defined = [None; 4];
        for (slot, lane) in defined.iter_mut().zip(lanes.iter()) {
            let source = sources[lane.source];
            let constant = source.as_const();
            if !constant.is_some_and(|constant| self.module.constants.is_undefined(constant)) {
                *slot = Some(self.piece(source, lane.component));
            }
        }
        let filler = |index: usize| {
            let vector = defined.iter().flatten().find_map(|piece| piece.vector());
            match (vector, defined.iter().flatten().next()) {
                (Some(vector), _) if index < vector.width => Piece::Component(vector, index),
                (_, Some(&scalar @ Piece::Scalar(_))) => scalar,
                _ => Piece::Bits(0),
            }
        };
        let filled = |index: usize| defined[index].unwrap_or_else(|| filler(index));
        (0..lanes.count()).map(filled).collect()
    }

    fn assemble(&mut self, ty: Type, pieces: &[Piece]) -> Id {
        if let Some(whole) = whole_vector(pieces).filter(|whole| whole.width == pieces.len()) {
            return whole.id;
        }
        let parts = self.split_into_parts(pieces);
        let extra = parts.iter().filter(|part| !self.is_ready(part)).count();
        if extra > 0
            && let Some((base, index)) = single_change(pieces)
            && self.is_at_hand(pieces[index])
        {
            let scalar = self.scalar_of(ty, pieces[index]);
            return self.compute(Spv::CompositeInsert, ty, &[scalar, base.id, index as u32]);
        }
        if extra + 1 > merging_cost(pieces) {
            return self.merge(ty, pieces);
        }
        let mut operands = Ids::new();
        for part in parts {
            operands.push(match (part, whole_vector(part)) {
                ([piece], _) => self.scalar_of(ty, *piece),
                (_, Some(whole)) if whole.width == part.len() => whole.id,
                _ => self.merge(ty.with_width(part.len()), part),
            });
        }
        self.compute(Spv::CompositeConstruct, ty, &operands)
    }

    /// The operands of an `OpCompositeConstruct`: whole vectors, scalars, and runs of components
    /// that one `OpVectorShuffle` can gather.
    fn split_into_parts<'p>(&self, mut pieces: &'p [Piece]) -> SmallVec<[&'p [Piece]; 4]> {
        let mut parts = SmallVec::new();
        while !pieces.is_empty() {
            let length = match whole_vector(pieces) {
                Some(whole) => whole.width,
                None => self.run_length(pieces),
            };
            let (part, rest) = pieces.split_at(length);
            parts.push(part);
            pieces = rest;
        }
        parts
    }

    /// How many leading pieces are best gathered by one shuffle; 1 for a scalar.
    fn run_length(&self, pieces: &[Piece]) -> usize {
        if self.is_at_hand(pieces[0]) {
            return 1;
        }
        let fits = |&length: &usize| {
            let run = &pieces[..length];
            merging_cost(run) == 1 && !self.is_at_hand(run[length - 1])
        };
        (2..=pieces.len()).rev().find(fits).unwrap_or(1)
    }

    fn is_ready(&self, part: &[Piece]) -> bool {
        match part {
            [piece] => self.is_at_hand(*piece),
            _ => whole_vector(part).is_some(),
        }
    }

    /// Gathers the pieces by `OpVectorShuffle`, each of which brings in one more vector.
    fn merge(&mut self, ty: Type, pieces: &[Piece]) -> Id {
        let mut pieces = self.scalars_as_vector(ty, pieces);
        loop {
            let vectors = distinct_vectors(&pieces);
            let (first, second) = (vectors[0], vectors[1.min(vectors.len() - 1)]);
            let mut operands = Ids::from_slice(&[first.id, second.id]);
            operands.extend(pieces.iter().map(|&piece| match piece {
                Piece::Component(vector, index) if vector == first => index as u32,
                Piece::Component(vector, index) if vector == second => (first.width + index) as u32,
                _ => 0,
            }));
            let id = self.compute(Spv::VectorShuffle, ty, &operands);
            if vectors.len() <= 2 {
                return id;
            }
            let width = pieces.len();
            for (index, piece) in pieces.iter_mut().enumerate() {
                if piece.vector().is_some_and(|v| v == first || v == second) {
                    *piece = Piece::Component(Vector { id, width }, index);
                }
            }
        }
    }

    /// The same pieces, with those that are in no vector put into a new one.
    fn scalars_as_vector(&mut self, ty: Type, pieces: &[Piece]) -> Pieces {
        let mut loose: Pieces = pieces
            .iter()
            .copied()
            .filter(|p| p.vector().is_none())
            .collect();
        match loose[..] {
            [] => return Pieces::from_slice(pieces),
            [only] => loose.push(only),
            _ => {}
        }
        let (ty, mut bits) = (ty.with_width(loose.len()), [0; 4]);
        for (slot, piece) in bits.iter_mut().zip(&loose) {
            if let Piece::Bits(known) = piece {
                *slot = *known;
            }
        }
        let id = if has_variable_scalar(&loose) {
            let scalars: Ids = loose
                .iter()
                .map(|&piece| self.scalar_of(ty, piece))
                .collect();
            self.compute(Spv::CompositeConstruct, ty, &scalars)
        } else {
            self.vector_constant(ty, &bits)
        };
        let (width, mut taken) = (loose.len(), 0);
        let replace = |&piece: &Piece| match piece {
            Piece::Component(..) => piece,
            _ => {
                taken += 1;
                Piece::Component(Vector { id, width }, taken - 1)
            }
        };
        pieces.iter().map(replace).collect()
    }
}

/// The vector whose components, all and in order, are the first of the pieces.
fn whole_vector(pieces: &[Piece]) -> Option<Vector> {
    let vector = pieces[0].vector()?;
    let is_in_place = |index| pieces.get(index) == Some(&Piece::Component(vector, index));
    (0..vector.width).all(is_in_place).then_some(vector)
}

/// A vector from which the pieces differ in one place, and that place.
fn single_change(pieces: &[Piece]) -> Option<(Vector, usize)> {
    let candidates = pieces.iter().filter_map(|piece| piece.vector());
    candidates
        .filter(|base| base.width == pieces.len())
        .find_map(|base| {
            let mut changed = (0..base.width).filter(|&i| pieces[i] != Piece::Component(base, i));
            let index = changed.next()?;
            changed.next().is_none().then_some((base, index))
        })
}

fn distinct_vectors(pieces: &[Piece]) -> SmallVec<[Vector; 4]> {
    let mut vectors = SmallVec::new();
    for vector in pieces.iter().filter_map(|piece| piece.vector()) {
        if !vectors.contains(&vector) {
            vectors.push(vector);
        }
    }
    vectors
}

fn has_variable_scalar(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Scalar(_)))
}

/// How many instructions [`Writer::merge`] writes.
fn merging_cost(pieces: &[Piece]) -> usize {
    let has_loose = pieces.iter().any(|piece| piece.vector().is_none());
    let vectors = distinct_vectors(pieces).len() + usize::from(has_loose);
    (vectors - 1).max(1) + usize::from(has_variable_scalar(pieces))
}
