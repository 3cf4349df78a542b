//! The rig: a description with all that is compiled from it.

use std::sync::{Arc, OnceLock};

use tassel_model::description::{Description, HandCollider};
use tassel_model::error::Result;
use tassel_model::identity::hash_description;
use tassel_model::transform::Transform;
use tassel_model::{check, message};

use super::anatomy::Anatomy;
use super::bounds;
use super::emit::emit_program;
use super::modifiers::Modifiers;
use super::program::Program;
use super::state_layout::StateLayout;

/// What a rig holds and what each avatar that wears it costs, for refusing one that is too heavy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigCost {
    /// All nodes.
    pub nodes: usize,
    /// Unbranched runs of joints.
    pub chains: usize,
    /// Bones that swing; a tail is not one.
    pub joints: usize,
    /// All colliders, disabled ones too.
    pub colliders: usize,
    /// Rows of sixteen joints in a tick. Time grows with this and with `collider_tests`.
    pub rows: usize,
    /// Tests of a row against a collider in a tick.
    pub collider_tests: usize,
    /// An avatar's state, outputs and poses on the CPU, without skinning matrices.
    pub bytes_per_avatar: usize,
}

/// A compiled description. It is immutable and cheap to clone, and is freed when its last clone and avatar are gone.
#[derive(Clone)]
pub struct Rig(Arc<Compiled>);

struct Compiled {
    description: Description,
    anatomy: Anatomy,
    program: Program,
    modifiers: Option<Arc<Modifiers>>,
    state: StateLayout,
    warnings: Vec<String>,
    bounds_root: Option<usize>,
    hand_reach: f64,
    hash: OnceLock<u64>,
}

impl Rig {
    /// Checks and compiles a description.
    ///
    /// # Errors
    /// An index out of range, a cycle of nodes or constraints, a number that is not finite, a spring joint that does
    /// not descend from the one before, or a size past the limits.
    pub fn compile(description: &Description) -> Result<Self> {
        check::description(description)?;
        let mut warnings = Vec::new();
        let anatomy = Anatomy::new(description, &mut warnings)?;
        let program = emit_program(description, &anatomy);
        let modifiers = Modifiers::new(description, &description.twists, &anatomy, &program.slots)?.map(Arc::new);
        let bounds_root = bounds::root(&anatomy);
        Ok(Self(Arc::new(Compiled {
            description: description.clone(),
            state: StateLayout::new(description, &program, modifiers.as_deref()),
            modifiers,
            hand_reach: bounds::reach_of_hands(&anatomy, bounds_root),
            anatomy,
            program,
            warnings: message::fold(warnings),
            bounds_root,
            hash: OnceLock::new(),
        })))
    }

    /// What it was compiled from.
    pub fn description(&self) -> &Description {
        &self.0.description
    }

    /// Where its motion may differ from what the author expects.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Its size, and what an avatar costs.
    pub fn cost(&self) -> RigCost {
        let Compiled { description, anatomy, program, state, .. } = &*self.0;
        let poses = 2 * description.nodes.len() + program.involved.len();
        RigCost {
            nodes: description.nodes.len(),
            chains: anatomy.joints.runs(),
            joints: anatomy.joints.list.len(),
            colliders: description.colliders.len(),
            rows: program.rows.len(),
            collider_tests: program.rows.iter().map(|row| row.tests.range().len()).sum(),
            bytes_per_avatar: 4 * (state.words + state.output_words) + poses * size_of::<Transform>(),
        }
    }

    /// Each bone that swings: its node, and its tail in that node's own space at rest.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (usize, [f32; 3])> + '_ {
        let tree = &self.0.anatomy.tree;
        self.0.anatomy.joints.list.iter().map(|joint| {
            let local = tree.rest[joint.node].matrix3.inverse() * joint.rest_bone(tree);
            (joint.node, if local.is_finite() { local.as_vec3().to_array() } else { joint.endpoint })
        })
    }

    /// The PhysBone that swings a node, or else its nearest ancestor that swings.
    pub fn physbone_of(&self, node: usize) -> Option<usize> {
        let joints = &self.0.anatomy.joints;
        let driver = joints.drivers.get(node).copied().flatten()?;
        joints.list[driver].chain.physbone()
    }

    /// How many nodes each PhysBone covers, which is what VRChat counts for its limits.
    pub fn physbone_transforms(&self) -> &[usize] {
        &self.0.anatomy.joints.covered
    }

    /// How many bones each PhysBone would swing on its own. VRChat counts a collision check for each of them and each
    /// collider that the PhysBone lists.
    pub fn physbone_bones(&self) -> &[usize] {
        &self.0.anatomy.joints.aiming
    }

    /// Its palms and fingers: the left hand's, then the right's.
    pub fn hand_colliders(&self) -> &[HandCollider] {
        &self.0.anatomy.hands
    }

    /// Identifies its description in snapshots. It is the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| hash_description(&self.0.description))
    }

    pub(super) fn modifiers(&self) -> Option<&Arc<Modifiers>> {
        self.0.modifiers.as_ref()
    }

    /// The node that its bounds are centred on; the avatar's origin if `None`.
    pub(crate) fn bounds_root(&self) -> Option<usize> {
        self.0.bounds_root
    }

    /// The farthest that a hand collider reaches from that node, in metres.
    pub(crate) fn hand_reach(&self) -> f64 {
        self.0.hand_reach
    }
}

/// What the host and the back ends read of a [`Rig`], and users do not.
pub trait RigExt {
    fn program(&self) -> &Program;
    fn anatomy(&self) -> &Anatomy;
    fn state_layout(&self) -> &StateLayout;
    /// The same for all clones, and unique while one lives.
    fn identity(&self) -> usize;
}

impl RigExt for Rig {
    #[inline(always)]
    fn program(&self) -> &Program {
        &self.0.program
    }

    #[inline(always)]
    fn anatomy(&self) -> &Anatomy {
        &self.0.anatomy
    }

    #[inline(always)]
    fn state_layout(&self) -> &StateLayout {
        &self.0.state
    }

    fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Rig").field(&self.cost()).finish()
    }
}
