//! Collects the choices, and warns of those that deserve a look.

use crate::tree::Tree;
use crate::{BoneMap, Choice, HumanBone};

#[derive(Default)]
pub(crate) struct Findings {
    pub bones: BoneMap,
    pub choices: Vec<Choice>,
    pub warnings: Vec<String>,
    /// Required bones whose names do not say what they are.
    by_place: Vec<(HumanBone, usize)>,
}

impl Findings {
    /// Maps `bone`, unless `node` plays another already. `place` says where the node lies.
    pub fn choose(&mut self, bone: HumanBone, node: usize, is_named: bool, place: &str) {
        if self.bones.bone_of(node).is_some() {
            return;
        }
        let evidence = if is_named { "by name and place" } else { "by place alone" };
        self.bones.insert(bone, node);
        self.choices.push(Choice { bone, node, reason: format!("{evidence}: {place}") });
        if !is_named && bone.is_required() {
            self.by_place.push((bone, node));
        }
    }

    /// `given` is the hierarchy of the file, which the search may have rearranged.
    pub fn review(&mut self, given: &Tree) {
        self.choices.sort_by_key(|choice| choice.bone);
        self.by_place.sort();
        if self.by_place.len() > 6 {
            let count = self.by_place.len();
            self.warnings.push(format!("{count} humanoid bones were found by place alone, as their names do not tell"));
        } else {
            for &(bone, node) in &self.by_place {
                let name = given.mention(node);
                let bone = bone.name();
                self.warnings.push(format!("{name} is taken for {bone} by its place: it is not a name for that bone"));
            }
        }
        let is_detached = |&(bone, node): &(HumanBone, usize)| {
            let mut ancestors = std::iter::successors(bone.parent(), |bone| bone.parent());
            ancestors.find_map(|bone| self.bones.get(bone)).is_some_and(|parent| !given.contains(parent, node))
        };
        let detached: Vec<&str> = self.bones.iter().filter(is_detached).map(|(bone, _)| bone.name()).collect();
        if !detached.is_empty() {
            let more = if detached.len() > 6 { format!(" and {} more", detached.len() - 6) } else { String::new() };
            self.warnings.push(format!(
                "some humanoid bones are not below the bone that they should follow, so under masks, or beside \
                 bones that are not humanoid, retargeted clips may pull the body apart: {}{more}",
                detached[..detached.len().min(6)].join(", ")
            ));
        }
    }
}
