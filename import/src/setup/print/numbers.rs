//! The shortest decimals that read back as a description's own numbers.
//!
//! Contacts can send two runs apart that differ in a last bit, so nothing is rounded for looks.

use glam::DVec3;

use crate::setup::lengths::local;

/// `exact` to so many significant digits.
pub(super) fn rounded(exact: f64, digits: usize) -> f64 {
    format!("{exact:.*e}", digits - 1).parse().unwrap_or(exact)
}

/// The shortest decimal near `exact` that `read` turns into `wanted`, or else the nearest that an f32 can tell.
pub(super) fn shortest(exact: f64, wanted: f32, read: impl Fn(f64) -> f32) -> f64 {
    (1..=12).map(|digits| rounded(exact, digits)).find(|&decimal| read(decimal) == wanted).unwrap_or(rounded(exact, 8))
}

/// A point in the units of a node of this `scale`, in metres.
pub(super) fn metres(point: [f32; 3], scale: DVec3) -> [f64; 3] {
    [0, 1, 2]
        .map(|axis| shortest(f64::from(point[axis]) * scale[axis], point[axis], |metres| local(metres, scale[axis])))
}
