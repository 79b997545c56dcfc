//! One stage of the program, with its uniforms.

use rustc_hash::FxHashMap;
use tepui_ir::{Module, Opaque, Type};

use super::fixed_function;
use crate::Stop;
use crate::executor::{Backend, Batch, Executor, Interface, Leaf};
use crate::resources::{Resources, Uniforms};

pub(super) struct Shader<'m> {
    pub module: &'m Module,
    pub interface: Interface,
    pub uniforms: Uniforms,
    executor: Box<dyn Executor + 'm>,
}

impl<'m> Shader<'m> {
    pub fn new(module: &'m Module, backend: &dyn Backend) -> Result<Shader<'m>, Stop> {
        let interface = Interface::new(module)?;
        let mut shader = Shader {
            module,
            uniforms: Uniforms::new(module, &interface)?,
            executor: backend.load(module, &interface)?,
            interface,
        };
        fixed_function::set_defaults(&mut shader);
        Ok(shader)
    }

    pub fn execute(&mut self, batch: &mut Batch, resources: &mut Resources) -> Result<(), Stop> {
        self.executor.execute(batch, &self.uniforms, resources)
    }

    /// Sets a uniform by its name, and its element of an array of blocks. Tells if there is one.
    pub fn set_uniform(
        &mut self,
        (name, element): (&str, u32),
        ty: Type,
        words: &[u64],
    ) -> Result<bool, Stop> {
        match find(self.module, &self.interface, name, false) {
            Some(leaf) => self.uniforms.set(leaf, ty, words).map(|()| true),
            None => Ok((self.uniforms).set_in_block(self.module, (name, element), words)),
        }
    }

    pub fn select_subroutine(&mut self, uniform: &str, function: &str) -> Result<(), Stop> {
        let module = self.module;
        let leaf = find(module, &self.interface, uniform, true);
        let missing = || Stop::Failed(format!("there is no subroutine uniform `{uniform}`"));
        let leaf = leaf.ok_or_else(missing)?;
        let index = module.functions.iter().position(|candidate| {
            let subroutine = candidate.subroutine.as_ref();
            subroutine.is_some_and(|subroutine| {
                let is_numbered =
                    subroutine.index.is_some() && subroutine.index == function.parse().ok();
                let is_meant = is_numbered || module.names.text(candidate.name) == function;
                is_meant && subroutine.types.contains(&leaf.ty)
            })
        });
        let missing = || Stop::Failed(format!("`{uniform}` has no subroutine `{function}`"));
        self.uniforms.words[leaf.word] = index.ok_or_else(missing)? as u64;
        Ok(())
    }
}

/// The stages of a program have one set of uniforms, so an initialiser in any holds for all.
pub(super) fn share_initialisers(shaders: &mut [Shader]) {
    let mut values = FxHashMap::default();
    for shader in &*shaders {
        for leaf in &shader.interface.uniforms.leaves {
            if shader.module.global(leaf.global).initialiser.is_some() {
                let words = shader.uniforms.words[leaf.words()].to_vec();
                values.insert((leaf.name.clone(), leaf.ty), words);
            }
        }
    }
    for shader in shaders.iter_mut().filter(|_| !values.is_empty()) {
        for leaf in &shader.interface.uniforms.leaves {
            if let Some(words) = values.get(&(leaf.name.clone(), leaf.ty)) {
                shader.uniforms.words[leaf.words()].copy_from_slice(words);
            }
        }
    }
}

/// The uniform with this name or location. Subroutine uniforms have locations of their own.
fn find<'i>(
    module: &Module,
    interface: &'i Interface,
    name: &str,
    is_subroutine: bool,
) -> Option<&'i Leaf> {
    interface.uniforms.leaves.iter().find(|leaf| {
        leaf.is_named(name)
            && matches!(module.types.as_opaque(leaf.ty), Some(Opaque::Subroutine(_)))
                == is_subroutine
    })
}
