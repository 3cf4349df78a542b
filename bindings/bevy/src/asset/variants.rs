//! Compiles each variant of a model once, and again when its assets change.
//!
//! Bevy keeps one asset for a path whatever the loader's settings were, so variants are made here and not by a loader.

use std::collections::HashMap;

use bevy_asset::{AssetId, AssetServer, Assets, LoadState, UntypedAssetId};
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use tassel::Rig;
use tassel::description::Permission;

use super::{TasselRig, TasselSetup, TasselSource};
use crate::avatar::add_sheets;
use crate::binding::is_clone;

/// All of a [`TasselSource`] that decides its rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    model: AssetId<TasselRig>,
    setup: Option<AssetId<TasselSetup>>,
    sheets: bool,
    /// The wearer's, and those of others.
    hands: Option<[bool; 2]>,
}

impl Recipe {
    pub fn of(source: &TasselSource) -> Self {
        Self {
            model: source.rig.id(),
            setup: source.setup.as_ref().map(|setup| setup.id()),
            sheets: source.sheets,
            hands: source.hands_on_springs.map(|hands| [hands.wearer, hands.others]),
        }
    }
}

/// The variants that some entity asks for.
#[derive(Resource, Default)]
pub struct Variants(pub HashMap<Recipe, Variant>);

#[derive(Default)]
pub struct Variant {
    /// The last one that compiled. `None` while an asset is absent.
    pub rig: Option<Rig>,
    /// What the last attempt started from.
    inputs: Option<Inputs>,
    task: Option<Task<Result<Rig, String>>>,
    load_error: Option<String>,
    compile_error: Option<String>,
    is_wanted: bool,
}

#[derive(Clone)]
struct Inputs {
    model: Rig,
    setup: Option<TasselSetup>,
}

pub fn update_variants(
    mut variants: ResMut<Variants>,
    sources: Query<&TasselSource>,
    server: Res<AssetServer>,
    models: Res<Assets<TasselRig>>,
    setups: Res<Assets<TasselSetup>>,
) {
    for source in &sources {
        variants.0.entry(Recipe::of(source)).or_default().is_wanted = true;
    }
    variants.0.retain(|_, variant| std::mem::take(&mut variant.is_wanted));
    for (&recipe, variant) in &mut variants.0 {
        match Inputs::find(recipe, &models, &setups) {
            Some(inputs) => variant.follow(recipe, inputs, &server),
            None => *variant = Variant::default(),
        }
        variant.load_error =
            load_error(&server, recipe.model.untyped()).or_else(|| load_error(&server, recipe.setup?.untyped()));
    }
}

fn load_error(server: &AssetServer, id: UntypedAssetId) -> Option<String> {
    let LoadState::Failed(error) = server.load_state(id) else { return None };
    Some(error.to_string().trim_end().to_owned())
}

impl Variant {
    pub fn error(&self) -> Option<&str> {
        self.load_error.as_deref().or(self.compile_error.as_deref())
    }

    /// Whether an asset has not loaded yet, or has been removed.
    pub fn lacks_an_asset(&self) -> bool {
        self.rig.is_none() && self.inputs.is_none()
    }

    fn follow(&mut self, recipe: Recipe, inputs: Inputs, server: &AssetServer) {
        if recipe.setup.is_none() && !recipe.sheets && recipe.hands.is_none() {
            self.rig = Some(inputs.model);
            return;
        }
        if !self.inputs.as_ref().is_some_and(|last| last.is_clone_of(&inputs)) {
            self.inputs = Some(inputs.clone());
            let name = server.get_path(recipe.model).map_or("a rig".into(), |path| path.to_string());
            let pool = AsyncComputeTaskPool::get_or_init(TaskPool::default);
            // This drops a task that started from older assets, so its rig cannot arrive last.
            self.task = Some(pool.spawn(async move { inputs.compile(recipe, &name) }));
        }
        let Some(outcome) = self.task.as_mut().and_then(check_ready) else { return };
        self.task = None;
        match outcome {
            Ok(rig) => {
                self.rig = Some(rig);
                self.compile_error = None;
            }
            Err(error) => {
                log::error!("{error}");
                self.compile_error = Some(error);
            }
        }
    }
}

impl Inputs {
    fn find(recipe: Recipe, models: &Assets<TasselRig>, setups: &Assets<TasselSetup>) -> Option<Self> {
        let setup = match recipe.setup {
            Some(id) => Some(setups.get(id)?.clone()),
            None => None,
        };
        Some(Self { model: models.get(recipe.model)?.rig.clone(), setup })
    }

    fn is_clone_of(&self, other: &Self) -> bool {
        let mut setups = self.setup.iter().zip(&other.setup);
        is_clone(&self.model, &other.model) && setups.all(|(setup, other)| setup.is_clone_of(other))
    }

    fn compile(&self, recipe: Recipe, model_name: &str) -> Result<Rig, String> {
        let model = self.model.description();
        let (name, mut description) = match &self.setup {
            Some(setup) => {
                let description = setup.apply(model).map_err(|error| format!("{error} (applied to {model_name})"))?;
                (format!("{model_name} with {}", setup.name()), description)
            }
            None => (model_name.to_owned(), model.clone()),
        };
        if recipe.sheets {
            add_sheets(&mut description);
        }
        if let Some([wearer, others]) = recipe.hands {
            description.allow_hands_on_springs(Permission { wearer, others });
        }
        let rig = Rig::compile(&description).map_err(|error| format!("{name}: {error}"))?;
        for warning in rig.warnings().iter().filter(|warning| !self.model.warnings().contains(warning)) {
            log::warn!("{name}: {warning}");
        }
        Ok(rig)
    }
}
