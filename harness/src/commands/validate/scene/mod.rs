//! The built-in crowd, which uses every feature of the library.

mod layers;
mod outfits;
mod roles;
mod script;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use anyhow::Result;
pub use script::Script;
use tassel::procedural::Chains;
use tassel::{Settings, Smoothing};

use crate::flags::Extras;
use crate::model::{Idle, Model, Source};

/// Over 5,000 chains.
pub const AVATARS: u64 = 180;
/// Near enough for hands to reach a neighbour's chains, in metres.
pub const SPACING: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// The built-in avatar as it is.
    Plain,
    /// With every setting of its force model, constraints and twist.
    Ornate,
    /// Ornate, with another body than its clips', and a layer in every playable.
    Layered,
    /// Without a clip, so that it falls asleep.
    Still,
}

/// Each kind in both force models, each with a seed of its own.
pub fn models(extras: &Extras) -> Result<Vec<Rc<Model>>> {
    let kinds = [Kind::Plain, Kind::Ornate, Kind::Layered, Kind::Plain, Kind::Ornate, Kind::Still];
    let variants = kinds.into_iter().flat_map(|kind| [(kind, Chains::Springs), (kind, Chains::PhysBones)]);
    let mut settings = Settings::default();
    // Few neighbours keep the reference quick, and make their lists overflow.
    (settings.smoothing, settings.max_neighbours) = (Smoothing::None, 2);
    let sources = (0..).zip(variants).map(|(seed, (kind, chains))| {
        let mut source = Source::built_in(seed, chains);
        source.name = format!("{kind:?} {chains:?} {seed}").to_lowercase();
        match kind {
            Kind::Plain => {}
            Kind::Ornate => outfits::adorn(&mut source.description),
            Kind::Layered => {
                outfits::adorn(&mut source.description);
                layers::reshape(&mut source.description);
                source.animator = layers::animator(&source.description);
            }
            Kind::Still => source.first_clip = None,
        }
        source
    });
    Model::all(sources.collect(), extras, settings, Idle::Stands)
}
