//! What selection must know of the whole shader before it starts, for any width.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, Body, Builtin, Module, Op, Region, Value};
use tepui_opt::lower::lowered::selectable_body;
use tepui_source::Diagnostic;

use crate::unsupported;

pub struct Survey<'m> {
    pub body: &'m Body,
    /// The variables with an index that is not constant.
    pub indexed: FxHashSet<Value>,
    /// Those that are written in a region other than their own.
    pub written_within: FxHashSet<Value>,
    /// The pointers of the loads from uniforms and uniform blocks whose indices are constant.
    pub fixed_loads: Vec<Value>,
    /// The pointers of the stores to outputs.
    pub output_stores: Vec<Value>,
    pub discards: bool,
    pub has_side_effects: bool,
    pub reads_helper: bool,
    /// The control instruction of the last loop, whose number is past those of all inside it.
    pub last_loop: Option<Value>,
    /// The last instruction that sends a message.
    pub last_lookup: Option<Value>,
}

impl<'m> Survey<'m> {
    pub fn new(module: &'m Module) -> Result<Survey<'m>, Diagnostic> {
        let body =
            selectable_body(module, false).map_err(|(span, what)| unsupported(span, what))?;
        let mut survey = Survey {
            body,
            indexed: FxHashSet::default(),
            written_within: FxHashSet::default(),
            fixed_loads: Vec::new(),
            output_stores: Vec::new(),
            discards: false,
            has_side_effects: false,
            reads_helper: false,
            last_loop: None,
            last_lookup: None,
        };
        let mut homes = vec![Body::ROOT; survey.body.value_count()];
        survey.region(module, Body::ROOT, &mut homes);
        Ok(survey)
    }

    /// `homes` gets the region of each value.
    fn region(&mut self, module: &Module, region: Region, homes: &mut [Region]) {
        let body = self.body;
        for &value in body.insts(region) {
            let inst = body.inst(value);
            homes[value.index()] = region;

            if let Some(control) = inst.op.control() {
                for inner in body.regions(control) {
                    self.region(module, inner, homes);
                }
            }
            if matches!(
                inst.op,
                Op::Alu(_) | Op::Shuffle(_) | Op::Extract(_) | Op::Access
            ) {
                continue;
            }
            let pointer = body.operands(inst).first().copied().unwrap_or(value);
            let (root, indices) = body.path(pointer);
            let is_fixed = indices.iter().all(|&i| module.as_integer(i).is_some());
            let space = module.type_of(body, pointer).space();
            match inst.op {
                Op::Load | Op::Store | Op::StoreMasked(_) if !is_fixed => {
                    self.indexed.insert(root);
                }
                Op::Load => self.note_load(module, pointer, space),
                Op::Discard => self.discards = true,
                Op::Loop(_) => self.last_loop = Some(value),
                Op::Texture(_) | Op::Image(_) => self.last_lookup = Some(value),
                _ => {}
            }
            if matches!(inst.op, Op::Store | Op::StoreMasked(_)) {
                if homes.get(root.index()).copied().unwrap_or(Body::ROOT) != region {
                    self.written_within.insert(root);
                }
                if space == Some(AddressSpace::Output) {
                    self.output_stores.push(pointer);
                }
            }
            let is_resource = matches!(
                space,
                Some(AddressSpace::StorageBlock | AddressSpace::Uniform)
            );
            self.has_side_effects |= is_resource && inst.op.effects().are_observable();
        }
    }

    fn note_load(&mut self, module: &Module, pointer: Value, space: Option<AddressSpace>) {
        let global = pointer.as_global().map(|id| module.global(id));
        self.reads_helper |= global.is_some_and(|g| g.builtin == Some(Builtin::HelperInvocation));
        if let Some(
            AddressSpace::Uniform | AddressSpace::UniformBlock | AddressSpace::PushConstant,
        ) = space
        {
            self.fixed_loads.push(pointer);
        }
    }
}
