//! `gl_PerVertex` as a unit or stage has it: a block for `gl_in` and `gl_out`, and elsewhere a
//! variable for each member.

use std::collections::BTreeSet;

use tepui_ir::{AddressSpace, Builtin, Module, Qualifier, Stage};

use crate::compare::{Agreement, Pair};
use crate::declared::Declared;

pub(crate) struct PerVertex<'a> {
    /// The block, or one of its members.
    pub declared: Declared<'a>,
    /// The names that a redeclaration lists. Without one, there are none.
    listed: BTreeSet<&'a str>,
}

impl<'a> PerVertex<'a> {
    /// `None` if the source neither redeclares nor uses the block.
    pub fn of(module: &'a Module, space: AddressSpace) -> Option<PerVertex<'a>> {
        if module.stage == Stage::Fragment {
            return None;
        }
        let parts: Vec<Declared> = Declared::all_in(module, space)
            .filter(|&one| is_part(one))
            .collect();
        let redeclared = || {
            parts
                .iter()
                .filter(|one| one.has(Qualifier::REDECLARED_IN_BLOCK))
        };
        let mut listed = BTreeSet::new();
        for part in redeclared() {
            listed.extend(part.builtin.map(|_| part.name));
            listed.extend(part.members().map(|member| member.name));
        }
        let used = parts.iter().filter(|one| one.global.is_mentioned);
        let declared = Declared {
            name: "gl_PerVertex",
            ..*redeclared().chain(used).next()?
        };
        Some(PerVertex { declared, listed })
    }

    pub fn is_redeclared(&self) -> bool {
        !self.listed.is_empty()
    }

    pub fn agrees_with(&self, other: &PerVertex<'a>) -> Agreement {
        if self.listed == other.listed {
            return Ok(());
        }
        let pair = Pair {
            here: self.declared,
            there: other.declared,
        };
        Err(pair.difference(&self.describe(), &other.describe()))
    }

    fn describe(&self) -> String {
        if !self.is_redeclared() {
            return "is used without being redeclared".to_owned();
        }
        let names: Vec<&str> = self.listed.iter().copied().collect();
        format!("is redeclared with `{}`", names.join("`, `"))
    }
}

fn is_part(declared: Declared) -> bool {
    use Builtin::*;
    let is_member = |builtin| {
        matches!(
            builtin,
            Position
                | PointSize
                | ClipDistance
                | CullDistance
                | ClipVertex
                | FrontColor
                | BackColor
                | FrontSecondaryColor
                | BackSecondaryColor
                | TexCoord
                | FogFragCoord
        )
    };
    declared.name == "gl_PerVertex" || declared.builtin.is_some_and(is_member)
}
