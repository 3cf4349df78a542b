//! Wind with seeded gusts.

use glam::{DVec3, Vec3};
use tassel_model::settings::Settings;

/// How fast a gust travels through a crowd, in metres a second.
const GUST_SPEED: f64 = 10.0;

/// Whether the wind changes by itself.
#[inline]
pub fn is_gusty(settings: &Settings) -> bool {
    settings.gust_strength > 0.0 && settings.gust_frequency > 0.0 && settings.wind != [0.0; 3]
}

/// The wind at a position and time, in the world's axes.
#[inline]
pub fn at(settings: &Settings, seconds: f64, position: impl FnOnce() -> DVec3) -> DVec3 {
    let steady = Vec3::from(settings.wind).as_dvec3();
    if !is_gusty(settings) {
        return steady;
    }
    let delay = position().dot(steady.normalize_or_zero()) / GUST_SPEED;
    let phase = (seconds - delay) * f64::from(settings.gust_frequency);
    let t = phase - phase.floor();
    let corner = |step: i64| {
        let key = (phase.floor() as i64).wrapping_add(step).to_le_bytes();
        let bits = xxhash_rust::xxh64::xxh64(&key, settings.gust_seed.into());
        DVec3::from([0, 16, 32].map(|shift| f64::from((bits >> shift) as u16) / 32767.5 - 1.0))
    };
    let noise = corner(0).lerp(corner(1), t * t * (3.0 - 2.0 * t)) * f64::from(settings.gust_strength);
    // Mostly along the wind, with a little sway across it.
    let along = noise.x * steady;
    along + steady + steady.cross(DVec3::new(noise.y, noise.z, noise.y - noise.z)) * 0.2
}
