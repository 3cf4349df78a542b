//! Finds the bone that Godot's importer made of each node.
//!
//! The importer keeps the hierarchy and the order of siblings, but changes names: it replaces some characters, numbers
//! repeats, and gives a bone map's bones their profile's names. So names that can only mean one node are matched first,
//! and the rest by their place beside those.

use std::collections::{HashMap, HashSet};

use tassel::description::{Description, HumanBone};

use super::bones::Bones;
use super::hierarchy::Hierarchy;

/// Each node's bone. The bone of a node descends from those of its ancestors.
pub fn match_bones(description: &Description, nodes: &Hierarchy, bones: &Bones) -> Vec<Option<usize>> {
    let mut matcher = Matcher::new(description, nodes, bones);
    matcher.pair_unique_names();
    for &node in &nodes.order {
        matcher.pair_ancestors(node);
    }
    matcher.pair_humanoid(description);
    matcher.pair_descendants();
    matcher.without_strays()
}

struct Matcher<'a> {
    nodes: &'a Hierarchy,
    bones: Hierarchy,
    node_names: Vec<String>,
    bone_names: Vec<String>,
    /// By bone: whether a bone map may have named it, so that its name says nothing of its node's.
    is_renamed: Vec<bool>,
    /// By node: whether it is a skin's joint.
    is_joint: Vec<bool>,
    /// By node: whether it is a skin's joint, or above one. Of equal siblings, those are the ones that became bones.
    holds_joint: Vec<bool>,
    bone_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn new(description: &Description, nodes: &'a Hierarchy, bones: &Bones) -> Self {
        let bone_names: Vec<String> = bones.0.iter().map(|bone| plain(&bone.name)).collect();
        let node_names =
            without_unity_numbers(description.nodes.iter().map(|node| plain(&node.name)).collect(), &bone_names);
        let known: HashSet<&String> = node_names.iter().collect();
        let profile: HashSet<String> =
            HumanBone::ALL.iter().copied().map(profile_name).chain(["Root".into()]).collect();
        let has_profile = bone_names.iter().any(|name| profile.contains(name) && !known.contains(name));
        let is_renamed = |name| !known.contains(name) || (has_profile && profile.contains(name));

        let mut is_joint = vec![false; node_names.len()];
        description.skin_joints.iter().for_each(|joint| is_joint[joint.node] = true);
        let mut holds_joint = is_joint.clone();
        nodes.mark_ancestors(&mut holds_joint);
        Self {
            nodes,
            bones: bones.hierarchy(),
            is_renamed: bone_names.iter().map(is_renamed).collect(),
            is_joint,
            holds_joint,
            bone_of: vec![None; node_names.len()],
            is_taken: vec![false; bone_names.len()],
            node_names,
            bone_names,
        }
    }

    fn pair(&mut self, node: usize, bone: usize) {
        self.bone_of[node] = Some(bone);
        self.is_taken[bone] = true;
    }

    fn are_free(&self, node: usize, bone: usize) -> bool {
        self.bone_of[node].is_none() && !self.is_taken[bone]
    }

    /// Whether the bone has the node's name, with or without a number.
    fn is_named_after(&self, node: usize, bone: usize) -> bool {
        let suffix = self.bone_names[bone].strip_prefix(&self.node_names[node]);
        suffix.is_some_and(|suffix| suffix.chars().all(|character| character == '_' || character.is_ascii_digit()))
    }

    fn pair_unique_names(&mut self) {
        let (nodes, bones) = (unique(&self.node_names), unique(&self.bone_names));
        // The second "Hair" becomes "Hair_2", and may take that name from another node.
        let may_be_a_repeat = |name: &str| {
            let stem = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
            stem.is_some_and(|(stem, _)| nodes.get(stem) == Some(&None))
        };
        let pair = |(name, node): (&&str, &Option<usize>)| {
            let bone = (*bones.get(name)?).filter(|&bone| !self.is_renamed[bone] && !may_be_a_repeat(name))?;
            Some(((*node)?, bone))
        };
        let pairs: Vec<(usize, usize)> = nodes.iter().filter_map(pair).collect();
        pairs.into_iter().for_each(|(node, bone)| self.pair(node, bone));
    }

    fn pair_ancestors(&mut self, mut node: usize) {
        while let Some(parent) = self.nodes.parents[node]
            && let Some(bone) = self.bone_of[node].and_then(|bone| self.bones.parents[bone])
            && self.are_free(parent, bone)
            && (self.is_renamed[bone] || self.is_named_after(parent, bone))
        {
            self.pair(parent, bone);
            node = parent;
        }
    }

    /// Tips first: a user's bone map may differ from ours about a spine or a shoulder, but hardly about a hand.
    fn pair_humanoid(&mut self, description: &Description) {
        let mut humanoid: Vec<(HumanBone, usize)> = description.humanoid.iter().collect();
        humanoid.sort_by_key(|&(_, node)| std::cmp::Reverse(self.nodes.ancestors(node).count()));
        for (human, node) in humanoid {
            let name = profile_name(human);
            let bone = self.bone_names.iter().position(|other| *other == name);
            if let Some(bone) = bone.filter(|&bone| self.is_renamed[bone] && self.are_free(node, bone)) {
                self.pair(node, bone);
                self.pair_ancestors(node);
            }
        }
    }

    fn pair_descendants(&mut self) {
        let nodes = self.nodes;
        for bone in (0..self.bone_names.len()).filter(|&bone| self.bones.parents[bone].is_none()).collect::<Vec<_>>() {
            let candidates = nodes.order.iter().copied().filter(|&node| self.is_candidate(node, bone));
            if let Some(node) = candidates.min_by_key(|&node| !self.is_joint[node]) {
                self.pair(node, bone);
            }
        }
        for &parent in &nodes.order {
            let Some(parent_bone) = self.bone_of[parent] else { continue };
            let (children, mut bones) = (&nodes.children[parent], self.bones.children[parent_bone].clone());
            for &bone in &bones {
                let candidates = children.iter().copied().filter(|&node| self.is_candidate(node, bone));
                if let Some(node) = candidates.min_by_key(|&node| !self.holds_joint[node]) {
                    self.pair(node, bone);
                }
            }
            // What is left was renamed beyond our knowledge, and is known by its order if nothing is missing.
            bones.retain(|&bone| !self.is_taken[bone] && self.is_renamed[bone]);
            let is_left = |&node: &usize| self.bone_of[node].is_none() && self.holds_joint[node];
            let left: Vec<usize> = children.iter().copied().filter(is_left).collect();
            if left.len() == bones.len() {
                left.into_iter().zip(bones).for_each(|(node, bone)| self.pair(node, bone));
            }
        }
    }

    fn is_candidate(&self, node: usize, bone: usize) -> bool {
        self.are_free(node, bone) && self.is_named_after(node, bone)
    }

    /// Drops the bones that have a node's name, but hang elsewhere.
    fn without_strays(mut self) -> Vec<Option<usize>> {
        let mut nearest: Vec<Option<usize>> = vec![None; self.bone_of.len()];
        for &node in &self.nodes.order {
            let above = self.nodes.parents[node].and_then(|parent| nearest[parent]);
            let descends = |&bone: &usize| above.is_none_or(|above| self.bones.ancestors(bone).any(|up| up == above));
            self.bone_of[node] = self.bone_of[node].filter(descends);
            nearest[node] = self.bone_of[node].or(above);
        }
        self.bone_of
    }
}

