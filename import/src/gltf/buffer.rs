//! Buffers, which are fetched only when an accessor needs them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::Json;
use super::meshopt::Compression;
use crate::source::{Source, find, read_file, stays_below};
use crate::text::quoted;
use crate::{Error, Result};

/// A small file could otherwise link one large one a thousand times.
const MAX_REPEATED: u64 = 64 << 20;
/// Meshopt shrinks real data a few times, but zeros a thousand times, and views can share their compressed bytes.
const FREE_DECOMPRESSED: u64 = 8 << 20;
const MAX_EXPANSION: u64 = 32;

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
    /// The bytes of the other files read so far, each counted once.
    pub external_size: usize,
    read_files: HashSet<PathBuf>,
    /// The bytes of files that were read again, because several buffers or images link them.
    repeated_size: u64,
    /// By the index of the view.
    decompressed: HashMap<usize, Vec<u8>>,
    pub decompressed_size: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(root: Json<'a>, binary: Option<&'a [u8]>, source: &'a Source<'a>) -> Result<Self> {
        let declared = root.list("buffers")?;
        Ok(Self {
            source,
            binary,
            fetched: vec![None; declared.len()],
            declared,
            external_size: 0,
            read_files: HashSet::new(),
            repeated_size: 0,
            decompressed: HashMap::new(),
            decompressed_size: 0,
        })
    }

    /// The bytes of a buffer view, which is the file's `index`th.
    pub fn view(&mut self, index: usize, view: Json) -> std::result::Result<&[u8], Unread> {
        if !self.decompressed.contains_key(&index) {
            // A compressed view's own buffer is a fallback, which usually has no data.
            let compression = match self.stored(view) {
                Err(Unread::Absent(_)) => Compression::of(view)?,
                _ => None,
            };
            let Some(compression) = compression else { return self.stored(view) };
            let bytes = self.decompress(&compression)?;
            self.decompressed.insert(index, bytes);
        }
        Ok(&self.decompressed[&index])
    }

    fn decompress(&mut self, compression: &Compression) -> std::result::Result<Vec<u8>, Unread> {
        // Fetched first, so that its buffer counts towards the allowance.
        self.stored(compression.extension)?;
        let input = self.source.bytes.len() as u64 + self.external_size as u64;
        let limit = (FREE_DECOMPRESSED + MAX_EXPANSION * input).min(self.source.options.max_file_size);
        if self.decompressed_size as u64 + compression.size() > limit {
            let cause = format!("its count takes the decompressed data past the limit of {limit} bytes for this file");
            return Err(compression.extension.error(cause).into());
        }
        let bytes = compression.decode(self.stored(compression.extension)?)?;
        self.decompressed_size += bytes.len();
        Ok(bytes)
    }

    /// The run of a buffer that `view` names.
    fn stored(&mut self, view: Json) -> std::result::Result<&[u8], Unread> {
        let index = view.require("buffer")?.index(self.declared.len(), "buffers")?;
        let offset = view.count_or("byteOffset", 0)?;
        let length = view.require("byteLength")?.count()?;
        let bytes = self.whole(index)?;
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
        self.follow(uri.detached()).map_err(|error| error.cause)?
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
        let names = spellings(written);
        if !names.iter().all(|name| stays_below(name)) {
            return Err(outside());
        }
        let Some(folder) = self.source.folder().and_then(|folder| folder.canonicalize().ok()) else {
            return Ok(Err(format!("{} is a separate file", quoted(written))));
        };
        let Some(path) = find(&folder, &names) else {
            return Ok(Err(format!("the file {} is absent", quoted(written))));
        };
        // A symbolic link can still lead out.
        if !path.starts_with(&folder) {
            return Err(outside());
        }
        let size = path.metadata().map_or(0, |file| file.len());
        let limit = self.source.options.max_file_size;
        let is_new = self.read_files.insert(path.clone());
        if is_new && (self.external_size as u64).saturating_add(size) > limit {
            return Err(uri.error(format!("together the linked files are over the size limit of {limit} bytes")));
        }
        self.repeated_size += if is_new { 0 } else { size };
        if self.repeated_size > MAX_REPEATED {
            let cause =
                format!("{} is linked again, past the limit of {MAX_REPEATED} bytes of repeats", quoted(written));
            return Err(uri.error(cause));
        }
        let bytes = read_file(&path, self.source.options)?;
        self.external_size += if is_new { bytes.len() } else { 0 };
        Ok(Ok(bytes.into()))
    }
}

/// The buffers and images that are files of their own, and are at hand.
pub(super) fn linked_files(root: Json, source: &Source) -> Vec<PathBuf> {
    let Some(folder) = source.folder() else { return Vec::new() };
    let owners = ["buffers", "images"].into_iter().flat_map(|key| root.detached().list(key).unwrap_or_default());
    let uris: BTreeSet<&str> = owners.map(|owner| owner.label("uri")).filter(|uri| !uri.starts_with("data:")).collect();
    let links = uris.into_iter().map(spellings).filter(|names| names.iter().all(|name| stays_below(name)));
    links.filter_map(|names| find(folder, &names)).collect()
}

/// Exporters differ on whether they escape names.
fn spellings(uri: &str) -> [String; 2] {
    [percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"), uri.replace('\\', "/")]
}
