//! Bones, radii, limits and colliders as lines.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use tassel_core::layout::{read_lane, row_and_lane};
use tassel_core::math::Quaternion;
use tassel_core::rig::RigExt;
use tassel_model::description::Shape;
use tassel_model::placement::PlacementExt;

use super::lines::{DebugLine, Pen};
use super::{Results, Shown};
use crate::{AvatarId, Result};

/// A limit is drawn at this share of its bone's length.
const LIMIT_SIZE: f64 = 0.5;

/// What debug lines show. Colours are red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugStyle {
    /// The bones that swing. Default true.
    pub bones: bool,
    /// The bones that do not. Default false.
    pub skeleton: bool,
    /// The spheres of springs' tails, and the capsules of PhysBones. Default true.
    pub radii: bool,
    /// The edges of limits. Default true.
    pub limits: bool,
    /// Enabled colliders, and hands where they can touch the avatar's chains. Default true.
    pub colliders: bool,
    /// The chains of an avatar that is awake. Default green.
    pub awake_color: [u8; 4],
    /// Those of one that is asleep or paused. Default grey.
    pub asleep_color: [u8; 4],
    /// What follows the animation: the skeleton, avatars' colliders, disabled chains, and world colliders that move.
    /// Default blue.
    pub animated_color: [u8; 4],
    /// World colliders that stand still. Default orange.
    pub static_color: [u8; 4],
}

impl Default for DebugStyle {
    fn default() -> Self {
        Self {
            bones: true,
            skeleton: false,
            radii: true,
            limits: true,
            colliders: true,
            awake_color: [40, 200, 80, 255],
            asleep_color: [140, 140, 140, 255],
            animated_color: [60, 130, 250, 255],
            static_color: [240, 150, 40, 255],
        }
    }
}

impl Results<'_> {
    /// Adds one avatar's lines to `lines`.
    pub fn avatar_lines(&self, avatar: AvatarId, style: &DebugStyle, lines: &mut Vec<DebugLine>) -> Result<()> {
        let shown = self.shown(avatar)?;
        let (avatar, matrices) = (shown.avatar, shown.matrices());
        let (rig, tree) = (&avatar.rig, &avatar.rig.anatomy().tree);
        let size = |node: usize| largest_axis(&matrices[node]) / tree.rest_size(node);
        let mut pen = Pen { lines, color: style.animated_color };
        if style.skeleton {
            let links = tree.order.iter().filter_map(|&node| Some((tree.parents[node]?, node)));
            for (parent, node) in links.filter(|&(parent, _)| rig.anatomy().joints.of_node[parent].is_none()) {
                pen.line(matrices[parent].translation, matrices[node].translation);
            }
        }
        if style.colliders {
            let own = (0..rig.description().colliders.len()).map(|index| avatar.edits.collider(rig, index));
            let hands =
                rig.hand_colliders().iter().filter(|_| avatar.feels_hands()).map(|part| (part.node, part.shape));
            for (node, shape) in
                own.filter(|collider| collider.enabled).map(|collider| (collider.node, collider.shape)).chain(hands)
            {
                draw_shape(&mut pen, &shape, &matrices[node], size(node));
            }
        }
        let resting = shown.asleep || avatar.schedule.detail.paused;
        for (joint, (node, tail)) in rig.anatomy().joints.list.iter().zip(rig.joints()) {
            let cell = rig.program().cell_of_node[node];
            let (row, lane) = row_and_lane(cell);
            let (masks, settings) = (&avatar.tuning.masks[row], &avatar.tuning.settings[row]);
            pen.color = match (masks.swings >> lane & 1 == 1, resting) {
                (false, _) => style.animated_color,
                (true, true) => style.asleep_color,
                (true, false) => style.awake_color,
            };
            let stretch = shown.bones.stretch(cell).unwrap_or(1.0);
            let (head, tail) =
                (matrices[node].translation, matrices[node].transform_point3((Vec3::from(tail) * stretch).as_dvec3()));
            if style.bones {
                pen.line(head, tail);
            }
            if style.radii {
                let radii = [settings.head_radius, settings.radius].map(|radii| f64::from(radii.0[lane]) * size(node));
                let is_spring = joint.chain.physbone().is_none();
                if is_spring { pen.capsule([tail; 2], [radii[1]; 2]) } else { pen.capsule([head, tail], radii) }
            }
            if style.limits && masks.limited >> lane & 1 == 1 {
                draw_limit(&mut pen, &shown, node, &matrices, head.distance(tail) * LIMIT_SIZE);
            }
        }
        Ok(())
    }

    /// Adds the lines of the world's own colliders to `lines`.
    pub fn world_lines(&self, style: &DebugStyle, lines: &mut Vec<DebugLine>) {
        for (_, moving) in
            self.world.broad_phase.colliders().iter().filter(|(_, moving)| style.colliders && moving.collider.enabled)
        {
            let (matrix, color) = (
                moving.now.affine(),
                if moving.now == moving.before { style.static_color } else { style.animated_color },
            );
            draw_shape(&mut Pen { lines, color }, &moving.collider.shape, &matrix, largest_axis(&matrix));
        }
    }
}

