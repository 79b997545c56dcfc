//! What the tables offer to each language, and what calls lower to.

use tepui_ir::{
    AddressSpace, Api, Body, Builder, Dimension, Direction, Global, Image, Lanes, Limit, Limits,
    Module, Op, Opaque, Precision, Profile, Scalar, Stage, TextureOperands, Type, Types, Value,
    Version,
};
use tepui_source::{Name, Names};

use super::*;
use crate::language::{Behaviour, Extension};

fn language(number: u16, profile: Profile, stage: Stage) -> Language {
    Language::new(Version { number, profile }, stage, Api::OpenGl)
}

fn function(name: &str) -> BuiltinFunction {
    BuiltinFunction::from_name(name).unwrap()
}

fn is_visible(name: &str, language: &Language) -> bool {
    lookup(name).unwrap().is_visible(language)
}

fn sampler(dimension: Dimension, shadow: bool) -> Opaque {
    Opaque::Combined(Image {
        texel: Scalar::F32,
        dimension,
        arrayed: false,
        multisampled: false,
        shadow,
    })
}

#[test]
fn each_name_has_one_run_of_rows() {
    for builtin in all() {
        assert_eq!(lookup(builtin.name()), Some(builtin), "{}", builtin.name());
    }
    assert_eq!(lookup("main"), None);
    assert_eq!(lookup("gl_WorkGroupSize"), None);
}

#[test]
fn names_come_and_go_with_version_stage_and_extension() {
    let mut old = language(110, Profile::Compatibility, Stage::Fragment);
    assert!(is_visible("texture2D", &old) && !is_visible("texture", &old));
    assert!(!is_visible("texture2DLod", &old));
    let why = lookup("texture2DLod")
        .unwrap()
        .availability(&old)
        .why_not(&old);
    assert_eq!(
        why,
        "needs GLSL 1.30 or GL_ARB_shader_texture_lod or GL_EXT_gpu_shader4"
    );
    old.set_extension(Some(Extension::ArbShaderTextureLod), Behaviour::Enable);
    assert!(is_visible("texture2DLod", &old));

    let core = language(450, Profile::Core, Stage::Vertex);
    assert!(is_visible("gl_VertexID", &core) && is_visible("gl_MaxSamples", &core));
    for name in [
        "gl_Vertex",
        "gl_VertexIndex",
        "gl_FragCoord",
        "dFdx",
        "ftransform",
    ] {
        assert!(!is_visible(name, &core), "{name}");
    }
}

#[test]
fn integer_overloads_wait_for_their_version() {
    let types = &mut Types::default();
    let old = language(120, Profile::Compatibility, Stage::Vertex);
    assert!(function("abs").exact(&old, types, &[Type::I32]).is_none());
    let candidates = function("abs").candidates(&old, types, &[Type::I32]);
    assert!(candidates.iter().map(|one| one.result).eq([Type::F32]));
    let tolerated = function("abs").tolerated(&old, types, &[Type::I32]);
    assert_eq!(tolerated.map(|one| one.result), Some(Type::I32));
    let mut bit_count = || function("bitCount").tolerated(&old, types, &[Type::I32]);
    assert!(bit_count().is_none());
    let needed = function("abs").needed_for(&old, types, &[Type::I32]);
    assert_eq!(
        needed.unwrap().why_not(&old),
        "needs GLSL 1.30 or GL_EXT_gpu_shader4"
    );
}

/// The counts are those of the GLSL 4.60 specification, with `gsampler` written out.
#[test]
fn families_have_the_overloads_of_the_specification() {
    let fragment = language(460, Profile::Core, Stage::Fragment);
    for (name, count) in [
        ("clamp", 28),
        ("mix", 34),
        ("outerProduct", 18),
        ("texture", 56),
        ("textureProj", 41),
        ("textureLod", 24),
        ("textureGradOffset", 23),
        ("texelFetch", 27),
        ("textureGather", 35),
        ("textureSize", 40),
        ("imageLoad", 33),
        ("imageAtomicExchange", 33),
        ("imageAtomicAdd", 22),
    ] {
        let overloads = function(name).overloads(&fragment, &mut Types::default());
        assert_eq!(overloads.len(), count, "{name}");
    }
}

/// Lowers a call whose arguments are parameters, variables and globals of the right types.
fn lower(module: &mut Module, overload: &Overload) -> (Body, Value) {
    let mut b = Builder::new(module);
    let mut arguments = Vec::new();
    for parameter in &overload.parameters {
        let space = match parameter.constraint {
            Constraint::ShaderInput => AddressSpace::Input,
            Constraint::Memory => AddressSpace::Workgroup,
            _ => AddressSpace::Uniform,
        };
        arguments.push(if parameter.constraint.passes_pointer() {
            b.module
                .add_global(Global::new(Name::NONE, parameter.ty, space))
                .into()
        } else if parameter.direction == Direction::Out {
            b.param(parameter.ty.local_pointer())
        } else {
            b.param(parameter.ty)
        });
    }
    let result = overload.call.lower(&mut b, &arguments);
    (b.finish(), result)
}

