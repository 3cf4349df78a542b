//! Finds the skirts, coats and capes among a description's chains.
//!
//! The search reads the model at rest. `strands` cuts the chains into strands, and `bands` keeps those that hang
//! from the trunk. `layers` links them round the body, and `rows` cuts each layer at its openings and judges it.
//! Then `inside` chooses each sheet's colliders, and `legs` adds those that are missing.

mod bands;
#[allow(missing_docs, reason = "users do not see it")]
pub mod body;
mod drape;
mod faults;
mod inside;
mod joints;
mod layers;
mod legs;
mod names;
mod order;
mod polar;
mod report;
mod rows;
mod search;
mod strands;
mod surface;
mod survey;
#[cfg(test)]
mod tests;
#[allow(missing_docs, reason = "users do not see it")]
pub mod tree;

pub use faults::{StrandFault, first_strand_fault};
pub use order::{Disorder, disorders};
pub use report::{FoundSheet, PassedOver, SheetReport};
pub use search::{MAX_PANELS, find_sheet_colliders, find_sheets};
