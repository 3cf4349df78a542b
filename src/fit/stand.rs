//! Runs copies of a line side by side in one avatar, where they fill the solver's lanes.

use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::bones::Bone;
use super::forces::Forces;
use super::line::Line;
use super::motions::{FRAMES_PER_SAMPLE, Motion};
use crate::description::{Curve, Curved, Description, Immobile, Limit, LimitType, MultiChild, PhysBone, Spring};
use crate::{Checkpoint, CpuOptions, Placement, Result, Rig, Settings, Smoothing, Threads, Transform, World};

/// The node that moves only with the avatar.
const TOP: usize = 0;
/// The node that the copies hang from.
const MOUNT: usize = 1;

/// What moves one copy.
pub enum Model {
    PhysBone,
    /// With forces for each of the line's own bones.
    Spring {
        forces: Vec<Forces>,
        has_center: bool,
    },
}

/// For each sample, the direction of each of a line's own bones, as the mount sees it.
pub type Trace = Vec<[f32; 3]>;

/// Each of the `motions` starts from where the first one ended.
pub fn run(line: &Line, motions: &[Motion], models: &[Model]) -> Result<Vec<Trace>> {
    let layout = Layout::new(line);
    let mut description = Description::default();
    description.add_node("", None, Transform::IDENTITY);
    description.add_node("", Some(TOP), Transform::IDENTITY);
    let copies: Vec<Vec<usize>> = models.iter().map(|model| layout.add(&mut description, model)).collect();

    let mut settings = Settings::default();
    settings.smoothing = Smoothing::None;
    settings.sleep = false;
    let mut world = World::on_cpu(settings, CpuOptions::on(Threads::Caller))?;
    let avatar = world.spawn(&Rig::compile(&description)?, Placement::IDENTITY)?;
    world.step(0.0)?;

    let mut pose = vec![Transform::IDENTITY; description.nodes.len()];
    let mut traces = vec![Trace::new(); models.len()];
    let mut settled = Checkpoint::new();
    for motion in motions {
        for frames in motion.frames.chunks(FRAMES_PER_SAMPLE) {
            for &(placement, mount) in frames {
                let mut input = world.input(avatar)?;
                input.set_placement(placement)?;
                input.pose_mut().set(MOUNT, mount)?;
                world.step(1.0 / 60.0)?;
            }
            world.wait()?.copy_pose(avatar, &mut pose)?;
            for (nodes, trace) in copies.iter().zip(&mut traces) {
                record(&pose, nodes, line.above, trace);
            }
        }
        if settled.is_empty() {
            world.save_checkpoint(&mut settled)?;
        } else {
            world.restore_checkpoint(&settled)?;
        }
    }
    Ok(traces)
}

/// Multiplies the rotations down a copy, and notes where each takes +Y. It is written out in numbers, since the fit
/// spends much of its time here, and a debug build does not inline glam.
fn record(pose: &[Transform], nodes: &[usize], above: usize, trace: &mut Trace) {
    let [mut x, mut y, mut z, mut w] = [0.0, 0.0, 0.0, 1.0];
    let mut bone = 0;
    while bone < nodes.len() {
        let [i, j, k, r] = pose[nodes[bone]].rotation;
        [x, y, z, w] = [
            w * i + x * r + y * k - z * j,
            w * j - x * k + y * r + z * i,
            w * k + x * j - y * i + z * r,
            w * r - x * i - y * j - z * k,
        ];
        if bone >= above {
            trace.push([2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)]);
        }
        bone += 1;
    }
}

/// A line as nodes, each with its bone along +Y.
struct Layout<'a> {
    line: &'a Line,
    nodes: Vec<LaidOut>,
}

struct LaidOut {
    rest: Transform,
    /// Its tail, unless that is the next node of the same spring.
    end: Option<[f32; 3]>,
    limit_rotation: DQuat,
}

impl<'a> Layout<'a> {
    fn new(line: &'a Line) -> Self {
        let mut parent = (DVec3::ZERO, DQuat::IDENTITY);
        let mut nodes = Vec::new();
        for (index, bone) in line.bones.iter().enumerate() {
            let rotation = DQuat::from_rotation_arc(DVec3::Y, bone.vector.normalize()).normalize();
            let to_parent = parent.1.inverse();
            let rest = Transform::from_parts(to_parent * (bone.head - parent.0), to_parent * rotation, DVec3::ONE);
            let length = bone.vector.length();
            let is_tail = |next: &Bone| next.head.distance(bone.head + bone.vector) < 1e-6 * length;
            let continues = index + 1 != line.above && line.bones.get(index + 1).is_some_and(is_tail);
            let end = (!continues).then_some([0.0, length as f32, 0.0]);
            nodes.push(LaidOut { rest, end, limit_rotation: rotation.inverse() * limit_frame(bone) });
            parent = (bone.head, rotation);
        }
        Self { line, nodes }
    }

