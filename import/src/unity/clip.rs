//! The transform curves of an `AnimationClip`.
//!
//! A clip names its nodes by path and has no skeleton, so it is given one: an unnamed top node, which stands for the
//! avatar, and a node for each step of each path.

use std::collections::{BTreeMap, HashMap};

use tassel_model::clip::{Property, Track};
use tassel_model::description::{Description, MAX_DEPTH};
use tassel_model::transform::Transform;

use super::clip_curve::{Curve, Meaning};
use super::documents::Document;
use super::field::{Field, Reference};
use super::prefab::PHYSBONE_GUID;
use super::unread::Unread;
use crate::Result;
use crate::contents::Contents;
use crate::hierarchy::check_node_count;
use crate::text::quoted;

/// The class of an `AnimationClip`.
pub(super) const CLASS: u32 = 74;
/// The most keys that one file's curves may be sampled to.
const MAX_KEYS: usize = 1 << 22;

const LISTS: [(&str, Meaning); 4] = [
    ("m_RotationCurves", Meaning::Quaternion),
    ("m_EulerCurves", Meaning::Euler),
    ("m_PositionCurves", Meaning::Position),
    ("m_ScaleCurves", Meaning::Scale),
];

/// The settings that change how a clip plays unless they are 0.
const IGNORED_SETTINGS: [(&str, &str); 3] = [
    ("m_StartTime", "start time"),
    ("m_CycleOffset", "cycle offset"),
    ("m_HasAdditiveReferencePose", "additive reference pose"),
];

pub(super) fn read(documents: &[Document]) -> Result<Contents> {
    let mut reader = Reader { contents: Contents::default(), children: HashMap::new(), key_count: 0 };
    reader.contents.description.add_node("", None, Transform::IDENTITY);
    for document in documents.iter().filter(|document| document.class == CLASS) {
        reader.read_clip(Field::alone(&document.fields()?))?;
    }
    let Contents { description, animations, .. } = &mut reader.contents;
    rest_at_first_keys(description, animations.first().map_or(&[], |(_, tracks)| tracks));
    Ok(reader.contents)
}

struct Reader {
    contents: Contents,
    /// Each node, by its parent and name.
    children: HashMap<(usize, String), usize>,
    key_count: usize,
}

impl Reader {
    fn read_clip(&mut self, clip: Field) -> Result<()> {
        // It follows the transform curves in every version, so a file with it has them all.
        clip.require("m_FloatCurves")?;
        let stop = clip.get("m_AnimationClipSettings").and_then(|settings| settings.get("m_StopTime"));
        let stop = stop.map_or(Ok(0.0), Field::number)?;
        let mut tracks = BTreeMap::new();
        let mut repeats = 0;
        for (list, meaning) in LISTS {
            for entry in clip.list(list)? {
                let curve = entry.require("curve")?;
                let Some(keys) = Curve::read(curve, meaning, stop)? else { continue };
                self.key_count += keys.sampled_len();
                if self.key_count > MAX_KEYS {
                    return Err(curve.error(format!("the curves need more than {MAX_KEYS} keys")));
                }
                let track = keys.track(self.node(entry.require("path")?)?);
                if !track.values.as_flattened().iter().all(|value| value.is_finite()) {
                    return Err(curve.error("its slopes are too steep to stay finite"));
                }
                repeats += usize::from(tracks.insert((track.node, track.property), track).is_some());
            }
        }
        let name = clip.label("m_Name");
        let repeats =
            (repeats > 0).then(|| format!("{repeats} of its curves are left out, as later ones animate the same"));
        for omission in omissions(clip, tracks.is_empty())?.into_iter().chain(repeats) {
            self.contents.warnings.push(format!("clip {}: {omission}", quoted(name)));
        }
        self.contents.animations.push((name.into(), tracks.into_values().collect()));
        Ok(())
    }

    /// The node at `path`, made if it is new.
    fn node(&mut self, path: Field) -> Result<usize> {
        let text = path.value.text().ok_or_else(|| path.error("expected text"))?;
        let description = &mut self.contents.description;
        let mut node = 0;
        for (depth, name) in text.split('/').filter(|_| !text.is_empty()).enumerate() {
            if depth == MAX_DEPTH {
                return Err(path.error(format!("nodes are nested past the depth limit of {MAX_DEPTH}")));
            }
            let add = || description.add_node(name, Some(node), Transform::IDENTITY);
            node = *self.children.entry((node, name.into())).or_insert_with(add);
        }
        check_node_count(description.nodes.len()).map(|()| node)
    }
}

/// What the clip does to a skeleton, and is not played.
fn omissions(clip: Field, has_no_tracks: bool) -> Result<Vec<String>> {
    let mut omissions = Vec::new();
    let floats = clip.list("m_FloatCurves")?;
    let muscles: Vec<_> = floats.iter().filter(|curve| is_muscle(**curve)).collect();
    if let Some(first) = muscles.first() {
        let count = muscles.len();
        let example = quoted(first.label("attribute"));
        omissions.push(format!(
            "its {count} muscle curves, such as {example}, are left out: export the animation as FBX or glTF to play them"
        ));
    }
    if let count @ 1.. = clip.list("m_CompressedRotationCurves")?.len() {
        omissions.push(format!("its {count} compressed rotation curves are left out: save it without compression"));
    }
    let switches: Vec<_> = floats.iter().filter(|curve| affects_bones(**curve)).collect();
    if let Some(first) = switches.first() {
        let count = switches.len();
        let example = quoted(first.label("attribute"));
        omissions
            .push(format!("its {count} curves of objects, PhysBones or constraints, such as {example}, are left out"));
    }
    let settings = clip.map("m_AnimationClipSettings")?;
    for (key, name) in IGNORED_SETTINGS {
        if settings.and_then(|settings| settings.get(key)).map_or(Ok(0.0), Field::number)? != 0.0 {
            omissions.push(format!("its {name} is ignored"));
        }
    }
    if has_no_tracks && omissions.is_empty() {
        omissions.push("it has no transform curves, so it moves no node".into());
    }
    Ok(omissions)
}

/// Whether a curve of one number switches an object, or drives a transform or a component that moves bones.
fn affects_bones(curve: Field) -> bool {
    let Ok(class) = curve.label("classID").parse() else { return false };
    let script = match curve.get("script").map(Field::reference) {
        Some(Ok(Reference::External(id, guid))) => (guid, id),
        _ => ("", 0),
    };
    matches!(class, 1 | 4) || script.0 == PHYSBONE_GUID || Unread::identify(class, script).is_some()
}

/// An animator's curves are its muscles, its root and IK goals, and its parameters.
fn is_muscle(curve: Field) -> bool {
    const ANIMATOR: &str = "95";
    const MARKS: [&str; 14] = [
        "Front-Back",
        "Left-Right",
        "Down-Up",
        "Up-Down",
        "In-Out",
        " Stretch",
        "Spread",
        "Jaw Close",
        "RootT.",
        "RootQ.",
        "FootT.",
        "FootQ.",
        "HandT.",
        "HandQ.",
    ];
    curve.label("classID") == ANIMATOR && MARKS.iter().any(|mark| curve.label("attribute").contains(mark))
}

fn rest_at_first_keys(description: &mut Description, tracks: &[Track]) {
    for track in tracks {
        let Some([x, y, z, w]) = track.sample(0.0) else { continue };
        let rest = &mut description.nodes[track.node].rest;
        match track.property {
            Property::Translation => rest.translation = [x, y, z],
            Property::Rotation => rest.rotation = [x, y, z, w],
            Property::Scale => rest.scale = [x, y, z],
        }
    }
}
