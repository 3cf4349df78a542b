//! A setup file, and its loader.

use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use tassel::description::Description;
use tassel::import::setup::Setup;

/// A setup file, which [`TasselSource::with_setup`](crate::TasselSource::with_setup) applies to a model. Load it by
/// type: `assets.load::<TasselSetup>("tail.toml")`. In `AssetMode::Processed`, its name must end in `.tassel.toml`.
///
/// It is checked when it is applied, so its errors show as a [`TasselFailure`](crate::TasselFailure). Its `[world]`,
/// layers, cues and clips are left out, each with a warning.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TasselSetup {
    name: Arc<str>,
    bytes: Arc<[u8]>,
}

impl TasselSetup {
    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes)
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn apply(&self, model: &Description) -> tassel::import::Result<Description> {
        let setup = Setup::parse_dynamics(&self.name, &self.bytes, model)?;
        setup.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(setup.description)
    }
}

#[derive(TypePath)]
pub struct SetupLoader;

impl AssetLoader for SetupLoader {
    type Asset = TasselSetup;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<TasselSetup> {
        let name = context.path().to_string();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|error| format!("{name}: cannot be read: {error}"))?;
        Ok(TasselSetup { name: name.into(), bytes: bytes.into() })
    }

    fn extensions(&self) -> &[&str] {
        &["tassel.toml"]
    }
}
