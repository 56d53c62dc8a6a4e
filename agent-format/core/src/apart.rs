//! The large parts of the library that few checks need.
//!
//! In WebAssembly with the feature `apart`, the rest reaches such a part only through what the host has supplied. So the
//! build can cut the module in pieces, and the page loads each when it is wanted.

use std::cell::Cell;
use std::sync::OnceLock;

const ARE_APART: bool = cfg!(all(feature = "apart", target_family = "wasm"));

thread_local! {
    static WANTED: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub struct Part<T> {
    name: &'static str,
    value: OnceLock<T>,
}

impl<T> Part<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: OnceLock::new() }
    }

    /// `None` only if the part is apart and has not been supplied. [`unless_wanted`] then drops the result.
    pub fn get(&self, make: impl FnOnce() -> T) -> Option<&T> {
        if !ARE_APART {
            return Some(self.supply(make));
        }
        if self.value.get().is_none() {
            WANTED.set(Some(self.name));
        }
        self.value.get()
    }

    pub fn supply(&self, make: impl FnOnce() -> T) -> &T {
        self.value.get_or_init(make)
    }
}

/// The result of some work, or the name of a part that it had to do without.
pub fn unless_wanted<T>(work: impl FnOnce() -> T) -> Result<T, &'static str> {
    let result = work();
    WANTED.take().map_or(Ok(result), Err)
}
