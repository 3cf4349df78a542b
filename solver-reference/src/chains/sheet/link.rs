//! Keeps neighbouring strands from parting.

use glam::DVec3;
use tassel_model::description::Sheet;

use super::strand::Strand;

/// The share of its excess width that each tail of a panel takes up at a `link` of 1. Past a third it would shake.
const LINK_SHARE: f64 = 0.3;

/// How far the tail of `own` moves towards that of `next`, which moves back as far. They were `width` apart at rest.
pub fn pull(own: &Strand, next: &Strand, width: f64, sheet: &Sheet) -> DVec3 {
    let apart = (next.head + next.bone) - (own.head + own.bone);
    let excess = apart.length() - width * f64::from(1.0 + sheet.slack);
    if own.swings() && next.swings() && excess > 0.0 {
        apart.normalize() * excess * f64::from(sheet.link) * LINK_SHARE
    } else {
        DVec3::ZERO
    }
}
