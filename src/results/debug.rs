//! Bones, radii, limits, sheets and colliders as lines.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use tassel_core::host::avatar::JointLimit;
use tassel_core::host::final_pose::FinalPose;
use tassel_core::math::Quaternion;
use tassel_core::rig::RigExt;
use tassel_model::exhaustive::{Exhaustive, Shape};
use tassel_model::placement::PlacementExt;

use super::lines::{DebugLine, Pen};
use super::view::Results;
use crate::{AvatarId, Result, Transform};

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
    /// Enabled colliders. Default true.
    pub colliders: bool,
    /// Hands, where they can touch the avatar's chains. The default, `None`, shows them with the colliders.
    pub hands: Option<bool>,
    /// The links between the strands of sheets. Default true.
    pub sheets: bool,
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
            hands: None,
            sheets: true,
            awake_color: [40, 200, 80, 255],
            asleep_color: [140, 140, 140, 255],
            animated_color: [60, 130, 250, 255],
            static_color: [240, 150, 40, 255],
        }
    }
}

impl DebugStyle {
    /// The default colours with no lines, for turning on only the kinds that are wanted.
    pub fn empty() -> Self {
        Self { bones: false, radii: false, limits: false, colliders: false, sheets: false, ..Self::default() }
    }
}

impl Results<'_> {
    /// Adds one avatar's lines to `lines`.
    pub fn avatar_lines(&self, avatar: AvatarId, style: &DebugStyle, lines: &mut Vec<DebugLine>) -> Result<()> {
        let pose = self.final_pose(avatar)?;
        let drawing = AvatarDrawing { pose, matrices: pose.matrices(), style };
        let mut pen = Pen { lines, color: style.animated_color };
        if style.skeleton {
            drawing.skeleton(&mut pen);
        }
        if style.colliders {
            drawing.colliders(&mut pen);
        }
        if style.hands.unwrap_or(style.colliders) && pose.avatar.feels_hands() {
            drawing.hands(&mut pen);
        }
        let is_resting = self.is_asleep(avatar)? || pose.avatar.schedule.detail.paused;
        drawing.joints(&mut pen, is_resting);
        if style.sheets {
            pen.color = if is_resting { style.asleep_color } else { style.awake_color };
            drawing.sheets(&mut pen);
        }
        Ok(())
    }

    /// Adds the lines of the world's own colliders to `lines`.
    pub fn world_lines(&self, style: &DebugStyle, lines: &mut Vec<DebugLine>) {
        for (_, moving) in self.colliders.iter().filter(|(_, moving)| style.colliders && moving.collider.enabled) {
            let matrix = moving.now.affine();
            let color = if moving.now == moving.before { style.static_color } else { style.animated_color };
            draw_shape(&mut Pen { lines, color }, moving.collider.shape.exhaustive(), &matrix, largest_axis(&matrix));
        }
    }
}

struct AvatarDrawing<'a> {
    pose: FinalPose<'a>,
    /// From each node's space to the world.
    matrices: Vec<DAffine3>,
    style: &'a DebugStyle,
}

