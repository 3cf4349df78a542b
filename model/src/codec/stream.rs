//! Reading and writing bytes in one version of the format.

use crate::error::{Error, Result};

/// Ends a record. No field has it as its tag.
const END: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// A record is the fields that it had then, in order.
    One = 1,
    /// A record is the fields that differ from their defaults, each after its tag.
    Two = 2,
}

/// A value with a stored form. A record may gain fields; any other change needs a new [`Version`].
pub trait Stored: Sized {
    fn put(&self, writer: &mut Writer);
    fn take(reader: &mut Reader) -> Result<Self>;

    /// Whether the two are stored alike, if that is known without storing them.
    #[inline]
    fn has_bits_of(&self, _other: &Self) -> Option<bool> {
        None
    }
}

pub fn refuse(cause: impl ToString) -> Error {
    Error::Snapshot(cause.to_string())
}

pub struct Writer {
    pub bytes: Vec<u8>,
    pub version: Version,
}

impl Writer {
    pub fn new(version: Version) -> Self {
        Self { bytes: Vec::new(), version }
    }

    pub fn bytes_of(value: &impl Stored, version: Version) -> Vec<u8> {
        let mut writer = Self::new(version);
        value.put(&mut writer);
        writer.bytes
    }

    /// Leaves out a field that has the bytes of its default. Numbers would take −0 for 0.
    #[inline(always)]
    pub fn put_field<T: Stored>(&mut self, tag: u8, value: &T, default: &T) {
        let is_default = value.has_bits_of(default);
        if is_default == Some(true) {
            return;
        }
        let start = self.bytes.len();
        self.bytes.push(tag);
        value.put(self);
        if is_default.is_none() {
            let end = self.bytes.len();
            default.put(self);
            self.bytes.truncate(if self.bytes[start + 1..end] == self.bytes[end..] { start } else { end });
        }
    }

    #[inline]
    pub fn end_record(&mut self) {
        self.bytes.push(END);
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub version: Version,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn take_bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.bytes.split_off(..count).ok_or_else(cut_short)
    }

    /// Overwrites `field` if it comes next.
    #[inline(always)]
    pub fn take_field<T: Stored>(&mut self, tag: u8, field: &mut T) -> Result<()> {
        if let Some(rest) = self.bytes.strip_prefix(&[tag]) {
            self.bytes = rest;
            *field = T::take(self)?;
        }
        Ok(())
    }

    /// A field that is left is a setting that this release lacks, and to skip it would ignore it.
    #[inline]
    pub fn end_record(&mut self, name: &str) -> Result<()> {
        match self.take_bytes(1)?[0] {
            END => Ok(()),
            tag => Err(refuse(format!("{name} has the field {tag}, which only a later release knows"))),
        }
    }
}

#[cold]
fn cut_short() -> Error {
    refuse("it ends in the middle of a value")
}
