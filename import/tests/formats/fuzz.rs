//! Seeded damage to each kind of file. `TASSEL_FUZZ_ROUNDS` sets how much.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use tassel_core::Rig;
use tassel_core::description::Description;
use tassel_import::bake::{Baked, Motion};
use tassel_import::setup::Setup;
use tassel_import::{Options, Result, load, mesh};

use super::document::Document;
use super::prefab::{BASE_GUID, HEADER, collider, gzip, instance, stripped, tail, tar};
use super::support::{Folder, corpus, has_no_nan, load_memory};
use super::{setup_keys, unity_package};

const TOKENS: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "11",
    "21",
    "40",
    "1e38",
    "-1e-40",
    "4294967295",
    "-9223372036854775808",
    "nan",
    "inf",
    "Infinity",
    "[]",
    "{}",
    "\"\"",
    "null",
    "true",
    "é\u{0}",
    "\"\\u",
    "\n",
    "{fileID: 21}",
    "[[0, 1]]",
    "'Hair2'",
];

/// Runs `round` for each seed. It must not panic, and both good and bad files must come up.
fn fuzz(round: impl Fn(&mut Pcg32) -> Result<()>) {
    let rounds = tassel_testing::fuzz_rounds(500);
    let mut refused = 0;
    for seed in 0..rounds {
        let outcome = catch_unwind(AssertUnwindSafe(|| round(&mut Pcg32::seed_from_u64(seed))));
        if let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed} panicked")) {
            assert!(!error.file.is_empty() && !error.cause.is_empty(), "seed {seed}: {error:?}");
            refused += 1;
        }
    }
    assert!(0 < refused && refused < rounds, "{refused} of {rounds} were refused");
}

/// Replaces words, flips bytes, and drops or repeats runs.
fn damaged(bytes: &[u8], random: &mut Pcg32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..bytes.len());
        let run = start..bytes.len().min(start + random.random_range(1..40));
        let is_word = |byte: &&u8| byte.is_ascii_digit() || b".-".contains(byte);
        let number = bytes[start..].iter().position(u8::is_ascii_digit).map_or(start, |offset| start + offset);
        let number = number..number + bytes[number..].iter().take_while(is_word).count();
        match random.random_range(0..6) {
            0 => bytes[start] = random.random(),
            1 => drop(bytes.drain(run)),
            2 => drop(bytes.splice(start..start, bytes[run].to_vec())),
            _ => drop(bytes.splice(number, TOKENS.choose(random).unwrap().bytes())),
        }
    }
    bytes
}

/// Keeps the JSON valid, so that the damage gets past the parser.
fn damage_value(mut value: &mut Value, random: &mut Pcg32) {
    loop {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|members| members.len())).unwrap_or(0);
        if count == 0 {
            break;
        }
        let index = random.random_range(0..count);
        value = match value {
            Value::Array(items) => &mut items[index],
            other => other.as_object_mut().unwrap().values_mut().nth(index).unwrap(),
        };
        if random.random_ratio(1, 6) {
            break;
        }
    }
    let values =
        json!([0, 1, 2, 3, 5, -1, 0.5, 3e38, -3e38, 1e-44, 4294967295_u32, 5121, null, "", "VEC4", [], {}, [0]]);
    *value = values.as_array().unwrap().choose(random).unwrap().clone();
}

/// The compiler may still refuse what a reader accepts, but must not panic on it.
fn compile(description: &Description) {
    assert!(has_no_nan(description));
    drop(Rig::compile(description));
}

fn check(bytes: &[u8]) -> Result<()> {
    let asset = load_memory(bytes)?;
    assert!(asset.clips.iter().all(|clip| has_no_nan(&clip.tracks)));
    compile(&asset.description);
    Ok(())
}

#[test]
fn damaged_glb_and_gltf_bytes_never_panic() {
    let files = [Document::dressed().glb(), Document::dressed().text().into_bytes()];
    fuzz(|random| check(&damaged(files.choose(random).unwrap(), random)));
}

