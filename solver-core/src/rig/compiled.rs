//! The rig: a description with all that is compiled from it.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use tassel_model::build;
use tassel_model::description::{Description, HandCollider};
use tassel_model::error::Result;
use tassel_model::identity::{ContentHash, loose_hash};
use tassel_model::{check, message};

use super::anatomy::Anatomy;
use super::bounds;
use super::chain_cells::ChainCells;
use super::cost::{self, RigCost, Work};
use super::emit::emit_program;
use super::hands::{Hands, check_global_colliders};
use super::modifiers::Modifiers;
use super::program::Program;
use super::skin::SkinProgram;
use super::state_layout::StateLayout;

/// A compiled description. It is immutable and cheap to clone, and is freed when its last clone and avatar are gone.
#[derive(Clone)]
pub struct Rig(Arc<Compiled>);

struct Compiled {
    description: Description,
    anatomy: Anatomy,
    program: Program,
    chain_cells: ChainCells,
    modifiers: Option<Arc<Modifiers>>,
    state: StateLayout,
    skin: SkinProgram,
    warnings: Vec<String>,

    cost: RigCost,
    work: Work,
    loose_hash: OnceLock<u64>,
    content_hash: OnceLock<ContentHash>,
    last_tuning: Mutex<Option<Weak<dyn Any + Send + Sync>>>,
}

impl Rig {
    /// Checks and compiles a description.
    ///
    /// # Errors
    /// An index out of range, a cycle of nodes or constraints, a number that is not finite, a spring joint that does
    /// not descend from the one before, a sheet whose strands cannot swing together, or a size past the limits.
    pub fn compile(description: &Description) -> Result<Self> {
        check::description(description)?;
        let mut warnings = Vec::new();
        let anatomy = Anatomy::new(description, &mut warnings)?;
        let program = emit_program(description, &anatomy);
        let modifiers = Modifiers::new(description, &description.twists, &anatomy, &program.slots)?.map(Arc::new);
        check_global_colliders(description, &mut warnings);
        let hands = Hands::new(&anatomy, &program, description.colliders.iter());
        let state = StateLayout::new(description, &program, modifiers.as_deref());
        let skin = if build::FULL {
            SkinProgram::new(&anatomy, &program, modifiers.as_deref(), &state)
        } else {
            SkinProgram::default()
        };
        let hand_reach = bounds::reach_of_hands(&anatomy, &program, &hands);
        let (cost, work) = cost::count(cost::Parts {
            description,
            anatomy: &anatomy,
            program: &program,
            modifiers: modifiers.as_deref(),
            state: &state,
            skin: &skin,
            hands: &hands,
            hand_reach,
        });
        Ok(Self(Arc::new(Compiled {
            description: description.clone(),
            chain_cells: ChainCells::new(&anatomy, &program),
            state,
            skin,
            modifiers,
            cost,
            work,
            anatomy,
            program,
            warnings: message::fold(warnings),

            loose_hash: OnceLock::new(),
            content_hash: OnceLock::new(),
            last_tuning: Mutex::default(),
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
        self.0.cost
    }

    /// Each bone that swings: its node, and its tail in that node's own space at rest.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (usize, [f32; 3])> + '_ {
        let tree = &self.0.anatomy.tree;
        self.0.anatomy.joints.list.iter().map(|joint| (joint.node, joint.local_tail(tree)))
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

    /// A hash of its skeleton and its dynamics, which is the same on every platform and in every release.
    ///
    /// It leaves out the bone map, skins, the T-pose and the fields `ignore_other_physbones`, `editor_only` and
    /// `global`, a spring's permissions, and sheets, so different rigs can share it. Snapshots know a rig by another
    /// hash, which leaves out nothing.
    pub fn hash(&self) -> u64 {
        *self.0.loose_hash.get_or_init(|| loose_hash(&self.0.description))
    }

    /// The unedited tuning that a world last made for it, which other worlds can share. Tunings are made from rigs,
    /// so this module does not name their type.
    pub(crate) fn last_tuning(&self) -> &Mutex<Option<Weak<dyn Any + Send + Sync>>> {
        &self.0.last_tuning
    }

    pub(super) fn modifiers(&self) -> Option<&Arc<Modifiers>> {
        self.0.modifiers.as_ref()
    }
}

/// What the host and the back ends read of a [`Rig`], and users do not.
pub trait RigExt {
    fn program(&self) -> &Program;
    fn anatomy(&self) -> &Anatomy;
    fn chain_cells(&self) -> &ChainCells;
    fn state_layout(&self) -> &StateLayout;
    fn skin(&self) -> &SkinProgram;
    fn work(&self) -> &Work;
    /// The same for all clones, and unique while one lives.
    fn identity(&self) -> usize;
    /// Identifies it in snapshots.
    fn content_hash(&self) -> ContentHash;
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
    fn chain_cells(&self) -> &ChainCells {
        &self.0.chain_cells
    }

    #[inline(always)]
    fn state_layout(&self) -> &StateLayout {
        &self.0.state
    }

    #[inline(always)]
    fn skin(&self) -> &SkinProgram {
        &self.0.skin
    }

    fn work(&self) -> &Work {
        &self.0.work
    }

    fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn content_hash(&self) -> ContentHash {
        *self.0.content_hash.get_or_init(|| ContentHash::of_description(&self.0.description))
    }
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Rig").field(&self.cost()).finish()
    }
}
