//! Writes both directions of a conversion from one list of fields or variants.

/// An object with these fields, each of a [`Plain`](crate::Plain) type.
#[macro_export]
macro_rules! object {
    ($($field:ident: $value:expr),* $(,)?) => {
        $crate::object(&[$((stringify!($field), $crate::Plain::to_js(&$value))),*])
    };
}

/// An object with these fields of `$item`, for a type that only ever goes out.
#[macro_export]
macro_rules! fields {
    ($item:expr => $($field:ident),* $(,)?) => {
        $crate::object! { $($field: $item.$field),* }
    };
}

/// Structs, as objects. The fields before the semicolon have no default.
#[macro_export]
macro_rules! records {
    ($($name:ident = $default:expr => { $($needed:ident),*; $($field:ident),* $(,)? })*) => {$(
        impl $crate::Plain for $name {
            fn to_js(&self) -> $crate::JsValue {
                $crate::fields!(self => $($needed,)* $($field,)*)
            }

            fn from_js(value: &$crate::JsValue) -> $crate::Result<Self> {
                let mut record = $default;
                $crate::Plain::update(&mut record, value)?;
                $crate::Entries::of(value)?.require(&[$(stringify!($needed)),*])?;
                Ok(record)
            }

            fn update(&mut self, value: &$crate::JsValue) -> $crate::Result<()> {
                let entries = $crate::Entries::of(value)?;
                entries.only(&[$(stringify!($needed),)* $(stringify!($field),)*])?;
                $(entries.update(stringify!($needed), &mut self.$needed)?;)*
                $(entries.update(stringify!($field), &mut self.$field)?;)*
                Ok(())
            }
        }
    )*};
}

/// Enums without fields, as strings. A variant that is not listed goes out as one that cannot come back in.
macro_rules! words {
    ($($name:ident { $($variant:ident $word:literal),* $(,)? })*) => {$(
        impl $crate::Plain for $name {
            #[allow(unreachable_patterns, reason = "only some enums are non-exhaustive")]
            fn to_js(&self) -> $crate::JsValue {
                match self {
                    $(Self::$variant => $word.into(),)*
                    _ => "unknown".into(),
                }
            }

            fn from_js(value: &$crate::JsValue) -> $crate::Result<Self> {
                match value.as_string().as_deref() {
                    $(Some($word) => Ok(Self::$variant),)*
                    _ => Err($crate::Fault::expected(&format!("one of {}", [$($word),*].join(", ")), value)),
                }
            }
        }
    )*};
}

/// Enums with fields, as objects with a `kind`.
macro_rules! kinds {
    ($($name:ident {
        $($variant:ident $word:literal $(($inner:ident))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(
        impl $crate::Plain for $name {
            fn to_js(&self) -> $crate::JsValue {
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => $crate::object(&[
                        ("kind", $word.into()),
                        $((stringify!($inner), $inner.to_js()),)?
                        $($((stringify!($field), $field.to_js()),)*)?
                    ]),)*
                    _ => $crate::object(&[("kind", "unknown".into())]),
                }
            }

            fn from_js(value: &$crate::JsValue) -> $crate::Result<Self> {
                let entries = $crate::Entries::of(value)?;
                match entries.get::<String>("kind")?.as_str() {
                    $($word => {
                        entries.only(&["kind", $(stringify!($inner),)? $($(stringify!($field),)*)?])?;
                        Ok(Self::$variant
                            $((entries.get(stringify!($inner))?))?
                            $({ $($field: entries.get(stringify!($field))?),* })?)
                    })*
                    kind => {
                        let known = format!("one of {}", [$($word),*].join(", "));
                        Err($crate::Fault::expected(&known, &kind.into()).under("kind"))
                    }
                }
            }
        }
    )*};
}

pub(crate) use {kinds, words};
