//! Compares two declarations that must agree, and words how they differ.

use std::iter::zip;

use tepui_ir::{AddressSpace, ArrayLength, LayoutId, Qualifier};
use tepui_source::Diagnostic;

use crate::declared::{Declared, the_shader};
use crate::equality::{Comparison, are_equal_constants};

/// The first difference. Later ones mostly follow from it.
pub(crate) type Agreement = Result<(), Diagnostic>;

/// A declaration, and an earlier one that it must agree with.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub here: Declared<'a>,
    pub there: Declared<'a>,
}

impl<'a> Pair<'a> {
    /// "`x` {here} here, but {there} in the vertex shader"
    pub fn difference(self, here: &str, there: &str) -> Diagnostic {
        // A built-in that the source only uses has no place to point at.
        if self.here.span.is_none() && !self.there.span.is_none() {
            let swapped = Pair {
                here: self.there,
                there: self.here,
            };
            return swapped.difference(there, here);
        }
        let place = match self.is_within_stage() {
            true => "another unit".to_owned(),
            false => the_shader(self.there.module),
        };
        let message = format!("{} {here} here, but {there} in {place}", self.here);
        self.here.conflict(self.there, message)
    }

    pub fn is_within_stage(self) -> bool {
        self.here.module.stage == self.there.module.stage
    }

