//! Buffers, which are fetched only when an accessor needs them.

use std::borrow::Cow;
use std::path::{Component, Path};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::Json;
use crate::source::{Source, read_file};
use crate::text::quoted;
use crate::{Error, Result};

/// Why data could not be read.
pub(super) enum Unread {
    /// It is not at hand, for this reason. The rest of the file still loads.
    Absent(String),
    Damaged(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Damaged(error)
    }
}

type Fetched<'a> = std::result::Result<Cow<'a, [u8]>, String>;

pub(super) struct Buffers<'a> {
    source: &'a Source<'a>,
    binary: Option<&'a [u8]>,
    declared: Vec<Json<'a>>,
    fetched: Vec<Option<Fetched<'a>>>,
    /// The bytes read from other files so far.
    pub external_size: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(root: Json<'a>, binary: Option<&'a [u8]>, source: &'a Source<'a>) -> Result<Self> {
        let declared = root.list("buffers")?;
        Ok(Self { source, binary, fetched: vec![None; declared.len()], declared, external_size: 0 })
    }

    /// The bytes of a buffer view.
    pub fn view(&mut self, view: Json) -> std::result::Result<&[u8], Unread> {
        let index = view.require("buffer")?.index(self.declared.len(), "buffers")?;
        let offset = view.count_or("byteOffset", 0)?;
        let length = view.require("byteLength")?.count()?;
        let packed = ["EXT_meshopt_compression", "KHR_meshopt_compression"].map(|name| view.extension(name));
        let bytes = match self.whole(index) {
            Err(Unread::Absent(_)) if packed.iter().any(Option::is_some) => {
                return Err(Unread::Absent("the data has meshopt compression, which is not read".into()));
            }
            bytes => bytes?,
        };
        let size = bytes.len();
        let cause = || format!("{length} bytes at offset {offset} are out of range: buffer {index} has {size} bytes");
        Ok(bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| view.error(cause()))?)
    }

    /// The bytes of a buffer, whose index is in range.
    pub fn whole(&mut self, index: usize) -> std::result::Result<&[u8], Unread> {
        let fetched = match self.fetched[index].take() {
            Some(fetched) => fetched,
            None => self.fetch(index)?,
        };
        self.fetched[index].insert(fetched).as_deref().map_err(|reason| Unread::Absent(reason.clone()))
    }

    /// The bytes that an image's URI leads to, or why there are none. Nothing moves wrongly for want of an image.
    pub fn image(&mut self, uri: Json<'a>) -> Fetched<'a> {
        self.follow(uri).map_err(|error| error.cause)?
    }

    fn fetch(&mut self, index: usize) -> Result<Fetched<'a>> {
        let Some(uri) = self.declared[index].get("uri").filter(|uri| uri.text() != Ok("")) else {
            let binary = self.binary.filter(|_| index == 0);
            return Ok(binary.map(Cow::Borrowed).ok_or_else(|| format!("buffer {index} has no data")));
        };
        self.follow(uri)
    }

    fn follow(&mut self, uri: Json<'a>) -> Result<Fetched<'a>> {
        let Some(data) = uri.text()?.strip_prefix("data:") else { return self.fetch_file(uri) };
        let (kind, data) = data.split_once(',').ok_or_else(|| uri.error("the data URI has no comma"))?;
        let mut bytes = Cow::from(percent_decode_str(data));
        if kind.ends_with(";base64") {
            if bytes.contains(&b'\n') {
                bytes.to_mut().retain(|byte| !byte.is_ascii_whitespace());
            }
            let decoded = STANDARD_NO_PAD_INDIFFERENT.decode(bytes);
            bytes = decoded.map_err(|error| uri.error(format!("invalid base64: {error}")))?.into();
        }
        Ok(Ok(bytes))
    }

    fn fetch_file(&mut self, uri: Json) -> Result<Fetched<'a>> {
        let written = uri.text()?;
        let outside = || uri.error(format!("{} is outside the file's folder, so it is not followed", quoted(written)));
        // Exporters differ on whether they escape names.
        let names = [percent_decode_str(written).decode_utf8_lossy().replace('\\', "/"), written.replace('\\', "/")];
        if !names.iter().all(|name| stays_below(name)) {
            return Err(outside());
        }
        let Some(folder) = self.source.folder().and_then(|folder| folder.canonicalize().ok()) else {
            return Ok(Err(format!("{} is a separate file", quoted(written))));
        };
        let found = names.iter().find_map(|name| folder.join(name).canonicalize().ok().filter(|path| path.is_file()));
        let Some(path) = found else { return Ok(Err(format!("the file {} is absent", quoted(written)))) };
        // A symbolic link can still lead out.
        if !path.starts_with(&folder) {
            return Err(outside());
        }
        let limit = self.source.options.max_file_size;
        if (self.external_size as u64).saturating_add(path.metadata().map_or(0, |file| file.len())) > limit {
            return Err(uri.error(format!("together the linked files are over the size limit of {limit} bytes")));
        }
        let bytes = read_file(&path, self.source.options)?;
        self.external_size += bytes.len();
        Ok(Ok(bytes.into()))
    }
}

/// Whether a path is relative, has no scheme or drive, and never climbs above where it starts.
fn stays_below(name: &str) -> bool {
    let descend = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    !name.contains(':') && Path::new(name).components().try_fold(0, descend).is_some()
}
