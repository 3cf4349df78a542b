//! Balls that hold an avatar's chains and hands, whatever its layers, modifiers and chains make of an input pose.
//!
//! Both are centred on the *root*: the deepest node that does not swing and has all chains and hands below it. Below
//! it, no point is farther away than the path of bones to it is long, however they turn. So lengths add up and scales
//! multiply along each path, and the longest path gives the radius. Above it, the pose places the centre, and all that
//! layers and modifiers may change of that pose widens the balls.

use glam::{DVec3, DVec4, Vec3};
use tassel_animation::bind::distance;
use tassel_model::clip::Property;
use tassel_model::transform::Transform;

use super::anatomy::Anatomy;
use super::descendants::{Attached, BOUNDLESS, Descendant, Descendants, Path, largest_axis};
use super::hands::Hands;
use super::leeway::Leeway;
use super::modifiers::Modifiers;
use super::program::Program;
use super::rest_lengths::{Likeness, RestLengths, Tolerance};
use super::slots::{Region, Slots};
use crate::layout::{RowSettings, row_and_lane};

/// What an engine's rounding may do to a node's offset, in metres, and to its scale, as a share of that.
const ROUNDING: f32 = 2e-5;

/// Two balls with one centre, in the avatar's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub center: DVec3,
    /// The radius that holds every bone at its longest, with its own radius.
    pub chains: f64,
    /// The radius that holds every palm, finger and global collider.
    pub hands: f64,
    /// How far the input pose has carried the whole body from where it rests.
    pub travel: DVec3,
}

impl Bounds {
    /// These, widened until they hold `other` too.
    pub fn around(&self, other: &Self) -> Self {
        let apart = self.center.distance(other.center);
        Self { chains: self.chains.max(other.chains + apart), hands: self.hands.max(other.hands + apart), ..*self }
    }
}

/// The nodes that an avatar's bounds depend on.
#[derive(Debug, Default)]
pub struct BoundsWalk {
    /// The root, its parent, and so on to the top. Empty if the bounds are centred on the avatar's origin.
    above: Vec<Ancestor>,
    /// Those that matter only when the chains are not at rest come last.
    below: Descendants,
    /// How many of `below` matter with the chains at rest.
    always: usize,
    /// The slots whose translations carry the whole body, children first. Empty without hands.
    trunk: Vec<u32>,
    /// Of the nodes that matter with the chains at rest, but for the hips and those above them.
    rest_lengths: RestLengths,
    /// What is left of `below` when those have their rest lengths, and when they are off by rounding.
    folded: [Descendants; 2],
}

#[derive(Clone, Copy, Debug)]
struct Ancestor {
    slot: u32,
    /// Whether a constraint or a twist turns it, which it may do in any way.
    is_modified: bool,
}

/// A pose, as far as the host knows it.
pub struct KnownPose<'a> {
    pub slots: &'a Slots,
    pub input: &'a [Transform],
    /// By slot, or empty without an animation.
    pub leeways: &'a [Leeway],
    pub chains_at_rest: bool,
}

fn widen(reach: &mut Option<f64>, to: f32) {
    *reach = Some(reach.unwrap_or(0.0).max(to.into()).min((BOUNDLESS as f32).into()));
}

