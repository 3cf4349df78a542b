//! A rig's constraints and twist, compiled.

use super::program::RigProgram;
use super::{ConstraintPlan, TwistPlan};
use crate::Result;
use crate::description::{Description, Twist};
use crate::rig::{Anatomy, Region, Slots};

#[derive(Debug)]
#[doc(hidden)]
pub struct Stage {
    pub constraints: ConstraintPlan,
    pub twists: TwistPlan,
    pub program: RigProgram,
    /// Whether it turns a node that swings, or that hangs between such nodes.
    pub flexible: bool,
}

#[doc(hidden)]
impl Stage {
    /// `None` if there is nothing to do.
    pub fn new(description: &Description, twists: &[Twist], anatomy: &Anatomy, slots: &Slots) -> Result<Option<Self>> {
        if description.constraints.is_empty() && twists.is_empty() {
            return Ok(None);
        }
        let swinging: Vec<bool> = anatomy.joints.of_node.iter().map(Option::is_some).collect();
        let constraints = ConstraintPlan::new(description, &description.constraints, &swinging)?;
        let twists = TwistPlan::new(description, twists)?;
        let program = RigProgram::compile(&constraints, &twists, &slots.of_node);
        let flexible = program.writes.iter().any(|&slot| slots.region(slot as usize) == Region::Chains);
        Ok(Some(Self { constraints, twists, program, flexible }))
    }
}