fn largest_axis(matrix: &DAffine3) -> f64 {
    matrix.matrix3.x_axis.length().max(matrix.matrix3.y_axis.length()).max(matrix.matrix3.z_axis.length())
}

fn draw_shape(pen: &mut Pen, shape: &Shape, matrix: &DAffine3, size: f64) {
    let place = |local: [f32; 3]| matrix.transform_point3(Vec3::from(local).as_dvec3());
    match *shape {
        Shape::Sphere { center, radius } => pen.capsule([place(center); 2], [f64::from(radius) * size; 2]),
        Shape::Capsule { start, end, radius } => pen.capsule([place(start), place(end)], [f64::from(radius) * size; 2]),
        Shape::Plane { point, normal } => {
            pen.plane(place(point), matrix.matrix3.inverse().transpose() * Vec3::from(normal).as_dvec3())
        }
        _ => {}
    }
}

fn draw_limit(pen: &mut Pen, shown: &Shown, node: usize, matrices: &[DAffine3], length: f64) {
    let (avatar, program) = (shown.avatar, shown.avatar.rig.program());
    let cell = program.cell_of_node[node];
    let (row, lane) = row_and_lane(cell);
    let (settings, involved) = (&avatar.tuning.settings[row], program.cells[cell as usize].involved as usize);
    let mut local = shown.under(program.slots.of_node[node] as usize);
    if avatar.tuning.ignores_rotation[involved] != 0 {
        local.rotation = program.involved[involved].rest_rotation;
    }
    let above =
        avatar.rig.anatomy().tree.parents[node].map_or(avatar.trajectory.placement.affine(), |parent| matrices[parent]);
    let turn = Quaternion(local.rotation).normalized()
        * Quaternion::flip_of(local.scale)
        * Quaternion(read_lane(&settings.limit_rotation, lane));
    // A mirror in the node's own scale is its flip and a point inversion.
    let sign = f64::from(Vec3::from(local.scale).element_product()).signum();
    let (head, turn) = (matrices[node].translation, DQuat::from_array(turn.0.map(f64::from)));
    let point = |direction: DVec3| head + (above.matrix3 * (turn * direction)).normalize() * (sign * length);
    let [cos, sin, cos_yaw, sin_yaw] = read_lane(&settings.limit, lane).map(f64::from);
    if avatar.tuning.masks[row].cones >> lane & 1 == 1 {
        let rim = |around: f64| point(DVec3::new(sin * around.cos(), cos, sin * around.sin()));
        pen.curve(0.0, TAU, rim);
        (0..4).for_each(|quarter| pen.line(head, rim(f64::from(quarter) * TAU / 4.0)));
        return;
    }
    let (pitch, yaw) = (sin.abs().atan2(cos), sin_yaw.atan2(cos_yaw));
    let on_sphere =
        |pitch: f64, yaw: f64| point(DVec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin()));
    for side in [-1.0, 1.0] {
        pen.curve(-pitch, pitch, |pitch| on_sphere(pitch, side * yaw));
        pen.curve(-yaw, yaw, |yaw| on_sphere(side * pitch, yaw));
        pen.line(head, on_sphere(side * pitch, 0.0));
    }
}