#[test]
fn damaged_gltf_values_never_panic_the_reader_the_meshes_or_the_baker() {
    let material = json!([{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    let whole = Document::dressed().with("/materials", material).with("/meshes/0/primitives/0/material", json!(0));
    let whole = whole.with("/textures", json!([{ "source": 0 }])).with("/images", json!([{ "uri": "a.png" }]));
    let whole: Value = serde_json::from_str(&whole.text()).unwrap();
    let folder = Folder::new();
    folder.write("a.png", "picture");
    fuzz(|random| {
        let mut json = whole.clone();
        (0..random.random_range(1..4)).for_each(|_| damage_value(&mut json, random));
        let path = folder.write("hair.gltf", json.to_string());
        let mut description = load(&path)?.description;
        let rest = description.nodes.iter().map(|node| node.rest).collect();
        let baked = Baked::new(&path, &Motion::new("Rest", 60.0, vec![rest]), &Options::default());
        let mesh = mesh::load(&path, &mut description, &Options::default())?;
        let joints = description.skin_joints.len() as u32;
        assert!(mesh.vertices.iter().all(|vertex| vertex.joints.iter().all(|&joint| joint < joints)));
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
        compile(&description);
        baked.map(drop)
    });
}

#[test]
fn damaged_real_files_never_panic() {
    for name in ["vrm/threevrm_cone-limit.gltf", "clips/threevrm_test.vrma", "unity/physbonestk_beta.prefab"] {
        let path = corpus(name);
        let bytes = std::fs::read(path).unwrap();
        fuzz(|random| check(&damaged(&bytes, random)));
    }
}

#[test]
fn damaged_prefabs_and_variants_never_panic() {
    let curve = "pullCurve:\n  m_Curve:\n  - time: 0\n    value: 1\nradius: 0.1\ncolliders:\n- {fileID: 9}";
    let base = tail(curve) + &collider(9, 10, "shapeType: 1\nheight: 2\nrotation: {x: 0, y: 0, z: 0, w: 1}");
    let changes = [(40, "pullCurve.m_Curve.Array.size", "2"), (40, "pullCurve.m_Curve.Array.data[1].time", "1")];
    let variant = [HEADER, &instance(5, BASE_GUID, 0, &changes, &[9]), &stripped(1, 6, 10, 5), &collider(7, 6, "")];
    let mut options = Options::default();
    options.package_entry = Some("Variant".into());
    fuzz(|random| {
        let mut files = [base.clone().into_bytes(), variant.concat().into_bytes()];
        let file = &mut files[random.random_range(0..2)];
        *file = damaged(file, random);
        let package = tar(&[(BASE_GUID, "Base.prefab", &files[0]), ("2", "Variant.prefab", &files[1])]);
        compile(&tassel_import::load_bytes("package", &gzip(&package), &options)?.description);
        Ok(())
    });
}

#[test]
fn damaged_archives_never_panic() {
    let archive = unity_package::shop();
    fuzz(|random| match random.random() {
        true => check(&gzip(&damaged(&archive, random))),
        false => check(&damaged(&gzip(&archive), random)),
    });
}

#[test]
fn damaged_setup_files_never_panic() {
    let texts = [setup_keys::version_1_text(), setup_keys::version_2_text()];
    let folder = Folder::new();
    let description = Document::hair().load().unwrap().description;
    folder.write("clips/nod.glb", Document::dressed().glb());
    fuzz(|random| {
        let text = &texts[usize::from(random.random::<bool>())];
        let text = String::from_utf8_lossy(&damaged(text.as_bytes(), random)).into_owned();
        let setup = Setup::parse(&text, folder.path("setup.toml"), &description, Default::default())?;
        assert!(has_no_nan(&setup) && setup.settings.check().is_ok());
        compile(&setup.description);
        if let Ok(printed) = setup.print(&Default::default()) {
            Setup::parse(&printed, folder.path("printed.toml"), &description, Default::default()).expect(&printed);
        }
        Ok(())
    });
}
