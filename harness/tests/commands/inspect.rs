//! `tassel inspect`.

use serde_json::json;

use super::scene::Scene;
use super::support::{Desk, TAIL};

#[test]
fn counts_include_the_setups_and_what_is_disabled() {
    let desk = Desk::new();
    desk.write("off.toml", format!("{TAIL}enabled = false\n[[collider]]\nroot_transform = 'Body'\nenabled = false"));
    let report = desk.json("inspect tail.gltf --setup off.toml");
    assert_eq!(["nodes", "chains", "joints", "colliders"].map(|key| report[key].as_u64().unwrap()), [5, 1, 2, 1]);
    assert_eq!(report["humanoid"], json!({}));
    assert!(report["warnings"][0].as_str().unwrap().starts_with("not a humanoid: "));
}

#[test]
fn it_gives_the_numbers_of_each_joint_that_swings() {
    let desk = Desk::new();
    let spring = "[[spring]]\nname = 'Tail'\njoints = ['Tail1', 'Tail2', 'Tail3']\nstiffness = [0.1, 2]\ndrag = 0.3";
    desk.write("spring.toml", format!("{spring}\ngravity_power = 0.7\nhit_radius = 0.02"));
    let joint = |node: usize, name: &str, stiffness: f64| {
        json!({
            "node": node, "name": name, "stiffness": stiffness, "drag": 0.3, "gravity_power": 0.7,
            "gravity_direction": [0.0, -1.0, 0.0], "hit_radius": 0.02,
        })
    };
    let expected = json!([{ "name": "Tail", "joints": [joint(2, "Tail1", 0.1), joint(3, "Tail2", 2.0)] }]);
    assert_eq!(desk.json("inspect tail.gltf --setup spring.toml")["spring_settings"], expected);
}

#[test]
fn names_survive_json_and_cannot_steer_a_terminal() {
    let (desk, name) = (Desk::new(), "\"\\\n\u{1b}[2J髪");
    Scene::tail().with(1, "name", json!(name)).clip(name, 1, "scale", 1.0, [&[1.0; 3]; 2]).save(&desk, "names");
    desk.write("hips.toml", format!("[humanoid]\nbones = {{ hips = {} }}", json!(name)));
    let report = desk.json("inspect names.gltf --setup hips.toml");
    assert_eq!([&report["humanoid"]["hips"], &report["clips"][0]["name"]], [name; 2]);
    let text = desk.run("inspect names.gltf --setup hips.toml");
    assert!(!text.contains('\u{1b}') && text.contains("set by the setup file"), "{text}");
}

#[test]
fn it_warns_of_a_layer_that_wipes_out_another() {
    let desk = Desk::new();
    Scene::tail().clip("Rise", 1, "translation", 1.0, [&[0.0; 3], &[1.0; 3]]).save(&desk, "clips");
    desk.write("layers.toml", "[[layer]]\nclip = 'clips.gltf'");
    assert!(desk.json("inspect clips.gltf --setup layers.toml")["warnings"].to_string().contains("wipes out"));
}

#[test]
fn vrchats_ranks_and_limit_are_advice() {
    let desk = Desk::new();
    desk.write("rope.toml", "[[physbone]]\nroot_transform = 'Rope0'");
    for (length, rank) in [(16, "Excellent"), (17, "Good"), (128, "Medium"), (256, "Poor"), (257, "Very Poor")] {
        let node = |index: usize| {
            let children = Vec::from_iter((index + 1 < length).then_some(index + 1));
            json!({ "name": format!("Rope{index}"), "translation": [0, -0.01, 0], "children": children })
        };
        let mut scene = Scene::tail();
        scene.json["nodes"] = (0..length).map(node).collect();
        scene.save(&desk, "rope");
        let advice = &desk.json("inspect rope.gltf --setup rope.toml")["vrchat"];
        assert_eq!((&advice["transforms"], &advice["pc_rank"]), (&json!(length), &json!(rank)));
        assert_eq!(advice["advice"].to_string().contains("VRChat allows 256"), length > 256);
    }
}

#[test]
fn the_benchmark_avatar_has_its_known_counts() {
    let report = Desk::new().json("inspect TESTDATA/synthetic/dancer.vrm");
    assert_eq!(["nodes", "chains", "joints", "colliders"].map(|key| report[key].as_u64().unwrap()), [211, 30, 126, 17]);
    assert_eq!((&report["humanoid"]["leftHand"], &report["warnings"]), (&json!("leftHand"), &json!([])));
}

#[test]
fn detection_is_explained_bone_by_bone_or_refused_with_a_reason() {
    let desk = Desk::new();
    let [stored, detected] =
        ["", "--detect"].map(|flag| desk.run(&format!("inspect CORPUS/vrm/godette_v0.vrm {flag}")));
    assert!(stored.contains("stored in the file") && !detected.contains("stored in the file"));
    assert!(detected.contains("where the legs and the spine meet") && detected.contains("Bend directions"));
    assert!(
        desk.run("inspect CORPUS/rigs/nonhumanoid_fox.glb").contains("Humanoid: not a humanoid: it stands on four")
    );
}

