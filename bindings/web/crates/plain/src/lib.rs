//! Converts tassel's types to and from plain JavaScript objects, whose keys are their fields' names in camelCase.
//!
//! `src/types/` declares the same objects in TypeScript. `test/conversion.test.ts` fails if a type gains a field or a
//! variant that is not listed here.

mod clips;
mod description;
mod fault;
mod macros;
mod objects;
mod reports;
mod settings;
mod values;

pub use fault::{Fault, Result};
pub use objects::{Entries, camel_case, list, object};
pub use reports::{found_sheet, sheet_report};
pub use wasm_bindgen::JsValue;

/// A type that JavaScript holds as plain data.
pub trait Plain: Sized {
    /// It has every field.
    fn to_js(&self) -> JsValue;

    /// Fields that are left out have their defaults.
    fn from_js(value: &JsValue) -> Result<Self>;

    /// Fields that are left out stay as they are. After a fault, some of the others may have changed.
    fn update(&mut self, value: &JsValue) -> Result<()> {
        *self = Self::from_js(value)?;
        Ok(())
    }
}

/// Reads an argument. A fault of the whole of it gets its `name`.
pub fn read<T: Plain>(name: &str, value: &JsValue) -> Result<T> {
    T::from_js(value).map_err(|fault| fault.or_at(name))
}

/// `item`, with the fields that the argument `changes` has.
pub fn changed<T: Plain>(name: &str, mut item: T, changes: &JsValue) -> Result<T> {
    item.update(changes).map_err(|fault| fault.or_at(name))?;
    Ok(item)
}
