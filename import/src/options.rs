//! How a file is read.

/// How a file is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Ignores a bone map stored in the file, and detects one. Default false.
    pub detect: bool,
    /// The most bytes in a file, in each file that it refers to, and in an unpacked archive. Default 1 GiB.
    pub max_file_size: u64,
    /// The prefab, scene or model to load from a `.unitypackage`, by the end of its path, with or without the
    /// extension. `None`, the default, takes the prefab with the most PhysBones.
    pub package_entry: Option<String>,
}

impl Options {
    /// These, with the entry that a path names after `#`, if it does.
    pub(crate) fn with_entry(&self, entry: Option<&str>) -> Self {
        Self { package_entry: entry.map(From::from).or(self.package_entry.clone()), ..self.clone() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { detect: false, max_file_size: 1 << 30, package_entry: None }
    }
}
