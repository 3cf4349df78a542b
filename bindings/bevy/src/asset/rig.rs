//! The rig of a model's file, and its loader.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use tassel::Rig;
use tassel::import::{Options, load_bytes};

use super::buffers::embed_buffers;

/// The rig of a model, as its file has it. A [`TasselSource`](crate::TasselSource) makes an entity wear it.
///
/// Load it by type, from the path that the scene comes from and without a label:
/// `assets.load::<TasselRig>("avatar.glb")`.
#[derive(Asset, TypePath, Clone, Debug)]
#[non_exhaustive]
pub struct TasselRig {
    /// The compiled skeleton and its dynamics.
    pub rig: Rig,
}

impl From<Rig> for TasselRig {
    fn from(rig: Rig) -> Self {
        Self { rig }
    }
}

#[derive(TypePath)]
pub struct RigLoader;

impl AssetLoader for RigLoader {
    type Asset = TasselRig;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<TasselRig> {
        let name = context.path().to_string();
        let options = Options::default();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|error| format!("{name}: cannot be read: {error}"))?;
        let bytes = embed_buffers(&bytes, &options, context).await?.unwrap_or(bytes);
        let asset = load_bytes(&name, &bytes, &options)?;
        let rig = Rig::compile(&asset.description).map_err(|error| format!("{name}: {error}"))?;
        for warning in asset.warnings.iter().chain(rig.warnings()) {
            log::warn!("{name}: {warning}");
        }
        Ok(rig.into())
    }
}
