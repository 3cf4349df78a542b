//! Keeps each entity's [`Tassel`] in step with its [`TasselSource`].

use bevy_ecs::prelude::*;
use tassel::{AvatarOptions, Rig};

use super::variants::{Recipe, Variants};
use super::{TasselFailure, TasselSource};
use crate::Tassel;
use crate::binding::is_clone;

/// What a source last gave its entity. Only what differs from this is written, so the user's own changes stay.
#[derive(Component, Clone, Debug)]
pub struct Given {
    recipe: Recipe,
    rig: Rig,
    options: AvatarOptions,
}

type Wearer<'a> = (Entity, &'a TasselSource, Option<&'a mut Tassel>, Option<&'a mut Given>, Option<&'a TasselFailure>);

pub fn dress(mut commands: Commands, variants: Res<Variants>, mut wearers: Query<Wearer>) {
    for (entity, source, tassel, given, failure) in &mut wearers {
        let recipe = Recipe::of(source);
        let Some(variant) = variants.0.get(&recipe) else { continue };
        let mut entity = commands.entity(entity);
        if variant.error() != failure.map(|failure| failure.message.as_str()) {
            match variant.error() {
                Some(message) => entity.try_insert(TasselFailure { message: message.into() }),
                None => entity.try_remove::<TasselFailure>(),
            };
        }
        let options = source.options;
        match (&variant.rig, tassel.zip(given)) {
            (None, None) => {}
            // The asset that it wears has been removed.
            (_, Some((tassel, given))) if given.recipe == recipe && variant.lacks_an_asset() => {
                take_back(&mut entity, Some(&tassel), &given);
            }
            (rig, Some((mut tassel, mut given))) => {
                if given.options != options {
                    given.options = options;
                    tassel.options = options;
                }
                let Some(rig) = rig else { continue };
                given.recipe = recipe;
                if !is_clone(&given.rig, rig) {
                    given.rig = rig.clone();
                    tassel.rig = rig.clone();
                }
            }
            (Some(rig), None) => {
                entity.try_insert((Tassel { rig: rig.clone(), options }, Given { recipe, rig: rig.clone(), options }));
            }
        }
    }
}

pub fn undress(
    mut commands: Commands,
    dressed: Query<(Entity, Option<&Tassel>, &Given), Without<TasselSource>>,
    failed: Query<Entity, (With<TasselFailure>, Without<TasselSource>)>,
) {
    for (entity, tassel, given) in &dressed {
        take_back(&mut commands.entity(entity), tassel, given);
    }
    for entity in &failed {
        commands.entity(entity).try_remove::<TasselFailure>();
    }
}

/// A `Tassel` with a rig of the user's own stays.
fn take_back(entity: &mut EntityCommands, tassel: Option<&Tassel>, given: &Given) {
    entity.try_remove::<Given>();
    if tassel.is_some_and(|tassel| is_clone(&tassel.rig, &given.rig)) {
        entity.try_remove::<Tassel>();
    }
}
