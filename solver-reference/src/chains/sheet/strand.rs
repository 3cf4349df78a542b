//! A strand at one depth, as its neighbours see it.

use glam::DVec3;

use crate::chains::constrain::Swing;

/// One that does not swing at this depth has only a head, which is its tip if it has ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strand {
    pub head: DVec3,
    /// From head to tail.
    pub bone: DVec3,
    /// The sum of its direction at rest and its direction now.
    pub heading: DVec3,
    pub length: f64,
    /// How far it stays from the inside colliders.
    pub margin: f64,
    /// Multiplies lengths that are given for the model at rest.
    pub size: f64,
    pub is_grabbed: bool,
}

impl Strand {
    pub fn swinging(swing: &Swing, thickness: f64) -> Self {
        let rest = &swing.input.rest;
        Self {
            head: rest.head,
            bone: swing.bone().span(),
            heading: rest.direction + swing.direction,
            length: rest.length * swing.stretch,
            margin: swing.input.settings.radius.max(thickness) * rest.size,
            size: rest.size,
            is_grabbed: swing.input.goal.is_some(),
        }
    }

    pub fn swings(&self) -> bool {
        self.length > 0.0
    }
}
