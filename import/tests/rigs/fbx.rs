//! FBX units, axes and takes, and what is said of a missing clip or bone.

use glam::DVec3;
use tassel_core::description::HumanBone;
use tassel_core::settings::Settings;
use tassel_import::setup::Setup;
use tassel_import::{Options, load, load_clip};

use super::support::{assert_at, assert_refused, assert_says, corpus, read, world};

/// `Hips` with a child `Tail`, and a take `Rig|Slide` that moves the hips 50 units along X in a second.
pub fn text_fbx(centimetres: f64, z_up: bool) -> String {
    let (up, front, front_sign, tail) = if z_up { (2, 1, -1, "0,20,10") } else { (1, 2, 1, "0,10,-20") };
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
	FBXVersion: 7400
}}
GlobalSettings: {{
	Properties70: {{
		P: "UpAxis", "int", "Integer", "",{up}
		P: "UpAxisSign", "int", "Integer", "",1
		P: "FrontAxis", "int", "Integer", "",{front}
		P: "FrontAxisSign", "int", "Integer", "",{front_sign}
		P: "CoordAxis", "int", "Integer", "",0
		P: "CoordAxisSign", "int", "Integer", "",1
		P: "UnitScaleFactor", "double", "Number", "",{centimetres}
	}}
}}
Objects: {{
	Model: 1, "Model::Hips", "LimbNode" {{
	}}
	Model: 2, "Model::Tail", "LimbNode" {{
		Properties70: {{
			P: "Lcl Translation", "Lcl Translation", "", "A",{tail}
		}}
	}}
	AnimationStack: 3, "AnimStack::Rig|Slide", "" {{
	}}
	AnimationLayer: 4, "AnimLayer::Base", "" {{
	}}
	AnimationCurveNode: 5, "AnimCurveNode::T", "" {{
	}}
	AnimationCurve: 6, "AnimCurve::", "" {{
		KeyTime: *2 {{
			a: 0,46186158000
		}}
		KeyValueFloat: *2 {{
			a: 0,50
		}}
		KeyAttrFlags: *1 {{
			a: 4
		}}
		KeyAttrDataFloat: *4 {{
			a: 0,0,0,0
		}}
		KeyAttrRefCount: *1 {{
			a: 2
		}}
	}}
}}
Connections: {{
	C: "OO",1,0
	C: "OO",2,1
	C: "OO",4,3
	C: "OO",5,4
	C: "OP",5,1, "Lcl Translation"
	C: "OP",6,5, "d|X"
}}
"#
    )
}

#[test]
fn any_unit_and_up_axis_become_metres_and_y_up() {
    for (centimetres, z_up) in [(1.0, false), (2.54, false), (100.0, true), (0.1, true)] {
        let (asset, metres) = (read(text_fbx(centimetres, z_up)), centimetres / 100.0);
        assert_at(&asset.description, "Tail", [0.0, 10.0 * metres, -20.0 * metres]);
        let mut pose: Vec<_> = asset.description.nodes.iter().map(|node| node.rest).collect();
        asset.clip("Slide").unwrap().sample(0.5, &mut pose);
        assert!(pose[0].parts().0.distance(DVec3::X * 25.0 * metres) < 1e-6, "{:?}", pose[0]);
    }
}

#[test]
fn text_saved_by_windows_tools_reads_the_same() {
    let text = text_fbx(1.0, false);
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [text.replace('\n', "\r\n").into_bytes(), format!("\u{FEFF}{text}").into_bytes(), utf16] {
        assert_eq!(read(variant).clips, read(&text).clips);
    }
}

#[test]
fn real_models_stand_on_y_at_a_plausible_size() {
    for (file, heights) in [
        ("rigs/biped_pab_arnaud.fbx", 1.4..1.8),
        ("rigs/maya_humanik_ascii.fbx", 1.4..1.8),
        ("unity/shapell/shapell.fbx", 0.9..1.5),
    ] {
        let path = corpus(file);
        let skeleton = load(path).unwrap().description;
        let head = world(&skeleton, skeleton.humanoid.get(HumanBone::Head).unwrap()).translation;
        assert!(heights.contains(&head.y) && head.x.hypot(head.z) < 0.3, "{file}: {head}");
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    let text = text_fbx(1.0, false);
    assert_refused(text.replace("a: 0,50", "a: 0,{50"), &["near line 3", "damaged"]);
    assert_refused(text.replace("\"OO\",1,0", "\"OO\",1,2"), &["cycle"]);
    assert_refused(text.replace("0,10,-20", "0,1e300,-20"), &["node \"Tail\"", "not finite"]);
    assert_refused(text_fbx(-1.0, false), &["GlobalSettings", "UnitScaleFactor"]);
}

#[test]
fn a_text_file_cut_short_is_refused() {
    let text = text_fbx(1.0, false);
    (5..text.trim_end().len()).for_each(|length| assert_refused(&text[..length], &["cut short"]));
}

#[test]
fn a_missing_clip_or_bone_lists_what_the_file_has() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.fbx");
    std::fs::write(&path, text_fbx(1.0, false)).unwrap();
    let error = load_clip(folder.path().join("model.fbx#Walk"), &Options::default()).unwrap_err();
    assert_says(error, &["model.fbx", "no clip \"Walk\"", "the file has \"Rig|Slide\""]);
    let setup = "[humanoid]\nbones = { hips = \"Hisp\" }";
    let error = Setup::parse(setup, "setup.toml", &load(path).unwrap().description, Settings::default()).unwrap_err();
    assert_says(error, &["setup.toml", "line 2", "no node \"Hisp\"", "has \"Hips\", \"Tail\""]);
}

#[test]
fn a_clip_asked_of_a_blend_says_why_there_is_none() {
    let reference = corpus("rigs/human_ymca.blend").with_extension("blend#YMCA");
    assert_says(load_clip(reference, &Options::default()).unwrap_err(), &["no clips", "actions are not read"]);
}
