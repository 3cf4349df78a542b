//! Conversions between C's plain fields and Rust's settings.

use bytemuck::Pod;
use tassel::description::Curved;

use crate::pointers::{read_sized, write_sized};
use crate::status::{Result, TasselStatus, guard, invalid};
use crate::transform::TASSEL_NONE;

/// A C value that stands for an `R`, or for a part of one.
pub trait Mirror<R>: Sized {
    fn of(value: &R) -> Self;
    fn apply(self, value: &mut R) -> Result;

    fn over(self, mut base: R) -> Result<R> {
        self.apply(&mut base).map(|()| base)
    }
}

/// Changes `value` by the caller's sized struct, which must be null or valid.
pub unsafe fn read<C: Mirror<R> + Pod, R>(from: *const C, value: R) -> Result<R> {
    // SAFETY: this function's own condition.
    unsafe { read_sized(from, C::of(&value)) }?.over(value)
}

/// The body of a function that fills the caller's sized struct, which must be null or valid.
pub unsafe fn write<C: Mirror<R> + Pod, R>(out: *mut C, size: usize, get: impl FnOnce() -> Result<R>) -> TasselStatus {
    // SAFETY: this function's own condition.
    guard(|| unsafe { write_sized(out, size, C::of(&get()?)) })
}

macro_rules! plain {
    ($($c:ty => $rust:ty, $of:expr, $from:expr;)*) => {$(
        impl Mirror<$rust> for $c {
            fn of(value: &$rust) -> Self {
                $of(*value)
            }

            fn apply(self, value: &mut $rust) -> Result {
                *value = $from(self);
                Ok(())
            }
        }
    )*};
}

plain! {
    f32 => f32, f32::from, f32::from;
    f64 => f64, f64::from, f64::from;
    u32 => u32, u32::from, u32::from;
    u64 => u64, u64::from, u64::from;
    u64 => usize, |count| count as u64, |count| count as usize;
    u32 => bool, u32::from, |flag| flag != 0;
    u32 => usize, |index| u32::try_from(index).unwrap_or(u32::MAX), |index| index as usize;
    u32 => Option<usize>,
        |index: Option<usize>| index.map_or(TASSEL_NONE, |index| index as u32),
        |index| (index != TASSEL_NONE).then_some(index as usize);
    f64 => Option<f64>, |rate: Option<f64>| rate.unwrap_or(0.0), |rate| (rate != 0.0).then_some(rate);
    u64 => Option<u64>, |key: Option<u64>| key.unwrap_or(u64::MAX), |key| (key != u64::MAX).then_some(key);
}

/// The curve stays as it is.
impl Mirror<Curved> for f32 {
    fn of(number: &Curved) -> Self {
        number.value
    }

    fn apply(self, number: &mut Curved) -> Result {
        number.value = self;
        Ok(())
    }
}

impl<R, C: Mirror<R>, const N: usize> Mirror<[R; N]> for [C; N] {
    fn of(values: &[R; N]) -> Self {
        values.each_ref().map(C::of)
    }

    fn apply(self, values: &mut [R; N]) -> Result {
        self.into_iter().zip(values).try_for_each(|(part, value)| part.apply(value))
    }
}

/// Mirrors a struct field by field. After a colon comes the Rust field's path, where its name differs.
/// After a semicolon come two fields that stand for one of Rust's together.
macro_rules! mirror {
    (@field $value:ident $field:ident) => { $value.$field };
    (@field $value:ident $field:ident $($path:ident)+) => { $value.$($path).+ };
    ($c:ty => $rust:ty {
        $($field:ident $(: $($path:ident).+)?),* $(,)? $(; ($first:ident, $second:ident): $joint:ident)?
    }) => {
        impl $crate::mirror::Mirror<$rust> for $c {
            fn of(value: &$rust) -> Self {
                let mut mirrored: Self = bytemuck::Zeroable::zeroed();
                $(mirrored.$field = $crate::mirror::Mirror::of(&mirror!(@field value $field $($($path)+)?));)*
                $((mirrored.$first, mirrored.$second) = $crate::mirror::Mirror::of(&value.$joint);)?
                mirrored
            }

            fn apply(self, value: &mut $rust) -> $crate::status::Result {
                $($crate::mirror::Mirror::apply(self.$field, &mut mirror!(@field value $field $($($path)+)?))?;)*
                $($crate::mirror::Mirror::apply((self.$first, self.$second), &mut value.$joint)?;)?
                Ok(())
            }
        }
    };
}
pub(crate) use mirror;

/// Mirrors an enum as a `u32`, since C may pass any number.
macro_rules! choices {
    ($($c:ident => $rust:ident { $($variant:ident),* })*) => {$(
        impl $crate::mirror::Mirror<$rust> for u32 {
            fn of(value: &$rust) -> Self {
                let all = [$(($c::$variant as u32, $rust::$variant)),*];
                all.iter().find(|choice| choice.1 == *value).map_or(u32::MAX, |choice| choice.0)
            }

            fn apply(self, value: &mut $rust) -> $crate::status::Result {
                *value = $crate::mirror::choose(self, stringify!($c), [$(($c::$variant as u32, $rust::$variant)),*])?;
                Ok(())
            }
        }
    )*};
}
pub(crate) use choices;

pub fn choose<T, const N: usize>(number: u32, name: &str, all: [(u32, T); N]) -> Result<T> {
    let found = all.into_iter().find(|choice| choice.0 == number);
    found.map(|choice| choice.1).ok_or_else(|| invalid(format!("{number} is no {name}")))
}

/// The item at `index`, or an error that says how many there are.
pub fn item<I: IntoIterator<IntoIter: ExactSizeIterator>>(kind: &str, items: I, index: u32) -> Result<I::Item> {
    let mut items = items.into_iter();
    let count = items.len();
    items.nth(index as usize).ok_or_else(|| invalid(format!("there is no {kind} {index}, only {count}")))
}