/// A name without the characters that Godot forbids in bones or in nodes.
fn plain(name: &str) -> String {
    if name.is_empty() { "bone".into() } else { name.replace([':', '/', '.', '@', '%', '"'], "_") }
}

/// Unity calls the second "Ear" of a model "Ear 1", and Godot's bone is made from the model.
fn without_unity_numbers(names: Vec<String>, bones: &[String]) -> Vec<String> {
    let (known, bones): (HashSet<&str>, HashSet<&String>) =
        (names.iter().map(String::as_str).collect(), bones.iter().collect());
    let original = |name: &String| match name.rsplit_once(' ') {
        Some((stem, number)) if number.parse::<u32>().is_ok() && known.contains(stem) && !bones.contains(name) => {
            stem.into()
        }
        _ => name.clone(),
    };
    names.iter().map(original).collect()
}

/// `SkeletonProfileHumanoid` has VRM's names, with a capital.
fn profile_name(bone: HumanBone) -> String {
    let (first, rest) = bone.name().split_at(1);
    first.to_uppercase() + rest
}

/// Each name's index, or `None` where it repeats.
fn unique(names: &[String]) -> HashMap<&str, Option<usize>> {
    let mut indices = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        indices.entry(name.as_str()).and_modify(|first| *first = None).or_insert(Some(index));
    }
    indices
}
