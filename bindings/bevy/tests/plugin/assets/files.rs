//! Where files come from, and what is said of bad ones.

use bevy_asset::io::embedded::EmbeddedAssetRegistry;
use bevy_tassel::tassel::import;

use super::*;

#[test]
fn a_loaded_rig_swings_whichever_plugin_came_first() {
    for is_tassel_first in [false, true] {
        let mut app = bare_app();
        match is_tassel_first {
            true => app.add_plugins((TasselPlugin::default(), asset_plugin())),
            false => app.add_plugins((asset_plugin(), TasselPlugin::default())),
        };
        app.finish();
        put(&app, "models/hair.gltf", gltf(1.0, ""));
        let source = source(&app, "models/hair.gltf");
        let (avatar, bones) = spawn(&mut app, source);
        await_rig(&mut app, avatar);
        walk(&mut app, avatar, 60);
        assert_lag(&app, &bones, LAG);
    }
}

#[test]
fn an_app_without_an_asset_server_still_swings() {
    let mut app = app();
    app.finish();
    let (avatar, bones) = spawn_avatar(&mut app);
    walk(&mut app, avatar, 60);
    assert_lag(&app, &bones, LAG);
}

#[test]
fn an_embedded_vrm_gives_what_the_importer_does() {
    let mut app = asset_app();
    let embedded = app.world().resource::<EmbeddedAssetRegistry>();
    embedded.insert_asset("dancer.vrm".into(), Path::new("game/dancer.vrm"), DANCER);
    let source = source(&app, "embedded://game/dancer.vrm");
    let (avatar, _) = spawn(&mut app, source);
    let imported = import::load_bytes("dancer.vrm", DANCER, &Default::default()).unwrap();
    assert!(await_rig(&mut app, avatar).description() == Rig::compile(&imported.description).unwrap().description());
}

/// A model whose one inverse bind matrix is in the buffer at `uri`.
fn skinned(uri: &str) -> String {
    let skin = format!(
        r#""skins": [{{"joints": [1], "inverseBindMatrices": 0}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 1, "type": "MAT4"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 64}}],
        "buffers": [{{"uri": "{uri}", "byteLength": 64}}],"#
    );
    gltf(1.0, &skin)
}

#[test]
fn a_linked_buffer_is_read_beside_its_model_and_reloads_it() {
    let shifted = |x: f32| -> Vec<u8> {
        let matrix = bevy_math::Mat4::from_translation([x, 0.0, 0.0].into());
        matrix.to_cols_array().into_iter().flat_map(f32::to_le_bytes).collect()
    };
    let mut app = asset_app();
    put(&app, "models/hair.gltf", skinned("data/my%20skin.bin"));
    put(&app, "models/data/my skin.bin", shifted(2.0));
    let source = source(&app, "models/hair.gltf");
    let (avatar, _) = spawn(&mut app, source);
    let shift = |rig: Rig| rig.description().skin_joints[0].inverse_bind[0][3];
    assert_eq!(shift(await_rig(&mut app, avatar)), 2.0);
    save(&app, "models/data/my skin.bin", shifted(3.0));
    walk_until(&mut app, avatar, |app| worn(app, avatar).map(shift).filter(|&shift| shift == 3.0));
}

#[test]
fn a_stub_and_a_setup_load_with_the_meta_files_that_their_extensions_get() {
    let mut app = asset_app();
    put(&app, "models/hair.v2.gltf", skinned("skin.bin"));
    put(&app, "models/skin.bin", bevy_math::Mat4::IDENTITY.to_cols_array().map(f32::to_le_bytes).concat());
    for (path, text) in [("models/hair.v2.gltf.tassel", String::new()), ("soft.v2.tassel.toml", setup(0.2))] {
        put(&app, path, text);
        put_meta(&app, path);
    }
    let source = source(&app, "models/hair.v2.gltf.tassel").with_setup(load(&app, "soft.v2.tassel.toml"));
    let (avatar, _) = spawn(&mut app, source);
    await_stiffness(&mut app, avatar, 0.2);
}

#[test]
fn a_stub_fails_with_the_name_of_its_model() {
    for (text, message) in [(None, "bad.vrm.tassel: Path not found: bad.vrm"), (Some("{"), "bad.vrm: line 1")] {
        let mut app = asset_app();
        put(&app, "bad.vrm.tassel", "");
        text.inspect(|&text| put(&app, "bad.vrm", text));
        let source = source(&app, "bad.vrm.tassel");
        let (avatar, _) = spawn(&mut app, source);
        await_failure(&mut app, avatar, message);
    }
}

#[test]
fn a_bad_model_fails_with_its_file_place_and_cause() {
    let files: [(Vec<u8>, &str); 6] = [
        (Vec::new(), "bad.vrm: the file is empty"),
        (DANCER[..1000].into(), "bad.vrm: byte 1000: the file is truncated"),
        (gltf(1.0, "").replace("[4]", "[9]").into(), "bad.vrm: nodes[3].children[0]: index 9 is out of range"),
        (skinned("gone.bin").into(), "bad.vrm: buffers[0].uri: Path not found: gone.bin"),
        (skinned("../hair.gltf").into(), "bad.vrm: buffers[0].uri: \"../hair.gltf\" is outside the file's folder"),
        (gltf(1.0, r#""skins": [], "buffers": 7,"#).into(), "bad.vrm: buffers: "),
    ];
    for (bytes, message) in files {
        let mut app = asset_app();
        put(&app, "bad.vrm", bytes);
        let source = source(&app, "bad.vrm");
        let (avatar, _) = spawn(&mut app, source);
        await_failure(&mut app, avatar, message);
        assert!(worn(&app, avatar).is_none());
    }
}

#[test]
fn a_bad_setup_fails_with_its_file_line_and_cause() {
    let files = [
        (None, "Path not found: bad.toml"),
        (Some("version = 2\n[[spring"), "bad.toml: line 2: invalid TOML"),
        (Some("[[spring]]\r\ndrug = 0.3"), "bad.toml: line 2: unknown key \"drug\""),
        (Some("\n[[physbone]]\nroot_transform = \"tail\""), "bad.toml: line 3: "),
    ];
    for (text, message) in files {
        let mut app = asset_app();
        text.inspect(|&text| put(&app, "bad.toml", text));
        let source = source(&app, "hair.gltf").with_setup(load(&app, "bad.toml"));
        let (avatar, _) = spawn(&mut app, source);
        await_failure(&mut app, avatar, message);
        assert!(worn(&app, avatar).is_none());
        app.world_mut().entity_mut(avatar).remove::<TasselSource>();
        app.update();
        assert!(app.world().get::<TasselFailure>(avatar).is_none());
    }
}

#[test]
fn a_setup_that_names_clips_gives_its_chains_and_opens_no_other_file() {
    let mut app = asset_app();
    let clips = "[humanoid]\nt_pose = \"gone.glb\"\n[[layer]]\nclip = \"gone.glb\"";
    put(&app, "soft.toml", setup(0.2) + clips);
    let source = source(&app, "hair.gltf").with_setup(load(&app, "soft.toml"));
    let (avatar, _) = spawn(&mut app, source);
    await_stiffness(&mut app, avatar, 0.2);
}
