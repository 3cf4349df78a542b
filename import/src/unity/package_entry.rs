//! Picks the avatar out of a package, which may hold many prefabs.

use std::collections::BTreeMap;
use std::path::Path;

use tassel_model::message::{self, shortened};

use super::avatar;
use super::library::{Library, Store};
use super::package::Packed;
use super::prefab::Purpose;
use super::scene::{MAX_COST, Scene};
use crate::contents::Contents;
use crate::text::quoted;
use crate::{Error, Options, Result};

/// Each entry is expanded to be judged, until they have cost this much.
const MAX_TOTAL_COST: usize = 4 * MAX_COST;
const MAX_LISTED: usize = 50;
/// Most wanted first.
const EXTENSIONS: [&str; 3] = ["prefab", "unity", "fbx"];

struct Entry<'a> {
    /// Its extension's place in [`EXTENSIONS`].
    kind: usize,
    path: &'a str,
    guid: &'a str,
}

/// The chosen entry's guid, and what it holds.
pub(super) fn read<'a>(assets: &'a BTreeMap<String, Packed>, options: &Options) -> Result<(&'a str, Contents)> {
    let mut entries: Vec<Entry> = assets.iter().filter_map(|(guid, packed)| entry(guid, packed)).collect();
    entries.sort_by_key(|entry| (entry.kind, entry.path));
    if entries.is_empty() {
        return Err(Error::new("the package has no prefab, scene or FBX model (prefabs must be saved as text)"));
    }
    let mut library = Library::new(Store::Package(assets), options, Purpose::Skeleton);
    if let Some(wanted) = &options.package_entry {
        let path = |entry: &Entry| Path::new(entry.path).to_owned();
        let named = entries.iter().find(|entry| path(entry).ends_with(wanted));
        let named = named.or_else(|| entries.iter().find(|entry| path(entry).with_extension("").ends_with(wanted)));
        let missing = || Error::new(format!("the package has no {}; it has {}", quoted(wanted), listed(&entries)));
        let named = named.ok_or_else(missing)?;
        return Ok((named.guid, load(named, &mut library, &mut 0)?));
    }

    let mut best = None::<(_, &Entry, Contents)>;
    let mut errors = Vec::new();
    let mut cost = 0;
    let mut untried = 0;
    for (index, entry) in entries.iter().enumerate() {
        let is_settled = best
            .as_ref()
            .is_some_and(|(_, best, contents)| best.kind < entry.kind && !contents.description.physbones.is_empty());
        if is_settled {
            break;
        }
        if cost > MAX_TOTAL_COST || !library.has_room() {
            untried = entries.len() - index;
            break;
        }
        match load(entry, &mut library, &mut cost) {
            Ok(contents) => {
                let physbones = contents.description.physbones.len();
                let nodes = contents.description.nodes.len();
                let merit = (physbones, nodes > 0, EXTENSIONS.len() - entry.kind, nodes);
                if best.as_ref().is_none_or(|(most, ..)| merit > *most) {
                    best = Some((merit, entry, contents));
                }
            }
            Err(error) => errors.push(error),
        }
    }
    match best {
        // Without PhysBones, the damaged entry was probably the avatar.
        Some((_, chosen, mut contents)) if errors.is_empty() || !contents.description.physbones.is_empty() => {
            if entries.iter().filter(|entry| entry.kind <= chosen.kind).count() > 1 {
                let chosen = quoted(chosen.path);
                let all = listed(&entries);
                contents.warnings.insert(0, format!("{chosen} is loaded; for another, add #NAME to the path: {all}"));
            }
            contents.warnings.extend(errors.iter().map(|error| format!("an entry is damaged: {error}")));
            if untried > 0 {
                contents.warnings.push(format!("the package is large, so its last {untried} entries were not tried"));
            }
            contents.warnings.extend(binary_entries(assets));
            Ok((chosen.guid, contents))
        }
        _ => Err(errors.swap_remove(0)),
    }
}

/// A warning of the prefabs and scenes that were not saved as text, since the avatar may be one of them.
fn binary_entries(assets: &BTreeMap<String, Packed>) -> Option<String> {
    let is_binary =
        |packed: &&Packed| packed.asset.is_none() && [".prefab", ".unity"].iter().any(|end| packed.path.ends_with(end));
    let paths: Vec<&str> = assets.values().filter(is_binary).map(|packed| packed.path.as_str()).collect();
    (!paths.is_empty())
        .then(|| format!("these are not read, as they were not saved as text: {}", message::listed(paths)))
}

fn entry<'a>(guid: &'a str, packed: &'a Packed) -> Option<Entry<'a>> {
    let extension = Path::new(&packed.path).extension().filter(|_| packed.asset.is_some())?;
    let kind = EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))?;
    Some(Entry { kind, path: &packed.path, guid })
}

fn listed(entries: &[Entry]) -> String {
    let mut paths: Vec<String> =
        entries.iter().take(MAX_LISTED).map(|entry| format!("{:?}", shortened(entry.path))).collect();
    if entries.len() > MAX_LISTED {
        paths.push(format!("and {} more", entries.len() - MAX_LISTED));
    }
    paths.join(", ")
}

/// An error's place starts with the entry, so that its file can be the package.
fn load(entry: &Entry, library: &mut Library, cost: &mut usize) -> Result<Contents> {
    let mut load = || -> Result<Contents> {
        let (prefab, file) = library.source(entry.guid)?.map_err(Error::new)?;
        let scene = Scene::expand(prefab, file, library);
        *cost += scene.as_ref().map_or(MAX_COST, |scene| scene.cost);
        let contents = avatar::read(&scene?, library)?;
        *cost += contents.description.skin_joints.len();
        Ok(contents)
    };
    load().map_err(|error| {
        let Error { file, place, cause } = error.in_file(shortened(entry.path));
        let is_placed = place.starts_with(&file);
        Error::at(
            if place.is_empty() {
                file
            } else if is_placed {
                place
            } else {
                format!("{file}, {place}")
            },
            cause,
        )
    })
}
