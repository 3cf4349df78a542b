//! Macros that define a record, an enum or a constant together with the table that the shaders get it from.

/// Defines structs of 32-bit words, and `OFFSETS`. A struct is `Pod`, or `NoUninit` if it holds an enum.
#[macro_export]
macro_rules! shared_structs {
    ($(
        $(#[$meta:meta])*
        struct $name:ident: $cast:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
    )*) => {
        $(
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::$cast, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }
        )*

        pub(super) const OFFSETS: &[(&str, &str, usize)] = &[$(
            (stringify!($name), "words", size_of::<$name>() / 4),
            $((stringify!($name), stringify!($field), std::mem::offset_of!($name, $field) / 4),)*
        )*];
    };
}

/// Defines enums of one word, and `VARIANTS`, in which `Kind::First` is named `Kind_First`.
#[macro_export]
macro_rules! shared_enums {
    ($($(#[$meta:meta])* enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)* })*) => {
        $(
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            #[derive(bytemuck::CheckedBitPattern, bytemuck::NoUninit, bytemuck::Zeroable)]
            #[repr(u32)]
            pub enum $name { $($(#[$variant_meta])* $variant,)* }
        )*

        pub(super) const VARIANTS: &[(&str, u32)] = &[$($(
            (concat!(stringify!($name), "_", stringify!($variant)), $name::$variant as u32),
        )*)*];
    };
}

/// Defines `u32` constants, and `CONSTANTS`.
#[macro_export]
macro_rules! shared_constants {
    ($($(#[$meta:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$meta])* pub const $name: u32 = $value;)*

        pub(super) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}