    /// Compares one property. `describe` gives words that follow the declaration's name.
    pub fn same<T: PartialEq>(
        self,
        property: impl Fn(Declared<'a>) -> T,
        describe: impl Fn(T) -> String,
    ) -> Agreement {
        let (here, there) = (property(self.here), property(self.there));
        if here == there {
            return Ok(());
        }
        Err(self.difference(&describe(here), &describe(there)))
    }

    pub fn same_flags(self, flags: Qualifier) -> Agreement {
        flags.iter_names().try_for_each(|(name, flag)| {
            self.same(
                |one| one.has(flag),
                |has| {
                    let not = if has { "" } else { "not " };
                    format!("is {not}`{}`", name.to_lowercase())
                },
            )
        })
    }

    /// Compares a qualifier that is one keyword of several.
    pub fn same_keyword(
        self,
        what: &str,
        keyword: impl Fn(Declared<'a>) -> Option<&'static str>,
    ) -> Agreement {
        self.same(keyword, |keyword| match keyword {
            Some(keyword) => format!("is `{keyword}`"),
            None => format!("has no {what} qualifier"),
        })
    }

    pub fn same_layout(self, id: LayoutId) -> Agreement {
        let default = (id == LayoutId::Component).then_some(0);
        self.same(
            |one| one.layout(id).or(default),
            |value| match value {
                Some(value) => format!("has `{} = {value}`", id.name()),
                None => format!("has no `{}`", id.name()),
            },
        )
    }

    /// Compares a layout value that one declaration may leave to the other.
    fn same_layout_if_both(self, id: LayoutId) -> Agreement {
        match self.here.layout(id).and(self.there.layout(id)) {
            Some(_) => self.same_layout(id),
            None => Ok(()),
        }
    }

    pub fn same_precision(self) -> Agreement {
        if !self.here.module.version.is_es() {
            return Ok(());
        }
        self.same_keyword("precision", |one| one.qualifiers.precision.keyword())
    }

    pub fn type_difference(self) -> Diagnostic {
        let [here, there] = [self.here, self.there].map(|one| one.module.type_name(one.ty));
        if here == there {
            return self.difference(&format!("has one definition of `{here}`"), "another");
        }
        self.difference(&format!("has the type `{here}`"), &format!("`{there}`"))
    }

    /// Two blocks have the same type if their dimensions agree: see [`Pair::members`].
    pub fn same_type(self) -> Agreement {
        // What passes between stages is matched by the members of a struct alone.
        let is_varying = self.here.space != self.there.space;
        let mut types = Comparison::new(self.here.module, self.there.module);
        types.ignores_struct_names = is_varying;
        match types.are_equal(self.here.ty, self.there.ty) {
            true => Ok(()),
            false => Err(self.type_difference()),
        }
    }

    /// The same, where an array without a declared length takes any that holds what it uses.
    pub fn compatible_type(self) -> Agreement {
        let array = |one: Declared| one.module.types.as_array(one.ty);
        let (Some(here), Some(there)) = (array(self.here), array(self.there)) else {
            return self.same_type();
        };
        let (is_open_here, is_open_there) =
            (has_open_length(self.here), has_open_length(self.there));
        let (length_here, length_there) = (here.1.for_layout(), there.1.for_layout());
        if !is_open_here && !is_open_there {
            return self.same_type();
        }
        if !Comparison::new(self.here.module, self.there.module).are_equal(here.0, there.0) {
            return Err(self.type_difference());
        }
        let used = |length: u32| format!("is used up to element {}", length - 1);
        let sized = |length: u32| format!("has the length {length}");
        if !is_open_there && length_here > length_there {
            return Err(self.difference(&used(length_here), &sized(length_there)));
        }
        if !is_open_here && length_there > length_here {
            return Err(self.difference(&sized(length_here), &used(length_there)));
        }
        Ok(())
    }

    /// The members of two blocks side by side, if they have the same names in the same order.
    pub fn members(self) -> Result<impl Iterator<Item = Pair<'a>>, Diagnostic> {
        self.same(
            |one| one.members().count(),
            |count| match count {
                1 => "has 1 member".to_owned(),
                _ => format!("has {count} members"),
            },
        )?;
        let pairs = || {
            zip(self.here.members(), self.there.members()).map(|(here, there)| Pair { here, there })
        };
        match pairs().find(|pair| pair.here.name != pair.there.name) {
            Some(Pair { here, there }) => Err(self.difference(
                &format!("has the member {here}"),
                &format!("{there} in its place"),
            )),
            None => Ok(pairs()),
        }
    }

    /// Whether these declare one variable or block: in two units, or a uniform in two stages.
    pub fn same_variable(self) -> Agreement {
        use LayoutId::*;
        self.same(|one| one.space, |space| format!("is {}", kind_of(space)))?;
        self.compatible_type()?;
        if self.here.is_builtin() {
            return Ok(());
        }
        for id in [Location, Binding, Set, Offset, Index, XfbOffset] {
            self.same_layout_if_both(id)?;
        }
        if self.here.block().is_some() {
            return self.same_block();
        }
        if self
            .here
            .layout(Location)
            .and(self.there.layout(Location))
            .is_some()
        {
            self.same_layout(Component)?;
        }
        self.same_storage()?;
        self.same_keyword("format", |one| {
            one.qualifiers.format.map(|format| format.name())
        })?;
        // GLSL ES 1.00 content often declares a uniform that one stage never uses.
        let is_used_in_both = self.here.global.is_mentioned && self.there.global.is_mentioned;
        if is_used_in_both || self.here.module.version.number >= 300 {
            self.same_precision()?;
        }
        match (self.here.global.initialiser, self.there.global.initialiser) {
            (Some(here), Some(there))
                if !are_equal_constants(self.here.module, here, self.there.module, there) =>
            {
                Err(self.difference("has one initial value", "another"))
            }
            _ => Ok(()),
        }
    }

    fn same_storage(self) -> Agreement {
        self.same_keyword("interpolation", |one| {
            one.interpolation().or(Some("smooth"))
        })?;
        self.same_flags(Qualifier::CENTROID | Qualifier::SAMPLE | Qualifier::PATCH)?;
        if self.here.module.modes.all_invariant || self.there.module.modes.all_invariant {
            return Ok(());
        }
        self.same_flags(Qualifier::INVARIANT)
    }

    fn same_block(self) -> Agreement {
        self.same(
            |one| one.global.name.is_none(),
            |is_bare| format!("has {} instance name", if is_bare { "no" } else { "an" }),
        )?;
        self.same_keyword("packing", |one| {
            one.qualifiers.packing.map(|packing| packing.name())
        })?;
        let mut has_grown = false;
        self.members()?.try_for_each(|member| {
            member.compatible_type()?;
            member.same_storage()?;
            member.same_precision()?;
            member.same_layout(LayoutId::Component)?;
            member.same_layout_if_both(LayoutId::Location)?;
            if member.here.module.types.contents(member.here.ty).has_matrix {
                member.same_flags(Qualifier::ROW_MAJOR)?;
            }
            if !has_grown {
                member.same_layout(LayoutId::Offset)?;
            }
            has_grown |= member.here.element_count() != member.there.element_count();
            Ok(())
        })
    }
}

/// Whether the outermost length of an array is only what the source has used so far.
pub(crate) fn has_open_length(array: Declared) -> bool {
    let length = array.module.types.as_array(array.ty);
    array.has(Qualifier::IMPLICIT_LENGTH) || matches!(length, Some((_, ArrayLength::Implicit)))
}

fn kind_of(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Function | AddressSpace::Private => "a plain variable",
        AddressSpace::Input => "an input",
        AddressSpace::Output => "an output",
        AddressSpace::Uniform => "a uniform",
        AddressSpace::UniformBlock => "a uniform block",
        AddressSpace::PushConstant => "a push constant block",
        AddressSpace::StorageBlock => "a storage block",
        AddressSpace::Workgroup => "`shared`",
        _ => "a payload",
    }
}
