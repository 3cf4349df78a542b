//! Typed reads from a JSON tree, whose errors name the path to the value.

use serde_json::Value;

use crate::text::quoted;
use crate::{Error, Result};

/// A value in a document.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    value: &'a Value,
    root: &'a Value,
}

impl<'a> Json<'a> {
    pub fn root(root: &'a Value) -> Self {
        Self { value: root, root }
    }

    fn at(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// This value as a document of its own, for reads whose errors are dropped: each would search the whole file.
    pub fn detached(self) -> Self {
        Self::root(self.value)
    }

    /// An error at this value. Its path is searched for here, so that a good file pays nothing for paths.
    pub fn error(self, cause: impl ToString) -> Error {
        let path = path_to(self.value, self.root).unwrap_or_default();
        Error::at(path.trim_start_matches('.'), cause)
    }

    fn expected(self, kind: &str) -> Error {
        let found = match self.value {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".into(),
            Value::String(text) => quoted(text),
            other => other.to_string(),
        };
        self.error(format!("expected {kind}, found {found}"))
    }

    /// A member of this object. Exporters write `null` for a member that they leave out.
    pub fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.at(value))
    }

    pub fn require(self, key: &str) -> Result<Self> {
        self.object()?.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    pub fn extension(self, name: &str) -> Option<Self> {
        self.get("extensions")?.get(name)
    }

    pub fn object(self) -> Result<Self> {
        if self.value.is_object() { Ok(self) } else { Err(self.expected("an object")) }
    }

    pub fn members(self) -> Result<impl Iterator<Item = (&'a str, Self)>> {
        let members = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        let present = members.iter().filter(|(_, value)| !value.is_null());
        Ok(present.map(move |(key, value)| (key.as_str(), self.at(value))))
    }

    /// The list under `key` of this object, which is empty if left out.
    pub fn list(self, key: &str) -> Result<Vec<Self>> {
        let Some(list) = self.object()?.get(key) else { return Ok(Vec::new()) };
        let items = list.value.as_array().ok_or_else(|| list.expected("a list"))?;
        Ok(items.iter().map(|item| self.at(item)).collect())
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    /// The text under `key`, for a label whose absence does no harm.
    pub fn label(self, key: &str) -> &'a str {
        self.value.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn flag(self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), |flag| flag.value.as_bool().ok_or_else(|| flag.expected("true or false")))
    }

    pub fn number(self) -> Result<f32> {
        let number = self.value.as_f64().ok_or_else(|| self.expected("a number"))?;
        if !(number as f32).is_finite() {
            return Err(self.error(format!("{number:e} is not finite as a 32-bit float")));
        }
        Ok(number as f32)
    }

    pub fn number_or(self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), Self::number)
    }

    pub fn numbers<const N: usize>(self) -> Result<[f32; N]> {
        let items = self.value.as_array().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| self.expected(&format!("a list of {N} numbers")))?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = self.at(item).number()?;
        }
        Ok(numbers)
    }

    pub fn numbers_or<const N: usize>(self, key: &str, default: [f32; N]) -> Result<[f32; N]> {
        self.get(key).map_or(Ok(default), Self::numbers)
    }

    /// A size or an offset, which fits glTF's 32 bits.
    pub fn count(self) -> Result<usize> {
        match self.value.as_f64() {
            Some(count) if count.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(&count) => Ok(count as usize),
            _ => Err(self.expected("a whole number from 0 to 4294967295")),
        }
    }

    pub fn count_or(self, key: &str, default: usize) -> Result<usize> {
        self.get(key).map_or(Ok(default), Self::count)
    }

    /// An index into `length` things, which messages call `things`.
    pub fn index(self, length: usize, things: &str) -> Result<usize> {
        let index = self.value.as_f64().filter(|index| index.fract() == 0.0);
        let index = index.ok_or_else(|| self.expected("an index"))?;
        if !(0.0..length as f64).contains(&index) {
            return Err(self.error(format!("index {} is out of range: there are {length} {things}", self.value)));
        }
        Ok(index as usize)
    }

    /// An index, or `None` for the −1 or the `null` that exporters write for a reference to nothing.
    pub fn index_or_none(self, length: usize, things: &str) -> Result<Option<usize>> {
        if self.is_nothing() { Ok(None) } else { self.index(length, things).map(Some) }
    }

    /// An index, or `None` for any whole number that names none of `length` things, and for `null`.
    pub fn index_if_there(self, length: usize, things: &str) -> Result<Option<usize>> {
        let dangles =
            self.value.as_f64().is_some_and(|index| index.fract() == 0.0 && !(0.0..length as f64).contains(&index));
        if dangles { Ok(None) } else { self.index_or_none(length, things) }
    }

    fn is_nothing(self) -> bool {
        self.value.is_null() || self.value.as_f64() == Some(-1.0)
    }

    /// Whether it is the `null` that stands in a list for a deleted item.
    pub fn is_null(self) -> bool {
        self.value.is_null()
    }

    /// The item of `list` that this index names.
    pub fn pick<'b, T>(self, list: &'b [T], things: &str) -> Result<&'b T> {
        self.index(list.len(), things).map(|index| &list[index])
    }
}

/// The recursion is bounded, as the parser refuses more than 128 levels.
fn path_to(target: &Value, from: &Value) -> Option<String> {
    match from {
        _ if std::ptr::eq(target, from) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", path_to(target, item)?)))
        }
        Value::Object(members) => {
            members.iter().find_map(|(key, member)| Some(format!(".{key}{}", path_to(target, member)?)))
        }
        _ => None,
    }
}
