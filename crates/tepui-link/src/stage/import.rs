//! Copies a unit into the merged module, under that module's names, types and constants.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{
    AddressSpace, ArrayLength, Body, Const, ConstData, FunctionId, GlobalId, Member, Module, Op,
    Opaque, SpecConstant, SpecConstantId, Struct, Type, TypeData, Value, ValueKind,
};
use tepui_source::{Diagnostic, Diagnostics, Name};

use super::{lengths, modes};

/// A stage as its units are added, with what finds a declaration again.
pub(super) struct Merged {
    pub module: Module,
    /// By name and members.
    structs: FxHashMap<(Name, Vec<(Name, Type)>), Type>,
    /// By name; a block by its address space and block name.
    pub globals: FxHashMap<(Option<AddressSpace>, Name), GlobalId>,
    /// By name and parameter types.
    pub functions: FxHashMap<(Name, Vec<Type>), FunctionId>,
    /// By `constant_id`, the index among the module's.
    spec_constants: FxHashMap<u32, usize>,
    /// The globals whose initial value is not a constant.
    pub computed: FxHashSet<GlobalId>,
}

impl Merged {
    pub fn new(module: Module) -> Merged {
        Merged {
            module,
            structs: FxHashMap::default(),
            globals: FxHashMap::default(),
            functions: FxHashMap::default(),
            spec_constants: FxHashMap::default(),
            computed: FxHashSet::default(),
        }
    }

    pub fn add(&mut self, unit: Module, diagnostics: &mut Diagnostics) {
        let mut import = Import {
            merged: self,
            unit: &unit,
            diagnostics,
            types: FxHashMap::default(),
            constants: Vec::new(),
            globals: Vec::new(),
            functions: vec![None; unit.functions.len()],
        };
        for &extension in &unit.extensions {
            let extension = import.name(extension);
            if !import.merged.module.extensions.contains(&extension) {
                import.merged.module.extensions.push(extension);
            }
        }
        unit.constants
            .iter()
            .for_each(|constant| import.add_constant(constant));
        import.add_globals();
        import.add_modes();
        import.add_functions();
    }

    pub fn finish(mut self) -> Module {
        lengths::retype_accesses(&mut self.module);
        modes::unite_strides(&mut self.module);
        self.module
    }
}

/// One unit on its way in, and what its ids have become.
pub(super) struct Import<'a> {
    pub merged: &'a mut Merged,
    pub unit: &'a Module,
    pub diagnostics: &'a mut Diagnostics,
    types: FxHashMap<Type, Type>,
    constants: Vec<Const>,
    pub globals: Vec<GlobalId>,
    pub functions: Vec<Option<FunctionId>>,
}

impl Import<'_> {
    pub fn name(&mut self, name: Name) -> Name {
        self.merged.module.names.intern(self.unit.names.text(name))
    }

    pub fn constant(&self, constant: Const) -> Const {
        self.constants[constant.index()]
    }

    pub fn ty(&mut self, ty: Type) -> Type {
        if let Some(space) = ty.space() {
            return self.ty(ty.pointee()).pointer(space, ty.layout());
        }
        let Some(data) = self.unit.types.data(ty) else {
            return ty;
        };
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let imported = match *data {
            TypeData::Array(element, mut length) => {
                if let ArrayLength::Specialised { length, .. } = &mut length {
                    *length = self.constant(*length);
                }
                let element = self.ty(element);
                self.merged.module.types.array(element, length)
            }
            TypeData::Opaque(mut opaque) => {
                if let Opaque::Subroutine(function) = &mut opaque {
                    *function = self.function(*function);
                }
                self.merged.module.types.opaque(opaque)
            }
            TypeData::Struct(ref definition) => self.add_struct(definition),
            // Units that have one are never merged.
            TypeData::Special(_) => Type::ERROR,
        };
        self.types.insert(ty, imported);
        imported
    }

    fn add_struct(&mut self, definition: &Struct) -> Type {
        let member = |member: &Member| Member {
            name: self.name(member.name),
            ty: self.ty(member.ty),
            ..*member
        };
        let members: Vec<Member> = definition.members.iter().map(member).collect();
        let name = self.name(definition.name);
        let key = (name, members.iter().map(|one| (one.name, one.ty)).collect());
        let definition = Struct {
            name,
            members,
            ..*definition
        };
        let Merged {
            module, structs, ..
        } = self.merged;
        match definition.is_block {
            true => module.types.add_struct(definition),
            false => *structs
                .entry(key)
                .or_insert_with(|| module.types.add_struct(definition)),
        }
    }

    /// Constants come in the pool's order, so their parts are there already.
    fn add_constant(&mut self, constant: Const) {
        let parts = |parts: &[Const]| parts.iter().map(|&part| self.constant(part)).collect();
        let data = match self.unit.constants.data(constant) {
            ConstData::Composite(old) => ConstData::Composite(parts(old)),
            ConstData::Expression(op, old) => ConstData::Expression(*op, parts(old)),
            ConstData::Specialisation(id) => ConstData::Specialisation(self.spec_constant(*id)),
            plain => plain.clone(),
        };
        let ty = self.ty(self.unit.constants.ty(constant));
        self.constants
            .push(self.merged.module.constants.intern(ty, data));
    }

    fn spec_constant(&mut self, id: SpecConstantId) -> SpecConstantId {
        let old = &self.unit.spec_constants[id.index()];
        let new = SpecConstant {
            name: self.name(old.name),
            default: self.constant(old.default),
            ..*old
        };
        let all = &mut self.merged.module.spec_constants;
        let index = *(self.merged.spec_constants.entry(new.id)).or_insert(all.len());
        match all.get(index) {
            None => all.push(new),
            Some(known) if known.default == new.default => {}
            Some(known) => {
                let message = format!(
                    "`constant_id = {}` has one type and default here, but another in another unit",
                    new.id
                );
                let error = Diagnostic::error(new.span, message);
                (self.diagnostics).report(error.with_label(known.span, "it is declared here"));
            }
        }
        SpecConstantId::new(index)
    }

    pub fn body(&mut self, old: &Body) -> Body {
        let mut body = old.clone();
        body.for_each_inst_mut(|inst| {
            inst.ty = self.ty(inst.ty);
            inst.origin.name = self.name(inst.origin.name);
            if let Op::Call(callee) = &mut inst.op {
                *callee = self.function(*callee);
            }
        });
        body.map_operands(|value| match value.kind() {
            ValueKind::Local(_) => value,
            ValueKind::Global(global) => self.globals[global.index()].into(),
            ValueKind::Const(constant) => self.constant(constant).into(),
        });
        for value in (0..old.value_count()).map(Value::local) {
            if let Some((Op::Access, &[root, _, member, ..])) = old.view(value)
                && let Some(index) = self.moved_builtin(root, member)
            {
                body.operands_mut(value)[2] = self.merged.module.constants.i32(index as i32).into();
            }
        }
        body
    }

    /// Where a member of `gl_in` or `gl_out` now is. Versions differ in which members they have.
    fn moved_builtin(&self, root: Value, member: Value) -> Option<usize> {
        let (unit, module, global) = (self.unit, &self.merged.module, root.as_global()?);
        let old = unit
            .types
            .as_struct(unit.types.as_array(unit.global(global).ty)?.0)?;
        let builtin = old
            .members
            .get(unit.as_integer(member)? as usize)?
            .builtin?;
        let new = module
            .types
            .innermost(module.global(self.globals[global.index()]).ty);
        let mut members = module.types.as_struct(new)?.members.iter();
        members.position(|member| member.builtin == Some(builtin))
    }
}
