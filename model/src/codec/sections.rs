//! Runs of bytes with a tag and a length, which a reader can skip.

use super::stream::{Reader, Stored, Version, Writer, refuse};
use crate::error::{Error, Result};

type Tag = [u8; 4];

impl Writer {
    /// Writes a tag, a length, and what `fill` adds.
    pub fn put_section<T>(&mut self, tag: &Tag, fill: impl FnOnce(&mut Self) -> T) -> T {
        (*tag, 0_u64).put(self);
        let start = self.bytes.len();
        let outcome = fill(self);
        let length = (self.bytes.len() - start) as u64;
        self.bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
        outcome
    }

    /// Writes a section that holds one value.
    pub fn put_value(&mut self, tag: &Tag, value: &impl Stored) {
        self.put_section(tag, |writer| value.put(writer));
    }
}

/// Sections by tag. Those that nobody asks for are skipped.
pub struct Sections<'a> {
    list: Vec<(Tag, &'a [u8])>,
    pub version: Version,
}

impl<'a> Sections<'a> {
    pub fn read(mut reader: Reader<'a>) -> Result<Self> {
        let mut list = Vec::new();
        while !reader.bytes.is_empty() {
            let (tag, length) = <(Tag, u64)>::take(&mut reader)?;
            list.push((tag, reader.take_bytes(length.try_into().unwrap_or(usize::MAX))?));
        }
        Ok(Self { list, version: reader.version })
    }

    pub fn all(&self, tag: &Tag) -> impl Iterator<Item = Reader<'a>> {
        let found = self.list.iter().filter(move |section| section.0 == *tag);
        found.map(|&(_, bytes)| Reader { bytes, version: self.version })
    }

    pub fn value<T: Stored>(&self, tag: &Tag) -> Result<T> {
        let name = String::from_utf8_lossy(tag);
        let mut reader = self.all(tag).next().ok_or_else(|| refuse(format!("it has no section {name}")))?;
        match T::take(&mut reader) {
            Ok(_) if !reader.bytes.is_empty() => Err(refuse(format!("section {name} is longer than what it holds"))),
            Err(Error::Snapshot(cause)) => Err(refuse(format!("section {name}: {cause}"))),
            other => other,
        }
    }
}
