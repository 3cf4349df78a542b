//! Flags that several commands share, and parsers that make a bad value a usage error.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use clap::Args;
use tassel::Settings;
use tassel::procedural::Chains;

use crate::model::{Idle, Model, SetupAndClip, Source};

/// Who is in a crowd.
#[derive(Args)]
pub struct ModelFlags {
    /// Avatar files, dealt round the crowd [default: the built-in avatar]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub setup_and_clip: SetupAndClip,
    /// Give the built-in avatar PhysBones instead of VRM springs
    #[arg(long, conflicts_with = "files")]
    physbones: bool,
    /// Make the built-in avatar's skirt a sheet, which keeps its legs inside
    #[arg(long, conflicts_with = "files")]
    sheets: bool,
    /// How many different built-in avatars to deal round the crowd
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "files", value_parser = whole(1..=10_000))]
    rigs: u64,
    /// Metres between avatars, which stand on a square grid
    #[arg(long, value_name = "METRES", default_value_t = 2.0, value_parser = number(0.0..=10_000.0))]
    pub spacing: f64,
}

impl ModelFlags {
    /// Loads every model and prints its warnings. A setup's `[world]` changes `settings`.
    pub fn load(&self, settings: Settings) -> Result<Vec<Rc<Model>>> {
        let chains = if self.physbones { Chains::PhysBones } else { Chains::Springs };
        let sources: Vec<Source> = if self.files.is_empty() {
            let built_in = if self.sheets { Source::built_in_with_sheets } else { Source::built_in };
            (0..self.rigs).map(|seed| built_in(seed, chains)).collect()
        } else {
            self.files.iter().map(|file| Source::read(file, false)).collect::<Result<_>>()?
        };
        Model::all(sources, &self.setup_and_clip, settings, Idle::Moves)
    }
}

pub fn whole(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
    }
}

pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// Any count but zero is good usage. Whether it fits is for the machine's memory to say.
pub fn avatars() -> impl Fn(&str) -> Result<u64, String> + Clone {
    whole(1..=u64::MAX)
}

/// A layer's time is an f32, which could not tell more frames than these apart.
pub fn frames(least: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    whole(least..=10_000_000)
}
