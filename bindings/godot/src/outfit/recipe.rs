//! All that a rig is made from, and the rigs that are in use.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use tassel::description::{Description, find_sheets};
use tassel::{Rig, Transform};

use super::files::File;
use super::simulator::Chains;
use crate::skeleton::bones::Bones;

thread_local! {
    /// Avatars with equal recipes share a rig, which goes with the last of them.
    static IN_USE: RefCell<Vec<Weak<Outfit>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    File(File),
    Simulator(Chains, Rc<Bones>),
    /// The number is the metres in one of the skeleton's units.
    Skeleton(Rc<Bones>, f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub base: Base,
    pub setup: Option<File>,
    pub sheets: bool,
    pub hands_on_springs: bool,
}

pub struct Outfit {
    pub recipe: Recipe,
    /// `None` if it cannot be made. The warnings then say why.
    pub rig: Option<Rig>,
    pub warnings: Vec<String>,
}

impl Recipe {
    pub fn outfit(self) -> Rc<Outfit> {
        let known = IN_USE.with_borrow_mut(|outfits| {
            outfits.retain(|outfit| outfit.strong_count() > 0);
            outfits.iter().filter_map(Weak::upgrade).find(|outfit| outfit.recipe == self)
        });
        known.unwrap_or_else(|| {
            let mut warnings = Vec::new();
            let rig = self.compile(&mut warnings).map_err(|error| warnings.insert(0, error)).ok();
            let outfit = Rc::new(Outfit { recipe: self, rig, warnings });
            IN_USE.with_borrow_mut(|outfits| outfits.push(Rc::downgrade(&outfit)));
            outfit
        })
    }

    /// Whether the rig's first nodes are the skeleton's bones, in their order.
    pub fn is_of_own_bones(&self) -> bool {
        !matches!(self.base, Base::File(_))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        match (&self.base, &self.setup) {
            (Base::File(file), _) | (Base::Skeleton(..), Some(file)) => &file.path,
            (Base::Simulator(..), _) => "the simulator",
            (Base::Skeleton(..), None) => "the skeleton",
        }
    }

    fn compile(&self, warnings: &mut Vec<String>) -> Result<Rig, String> {
        let mut description = self.base.describe(warnings)?;
        let setup = self.setup.as_ref().map(|file| file.read_setup(&description));
        let is_refused = matches!(setup, Some(Err(_)));
        match setup {
            Some(Ok(setup)) => {
                description = setup.description;
                warnings.extend(setup.warnings);
            }
            Some(Err(error)) => warnings.insert(0, error),
            None => {}
        }
        let mut notes = Vec::new();
        if self.sheets {
            let report = find_sheets(&mut description);
            if description.sheets.is_empty() {
                notes.push("`sheets` is on, but no skirt, coat or cape was found".into());
            }
            notes.extend(report.notes);
        }
        if self.hands_on_springs {
            description.allow_hands_on_springs(true);
        }
        let rig = Rig::compile(&description).map_err(|error| format!("{}: {error}", self.name()))?;
        let is_inert = rig.joints().len() == 0 && description.constraints.is_empty() && description.twists.is_empty();
        if is_inert && !is_refused {
            notes.push("it has no chains, so nothing swings".into());
        }
        warnings.extend(notes.iter().chain(rig.warnings()).map(|note| format!("{}: {note}", self.name())));
        Ok(rig)
    }
}

impl Base {
    fn describe(&self, warnings: &mut Vec<String>) -> Result<Description, String> {
        match self {
            Self::File(file) => {
                let (description, found) = file.read_avatar()?;
                warnings.extend(found);
                Ok(description)
            }
            Self::Simulator(chains, bones) => {
                let mut description = bones.describe(chains.unit);
                for name in &chains.followers {
                    description.add_node(name, Some(bones.0.len()), Transform::IDENTITY);
                }
                description.springs.clone_from(&chains.springs);
                description.colliders.clone_from(&chains.colliders);
                warnings.extend(chains.warnings.iter().map(|warning| format!("the simulator: {warning}")));
                Ok(description)
            }
            Self::Skeleton(bones, scale) => Ok(bones.describe(*scale)),
        }
    }
}
