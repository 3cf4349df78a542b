//! Turns an avatar's dynamics into what a VRM file can hold.
//!
//! ```
//! use tassel::procedural::{self, Chains};
//!
//! let mut description = procedural::avatar(0, Chains::PhysBones);
//! description.physbones.retain(|physbone| physbone.name == "Tail");
//! let fitted = tassel::fit::springs(&description)?;
//! assert!(fitted.description.physbones.is_empty());
//! for chain in &fitted.chains {
//!     println!("{}: {:.1}°", fitted.description.springs[chain.spring].name, chain.angle.to_degrees());
//! }
//! # Ok::<(), tassel::Error>(())
//! ```

mod bones;
mod correction;
mod forces;
mod goal;
mod least_squares;
mod line;
mod losses;
mod motions;
mod search;
mod sheets;
mod stand;
mod strands;
mod tapers;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use tassel_core::rig::RigExt;
use tassel_model::error::invalid;

use self::bones::Bones;
use self::line::Line;
use self::search::Fitter;
use self::strands::Strand;
use crate::description::Description;
use crate::{Result, Rig};

/// The most bones that are run for one avatar. Equal strands count once.
const MAX_WORK: usize = 2048;
/// What a strand costs apart from its bones, in bones.
const STRAND_WORK: usize = 3;

/// An avatar with VRM springs alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The avatar, without PhysBones, sheets and tapered capsules. Its nodes are unchanged.
    pub description: Description,
    /// How close each spring that was made from a PhysBone came. An avatar with thousands of different bones has
    /// springs that were not run. Those are missing here, and a loss says so.
    pub chains: Vec<FittedChain>,
    /// What VRM cannot hold, in sentences.
    pub losses: Vec<String>,
}

/// How close a fitted spring came to its PhysBone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedChain {
    /// An index into the fitted description's springs.
    pub spring: usize,
    /// An index into the original description's PhysBones.
    pub physbone: usize,
    /// The RMS angle between the two models' bones, in radians. It is measured in a dance that the spring was not
    /// fitted on, with limits and without colliders.
    pub angle: f32,
}

/// Replaces PhysBones with springs that are fitted by running both.
///
/// Each unbranched strand of a PhysBone becomes a spring, after the model's own. Colliders keep their indices. It runs
/// on the calling thread, and gives the same result every time.
///
/// # Errors
/// The description does not [compile](Rig::compile), or its springs would be past a rig's limits.
pub fn springs(description: &Description) -> Result<Fitted> {
    springs_within(description, MAX_WORK)
}

fn springs_within(description: &Description, work: usize) -> Result<Fitted> {
    let rig = Rig::compile(description)?;
    let strands = strands::strands(&rig);
    let mut bones = bones::bones(&rig);
    // What cannot be held is refused before the time is spent on it.
    let guessed = assemble(&rig, &strands, &bones);
    Rig::compile(&guessed).map_err(|error| invalid("the avatar as VRM springs", error.to_string()))?;

    let mut chains = Vec::new();
    let mut unfitted = Vec::new();
    let angles = fit_all(&rig, &strands, &mut bones, work)?;
    for (spring, (strand, angle)) in (description.springs.len()..).zip(strands.iter().zip(angles)) {
        match angle {
            Some(angle) => chains.push(FittedChain { spring, physbone: strand.physbone, angle }),
            None => unfitted.push(strand.physbone),
        }
    }
    let losses = losses::losses(&rig, &strands, &bones, &unfitted);
    Ok(Fitted { description: assemble(&rig, &strands, &bones), chains, losses })
}

/// Corrects the forces of each strand for which there is `work` left, and returns how close it came.
fn fit_all(rig: &Rig, strands: &[Strand], bones: &mut Bones, mut work: usize) -> Result<Vec<Option<f32>>> {
    let fitter = Fitter::new();
    let mut fits = BTreeMap::new();
    let mut angles = Vec::new();
    for strand in strands {
        let line = Line::new(rig, strand, bones);
        let cost = (STRAND_WORK + line.bones.len()) * if line.may_have_center { 2 } else { 1 };
        let fit = match fits.entry(line.key()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) if cost <= work => {
                work -= cost;
                place.insert(fitter.fit(&line)?)
            }
            Entry::Vacant(_) => {
                angles.push(None);
                continue;
            }
        };
        for (index, &node) in strand.nodes.iter().enumerate() {
            bones.entry(node).and_modify(|bone| {
                bone.forces = fit.correction.apply(index, bone);
                bone.has_center = fit.has_center;
            });
        }
        angles.push(Some(fit.angle));
    }
    Ok(angles)
}

fn assemble(rig: &Rig, strands: &[Strand], bones: &Bones) -> Description {
    let mut description = rig.description().clone();
    description.physbones.clear();
    description.springs = strands::springs(rig, strands, bones);
    for collider in &mut description.colliders {
        collider.global = false.into();
        collider.bones_as_spheres = false;
    }
    tapers::replace(&mut description, &rig.anatomy().tree.rest);
    sheets::dissolve(&mut description, rig);
    description
}