#[test]
fn the_rank_is_the_worst_of_transforms_components_colliders_and_checks() {
    let desk = Desk::new();
    let forty = &desk.json("inspect TESTDATA/faults/rank_40_colliders.prefab")["vrchat"];
    assert_eq!(
        (&forty["pc_rank"], &forty["advice"]),
        (&json!("Very Poor"), &json!(["8 fewer colliders would rank Poor"]))
    );
    // The tail has three transforms and two bones, or three with an endpoint. A collider that is listed twice counts once.
    let collider = "[[collider]]\nroot_transform = 'Body'\n";
    let chain = "[[physbone]]\nroot_transform = 'Tail1'\ncolliders = [0, 1, 2, 3, 3]\n";
    let tipped = format!("{chain}endpoint_position = [0, 1, 0]\n");
    for (setup, counts, rank) in [
        (collider.repeat(4) + &chain.repeat(4), [12, 4, 4, 32], "Excellent"),
        (collider.repeat(4) + &chain.repeat(3) + &tipped, [12, 4, 4, 36], "Good"),
        (collider.repeat(9) + chain, [3, 1, 9, 8], "Medium"),
        ("[[physbone]]\nroot_transform = 'Tail1'\nenabled = false\n".repeat(17), [51, 17, 0, 0], "Poor"),
    ] {
        desk.write("rank.toml", setup);
        let report = &desk.json("inspect tail.gltf --setup rank.toml")["vrchat"];
        let keys = ["transforms", "components", "colliders", "collision_checks"];
        assert_eq!((keys.map(|key| report[key].as_u64().unwrap()), &report["pc_rank"]), (counts, &json!(rank)));
    }
}

#[test]
fn what_is_editor_only_is_told_apart() {
    let desk = Desk::new();
    let report = desk.json("inspect TESTDATA/faults/editor_only.prefab");
    assert_eq!(["nodes", "physbones", "joints"].map(|key| report[key].as_u64().unwrap()), [6, 0, 0]);
    assert_eq!(report["editor_only"], json!({ "nodes": 1, "physbones": 1, "colliders": 0 }));
    assert_eq!((&report["vrchat"]["components"], &report["vrchat"]["pc_rank"]), (&json!(0), &json!("Excellent")));
    assert!(desk.run("inspect TESTDATA/faults/editor_only.prefab").contains("editor only: 1 node"));
}

#[test]
fn the_cost_has_all_that_a_frame_takes() {
    let desk = Desk::new();
    desk.write("twist.toml", "[[twist]]\nroot_bone = 'leftUpperArm'\nend_bone = 'leftHand'\nextend_end_bone = true\n");
    let command = "inspect TESTDATA/faults/skeleton.glb --setup twist.toml";
    let cost = &desk.json(command)["cost"];
    let keys = ["rows", "collider_tests", "skin_matrices", "constraints", "twist_bones"];
    assert_eq!(keys.map(|key| cost[key].as_u64().unwrap()), [0, 0, 55, 0, 3]);
    let reach = cost["hand_reach"].as_f64().unwrap();
    assert!((1.0..3.0).contains(&reach), "{reach}");
    let text = desk.run(command);
    assert!(text.contains("0 constraints, 3 twist bones and 55 skinning matrices"), "{text}");
    assert!(text.contains(&format!("reach {reach:.2} m")) && text.contains(&format!("the work of {} ", cost["work"])));
}

#[test]
fn it_says_which_sheets_were_found_and_why() {
    let desk = Desk::new();
    let plain = "inspect TESTDATA/synthetic/dancer.vrm";
    assert_eq!((&desk.json(plain)["sheets"], &desk.json(plain)["sheet_search"]["would_find"]), (&json!([]), &json!(1)));
    assert!(desk.run(plain).contains("Sheets: none\n  `find_sheets = true` in a setup file would make 1 sheet "));

    desk.write("find.toml", "find_sheets = true");
    let command = format!("{plain} --setup find.toml");
    let report = desk.json(&command);
    let (sheet, search) = (&report["sheets"][0], &report["sheet_search"]);
    assert!(sheet["closed"] == true && search["would_find"] == 0);
    assert!(sheet["strands"].as_array().unwrap().iter().all(|strand| strand["name"].to_string().contains("skirt")));
    assert_eq!(sheet["colliders"][0], json!({ "index": 4, "name": "", "on": "hips", "added": false }));
    assert!(search["passed_over"][0]["reason"].to_string().contains("on the head"));
    let text = desk.run(&command);
    for part in ["\"skirt\", closed: ", "all the way round the legs", "on \"leftUpperLeg\"", "passed over as on the"] {
        assert!(text.contains(part) && !text.contains("would make"), "{part}: {text}");
    }
}

#[test]
fn it_tells_the_legs_that_a_hand_set_sheet_was_given() {
    let desk = Desk::new();
    let roots = ["skirt2_0", "skirt3_0", "skirt4_0"];
    let chains = roots.map(|root| format!("[[physbone]]\nroot_transform = '{root}'\n")).concat();
    let sheet = format!("[[sheet]]\nname = \"a\\u001b[2J\"\nclosed = false\nstrands = {roots:?}");
    desk.write("hand.toml", format!("replace = true\n{chains}{sheet}"));
    let command = "inspect TESTDATA/synthetic/dancer.vrm --setup hand.toml";
    let sheet = &desk.json(command)["sheets"][0];
    assert_eq!((&sheet["strands"][2]["name"], &sheet["closed"]), (&json!("skirt4_0"), &json!(false)));
    assert_eq!((&sheet["colliders"][0]["on"], &sheet["colliders"][0]["added"]), (&json!("leftUpperLeg"), &json!(true)));
    let text = desk.run(command);
    assert!(text.contains("open: its strands are set by hand") && text.contains(", added since"), "{text}");
    assert!(!text.contains('\u{1b}'));
}