impl AvatarDrawing<'_> {
    /// Multiplies radii on a node.
    fn size(&self, node: usize) -> f64 {
        largest_axis(&self.matrices[node]) / self.pose.avatar.rig.anatomy().tree.rest_size(node)
    }

    /// The bones that do not swing.
    fn skeleton(&self, pen: &mut Pen) {
        let anatomy = self.pose.avatar.rig.anatomy();
        for &node in &anatomy.tree.order {
            if let Some(parent) = anatomy.tree.parents[node].filter(|&parent| anatomy.joints.of_node[parent].is_none())
            {
                pen.line(self.matrices[parent].translation, self.matrices[node].translation);
            }
        }
    }

    fn colliders(&self, pen: &mut Pen) {
        let avatar = self.pose.avatar;
        let own = (0..avatar.rig.description().colliders.len()).map(|index| avatar.edits.collider(&avatar.rig, index));
        for collider in own.filter(|collider| collider.enabled && !collider.editor_only) {
            draw_shape(pen, collider.shape.exhaustive(), &self.matrices[collider.node], self.size(collider.node));
        }
    }

    fn hands(&self, pen: &mut Pen) {
        for part in self.pose.avatar.rig.hand_colliders() {
            draw_shape(pen, part.shape.exhaustive(), &self.matrices[part.node], self.size(part.node));
        }
    }

    fn joints(&self, pen: &mut Pen, is_resting: bool) {
        let rig = &self.pose.avatar.rig;
        for (joint, (node, rest_tail)) in rig.anatomy().joints.list.iter().zip(rig.joints()) {
            let settings = self.pose.avatar.joint_settings(node);
            pen.color = match (settings.swings, is_resting) {
                (false, _) => self.style.animated_color,
                (true, true) => self.style.asleep_color,
                (true, false) => self.style.awake_color,
            };
            let head = self.matrices[node].translation;
            let tail = self.tail(node, rest_tail);
            if self.style.bones {
                pen.line(head, tail);
            }
            if self.style.radii {
                let radii = settings.radii.map(|radius| f64::from(radius) * self.size(node));
                let is_spring = joint.chain.physbone().is_none();
                if is_spring { pen.capsule([tail; 2], [radii[1]; 2]) } else { pen.capsule([head, tail], radii) }
            }
            if let Some(limit) = settings.limit.filter(|_| self.style.limits) {
                let mut local = self.pose.animated(node);
                local.rotation = settings.fixed_rotation.unwrap_or(local.rotation);
                self.limit(pen, node, &local, &limit, head.distance(tail) * LIMIT_SIZE);
            }
        }
    }

    fn tail(&self, node: usize, rest_tail: [f32; 3]) -> DVec3 {
        self.matrices[node].transform_point3((Vec3::from(rest_tail) * self.pose.stretch(node)).as_dvec3())
    }

    /// A line from each tail of a sheet to the next strand's at the same depth, where both swing.
    fn sheets(&self, pen: &mut Pen) {
        let avatar = self.pose.avatar;
        let anatomy = avatar.rig.anatomy();
        for grid in &anatomy.sheets.list {
            let tail = |strand: usize, depth: usize| {
                let node = *grid.strands[strand].get(depth)?;
                let joint = anatomy.joints.of_node[node].filter(|_| avatar.joint_settings(node).swings)?;
                Some(self.tail(node, anatomy.joints.list[joint].local_tail(&anatomy.tree)))
            };
            for (strand, nodes) in grid.strands.iter().enumerate() {
                let link = |depth: usize| Some((tail(strand, depth)?, tail(grid.panel(strand, depth)?, depth)?));
                (0..nodes.len()).filter_map(link).for_each(|(own, next)| pen.line(own, next));
            }
        }
    }

    /// `local` is the transform that the joint swings from.
    fn limit(&self, pen: &mut Pen, node: usize, local: &Transform, limit: &JointLimit, length: f64) {
        let avatar = self.pose.avatar;
        let parent = avatar.rig.anatomy().tree.parents[node];
        let above = parent.map_or(avatar.trajectory.placement.affine(), |parent| self.matrices[parent]);
        let axes =
            Quaternion(local.rotation).normalized() * Quaternion::flip_of(local.scale) * Quaternion(limit.rotation);
        let axes = DQuat::from_array(axes.0.map(f64::from));
        // A mirror in the node's own scale is its flip and a point inversion.
        let sign = f64::from(Vec3::from(local.scale).element_product()).signum();
        let head = self.matrices[node].translation;
        draw_limit(pen, limit, head, |direction| {
            head + (above.matrix3 * (axes * direction)).normalize() * (sign * length)
        });
    }
}

fn largest_axis(matrix: &DAffine3) -> f64 {
    matrix.matrix3.x_axis.length().max(matrix.matrix3.y_axis.length()).max(matrix.matrix3.z_axis.length())
}

fn draw_shape(pen: &mut Pen, shape: Shape, matrix: &DAffine3, size: f64) {
    let place = |local: [f32; 3]| matrix.transform_point3(Vec3::from(local).as_dvec3());
    match shape {
        Shape::Sphere { center, radius } => pen.capsule([place(center); 2], [f64::from(radius) * size; 2]),
        Shape::Capsule { start, end, radius } => pen.capsule([place(start), place(end)], [f64::from(radius) * size; 2]),
        Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
            pen.capsule([place(start), place(end)], [start_radius, end_radius].map(|radius| f64::from(radius) * size));
        }
        Shape::Plane { point, normal } => {
            pen.plane(place(point), matrix.matrix3.inverse().transpose() * Vec3::from(normal).as_dvec3())
        }
    }
}

/// `point` takes a direction in the limit's axes to where it is drawn.
fn draw_limit(pen: &mut Pen, limit: &JointLimit, head: DVec3, point: impl Fn(DVec3) -> DVec3) {
    let [cos, sin, cos_yaw, sin_yaw] = limit.angles.map(f64::from);
    if limit.is_cone {
        let rim = |around: f64| point(DVec3::new(sin * around.cos(), cos, sin * around.sin()));
        pen.curve(0.0, TAU, rim);
        (0..4).for_each(|quarter| pen.line(head, rim(f64::from(quarter) * TAU / 4.0)));
        return;
    }
    let pitch = sin.abs().atan2(cos);
    let yaw = sin_yaw.atan2(cos_yaw);
    let on_sphere =
        |pitch: f64, yaw: f64| point(DVec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin()));
    for side in [-1.0, 1.0] {
        pen.curve(-pitch, pitch, |pitch| on_sphere(pitch, side * yaw));
        pen.curve(-yaw, yaw, |yaw| on_sphere(side * pitch, yaw));
        pen.line(head, on_sphere(side * pitch, 0.0));
    }
}
