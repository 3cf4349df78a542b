//! The component that a user adds, and the one that the plugin answers with.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use tassel::description::{Description, Permission, find_sheets};
use tassel::{AvatarId, AvatarOptions, Rig};

use crate::TasselWorld;

/// Makes the scene at or below this entity swing, as soon as it has spawned.
///
/// Clone it for each avatar that wears the same rig. Replacing it swaps the rig, and keeps the motion of what stays.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Tassel {
    /// Its nodes are matched to entities by their `Name` and their place in the hierarchy.
    pub rig: Rig,
    /// The avatar's own settings, such as its priority in a budget. They can change on any frame.
    pub options: AvatarOptions,
}

impl Tassel {
    /// An avatar that wears `rig`.
    pub fn new(rig: Rig) -> Self {
        Self { rig, options: AvatarOptions::default() }
    }

    /// Reads the springs of the file that the scene comes from, and logs its warnings. It blocks while it reads,
    /// and knows nothing of Bevy's asset paths. A `TasselSource` goes through the asset server.
    ///
    /// # Errors
    /// The file is missing or damaged.
    #[cfg(feature = "import")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let asset = tassel::import::load(&path)?;
        let rig = Rig::compile(&asset.description)?;
        for warning in asset.warnings.iter().chain(rig.warnings()) {
            log::warn!("{}: {warning}", path.as_ref().display());
        }
        Ok(Self::new(rig))
    }

    /// This avatar with VRM springs that `hands` may push and hold: `true` for everyone's, or a [`Permission`]. It
    /// compiles a new rig, so clone the result for each avatar.
    pub fn with_hands_on_springs(self, hands: impl Into<Permission>) -> Result<Self> {
        let mut description = self.rig.description().clone();
        description.allow_hands_on_springs(hands);
        Ok(Self { rig: Rig::compile(&description)?, ..self })
    }

    /// This avatar with its skirts, coats and capes as sheets, which keep its legs inside. It logs what it has found,
    /// and compiles a new rig, so clone the result for each avatar.
    pub fn with_sheets(self) -> Result<Self> {
        let mut description = self.rig.description().clone();
        add_sheets(&mut description);
        Ok(Self { rig: Rig::compile(&description)?, ..self })
    }
}

/// Makes sheets of skirts, coats and capes, and logs what it has found.
pub(crate) fn add_sheets(description: &mut Description) {
    let report = find_sheets(description);
    for found in &report.found {
        log::info!("sheet {:?}: {}", description.sheets[found.sheet].name, found.reason);
    }
    for note in report.notes.iter().chain(report.found.iter().flat_map(|found| &found.notes)) {
        log::warn!("{note}");
    }
}

/// The plugin puts this beside a [`Tassel`] once it has found the bones.
#[derive(Component, Debug)]
#[component(on_remove = leave_the_world, clone_behavior = Ignore)]
pub struct TasselAvatar {
    pub(crate) id: AvatarId,
    /// The rig whose nodes `bones` are of.
    pub(crate) rig: Rig,
    /// By node.
    pub(crate) bones: Vec<Option<Entity>>,
    /// The entity whose space the top nodes are in.
    pub(crate) space: Option<Entity>,
    /// Whether one of its entities has gone, as when a scene is reloaded.
    pub(crate) lost_a_bone: bool,
}

impl TasselAvatar {
    /// Its id in the [`TasselWorld`].
    pub fn id(&self) -> AvatarId {
        self.id
    }

    /// The entity of one of its rig's nodes.
    pub fn entity_of(&self, node: usize) -> Option<Entity> {
        *self.bones.get(node)?
    }
}

fn leave_the_world(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<TasselAvatar>(context.entity).map(TasselAvatar::id);
    if let (Some(id), Some(mut tassel)) = (id, world.get_resource_mut::<TasselWorld>())
        && tassel.owners.get(&id) == Some(&context.entity)
    {
        tassel.dismiss(id);
    }
}
