//! One walk over an avatar's joints: a tick, or a placing of the chains on the pose.

use glam::{DAffine3, DQuat, DVec3};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::layout::{ColliderSource, ContactRecord, GrabOp, NONE, PLAN_FRESH_CORES, Pass, PassMode};
use tassel_core::math::{SHORTEST_BONE, affine_to_f64};
use tassel_core::rig::{Chain, NodeRef, Rig, RigExt};

use crate::contact::Response;
use crate::force::Situation;
use crate::geometry::{Segment, arc, direction_or, perpendicular, rounded};
use crate::grab::{
    Hinge, Limb, {self},
};
use crate::hands::Hands;
use crate::limit::PlacedLimit;
use crate::motion::{JointState, Landmarks};
use crate::obstacle::Obstacle;
use crate::order::{path_to, reading};
use crate::settings::{Activity, Carry, JointSettings};
use crate::skeleton::{ModelTransform, Skeleton};
use crate::swing::Swing;

/// What all of an avatar's passes in a frame share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub index: usize,
    pub avatar: &'a Avatar,
    pub frame: &'a FrameInput<'a>,
    pub plan: &'a Plan,
    pub hands: &'a [Hands],
}

pub struct Walk<'a> {
    context: Context<'a>,
    rig: &'a Rig,
    pass: &'a Pass,
    skeleton: &'a Skeleton<'a>,
    settings: &'a [JointSettings],
    axis_frames: &'a [DQuat],
    nearby: Vec<Obstacle>,
    /// By node, once it is known.
    frames: Vec<Option<ModelTransform>>,
    /// By joint.
    goals: Vec<Option<DVec3>>,
    before: &'a Landmarks,
    now: Landmarks,
}

impl<'a> Walk<'a> {
    pub fn new(
        context: &Context<'a>,
        pass: &'a Pass,
        skeleton: &'a Skeleton<'a>,
        settings: &'a [JointSettings],
        axis_frames: &'a [DQuat],
        before: &'a Landmarks,
    ) -> Self {
        Self {
            context: *context,
            rig: &context.avatar.rig,
            pass,
            skeleton,
            settings,
            axis_frames,
            nearby: Obstacle::nearby(&context.plan.nearby[pass.nearby.range()], pass, context.hands),
            frames: vec![None; skeleton.matrices.len()],
            goals: vec![None; settings.len()],
            before,
            now: Landmarks::default(),
        }
    }

    pub fn run(mut self, order: &[usize], states: &mut [JointState], contacts: &mut Vec<ContactRecord>) -> Landmarks {
        let (rig, joints) = (self.rig, &self.rig.anatomy().joints);
        let held = |grab| Some((grab, path_to(rig, joints.of_node[held_node(rig, grab)]?)));
        let grabs: Vec<_> = self.context.plan.grabs[self.pass.grabs.range()].iter().filter_map(held).collect();
        for &joint in order {
            for (grab, path) in &grabs {
                if path.iter().find_map(|&node| joints.of_node[node]) == Some(joint) {
                    self.reach(grab, path, states);
                }
            }
            self.advance(joint, &mut states[joint], contacts);
        }
        self.now
    }

    /// A node's frame, or the avatar's own. All joints above it must have run.
    fn frame(&mut self, node: Option<usize>) -> ModelTransform {
        let tree = &self.rig.anatomy().tree;
        let upwards = || node.into_iter().flat_map(|node| tree.upwards(node));
        let mut frame = upwards().find_map(|node| self.frames[node]).unwrap_or(ModelTransform::ORIGIN);
        let missing: Vec<usize> = upwards().take_while(|&node| self.frames[node].is_none()).collect();
        for node in missing.into_iter().rev() {
            frame = self.skeleton.hang(node, &frame);
            self.frames[node] = Some(frame);
        }
        frame
    }

    fn read(&mut self, chain: Chain, node: Option<usize>) -> (NodeRef, ModelTransform) {
        let reading = reading(self.rig, chain, node);
        (reading, if reading.animated { self.skeleton.frame(reading.node as usize) } else { self.frame(node) })
    }

    /// The motion of a chain's centre, or of its root's parent, since the last pass.
    fn carrier_motion(&mut self, chain: Chain) -> DAffine3 {
        let node = chain.center_node(self.rig.description());
        if !chain.has_center(self.rig.description()) {
            return DAffine3::IDENTITY;
        }
        let (reading, now) = self.read(chain, node);
        self.now.carriers.insert(reading, now);
        now.affine() * self.before.carriers.get(&reading).unwrap_or(&now).affine().inverse()
    }

