//! The prefabs and models that a file can refer to by guid. Each is read once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tassel_model::check::MAX_SKIN_JOINTS;
use tassel_model::message::shortened;

use super::model_meta::ModelMeta;
use super::package::Packed;
use super::prefab::{self, Prefab, Purpose};
use super::yaml::estimated_values;
use super::{documents, project};
use crate::source::read_file;
use crate::text::decode_lines;
use crate::{Error, Format, Options, Result};

/// The most values in all the prefabs, models and `.meta` files that one load reads.
const MAX_TOTAL_VALUES: usize = 3 * prefab::MAX_VALUES;

/// A source with its file's name, or why there is none.
pub(super) type Found = std::result::Result<(Rc<Prefab>, String), String>;

pub(super) enum Store<'a> {
    /// The folder of the file being loaded, and its index once a guid has been asked for.
    Disk(&'a Path, OnceCell<HashMap<String, PathBuf>>),
    Package(&'a BTreeMap<String, Packed>),
    /// The file is in memory.
    Nothing,
}

/// An asset's bytes, or its `.meta` file's.
pub(super) struct Stored<'a> {
    pub name: String,
    /// `None` if it is absent or of no use.
    pub bytes: Option<Cow<'a, [u8]>>,
}

pub(super) struct Library<'a> {
    store: Store<'a>,
    options: &'a Options,
    purpose: Purpose,
    sources: HashMap<String, Result<Found>>,
    metas: HashMap<String, Result<Rc<ModelMeta>>>,
    values: usize,
    /// How many more bones the skins of all its files may list.
    pub bones_left: usize,
}

impl<'a> Library<'a> {
    pub fn new(store: Store<'a>, options: &'a Options, purpose: Purpose) -> Self {
        Self {
            store,
            options,
            purpose,
            sources: HashMap::new(),
            metas: HashMap::new(),
            values: 0,
            bones_left: MAX_SKIN_JOINTS,
        }
    }

    /// The prefab or model with this guid. An error means that it was found, and is damaged.
    pub fn source(&mut self, guid: &str) -> Result<Found> {
        if !self.sources.contains_key(guid) {
            let found = self.read_source(guid);
            self.sources.insert(guid.into(), found);
        }
        self.sources[guid].clone()
    }

    /// The `.meta` file of the model with this guid. It is empty if there is none.
    pub fn meta(&mut self, guid: &str) -> Result<Rc<ModelMeta>> {
        if !self.metas.contains_key(guid) {
            let meta = self.read_meta(guid).map(Rc::new);
            self.metas.insert(guid.into(), meta);
        }
        self.metas[guid].clone()
    }

    /// Whether it can still read a file of the largest size.
    pub fn has_room(&self) -> bool {
        self.values + prefab::MAX_VALUES <= MAX_TOTAL_VALUES
    }

    fn read_source(&mut self, guid: &str) -> Result<Found> {
        let Some(Stored { name: path, bytes }) = self.stored(guid, false)? else {
            return Ok(Err(match self.store {
                Store::Disk(..) => "no .meta file in the project, or in this file's folder and below, has it".into(),
                Store::Package(_) => "it is not in the package".into(),
                Store::Nothing => "a file in memory cannot refer to others".into(),
            }));
        };
        // Every instance and every warning has a copy of the name.
        let name = shortened(&path).into_owned();
        let Some(bytes) = bytes else { return Ok(Err(format!("{name} is absent, or neither a text prefab nor FBX"))) };
        let prefab = match Format::of(&bytes) {
            Ok(Format::Unity) => self.read_prefab(&decode_lines(&bytes)),
            #[cfg(feature = "fbx")]
            Ok(Format::Fbx) => self.read_model(&bytes, &path, guid),
            #[cfg(not(feature = "fbx"))]
            Ok(Format::Fbx) => return Ok(Err(format!("{name}: {}", Format::Fbx.why_left_out()))),
            Ok(format) => return Ok(Err(format!("{name} is a {format} file; only prefabs and FBX are followed"))),
            Err(error) => return Ok(Err(error.in_file(name).to_string())),
        };
        Ok(Ok((Rc::new(prefab.map_err(|error| error.in_file(&name))?), name)))
    }

    fn read_prefab(&mut self, text: &str) -> Result<Prefab> {
        let documents = documents::split(text)?;
        self.spend(prefab::values(&documents).min(prefab::MAX_VALUES))?;
        Prefab::read(&documents, self.purpose, &mut self.bones_left)
    }

    #[cfg(feature = "fbx")]
    fn read_model(&mut self, bytes: &[u8], path: &str, guid: &str) -> Result<Prefab> {
        let meta = self.meta(guid)?;
        let model = crate::fbx::read_as_unity(bytes, &meta.settings)?;
        self.spend(model.nodes.len() * super::model::VALUES_PER_NODE)?;
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        super::model::prefab(&model, &meta, &stem, guid, self.purpose, &mut self.bones_left)
    }

    fn read_meta(&mut self, guid: &str) -> Result<ModelMeta> {
        let Some(Stored { name, bytes: Some(bytes) }) = self.stored(guid, true)? else {
            return Ok(ModelMeta::default());
        };
        if bytes.is_empty() {
            return Ok(ModelMeta::default());
        }
        let text = decode_lines(&bytes);
        let meta = self.spend(estimated_values(&text)).and_then(|()| ModelMeta::read(&text));
        meta.map_err(|error| error.in_file(shortened(&name)))
    }

    /// Counts values that are about to be parsed.
    pub fn spend(&mut self, values: usize) -> Result<()> {
        self.values += values;
        if self.values > MAX_TOTAL_VALUES {
            return Err(Error::new(format!("together the prefabs are over the limit of {MAX_TOTAL_VALUES} values")));
        }
        Ok(())
    }

    /// Where the asset with this guid is on disk.
    pub fn path(&self, guid: &str) -> Option<&Path> {
        let Store::Disk(folder, index) = &self.store else { return None };
        index.get_or_init(|| project::index(folder, self.purpose)).get(guid).map(PathBuf::as_path)
    }

    pub fn packed_image(&self, guid: &str) -> Option<&'a [u8]> {
        let Store::Package(assets) = self.store else { return None };
        assets.get(guid)?.image.as_deref()
    }

    /// The asset with this guid, or its `.meta` file.
    pub fn stored(&self, guid: &str, meta: bool) -> Result<Option<Stored<'a>>> {
        Ok(match &self.store {
            Store::Nothing => None,
            Store::Package(assets) => assets.get(guid).map(|packed| match meta {
                true => Stored { name: format!("{}.meta", packed.path), bytes: Some(packed.meta.as_slice().into()) },
                false => Stored { name: packed.path.clone(), bytes: packed.asset.as_deref().map(Cow::from) },
            }),
            Store::Disk(..) => {
                let Some(asset) = self.path(guid) else { return Ok(None) };
                let path = if meta { project::meta_of(asset) } else { asset.to_owned() };
                let bytes = path.is_file().then(|| read_file(&path, self.options)).transpose()?;
                Some(Stored { name: path.display().to_string(), bytes: bytes.map(Cow::from) })
            }
        })
    }
}
