//! Inputs and outputs that are arrays with an element for each vertex.

use tepui_ir::{
    AddressSpace, ArrayLength, Builtin, Global, GlobalId, Limit, Primitive, Qualifier, Stage, Type,
};
use tepui_source::Span;

use super::ImplicitArray;
use crate::check::Checker;

impl Checker<'_> {
    /// The type of an input or output, less the dimension that counts vertices.
    pub(super) fn type_per_vertex(&mut self, global: &Global) -> Type {
        if !self.module.is_per_vertex(global) || global.ty == Type::ERROR {
            return global.ty;
        }
        let Some((element, _)) = self.module.types.as_array(global.ty) else {
            self.error(
                global.span,
                "this must be an array, with an element for each vertex",
            );
            return global.ty;
        };
        self.require_lengths(element, global.span);
        element
    }

    /// How many vertices the stage's layout gives to its inputs or outputs.
    fn declared_vertex_count(&self, global: &Global) -> Option<u32> {
        let counts_primitives = global.qualifiers.flags.contains(Qualifier::PER_PRIMITIVE)
            || global.builtin.is_some_and(Builtin::is_primitive_indices);
        match (self.language.stage, global.space) {
            (Stage::Mesh, _) if counts_primitives => self.module.modes.output_primitives,
            (Stage::Mesh, _) => self.module.modes.output_vertices,
            // It may leave out the last vertices of a triangle.
            (Stage::Fragment, _) => Some(
                self.module
                    .types
                    .part_count(global.ty)
                    .map_or(3, |own| own.min(3)),
            ),
            (Stage::TessControl, AddressSpace::Output) => self.module.modes.output_vertices,
            (Stage::Geometry, _) => Some(match self.module.modes.input_primitive? {
                Primitive::Lines => 2,
                Primitive::Triangles => 3,
                Primitive::LinesAdjacency => 4,
                Primitive::TrianglesAdjacency => 6,
                _ => 1,
            }),
            _ => Some(self.limit(Limit::MaxPatchVertices).max(1)),
        }
    }

    /// Gives an array that counts vertices the length that the layout asks for, or checks it.
    pub(super) fn size_per_vertex(&mut self, id: GlobalId, span: Span) {
        let global = self.module.global(id);
        let array = self.module.types.as_array(global.ty);
        let Some((element, length)) = array.filter(|_| self.module.is_per_vertex(global)) else {
            return;
        };
        match (length, self.declared_vertex_count(global)) {
            (ArrayLength::Implicit, None) => {}
            (ArrayLength::Implicit, Some(count)) => {
                let ty = self
                    .module
                    .types
                    .array(element, ArrayLength::Literal(count.max(1)));
                self.resize(ImplicitArray::Global(id), ty, span);
            }
            (length, Some(count)) if length.for_layout() != count => {
                let message = format!(
                    "there are {count} vertices, but this array has the length {}",
                    length.for_layout()
                );
                let place = if global.span.is_none() {
                    span
                } else {
                    global.span
                };
                self.error(place, message);
            }
            (_, Some(_)) => {}
            (_, None) if self.language.stage == Stage::Mesh => {}
            (length, None) => {
                let (count, earlier) = *self
                    .interface
                    .vertex_count
                    .get_or_insert((length.for_layout(), span));
                if count != length.for_layout() {
                    self.conflict(
                        span,
                        format!("this array must have the length {count}, as an earlier one has"),
                        earlier,
                    );
                }
            }
        }
    }
}
