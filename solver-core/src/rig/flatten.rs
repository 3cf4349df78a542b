//! Turns a pose with any scales into rigid links, which is all that the row kernels understand.
//!
//! The compiler does this once for the rest pose. A solver does it on each pass for a *flexible* avatar.

use glam::{Mat3, Vec3};
use tassel_model::transform::Transform;

use super::Program;
use crate::layout::{Cell, LANES, Link, NONE, RigidNode, RowGeometry, write_lane};
use crate::math::{Quaternion, SHORTEST_BONE};

/// A node's local transform between two frames, with a unit rotation.
#[inline(always)]
pub fn interpolate(before: &Transform, now: &Transform, time: f32) -> Transform {
    let rotation = Quaternion(now.rotation).normalized();
    if time == 1.0 {
        return now.with_rotation(rotation.0);
    }
    let lerp = |a: [f32; 3], b: [f32; 3]| (Vec3::from(a) + (Vec3::from(b) - Vec3::from(a)) * time).to_array();
    Transform {
        translation: lerp(before.translation, now.translation),
        rotation: Quaternion(before.rotation).normalized().blend(rotation, time).0,
        scale: lerp(before.scale, now.scale),
    }
}

/// Fills `rigid_nodes` for every involved node, from its local transform, which must have a unit rotation.
#[inline(always)]
pub fn flatten(program: &Program, rigid_nodes: &mut [RigidNode], local_of: impl Fn(usize, usize) -> Transform) {
    for (index, involved) in program.involved.iter().enumerate() {
        let local = local_of(index, involved.slot as usize);
        let (above, handedness) = match involved.parent {
            NONE => (Mat3::IDENTITY, 1.0),
            parent => {
                (Mat3::from_cols_array_2d(&rigid_nodes[parent as usize].basis), rigid_nodes[parent as usize].handedness)
            }
        };
        let mirrors = (local.scale[0] < 0.0) ^ (local.scale[1] < 0.0) ^ (local.scale[2] < 0.0);
        let flip = Quaternion::flip_of(local.scale);
        let rotation = Quaternion(local.rotation) * flip;
        let scale = flip.matrix() * Mat3::from_diagonal(local.scale.into());
        let basis = if above == Mat3::from_diagonal(Vec3::splat(above.x_axis.x)) {
            scale * above.x_axis.x
        } else {
            let turn = rotation.matrix();
            turn.transpose() * above * turn * scale
        };
        let largest =
            basis.x_axis.length_squared().max(basis.y_axis.length_squared()).max(basis.z_axis.length_squared());
        rigid_nodes[index] = RigidNode {
            link: Link { offset: (above * Vec3::from(local.translation)).to_array(), scale: 1.0, rotation: rotation.0 },
            basis: basis.to_cols_array_2d(),
            size: largest.sqrt() / involved.rest_size,
            handedness: if mirrors { -handedness } else { handedness },
        };
    }
}

/// From a joint's head to its tail, in its own frame.
#[inline(always)]
pub fn bone_of(program: &Program, rigid_nodes: &[RigidNode], cell: &Cell) -> Vec3 {
    let mut bone = Mat3::from_cols_array_2d(&rigid_nodes[cell.involved as usize].basis) * Vec3::from(cell.endpoint);
    let aims = &program.aims[cell.aims.range()];
    for &aim in aims {
        let mut point = Vec3::from(rigid_nodes[aim as usize].link.offset);
        let mut between = program.involved[aim as usize].parent;
        while between != cell.involved {
            let link = &rigid_nodes[between as usize].link;
            point = Vec3::from(link.offset) + Quaternion(link.rotation) * point;
            between = program.involved[between as usize].parent;
        }
        bone += point / aims.len() as f32;
    }
    bone
}

/// Fills the shape of every row. Empty lanes get a bone of no length, which is inert.
#[inline(always)]
pub fn fill_geometry(program: &Program, rigid_nodes: &[RigidNode], geometries: &mut [RowGeometry]) {
    let nothing =
        RigidNode { link: Link { rotation: Quaternion::IDENTITY.0, ..Link::default() }, ..RigidNode::default() };
    for (shape, cells) in geometries.iter_mut().zip(program.cells.as_chunks::<LANES>().0) {
        for (lane, cell) in cells.iter().enumerate() {
            let (flat, bone) = match cell.involved {
                NONE => (&nothing, Vec3::ZERO),
                involved => (&rigid_nodes[involved as usize], bone_of(program, rigid_nodes, cell)),
            };
            let length = bone.length();
            let swings = (SHORTEST_BONE * 0.5..f32::MAX).contains(&length);
            write_lane(&mut shape.offset, lane, flat.link.offset);
            write_lane(&mut shape.rotation, lane, flat.link.rotation);
            write_lane(&mut shape.axis, lane, if swings { bone / length } else { Vec3::Y }.to_array());
            shape.length.0[lane] = if swings { length } else { 0.0 };
            shape.size.0[lane] = flat.size;
            shape.handedness.0[lane] = flat.handedness;
        }
    }
}
