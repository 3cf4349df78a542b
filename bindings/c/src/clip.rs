//! Clips that are built in code.

use std::mem::MaybeUninit;

use tassel::clip::{Clip, Interpolation, Property, Track};

use crate::description::TasselDescription;
use crate::mirror::{Mirror, choices};
use crate::pointers::{give_object, list, need};
use crate::status::{TasselStatus, free, guard};

/// An animation of some skeleton.
pub struct TasselClip(pub(crate) std::sync::Arc<Clip>);

/// The part of a local transform that a track moves.
#[repr(u32)]
pub enum TasselProperty {
    /// As x, y, z, 0.
    Translation = 0,
    /// As x, y, z, w.
    Rotation = 1,
    /// As x, y, z, 0.
    Scale = 2,
}

/// How a value moves between two keys.
#[repr(u32)]
pub enum TasselInterpolation {
    /// It holds until the next key.
    Step = 0,
    /// In a straight line, or along the shortest arc.
    Linear = 1,
    /// Along a Hermite curve. Each key has three values: the slope before, the value, and the slope after.
    Cubic = 2,
}

choices! {
    TasselProperty => Property { Translation, Rotation, Scale }
    TasselInterpolation => Interpolation { Step, Linear, Cubic }
}

/// Makes a clip without tracks, for the nodes that `skeleton` has now.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_clip_new(
    skeleton: Option<&TasselDescription>,
    out: Option<&mut MaybeUninit<Option<Box<TasselClip>>>>,
) -> TasselStatus {
    guard(|| {
        give_object(out, || {
            Ok(TasselClip(Clip::new("", need!(skeleton).description.clone().into(), Vec::new()).into()))
        })
    })
}

/// Frees a clip.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_clip_free(clip: Option<Box<TasselClip>>) {
    free(clip);
}

/// Adds the keys of one `TasselProperty` of one node. `values` has four numbers for each time, or twelve if cubic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_clip_add_track(
    clip: Option<&mut TasselClip>,
    node: u32,
    property: u32,
    interpolation: u32,
    times: *const f32,
    values: *const f32,
    key_count: usize,
) -> TasselStatus {
    guard(|| {
        let (property, interpolation) = (property.over(Property::Scale)?, interpolation.over(Interpolation::Step)?);
        let numbers = key_count.saturating_mul(if interpolation == Interpolation::Cubic { 12 } else { 4 });
        // SAFETY: the caller keeps the header's rules for pointers.
        let (times, values) = unsafe { (list(times, key_count, "times")?, list(values, numbers, "values")?) };
        let track = Track::new(node as usize, property, interpolation, times.into(), values.as_chunks().0.into());
        std::sync::Arc::make_mut(&mut need!(clip).0).tracks.push(track);
        Ok(())
    })
}
