//! The error that JavaScript sees.

use std::fmt;

use js_sys::Array;
use wasm_bindgen::{JsError, JsValue};

use crate::camel_case;

pub type Result<T> = std::result::Result<T, Fault>;

/// A cause, and the path to the value at fault.
#[derive(Debug, Default)]
pub struct Fault {
    path: String,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl ToString) -> Self {
        Self { path: String::new(), cause: cause.to_string() }
    }

    pub fn expected(what: &str, found: &JsValue) -> Self {
        Self::new(format!("expected {what}, not {}", describe(found)))
    }

    /// The same, as seen from the object that has the value under `key`.
    pub fn under(mut self, key: &str) -> Self {
        let joint = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        self.path = format!("{key}{joint}{}", self.path);
        self
    }

    pub(crate) fn or_at(self, name: &str) -> Self {
        if self.path.is_empty() || self.path.starts_with('[') { self.under(name) } else { self }
    }
}

fn describe(value: &JsValue) -> String {
    if let Some(text) = value.as_string() {
        return format!("\"{}\"", text.chars().take(40).collect::<String>());
    }
    match (value.as_f64(), value.as_bool()) {
        (Some(number), _) => number.to_string(),
        (_, Some(flag)) => flag.to_string(),
        _ if value.is_null() => "null".into(),
        _ if value.is_undefined() => "undefined".into(),
        _ if Array::is_array(value) => "an array".into(),
        _ if value.is_object() => "an object".into(),
        _ => format!("a {}", value.js_typeof().as_string().unwrap_or_default()),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.as_str() {
            "" => formatter.write_str(&self.cause),
            path => write!(formatter, "{path}: {}", self.cause),
        }
    }
}

impl From<tassel::Error> for Fault {
    fn from(error: tassel::Error) -> Self {
        let is_field = |place: &str| place.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        match error {
            tassel::Error::Invalid { place, cause, .. } if is_field(&place) => Self { path: camel_case(&place), cause },
            tassel::Error::NoResults => Self::new("there are no results yet: step the world, if only by 0 seconds"),
            error => Self::new(error),
        }
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        JsError::new(&fault.to_string()).into()
    }
}
