//! What a shared record is made of. The shaders' structs and loaders are generated from it.

use super::{LANES, Lanes};

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// A `u32`, or an enum.
    Unsigned,
    Float,
    /// A float for each lane of a row.
    Lanes,
    Array(&'static Type, usize),
    Record(&'static str, &'static [(&'static str, Type)]),
}

/// A type that shaders can read. It is a run of 32-bit words without padding.
pub trait Shared {
    const TYPE: Type;
}

impl Type {
    pub fn words(self) -> usize {
        match self {
            Self::Unsigned | Self::Float => 1,
            Self::Lanes => LANES,
            Self::Array(item, count) => item.words() * count,
            Self::Record(_, fields) => fields.iter().map(|(_, field)| field.words()).sum(),
        }
    }

    /// Whether it is laid out field by field, for all lanes of a row.
    pub fn is_row(self) -> bool {
        match self {
            Self::Unsigned | Self::Float => false,
            Self::Lanes => true,
            Self::Array(item, _) => item.is_row(),
            Self::Record(_, fields) => fields.iter().any(|(_, field)| field.is_row()),
        }
    }
}

impl Shared for u32 {
    const TYPE: Type = Type::Unsigned;
}

impl Shared for f32 {
    const TYPE: Type = Type::Float;
}

impl Shared for Lanes {
    const TYPE: Type = Type::Lanes;
}

impl<T: Shared, const N: usize> Shared for [T; N] {
    const TYPE: Type = Type::Array(&T::TYPE, N);
}
