//! Joins the reflections of a program's stages into the one that the application sees.

use rustc_hash::FxHashMap;

use super::{ArraySize, DataType, Element, Member, Reflection, Resource, ResourceClass};

impl Reflection {
    /// Adds the stage that comes next in the pipeline. What passes between the two is left out,
    /// and a resource that both declare alike is listed once.
    pub fn add_stage(&mut self, mut next: Reflection) {
        if self.entry_points.is_empty() {
            *self = next;
            return;
        }
        self.resources
            .retain(|one| one.class != ResourceClass::Output);
        next.resources
            .retain(|one| one.class != ResourceClass::Input);
        next.renumber_after(self);
        self.entry_points.append(&mut next.entry_points);
        self.structs.append(&mut next.structs);
        self.specialisation_constants
            .append(&mut next.specialisation_constants);

        let key = |one: &Resource| (one.class, one.set, one.binding, one.name.clone());
        let earlier: FxHashMap<_, usize> = self.resources.iter().map(key).zip(0..).collect();
        for mut resource in next.resources {
            let twin = earlier.get(&key(&resource)).copied().filter(|&index| {
                let other = &self.resources[index];
                other.access == resource.access && self.are_alike(&other.ty, &resource.ty)
            });
            match twin {
                Some(index) => self.resources[index].stages.append(&mut resource.stages),
                None => self.resources.push(resource),
            }
        }
    }

    /// Gives ids that `earlier` does not use, and drops the constants that it has already.
    fn renumber_after(&mut self, earlier: &mut Reflection) {
        let mut base = (earlier.structs.iter())
            .map(|one| one.id.max(one.reference_id.unwrap_or(0)))
            .max()
            .unwrap_or(0);
        earlier.for_each_variable_id(|id| base = base.max(*id));
        for definition in &mut self.structs {
            definition.id += base;
            definition.reference_id = definition.reference_id.map(|id| id + base);
        }
        for ty in self.types_mut() {
            if let Element::Struct(id) | Element::Reference(id) = &mut ty.element {
                *id += base;
            }
        }

        let constants = earlier.specialisation_constants.iter();
        let known: FxHashMap<u32, u32> = constants.map(|one| (one.id, one.variable_id)).collect();
        let repeated: FxHashMap<u32, u32> = (self.specialisation_constants)
            .extract_if(.., |one| known.contains_key(&one.id))
            .map(|one| (one.variable_id, known[&one.id]))
            .collect();
        self.for_each_variable_id(|id| *id = repeated.get(id).copied().unwrap_or(*id + base));
    }

    fn types_mut(&mut self) -> impl Iterator<Item = &mut DataType> {
        let members = self.structs.iter_mut().flat_map(|one| &mut one.members);
        let resources = self.resources.iter_mut().map(|one| &mut one.ty);
        resources.chain(members.map(|member| &mut member.ty))
    }

    fn for_each_variable_id(&mut self, mut visit: impl FnMut(&mut u32)) {
        for size in self.types_mut().flat_map(|ty| &mut ty.array) {
            if let ArraySize::Specialised { variable_id, .. } = size {
                visit(variable_id);
            }
        }
        for constant in &mut self.specialisation_constants {
            visit(&mut constant.variable_id);
        }
    }

    /// Whether two types have the same names and layout. A reference may lead back to its own
    /// block, so those go by name.
    fn are_alike(&self, a: &DataType, b: &DataType) -> bool {
        let members_are_alike = |(a, b): (&Member, &Member)| {
            (&a.name, a.offset, a.array_stride) == (&b.name, b.offset, b.array_stride)
                && (a.matrix_stride, a.row_major) == (b.matrix_stride, b.row_major)
                && self.are_alike(&a.ty, &b.ty)
        };
        let (Some(first), Some(second)) = (self.struct_of(a), self.struct_of(b)) else {
            return a == b;
        };
        let contents_are_alike = match (&a.element, &b.element) {
            (Element::Reference(_), Element::Reference(_)) => true,
            (Element::Struct(_), Element::Struct(_)) => {
                first.members.len() == second.members.len()
                    && (first.members.iter().zip(&second.members)).all(members_are_alike)
            }
            _ => false,
        };
        a.array == b.array && first.name == second.name && contents_are_alike
    }
}
