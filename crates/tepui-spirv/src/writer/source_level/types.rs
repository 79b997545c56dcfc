//! Types as the source has them, whatever their layout in memory.

use tepui_ir::{Scalar, ScalarKind, Struct, Type, TypeData};
use tepui_source::Location;

use super::{Debug, IS_PUBLIC};
use crate::writer::declare::is_written_member;
use crate::writer::{Id, Writer};

/// The `DebugCompositeType` of a struct.
const STRUCTURE: u32 = 1;

impl Writer<'_> {
    /// For a pointer, the type of what it points to.
    pub(super) fn describe_type(&mut self, ty: Type) -> Id {
        let ty = ty.pointee();
        if let Some(&known) = self.source_level.types.get(&ty) {
            return known;
        }
        let id = match (self.module.types.data(ty), ty.component()) {
            _ if ty == Type::VOID => self.type_id(ty),
            (Some(&TypeData::Array(element, length)), _) => {
                self.describe_repetition(Debug::DebugTypeArray, element, length.for_layout())
            }
            (Some(TypeData::Struct(definition)), _) => self.describe_struct(ty, definition),
            (_, Some(scalar)) if ty.is_scalar() => self.describe_scalar(scalar),
            _ if ty.is_vector() => {
                let (component, width) = (ty.with_width(1), ty.width() as u32);
                self.describe_repetition(Debug::DebugTypeVector, component, width)
            }
            _ if ty.is_matrix() => {
                let column = self.describe_type(ty.column());
                let columns = self.u32_constant(ty.columns() as u32);
                let is_column_major = self.scalar_constant(Scalar::Bool, 1);
                self.describe(Debug::DebugTypeMatrix, &[column, columns, is_column_major])
            }
            _ => {
                // The `@` and the missing size say that it is opaque.
                let name = self.module.type_name(ty);
                let size = self.singleton(Debug::DebugInfoNone);
                self.describe_composite([&name, &format!("@{name}")], Location::NONE, size, &[])
            }
        };
        self.source_level.types.insert(ty, id);
        id
    }

    fn describe_scalar(&mut self, scalar: Scalar) -> Id {
        // `DebugBaseTypeAttributeEncoding`
        let encoding = match scalar.kind() {
            ScalarKind::Bool => 2,
            ScalarKind::Float => 3,
            ScalarKind::Signed => 4,
            ScalarKind::Unsigned => 6,
        };
        let name = self.string(&self.module.type_name(Type::scalar(scalar)));
        let [bits, encoding, flags] =
            [8 * scalar.bytes(), encoding, 0].map(|number| self.u32_constant(number));
        self.describe(Debug::DebugTypeBasic, &[name, bits, encoding, flags])
    }

    fn describe_repetition(&mut self, op: Debug, part: Type, count: u32) -> Id {
        let operands = [self.describe_type(part), self.u32_constant(count)];
        self.describe(op, &operands)
    }

    /// Offsets and sizes are left to the decorations.
    fn describe_struct(&mut self, ty: Type, definition: &Struct) -> Id {
        let [zero, flags] = [0, IS_PUBLIC].map(|number| self.u32_constant(number));
        let mut members = Vec::new();
        for member in definition.members.iter().filter(|m| is_written_member(m)) {
            let name = self.string(self.module.names.text(member.name));
            let ty = self.describe_type(member.ty);
            let [source, line, column] = self.place(member.span.start);
            let operands = [name, ty, source, line, column, zero, zero, flags];
            members.push(self.describe(Debug::DebugTypeMember, &operands));
        }
        let name = self.module.type_name(ty);
        self.describe_composite([&name, &name], definition.span.start, zero, &members)
    }

    fn describe_composite(
        &mut self,
        names: [&str; 2],
        location: Location,
        size: Id,
        members: &[Id],
    ) -> Id {
        let [name, linkage_name] = names.map(|name| self.string(name));
        let [tag, flags] = [STRUCTURE, IS_PUBLIC].map(|number| self.u32_constant(number));
        let [source, line, column] = self.place(location);
        let unit = self.source_level.unit;
        let head = [
            name,
            tag,
            source,
            line,
            column,
            unit,
            linkage_name,
            size,
            flags,
        ];
        self.describe(Debug::DebugTypeComposite, &[&head, members].concat())
    }
}