impl BoundsWalk {
    /// Without `settings`, bones have no radius and do not stretch.
    pub(super) fn new(
        anatomy: &Anatomy,
        program: &Program,
        hands: &Hands,
        settings: &[RowSettings],
        modifiers: Option<&Modifiers>,
    ) -> Self {
        let tree = &anatomy.tree;
        let slots = &program.slots;
        // The most stretch of a node's bone, and its radius in the node's units.
        let bone_of = |node: usize| {
            let (row, lane) = row_and_lane(program.cell_of_node[node]);
            settings.get(row).map_or((1.0, 0.0), |row| {
                let radius = row.radius.0[lane].max(row.head_radius.0[lane]);
                (row.stretch_range[1].0[lane], radius / tree.rest_size(node) as f32)
            })
        };
        let mut attached = vec![Attached::default(); tree.order.len()];
        let mut for_hands = vec![false; tree.order.len()];
        for (node, part) in hands.nodes.iter().copied().zip(&hands.parts) {
            let farthest = Vec3::from(part.start).length().max(Vec3::from(part.end).length());
            widen(&mut attached[node].hands, farthest + part.radius);
            tree.mark_upwards(node, &mut for_hands);
        }
        for joint in &anatomy.joints.list {
            let (stretch, thickness) = bone_of(joint.node);
            widen(&mut attached[joint.node].chains, Vec3::from(joint.endpoint).length() * stretch + thickness);
            // A spring may skip nodes, whose own bones have no radius.
            for &aim in &joint.aims {
                let size = tree.rest_size(aim) as f32;
                let is_child = tree.parents[aim] == Some(joint.node);
                let radius = if is_child { 0.0 } else { thickness * tree.rest_size(joint.node) as f32 / size };
                widen(&mut attached[aim].chains, radius);
            }
        }
        let is_in_chains = |node: usize| slots.region(slots.of_node[node] as usize) == Region::Chains;
        let mut matters = for_hands.clone();
        for &node in tree.order.iter().rev() {
            let Some(reach) = attached[node].chains else { continue };
            tree.mark_upwards(node, &mut matters);
            if let Some(parent) = tree.parents[node].filter(|_| is_in_chains(node)) {
                let rest = &slots.rest[slots.of_node[node] as usize];
                let (stretch, thickness) = bone_of(parent);
                let offset = Vec3::from(rest.translation).length() * stretch;
                widen(&mut attached[parent].chains, offset + (reach as f32 * largest_axis(rest)).max(thickness));
            }
        }

        let root = root(anatomy, hands);
        let nodes = root.map_or(&tree.order[..], |root| &tree.subtree(root)[1..]).iter().filter(|&&node| matters[node]);
        let (always, others): (Vec<usize>, Vec<usize>) =
            nodes.partition(|&&node| for_hands[node] || !is_in_chains(node));
        let mut path_of = vec![0; tree.order.len()];
        let mut below = Vec::with_capacity(always.len() + others.len());
        for &node in always.iter().chain(&others) {
            let (stretch, thickness) = tree.parents[node].map_or((1.0, 0.0), bone_of);
            let parent = tree.parents[node].map_or(0, |parent| path_of[parent]);
            below.push(Descendant { slot: slots.of_node[node], parent, stretch, thickness, attached: attached[node] });
            path_of[node] = below.len() as u32;
        }

        let mut is_modified = vec![false; tree.order.len()];
        modifiers.iter().flat_map(|all| &all.program.writes).for_each(|&slot| is_modified[slot as usize] = true);
        let above = root.into_iter().flat_map(|root| tree.upwards(root)).map(|node| slots.of_node[node]);
        // A chain whose root is a top node has no parent to be attached to.
        let is_top_level = |&node: &usize| tree.parents[node].is_none() && attached[node].chains.is_some();
        let mut walk = Self {
            above: above.map(|slot| Ancestor { slot, is_modified: is_modified[slot as usize] }).collect(),
            always: if others.iter().any(is_top_level) { below.len() } else { always.len() },
            below: Descendants { at_root: root.map_or(Attached::default(), |root| attached[root]), nodes: below },
            trunk: trunk(anatomy, hands).map(|node| slots.of_node[node]).collect(),
            ..Self::default()
        };
        walk.fold_rest(anatomy, slots);
        walk
    }

    /// Most poses only turn the bones below the hips, which changes no reach. So that is worked out here, once.
    fn fold_rest(&mut self, anatomy: &Anatomy, slots: &Slots) {
        let mut moves = vec![false; slots.nodes.len()];
        anatomy.hips.into_iter().for_each(|hips| anatomy.tree.mark_upwards(hips, &mut moves));
        let moves = |node: &Descendant| moves[slots.nodes[node.slot as usize] as usize];
        let tolerance_of = |node: &Descendant| {
            let slot = node.slot as usize;
            let parent = anatomy.tree.parents[slots.nodes[slot] as usize];
            let metre = 1.0 / parent.map_or(1.0, |parent| anatomy.tree.rest_size(parent)) as f32;
            let [translation, scale] =
                [metre, largest_axis(&slots.rest[slot])].map(|unit| ROUNDING * unit.clamp(1e-20, 1e20));
            Tolerance { slot, translation, scale }
        };
        let tolerances: Vec<Tolerance> =
            self.below.nodes[..self.always].iter().filter(|node| !moves(node)).map(tolerance_of).collect();
        let mut largest = slots.rest.clone();
        for &Tolerance { slot, translation, scale } in &tolerances {
            let local = &mut largest[slot];
            // Twice the tolerance covers the rounding of the test too.
            local.translation = local.translation.map(|number| number.abs() + 2.0 * translation);
            local.scale = local.scale.map(|number| number.abs() + 2.0 * scale);
        }
        self.rest_lengths = RestLengths::new(tolerances);
        self.folded = [&slots.rest, &largest].map(|pose| self.below.fold(self.always, pose, moves));
    }

    /// `paths` is scratch memory.
    #[inline(always)]
    pub fn bounds(&self, pose: &KnownPose, paths: &mut Vec<Path>) -> Bounds {
        // Room for the longest walk now spares a later frame an allocation.
        paths.resize(paths.len().max(self.below.nodes.len() + 1), Path::EMPTY);
        let is_plain = pose.chains_at_rest && pose.leeways.is_empty();
        let likeness = if is_plain { self.rest_lengths.compare(pose.slots, pose.input) } else { Likeness::Different };
        let (below, count) = match likeness {
            Likeness::Same => (&self.folded[0], self.folded[0].nodes.len()),
            Likeness::WithinTolerance => (&self.folded[1], self.folded[1].nodes.len()),
            Likeness::Different => {
                (&self.below, if pose.chains_at_rest { self.always } else { self.below.nodes.len() })
            }
        };
        self.around_root(pose, below.reach(count, pose.input, pose.leeways, paths))
    }

