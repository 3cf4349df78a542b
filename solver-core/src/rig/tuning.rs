//! Compiles settings into rows of constants.

use super::chain::Chain;
use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use tassel_model::description::{ChainOptions, Curved, Immobile, PhysBone, PhysBoneVersion, Spring};
use tassel_model::exhaustive::{Exhaustive, Integration, Limit, LimitType};

use super::joints::Joint;
use super::rates::{Factors, share_over};
use super::{Edits, Rig};
use crate::layout::*;
use crate::rig::{Modifiers, RigExt};
use crate::shapes::{fold_shape, pack_shape};

/// The longest tick of a level of detail, in the world's ticks.
pub const MAX_STRIDE: u32 = 8;
/// The most that a bone stretches, as a multiple of its length.
pub const MAX_STRETCH: f64 = 1e4;
/// The least of its length that a squished bone keeps, so that it still has a direction.
pub const MIN_STRETCH: f64 = 1e-4;
/// The share of a contact's stretch that is left after a sixtieth of a second.
pub const SLACK_KEEP: f64 = 0.9;

/// The tables of [`crate::layout`] that depend on settings and the tick length.
#[derive(Debug, Default)]
pub struct Tuning {
    pub masks: Vec<RowMasks>,
    pub settings: Vec<RowSettings>,
    /// All rows for a stride of 1, then all for 2, up to `strides`.
    pub rates: Vec<RowRates>,
    pub strides: u32,
    /// The world's tick, in sixtieths of a second.
    pub tick_length: f64,
    /// One for each collider operation.
    pub colliders: Vec<ColliderSettings>,
    /// The same at rest, in rows.
    pub shape_rows: Vec<ShapeRow>,
    /// For each involved node, 1 if its input rotation is ignored.
    pub ignores_rotation: Vec<u32>,
    pub parameters: Vec<ParameterOp>,
    pub parameter_cells: Vec<u32>,
    /// The PhysBone of each parameter operation.
    pub parameter_owners: Vec<usize>,
    pub driven: Vec<Driven>,
    pub modifiers: Option<Arc<Modifiers>>,
    /// The union of all rows' masks.
    pub any: RowMasks,
    /// Whether some joint shows less than all of its simulation.
    pub blends: bool,
    /// The farthest that a bone or its radius reaches from the root of the rig's bounds, in metres.
    pub reach: f64,
}

