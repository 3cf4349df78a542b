//! Ways to load and measure a file.

use std::path::PathBuf;

use glam::{DAffine3, DVec3};
use tassel_core::description::Description;
use tassel_import::{Asset, Options, load_bytes};
pub use tassel_testing::corpus;

/// One of our synthetic avatars, or a file of the corpus.
#[track_caller]
pub fn model(file: &str) -> PathBuf {
    if file.starts_with("synthetic/") { tassel_testing::testdata(file) } else { corpus(file) }
}

pub fn read(bytes: impl AsRef<[u8]>) -> Asset {
    load_bytes("sample", bytes.as_ref(), &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn assert_says(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let error = load_bytes("sample", bytes.as_ref(), &Options::default()).expect_err("it loads");
    assert_eq!(error.file, "sample");
    assert_says(error, words);
}

/// A node's transform at rest, in the file's space.
pub fn world(skeleton: &Description, node: usize) -> DAffine3 {
    let lineage = std::iter::successors(Some(node), |&node| skeleton.nodes[node].parent);
    lineage.fold(DAffine3::IDENTITY, |below, node| skeleton.nodes[node].rest.affine() * below)
}

#[track_caller]
pub fn assert_at(skeleton: &Description, name: &str, expected: [f64; 3]) {
    let found = world(skeleton, skeleton.find_node(name).expect(name)).translation;
    assert!(found.distance(DVec3::from(expected)) < 1e-5, "{name} is at {found}, not {expected:?}");
}
