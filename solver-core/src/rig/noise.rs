//! Tells motion from the noise that rounding leaves in a pose, as when an engine decomposes its matrices.
//!
//! Only lane-wise operations of `Vec4` are used, so every platform gives the same answers. NaN is never near anything.

use glam::{DVec3, Vec3, Vec4, Vec4Swizzles};
use tassel_model::description::{Description, HumanBone};
use tassel_model::sort::sorted_indices;
use tassel_model::transform::Transform;

use super::anatomy::Anatomy;
use crate::math::Quaternion;

/// The most that noise moves a node, as a share of its rig's radius. It is about 0.01 mm for a person.
const SHIFT: f64 = 2e-5;
/// The most that it changes a coordinate, as a share of that: eight steps of an f32. This counts far from the origin.
const ROUNDING: f32 = 1e-6;
/// The most that it changes a unit quaternion, which is a turn of about 0.002°.
pub(super) const TURN: f32 = 2e-5;
/// The most that it changes a scale, as a share.
const GROWTH: f32 = 2e-5;
/// A scale at rest that is this near to 1 was meant to be 1, and an engine may well write that.
const NEARLY_UNIT: f32 = 2e-4;
/// A part that is so much smaller than the rest of its rig is hidden, and will be shown at the rig's size.
const HIDDEN: f64 = 5e-3;

/// For each node, how far each number of its transform may be from rest.
pub(super) fn tolerances(description: &Description, anatomy: &Anatomy) -> Vec<Transform> {
    let tree = &anatomy.tree;
    let radius = radius(anatomy);
    // A wardrobe may hide most of an avatar's nodes, but not its hips.
    let hips_size = description.humanoid.get(HumanBone::Hips).map_or(0.0, |hips| tree.rest_size(hips));
    let usual_size = quantile((0..tree.order.len()).map(|node| tree.rest_size(node)), 0.5).max(hips_size);
    let tolerance = |node: usize| {
        let rest = &description.nodes[node].rest;
        let metres = SHIFT * radius + f64::from(ROUNDING) * tree.rest[node].translation.length();
        let parent_size = tree.parents[node].map_or(1.0, |parent| tree.rest_size(parent));
        let is_hidden = parent_size < HIDDEN * usual_size && tree.parents[node].is_some();
        let rotation = Quaternion(rest.rotation);
        let off_unit = |axis: f32| Some((axis - 1.0).abs()).filter(|&off| off < NEARLY_UNIT).unwrap_or(0.0);
        Transform {
            translation: [(metres / if is_hidden { usual_size } else { parent_size }).min(1e3) as f32; 3],
            rotation: [0.5 * TURN * rotation.dot(rotation).sqrt(); 4],
            scale: rest.scale.map(|axis| GROWTH * axis.abs() + off_unit(axis)),
        }
    };
    (0..tree.order.len()).map(tolerance).collect()
}

/// The radius of the ball that holds most nodes and tails at rest. A few strays far away do not count.
fn radius(Anatomy { tree, joints, .. }: &Anatomy) -> f64 {
    let tails = joints.list.iter().map(|joint| tree.rest[joint.node].translation + joint.rest_bone(tree));
    let points = tree.rest.iter().map(|matrix| matrix.translation).chain(tails);
    let middle = DVec3::from([0, 1, 2].map(|axis| quantile(points.clone().map(|point| point[axis]), 0.5)));
    quantile(points.map(|point| point.distance(middle)), 0.8)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let values: Vec<f64> = values.collect();
    let rank = (values.len() as f64 * share) as usize;
    sorted_indices(values.len(), &|a, b| values[a].total_cmp(&values[b])).get(rank).map_or(0.0, |&index| values[index])
}

/// Where four of a transform's [`numbers`] start: those that begin with its translation, its rotation, and those that
/// end with its scale.
pub const TRANSLATION: usize = 0;
pub const ROTATION: usize = 3;
pub const SCALE: usize = 6;

/// A transform's numbers, in their order in memory.
#[inline(always)]
pub fn numbers(local: &Transform) -> &[f32; 10] {
    bytemuck::cast_ref(local)
}

/// Whether `b` is `a` but for noise. `tolerance` is their node's.
#[inline(always)]
pub fn is_near(a: &Transform, b: &Transform, tolerance: &Transform) -> bool {
    bytemuck::bytes_of(a) == bytemuck::bytes_of(b)
        || (is_near_rotation(a, b) && is_near_translation(a, b, tolerance) && is_near_scale(a, b))
}

#[inline(always)]
pub fn is_near_translation(a: &Transform, b: &Transform, tolerance: &Transform) -> bool {
    let most = tolerance.translation[0] + ROUNDING * Vec3::from(a.translation).abs().max_element();
    let apart = Vec4::from_slice(numbers(a)) - Vec4::from_slice(numbers(b));
    apart.abs().cmple(Vec4::splat(most)).bitmask() & 0b0111 == 0b0111
}

#[inline(always)]
pub fn is_near_scale(a: &Transform, b: &Transform) -> bool {
    let a = Vec4::from_slice(&numbers(a)[SCALE..]);
    let apart = a - Vec4::from_slice(&numbers(b)[SCALE..]);
    apart.abs().cmple(a.abs() * GROWTH).bitmask() & 0b1110 == 0b1110
}

/// Quaternions of any length and sign are one rotation if they are parallel, so that each `aᵢbⱼ − aⱼbᵢ` is zero.
/// Lengths that are far from 1 are not compared, so that nothing unusable passes for noise.
#[inline(always)]
pub fn is_near_rotation(a: &Transform, b: &Transform) -> bool {
    let a = Vec4::from(a.rotation);
    let b = Vec4::from(b.rotation);
    let pairs = a * b + (a * b).yxwz();
    let lengths = (pairs + pairs.zwxy()).abs();
    let neighbours = a * b.yzwx() - b * a.yzwx();
    let opposites = a * b.zwxy() - (a * b.zwxy()).zwxy();
    let is_parallel = (neighbours.abs() + opposites.abs()).cmplt(lengths * TURN).all();
    (is_parallel && (1e-2..1e2).contains(&lengths.x)) || a == b
}
