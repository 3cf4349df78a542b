//! The component that names an avatar's assets, and the one that says what is wrong with them.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use tassel::AvatarOptions;
use tassel::description::Permission;

use super::{TasselRig, TasselSetup};

/// Gives its entity a [`Tassel`](crate::Tassel) once its assets have loaded, and a new rig whenever they or its fields
/// change. Removing it takes that `Tassel` away.
///
/// Entities that ask for the same variant of a file share one rig, which is compiled on Bevy's task pools. Until a new
/// rig is ready, and if it fails, the entity keeps the one that it wears.
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct TasselSource {
    /// The model.
    pub rig: Handle<TasselRig>,
    /// A setup file, which is applied first.
    pub setup: Option<Handle<TasselSetup>>,
    /// Whether its skirts, coats and capes become sheets.
    pub sheets: bool,
    /// Whose hands may push and hold its VRM springs. `None` leaves that to the files.
    pub hands_on_springs: Option<Permission>,
    /// They are copied to a new `Tassel`, and again when they change. A reload leaves the `Tassel`'s as they are.
    pub options: AvatarOptions,
}

impl TasselSource {
    /// An avatar that wears `rig` as its file has it.
    pub fn new(rig: Handle<TasselRig>) -> Self {
        Self { rig, ..Self::default() }
    }

    /// This avatar with a setup file applied.
    #[must_use]
    pub fn with_setup(self, setup: Handle<TasselSetup>) -> Self {
        Self { setup: Some(setup), ..self }
    }

    /// This avatar with its skirts, coats and capes as sheets, which keep its legs inside.
    #[must_use]
    pub fn with_sheets(self) -> Self {
        Self { sheets: true, ..self }
    }

    /// This avatar with VRM springs that `hands` may push and hold: `true` for everyone's, or a [`Permission`].
    #[must_use]
    pub fn with_hands_on_springs(self, hands: impl Into<Permission>) -> Self {
        Self { hands_on_springs: Some(hands.into()), ..self }
    }
}

/// The plugin puts this beside a [`TasselSource`] for as long as its files, as they now stand, give no rig.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TasselFailure {
    /// The file, the place and the cause. It has been logged.
    pub message: String,
}
