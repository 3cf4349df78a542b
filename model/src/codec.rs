//! Little-endian bytes for values, and tagged sections of them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec3};

use crate::error::{Error, Result};

/// A value with a stored form. Changing a form needs a new version of the format.
pub trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    fn take(bytes: &mut &[u8]) -> Result<Self>;
}

pub fn refuse(cause: impl ToString) -> Error {
    Error::Snapshot(cause.to_string())
}

fn split<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    bytes.split_off(..count).ok_or_else(|| refuse("it ends in the middle of a value"))
}

/// Stores the listed fields in order. Any others come from the expression after `..`.
#[macro_export]
macro_rules! stored_struct {
    ($($name:ident { $($field:ident),* $(; ..$rest:expr)? })*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(Self { $($field: Stored::take(bytes)?,)* $(..$rest)? })
            }
        }
    )*};
}

/// Stores a byte for the variant, and then its fields.
#[macro_export]
macro_rules! stored_enum {
    ($($name:ident { $($tag:literal => $variant:ident $(($inner:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        bytes.push($tag);
                        $($inner.put(bytes);)?
                        $($($field.put(bytes);)*)?
                    })*
                }
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                match u8::take(bytes)? {
                    $($tag => {
                        $(let $inner = Stored::take(bytes)?;)?
                        Ok(Self::$variant $(($inner))? $({ $($field: Stored::take(bytes)?),* })?)
                    })*
                    other => Err(refuse(format!("{other} is no kind of {}", stringify!($name)))),
                }
            }
        }
    )*};
}

macro_rules! stored_number {
    ($($name:ty),*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(Self::from_le_bytes(split(bytes, size_of::<Self>())?.as_chunks().0[0]))
            }
        }
    )*};
}

stored_number!(u8, u32, u64, f32, f64);

/// Stores a type as another.
#[macro_export]
macro_rules! stored_as {
    ($($name:ty => $other:ty, $to:expr, $from:expr;)*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                let convert: fn(&Self) -> $other = $to;
                convert(self).put(bytes);
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                <$other>::take(bytes).map($from)
            }
        }
    )*};
}

stored_as! {
    bool => u8, |&value| value.into(), |byte| byte != 0;
    usize => u32, |&value| value as u32, |value| value as usize;
    String => Vec<u8>, |text| text.clone().into_bytes(), |bytes| String::from_utf8_lossy(&bytes).into_owned();
    DVec3 => [f64; 3], DVec3::to_array, DVec3::from_array;
    DQuat => [f64; 4], |rotation| rotation.to_array(), DQuat::from_array;
    BTreeSet<usize> => Vec<usize>, |set| set.iter().copied().collect(), BTreeSet::from_iter;
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Ok(items)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        bool::take(bytes)?.then(|| T::take(bytes)).transpose()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    /// Grows with what is really there, not with the count.
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Stored> Stored for BTreeMap<usize, T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        for (key, item) in self {
            key.put(bytes);
            item.put(bytes);
        }
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Vec::take(bytes).map(Self::from_iter)
    }
}

/// Writes a tag, a length, and what `fill` adds.
pub fn put_section(bytes: &mut Vec<u8>, tag: &[u8; 4], fill: impl FnOnce(&mut Vec<u8>)) {
    bytes.extend(tag);
    bytes.extend([0; 8]);
    let start = bytes.len();
    fill(bytes);
    let length = (bytes.len() - start) as u64;
    bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
}

pub fn put_value(bytes: &mut Vec<u8>, tag: &[u8; 4], value: &impl Stored) {
    put_section(bytes, tag, |bytes| value.put(bytes));
}

/// Sections by tag. Those that nobody asks for are skipped.
pub struct Sections<'a>(Vec<([u8; 4], &'a [u8])>);

impl<'a> Sections<'a> {
    pub fn read(mut bytes: &'a [u8]) -> Result<Self> {
        let mut sections = Vec::new();
        while !bytes.is_empty() {
            let (tag, length) = <([u8; 4], u64)>::take(&mut bytes)?;
            sections.push((tag, split(&mut bytes, length.try_into().unwrap_or(usize::MAX))?));
        }
        Ok(Self(sections))
    }

    pub fn all(&self, tag: &[u8; 4]) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter(move |section| section.0 == *tag).map(|section| section.1)
    }

    pub fn value<T: Stored>(&self, tag: &[u8; 4]) -> Result<T> {
        let name = String::from_utf8_lossy(tag);
        let mut bytes = self.all(tag).next().ok_or_else(|| refuse(format!("it has no section {name}")))?;
        match T::take(&mut bytes) {
            Ok(_) if !bytes.is_empty() => Err(refuse(format!("section {name} is longer than what it holds"))),
            Err(Error::Snapshot(cause)) => Err(refuse(format!("section {name}: {cause}"))),
            other => other,
        }
    }
}
