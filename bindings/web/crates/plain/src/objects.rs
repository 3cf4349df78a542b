//! Reads and makes JavaScript's objects and arrays.
//!
//! An exception that passed through Rust would leave a world borrowed for good, so each read is one that catches.

use std::cell::RefCell;
use std::collections::BTreeMap;

use js_sys::{Array, ArrayBuffer, Object, Reflect};
use wasm_bindgen::JsValue;

use crate::{Fault, Plain, Result};

/// `editor_only` gives `editorOnly`, and `physbones` gives `physBones`.
pub fn camel_case(field: &str) -> String {
    let field = field.replace("physbone", "phys_bone");
    let mut words = field.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}

/// A field's name as a key. Making a string costs more than the rest of a field's conversion, so each is kept.
fn key(field: &'static str) -> JsValue {
    thread_local!(static KEYS: RefCell<BTreeMap<&'static str, JsValue>> = const { RefCell::new(BTreeMap::new()) });
    KEYS.with_borrow_mut(|keys| keys.entry(field).or_insert_with(|| camel_case(field).into()).clone())
}

/// An object with these fields, which have their Rust names.
pub fn object(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (field, value) in fields {
        // A new object refuses no key.
        _ = Reflect::set(&object, &key(field), value);
    }
    object.into()
}

pub fn list(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    items.into_iter().collect::<Array>().into()
}

fn unreadable(_: JsValue) -> Fault {
    Fault::new("reading it threw an exception")
}

/// The items of an array or a typed array.
pub(crate) fn items<T: Plain>(value: &JsValue) -> Result<Vec<T>> {
    let is_list = Array::is_array(value) || ArrayBuffer::is_view(value);
    let length = is_list.then(|| Reflect::get(value, &key("length")).ok()?.as_f64()).flatten();
    let length = length.ok_or_else(|| Fault::expected("an array", value))?;
    let item = |index: u32| T::from_js(&Reflect::get_u32(value, index).map_err(unreadable)?);
    (0..length as u32).map(|index| item(index).map_err(|fault| fault.under(&format!("[{index}]")))).collect()
}

/// An object that is being read. A key whose value is `undefined` counts as left out.
pub struct Entries<'a> {
    object: &'a JsValue,
    keys: Array,
}

impl<'a> Entries<'a> {
    pub fn of(object: &'a JsValue) -> Result<Self> {
        if !object.is_object() || Array::is_array(object) || ArrayBuffer::is_view(object) {
            return Err(Fault::expected("an object", object));
        }
        Ok(Self { object, keys: Reflect::own_keys(object).map_err(unreadable)? })
    }

    /// Refuses a key that is none of these fields.
    pub fn only(&self, fields: &[&'static str]) -> Result<()> {
        let known: Vec<JsValue> = fields.iter().map(|field| key(field)).collect();
        // Frameworks mark objects with symbols.
        let Some(unknown) = self.keys.iter().find(|key| key.is_string() && !known.contains(key)) else { return Ok(()) };
        let known: Vec<String> = fields.iter().map(|field| camel_case(field)).collect();
        let fault = Fault::new(format!("unknown key; expected one of {}", known.join(", ")));
        Err(fault.under(&unknown.as_string().unwrap_or_default()))
    }

    /// Refuses an object that lacks one of these fields.
    pub fn require(&self, fields: &[&'static str]) -> Result<()> {
        for field in fields {
            if self.value(field)?.is_undefined() {
                return Err(Fault::new("it is required").under(&camel_case(field)));
            }
        }
        Ok(())
    }

    pub fn get<T: Plain>(&self, field: &'static str) -> Result<T> {
        T::from_js(&self.value(field)?).map_err(|fault| fault.under(&camel_case(field)))
    }

    /// Leaves `target` as it is if the field is left out.
    pub fn update<T: Plain>(&self, field: &'static str, target: &mut T) -> Result<()> {
        match self.value(field)? {
            value if value.is_undefined() => Ok(()),
            value => target.update(&value).map_err(|fault| fault.under(&camel_case(field))),
        }
    }

    /// Calls `visit` with each key and its value, for an object that is a map.
    pub fn each<T: Plain>(&self, mut visit: impl FnMut(&str, T) -> Result<()>) -> Result<()> {
        for key in self.keys.iter() {
            let value = Reflect::get(self.object, &key).map_err(unreadable)?;
            let Some(name) = key.as_string().filter(|_| !value.is_undefined()) else { continue };
            T::from_js(&value).and_then(|item| visit(&name, item)).map_err(|fault| fault.under(&name))?;
        }
        Ok(())
    }

    fn value(&self, field: &'static str) -> Result<JsValue> {
        Reflect::get(self.object, &key(field)).map_err(|error| unreadable(error).under(&camel_case(field)))
    }
}