    fn around_root(&self, pose: &KnownPose, (chains, hands): (f64, f64)) -> Bounds {
        let (center, Path { length: slack, growth }) = self.place_root(pose);
        if !center.abs().cmplt(DVec3::splat(BOUNDLESS)).all() {
            return Bounds { center: DVec3::ZERO, chains: BOUNDLESS, hands: BOUNDLESS, travel: DVec3::ZERO };
        }
        let radius = |reach: f64| (reach * growth + slack).min(BOUNDLESS);
        Bounds { center, chains: radius(chains), hands: radius(hands), travel: self.travel(pose.slots, pose.input) }
    }

    /// As in [`Bounds`].
    #[inline]
    pub fn travel(&self, slots: &Slots, input: &[Transform]) -> DVec3 {
        let travel = self.trunk.iter().fold(DVec3::ZERO, |below, &slot| {
            let local = &input[slot as usize];
            let own = Vec3::from(local.translation) - Vec3::from(slots.rest[slot as usize].translation);
            own.as_dvec3() + if below == DVec3::ZERO { below } else { local.affine().transform_vector3(below) }
        });
        if travel.abs().cmplt(DVec3::splat(BOUNDLESS)).all() { travel } else { DVec3::ZERO }
    }

    /// A point of the avatar's space, and the path from there to the root.
    #[inline]
    fn place_root(&self, pose: &KnownPose) -> (DVec3, Path) {
        let mut center = DVec3::ZERO;
        let mut path = Path::EMPTY;
        for ancestor in &self.above {
            let slot = ancestor.slot as usize;
            let (translation, rotation, scale) = pose.input[slot].parts();
            let mut largest_scale = scale.abs().max_element();
            let mut slack = 0.0;
            // How far a turn may move a point, as a share of its distance from the node.
            let mut swing = if ancestor.is_modified { 2.0 } else { 0.0 };
            if let Some(leeway) = pose.leeways.get(slot) {
                let rest = pose.slots.rest[slot].parts();
                let apart =
                    |property, input: DVec3, rest: DVec3| distance(property, input.extend(0.0), rest.extend(0.0));
                largest_scale = leeway.scale.largest(largest_scale as f32);
                slack += leeway.scale.change(|| apart(Property::Scale, scale, rest.2)) * center.length();
                slack += leeway.translation.change(|| apart(Property::Translation, translation, rest.0));
                // A turn by θ moves a unit quaternion by 2 sin(θ/4), and a point by at most 2 sin(θ/2).
                let turn = || distance(Property::Rotation, DVec4::from(rotation), DVec4::from(rest.1));
                swing += 2.0 * leeway.rotation.change(turn);
            }
            let mut arm = rotation * (scale * center);
            if swing > 0.0 {
                slack += swing.min(1.0) * arm.length();
            }
            if swing >= 1.0 {
                // The ball around the node itself is then the smaller one.
                arm = DVec3::ZERO;
            }
            center = translation + arm;
            path.length = (path.length * largest_scale + slack).min(BOUNDLESS);
            path.growth = (path.growth * largest_scale).min(BOUNDLESS);
        }
        (center, path)
    }
}

/// `None` stands for the avatar's origin.
fn root(anatomy: &Anatomy, hands: &Hands) -> Option<usize> {
    let Anatomy { tree, joints, .. } = anatomy;
    let mut members = joints.list.iter().map(|joint| joint.node).chain(hands.nodes.iter().copied());
    let first = members.next()?;
    let common =
        members.try_fold(first, |common, node| tree.upwards(common).find(|&above| tree.contains(above, node)))?;
    tree.upwards(common).find(|&node| joints.drivers[node].is_none())
}

/// Where engines put root motion: the hips and all above them, or without hips the top node above the hands.
fn trunk(anatomy: &Anatomy, hands: &Hands) -> impl Iterator<Item = usize> {
    let lowest = hands.nodes.first().and_then(|&hand| anatomy.hips.or_else(|| anatomy.tree.upwards(hand).last()));
    lowest.into_iter().flat_map(|node| anatomy.tree.upwards(node))
}

/// The farthest from the avatar's origin that turning its arms can take `hands`.
pub(super) fn reach_of_hands(anatomy: &Anatomy, program: &Program, hands: &Hands) -> f64 {
    if hands.parts.is_empty() {
        return 0.0;
    }
    let slots = &program.slots;
    let rest = KnownPose { slots, input: &slots.rest, leeways: &[], chains_at_rest: true };
    let bounds = BoundsWalk::new(anatomy, program, hands, &[], None).bounds(&rest, &mut Vec::new());
    bounds.center.length() + bounds.hands
}
