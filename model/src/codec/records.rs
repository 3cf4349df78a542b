//! Macros that give structs and enums their stored forms.

/// Stores structs as records. Each has its defaults, and then its fields with their tags, which rise from 1:
///
/// - `first`: those that version 1 has, in its order. This list never changes.
/// - `added`: those that came later. Version 1 gives them their defaults.
/// - `unstored`: the rest.
///
/// A field that is in no list does not compile. A tag is never reused, and a default never changes.
#[macro_export]
macro_rules! stored_records {
    ($($name:ident = $default:expr => {
        $(first: $($first_tag:literal $first:ident),*;)?
        $(added: $($added_tag:literal $added:ident),*;)?
        $(unstored: $($unstored:ident),*;)?
    })*) => {$(
        impl $crate::codec::Stored for $name {
            fn put(&self, writer: &mut $crate::codec::Writer) {
                let Self { $($($first,)*)? $($($added,)*)? $($($unstored: _,)*)? } = self;
                if writer.version == $crate::codec::Version::One {
                    $($($crate::codec::Stored::put($first, writer);)*)?
                    return;
                }
                let default: Self = $default;
                $($(writer.put_field($first_tag, $first, &default.$first);)*)?
                $($(writer.put_field($added_tag, $added, &default.$added);)*)?
                writer.end_record();
            }

            fn take(reader: &mut $crate::codec::Reader) -> $crate::error::Result<Self> {
                let mut record: Self = $default;
                if reader.version == $crate::codec::Version::One {
                    $($(record.$first = $crate::codec::Stored::take(reader)?;)*)?
                    return Ok(record);
                }
                $($(reader.take_field($first_tag, &mut record.$first)?;)*)?
                $($(reader.take_field($added_tag, &mut record.$added)?;)*)?
                reader.end_record(stringify!($name))?;
                Ok(record)
            }
        }
    )*};
}

/// Stores a byte for the variant, and then its fields in order. An enum grows by new variants.
#[macro_export]
macro_rules! stored_enums {
    ($($name:ident { $($tag:literal => $variant:ident $(($inner:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl $crate::codec::Stored for $name {
            fn put(&self, writer: &mut $crate::codec::Writer) {
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        writer.bytes.push($tag);
                        $($crate::codec::Stored::put($inner, writer);)?
                        $($($crate::codec::Stored::put($field, writer);)*)?
                    })*
                }
            }

            fn take(reader: &mut $crate::codec::Reader) -> $crate::error::Result<Self> {
                match reader.take_bytes(1)?[0] {
                    $($tag => {
                        $(let $inner = $crate::codec::Stored::take(reader)?;)?
                        $($(let $field = $crate::codec::Stored::take(reader)?;)*)?
                        Ok(Self::$variant $(($inner))? $({ $($field),* })?)
                    })*
                    other => Err($crate::codec::refuse(format!("{other} is no kind of {}", stringify!($name)))),
                }
            }
        }
    )*};
}

/// Stores a type as another.
#[macro_export]
macro_rules! stored_as {
    ($($name:ty => $other:ty, $to:expr, $from:expr;)*) => {$(
        impl $crate::codec::Stored for $name {
            #[inline]
            fn put(&self, writer: &mut $crate::codec::Writer) {
                let convert: fn(&Self) -> $other = $to;
                $crate::codec::Stored::put(&convert(self), writer);
            }

            #[inline]
            fn take(reader: &mut $crate::codec::Reader) -> $crate::error::Result<Self> {
                <$other as $crate::codec::Stored>::take(reader).map($from)
            }

            #[inline]
            fn has_bits_of(&self, other: &Self) -> Option<bool> {
                let convert: fn(&Self) -> $other = $to;
                $crate::codec::Stored::has_bits_of(&convert(self), &convert(other))
            }
        }
    )*};
}
