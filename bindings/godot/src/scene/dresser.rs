//! Keeps a modifier's rig, and its link to the skeleton, in step with what they are made from.

use std::rc::Rc;

use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D, SpringBoneSimulator3D};
use godot::prelude::*;
use tassel::Rig;

use super::requests::Sources;
use crate::outfit::files::File;
use crate::outfit::recipe::{Base, Outfit, Recipe};
use crate::outfit::simulator;
use crate::skeleton::bones::Bones;
use crate::skeleton::link::Link;
use crate::skeleton::watcher::Watcher;

const BONE_SIGNALS: &[&str] = &["bone_list_changed", "rest_updated", "bone_enabled_changed", "show_rest_only_changed"];

pub struct Dresser {
    pub skeleton: Gd<Skeleton3D>,
    bone_watcher: Watcher,
    bone_version: u64,
    bones: Rc<Bones>,
    outfit: Option<Rc<Outfit>>,
    pub link: Option<Link>,
    /// The one that the chains come from, and the nodes that the rig's last nodes follow.
    pub simulator: Option<(Gd<SpringBoneSimulator3D>, Vec<Gd<Node3D>>)>,
    /// Whether what it is made from can change without a word, so that it must be looked at now and then.
    pub needs_polling: bool,
    pub warnings: Vec<String>,
}

impl Dresser {
    pub fn new(skeleton: Gd<Skeleton3D>) -> Self {
        Self {
            bone_watcher: Watcher::new(skeleton.clone().upcast(), BONE_SIGNALS),
            bone_version: 0,
            skeleton,
            bones: Rc::default(),
            outfit: None,
            link: None,
            simulator: None,
            needs_polling: false,
            warnings: Vec::new(),
        }
    }

    pub fn rig(&self) -> Option<&Rig> {
        self.outfit.as_ref()?.rig.as_ref()
    }

    /// Says whether the bones have changed, and then drops the link to the old ones.
    pub fn follow_bones(&mut self) -> bool {
        let version = self.skeleton.get_version();
        if !self.bone_watcher.take() && version == self.bone_version {
            return false;
        }
        self.bone_version = version;
        let bones = Bones::of(&self.skeleton);
        let have_changed = bones != *self.bones;
        if have_changed {
            self.bones = Rc::new(bones);
            self.link = None;
        }
        have_changed
    }

    /// Says whether there is a new link, or none any longer.
    pub fn dress(&mut self, sources: &Sources) -> bool {
        self.warnings.clear();
        self.simulator = None;
        let recipe = self.recipe(sources);
        let is_new = self.link.is_none() || recipe.as_ref() != self.outfit.as_ref().map(|outfit| &outfit.recipe);
        if is_new {
            self.outfit = recipe.map(Recipe::outfit);
            let is_own = self.outfit.as_ref().is_some_and(|outfit| outfit.recipe.is_of_own_bones());
            self.link = self.rig().map(|rig| Link::new(rig, &self.bones, is_own));
        }
        if let Some(outfit) = &self.outfit {
            let lack = self.link.as_ref().and_then(|link| link.warning.as_ref());
            self.warnings.extend(lack.map(|lack| format!("{}: {lack}", outfit.recipe.name())));
            self.warnings.extend_from_slice(&outfit.warnings);
        }
        is_new
    }

    fn recipe(&mut self, sources: &Sources) -> Option<Recipe> {
        let (source, setup) = (File::at(&sources.source), File::at(&sources.setup));
        self.needs_polling = source.is_none() || Engine::singleton().is_editor_hint();
        let base = if let Some(source) = source {
            if sources.simulator.is_some() {
                self.warnings.push("`simulator` is not used while `source` is set".into());
            }
            Base::File(source)
        } else if let Some(simulator) = sources.simulator.clone().or_else(|| self.simulator_beside()) {
            self.read_simulator(simulator)?
        } else if setup.is_some() {
            Base::Skeleton(self.bones.clone(), self.unit())
        } else {
            let cause = "it has no chains: set `source` or `setup`, or put an inactive SpringBoneSimulator3D beside it";
            self.warnings.push(cause.into());
            return None;
        };
        Some(Recipe { base, setup, sheets: sources.sheets, hands_on_springs: sources.hands_on_springs })
    }

    fn simulator_beside(&mut self) -> Option<Gd<SpringBoneSimulator3D>> {
        let children = self.skeleton.get_children();
        let simulators = children.iter_shared().filter_map(|child| child.try_cast::<SpringBoneSimulator3D>().ok());
        let mut inactive = simulators.filter(|simulator| !simulator.is_active());
        let first = inactive.next()?;
        if inactive.next().is_some() {
            let advice = "give each a modifier, and set `simulator`";
            self.warnings.push(format!("of several inactive simulators it takes only the first: {advice}"));
        }
        Some(first)
    }

    fn read_simulator(&mut self, simulator: Gd<SpringBoneSimulator3D>) -> Option<Base> {
        let fault = if !simulator.is_inside_tree() || simulator.get_skeleton().as_ref() != Some(&self.skeleton) {
            "the simulator belongs to another skeleton"
        } else if simulator.is_active() {
            "the simulator is active, and moves its bones itself: turn its `active` off"
        } else {
            let (chains, followed) = simulator::read(&simulator, &self.bones, self.unit());
            self.simulator = Some((simulator, followed));
            return Some(Base::Simulator(chains, self.bones.clone()));
        };
        self.warnings.push(fault.into());
        None
    }

    /// The metres in one of the skeleton's units. An importer converts a file's units by scaling a node.
    ///
    /// Only a power of ten that brings the skeleton nearer to a metre counts. Any other scale is the avatar's size, which
    /// may be animated, and must not compile a rig each time.
    fn unit(&self) -> f32 {
        let power_of_ten = |node: Gd<Node3D>| {
            let exact = node.get_scale().x.abs().log10();
            let power = exact.round();
            (power.abs() >= 2.0 || (power != 0.0 && (exact - power).abs() < 1e-3)).then_some(power)
        };
        let brings_nearer = |power: &f32| {
            let size = self.bones.extent().log10();
            (size + power).abs() < size.abs()
        };
        let upwards =
            std::iter::successors(Some(self.skeleton.clone().upcast()), |node: &Gd<Node3D>| node.get_parent_node_3d());
        upwards.filter_map(power_of_ten).find(brings_nearer).map_or(1.0, |power| 10_f32.powf(power))
    }

    /// Whether the simulator, or a node of it, has been freed, removed or turned on.
    pub fn has_lost_its_simulator(&self) -> bool {
        self.simulator.as_ref().is_some_and(|(simulator, followed)| {
            let is_there = |node: &Gd<Node3D>| node.is_instance_valid() && node.is_inside_tree();
            !simulator.is_instance_valid() || simulator.is_active() || !followed.iter().all(is_there)
        })
    }

    /// The other kinds of modifier that run before `modifier`.
    pub fn modifiers_before(&self, modifier: &Gd<SkeletonModifier3D>) -> Vec<Gd<SkeletonModifier3D>> {
        let children = self.skeleton.get_children_ex().include_internal(true).done();
        let modifiers = children.iter_shared().filter_map(|child| child.try_cast::<SkeletonModifier3D>().ok());
        modifiers
            .take_while(|other| other != modifier)
            .filter(|other| other.get_class() != modifier.get_class())
            .collect()
    }
}