impl Tuning {
    /// `tick_length` is in sixtieths of a second.
    pub fn new(rig: &Rig, edits: &Edits, tick_length: f64, strides: u32) -> Self {
        let (program, joints) = (rig.program(), &rig.anatomy().joints);
        let rows = program.rows.len();
        let mut tuning = Self {
            masks: vec![RowMasks::default(); rows],
            settings: vec![RowSettings::default(); rows],
            rates: vec![RowRates::default(); rows * strides as usize],
            strides,
            tick_length,
            ignores_rotation: vec![0; program.involved.len()],
            modifiers: edits.modifiers(rig),
            ..Self::default()
        };
        for settings in &mut tuning.settings {
            settings.stretch_range = [Lanes([1.0; LANES]); 2];
            settings.weight = Lanes([1.0; LANES]);
        }

        for joint in &joints.list {
            let cell = program.cell_of_node[joint.node];
            let (row, lane) = row_and_lane(cell);
            let rates = tuning.rates[row..]
                .iter_mut()
                .step_by(rows)
                .zip(1..)
                .map(|(rates, stride)| (rates, tick_length * f64::from(stride)));
            let mut writer = LaneWriter {
                masks: &mut tuning.masks[row],
                settings: &mut tuning.settings[row],
                lane,
                axis: program.rest_axis(cell),
            };
            match joint.chain {
                Chain::Spring(index) => writer.spring(edits.spring(rig, index), joint, rates),
                Chain::PhysBone(index) => {
                    let bone = edits.physbone(rig, index);
                    writer.physbone(
                        bone,
                        Along::new(joint, joints.longest_paths[index]),
                        edits.posed.contains(&index),
                        rates,
                    );
                    tuning.ignores_rotation[program.cells[cell as usize].involved as usize] =
                        (!bone.is_animated).into();
                }
            }
            tuning.blends |= tuning.settings[row].weight.0[lane] < 1.0;
        }
        for masks in &tuning.masks {
            let any: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut tuning.any));
            any.iter_mut()
                .zip(bytemuck::cast_slice::<_, u32>(std::slice::from_ref(masks)))
                .for_each(|(all, one)| *all |= one);
        }
        tuning.add_colliders(rig, edits);
        tuning.add_parameters(rig, edits);
        tuning.add_driven(rig);
        tuning.reach = super::reach::of_chains(rig, &tuning);
        tuning
    }

    /// The rates of all rows for a tick of `stride`.
    #[inline(always)]
    pub fn rates_for(&self, stride: u32) -> &[RowRates] {
        &self.rates[(stride as usize - 1) * self.masks.len()..][..self.masks.len()]
    }

    /// The least and most stretch at a place.
    pub fn stretch_range(&self, cell: u32) -> [f32; 2] {
        let (row, lane) = row_and_lane(cell);
        read_lane(&self.settings[row].stretch_range, lane)
    }

    fn add_colliders(&mut self, rig: &Rig, edits: &Edits) {
        let program = rig.program();
        self.shape_rows.resize(program.colliders.len().div_ceil(LANES), ShapeRow::default());
        for (index, operation) in program.colliders.iter().enumerate() {
            let collider = edits.collider(rig, operation.collider as usize);
            let local = pack_shape(&collider.shape)
                .with_flag(SHAPE_INSIDE, collider.inside)
                .with_flag(SHAPE_TAILS_ONLY, collider.bones_as_spheres)
                .with_flag(SHAPE_OFF, !collider.enabled);
            let resting = fold_shape(&local, &program.rest_rigid_nodes[operation.involved as usize]);
            self.shape_rows[index / LANES].set(index % LANES, &resting);
            self.colliders.push(ColliderSettings { resting, local });
        }
    }

    fn add_parameters(&mut self, rig: &Rig, edits: &Edits) {
        let (description, anatomy) = (rig.description(), rig.anatomy());
        for index in (0..description.physbones.len()).filter(|&index| !edits.physbone(rig, index).parameter.is_empty())
        {
            let joints = anatomy.joints_of(Chain::PhysBone(index));
            let start = self.parameter_cells.len();
            // Joints come depth first, so one with any joint below it has the next one below it.
            let is_end =
                |at: usize| joints.get(at + 1).is_none_or(|next| !anatomy.tree.contains(joints[at].node, next.node));
            let (ends, others): (Vec<usize>, Vec<usize>) = (0..joints.len()).partition(|&at| is_end(at));
            self.parameter_cells
                .extend(ends.iter().chain(&others).map(|&at| rig.program().cell_of_node[joints[at].node]));
            self.parameters.push(ParameterOp {
                cells: Span::new(start, self.parameter_cells.len()),
                end_bones: ends.len() as u32,
            });
            self.parameter_owners.push(index);
        }
    }

    fn add_driven(&mut self, rig: &Rig) {
        let (program, anatomy) = (rig.program(), rig.anatomy());
        let place_of = |node: usize| anatomy.joints.of_node[node].map(|_| program.cell_of_node[node]);
        for &node in &anatomy.tree.order {
            let stretched_by =
                anatomy.tree.parents[node].and_then(place_of).filter(|&cell| self.stretch_range(cell) != [1.0; 2]);
            let slot = program.slots.of_node[node];
            let modifiers = self.modifiers.as_ref().map(|modifiers| &modifiers.program);
            let late = modifiers.and_then(|modifiers| modifiers.late_writes.binary_search(&slot).ok());
            let turned = modifiers.is_some_and(|modifiers| modifiers.writes.binary_search(&slot).is_ok());
            if turned || place_of(node).or(stretched_by).is_some() {
                self.driven.push(Driven {
                    node: node as u32,
                    slot,
                    late: late.map_or(NONE, |late| late as u32),
                    cell: place_of(node).unwrap_or(NONE),
                    stretched_by: stretched_by.unwrap_or(NONE),
                });
            }
        }
    }
}

/// Where a PhysBone's joint reads its curves.
#[derive(Clone, Copy)]
pub struct Along {
    force: f64,
    pub head: f64,
    pub tail: f64,
}

