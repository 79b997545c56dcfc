//! Spells qualifiers, in the order that versions before 4.20 demand.

use tepui_ir::{Api, LayoutId, Qualifier, Qualifiers};

use super::Printer;

const BEFORE_STORAGE: &[(Qualifier, &str)] = &[
    (Qualifier::PRECISE, "precise"),
    (Qualifier::INVARIANT, "invariant"),
    (Qualifier::SMOOTH, "smooth"),
    (Qualifier::FLAT, "flat"),
    (Qualifier::NOPERSPECTIVE, "noperspective"),
    (Qualifier::CENTROID, "centroid"),
    (Qualifier::SAMPLE, "sample"),
    (Qualifier::PATCH, "patch"),
    (Qualifier::PER_PRIMITIVE, "perprimitiveEXT"),
    (Qualifier::PER_VERTEX, "pervertexEXT"),
    (Qualifier::DEVICECOHERENT, "devicecoherent"),
    (Qualifier::QUEUEFAMILYCOHERENT, "queuefamilycoherent"),
    (Qualifier::WORKGROUPCOHERENT, "workgroupcoherent"),
    (Qualifier::SUBGROUPCOHERENT, "subgroupcoherent"),
    (Qualifier::SHADERCALLCOHERENT, "shadercallcoherent"),
    (Qualifier::NONPRIVATE, "nonprivate"),
    (Qualifier::COHERENT, "coherent"),
    (Qualifier::VOLATILE, "volatile"),
    (Qualifier::RESTRICT, "restrict"),
    (Qualifier::READONLY, "readonly"),
    (Qualifier::WRITEONLY, "writeonly"),
];

pub const MEMORY: Qualifier = Qualifier::ANY_COHERENT
    .union(Qualifier::NONPRIVATE)
    .union(Qualifier::VOLATILE)
    .union(Qualifier::RESTRICT)
    .union(Qualifier::READONLY)
    .union(Qualifier::WRITEONLY);

/// What goes into `layout(...)`.
#[derive(Default)]
pub struct Layout(Vec<(String, Option<u32>)>);

impl Layout {
    pub fn word(&mut self, word: Option<&str>) {
        self.0.extend(word.map(|word| (word.to_owned(), None)));
    }

    pub fn value(&mut self, name: &str, value: Option<u32>) {
        self.0
            .extend(value.map(|value| (name.to_owned(), Some(value))));
    }

    pub fn spelled(&self, minify: bool) -> Option<String> {
        let (equals, comma) = if minify { ("=", ",") } else { (" = ", ", ") };
        let spell = |(name, value): &(String, Option<u32>)| match value {
            Some(value) => format!("{name}{equals}{value}"),
            None => name.clone(),
        };
        let items: Vec<String> = self.0.iter().map(spell).collect();
        (!items.is_empty()).then(|| format!("layout({})", items.join(comma)))
    }
}

impl Printer<'_> {
    /// The values that the source wrote, and those that the text would otherwise lose.
    pub(super) fn layout_values(
        &self,
        layout: &mut Layout,
        qualifiers: &Qualifiers,
        is_member: bool,
    ) {
        let order = [LayoutId::Set].into_iter().chain(
            LayoutId::ALL
                .iter()
                .copied()
                .filter(|&id| id != LayoutId::Set),
        );
        for id in order {
            let is_needed = |&value: &u32| match id {
                _ if is_member => false,
                LayoutId::Set | LayoutId::XfbBuffer | LayoutId::Stream => value != 0,
                LayoutId::Location | LayoutId::Component | LayoutId::Binding => {
                    self.module.api == Api::Vulkan
                }
                _ => false,
            };
            layout.value(
                id.name(),
                qualifiers
                    .written(id)
                    .or(qualifiers.get(id).filter(is_needed)),
            );
        }
        layout.word(qualifiers.format.map(|format| format.name()));
    }

    /// All of a declaration that comes before its precision and type, with a space to end it.
    pub(super) fn qualifiers(
        &self,
        layout: &Layout,
        mut flags: Qualifier,
        storage: &str,
    ) -> String {
        if !self.dialect.has_precise {
            flags -= Qualifier::PRECISE;
        }
        let mut text = layout.spelled(self.dialect.minify).unwrap_or_default();
        if !text.is_empty() && !self.dialect.minify {
            text.push(' ');
        }
        let words = BEFORE_STORAGE
            .iter()
            .filter(|entry| flags.contains(entry.0))
            .map(|entry| entry.1);
        for word in words.chain([storage]).filter(|word| !word.is_empty()) {
            text.push_str(word);
            text.push(' ');
        }
        text
    }
}
