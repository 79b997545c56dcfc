//! Declares global variables and blocks, and the built-ins that the source declared again.

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Api, BlockPacking, Builtin, Global, GlobalId, LayoutId, Opaque, Qualifier, Stage,
    Struct,
};

use super::Printer;
use super::names::{Item, is_built_in};
use super::qualifiers::{Layout, MEMORY};
use crate::syntax::{Expr, Shader};

/// For each binding, the offset that an atomic counter without one would get.
type CounterOffsets = FxHashMap<Option<u32>, u64>;

impl Printer<'_> {
    pub(super) fn globals(&mut self, shader: &Shader) {
        let module = self.module;
        self.built_in_block(AddressSpace::Input);
        self.built_in_block(AddressSpace::Output);
        let mut offsets = CounterOffsets::default();
        for (id, initialiser) in &shader.globals {
            let global = module.global(*id);
            let block = module
                .types
                .as_struct(module.types.innermost(global.ty))
                .filter(|s| s.is_block);
            let is_in_block = global
                .qualifiers
                .flags
                .contains(Qualifier::REDECLARED_IN_BLOCK);
            match block {
                Some(block) if is_in_block || !is_built_in(module, block.name) => {
                    self.block(*id, block)
                }
                _ if is_in_block => {}
                _ if is_built_in(module, global.name) => self.built_in(*id),
                _ => {
                    let mut layout = self.layout_of(global);
                    layout.value("offset", self.counter_offset(global, &mut offsets));
                    self.variable(*id, &layout, self.storage(global), initialiser.as_ref());
                }
            }
        }
        self.built_in_stream();
    }

    fn storage(&self, global: &Global) -> &'static str {
        let opaque = self
            .module
            .types
            .as_opaque(self.module.types.innermost(global.ty));
        let is_legacy = !self.dialect.is_modern;
        match global.space {
            AddressSpace::Input if global.builtin == Some(Builtin::LastFragData) => "",
            AddressSpace::Output if global.qualifiers.flags.contains(Qualifier::FETCHED) => "inout",
            AddressSpace::Input if is_legacy && self.module.stage == Stage::Vertex => "attribute",
            // Only an extension gives such a fragment shader outputs of its own.
            AddressSpace::Output if self.module.stage == Stage::Fragment => {
                match is_legacy && self.dialect.has_gpu_shader4 && global.builtin.is_none() {
                    true => "varying out",
                    false => "out",
                }
            }
            AddressSpace::Input | AddressSpace::Output if is_legacy => "varying",
            AddressSpace::Input => "in",
            AddressSpace::Output => "out",
            AddressSpace::Uniform if matches!(opaque, Some(Opaque::Subroutine(_))) => {
                "subroutine uniform"
            }
            AddressSpace::Uniform | AddressSpace::UniformBlock | AddressSpace::PushConstant => {
                "uniform"
            }
            AddressSpace::StorageBlock | AddressSpace::ShaderRecord => "buffer",
            AddressSpace::Workgroup => "shared",
            space => space.payload_keyword().unwrap_or_default(),
        }
    }

    fn layout_of(&self, global: &Global) -> Layout {
        let mut layout = Layout::default();
        let default_packing = match (self.module.api, global.space) {
            (Api::OpenGl, _) => BlockPacking::Shared,
            (Api::Vulkan, AddressSpace::UniformBlock) => BlockPacking::Std140,
            (Api::Vulkan, _) => BlockPacking::Std430,
        };
        layout.word((global.space == AddressSpace::PushConstant).then_some("push_constant"));
        layout.word((global.space == AddressSpace::ShaderRecord).then_some("shaderRecordEXT"));
        layout.word(
            global
                .qualifiers
                .packing
                .filter(|&own| own != default_packing)
                .map(BlockPacking::name),
        );
        layout.word(
            global
                .qualifiers
                .flags
                .contains(Qualifier::ROW_MAJOR)
                .then_some("row_major"),
        );
        let is_noncoherent = global.qualifiers.flags.contains(Qualifier::NONCOHERENT);
        layout.word(is_noncoherent.then_some("noncoherent"));
        self.layout_values(&mut layout, &global.qualifiers, false);
        layout
    }

    /// The offset that a default layout gave an atomic counter, where the text would give another.
    fn counter_offset(&self, global: &Global, offsets: &mut CounterOffsets) -> Option<u32> {
        let types = &self.module.types;
        let offset = global.qualifiers.get(LayoutId::Offset)?;
        let end = u64::from(offset) + 4 * u64::from(types.contents(global.ty).leaves);
        let implied = offsets
            .insert(global.qualifiers.get(LayoutId::Binding), end)
            .unwrap_or(0);
        (implied != u64::from(offset) && global.qualifiers.written(LayoutId::Offset).is_none())
            .then_some(offset)
    }

    /// The flags to write: the pragma stands for each output's `invariant`.
    fn flags(&self, flags: Qualifier, space: AddressSpace) -> Qualifier {
        let is_implied = self.module.modes.all_invariant && space == AddressSpace::Output;
        if is_implied {
            flags - Qualifier::INVARIANT
        } else {
            flags
        }
    }

    fn variable(
        &mut self,
        id: GlobalId,
        layout: &Layout,
        mut storage: &str,
        initialiser: Option<&Expr>,
    ) {
        let global = self.module.global(id);
        let mut flags = self.flags(global.qualifiers.flags, global.space);
        if global.space == AddressSpace::Private {
            if flags.contains(Qualifier::READONLY) && initialiser.is_some() {
                storage = "const";
            }
            flags &= Qualifier::PRECISE;
        }
        let ty = self.qualified_type(global.ty, global.qualifiers.precision);
        self.text
            .begin_declaration(self.qualifiers(layout, flags, storage) + &ty);
        self.instance(id, initialiser);
        self.text.end_declaration();
    }

    /// The stage's layout gives the number of vertices, or for tessellation the driver does.
    fn instance(&mut self, id: GlobalId, initialiser: Option<&Expr>) {
        let global = self.module.global(id);
        match self
            .module
            .types
            .as_array(global.ty)
            .filter(|_| self.module.is_per_vertex(global) && self.module.stage != Stage::Fragment)
        {
            Some((element, _)) => {
                self.text.token(self.names.get(Item::Global(id)));
                self.text.token("[]");
                self.dimensions(element);
            }
            // Its length must be the driver's.
            None if global.builtin == Some(Builtin::LastFragData) => {
                self.text.token("gl_LastFragData[gl_MaxDrawBuffers]")
            }
            None => self.declarator(Item::Global(id), global.ty, initialiser),
        }
    }

    fn block(&mut self, id: GlobalId, block: &Struct) {
        let module = self.module;
        let global = module.global(id);
        let ty = module.types.innermost(global.ty);
        let own_flags = global.qualifiers.flags
            & (MEMORY | Qualifier::PATCH | Qualifier::PER_PRIMITIVE | Qualifier::PER_VERTEX);
        self.text.paragraph();
        self.text
            .token(&self.qualifiers(&self.layout_of(global), own_flags, self.storage(global)));
        self.text.token(module.names.text(block.name));
        self.text.open_brace();
        for (index, member) in block.members.iter().enumerate() {
            let mut layout = Layout::default();
            let is_row_major = member.qualifiers.flags.contains(Qualifier::ROW_MAJOR);
            if module.types.contents(member.ty).has_matrix
                && is_row_major != global.qualifiers.flags.contains(Qualifier::ROW_MAJOR)
            {
                layout.word(Some(if is_row_major {
                    "row_major"
                } else {
                    "column_major"
                }));
            }
            self.layout_values(&mut layout, &member.qualifiers, true);
            let flags = self.flags(
                member.qualifiers.flags | global.qualifiers.flags,
                global.space,
            ) - own_flags;
            // The grammar of GLSL 1.50 has `centroid in` as one qualifier.
            let storage = if flags.contains(Qualifier::CENTROID) {
                self.storage(global)
            } else {
                ""
            };
            self.member(ty, index, self.qualifiers(&layout, flags, storage));
        }
        self.text.close_brace();
        if !global.name.is_none() {
            self.text.space();
            self.instance(id, None);
        }
        self.text.end_statement();
        self.text.paragraph();
    }

    /// The unnamed `gl_PerVertex`, whose members are variables of their own in the IR.
    fn built_in_block(&mut self, space: AddressSpace) {
        let module = self.module;
        let is_member = |&id: &GlobalId| {
            let global = module.global(id);
            global.space == space
                && global.builtin.is_some()
                && global
                    .qualifiers
                    .flags
                    .contains(Qualifier::REDECLARED_IN_BLOCK)
        };
        let members: Vec<GlobalId> = module.global_ids().filter(is_member).collect();
        let Some(first) = members.first().map(|&id| module.global(id)) else {
            return;
        };
        let mut layout = Layout::default();
        for id in [LayoutId::XfbBuffer, LayoutId::Stream] {
            let value = members
                .iter()
                .find_map(|&member| module.global(member).qualifiers.get(id));
            layout.value(id.name(), value.filter(|&value| value != 0));
        }
        self.text
            .token(&self.qualifiers(&layout, Qualifier::empty(), self.storage(first)));
        self.text.token(if module.stage == Stage::Fragment {
            "gl_PerFragment"
        } else {
            "gl_PerVertex"
        });
        self.text.open_brace();
        for id in members {
            let mut layout = Layout::default();
            layout.value(
                "xfb_offset",
                module.global(id).qualifiers.get(LayoutId::XfbOffset),
            );
            self.variable(id, &layout, "", None);
        }
        self.text.close_brace();
        self.text.end_statement();
        self.text.paragraph();
    }

    fn built_in(&mut self, id: GlobalId) {
        let (global, modes) = (self.module.global(id), &self.module.modes);
        if global.qualifiers.flags.contains(Qualifier::REDECLARED) {
            let mut layout = self.layout_of(global);
            if global.builtin == Some(Builtin::FragCoord) {
                layout.word(modes.origin_upper_left.then_some("origin_upper_left"));
                layout.word(modes.pixel_center_integer.then_some("pixel_center_integer"));
            } else if global.builtin == Some(Builtin::FragDepth) {
                layout.word(modes.depth_layout.map(|depth| depth.name()));
            }
            return self.variable(id, &layout, self.storage(global), None);
        }
        let flags = self.flags(global.qualifiers.flags, global.space);
        for flag in (flags & (Qualifier::INVARIANT | Qualifier::PRECISE)).iter() {
            let keyword = self.qualifiers(&Layout::default(), flag, "");
            if !keyword.is_empty() {
                self.text.token(&keyword);
                self.text.token(self.names.get(Item::Global(id)));
                self.text.end_statement();
            }
        }
    }

    /// Built-in outputs that are not declared again go to the last default stream.
    fn built_in_stream(&mut self) {
        let built_ins = self
            .module
            .globals
            .iter()
            .filter(|global| global.builtin.is_some());
        let mut streams = built_ins.filter_map(|global| global.qualifiers.get(LayoutId::Stream));
        let mut layout = Layout::default();
        layout.value("stream", streams.find(|&stream| stream != 0));
        self.stage_layout(layout, "out");
    }
}
