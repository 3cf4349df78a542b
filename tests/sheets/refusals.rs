//! Sheets that no solver could run.

use tassel::description::{Collider, PhysBone, Shape, Sheet, Spring};
use tassel::{Rig, Transform};

use super::*;

#[test]
fn a_bad_sheet_is_refused_with_its_name_and_the_cause() {
    type Fault = fn(&mut Description);
    let cases: [(Fault, &str); 12] = [
        (|rig| rig.sheets[0].strands.truncate(2), "a closed sheet needs 3 to 1024 strands, and it has 2"),
        (|rig| rig.sheets[0].strands[1] = 9999, "node 9999 is out of range"),
        (|rig| rig.sheets[0].colliders.push(4), "collider 4 is out of range"),
        (|rig| rig.sheets[0].link = 1.5, "link 1.5 is outside"),
        (|rig| rig.sheets[0].thickness = f32::NAN, "thickness NaN is outside"),
        (|rig| rig.sheets[0].friction = -0.1, "friction -0.1 is outside"),
        (|rig| rig.colliders[1].inside = true, "collider 1: a sheet can keep only"),
        (|rig| rig.sheets[0].strands[1] = rig.find_node("head").unwrap(), "no chain swings node 6 \"head\""),
        (|rig| rig.sheets[0].strands[1] = rig.sheets[0].strands[0], "is in two strands"),
        (|rig| rig.sheets[0].strands[1] = rig.sheets[0].strands[0] + 2, "is in two strands"),
        (
            |rig| {
                let root = rig.springs.remove(3).joints[0].node;
                rig.physbones.push(PhysBone::new(root));
            },
            "it mixes springs and PhysBones",
        ),
        (
            |rig| {
                let frill = add_strand(rig, rig.sheets[0].strands[0] + 1);
                rig.sheets[0].strands.push(frill);
            },
            "of this sheet or a later one",
        ),
    ];
    for (edit, cause) in cases {
        let mut description = in_sheet(NARROW, Chains::Springs).description;
        description.sheets[0].name = "Kilt".into();
        edit(&mut description);
        let message = Rig::compile(&description).unwrap_err().to_string();
        assert!(message.contains("sheet 0 \"Kilt\"") && message.contains(cause), "{message}");
    }
}

fn add_strand(rig: &mut Description, parent: usize) -> usize {
    let first = rig.add_node("frill", Some(parent), Transform::IDENTITY);
    let tip = rig.add_node("tip", Some(first), Transform::from_translation([0.0, -0.1, 0.0]));
    rig.springs.push(Spring::through([first, tip]));
    first
}

#[test]
fn a_sheet_may_hang_from_an_earlier_one_but_not_from_a_later() {
    let mut description = in_sheet(NARROW, Chains::Springs).description;
    let frills: Vec<usize> =
        description.sheets[0].strands.clone().iter().map(|&first| add_strand(&mut description, first + 2)).collect();
    description.sheets.push(Sheet::closed(frills));
    assert_eq!(Rig::compile(&description).unwrap().warnings(), [""; 0]);
    description.sheets.reverse();
    assert!(Rig::compile(&description).unwrap_err().to_string().contains("hangs from"));
}

#[test]
fn an_inside_collider_cannot_be_edited_into_a_plane() {
    let mut description = in_sheet(NARROW, Chains::Springs).description;
    let plane = Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };
    let other = description.add_collider(Collider::new(0, description.colliders[0].shape));
    let mut scene = Scene::new(Backend::Cpu, &[description]);
    scene.world.edit_collider(scene.ids[0], other, |collider| collider.shape = plane).unwrap();
    let refusal = scene.world.edit_collider(scene.ids[0], 0, |collider| collider.shape = plane).unwrap_err();
    assert!(refusal.to_string().contains("a sheet can keep only"), "{refusal}");
}
