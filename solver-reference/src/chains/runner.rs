//! Gathers what each joint of a pass reads, and keeps what it leaves for the others.

use glam::DAffine3;
use tassel_core::layout::{ColliderSource, ContactRecord, PassMode};
use tassel_core::rig::{Anatomy, Chain, Joint, NodeRef};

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

pub struct Runner<'a> {
    pub input: &'a PassInput<'a>,
    pub transforms: Transforms<'a>,
    nearby: Vec<PlacedCollider>,
    grabs: Vec<Grab<'a>>,
    /// By joint.
    goals: Vec<Option<TailGoal>>,
    before: &'a History,
    pub now: History,
    contacts: &'a mut Vec<ContactRecord>,
}

impl<'a> Runner<'a> {
    pub fn new(input: &'a PassInput<'a>, before: &'a History, contacts: &'a mut Vec<ContactRecord>) -> Self {
        Self {
            input,
            transforms: Transforms::new(&input.anatomy().tree, input.skeleton),
            nearby: nearby_colliders(input),
            grabs: Grab::all(input),
            goals: vec![None; input.settings.len()],
            before,
            now: History::default(),
            contacts,
        }
    }

    pub fn run_joint(&mut self, index: usize, states: &mut [JointState]) {
        let (input, mut collisions) = self.begin_joint(index, states);
        let state = &mut states[index];
        match self.input.pass.mode {
            PassMode::Tick => tick(&input, &mut collisions, state),
            PassMode::Reset => attach::reset(&input, state),
            PassMode::Reattach => attach::reattach(&input, state),
            PassMode::Pause => attach::pause(&input, state),
            PassMode::Resume => attach::resume(&input, state),
            PassMode::Lead => unreachable!("a lead changes no state"),
        }
        state.calm_seconds = 0.0;
        self.end_joint(index, &input, &collisions, state);
    }

    /// Gathers what a joint reads. All joints above it must have run.
    pub fn begin_joint(&mut self, index: usize, states: &mut [JointState]) -> (JointInput<'a>, Collisions) {
        self.solve_grabs(index, states);
        let description = self.input.context.avatar.rig.description();
        let anatomy = self.input.anatomy();
        let Joint { node, chain, .. } = anatomy.joints.list[index];
        let parent = self.transforms.swung(anatomy.tree.parents[node]);
        // Every pass finds the centre and the colliders, so that the next tick sees only their motion since this pass.
        let center_motion = match chain.has_center(description) {
            true => self.motion_of(anatomy.cycles.node_ref(chain, chain.center_node(description))),
            false => DAffine3::IDENTITY,
        };
        let mut colliders = self.place_colliders(chain, chain.colliders(description));
        if let Some(sheet) = anatomy.sheets.of_node[node].map(|sheet| &description.sheets[sheet]) {
            // These push from one side only, and a test from both would hold a leg that got out.
            colliders.retain(|collider| !sheet.colliders.contains(&(collider.identity.owner as usize)));
        }
        let input = self.input.joint(index, &parent, center_motion, self.goals[index]);
        let collisions = self.collisions(chain, colliders, &input);
        (input, collisions)
    }

    /// Records a joint's contacts, and hangs its children from it.
    pub fn end_joint(&mut self, index: usize, input: &JointInput, collisions: &Collisions, state: &JointState) {
        let node = self.input.anatomy().joints.list[index].node;
        self.record_contacts(node, collisions);
        let rotation = input.rest.parent_rotation * state.rotation;
        self.transforms.set_joint(node, ModelTransform { position: input.rest.head, rotation, stretch: state.stretch });
    }

    /// A grab is solved when its first joint comes up, since only then is that joint's parent known.
    fn solve_grabs(&mut self, joint: usize, states: &mut [JointState]) {
        let input = self.input;
        let from_here = &self.grabs[self.grabs.partition_point(|grab| grab.first_joint < joint)..];
        for grab in from_here.iter().take_while(|grab| grab.first_joint == joint) {
            grab.joints(input).for_each(|joint| states[joint].previous_goal = states[joint].goal);
            for goal in grab.goals(input, &mut self.transforms, states) {
                self.goals[goal.joint] = Some(TailGoal {
                    tail: goal.tail,
                    movement: grab.movement(input, goal.joint),
                    is_firm: grab.operation.firm != 0,
                });
                states[goal.joint].goal = Some(goal.bend);
            }
        }
    }

    /// The motion of a centre since the last pass.
    pub fn motion_of(&mut self, node: NodeRef) -> DAffine3 {
        let now = self.transforms.read(node);
        self.now.centers.insert(node, now);
        now.affine() * self.before.centers.get(&node).unwrap_or(&now).affine().inverse()
    }

    /// The enabled ones of the `listed` colliders, as `chain` reads them.
    pub fn place_colliders(&mut self, chain: Chain, listed: &[usize]) -> Vec<PlacedCollider> {
        let PassInput { context, skeleton, .. } = self.input;
        let rig = &context.avatar.rig;
        let has_history = self.input.pass.fresh_cores == 0;
        let mut colliders = Vec::new();
        for &index in listed {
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
