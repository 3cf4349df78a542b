//! What an avatar publishes for chains to feel without listing it: its hands, and after them its global colliders.
//!
//! Back ends place both alike, as *parts*. An edit can make a collider global, so they belong to the tuning.

use std::sync::Arc;

use tassel_model::build;
use tassel_model::check::label;
use tassel_model::description::{Collider, Description, Hand, Permission};

use super::anatomy::{Anatomy, Chain};
use super::hierarchy::Hierarchy;
use super::part_rows::PartRows;
use super::program::Program;
use super::slots::Region;
use crate::layout::{HandOp, PackedShape, RowMasks, SHAPE_INSIDE, SHAPE_TAILS_ONLY, row_and_lane};
use crate::shapes::pack_shape;

/// Each global collider costs every chain near it a test, on other avatars too.
pub const MAX_GLOBAL_COLLIDERS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Hands {
    pub walk: Hierarchy,
    /// The left hand's, the right hand's, and then one for each of `globals`.
    pub parts: Vec<HandOp>,
    /// Each one's [`PackedShape::taper`].
    pub tapers: Vec<f32>,
    /// The same parts, as the CPU places them.
    pub rows: PartRows,
    /// The node of each part.
    pub nodes: Vec<usize>,
    /// The first part that is not the left hand's, and the first that is neither hand's.
    pub second_hand: usize,
    pub first_global: usize,
    /// `None` if there are none. The broad phase shares them.
    pub globals: Option<Arc<[GlobalCollider]>>,
    /// The regions of the input that the parts hang from, besides those that every tick reads.
    pub regions: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlobalCollider {
    /// Its index in the description.
    pub collider: usize,
    pub touches: Permission,
    /// Any of the `SHAPE_` flags.
    pub flags: u32,
}

/// Whether a collider is meant to be global, enabled or not.
pub(super) fn is_global(collider: &Collider) -> bool {
    (collider.global.wearer || collider.global.others) && !collider.editor_only
}

/// Whether a collider is one of the parts, if there is room for it.
pub(super) fn is_published(collider: &Collider) -> bool {
    is_global(collider) && collider.enabled && !is_endless(collider)
}

fn is_endless(collider: &Collider) -> bool {
    pack_shape(&collider.shape).with_flag(SHAPE_INSIDE, collider.inside).is_endless()
}

/// Warns of the global colliders that [`Hands`] leaves out.
pub(super) fn check_global_colliders(description: &Description, warnings: &mut Vec<String>) {
    let mut count = 0;
    for (index, collider) in description.colliders.iter().enumerate().filter(|(_, collider)| is_global(collider)) {
        build::assert_full();
        count += usize::from(collider.enabled && !is_endless(collider));
        let cause = if is_endless(collider) {
            "a plane or an inside cannot be global".to_owned()
        } else if collider.enabled && count > MAX_GLOBAL_COLLIDERS {
            format!("only {MAX_GLOBAL_COLLIDERS} colliders can be global at a time")
        } else {
            continue;
        };
        let name = label("collider", index, &collider.name);
        warnings.push(format!("{name}: {cause}, so it pushes only the chains that list it"));
    }
}

impl Hands {
    /// `colliders` are all of the avatar's, with its edits.
    pub(super) fn new<'a>(anatomy: &Anatomy, program: &Program, colliders: impl Iterator<Item = &'a Collider>) -> Self {
        if !build::FULL {
            return Self::default();
        }
        let Anatomy { tree, hands, .. } = anatomy;
        let slots = &program.slots;
        let pushes = |(_, collider): &(usize, &Collider)| is_published(collider);
        let globals: Vec<_> = colliders.enumerate().filter(pushes).take(MAX_GLOBAL_COLLIDERS).collect();
        let of_globals = globals.iter().map(|(_, collider)| (collider.node, collider.shape));
        let shapes: Vec<_> = hands.iter().map(|part| (part.node, part.shape)).chain(of_globals).collect();
        if shapes.is_empty() {
            return Self::default();
        }

        let mut is_wanted = vec![false; tree.order.len()];
        shapes.iter().for_each(|&(node, _)| tree.mark_upwards(node, &mut is_wanted));
        let walk = Hierarchy::new(tree, slots, &|node| is_wanted[node]);
        let parts = shapes.iter().map(|&(node, shape)| {
            let PackedShape { start, end, radius, .. } = pack_shape(&shape);
            HandOp { walk: walk.of_node[node], start, end, radius: radius / tree.rest_size(node) as f32 }
        });
        let global = |&(index, collider): &(usize, &Collider)| GlobalCollider {
            collider: index,
            touches: collider.global,
            flags: if collider.bones_as_spheres { SHAPE_TAILS_ONLY } else { 0 },
        };
        let regions = walk.walk.iter().map(|entry| slots.region(entry.slot as usize).bit());
        let parts: Vec<HandOp> = parts.collect();
        let tapers: Vec<f32> = shapes.iter().map(|(_, shape)| pack_shape(shape).taper).collect();
        let nodes: Vec<usize> = shapes.iter().map(|&(node, _)| node).collect();
        let second_hand = hands.iter().filter(|part| part.hand == Hand::Left).count();
        let groups = [0..second_hand, second_hand..hands.len(), hands.len()..parts.len()];
        Self {
            rows: PartRows::new(tree, slots, &parts, &tapers, &nodes, &groups),
            parts,
            tapers,
            nodes,
            second_hand,
            first_global: hands.len(),
            globals: (!globals.is_empty()).then(|| globals.iter().map(global).collect()),
            regions: regions.fold(Region::Hands.bit(), |all, region| all | region),
            walk,
        }
    }

    pub fn globals(&self) -> &[GlobalCollider] {
        self.globals.as_deref().unwrap_or_default()
    }

    /// Whether any part is for other avatars to feel.
    #[inline]
    pub fn touch_others(&self) -> bool {
        self.first_global > 0 || self.globals().iter().any(|global| global.touches.others)
    }

    /// For each global collider and then each row, the avatar's own lanes that it pushes as a hand.
    ///
    /// A chain that lists it is pushed by it already. One that carries it would meet it where it would be without
    /// the swing.
    pub(super) fn global_lanes(
        &self,
        description: &Description,
        anatomy: &Anatomy,
        program: &Program,
        masks: &[RowMasks],
    ) -> Vec<u32> {
        let joints = &anatomy.joints;
        let mut lanes = Vec::with_capacity(self.globals().len() * masks.len());
        for (global, &node) in self.globals().iter().zip(&self.nodes[self.first_global..]) {
            build::assert_full();
            let first = lanes.len();
            lanes.extend(masks.iter().map(|masks| masks.own_hands));
            let listing = joints.chains().filter(|chain| chain.colliders(description).contains(&global.collider));
            let carrying = anatomy.tree.upwards(node).filter_map(|node| Some(joints.list[joints.of_node[node]?].chain));
            let mut left_out: Vec<Chain> = listing.chain(carrying).collect();
            left_out.dedup();
            for joint in left_out.into_iter().flat_map(|chain| anatomy.joints_of(chain)) {
                let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
                lanes[first + row] &= !(1 << lane);
            }
        }
        lanes
    }
}
