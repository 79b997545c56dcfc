//! Which output of one stage feeds each input of the next. Built-ins are left out.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, GlobalId, LayoutId, Limit, Module, Qualifier, Stage, layout};

use crate::declared::Declared;

/// What is matched as one: a variable, a whole block, or a member of a block that has locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub global: GlobalId,
    pub member: Option<usize>,
}

impl Port {
    /// Its declaration, without the dimension that counts vertices.
    pub fn declared(self, module: &Module) -> Declared<'_> {
        let whole = Declared::new(module, module.global(self.global)).of_one_vertex();
        match (self.member, whole.block()) {
            (Some(index), Some(block)) => whole.member(&block.members[index]),
            _ => whole,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connection {
    pub input: Port,
    pub output: Option<Port>,
}

/// The inputs or the outputs of a stage, in the source's order.
pub fn ports(module: &Module, space: AddressSpace) -> Vec<Port> {
    let mut ports = Vec::new();
    for global in module
        .global_ids()
        .filter(|&id| module.global(id).space == space)
    {
        let whole = Port {
            global,
            member: None,
        };
        let declared = whole.declared(module);
        if declared.is_builtin() {
            continue;
        }
        let is_array = module.types.as_array(declared.ty).is_some();
        if !is_array
            && declared
                .members()
                .any(|member| member.layout(LayoutId::Location).is_some())
        {
            let members = (0..declared.members().count()).map(Some);
            ports.extend(members.map(|member| Port { global, member }));
        } else {
            ports.push(whole);
        }
    }
    ports
}

/// Each input of `consumer`, and the output with its location, or if neither has one its name.
pub fn connect(producer: &Module, consumer: &Module) -> Vec<Connection> {
    let outputs = ports(producer, AddressSpace::Output).into_iter();
    let outputs: FxHashMap<Key, Port> = outputs
        .map(|port| (key(port.declared(producer)), port))
        .collect();
    let inputs = ports(consumer, AddressSpace::Input).into_iter();
    let connection = |input: Port| Connection {
        input,
        output: outputs.get(&key(input.declared(consumer))).copied(),
    };
    inputs.map(connection).collect()
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    /// Mesa numbers the locations of patches apart, and some shaders rely on that.
    Location {
        location: u32,
        component: u32,
        is_patch: bool,
    },
    Block(&'a str),
    Variable(&'a str),
}

fn key(port: Declared<'_>) -> Key<'_> {
    match port.layout(LayoutId::Location) {
        Some(location) => Key::Location {
            location,
            component: port.layout(LayoutId::Component).unwrap_or(0),
            is_patch: is_patch(port),
        },
        None if port.block().is_some() => Key::Block(port.name),
        None => Key::Variable(port.name),
    }
}

pub fn is_patch(port: Declared) -> bool {
    (port.qualifiers.flags | port.global.qualifiers.flags).contains(Qualifier::PATCH)
}

/// How many locations a port takes.
pub fn location_count(port: Declared) -> u32 {
    match is_narrow_attribute(port) {
        true => port
            .element_count()
            .saturating_mul(port.innermost().columns() as u32),
        false => layout::location_count(&port.module.types, port.ty),
    }
}

/// In OpenGL even a `dvec4` attribute has one location.
pub fn is_narrow_attribute(port: Declared) -> bool {
    (port.module.api, port.module.stage, port.space)
        == (Api::OpenGl, Stage::Vertex, AddressSpace::Input)
}

/// The limit on the components that a stage takes from the one before, or gives to the next.
pub fn component_limit(stage: Stage, space: AddressSpace) -> Limit {
    match (stage, space == AddressSpace::Input) {
        (Stage::TessControl, true) => Limit::MaxTessControlInputComponents,
        (Stage::TessControl, false) => Limit::MaxTessControlOutputComponents,
        (Stage::TessEvaluation, true) => Limit::MaxTessEvaluationInputComponents,
        (Stage::TessEvaluation, false) => Limit::MaxTessEvaluationOutputComponents,
        (Stage::Geometry, true) => Limit::MaxGeometryInputComponents,
        (Stage::Geometry, false) => Limit::MaxGeometryOutputComponents,
        (Stage::Fragment, _) => Limit::MaxFragmentInputComponents,
        _ => Limit::MaxVertexOutputComponents,
    }
}