impl Along {
    pub fn new(joint: &Joint, longest_path: usize) -> Self {
        let (depth, bones) = (joint.index as f64, longest_path as f64);
        Self { force: depth / (bones - 1.0).max(1.0), head: depth / bones, tail: (depth + 1.0) / bones }
    }

    fn share(self, number: &Curved) -> f64 {
        number.at(self.force).clamp(0.0, 1.0)
    }

    /// The limit of a PhysBone's joint, and the turn of its frame.
    pub fn limit(self, bone: &PhysBone) -> (Limit, DQuat) {
        let (angle, yaw) = (bone.max_angle_x.at(self.force) as f32, bone.max_angle_z.at(self.force) as f32);
        let limit = match bone.limit_type.exhaustive() {
            LimitType::None => return (Limit::None, DQuat::IDENTITY),
            LimitType::Angle => Limit::Cone { angle },
            LimitType::Hinge => Limit::Hinge { angle },
            LimitType::Polar => Limit::Spherical { pitch: angle, yaw },
        };
        let [x, y, z] = bone.limit_rotation.each_ref().map(|angle| angle.at(self.force));
        (limit, DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x))
    }
}

/// The shortest arc from +Y to `axis`, or a half turn about X for −Y.
pub fn arc_from_y(axis: DVec3) -> DQuat {
    let axis = axis.normalize();
    // Axes come from f32 arithmetic, whose noise must not pick the frame of a bone that hangs straight down.
    if axis.y < 0.0 && axis.x * axis.x + axis.z * axis.z < 1e-10 {
        return DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0);
    }
    DQuat::from_xyzw(axis.z, 0.0, -axis.x, 1.0 + axis.y).normalize()
}

struct LaneWriter<'a> {
    masks: &'a mut RowMasks,
    settings: &'a mut RowSettings,
    lane: usize,
    axis: Vec3,
}