    /// What a joint of `chain` collides with, in order.
    fn obstacles(&mut self, chain: Chain, settings: &JointSettings) -> Vec<Obstacle> {
        let (rig, mut obstacles) = (self.rig, Vec::new());
        for &index in chain.colliders(rig.description()) {
            let collider = self.context.avatar.edits.collider(rig, index);
            let (reading, frame) = self.read(chain, Some(collider.node));
            let (matrix, size) = (self.skeleton.matrix_at(collider.node, &frame), self.skeleton.size(collider.node));
            let obstacle = Obstacle::own(index, collider, &matrix, frame.rotation, size);
            self.now.cores.insert((index, reading), obstacle.shape.core());
            let traced = self.context.plan.flags & PLAN_FRESH_CORES == 0;
            let old_core =
                *self.before.cores.get(&(index, reading)).filter(|_| traced).unwrap_or(&obstacle.shape.core());
            obstacles.extend(collider.enabled.then_some(Obstacle { old_core, ..obstacle }));
        }
        obstacles.extend(self.nearby.iter().filter(|obstacle| match obstacle.identity.0 {
            ColliderSource::World => settings.options.world_collision,
            ColliderSource::OwnHands => settings.hands.wearer,
            ColliderSource::OtherHands => settings.hands.others,
            ColliderSource::Rig => true,
        }));
        obstacles
    }

    /// A joint's limit, when its frame before it swings has the rotation `base`.
    fn limit(&self, joint: usize, base: DQuat) -> PlacedLimit {
        let (settings, node) = (&self.settings[joint], self.rig.anatomy().joints.list[joint].node);
        let frame = base * self.axis_frames[joint] * settings.limit_turn;
        PlacedLimit { limit: settings.limit, frame, handedness: self.skeleton.handedness(node) }
    }

    fn swings(&self, joint: usize, bone: DVec3) -> bool {
        self.settings[joint].activity == Activity::Swings && bone.length() > f64::from(SHORTEST_BONE) / 2.0
    }

    /// Gives goals to the joints on the `path` to a held bone.
    fn reach(&mut self, grab: &GrabOp, path: &[usize], states: &[JointState]) {
        let (anatomy, skeleton) = (self.rig.anatomy(), self.skeleton);
        let limb = |(index, &node): (usize, &usize)| {
            let joint = anatomy.joints.of_node[node];
            let bone = joint.map_or(DVec3::ZERO, |joint| skeleton.bone(&anatomy.joints.list[joint]));
            let span = path.get(index + 1).map_or(bone * f64::from(grab.fraction), |&next| skeleton.offset(next));
            let turning = joint.filter(|&joint| self.swings(joint, bone) && span.length() > SHORTEST_BONE.into());
            let hinge = turning.map(|joint| Hinge {
                joint,
                bone,
                present: states[joint].rotation,
                limit: self.limit(joint, DQuat::IDENTITY),
                stretch_range: self.settings[joint].stretch_range,
            });
            Limb { rotation: skeleton.local_rotation(node), span, hinge }
        };
        let limbs: Vec<Limb> = path.iter().enumerate().map(limb).collect();
        let palm = match grab.owner {
            NONE => DVec3::ZERO,
            owner => self.context.hands[owner as usize].part(grab.palm, self.pass.time.into()).core.at(0.5),
        };
        let (parent, hand) = (self.frame(anatomy.tree.parents[path[0]]), affine_to_f64(&grab.to_avatar));
        let root = skeleton.hang(path[0], &parent).position;
        for (joint, goal) in grab::goals(&limbs, root, parent.rotation, hand.transform_point3(palm)) {
            self.goals[joint] = Some(goal);
        }
    }

