//! glTF 2.0, with the VRM extensions.

use crate::{Contents, Error, Result, Source};

pub(crate) fn read(source: &Source) -> Result<Contents> {
    Err(Error::at(source.folder().is_some(), "glTF files are not supported"))
}
