//! A file's bytes, read under the size limit.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::{Error, Options, Result};

/// What a format's reader is given.
pub(crate) struct Source<'a> {
    pub bytes: &'a [u8],
    /// `None` for bytes in memory, which may not refer to other files.
    pub path: Option<&'a Path>,
    pub options: &'a Options,
}

impl Source<'_> {
    /// The folder that the file's relative paths start from.
    pub fn folder(&self) -> Option<&Path> {
        self.path.map(folder_of)
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Splits `FILE#NAME`. Both parts may contain `#`, so the disk says where the file's name ends.
pub(crate) fn split_reference(reference: &Path) -> (PathBuf, Option<&str>) {
    let Some(text) = reference.to_str().filter(|_| !reference.is_file()) else { return (reference.into(), None) };
    let mut marks = text.match_indices('#').map(|(mark, _)| mark);
    let last_in_name = text.rfind('#').filter(|&mark| !text[mark..].contains('/'));
    match marks.find(|&mark| Path::new(&text[..mark]).is_file()).or(last_in_name) {
        Some(mark) => (text[..mark].into(), Some(&text[mark + 1..]).filter(|name| !name.is_empty())),
        None => (reference.into(), None),
    }
}

pub(crate) fn check_size(size: u64, options: &Options) -> Result<()> {
    if size > options.max_file_size {
        return Err(Error::new(format!("the file is over the size limit of {} bytes", options.max_file_size)));
    }
    Ok(())
}

/// The most that an archive of `packed_size` bytes may unpack to. It may grow by 128 MiB and then a hundredfold, so
/// that a bomb is refused quickly.
pub(crate) fn unpacked_limit(packed_size: usize, max_file_size: u64) -> u64 {
    (packed_size as u64).saturating_mul(100).saturating_add(128 << 20).min(max_file_size)
}

pub(crate) fn read_file(path: &Path, options: &Options) -> Result<Vec<u8>> {
    let read = || {
        let unreadable = |error| Error::new(format!("cannot be read: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        check_size(size, options)?;
        let mut bytes = Vec::with_capacity(size as usize);
        // A pipe reports no size, so the limit applies to the read as well.
        file.take(options.max_file_size.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        check_size(bytes.len() as u64, options).map(|()| bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}

/// The real path of the first of `names` that is a file in `folder`.
pub(crate) fn find(folder: &Path, names: &[String]) -> Option<PathBuf> {
    names.iter().find_map(|name| folder.join(name).canonicalize().ok().filter(|path| path.is_file()))
}

/// Whether a path is relative, has no scheme or drive, and never climbs above where it starts.
pub(crate) fn stays_below(name: &str) -> bool {
    let descend = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    !name.contains(':') && Path::new(name).components().try_fold(0, descend).is_some()
}
