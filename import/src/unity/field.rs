//! Typed reads of an object's fields, whose errors give the file and the line.

use std::str::FromStr;

use super::yaml::{Kind, Yaml};
use crate::text::quoted;
use crate::{Error, Result};

/// The most bytes of a number or a guid. Many objects may read the same one.
const MAX_SCALAR: usize = 128;
const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Where a reference points.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reference<'a> {
    Null,
    /// An id in the same file.
    Local(i64),
    /// An id in the file with this guid.
    External(i64, &'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub value: &'a Yaml,
    /// The scope that wrote it.
    pub scope: usize,
    key: &'a str,
    /// The file of each scope.
    files: &'a [String],
}

impl<'a> Field<'a> {
    pub fn new(value: &'a Yaml, scope: usize, files: &'a [String]) -> Self {
        Self { value, scope, key: "the object", files }
    }

    /// A field of a file that is read on its own, and is named by the caller.
    pub fn alone(value: &'a Yaml) -> Self {
        Self::new(value, 0, &[])
    }

    /// This field, with its ids taken as those of `scope`.
    pub fn within(self, scope: usize) -> Self {
        Self { scope, ..self }
    }

    fn child(self, key: &'a str, value: &'a Yaml) -> Self {
        Self { value, key, scope: value.overridden_in.unwrap_or(self.scope), files: self.files }
    }

    /// The line, after the file unless that is the one being loaded.
    pub fn place(self) -> String {
        match self.files.get(self.scope).filter(|file| !file.is_empty()) {
            Some(file) => format!("{file}, line {}", self.value.line),
            None => format!("line {}", self.value.line),
        }
    }

    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        self.whole_error(&format!("{}: {cause}", self.key))
    }

    /// An error that does not name the key.
    pub fn whole_error(self, cause: &str) -> Error {
        Error::at_line(self.value.line, cause).in_file(self.files.get(self.scope).map_or("", String::as_str))
    }

    fn expected(self, kind: &str) -> Error {
        let found = match &self.value.kind {
            Kind::Text(text) => quoted(text),
            Kind::List(_) => "a list".into(),
            Kind::Map(_) => "a map".into(),
        };
        self.error(format!("expected {kind}, found {found}"))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.value.members().iter().find(|(name, _)| name == key).map(|(key, value)| self.child(key, value))
    }

    pub fn require(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing: the file is truncated or damaged")))
    }

    /// The map `key`, unless it is left out or empty.
    pub fn map(self, key: &str) -> Result<Option<Self>> {
        let Some(map) = self.get(key).filter(|map| map.value.text() != Some("")) else { return Ok(None) };
        if matches!(map.value.kind, Kind::Map(_)) { Ok(Some(map)) } else { Err(map.expected("a map of fields")) }
    }

    /// Overwrites `target` if there is a field `key`.
    pub fn set<T>(self, key: &str, target: &mut T, read: impl FnOnce(Self) -> Result<T>) -> Result<()> {
        if let Some(field) = self.get(key) {
            *target = read(field)?;
        }
        Ok(())
    }

    /// The items of the list `key`, which is empty if left out.
    pub fn list(self, key: &str) -> Result<Vec<Self>> {
        let Some(list) = self.get(key).filter(|list| list.value.text() != Some("")) else { return Ok(Vec::new()) };
        let Kind::List(items) = &list.value.kind else { return Err(list.expected("a list")) };
        Ok(items.iter().map(|item| list.child(list.key, item)).collect())
    }

    /// The text of `key`, which is empty if left out.
    pub fn label(self, key: &str) -> &'a str {
        self.value.get(key).and_then(Yaml::text).unwrap_or_default()
    }

    fn scalar(self) -> Option<&'a str> {
        self.value.text().filter(|text| text.len() <= MAX_SCALAR)
    }

    pub fn whole(self) -> Result<i64> {
        self.scalar().and_then(|text| text.parse().ok()).ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(self) -> Result<bool> {
        self.whole().map(|number| number != 0)
    }

    /// The choice with this number.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let choice = usize::try_from(self.whole()?).ok().and_then(|index| choices.get(index));
        choice.map(|&(_, choice)| choice).ok_or_else(|| self.expected(&format!("0 to {}", choices.len() - 1)))
    }

    /// Any number, infinite ones too. Some releases wrote overrides in the user's locale.
    pub fn any_number<T: FromStr>(self) -> Result<T> {
        let parse = |text: &str| text.parse().or_else(|_| text.replace(',', ".").replace('∞', "inf").parse()).ok();
        self.scalar().and_then(parse).ok_or_else(|| self.expected("a number"))
    }

    pub fn number(self) -> Result<f32> {
        Some(self.any_number::<f32>()?)
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.expected("a finite number"))
    }

    /// A vector or a quaternion as stored. An override may have given only some of its parts.
    pub fn parts<const N: usize>(self, mut parts: [f32; N]) -> Result<[f32; N]> {
        if self.value.members().is_empty() {
            return Err(self.expected("{x: …, y: …, z: …}"));
        }
        let mut unseen = AXES.to_vec();
        for (key, part) in self.value.members() {
            let Some(axis) = unseen.iter().position(|axis| axis == key) else {
                let cause = format!("expected each of x, y, z and w at most once, found {}", quoted(key));
                return Err(self.child(self.key, part).error(cause));
            };
            unseen.swap_remove(axis);
        }
        for (key, part) in AXES.into_iter().zip(&mut parts) {
            self.set(key, part, |field| Self { key: self.key, ..field }.number())?;
        }
        Ok(parts)
    }

    /// A position, in glTF's axes.
    pub fn position(self) -> Result<[f32; 3]> {
        self.parts([0.0; 3]).map(mirror_position)
    }

    /// A rotation, in glTF's axes. Unity takes zero for no rotation.
    pub fn rotation(self) -> Result<[f32; 4]> {
        let identity = [0.0, 0.0, 0.0, 1.0];
        self.parts(identity).map(|stored| if stored == [0.0; 4] { identity } else { mirror_rotation(stored) })
    }

    pub fn reference(self) -> Result<Reference<'a>> {
        // An override clears a reference with an empty value.
        if self.value.text() == Some("") {
            return Ok(Reference::Null);
        }
        let id = self.get("fileID").ok_or_else(|| self.expected("{fileID: …}"))?;
        let guid = self.get("guid").map_or(Ok(""), |guid| guid.scalar().ok_or_else(|| guid.expected("a guid")))?;
        Ok(match (Self { key: self.key, ..id }.whole()?, guid) {
            (0, _) => Reference::Null,
            (id, "") => Reference::Local(id),
            (id, guid) => Reference::External(id, guid),
        })
    }
}

/// From Unity's left-handed axes to glTF's, or back.
pub(super) fn mirror_position([x, y, z]: [f32; 3]) -> [f32; 3] {
    [0.0 - x, y, z]
}

/// From Unity's left-handed axes to glTF's, or back.
pub(super) fn mirror_rotation([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [x, 0.0 - y, 0.0 - z, w]
}
