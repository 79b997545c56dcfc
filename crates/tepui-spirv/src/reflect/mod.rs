//! What a host program must know to bind a shader.
//!
//! It is read from the declarations of the SPIR-V module, and so cannot disagree with that. Set
//! `Options::reflect` to get a [`Reflection`].

mod declarations;
mod json;
mod program;
mod read;
mod type_names;

pub(crate) use declarations::Declarations;
pub(crate) use read::read;

use tepui_ir::{Scalar, ScalarKind};
use tepui_source::Stage;

/// The interface of a stage, or of a linked program.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// One for each stage, in the pipeline's order.
    pub entry_points: Vec<EntryPoint>,
    /// In the order of declaration. A program has the inputs of its first stage, and the outputs
    /// of its last.
    pub resources: Vec<Resource>,
    /// The structs and blocks that [`Element`]s refer to.
    pub structs: Vec<StructType>,
    /// In the order of declaration.
    pub specialisation_constants: Vec<SpecialisationConstant>,
}

impl Reflection {
    /// The resources of one class.
    pub fn resources_of(&self, class: ResourceClass) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |one| one.class == class)
    }

    /// The struct or block that a type is, is an array of, or refers to.
    pub fn struct_of(&self, ty: &DataType) -> Option<&StructType> {
        let (Element::Struct(id) | Element::Reference(id)) = ty.element else {
            return None;
        };
        let index = self.structs.binary_search_by_key(&id, |one| one.id).ok()?;
        Some(&self.structs[index])
    }
}

/// A stage's `main`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name by which the application finds it.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// For a stage that runs in workgroups.
    pub workgroup_size: Option<[WorkgroupExtent; 3]>,
}

/// One dimension of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkgroupExtent {
    /// The size, unless the application specialises it.
    pub size: u32,
    /// The `constant_id` that specialises it.
    pub constant_id: Option<u32>,
}

/// How a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceClass {
    /// An `in` variable or block.
    Input,
    /// An `out` variable or block.
    Output,
    /// A `subpassInput`.
    SubpassInput,
    /// A `sampler2D` or one of its kin.
    CombinedSampler,
    /// A `texture2D` or one of its kin.
    Texture,
    /// A `sampler` or `samplerShadow`.
    Sampler,
    /// An `image2D` or one of its kin.
    StorageImage,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// The `push_constant` block.
    PushConstants,
    /// The `shaderRecordEXT` block.
    ShaderRecord,
    /// An `accelerationStructureEXT`.
    AccelerationStructure,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// OpenGL's uniform outside any block.
    Uniform,
}

/// A variable or block that the application feeds or reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// How it is bound.
    pub class: ResourceClass,
    /// A block goes by its type's name, but for push constants that have an instance name.
    pub name: String,
    /// Its type.
    pub ty: DataType,
    /// The stages that declare it.
    pub stages: Vec<Stage>,
    /// The descriptor set, in Vulkan.
    pub set: Option<u32>,
    /// The binding.
    pub binding: Option<u32>,
    /// The location, unless each member of a block has its own.
    pub location: Option<u32>,
    /// The first component within the location.
    pub component: Option<u32>,
    /// Which source of dual-source blending an output is.
    pub index: Option<u32>,
    /// The attachment that a subpass input reads.
    pub input_attachment_index: Option<u32>,
    /// Of an atomic counter, or of an output that transform feedback captures.
    pub offset: Option<u32>,
    /// The bytes up to the end of a block's last member. An array without a length has none.
    pub block_size: Option<u32>,
    /// A storage image's format, such as `rgba8`.
    pub format: Option<&'static str>,
    /// The memory qualifiers of a storage image, or those of all members of a storage buffer.
    pub access: Access,
}

/// Memory qualifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// `readonly`
    pub readonly: bool,
    /// `writeonly`
    pub writeonly: bool,
    /// `restrict`
    pub restrict: bool,
    /// `coherent`
    pub coherent: bool,
    /// `volatile`
    pub volatile: bool,
}

/// The type of a resource or member.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataType {
    /// The type without its array dimensions.
    pub element: Element,
    /// The dimensions, from the outermost.
    pub array: Vec<ArraySize>,
}

/// A type that is not an array.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// By its name in GLSL, such as `vec4` or `sampler2D`. A `bool` in a buffer is a `uint`.
    Named(String),
    /// A struct or block, by its [`StructType::id`].
    Struct(u32),
    /// A 64-bit buffer reference to a block, by its [`StructType::id`].
    Reference(u32),
}

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArraySize {
    /// A number.
    Fixed(u32),
    /// A specialisation constant, or an expression over some.
    Specialised {
        /// The length, unless the application specialises it.
        default: u32,
        /// If it is a constant, that one's [`SpecialisationConstant::variable_id`].
        variable_id: u32,
    },
    /// As many as the application binds.
    Runtime,
}

/// A struct or block in one layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructType {
    /// Tells it from the others of its [`Reflection`].
    pub id: u32,
    /// Its name.
    pub name: String,
    /// The id of the type that refers to it, if it is a buffer reference's block.
    pub reference_id: Option<u32>,
    /// Its members.
    pub members: Vec<Member>,
}

/// A member of a struct or block. Offsets and strides are in bytes, and only in a buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: DataType,
    /// In a block of inputs or outputs that has no location as a whole.
    pub location: Option<u32>,
    /// From the start of the struct.
    pub offset: Option<u32>,
    /// Between the elements of the outermost dimension.
    pub array_stride: Option<u32>,
    /// Between a matrix's columns, or if it is row-major its rows.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored row by row.
    pub row_major: bool,
    /// The initialiser of a uniform that `--relaxed` has put in a block, which the application
    /// must store there: each scalar in order, a matrix by columns. Else empty.
    pub initial_value: Vec<ScalarValue>,
}

/// A scalar with a `constant_id`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecialisationConstant {
    /// Empty for one that only `local_size_x_id` or its kin declares.
    pub name: String,
    /// Its `constant_id`.
    pub id: u32,
    /// The name of its type in GLSL.
    pub type_name: String,
    /// What [`ArraySize::Specialised`] knows it by.
    pub variable_id: u32,
    /// Its value unless the application gives another.
    pub default: ScalarValue,
}

/// The value of a scalar of any width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScalarValue {
    /// A boolean.
    Bool(bool),
    /// A signed integer.
    Signed(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A floating-point number.
    Float(f64),
}

impl ScalarValue {
    pub(crate) fn new(scalar: Scalar, bits: u64) -> ScalarValue {
        match scalar.kind() {
            ScalarKind::Bool => ScalarValue::Bool(bits != 0),
            ScalarKind::Signed => ScalarValue::Signed(scalar.integer(bits) as i64),
            ScalarKind::Unsigned => ScalarValue::Unsigned(bits),
            ScalarKind::Float => ScalarValue::Float(scalar.decode(bits)),
        }
    }
}