    /// Adds a copy, and returns its bones' nodes.
    fn add(&self, description: &mut Description, model: &Model) -> Vec<usize> {
        let mut nodes = Vec::new();
        for laid_out in &self.nodes {
            let node = description.add_node("", Some(nodes.last().copied().unwrap_or(MOUNT)), laid_out.rest);
            nodes.push(node);
            if let (Model::PhysBone, Some(end)) = (model, laid_out.end) {
                description.add_node("", Some(node), Transform::from_translation(end));
            }
        }
        match model {
            Model::PhysBone => description.physbones.push(self.physbone(nodes[0])),
            Model::Spring { forces, has_center } => self.add_springs(description, &nodes, forces, *has_center),
        }
        nodes
    }

    fn add_springs(&self, description: &mut Description, nodes: &[usize], forces: &[Forces], has_center: bool) {
        let center = if self.line.immobile_type == Immobile::World { TOP } else { MOUNT };
        let mut spring = Spring::default();
        for (index, (bone, laid_out)) in self.line.bones.iter().zip(&self.nodes).enumerate() {
            let (forces, has_center) = match index.checked_sub(self.line.above) {
                Some(own) => (&forces[own], has_center),
                None => (&bone.forces, bone.has_center),
            };
            let mut joint = bone.joint;
            joint.node = nodes[index];
            joint.limit_rotation = laid_out.limit_rotation.as_quat().to_array();
            forces.write(&mut joint, bone.vector.length());
            spring.joints.push(joint);
            if laid_out.end.is_some() {
                spring.end = laid_out.end;
                spring.center = has_center.then_some(center);
                description.springs.push(std::mem::take(&mut spring));
            }
        }
    }

    fn physbone(&self, root: usize) -> PhysBone {
        let bones = &self.line.bones;
        let last = (bones.len() - 1).max(1) as f32;
        let curve = |value: &dyn Fn(usize) -> f64| {
            let points = Vec::from_iter((0..bones.len()).map(|bone| [bone as f32 / last, value(bone) as f32]));
            Curved::new(1.0, Curve::linear(&points))
        };
        let mut physbone = PhysBone::new(root);
        physbone.multi_child = MultiChild::First;
        physbone.version = self.line.version;
        physbone.integration = self.line.integration;
        physbone.immobile_type = self.line.immobile_type;
        physbone.allow_collision = false.into();
        physbone.pull = curve(&|bone| bones[bone].numbers.pull);
        physbone.spring = curve(&|bone| bones[bone].numbers.liveliness);
        physbone.momentum = physbone.spring.clone();
        physbone.stiffness = curve(&|bone| bones[bone].numbers.stiffness);
        physbone.gravity = curve(&|bone| bones[bone].numbers.gravity);
        physbone.gravity_falloff = curve(&|bone| bones[bone].numbers.falloff);
        physbone.immobile = curve(&|bone| bones[bone].numbers.immobile);
        physbone.max_stretch = curve(&|bone| bones[bone].numbers.max_stretch);
        physbone.max_squish = curve(&|bone| bones[bone].numbers.max_squish);
        physbone.stretch_motion = curve(&|bone| bones[bone].numbers.stretch_motion);

        let limit = |bone: usize| match bones[bone].joint.limit {
            Limit::Cone { angle } => (LimitType::Angle, angle, 0.0),
            Limit::Hinge { angle } => (LimitType::Hinge, angle, 0.0),
            Limit::Spherical { pitch, yaw } => (LimitType::Polar, pitch, yaw),
            _ => (LimitType::None, 0.0, 0.0),
        };
        physbone.limit_type = limit(0).0;
        physbone.max_angle_x = curve(&|bone| limit(bone).1.into());
        physbone.max_angle_z = curve(&|bone| limit(bone).2.into());
        let angles = |bone: usize| <[f64; 3]>::from(self.nodes[bone].limit_rotation.to_euler(EulerRot::ZYX));
        physbone.limit_rotation = [2, 1, 0].map(|axis| curve(&|bone| angles(bone)[axis]));
        physbone
    }
}

/// A limit is the same on both sides of its centre, so a mirrored one also has axes that are a rotation.
fn limit_frame(bone: &Bone) -> DQuat {
    let y = bone.limit_center.normalize_or(DVec3::Y);
    let x = bone.limit_axis.reject_from_normalized(y);
    let x = if x.length() > 1e-3 { x.normalize() } else { y.any_orthonormal_vector() };
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}
