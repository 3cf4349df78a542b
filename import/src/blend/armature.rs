//! The bones of one armature object.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::file::{File, Record};
use crate::hierarchy::check_node_count;
use crate::text::quoted;
use crate::{Error, Result};

pub(super) struct Armature<'a> {
    pub object: Record<'a>,
    pub bones: Vec<Bone<'a>>,
}

pub(super) struct Bone<'a> {
    pub name: Cow<'a, str>,
    pub parent: Option<usize>,
    /// In the object's space.
    pub rest: DAffine3,
    length: f64,
}

impl<'a> Armature<'a> {
    pub fn read(file: &'a File, object: Record<'a>, warnings: &mut Vec<String>) -> Result<Self> {
        let data = file.id(object.pointer("data")?).ok_or_else(|| object.error("its armature is missing"))?;
        if data.is("bArmature") {
            let at_rest = |bone: Record| Ok((bone.matrix("arm_mat")?, bone.floats::<1>("length")?[0]));
            return Ok(Self { object, bones: bones(file.owned_by(data, "Bone").collect(), at_rest)? });
        }
        let library = data.pointer("lib").ok().and_then(|address| library_path(file.id(address)?));
        let name = quoted(&object.id_name()?);
        let library = library.map_or_else(|| "another file".into(), |path| quoted(&path));
        let bones = bones(file.owned_by(object, "bPoseChannel").collect(), unposed)?;
        if bones.is_empty() || !bones.iter().all(|bone| bone.rest.inverse().is_finite()) {
            return Err(Error::at(name, format!("its bones are linked from {library}: load that file instead")));
        }
        warnings
            .push(format!("the bones of {name} are linked from {library}; they are read as last seen by this file"));
        Ok(Self { object, bones })
    }

    /// The frame that an object gets from each bone as its parent, by this object's address and the bone's name.
    pub fn tails(&self) -> impl Iterator<Item = ((u64, &str), DAffine3)> {
        let tail = |bone: &Bone| bone.rest * DAffine3::from_translation(DVec3::Y * bone.length);
        self.bones.iter().map(move |bone| ((self.object.address, &*bone.name), tail(bone)))
    }
}

/// A pose channel keeps its bone's posed frame and the change from rest, which together give the rest.
fn unposed(channel: Record) -> Result<(DAffine3, f64)> {
    let undo = channel.matrix("chan_mat")?.inverse();
    let rest = undo * channel.matrix("pose_mat")?;
    Ok((rest, undo.transform_point3(channel.floats("pose_tail")?.into()).distance(rest.translation)))
}

fn bones<'a>(records: Vec<Record<'a>>, shape: impl Fn(Record) -> Result<(DAffine3, f64)>) -> Result<Vec<Bone<'a>>> {
    check_node_count(records.len())?;
    let indices: HashMap<u64, usize> = records.iter().enumerate().map(|(index, bone)| (bone.address, index)).collect();
    let bone = |record: Record<'a>| {
        let parent = match record.pointer("parent")? {
            0 => None,
            address => Some(*indices.get(&address).ok_or_else(|| record.error("its parent is missing"))?),
        };
        let (rest, length) = shape(record)?;
        Ok(Bone { name: record.text("name")?, parent, rest, length })
    };
    records.into_iter().map(bone).collect()
}

/// The file that a `Library` links.
pub(super) fn library_path(library: Record) -> Option<String> {
    library.text("name").or_else(|_| library.text("filepath")).ok().map(|path| path.trim_start_matches("//").into())
}
