//! Which chain swings a bone that several could, and what an upload strips.

use glam::DVec3;
use tassel::description::{Description, PhysBone, Shape};
use tassel::import::load;
use tassel::{Error, Rig};
use tassel_testing::{corpus, testdata};

use crate::scene::rigs::*;
use crate::scene::*;

fn prefab(name: &str) -> Description {
    load(testdata(&format!("faults/{name}.prefab"))).unwrap().description
}

fn settled(backend: Backend, description: &Description) -> Scene {
    let mut scene = Scene::new(backend, std::slice::from_ref(description));
    scene.wait(2.0);
    scene
}

/// How far the bone from `node` to the next node points below the level, in degrees.
fn sag(scene: &mut Scene, node: usize) -> f64 {
    90.0 - angle_between(scene.position(0, node + 1) - scene.position(0, node), DVec3::NEG_Y)
}

/// Each swinging node with its PhysBone.
fn owners(description: &Description) -> Vec<(usize, Option<usize>)> {
    let rig = Rig::compile(description).unwrap();
    rig.joints().map(|(node, _)| (node, rig.physbone_of(node))).collect()
}

#[test]
fn a_nested_physbone_keeps_its_own_bones(backend: Backend) {
    let description = prefab("nested_physbones");
    assert_eq!(Rig::compile(&description).unwrap().warnings(), [""; 0]);
    let mut scene = settled(backend, &description);
    assert_near(sag(&mut scene, 2), 0.0, 0.001);
    assert_near(sag(&mut scene, 3), 45.0, 0.001);
}

#[test]
fn other_physbones_are_ignored_only_when_asked_and_even_when_disabled() {
    let nested =
        |edit: fn(&mut [PhysBone])| owners(&edited(prefab("nested_physbones"), |rig| edit(&mut rig.physbones)));
    let whole = [(1, Some(0)), (2, Some(0)), (3, Some(0))];
    assert_eq!(nested(|bones| bones[1].options.enabled = false), [(1, Some(0)), (3, Some(1))]);
    assert_eq!(nested(|bones| bones[0].ignore_other_physbones = false), whole);
    assert_eq!(nested(|bones| bones[1].editor_only = true), whole);
}

#[test]
fn himikos_ear_is_not_part_of_her_hair() {
    let description = load(corpus("unity/himiko_test.prefab")).unwrap().description;
    let rig = Rig::compile(&description).unwrap();
    let ear = description.find_node("Ear_L.001").unwrap();
    assert_eq!(description.physbones[rig.physbone_of(ear).unwrap()].root, ear);
    assert_eq!(rig.warnings(), [""; 0]);
}

#[test]
fn a_shared_bone_goes_to_the_first_enabled_physbone(backend: Backend) {
    let description = prefab("disabled_twin");
    assert!(Rig::compile(&description).unwrap().warnings()[0].contains("also in PhysBone 1"));
    assert_near(sag(&mut settled(backend, &description), 1), 45.0, 0.001);
}

#[test]
fn a_disabled_chain_keeps_only_the_bones_that_no_enabled_one_has() {
    let description = edited(spring(&[LEVEL; 3], |_| {}), |rig| {
        rig.springs[0].options.enabled = false;
        rig.physbones.push(PhysBone::new(3));
    });
    assert_eq!(owners(&description), [(1, None), (2, None), (3, Some(0))]);
}

#[test]
fn alternate_physbones_take_turns_as_they_are_switched(backend: Backend) {
    let description = edited(prefab("disabled_twin"), |rig| rig.physbones[0].gravity = (-0.5).into());
    let mut scene = settled(backend, &description);
    for (alternate, enabled, wanted) in [(0, true, -45.0), (1, false, -45.0), (1, true, -45.0), (0, false, 45.0)] {
        scene.world.edit_physbone(scene.ids[0], alternate, |bone| bone.options.enabled = enabled).unwrap();
        scene.wait(1.0);
        assert_near(sag(&mut scene, 1), wanted, 0.001);
    }
}

#[test]
fn a_disabled_spring_gives_way_to_its_alternate_until_it_is_enabled(backend: Backend) {
    let description = edited(spring(&[LEVEL], gravity(1.0, [0.0, 1.0, 0.0])), |rig| {
        rig.springs[0].options.enabled = false;
        rig.springs.push(spring_through(ROOT..3, gravity(1.0, [0.0, -1.0, 0.0])));
    });
    let mut scene = settled(backend, &description);
    assert_near(sag(&mut scene, ROOT), 45.0, 0.001);
    scene.world.edit_spring(scene.ids[0], 0, |spring| spring.options.enabled = true).unwrap();
    scene.wait(2.0);
    assert_near(sag(&mut scene, ROOT), -45.0, 0.001);
}

#[test]
fn an_editor_only_physbone_moves_nothing_and_has_no_parameters(backend: Backend) {
    let description = edited(prefab("editor_only"), |rig| rig.physbones[0].parameter = "Floppy".into());
    assert_eq!(Rig::compile(&description).unwrap().physbone_transforms(), [0]);
    let mut scene = settled(backend, &description);
    assert_near(sag(&mut scene, 1), 0.0, 1e-6);
    assert_eq!(scene.world.wait().unwrap().parameters(scene.ids[0]).unwrap().count(), 0);
}

#[test]
fn an_editor_only_node_is_neither_a_branch_nor_a_tail() {
    let forked = edited(physbone(&[LEVEL; 2], |_| {}), |rig| {
        let side = add_strand(rig, ROOT, DOWN, &[DOWN]);
        rig.nodes[side[0]].editor_only = true;
    });
    assert_eq!(owners(&forked), [(1, Some(0)), (2, Some(0))]);
    assert_eq!(owners(&edited(spring(&[LEVEL; 3], |_| {}), |rig| rig.nodes[3].editor_only = true)), [(1, None)]);
    let rootless = Rig::compile(&edited(forked, |rig| rig.nodes[TOP].editor_only = true)).unwrap();
    assert!(rootless.cost().joints == 0 && rootless.warnings()[0].contains("editor only"));
}

#[test]
fn an_editor_only_collider_touches_nothing(backend: Backend) {
    for (editor_only, wanted) in [(false, 0.0), (true, 45.0)] {
        let floor = Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };
        let sagging = physbone(&[LEVEL], |bone| bone.gravity = 0.5.into());
        let description = with_collider(sagging, floor, |collider| collider.editor_only = editor_only);
        assert_near(sag(&mut settled(backend, &description), ROOT), wanted, 0.5);
    }
}

#[test]
fn what_decides_ownership_cannot_change_live() {
    let description = with_collider(physbone(&[LEVEL], |_| {}), sphere([0.0; 3], 0.01), |_| {});
    let Scene { mut world, ids, .. } = Scene::new(Backend::Cpu, &[description]);
    for outcome in [
        world.edit_physbone(ids[0], 0, |bone| bone.ignore_other_physbones = true),
        world.edit_physbone(ids[0], 0, |bone| bone.editor_only = true),
        world.edit_collider(ids[0], 0, |collider| collider.editor_only = true),
    ] {
        assert!(matches!(outcome, Err(Error::Invalid { cause, .. }) if cause.contains("cannot change live")));
    }
}
