//! A skeleton as it comes, from a file or built in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tassel::clip::Clip;
use tassel::description::Description;
use tassel::import::{self, Asset, Options};
use tassel::pose::Animator;
use tassel::procedural::{self, Chains};

pub struct Source {
    /// Stands for it in messages.
    pub name: String,
    pub description: Description,
    pub first_clip: Option<Clip>,
    /// What plays over the clip. A file has no layers of its own.
    pub animator: Animator,
    pub top_nodes: Vec<usize>,
    pub warnings: Vec<String>,
    /// Those on disk that it consists of.
    pub files: Vec<PathBuf>,
}

impl Source {
    pub fn read(file: &Path, detect: bool) -> Result<Self> {
        Ok(Self::of(file, &read_asset(file, detect)?))
    }

    pub fn of(file: &Path, asset: &Asset) -> Self {
        Self {
            name: file.display().to_string(),
            description: asset.description.clone(),
            first_clip: asset.clips.first().cloned(),
            animator: Animator::default(),
            top_nodes: asset.top_nodes.clone(),
            warnings: asset.warnings.clone(),
            files: asset.files.clone(),
        }
    }

    pub fn built_in_with_sheets(seed: u64, chains: Chains) -> Self {
        Self { description: procedural::avatar_with_sheets(seed, chains), ..Self::built_in(seed, chains) }
    }

    pub fn built_in(seed: u64, chains: Chains) -> Self {
        Self {
            name: format!("built-in avatar {seed}"),
            description: procedural::avatar(seed, chains),
            first_clip: Some(procedural::dance()),
            animator: Animator::default(),
            top_nodes: vec![0],
            warnings: Vec::new(),
            files: Vec::new(),
        }
    }
}

pub fn read_asset(file: &Path, detect: bool) -> Result<Asset> {
    let mut options = Options::default();
    options.detect = detect;
    Ok(import::load_with(file, &options)?)
}
