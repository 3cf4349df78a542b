//! Where tests find their files: ours in `testdata`, and others' in the corpus.

use std::path::{Path, PathBuf};

use crate::environment::variable;
use crate::skip;

const MANIFEST: &str = include_str!("../../testdata/corpus.tsv");

/// A file of the repository's `testdata` folder.
pub fn testdata(file: &str) -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in the repository");
    repository.join("testdata").join(file)
}

fn corpus_folder() -> PathBuf {
    let Some(folder) = variable("TASSEL_CORPUS") else { return testdata("corpus") };
    // Cargo starts each crate's tests in that crate's folder, so a relative path is taken from the repository's.
    testdata("..").join(folder)
}

/// The manifest's files at or below `path`, which must all be there.
#[track_caller]
fn require(path: &str) -> Vec<PathBuf> {
    let listed = MANIFEST.lines().skip(1).filter_map(|row| row.split('\t').next());
    let folder = corpus_folder();
    let files: Vec<PathBuf> =
        listed.filter(|file| Path::new(file).starts_with(path)).map(|file| folder.join(file)).collect();
    // Otherwise a misspelt name would be skipped for ever.
    assert!(!files.is_empty(), "testdata/corpus.tsv does not list {path}");
    if !files.iter().all(|file| file.is_file()) {
        skip(format!("the corpus lacks {path}"));
    }
    files
}

/// A file or folder of the corpus. If that is absent or incomplete, the test is skipped.
#[track_caller]
pub fn corpus(path: &str) -> PathBuf {
    require(path);
    corpus_folder().join(path)
}

/// The files in a folder of the corpus, without those in its folders. If one is absent, the test is skipped.
#[track_caller]
pub fn corpus_files(folder: &str) -> Vec<PathBuf> {
    let parent = corpus_folder().join(folder);
    require(folder).into_iter().filter(|file| file.parent() == Some(&parent)).collect()
}
