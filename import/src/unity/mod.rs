//! Unity's prefabs, scenes and packages.

use crate::{Contents, Error, Result, Source};

pub(crate) fn read(_source: &Source) -> Result<Contents> {
    Err(Error::at_line(1, "Unity files are not supported"))
}

pub(crate) fn read_package(_source: &Source) -> Result<Contents> {
    Err(Error::new("Unity packages are not supported"))
}
