//! What the tests share.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use tassel_core::description::Description;
use tassel_import::{Asset, Error, Options, Result, load_bytes};
pub use tassel_testing::{corpus, corpus_files, testdata};
use tempfile::TempDir;

/// The files of these folders of the corpus, and our synthetic avatars.
pub fn models_in(folders: &[&str]) -> Vec<PathBuf> {
    let ours = ["dancer", "dancer_limits"].map(|name| testdata(&format!("synthetic/{name}.vrm")));
    folders.iter().flat_map(|folder| corpus_files(folder)).chain(ours).collect()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn load_memory(bytes: impl AsRef<[u8]>) -> Result<Asset> {
    load_bytes("memory", bytes.as_ref(), &Options::default())
}

/// A folder that is removed with this.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

/// The error names a file, its place ends with `place`, and its cause contains `cause`.
#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, place: &str, cause: &str) -> Error {
    let Err(error) = outcome else { panic!("it loaded, instead of failing at {place:?} with {cause:?}") };
    assert!(!error.file.is_empty(), "no file in: {error}");
    assert!(error.place.ends_with(place) && error.cause.contains(cause), "wanted {place:?}, {cause:?}; got: {error}");
    error
}

#[track_caller]
pub fn assert_warned(warnings: &[String], parts: &[&str]) {
    let has_all = |warning: &String| parts.iter().all(|part| warning.contains(part));
    assert!(warnings.iter().any(has_all), "no warning has {parts:?}: {warnings:#?}");
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], wanted: [f32; N]) {
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?} is not {wanted:?}");
}

/// Whether it holds no NaN. A curve's slopes and some settings may be infinite.
pub fn has_no_nan(value: &impl Debug) -> bool {
    let text = format!("{value:?}");
    [": NaN", "[NaN", ", NaN"].iter().all(|nan| !text.contains(nan))
}

pub fn names(description: &Description) -> Vec<&str> {
    description.nodes.iter().map(|node| node.name.as_str()).collect()
}

/// The place of the first line of `text` that contains `part`.
#[track_caller]
pub fn line_of(text: &str, part: &str) -> String {
    format!("line {}", 1 + text.lines().position(|line| line.contains(part)).unwrap())
}
