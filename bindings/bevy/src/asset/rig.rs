//! The rig of a model's file, and its loader.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use tassel::Rig;
use tassel::import::{Options, load_bytes};

use super::buffers::embed_buffers;

/// The rig of a model, as its file has it. A [`TasselSource`](crate::TasselSource) makes an entity wear it.
///
/// Load it by type, from the path that the scene comes from and without a label:
/// `assets.load::<TasselRig>("avatar.glb")`.
///
/// Bevy gives a path with a `.meta` file, as is every path in `AssetMode::Processed`, only to the loader named there.
/// For such a model, put an empty file `avatar.glb.tassel` beside it, and load that.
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

/// Of an empty file that stands for the model whose name it extends.
const STUB_EXTENSION: &str = "tassel";

#[derive(TypePath)]
pub struct RigLoader;

impl AssetLoader for RigLoader {
    type Asset = TasselRig;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<TasselRig> {
        let (model, bytes) = read_model(reader, context).await?;
        let name = model.to_string();
        let options = Options::default();
        let bytes = embed_buffers(&model, &bytes, &options, context).await?.unwrap_or(bytes);
        let asset = load_bytes(&name, &bytes, &options)?;
        let rig = Rig::compile(&asset.description).map_err(|error| format!("{name}: {error}"))?;
        for warning in asset.warnings.iter().chain(rig.warnings()) {
            log::warn!("{name}: {warning}");
        }
        Ok(rig.into())
    }

    fn extensions(&self) -> &[&str] {
        &[STUB_EXTENSION]
    }
}

async fn read_model(reader: &mut dyn Reader, context: &mut LoadContext<'_>) -> Result<(AssetPath<'static>, Vec<u8>)> {
    let path = context.path().clone();
    if path.path().extension().is_some_and(|extension| extension == STUB_EXTENSION) {
        let model = AssetPath::from(path.path().with_extension("")).with_source(path.source().clone_owned());
        let bytes = context.read_asset_bytes(&model).await.map_err(|error| format!("{path}: {error}"))?;
        return Ok((model, bytes));
    }
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await.map_err(|error| format!("{path}: cannot be read: {error}"))?;
    Ok((path, bytes))
}