    fn advance(&mut self, index: usize, state: &mut JointState, contacts: &mut Vec<ContactRecord>) {
        let (anatomy, settings, mode) = (self.rig.anatomy(), &self.settings[index], self.pass.mode);
        let (joint, old) = (&anatomy.joints.list[index], *state);
        let parent = self.frame(anatomy.tree.parents[joint.node]);
        let (base, bone) = (self.skeleton.hang(joint.node, &parent), self.skeleton.bone(joint));
        let (carrier, obstacles) = (self.carrier_motion(joint.chain), self.obstacles(joint.chain, settings));
        let at = self.situation(index, &base, bone, &carrier, &old);

        let held =
            settings.activity == Activity::Holds || (settings.activity == Activity::Swings && mode.keeps_rotations());
        if mode == PassMode::Tick && self.swings(index, bone) {
            let mut swing = Swing::free(settings, &at, self.limit(index, base.rotation), old.slack);
            self.collide(joint.node, &mut swing, &obstacles, &old, contacts);
            let turn = arc(at.rest, swing.direction, base.rotation * perpendicular(bone.normalize()));
            state.rotation = (parent.rotation.inverse() * turn * base.rotation).normalize();
            (state.stretch, state.slack, state.tail) = (swing.stretch, swing.slack(), swing.bone().end);
        } else {
            if !held {
                (state.rotation, state.stretch, state.slack) = (self.skeleton.local_rotation(joint.node), 1.0, 0.0);
            }
            state.tail = base.position + parent.rotation * state.rotation * bone * state.stretch;
        }
        let rotation = parent.rotation * state.rotation;
        state.bone = state.tail - base.position;
        state.velocity = match mode {
            PassMode::Tick => state.tail - at.tail,
            PassMode::Reset => DVec3::ZERO,
            PassMode::Pause => rotation.inverse() * old.velocity,
            PassMode::Resume => rotation * old.velocity,
            PassMode::Reattach => old.velocity,
        };
        if mode == PassMode::Tick || mode == PassMode::Reset {
            let previous = if mode == PassMode::Tick { old } else { *state };
            (state.previous_rotation, state.previous_stretch) = (previous.rotation, previous.stretch);
        }
        self.frames[joint.node] = Some(ModelTransform { position: base.position, rotation, stretch: state.stretch });
    }

    /// Leaves the stored motion where it was in the world, except as far as a centre or immobility carries it.
    fn situation(
        &self,
        joint: usize,
        base: &ModelTransform,
        bone: DVec3,
        carrier: &DAffine3,
        old: &JointState,
    ) -> Situation {
        let (settings, pass) = (&self.settings[joint], self.pass);
        let (left_behind, from_world) = (affine_to_f64(&pass.from_last_tick), affine_to_f64(&pass.to_avatar));
        let (carried, share) = match settings.carry {
            Carry::WithNode(share) => (*carrier, share),
            Carry::WithTranslation(share) => (DAffine3::from_mat3(left_behind.matrix3), share),
        };
        let turn = |vector| left_behind.transform_vector3(vector).lerp(carried.transform_vector3(vector), share);
        Situation {
            sixtieths: self.context.frame.ticks.seconds_each * 60.0 * f64::from(pass.stride),
            head: base.position,
            rest: base.rotation * direction_or(bone, DVec3::Y),
            length: bone.length(),
            size: self.skeleton.size(self.rig.anatomy().joints.list[joint].node),
            tail: left_behind.transform_point3(old.tail).lerp(carried.transform_point3(old.tail), share),
            velocity: turn(old.velocity) * f64::from(pass.velocity_scale),
            bone: turn(old.bone),
            from_world: from_world.matrix3,
            wind: from_world.translation * f64::from(settings.options.wind_response),
            goal: self.goals[joint],
        }
    }

    fn collide(
        &self,
        node: usize,
        swing: &mut Swing,
        all: &[Obstacle],
        old: &JointState,
        contacts: &mut Vec<ContactRecord>,
    ) {
        let world = self.context.frame.settings;
        let response = Response {
            share: self.pass.contact_share.into(),
            slop: world.contact_slop.into(),
            most: world.max_contact_push.into(),
        };
        let old_bone = Segment { start: old.tail - old.bone, end: old.tail };
        for obstacle in (0..world.contact_passes).flat_map(|_| all) {
            if let Some(point) = swing.collide(obstacle, old_bone, response).filter(|_| world.contact_events) {
                let ((kind, owner, part), avatar) = (obstacle.identity, self.context.index as u32);
                contacts.push(ContactRecord { avatar, node: node as u32, kind, owner, part, point: rounded(point) });
            }
        }
    }
}

fn held_node(rig: &Rig, grab: &GrabOp) -> usize {
    rig.program().node_at(grab.cell as usize)
}
