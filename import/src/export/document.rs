//! Reads and edits a glTF's JSON. None of these fails or panics on a member of the wrong type.

use serde_json::{Map, Value, json};

use crate::bake::strip::remove;

/// Which VRM a source is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Bare,
    Zero,
    One,
}

impl Version {
    pub fn of(document: &Value) -> Self {
        match &document["extensions"] {
            extensions if extensions["VRMC_vrm"].is_object() => Self::One,
            extensions if extensions["VRM"].is_object() => Self::Zero,
            _ => Self::Bare,
        }
    }
}

/// The items of a list, and none of anything else.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn items_mut<'a>(owner: &'a mut Value, key: &str) -> &'a mut [Value] {
    owner.get_mut(key).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// An index, which some exporters write as `1.0`.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|&index| index >= 0.0 && index.fract() == 0.0).map(|index| index as usize)
}

/// Text that says something.
pub(super) fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

/// The object under `key`, which is made if it is not there.
pub(super) fn object<'a>(owner: &'a mut Value, key: &str) -> &'a mut Value {
    if !owner.is_object() {
        *owner = json!({});
    }
    let member = &mut owner[key];
    if !member.is_object() {
        *member = json!({});
    }
    member
}

/// The extension `name` of `owner`, which is made if it is not there.
pub(super) fn extension<'a>(owner: &'a mut Value, name: &str) -> &'a mut Value {
    object(object(owner, "extensions"), name)
}

pub(super) fn take_extension(owner: &mut Value, name: &str) -> Option<Value> {
    let taken = remove(owner.get_mut("extensions")?, name)?;
    if owner["extensions"].as_object().is_some_and(Map::is_empty) {
        remove(owner, "extensions");
    }
    Some(taken)
}

/// Adds `item` to the list under `key` of the object `owner`.
pub(super) fn append(owner: &mut Value, key: &str, item: impl Into<Value>) {
    match &mut owner[key] {
        Value::Array(list) => list.push(item.into()),
        other => *other = Value::Array(vec![item.into()]),
    }
}

/// Lists the extension `name` as used, or takes it off both lists.
pub(super) fn declare(document: &mut Value, name: &str, is_used: bool) {
    if is_used {
        if !items(&document["extensionsUsed"]).iter().any(|used| used == name) {
            append(document, "extensionsUsed", name);
        }
        return;
    }
    for key in ["extensionsUsed", "extensionsRequired"] {
        let Some(names) = document.get_mut(key).and_then(Value::as_array_mut) else { continue };
        names.retain(|used| used != name);
        if names.is_empty() {
            remove(document, key);
        }
    }
}

/// `object` without its nulls and empty lists, which the schemas do not allow.
pub(super) fn compact(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, member| !member.is_null() && !member.as_array().is_some_and(Vec::is_empty));
    }
    object
}

/// Gives `new` the extras of `old`, and those of its extensions that are not `known`.
pub(super) fn inherit(new: &mut Value, old: &Value, known: &str) {
    if !old["extras"].is_null() {
        new["extras"] = old["extras"].clone();
    }
    for (name, body) in old["extensions"].as_object().into_iter().flatten().filter(|(name, _)| *name != known) {
        object(new, "extensions")[name] = body.clone();
    }
}

/// The shortest decimal that reads back as `value`: 0.1, where the widened float would be 0.10000000149.
pub(super) fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub(super) fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.into_iter().map(number).collect()
}

/// A direction or a rotation at unit length, and the length that it had. One that is of unit length but for rounding
/// keeps its bits, so that it does not drift from export to export.
pub(super) fn normalized<const N: usize>(parts: [f32; N]) -> ([f32; N], f32) {
    let length = parts.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
    if length == 0.0 {
        (parts, 0.0)
    } else if (length - 1.0).abs() < 1e-5 {
        (parts, 1.0)
    } else {
        (parts.map(|part| (f64::from(part) / length) as f32), length as f32)
    }
}
