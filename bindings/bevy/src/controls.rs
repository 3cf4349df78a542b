//! Components that steer a frame: cuts, late poses and the budget.

use bevy_ecs::prelude::*;
use tassel::DetailBudget;

/// Insert it beside a [`Tassel`](crate::Tassel) in the frame whose pose does not continue the last one, as when the
/// avatar snaps into a seat. Its chains are carried along. The plugin removes it again.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
pub struct TasselCut;

/// Beside a [`Tassel`](crate::Tassel), it has [`ShowLatePoses`](crate::TasselSystems::ShowLatePoses) take in the bones
/// that were written after the step, such as a tracked head.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct TasselLatePose;

/// On one entity, such as the camera, it sets every avatar's level of detail on each frame, by the distance from there.
/// Without it, levels stay as they are.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TasselViewer {
    /// One that is out of range is logged, and changes no level.
    pub budget: DetailBudget,
}

impl TasselViewer {
    /// A viewer that spends `budget`.
    pub fn new(budget: DetailBudget) -> Self {
        Self { budget }
    }
}