fn module(language: &Language) -> Module {
    Module::new(
        language.stage,
        language.version,
        language.api,
        Names::default(),
    )
}

#[test]
fn each_overload_is_found_by_its_types_and_gives_its_result() {
    let mut language = language(460, Profile::Compatibility, Stage::Fragment);
    language.set_extension(None, Behaviour::Enable);
    let mut module = module(&language);
    for function in BuiltinFunction::all() {
        for overload in function.overloads(&language, &mut module.types) {
            let arguments: Vec<Type> = overload.parameters.iter().map(|one| one.ty).collect();
            let found = function.exact(&language, &mut module.types, &arguments);
            assert_eq!(
                found.map(|one| one.call),
                Some(overload.call),
                "{}",
                function.name()
            );
            let (body, value) = lower(&mut module, &overload);
            if overload.result != Type::VOID {
                assert_eq!(
                    module.type_of(&body, value),
                    overload.result,
                    "{}",
                    function.name()
                );
            }
        }
    }
}

#[test]
fn a_lookup_unpacks_its_coordinate_and_orders_its_operands() {
    let language = language(330, Profile::Core, Stage::Fragment);
    let mut module = module(&language);
    let handle = module.types.opaque(sampler(Dimension::D1, true));
    let arguments = [handle, Type::VEC4, Type::I32, Type::F32];
    let overload = function("textureProjOffset").exact(&language, &mut module.types, &arguments);
    let (body, value) = lower(&mut module, &overload.unwrap());
    let Some((Op::Texture(op), operands)) = body.view(value) else {
        panic!("not a lookup");
    };
    let operand = |which| body.inst(op.operand(operands, which).unwrap());
    let x_and_w = Op::Shuffle(Lanes::swizzle([0, 3]));
    assert_eq!(operand(TextureOperands::COORDINATE).op, x_and_w);
    assert_eq!(operand(TextureOperands::REFERENCE).op, Op::Extract(2));
    assert_eq!(operand(TextureOperands::BIAS).ty, Type::F32);
    assert_eq!(operand(TextureOperands::OFFSET).ty, Type::I32);
}

#[test]
fn only_a_fragment_shader_has_a_bias() {
    let types = &mut Types::default();
    let arguments = [
        types.opaque(sampler(Dimension::D2, false)),
        Type::VEC2,
        Type::F32,
    ];
    for stage in [Stage::Vertex, Stage::Fragment] {
        let found =
            function("texture").exact(&language(330, Profile::Core, stage), types, &arguments);
        assert_eq!(found.is_some(), stage == Stage::Fragment);
    }
}

#[test]
fn per_vertex_blocks_follow_the_profile() {
    let members = |language: Language| {
        let (mut names, mut types) = Default::default();
        let variable = BuiltinVariable::from_name("gl_in").unwrap();
        let global = variable.declare(&language, &Limits::new(Api::OpenGl), &mut names, &mut types);
        let block = types.as_struct(types.innermost(global.ty)).unwrap();
        block
            .members
            .iter()
            .map(|member| names.text(member.name))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        members(language(320, Profile::Es, Stage::Geometry)),
        "gl_Position"
    );
    assert_eq!(
        members(language(400, Profile::Core, Stage::TessControl)),
        "gl_Position gl_PointSize gl_ClipDistance"
    );
    let compatible = members(language(150, Profile::Compatibility, Stage::Geometry));
    assert!(compatible.ends_with("gl_TexCoord gl_FogFragCoord"));
}

#[test]
fn variables_and_constants_follow_the_version_and_the_limits() {
    let mut limits = Limits::new(Api::OpenGl);
    limits.set(Limit::from_name("MaxDrawBuffers").unwrap(), 3);
    let mut module = module(&language(100, Profile::Es, Stage::Fragment));
    let mut declare = |name, version| {
        let language = language(version, Profile::Es, Stage::Fragment);
        let variable = BuiltinVariable::from_name(name).unwrap();
        variable.declare(&language, &limits, &mut module.names, &mut module.types)
    };
    assert_eq!(
        declare("gl_FragCoord", 100).qualifiers.precision,
        Precision::Medium
    );
    assert_eq!(
        declare("gl_FragCoord", 300).qualifiers.precision,
        Precision::High
    );
    let data = declare("gl_FragData", 100);
    assert_eq!(module.types.part_count(data.ty), Some(3));
    let constant = BuiltinConstant::from_name("gl_MaxDrawBuffers").unwrap();
    let value = constant.value(&limits, &mut module.constants);
    assert_eq!(module.constants.as_integer(value), Some(3));
}
