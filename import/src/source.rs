//! A file's bytes, read under the size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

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

pub(crate) fn check_size(size: u64, options: &Options) -> Result<()> {
    if size > options.max_file_size {
        return Err(Error::new(format!("the file is over the size limit of {} bytes", options.max_file_size)));
    }
    Ok(())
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

/// Text without its byte-order mark: UTF-8, or the UTF-16 that Windows tools write. Stray bytes become U+FFFD.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode_characters(bytes);
    // Classic Mac line endings.
    if !text.contains('\n') && text.contains('\r') { text.replace('\r', "\n").into() } else { text }
}

fn decode_characters(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = units.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, units @ ..] => Cow::Owned(utf16(units, u16::from_le_bytes)),
        [0xFE, 0xFF, units @ ..] => Cow::Owned(utf16(units, u16::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => String::from_utf8_lossy(text),
    }
}
