//! The encoded images of a scene, within the limits on their size.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::limits::MAX_IMAGE_BYTES;
use crate::Options;
use crate::source::read_file;

/// An index into a mesh's images, or what completes "it is left out, as …".
pub(crate) type Image = Result<usize, String>;

pub(crate) struct Images<'a> {
    options: &'a Options,
    encoded: Vec<Vec<u8>>,
    /// Each file is read once.
    files: BTreeMap<PathBuf, Image>,
    size: usize,
    size_of_files: u64,
}

impl<'a> Images<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, encoded: Vec::new(), files: BTreeMap::new(), size: 0, size_of_files: 0 }
    }

    pub fn add(&mut self, bytes: &[u8]) -> Image {
        if !is_image(bytes) {
            return Err("it is not a PNG or a JPEG".into());
        }
        if self.size + bytes.len() > MAX_IMAGE_BYTES {
            return Err(format!("together the images are over the limit of {MAX_IMAGE_BYTES} bytes"));
        }
        self.size += bytes.len();
        self.encoded.push(bytes.to_vec());
        Ok(self.encoded.len() - 1)
    }

    /// The caller has checked that the scene may refer to `path`.
    pub fn add_file(&mut self, path: &Path) -> Image {
        if !self.files.contains_key(path) {
            let image = self.read(path);
            self.files.insert(path.into(), image);
        }
        self.files[path].clone()
    }

    fn read(&mut self, path: &Path) -> Image {
        let limit = self.options.max_file_size;
        let total = self.size_of_files.saturating_add(path.metadata().map_or(0, |file| file.len()));
        if total > limit {
            return Err(format!("together the linked files are over the size limit of {limit} bytes"));
        }
        self.size_of_files = total;
        self.add(&read_file(path, self.options).map_err(|error| format!("it {}", error.cause))?)
    }

    /// The images, and the files that were asked for.
    pub fn finish(self) -> (Vec<Vec<u8>>, Vec<PathBuf>) {
        (self.encoded, self.files.into_keys().collect())
    }
}

/// Whether `bytes` start as a PNG or a JPEG does.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    matches!(bytes, [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, ..])
}
