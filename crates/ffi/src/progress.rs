//! Telling a C function how far a download has come.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Mutex;

use anyget::save::Event;

use crate::guard::{c_path, lock};

/// Learns how many bytes of a file have arrived. `total` is -1 if it is not known.
///
/// It runs on the thread of the call that downloads. It may call `anyget_cancel`, and no other
/// function on the same client or its responses. The counts are `double`, since C89 has no integer
/// that holds the size of every file.
pub type ProgressFunction =
    Option<extern "C" fn(context: *mut c_void, name: *const c_char, done: f64, total: f64)>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    function: ProgressFunction,
    /// The caller's pointer, which only the caller's function looks behind.
    context: usize,
}

impl Progress {
    pub(crate) fn new(function: ProgressFunction, context: *mut c_void) -> Self {
        let context = context.expose_provenance();
        Self { function, context }
    }

    pub(crate) fn report(self, name: &CStr, done: u64, total: Option<u64>) {
        if let Some(function) = self.function {
            let context = std::ptr::with_exposed_provenance_mut(self.context);
            let total = total.map_or(-1.0, |total| total as f64);
            function(context, name.as_ptr(), done as f64, total);
        }
    }

    pub(crate) fn save_listener(self) -> impl Fn(usize, Event<'_>) + Send + Sync {
        let file = Mutex::new((CString::default(), None));
        move |_, event| {
            let mut file = lock(&file);
            let done = match event {
                Event::Started {
                    path,
                    position,
                    size,
                    ..
                } => {
                    *file = (c_path(path), size);
                    position
                }
                Event::Advanced { position, .. } => position,
                _ => return,
            };
            self.report(&file.0, done, file.1);
        }
    }
}
