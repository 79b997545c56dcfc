//! `#include`, through the caller's callbacks.

use std::collections::HashMap;
use std::ffi::{c_char, c_int, c_void};

use tepui::{IncludeRequest, Included, Includer};

use crate::terminated;

/// `shaderc_include_result`
#[repr(C)]
pub struct Answer {
    name: *const c_char,
    name_length: usize,
    content: *const c_char,
    content_length: usize,
    user_data: *mut c_void,
}

pub type Resolve =
    unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut Answer;
pub type Release = unsafe extern "C" fn(*mut c_void, *mut Answer);

#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub resolve: Option<Resolve>,
    pub release: Option<Release>,
    pub user_data: *mut c_void,
}

pub struct CallbackIncluder {
    callbacks: Callbacks,
    /// For each file, its name as the caller spells it, and how deep it was last included.
    files: HashMap<String, (Vec<u8>, usize)>,
}

impl CallbackIncluder {
    pub fn new(callbacks: Callbacks, main: &[u8]) -> CallbackIncluder {
        let mut includer = CallbackIncluder {
            callbacks,
            files: HashMap::new(),
        };
        includer.add(main, 0);
        includer
    }

    fn add(&mut self, spelling: &[u8], depth: usize) -> String {
        let name = String::from_utf8_lossy(spelling).into_owned();
        self.files
            .insert(name.clone(), (terminated(spelling), depth));
        name
    }
}

impl Includer for CallbackIncluder {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        let Callbacks {
            resolve,
            release,
            user_data,
        } = self.callbacks;
        let resolve = resolve.ok_or("the options have no include callbacks")?;
        let (from, depth) = self.files.get(request.from).ok_or("its file is unknown")?;
        let (path, depth) = (terminated(request.path.as_bytes()), depth + 1);
        let (kind, from) = (request.angled.into(), from.as_ptr().cast());
        // SAFETY: both strings end in NUL. The answer and its texts are the caller's, are live
        // until they are released, and are copied before that.
        let (name, bytes) = unsafe {
            let pointer = resolve(user_data, path.as_ptr().cast(), kind, from, depth);
            let answer = pointer.as_ref().ok_or("the callback gave no result")?;
            let name = crate::bytes(answer.name, answer.name_length).to_vec();
            let bytes = crate::bytes(answer.content, answer.content_length).to_vec();
            if let Some(release) = release {
                release(user_data, pointer);
            }
            (name, bytes)
        };
        if name.is_empty() {
            return Err(String::from_utf8_lossy(&bytes).into_owned());
        }
        let name = self.add(&name, depth);
        Ok(Included { name, bytes })
    }
}
