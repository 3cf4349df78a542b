//! Meshopt compression, against files that its own encoder made. `fixtures/web/make.mjs` writes them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Vec4;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use tassel_import::bake::{Baked, Motion};
use tassel_import::{Options, Result, load, mesh};

use super::document::{Document, unpack};
use super::fbx_mesh::{assert_same_points, positions};
use super::fbx_text::{draw, draw_bytes};
use super::support::{assert_refused, fixture, load_memory};

struct Stream {
    /// The extension's members, but for where its bytes are.
    layout: Value,
    compressed: Vec<u8>,
    plain: Vec<u8>,
}

fn streams() -> Vec<Stream> {
    let all: Vec<Value> = serde_json::from_slice(&std::fs::read(fixture("web/streams.json")).unwrap()).unwrap();
    let stream = |mut layout: Value| {
        let [compressed, plain] =
            ["compressed", "plain"].map(|key| STANDARD.decode(layout[key].take().as_str().unwrap()).unwrap());
        Stream { layout, compressed, plain }
    };
    all.into_iter().map(stream).collect()
}

/// The bytes of a compressed view, which a mesh gives as they are if they are its image.
fn decode(layout: &Value, compressed: &[u8]) -> Result<Vec<u8>> {
    let mut extension = layout.clone();
    (extension["buffer"], extension["byteLength"]) = (json!(0), json!(compressed.len()));
    let uri = format!("data:;base64,{}", STANDARD.encode(compressed));
    let document = Document::new(json!({
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": {}, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 0 }],
        "bufferViews": [{ "buffer": 1, "byteLength": 1, "extensions": { "KHR_meshopt_compression": extension } }],
        "buffers": [{ "uri": uri }, { "byteLength": 1 }],
    }));
    let text = document.json.to_string();
    let mut description = load_memory(&text)?.description;
    Ok(mesh::load_bytes("memory", text.as_bytes(), &mut description, &Options::default())?.images.remove(0))
}

#[test]
fn every_mode_and_filter_decodes_as_meshoptimizer_does() {
    let streams = streams();
    assert_eq!(streams.len(), 15);
    for Stream { layout, compressed, plain } in streams {
        let decoded = decode(&layout, &compressed).unwrap();
        if layout["filter"] == "NONE" || layout["filter"] == "EXPONENTIAL" {
            assert!(decoded == plain, "{layout}");
            continue;
        }
        // The specification lets these filters round either way.
        let width = layout["byteStride"].as_u64().unwrap() as usize / 4;
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &low| high << 8 | i32::from(low));
        let gaps = decoded.chunks(width).zip(plain.chunks(width)).map(|(ours, theirs)| number(ours) - number(theirs));
        assert!(decoded.len() == plain.len() && gaps.map(i32::abs).max() <= Some(1), "{layout}");
    }
}

#[test]
fn a_damaged_stream_is_refused_or_keeps_its_size() {
    let mut random = Pcg32::seed_from_u64(0);
    for Stream { layout, compressed, plain } in streams() {
        let longer = [&compressed[..1], &[0; 40], &compressed[1..]].concat();
        for damaged in [&compressed[..0], &compressed[..4], &compressed[1..], &longer] {
            assert_refused(decode(&layout, damaged), "KHR_meshopt_compression", "is damaged");
        }
        for _ in 0..tassel_testing::fuzz_rounds(30) {
            let mut damaged = compressed.clone();
            for _ in 0..random.random_range(1..4) {
                damaged[random.random_range(..compressed.len())] = random.random();
            }
            match decode(&layout, &damaged) {
                Ok(bytes) => assert_eq!(bytes.len(), plain.len()),
                Err(error) => assert!(error.cause.contains("is damaged"), "{error}"),
            }
        }
    }
}

#[test]
fn a_layout_that_is_impossible_or_huge_is_refused() {
    let Stream { layout, compressed, .. } = streams().remove(0);
    for (key, value, cause) in [
        ("byteStride", json!(0), "a stride of 0"),
        ("byteStride", json!(260), "a stride of 260"),
        ("filter", json!("QUATERNION"), "a stride of 12"),
        ("filter", json!("SEPIA"), "not a filter"),
        ("mode", json!("TRIANGLES"), "a stride of 12"),
        ("mode", json!("QUADS"), "is not ATTRIBUTES"),
        ("count", json!(u32::MAX), "past the limit"),
    ] {
        let mut layout = layout.clone();
        layout[key] = value;
        assert_refused(decode(&layout, &compressed), "", cause);
    }
}

#[test]
fn a_packed_file_has_the_skin_the_texture_coordinates_and_the_clip_of_its_original() {
    let files = ["web/flag.glb", "web/flag_packed.glb"].map(fixture);
    let [plain, packed] = files.each_ref().map(draw);
    assert_eq!((packed.mesh.indices.len(), &packed.mesh.warnings), (96, &vec![]));
    assert_same_points(&positions(&packed), &positions(&plain), 1e-4);
    for (vertex, (place, normal)) in packed.mesh.vertices.iter().zip(packed.at_rest()) {
        let wanted = [0.1 + 0.8 * place.x, 1.3 - 0.8 * place.y];
        assert!(glam::Vec2::from(vertex.uv).as_dvec2().abs_diff_eq(wanted.into(), 1e-3), "{:?}", vertex.uv);
        assert!(normal.angle_between([place.x - 0.5, 0.0, 1.0].into()) < 0.02);
    }

    let [plain, packed] = files.map(|file| {
        let asset = load(file).unwrap();
        let mut pose: Vec<_> = asset.description.nodes.iter().map(|node| node.rest).collect();
        asset.clips[0].sample(0.4, &mut pose);
        pose[asset.description.find_node("Tip").unwrap()]
    });
    assert!(plain.rotation[2] > 0.2 && Vec4::from(plain.rotation).abs_diff_eq(packed.rotation.into(), 1e-3));
    assert!(glam::Vec3::from(plain.translation).abs_diff_eq(packed.translation.into(), 1e-4));
}

#[test]
fn a_baked_packed_file_stays_packed_and_whole() {
    let path = fixture("web/flag_packed.glb");
    let rest = load(&path).unwrap().description.nodes.iter().map(|node| node.rest).collect();
    let baked = Baked::new(&path, &Motion::new("Rest", 60.0, vec![rest]), &Options::default()).unwrap();
    assert_eq!(unpack(&baked.bytes).0["buffers"][1], unpack(&std::fs::read(&path).unwrap()).0["buffers"][1]);
    assert_eq!(draw_bytes(&baked.bytes).unwrap().mesh, draw(&path).mesh);
}
