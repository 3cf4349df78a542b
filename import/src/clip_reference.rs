//! Clips named as `FILE` or `FILE#NAME`.

use std::path::{Path, PathBuf};

use tassel_model::clip::Clip;

use crate::source::split_reference;
use crate::suggest::nearest;
use crate::text::quoted;
use crate::{Asset, Error, Options, Result, load_with};

/// The most clips that a message lists.
const MAX_LISTED: usize = 100;

/// One clip of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedClip {
    /// The clip.
    pub clip: Clip,
    /// The warnings of its file, each starting with the file's path.
    pub warnings: Vec<String>,
    /// As [`Asset::files`].
    pub files: Vec<PathBuf>,
}

/// Reads the clip `FILE#NAME`, or the first clip of `FILE`. Both parts may themselves contain `#`.
///
/// The name is matched as by [`Asset::clip`]. If it is missing, the error lists the clips that the file has.
pub fn load_clip(reference: impl AsRef<Path>, options: &Options) -> Result<LoadedClip> {
    let (file, name) = split_reference(reference.as_ref());
    let asset = load_with(&file, options)?;
    Ok(LoadedClip {
        clip: choose(&asset, &file, name)?.clone(),
        warnings: warnings_of(&asset, &file),
        files: asset.files,
    })
}

impl Asset {
    /// The clip with this name. Failing that, `Walk` finds the one clip called `Armature|Walk`, as Blender names FBX
    /// takes, and a number counts clips from 0.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        let only_take = || {
            let mut takes = self.clips.iter().filter(|clip| clip.name.rsplit('|').next() == Some(name));
            takes.next().filter(|_| takes.next().is_none())
        };
        let named = self.clips.iter().find(|clip| clip.name == name);
        named.or_else(only_take).or_else(|| self.clips.get(name.parse::<usize>().ok()?))
    }
}

pub(crate) fn choose<'a>(asset: &'a Asset, file: &Path, name: Option<&str>) -> Result<&'a Clip> {
    let found = name.map_or(asset.clips.first(), |name| asset.clip(name));
    found.ok_or_else(|| Error::new(why_missing(asset, name.unwrap_or_default())).in_file(file.display()))
}

pub(crate) fn warnings_of(asset: &Asset, file: &Path) -> Vec<String> {
    asset.warnings.iter().map(|warning| format!("{}: {warning}", file.display())).collect()
}

fn why_missing(asset: &Asset, name: &str) -> String {
    if asset.clips.is_empty() {
        let wanted = if name.is_empty() { String::new() } else { format!(", so no {}", quoted(name)) };
        // A warning says so if a clip was left out.
        let hint = asset.warnings.last().map(|warning| format!(" ({warning})")).unwrap_or_default();
        return format!("the file has no clips{wanted}{hint}");
    }
    let describe = |(index, clip): (usize, &Clip)| match clip.name.as_str() {
        "" => format!("{index} (unnamed)"),
        name => quoted(name),
    };
    let mut listed: Vec<String> = asset.clips.iter().enumerate().take(MAX_LISTED).map(describe).collect();
    if asset.clips.len() > MAX_LISTED {
        listed.push(format!("and {} more", asset.clips.len() - MAX_LISTED));
    }
    let nearest = nearest(name, asset.clips.iter().map(|clip| clip.name.as_str()));
    let hint = nearest.map(|nearest| format!(" (the nearest is {})", quoted(nearest))).unwrap_or_default();
    format!("there is no clip {}{hint}; the file has {}", quoted(name), listed.join(", "))
}