impl LaneWriter<'_> {
    fn bit(&self, wanted: bool) -> u32 {
        u32::from(wanted) << self.lane
    }

    fn spring<'r>(&mut self, spring: &Spring, joint: &Joint, rates: impl Iterator<Item = (&'r mut RowRates, f64)>) {
        let (authored, lane) = (&spring.joints[joint.index], self.lane);
        self.options(&spring.options, spring.options.enabled);
        self.limit(authored.limit.exhaustive(), DQuat::from_array(authored.limit_rotation.map(f64::from)));
        self.masks.follows_center |= self.bit(spring.center.is_some());
        let settings = &mut *self.settings;
        settings.weight.0[lane] *= f32::from(u8::from(spring.options.enabled));
        settings.radius.0[lane] = authored.hit_radius.max(0.0);
        settings.stiffness.0[lane] = authored.stiffness;
        settings.immobility.0[lane] = 1.0;
        write_lane(&mut settings.gravity, lane, authored.gravity_direction.map(|part| part * authored.gravity_power));
        for (rates, length) in rates {
            let factors = Factors::new(1.0 - f64::from(authored.drag).clamp(0.0, 1.0), length);
            rates.keep.0[lane] = factors.keep as f32;
            rates.pull.0[lane] = (factors.pushed / 60.0) as f32;
        }
    }

    fn physbone<'r>(
        &mut self,
        bone: &PhysBone,
        along: Along,
        posed: bool,
        rates: impl Iterator<Item = (&'r mut RowRates, f64)>,
    ) {
        let (enabled, lane, modern) = (bone.options.enabled, self.lane, bone.version == PhysBoneVersion::V1_1);
        self.options(&bone.options, enabled && !posed);
        let (limit, turn) = along.limit(bone);
        self.limit(limit, turn);
        let immobile = along.share(&bone.immobile);
        let gravity = bone.gravity.at(along.force).clamp(-1.0, 1.0);
        let longest = (f64::from(bone.max_stretch.value).min(MAX_STRETCH) * bone.max_stretch.curve.at(along.force))
            .clamp(0.0, MAX_STRETCH);
        let range = [(1.0 - along.share(&bone.max_squish)).max(MIN_STRETCH) as f32, (1.0 + longest) as f32];
        self.masks.holds |= self.bit(if enabled { posed } else { !bone.reset_when_disabled });
        self.masks.elastic |= self.bit(modern && range != [1.0; 2]);
        self.masks.follows_center |= self.bit(immobile > 0.0 && bone.immobile_type == Immobile::AllMotion);
        self.masks.follows_avatar |= self.bit(immobile > 0.0 && bone.immobile_type == Immobile::World);
        self.masks.own_hands |= self.bit(enabled && !posed && bone.allow_collision.wearer);
        self.masks.other_hands |= self.bit(enabled && !posed && bone.allow_collision.others);
        let settings = &mut *self.settings;
        settings.radius.0[lane] = bone.radius.at(along.tail).max(0.0) as f32;
        settings.head_radius.0[lane] = bone.radius.at(along.head).max(0.0) as f32;
        settings.immobility.0[lane] = immobile as f32;
        settings.gravity_turn.0[lane] = if modern { gravity as f32 } else { 0.0 };
        settings.gravity_falloff.0[lane] = along.share(&bone.gravity_falloff) as f32;
        write_lane(&mut settings.stretch_range, lane, range);

        // Every model is `keep·v + pull·(target − x) + stiffness·(P(u) − x) + fall·L·down`.
        let (pull, momentum) = (along.share(&bone.pull), along.share(&bone.momentum));
        let (keep, stiffness, force) = match bone.integration.exhaustive() {
            Integration::Simplified => (0.99 * along.share(&bone.spring), 0.0, 1.0 - 0.99 * along.share(&bone.spring)),
            Integration::Advanced => {
                let stiffness = along.share(&bone.stiffness) * if modern { 1.0 } else { 0.5 };
                let momentum = momentum * if modern { 1.0 } else { 0.99 };
                (momentum * (1.0 - pull) * (1.0 - stiffness), stiffness, 1.0 - stiffness)
            }
        };
        let (pull, fall) = (force * pull, if modern { 0.0 } else { force * gravity });
        for (rates, length) in rates {
            let factors = Factors::new(keep, length);
            let pushed = factors.pushed.min(1.0 / pull);
            rates.keep.0[lane] = factors.keep as f32;
            rates.pull.0[lane] = (pushed * pull) as f32;
            rates.follow.0[lane] = (factors.carried * (pull + stiffness)).min(1.0) as f32;
            rates.stiffness.0[lane] = (pushed * stiffness).min(1.0 - pushed * pull) as f32;
            rates.gravity.0[lane] = (pushed * fall) as f32;
            rates.stretch_motion.0[lane] = share_over(along.share(&bone.stretch_motion), length) as f32;
            rates.grab_movement.0[lane] = (1.0 - share_over(1.0 - along.share(&bone.grab_movement), length)) as f32;
            rates.slack_keep.0[lane] = share_over(SLACK_KEEP, length) as f32;
        }
    }

    fn options(&mut self, options: &ChainOptions, swings: bool) {
        self.masks.swings |= self.bit(swings);
        self.masks.continuous |= self.bit(swings && options.continuous);
        self.masks.world_colliders |= self.bit(swings && options.world_collision);
        self.settings.wind_response.0[self.lane] = options.wind_response;
        self.settings.weight.0[self.lane] = options.weight;
    }

    fn limit(&mut self, limit: Limit, turn: DQuat) {
        let (angle, yaw) = match limit {
            Limit::None => return,
            Limit::Cone { angle } | Limit::Hinge { angle } => (angle, 0.0),
            Limit::Spherical { pitch, yaw } => (pitch, yaw),
        };
        self.masks.limited |= self.bit(true);
        self.masks.cones |= self.bit(matches!(limit, Limit::Cone { .. }));
        let rotation = arc_from_y(self.axis.as_dvec3()) * turn.normalize();
        let (sin, cos) = libm::sincos(f64::from(angle).clamp(0.0, PI));
        let (sin_yaw, cos_yaw) = libm::sincos(f64::from(yaw).clamp(0.0, FRAC_PI_2));
        write_lane(&mut self.settings.limit_rotation, self.lane, rotation.to_array().map(|part| part as f32));
        write_lane(&mut self.settings.limit, self.lane, [cos, sin, cos_yaw, sin_yaw].map(|part| part as f32));
    }
}
