//! Seeded fuzzing: a damaged file gives an error with a cause, or a finite skeleton and clips.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tassel_import::{Options, load_bytes};

use super::blend_writer::{Blend, gzip, zstandard};
use super::fbx::text_fbx;
use super::support::corpus;
use super::unity_clips::{anim, key};
use super::unity_masks::{load_text, mask};
use crate::formats::fbx_text::{draw_bytes, dressed, embedding};

const WORDS: [&[u8]; 5] =
    [&[0; 4], &[0xFF; 4], &[0xFF, 0xFF, 0xFF, 0x7F], &[0, 0, 0x80, 0x7F], &[0xFF, 0xFF, 0x7F, 0x7F]];
const TEXTS: [&str; 10] = ["-", "e38", "e-44", "99999999999", "NaN", "Infinity", "{", "}", "\n", ","];

fn damaged(original: &[u8], rounds: u64) -> impl Iterator<Item = (u64, Vec<u8>)> {
    (0..tassel_testing::fuzz_rounds(rounds)).map(move |seed| {
        let (mut random, mut bytes) = (Pcg32::seed_from_u64(seed), original.to_vec());
        // A large file takes more blows, so that some fall where they matter.
        for _ in 0..random.random_range(1..=3 + original.len() / 20_000) {
            let at = random.random_range(0..bytes.len());
            let end = bytes.len().min(at + 4);
            match random.random_range(0..if original.is_ascii() { 5 } else { 3 }) {
                0 => bytes[at] ^= 1 << random.random_range(0..8),
                1 => bytes[at..end].copy_from_slice(&WORDS[random.random_range(0..WORDS.len())][..end - at]),
                2 => bytes.copy_within(at..end, random.random_range(0..=original.len() / 2)),
                3 => drop(bytes.splice(at..at, TEXTS[random.random_range(0..TEXTS.len())].bytes())),
                _ => drop(bytes.drain(at..end)),
            }
        }
        if random.random_bool(0.1) {
            bytes.truncate(random.random_range(0..bytes.len()));
        }
        (seed, bytes)
    })
}

fn fuzz(name: &str, original: &[u8], rounds: u64) {
    let mut placed = 0;
    for (seed, bytes) in damaged(original, rounds) {
        match load_bytes(name, &bytes, &Options::default()) {
            Ok(asset) => {
                let rests = asset.description.nodes.iter().map(|node| node.rest);
                let rests = rests.flat_map(|rest| [&rest.translation[..], &rest.rotation, &rest.scale].concat());
                let tracks = asset.clips.iter().flat_map(|clip| &clip.tracks);
                let keys = tracks.flat_map(|track| track.times.iter().chain(track.values.as_flattened()));
                assert!(rests.chain(keys.copied()).all(f32::is_finite), "{name}, seed {seed}");
            }
            Err(error) => {
                assert!(error.file == name && !error.cause.is_empty(), "seed {seed}: {error:?}");
                placed += usize::from(!error.place.is_empty());
            }
        }
    }
    assert!(placed > 0, "{name}: no damage was found at a place");
}

#[test]
fn a_damaged_blend_never_panics() {
    let plain = Blend::USUAL.bytes();
    fuzz("plain", &plain, 3000);
    fuzz("Blender 5", &Blend { header: "BLENDER17-01v0500", ..Blend::USUAL }.bytes(), 1000);
    fuzz("gzip", &gzip(&plain), 300);
    fuzz("Zstandard", &zstandard(&plain), 1000);
}

#[test]
fn a_damaged_text_fbx_never_panics() {
    fuzz("text", text_fbx(1.0, true).as_bytes(), 1000);
}

/// Reading meshes gives sound ones or an error, and this much damage gives both.
fn fuzz_meshes(original: &[u8], rounds: u64) {
    let outcomes: Vec<bool> = damaged(original, rounds).map(|(_, bytes)| draw_bytes(bytes).is_ok()).collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn damaged_fbx_meshes_never_panic() {
    fuzz_meshes(embedding(&dressed()).as_bytes(), 2000);
}

#[test]
fn damaged_real_fbx_meshes_never_panic() {
    fuzz_meshes(&std::fs::read(corpus("unity/camera_system/Error.fbx")).unwrap(), 200);
}

#[test]
fn a_damaged_clip_never_panics() {
    let weighted = key(0.0, [1.0, 2.0, 3.0]) + ", weightedMode: 2, outWeight: {x: 1, y: 0.5, z: 0, w: 1}";
    for list in ["m_RotationCurves", "m_EulerCurves", "m_PositionCurves"] {
        fuzz(list, anim(list, &[&weighted, &key(1.0, [3.0, 90.0, 1.0])], 4).as_bytes(), 500);
    }
}

#[test]
fn a_damaged_mask_never_panics() {
    for (seed, bytes) in damaged(mask(3).as_bytes(), 1000) {
        match load_text(bytes) {
            Ok(mask) => assert!(mask.body.len() <= 9 && mask.disabled.len() <= 3, "seed {seed}"),
            Err(error) => assert!(error.place.starts_with("line "), "seed {seed}: {error}"),
        }
    }
}

#[test]
fn damaged_real_files_never_panic() {
    for file in [
        "rigs/human_ymca.blend",
        "rigs/vrm_addon_a_pose.blend",
        "rigs/biped_pab_arnaud.fbx",
        "rigs/kenney_character.fbx",
        "rigs/maya_humanik_ascii.fbx",
        "unity/euler_position.anim",
    ] {
        let path = corpus(file);
        fuzz(file, &std::fs::read(path).unwrap(), 30);
    }
}
