//! Takes, baked to linear tracks.

use glam::DVec4;
use tassel_model::clip::{Interpolation, Property, Track};

use super::parse::{allocator, cause};
use super::skeleton::{Skeleton, quaternion, vector};
use crate::text::quoted;
use crate::{Error, Result};

/// Curves are sampled this often between keys, in hertz.
const SAMPLE_RATE: f64 = 60.0;

/// Each take that moves a node, starting at time 0.
pub(super) fn bake(scene: &ufbx::Scene, skeleton: &Skeleton) -> Result<Vec<(String, Vec<Track>)>> {
    let size = scene.metadata.result_memory_used;
    // Takes can share curves, so their sum needs a limit as well.
    let mut keys_left = allocator(size).memory_limit / size_of::<ufbx::BakedQuat>();
    let mut animations = Vec::new();
    for take in &scene.anim_stacks {
        let place = format!("take {}", quoted(&take.element.name));
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(size),
            result_allocator: allocator(size),
            resample_rate: SAMPLE_RATE,
            max_keyframe_segments: 256,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| Error::at(&place, cause(&error)))?;
        let has_range = take.time_end > take.time_begin;
        let range = if has_range { [take.time_begin, take.time_end] } else { [baked.key_time_min, baked.key_time_max] };
        let mut tracks = Vec::new();
        for keys in &baked.nodes {
            let Some(node) = skeleton.index_of_id(keys.typed_id) else { continue };
            let vectors = |keys: &[ufbx::BakedVec3], factor: f64| -> Vec<_> {
                keys.iter().map(|key| (key.time, (vector(key.value) * factor).extend(0.0))).collect()
            };
            let rotations = keys.rotation_keys.iter().map(|key| (key.time, quaternion(key.value).into())).collect();
            for (property, keys) in [
                (Property::Translation, vectors(&keys.translation_keys, skeleton.translation_factor(node))),
                (Property::Rotation, rotations),
                (Property::Scale, vectors(&keys.scale_keys, skeleton.scale_factor(node))),
            ] {
                let too_many = || Error::at(&place, "the takes have far more keys than the file holds");
                keys_left = keys_left.checked_sub(keys.len()).ok_or_else(too_many)?;
                if !keys.iter().all(|(time, value)| (*time as f32).is_finite() && value.as_vec4().is_finite()) {
                    return Err(Error::at(format!("{place}, {}", skeleton.place(node)), "a key is not finite"));
                }
                tracks.extend(track(node, property, &keys, range));
            }
        }
        if !tracks.is_empty() {
            animations.push((take.element.name.to_string(), tracks));
        }
    }
    Ok(animations)
}

/// The part of `keys` that lies in the take's range, since a take may be a window on longer curves.
fn track(node: usize, property: Property, keys: &[(f64, DVec4)], [begin, end]: [f64; 2]) -> Option<Track> {
    let first = keys.first()?;
    let last = keys.last()?;
    let at = |time: f64| {
        let next = keys.partition_point(|key| key.0 <= time);
        let (Some(a), Some(b)) = (next.checked_sub(1).map(|index| keys[index]), keys.get(next)) else {
            return (time, if next == 0 { first.1 } else { last.1 });
        };
        let value = a.1.lerp(b.1, (time - a.0) / (b.0 - a.0));
        (time, if property == Property::Rotation { value.normalize_or(a.1) } else { value })
    };
    let is_constant = keys.iter().all(|key| key.1.as_vec4() == first.1.as_vec4());
    let inside = keys.iter().copied().filter(|key| !is_constant && begin < key.0 && key.0 < end);
    let mut times = Vec::new();
    let mut values = Vec::new();
    for (time, value) in [at(begin)].into_iter().chain(inside).chain([at(end)]) {
        let time = (time - begin) as f32;
        if time.is_finite() && times.last().is_none_or(|&before| time > before) {
            times.push(time);
            values.push(value.as_vec4().to_array());
        }
    }
    Some(Track::new(node, property, Interpolation::Linear, times, values))
}
