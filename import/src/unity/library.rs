//! The prefabs and models that a file can refer to by guid. Each is read once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tassel_model::description::HumanBone;

use super::model_meta::ModelMeta;
use super::package::Packed;
use super::prefab::{self, Prefab};
use super::{documents, project};
use crate::source::read_file;
use crate::text::decode_lines;
use crate::{Error, Format, Options, Result};

/// The most values in all the prefabs that one load reads.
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
struct Stored<'a> {
    name: String,
    /// `None` if it is absent or of no use.
    bytes: Option<Cow<'a, [u8]>>,
}

pub(super) struct Library<'a> {
    store: Store<'a>,
    options: &'a Options,
    sources: HashMap<String, Result<Found>>,
    metas: HashMap<String, Rc<ModelMeta>>,
    values: usize,
}

impl<'a> Library<'a> {
    pub fn new(store: Store<'a>, options: &'a Options) -> Self {
        Self { store, options, sources: HashMap::new(), metas: HashMap::new(), values: 0 }
    }

    /// The prefab or model with this guid. An error means that it was found, and is damaged.
    pub fn source(&mut self, guid: &str) -> Result<Found> {
        if !self.sources.contains_key(guid) {
            let found = self.read_source(guid);
            self.sources.insert(guid.into(), found);
        }
        self.sources[guid].clone()
    }

    /// The humanoid bones, by node name, of the model with this guid.
    pub fn humanoid(&mut self, guid: &str) -> Result<Vec<(HumanBone, String)>> {
        Ok(self.meta(guid)?.bones.iter().take(2 * HumanBone::ALL.len()).cloned().collect())
    }

    fn read_source(&mut self, guid: &str) -> Result<Found> {
        let Some(Stored { name, bytes }) = self.stored(guid, false)? else {
            return Ok(Err(match self.store {
                Store::Disk(..) => "no .meta file in the project, or in this file's folder and below, has it".into(),
                Store::Package(_) => "it is not in the package".into(),
                Store::Nothing => "a file in memory cannot refer to others".into(),
            }));
        };
        let Some(bytes) = bytes else { return Ok(Err(format!("{name} is absent, or neither a text prefab nor FBX"))) };
        let prefab = match Format::of(&bytes) {
            Ok(Format::Unity) => self.read_prefab(&decode_lines(&bytes)),
            #[cfg(feature = "fbx")]
            Ok(Format::Fbx) => {
                let meta = self.meta(guid)?;
                let settings = self.meta_text(guid)?.map(|(_, text)| text).unwrap_or_default();
                let nodes = crate::fbx::read_as_unity(&bytes, &crate::fbx::ModelSettings::from_meta(&settings));
                let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
                nodes.and_then(|nodes| super::model::prefab(&nodes, &meta, &stem, guid))
            }
            #[cfg(not(feature = "fbx"))]
            Ok(Format::Fbx) => return Ok(Err(format!("{name}: {}", Format::Fbx.why_left_out()))),
            Ok(format) => return Ok(Err(format!("{name} is a {format} file; only prefabs and FBX are followed"))),
            Err(error) => return Ok(Err(error.in_file(name).to_string())),
        };
        Ok(Ok((Rc::new(prefab.map_err(|error| error.in_file(&name))?), name)))
    }

    fn read_prefab(&mut self, text: &str) -> Result<Prefab> {
        let documents = documents::split(text)?;
        self.values += prefab::values(&documents).min(prefab::MAX_VALUES);
        if self.values > MAX_TOTAL_VALUES {
            return Err(Error::new(format!("together the prefabs are over the limit of {MAX_TOTAL_VALUES} values")));
        }
        Prefab::read(&documents)
    }

    fn meta(&mut self, guid: &str) -> Result<Rc<ModelMeta>> {
        if let Some(meta) = self.metas.get(guid) {
            return Ok(meta.clone());
        }
        let meta = Rc::new(match self.meta_text(guid)? {
            Some((name, text)) => ModelMeta::read(&text).map_err(|error| error.in_file(name))?,
            None => ModelMeta::default(),
        });
        self.metas.insert(guid.into(), meta.clone());
        Ok(meta)
    }

    /// The name and the text of an asset's `.meta` file, unless that is absent or empty.
    fn meta_text(&self, guid: &str) -> Result<Option<(String, String)>> {
        let Some(Stored { name, bytes: Some(bytes) }) = self.stored(guid, true)? else { return Ok(None) };
        Ok((!bytes.is_empty()).then(|| (name, decode_lines(&bytes))))
    }

    fn stored(&self, guid: &str, meta: bool) -> Result<Option<Stored<'a>>> {
        Ok(match &self.store {
            Store::Nothing => None,
            Store::Package(assets) => assets.get(guid).map(|packed| match meta {
                true => Stored { name: format!("{}.meta", packed.path), bytes: Some(packed.meta.as_slice().into()) },
                false => Stored { name: packed.path.clone(), bytes: packed.asset.as_deref().map(Cow::from) },
            }),
            Store::Disk(folder, index) => {
                let Some(asset) = index.get_or_init(|| project::index(folder)).get(guid) else { return Ok(None) };
                let path = if meta { project::meta_of(asset) } else { asset.clone() };
                let bytes = path.is_file().then(|| read_file(&path, self.options)).transpose()?;
                Some(Stored { name: path.display().to_string(), bytes: bytes.map(Cow::from) })
            }
        })
    }
}
