//! Warns of what moves bones in Blender, and is not read.

use super::armature::Armature;
use super::file::{File, Record};

/// The bit of `Bone.flag` for a bone whose "Inherit Rotation" is off.
const HINGE: u64 = 1 << 9;
/// The lists in which the VRM add-on keeps the springs of VRM 0.x and of VRM 1.0.
const SPRING_LISTS: [&str; 2] = ["bone_groups", "springs"];

pub(super) fn warn(file: &File, armatures: &[Armature], warnings: &mut Vec<String>) {
    let objects: Vec<Record> = armatures.iter().map(|armature| armature.object).collect();
    let data: Vec<Record> = file.all("bArmature").collect();
    let owned = |owners: &[Record], name| owners.iter().flat_map(|&id| file.owned_by(id, name)).collect::<Vec<_>>();
    let is_hinged = |bone: &&Record| bone.integer("flag").is_ok_and(|flag| flag & HINGE != 0);
    let springs_in = |property: &Record| {
        let is_list = property.text("name").is_ok_and(|name| SPRING_LISTS.contains(&&*name));
        property.integer("len").ok().filter(|_| is_list).unwrap_or(0) as usize
    };
    let kinds = [
        ("Blender's constraints", owned(&objects, "bConstraint").len(), "bake them into the clips that you export"),
        ("Blender's drivers", owned(&objects, "ChannelDriver").len(), "bake them into the clips that you export"),
        (
            "the settings of bones that do not inherit rotation",
            owned(&data, "Bone").iter().filter(is_hinged).count(),
            "these bones turn with their parents",
        ),
        (
            "the VRM add-on's springs",
            owned(&data, "IDProperty").iter().map(springs_in).fold(0, usize::saturating_add),
            "export a VRM to swing them",
        ),
        // Last, since the error for a missing clip quotes the last warning.
        ("Blender's actions", file.all("bAction").count(), "export them as glTF or FBX to play them"),
    ];
    for (kind, count, advice) in kinds.into_iter().filter(|&(_, count, _)| count > 0) {
        warnings.push(format!("{kind} are not read, {count} in all: {advice}"));
    }
}
