//! The built-in crowd, which uses every feature of the library.

mod features;
mod layers;
mod run_time;
mod scenarios;
mod script;
mod sheets;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use anyhow::Result;
pub use script::Script;
use tassel::procedural::Chains;
use tassel::{Settings, Smoothing};

use crate::model::{Idle, Model, SetupAndClip, Source};

/// Over 5,000 chains.
pub const AVATARS: u64 = 180;
/// Near enough for hands to reach a neighbour's chains, in metres.
pub const SPACING: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// The built-in avatar as it is.
    Plain,
    /// With every setting of its force model, constraints and twist.
    AllFeatures,
    /// The same, with another body than its clips', and a layer in every playable.
    Layered,
    /// The built-in avatar with its skirt as a sheet.
    Sheet,
    /// With every setting too, tapered thighs, and a wide cape of uneven strands.
    AllSheets,
    /// Without a clip, so that it falls asleep.
    Still,
}

/// Each kind in both force models, each with a seed of its own.
pub fn models(setup_and_clip: &SetupAndClip) -> Result<Vec<Rc<Model>>> {
    let kinds = [Kind::Plain, Kind::AllFeatures, Kind::Layered, Kind::Sheet, Kind::AllSheets, Kind::Still];
    let variants = kinds.into_iter().flat_map(|kind| [(kind, Chains::Springs), (kind, Chains::PhysBones)]);
    let mut settings = Settings::default();
    // Few neighbours keep the reference quick, and make their lists overflow.
    settings.smoothing = Smoothing::None;
    settings.max_neighbours = 2;
    let sources = (0..).zip(variants).map(|(seed, (kind, chains))| {
        let has_sheets = matches!(kind, Kind::Sheet | Kind::AllSheets);
        let mut source = if has_sheets { Source::built_in_with_sheets } else { Source::built_in }(seed, chains);
        source.name = format!("{kind:?} {chains:?} {seed}").to_lowercase();
        match kind {
            Kind::Plain | Kind::Sheet => {}
            Kind::AllSheets => {
                sheets::add_cape(&mut source.description);
                features::add_all(&mut source.description);
                sheets::taper_thighs(&mut source.description);
            }
            Kind::AllFeatures => features::add_all(&mut source.description),
            Kind::Layered => {
                features::add_all(&mut source.description);
                layers::reshape(&mut source.description);
                source.animator = layers::animator(&source.description);
            }
            Kind::Still => source.first_clip = None,
        }
        source
    });
    Model::all(sources.collect(), setup_and_clip, settings, Idle::Stands)
}
