//! The JSON that `spirv-cross --reflect` writes. `docs/reflection.md` lists the few additions.

use serde_json::{Map, Value, json};

use super::{
    ArraySize, DataType, Element, EntryPoint, Member, Reflection, Resource, ResourceClass,
    ScalarValue, SpecialisationConstant, StructType,
};

impl Reflection {
    /// In the form of `spirv-cross --reflect`.
    pub fn to_json(&self) -> String {
        let mut root = Value::Object(Map::new());
        let mut append = |key: &str, entry: Value| match &mut root[key] {
            Value::Array(entries) => entries.push(entry),
            absent => *absent = json!([entry]),
        };
        for one in &self.entry_points {
            append("entryPoints", entry_point(one));
        }
        for one in &self.resources {
            let mut entry = resource(one);
            if self.entry_points.len() > 1 {
                entry["stages"] = one.stages.iter().map(|stage| stage.extension()).collect();
            }
            append(section(one.class), entry);
        }
        for one in &self.specialisation_constants {
            append("specialization_constants", constant(one));
        }
        for one in &self.structs {
            root["types"][format!("_{}", one.id)] = self.struct_type(one);
            if let Some(id) = one.reference_id {
                let block = format!("_{}", one.id);
                root["types"][format!("_{id}")] =
                    json!({"name": one.name, "type": block, "physical_pointer": true});
            }
        }
        format!("{root:#}\n")
    }

    fn struct_type(&self, definition: &StructType) -> Value {
        let member = |one: &Member| {
            let mut entry = member(one);
            // An array of references names their type, where a single one names the block.
            if let (Element::Reference(_), [_, ..]) = (&one.ty.element, &one.ty.array[..])
                && let Some(id) = self.struct_of(&one.ty).and_then(|block| block.reference_id)
            {
                entry["type"] = format!("_{id}").into();
            }
            entry
        };
        let members: Value = definition.members.iter().map(member).collect();
        json!({"name": definition.name, "members": members})
    }
}

fn section(class: ResourceClass) -> &'static str {
    match class {
        ResourceClass::Input => "inputs",
        ResourceClass::Output => "outputs",
        ResourceClass::SubpassInput => "subpass_inputs",
        ResourceClass::CombinedSampler => "textures",
        ResourceClass::Texture => "separate_images",
        ResourceClass::Sampler => "separate_samplers",
        ResourceClass::StorageImage => "images",
        ResourceClass::UniformBuffer => "ubos",
        ResourceClass::StorageBuffer => "ssbos",
        ResourceClass::PushConstants => "push_constants",
        ResourceClass::ShaderRecord => "shader_records",
        ResourceClass::AccelerationStructure => "acceleration_structures",
        ResourceClass::AtomicCounter => "counters",
        ResourceClass::Uniform => "uniforms",
    }
}

fn entry_point(entry_point: &EntryPoint) -> Value {
    let mut entry = json!({"name": entry_point.name, "mode": entry_point.stage.extension()});
    if let Some(extents) = entry_point.workgroup_size {
        entry["workgroup_size"] = json!(extents.map(|one| one.constant_id.unwrap_or(one.size)));
        entry["workgroup_size_is_spec_constant_id"] =
            json!(extents.map(|one| one.constant_id.is_some()));
    }
    entry
}

fn resource(resource: &Resource) -> Value {
    let is_pushed = resource.class == ResourceClass::PushConstants;
    let numbers = [
        ("block_size", resource.block_size.filter(|_| !is_pushed)),
        ("set", resource.set),
        ("binding", resource.binding),
        ("location", resource.location),
        ("index", resource.index),
        ("input_attachment_index", resource.input_attachment_index),
        ("offset", resource.offset),
    ];
    let flags = [
        ("push_constant", is_pushed),
        ("readonly", resource.access.readonly),
        ("writeonly", resource.access.writeonly),
        ("restrict", resource.access.restrict),
        ("coherent", resource.access.coherent),
        ("volatile", resource.access.volatile),
    ];
    let mut entry = declaration(&resource.name, &resource.ty, &numbers, &flags);
    if let Some(format) = resource.format {
        entry["format"] = format.into();
    }
    entry
}

fn member(member: &Member) -> Value {
    let numbers = [
        ("location", member.location),
        ("offset", member.offset),
        ("array_stride", member.array_stride),
        ("matrix_stride", member.matrix_stride),
    ];
    let flags = [("row_major", member.row_major)];
    let mut entry = declaration(&member.name, &member.ty, &numbers, &flags);
    if !member.initial_value.is_empty() {
        entry["initial_value"] = member.initial_value.iter().copied().map(scalar).collect();
    }
    entry
}

/// A resource or member, with those numbers that it has and those flags that are set.
fn declaration(
    name: &str,
    ty: &DataType,
    numbers: &[(&str, Option<u32>)],
    flags: &[(&str, bool)],
) -> Value {
    let mut entry = match &ty.element {
        Element::Named(name) => json!({"type": name}),
        Element::Reference(id) if ty.array.is_empty() => {
            json!({"type": format!("_{id}"), "physical_pointer": true})
        }
        Element::Struct(id) | Element::Reference(id) => json!({"type": format!("_{id}")}),
    };
    entry["name"] = name.into();
    if !ty.array.is_empty() {
        let dimension = |size: &ArraySize| match *size {
            ArraySize::Fixed(length) => (length, true),
            ArraySize::Specialised { variable_id, .. } => (variable_id, false),
            ArraySize::Runtime => (0, true),
        };
        let (sizes, literal): (Vec<_>, Vec<_>) = ty.array.iter().rev().map(dimension).unzip();
        entry["array"] = sizes.into();
        entry["array_size_is_literal"] = literal.into();
    }
    for &(key, number) in numbers {
        if let Some(number) = number {
            entry[key] = number.into();
        }
    }
    for &(key, _) in flags.iter().filter(|flag| flag.1) {
        entry[key] = true.into();
    }
    entry
}

fn constant(constant: &SpecialisationConstant) -> Value {
    json!({
        "name": constant.name,
        "id": constant.id,
        "type": constant.type_name,
        "variable_id": constant.variable_id,
        "default_value": scalar(constant.default),
    })
}

fn scalar(value: ScalarValue) -> Value {
    match value {
        ScalarValue::Bool(value) => value.into(),
        ScalarValue::Signed(value) => value.into(),
        ScalarValue::Unsigned(value) => value.into(),
        ScalarValue::Float(value) => value.into(),
    }
}
