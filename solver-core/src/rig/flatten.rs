//! Turns a pose with any scales into rigid links, which is all that the row kernels understand.
//!
//! The compiler does this once for the rest pose. A solver does the same on each pass for a *flexible* avatar.
//!
//! Write the linear part of a node's matrix in the avatar's space as `Q·B`. The rotation `Q` gives its *rigid axes*,
//! and the *basis* `B` holds all that is left: scale, shear and mirror. A child with the local translation `t`,
//! rotation `R` and scale `S` then lies at `Q·(B·t)` from its parent, and has the linear part `Q·B·R·S`.
//!
//! Two negative axes of `S` are a half turn, and one is a half turn and a point inversion. With that half turn `F`,
//! which is its own inverse, `S = F·(F·S)`, and all three axes of `F·S` have one sign. So with `L = R·F`,
//!
//! ```text
//! Q·B·R·S = (Q·L) · (Lᵀ·B·L · F·S)
//! ```
//!
//! The child's link is the offset `B·t` and the rotation `L`, and the second factor is its basis. Bones and colliders
//! are multiplied by their node's basis beforehand, so kernels only ever compose links. A swing changes `L` and leaves
//! the bases alone, which is why a bone under an uneven scale turns without shearing.

use glam::{Mat3, Vec3};
use tassel_model::transform::{Transform, evened};

use super::program::Program;
use super::slots::Region;
use crate::layout::{Cell, LANES, Link, NONE, RigidNode, RowGeometry, write_lane};
use crate::math::{Quaternion, SHORTEST_BONE};

/// A node's local transform at `time`, from 0 on the last frame to 1 on this one, with a unit rotation.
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
/// `local_of` is given its index among the involved nodes, and its slot.
pub(super) fn flatten(program: &Program, rigid_nodes: &mut [RigidNode], local_of: impl Fn(usize, usize) -> Transform) {
    for (index, involved) in program.involved.iter().enumerate() {
        let mut local = local_of(index, involved.slot as usize);
        if program.slots.region(involved.slot as usize) == Region::Kinematic {
            local.scale = evened(local.scale);
        }
        let (parent_basis, handedness) = match involved.parent {
            NONE => (Mat3::IDENTITY, 1.0),
            parent => {
                let parent = &rigid_nodes[parent as usize];
                (Mat3::from_cols_array_2d(&parent.basis), parent.handedness)
            }
        };
        let mirrors = (local.scale[0] < 0.0) ^ (local.scale[1] < 0.0) ^ (local.scale[2] < 0.0);
        let flip = Quaternion::flip_of(local.scale);
        let rotation = Quaternion(local.rotation) * flip;
        let scale = flip.matrix() * Mat3::from_diagonal(local.scale.into());
        let basis = if parent_basis == Mat3::from_diagonal(Vec3::splat(parent_basis.x_axis.x)) {
            // An even basis commutes with the rotation, so it passes down without rounding.
            scale * parent_basis.x_axis.x
        } else {
            let matrix = rotation.matrix();
            matrix.transpose() * parent_basis * matrix * scale
        };
        let largest =
            basis.x_axis.length_squared().max(basis.y_axis.length_squared()).max(basis.z_axis.length_squared());
        rigid_nodes[index] = RigidNode {
            link: Link {
                offset: (parent_basis * Vec3::from(local.translation)).to_array(),
                scale: 1.0,
                rotation: rotation.0,
            },
            basis: basis.to_cols_array_2d(),
            size: largest.sqrt() / involved.rest_size,
            handedness: if mirrors { -handedness } else { handedness },
        };
    }
}

/// From a joint's head to its tail, in its rigid axes.
fn bone_of(program: &Program, rigid_nodes: &[RigidNode], cell: &Cell) -> Vec3 {
    let mut bone = Mat3::from_cols_array_2d(&rigid_nodes[cell.involved as usize].basis) * Vec3::from(cell.endpoint);
    let aims = &program.aims[cell.aims.range()];
    for &aim in aims {
        // A spring may skip nodes, so what it aims at is brought up through those between.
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

/// A joint's tail in its node's own space. `local_of` is given a node's index among the involved nodes, and its slot.
pub fn tail_of(program: &Program, cell: &Cell, local_of: impl Fn(usize, usize) -> Transform) -> Vec3 {
    let aims = &program.aims[cell.aims.range()];
    let mut tail = Vec3::from(cell.endpoint);
    for &aim in aims {
        let mut point = Vec3::ZERO;
        let mut node = aim;
        while node != cell.involved {
            let involved = &program.involved[node as usize];
            let local = local_of(node as usize, involved.slot as usize);
            point = Vec3::from(local.translation) + Quaternion(local.rotation) * (Vec3::from(local.scale) * point);
            node = involved.parent;
        }
        tail += point / aims.len() as f32;
    }
    tail
}

/// Fills the geometry of every row. Empty lanes get a bone of no length, which is inert.
pub(super) fn fill_geometry(program: &Program, rigid_nodes: &[RigidNode], geometries: &mut [RowGeometry]) {
    let empty =
        RigidNode { link: Link { rotation: Quaternion::IDENTITY.0, ..Link::default() }, ..RigidNode::default() };
    for (geometry, cells) in geometries.iter_mut().zip(program.cells.as_chunks::<LANES>().0) {
        for (lane, cell) in cells.iter().enumerate() {
            let (node, bone) = match cell.involved {
                NONE => (&empty, Vec3::ZERO),
                involved => (&rigid_nodes[involved as usize], bone_of(program, rigid_nodes, cell)),
            };
            let length = bone.length();
            // The bound is halved, so that rounding does not stop a joint that the anatomy accepted.
            let swings = (SHORTEST_BONE * 0.5..f32::MAX).contains(&length);
            write_lane(&mut geometry.offset, lane, node.link.offset);
            write_lane(&mut geometry.rotation, lane, node.link.rotation);
            write_lane(&mut geometry.axis, lane, if swings { bone / length } else { Vec3::Y }.to_array());
            geometry.length.0[lane] = if swings { length } else { 0.0 };
            geometry.size.0[lane] = node.size;
            geometry.handedness.0[lane] = node.handedness;
        }
    }
}
