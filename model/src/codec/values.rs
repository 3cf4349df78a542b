//! The stored forms of numbers and collections.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::stream::{Reader, Stored, Writer};
use crate::error::Result;
use crate::stored_as;

macro_rules! stored_numbers {
    ($($name:ty),*) => {$(
        impl Stored for $name {
            #[inline]
            fn put(&self, writer: &mut Writer) {
                writer.bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn take(reader: &mut Reader) -> Result<Self> {
                Ok(Self::from_le_bytes(reader.take_bytes(size_of::<Self>())?.as_chunks().0[0]))
            }

            #[inline]
            fn has_bits_of(&self, other: &Self) -> Option<bool> {
                Some(self.to_le_bytes() == other.to_le_bytes())
            }
        }
    )*};
}

stored_numbers!(u8, u32, u64, f32, f64);

stored_as! {
    bool => u8, |&value| value.into(), |byte| byte != 0;
    usize => u32, |&value| value as u32, |value| value as usize;
    String => Vec<u8>, |text| text.clone().into_bytes(), |bytes| String::from_utf8_lossy(&bytes).into_owned();
    DVec3 => [f64; 3], DVec3::to_array, DVec3::from_array;
    DQuat => [f64; 4], |rotation| rotation.to_array(), DQuat::from_array;
    BTreeSet<usize> => Vec<usize>, |set| set.iter().copied().collect(), BTreeSet::from_iter;
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    #[inline(always)]
    fn put(&self, writer: &mut Writer) {
        self.iter().for_each(|item| item.put(writer));
    }

    #[inline(always)]
    fn take(reader: &mut Reader) -> Result<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = T::take(reader)?;
        }
        Ok(items)
    }

    #[inline(always)]
    fn has_bits_of(&self, other: &Self) -> Option<bool> {
        self.iter().zip(other).try_fold(true, |all, (a, b)| Some(all & a.has_bits_of(b)?))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, writer: &mut Writer) {
        self.is_some().put(writer);
        self.iter().for_each(|item| item.put(writer));
    }

    fn take(reader: &mut Reader) -> Result<Self> {
        bool::take(reader)?.then(|| T::take(reader)).transpose()
    }
}

impl<T: Stored> Stored for Arc<T> {
    fn put(&self, writer: &mut Writer) {
        T::put(self, writer);
    }

    fn take(reader: &mut Reader) -> Result<Self> {
        T::take(reader).map(Self::new)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, writer: &mut Writer) {
        self.0.put(writer);
        self.1.put(writer);
    }

    fn take(reader: &mut Reader) -> Result<Self> {
        Ok((A::take(reader)?, B::take(reader)?))
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, writer: &mut Writer) {
        self.len().put(writer);
        self.iter().for_each(|item| item.put(writer));
    }

    /// Grows with what is really there, not with the count.
    fn take(reader: &mut Reader) -> Result<Self> {
        (0..usize::take(reader)?).map(|_| T::take(reader)).collect()
    }
}

impl<T: Stored> Stored for BTreeMap<usize, T> {
    fn put(&self, writer: &mut Writer) {
        self.len().put(writer);
        for (key, item) in self {
            key.put(writer);
            item.put(writer);
        }
    }

    fn take(reader: &mut Reader) -> Result<Self> {
        Vec::take(reader).map(Self::from_iter)
    }
}
