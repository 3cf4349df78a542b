//! One run over an avatar's joints, which gathers what each of them reads.

use glam::DAffine3;
use tassel_core::layout::{ColliderSource, ContactRecord, PassMode};
use tassel_core::rig::{Anatomy, Chain};

use super::attach;
use super::collide::Collisions;
use super::colliders::{ColliderIdentity, PlacedCollider, nearby_colliders};
use super::grab::Grab;
use super::history::History;
use super::input::{JointInput, PassInput, TailGoal};
use super::joint::JointState;
use super::push::Response;
use super::tick::tick;
use super::transforms::Transforms;
use crate::geometry::rounded;
use crate::shapes::PlacedShape;
use crate::skeleton::ModelTransform;

/// Runs the joints in `order`, and returns the history for the next pass.
pub fn run_pass(
    input: &PassInput,
    order: &[usize],
    before: &History,
    states: &mut [JointState],
    contacts: &mut Vec<ContactRecord>,
) -> History {
    let mut runner = Runner {
        input,
        transforms: Transforms::new(&input.anatomy().tree, input.skeleton),
        nearby: nearby_colliders(input),
        before,
        now: History::default(),
        contacts,
    };
    let grabs = Grab::all(input);
    let mut goals = vec![None; states.len()];
    for &joint in order {
        // A grab is solved when its first joint comes up, since only then is that joint's parent known.
        let from_here = &grabs[grabs.partition_point(|grab| grab.first_joint < joint)..];
        for grab in from_here.iter().take_while(|grab| grab.first_joint == joint) {
            grab.joints(input).for_each(|joint| states[joint].previous_goal = states[joint].goal);
            for goal in grab.goals(input, &mut runner.transforms, states) {
                goals[goal.joint] = Some(TailGoal {
                    tail: goal.tail,
                    movement: grab.movement(input, goal.joint),
                    is_firm: grab.operation.firm != 0,
                });
                states[goal.joint].goal = Some(goal.bend);
            }
        }
        runner.run_joint(joint, goals[joint], &mut states[joint]);
    }
    runner.now
}

struct Runner<'a> {
    input: &'a PassInput<'a>,
    transforms: Transforms<'a>,
    nearby: Vec<PlacedCollider>,
    before: &'a History,
    now: History,
    contacts: &'a mut Vec<ContactRecord>,
}

impl Runner<'_> {
    fn run_joint(&mut self, index: usize, goal: Option<TailGoal>, state: &mut JointState) {
        let anatomy = self.input.anatomy();
        let joint = &anatomy.joints.list[index];
        let parent = self.transforms.swung(anatomy.tree.parents[joint.node]);
        // Every pass finds the centre and the colliders, so that the next tick sees only their motion since this pass.
        let center_motion = self.center_motion(joint.chain);
        let colliders = self.place_colliders(joint.chain);

        let input = self.input.joint(index, &parent, center_motion, goal);
        match self.input.pass.mode {
            PassMode::Tick => {
                let mut collisions = self.collisions(joint.chain, colliders, &input);
                tick(&input, &mut collisions, state);
                self.record_contacts(joint.node, &collisions);
            }
            PassMode::Reset => attach::reset(&input, state),
            PassMode::Reattach => attach::reattach(&input, state),
            PassMode::Pause => attach::pause(&input, state),
            PassMode::Resume => attach::resume(&input, state),
            PassMode::Lead => unreachable!("a lead changes no state"),
        }
        let rotation = parent.rotation * state.rotation;
        self.transforms
            .set_joint(joint.node, ModelTransform { position: input.rest.head, rotation, stretch: state.stretch });
    }

    /// The motion of a chain's centre since the last pass.
    fn center_motion(&mut self, chain: Chain) -> DAffine3 {
        let description = self.input.context.avatar.rig.description();
        if !chain.has_center(description) {
            return DAffine3::IDENTITY;
        }
        let node = self.input.anatomy().cycles.node_ref(chain, chain.center_node(description));
        let now = self.transforms.read(node);
        self.now.centers.insert(node, now);
        now.affine() * self.before.centers.get(&node).unwrap_or(&now).affine().inverse()
    }

    /// The enabled colliders that `chain` lists, in its order.
    fn place_colliders(&mut self, chain: Chain) -> Vec<PlacedCollider> {
        let PassInput { context, skeleton, .. } = self.input;
        let rig = &context.avatar.rig;
        let has_history = self.input.pass.fresh_cores == 0;
        let mut colliders = Vec::new();
        for &index in chain.colliders(rig.description()) {
            let collider = context.avatar.edits.collider(rig, index);
            let node = self.input.anatomy().cycles.node_ref(chain, Some(collider.node));
            let transform = self.transforms.read(node);
            let matrix = skeleton.matrix_at(collider.node, &transform);
            let shape = PlacedShape::place(collider, &matrix, transform.rotation, skeleton.size(collider.node));
            self.now.cores.insert((index, node), shape.core());
            if collider.enabled && !collider.editor_only {
                let previous_core = self.before.cores.get(&(index, node)).filter(|_| has_history);
                colliders.push(PlacedCollider {
                    shape,
                    previous_core: previous_core.copied().unwrap_or(shape.core()),
                    tails_only: collider.bones_as_spheres,
                    identity: ColliderIdentity { source: ColliderSource::Rig, owner: index as u32, part: 0 },
                });
            }
        }
        colliders
    }

    /// Adds the nearby colliders that a joint's settings allow to its chain's own `colliders`.
    fn collisions(&self, chain: Chain, mut colliders: Vec<PlacedCollider>, joint: &JointInput) -> Collisions {
        let settings = joint.settings;
        colliders.extend(self.nearby.iter().filter(|collider| match collider.identity.source {
            ColliderSource::Rig => true,
            ColliderSource::World => settings.options.world_collision,
            _ if joint.goal.is_some_and(|goal| goal.is_firm) => false,
            ColliderSource::OwnHands => settings.hands.wearer,
            ColliderSource::OwnGlobal => {
                settings.hands.wearer && self.is_foreign(chain, collider.identity.part as usize)
            }
            ColliderSource::OtherHands | ColliderSource::OtherGlobal => settings.hands.others,
        }));
        let world = self.input.context.frame.settings;
        let response = Response {
            share: self.input.pass.contact_share.into(),
            slop: world.contact_slop.into(),
            largest_push: world.max_contact_push.into(),
        };
        Collisions { colliders, response, iterations: world.contact_passes, contacts: Vec::new() }
    }

    /// Whether `chain` neither lists one of the avatar's colliders nor carries it.
    fn is_foreign(&self, chain: Chain, collider: usize) -> bool {
        let description = self.input.context.avatar.rig.description();
        let Anatomy { tree, joints, .. } = self.input.anatomy();
        let mut carriers = tree.upwards(description.colliders[collider].node).filter_map(|node| joints.of_node[node]);
        !chain.colliders(description).contains(&collider) && carriers.all(|joint| joints.list[joint].chain != chain)
    }

    fn record_contacts(&mut self, node: usize, collisions: &Collisions) {
        let context = &self.input.context;
        if !context.frame.settings.contact_events {
            return;
        }
        for &(ColliderIdentity { source, owner, part }, point) in &collisions.contacts {
            let avatar = context.index as u32;
            self.contacts.push(ContactRecord {
                avatar,
                node: node as u32,
                kind: source,
                owner,
                part,
                point: rounded(point),
            });
        }
    }
}
