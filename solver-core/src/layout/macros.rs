//! Macros that define a record, an enum or a constant together with the table that the shaders get it from.

/// Defines structs of 32-bit words, each with its schema. A struct is `Pod`, or `NoUninit` if it holds an enum.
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

            impl $crate::layout::Shared for $name {
                const TYPE: $crate::layout::Type = $crate::layout::Type::Record(
                    stringify!($name),
                    &[$((stringify!($field), <$type as $crate::layout::Shared>::TYPE),)*],
                );
            }
        )*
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

            impl $crate::layout::Shared for $name {
                const TYPE: $crate::layout::Type = $crate::layout::Type::Unsigned;
            }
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

/// Defines `f32` constants, and `FLOATS`.
#[macro_export]
macro_rules! shared_floats {
    ($($(#[$meta:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$meta])* pub const $name: f32 = $value;)*

        pub(super) const FLOATS: &[(&str, f32)] = &[$((stringify!($name), $name),)*];
    };
}
