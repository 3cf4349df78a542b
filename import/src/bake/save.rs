//! Replaces a file wholly or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::source::folder_of;
use crate::{Error, Result};

/// Writes `bytes` to `path`. If that fails, an existing file there is left as it was.
pub fn save_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes).map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A rename would put a file in place of a pipe or a device.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // A symbolic link is written through.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |name| fs::File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
