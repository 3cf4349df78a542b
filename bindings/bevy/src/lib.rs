//! Swings the hair and clothes of glTF and VRM avatars in Bevy.
//!
//! Add [`TasselPlugin`] to the app, and a `TasselSource` to the entity that holds an avatar's scene: it names the
//! assets that the rig comes from. For a rig that is at hand, add a [`Tassel`]. All avatars are solved in one batch, after
//! animation and before transform propagation.

#[cfg(feature = "asset")]
mod asset;
mod avatar;
mod binding;
mod controls;
mod matching;
mod replay;
mod swing;
mod systems;
mod weights;
mod world;

#[cfg(feature = "asset")]
pub use asset::{TasselFailure, TasselRig, TasselSetup, TasselSource};
pub use avatar::{Tassel, TasselAvatar};
use bevy_app::{AnimationSystems, App, First, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use controls::{TasselCut, TasselLatePose, TasselViewer};
pub use replay::replay_frame;
pub use tassel;
use tassel::{CpuOptions, Settings};
pub use weights::TasselWeights;
pub use world::{TasselCheckpoint, TasselWorld};

/// Swings every scene that has a [`Tassel`] component. It needs Bevy's time and transform plugins, and for
/// assets its `AssetPlugin`, in any order. If it comes before that one, rigs can be loaded only from `Startup` on.
///
/// # Panics
/// When it is added, if a setting is out of its range.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TasselPlugin {
    /// The settings that the [`TasselWorld`] starts with.
    pub settings: Settings,
    /// The threads that it solves on.
    pub cpu: CpuOptions,
}

impl Plugin for TasselPlugin {
    fn build(&self, app: &mut App) {
        let world = tassel::World::on_cpu(self.settings, self.cpu.clone());
        let write_input = || {
            (binding::unbind, binding::bind, systems::write_poses, weights::write_weights, systems::choose_detail)
                .chain()
        };
        let sets = (TasselSystems::Solve, TasselSystems::ShowLatePoses).chain();
        // These are in no set, so that they still run while a condition holds the solver back.
        let end_frame = (swing::release, swing::repair_globals).chain();
        app.insert_resource(TasselWorld::new(world.unwrap_or_else(|error| panic!("TasselPlugin: {error}"))))
            .configure_sets(PostUpdate, sets.after(AnimationSystems).before(TransformSystems::Propagate))
            .add_systems(First, swing::restore.in_set(TasselSystems::Restore))
            .add_systems(PostUpdate, (write_input(), systems::solve).chain().in_set(TasselSystems::Solve))
            .add_systems(PostUpdate, systems::show_late_poses.in_set(TasselSystems::ShowLatePoses))
            .add_systems(PostUpdate, end_frame.after(TasselSystems::ShowLatePoses).before(TransformSystems::Propagate))
            .add_systems(replay::WriteInput, (swing::restore, write_input()).chain());
        #[cfg(feature = "asset")]
        asset::register(app);
    }

    /// The asset server may have been added after this plugin.
    #[cfg(feature = "asset")]
    fn finish(&self, app: &mut App) {
        asset::register(app);
    }
}

/// The plugin's systems, for ordering others around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TasselSystems {
    /// In `First`: gives swinging bones their animated `Transform` back, so that no result becomes input. It
    /// marks no change.
    Restore,
    /// In `PostUpdate`, after animation and before transform propagation: solves all avatars in one step.
    Solve,
    /// In `PostUpdate`, between `Solve` and propagation: for each avatar with a [`TasselLatePose`], runs constraints,
    /// twist and skinning again on the bones that were written since `Solve`. No tick sees that.
    ShowLatePoses,
}

#[cfg(all(doctest, feature = "asset", feature = "import"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
