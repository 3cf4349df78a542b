//! A rig's constraints and twist, compiled.

use tassel_animation::constraints::Constraints;
use tassel_animation::program::ModifierProgram;
use tassel_animation::twists::Twists;
use tassel_model::build;
use tassel_model::description::{Description, Twist};
use tassel_model::error::Result;

use super::anatomy::Anatomy;
use super::departure::Departure;
use super::slots::{Region, Slots};

/// Constraints and twist, both as their rules read and as a program for the kernels.
#[derive(Debug)]
pub struct Modifiers {
    pub constraints: Constraints,
    pub twists: Twists,
    pub program: ModifierProgram,
    /// Whether it turns a node that swings, or that hangs between such nodes.
    pub departure: Departure,
}

impl Modifiers {
    /// `None` if there is nothing to do.
    pub(super) fn new(
        description: &Description,
        twists: &[Twist],
        anatomy: &Anatomy,
        slots: &Slots,
    ) -> Result<Option<Self>> {
        if description.constraints.is_empty() && twists.is_empty() {
            return Ok(None);
        }
        build::assert_full();
        let swinging: Vec<bool> = anatomy.joints.of_node.iter().map(Option::is_some).collect();
        let constraints = Constraints::new(description, &description.constraints, &swinging)?;
        let twists = Twists::new(description, twists)?;
        let program = ModifierProgram::compile(&constraints, &twists, &slots.of_node);
        let animated = program.writes.iter().any(|&slot| slots.region(slot as usize) == Region::Chains);
        let departure = Departure { animated, ..Departure::default() };
        Ok(Some(Self { constraints, twists, program, departure }))
    }
}
