//! Files that change, and assets that go.

use super::*;

/// An avatar that trails by [`LAG`], from `hair.gltf` and a setup file that changes nothing.
fn walker() -> (App, Entity, Vec<Entity>) {
    let mut app = asset_app();
    put(&app, "hair.toml", "version = 2");
    let source = source(&app, "hair.gltf").with_setup(load(&app, "hair.toml"));
    let (avatar, bones) = spawn(&mut app, source);
    await_rig(&mut app, avatar);
    walk(&mut app, avatar, 60);
    (app, avatar, bones)
}

#[test]
fn saving_either_file_swaps_the_rig_and_keeps_motion_and_options() {
    for (path, text) in [("hair.gltf", gltf(0.2, "")), ("hair.toml", setup(0.2))] {
        let (mut app, avatar, bones) = walker();
        let id = id_of(&app, avatar);
        app.world_mut().get_mut::<Tassel>(avatar).unwrap().options.priority = 7.0;
        save(&app, path, text);
        await_stiffness(&mut app, avatar, 0.2);
        // A chain that had started afresh would hang straight.
        assert!(local(&mut app, bones[1]).rotation.angle_between(Quat::IDENTITY).to_degrees() > LAG - 0.1);
        walk(&mut app, avatar, 300);
        assert_lag(&app, &bones, 45.0);
        assert_eq!(tassel_world(&mut app).options(id).unwrap().priority, 7.0);
    }
}

#[test]
fn a_failed_reload_keeps_the_worn_rig_until_the_file_is_mended() {
    let files = [
        ("hair.gltf", "{", gltf(0.2, "")),
        ("hair.toml", "[[spring", setup(0.2)),
        ("hair.toml", "[[spring]]\nnode = \"tail\"", setup(0.2)),
    ];
    for (path, broken, mended) in files {
        let (mut app, avatar, bones) = walker();
        save(&app, path, broken);
        await_failure(&mut app, avatar, &format!("{path}: "));
        walk(&mut app, avatar, 10);
        assert_lag(&app, &bones, LAG);
        save(&app, path, mended);
        await_stiffness(&mut app, avatar, 0.2);
        assert!(app.world().get::<TasselFailure>(avatar).is_none());
    }
}

#[test]
fn a_setup_that_never_loaded_is_taken_up_once_it_is_mended() {
    let mut app = asset_app();
    put(&app, "hair.toml", "[[spring");
    let source = source(&app, "hair.gltf").with_setup(load(&app, "hair.toml"));
    let (avatar, _) = spawn(&mut app, source);
    await_failure(&mut app, avatar, "hair.toml: line 1");
    save(&app, "hair.toml", setup(0.2));
    await_stiffness(&mut app, avatar, 0.2);
}

#[test]
fn another_handle_leaves_the_worn_rig_on_until_it_has_loaded() {
    let (mut app, avatar, bones) = walker();
    let id = id_of(&app, avatar);
    let late = source(&app, "late.gltf");
    app.world_mut().entity_mut(avatar).insert(late);
    await_failure(&mut app, avatar, "late.gltf");
    assert_lag(&app, &bones, LAG);
    save(&app, "late.gltf", gltf(0.2, ""));
    await_stiffness(&mut app, avatar, 0.2);
    assert_eq!(id_of(&app, avatar), id);
}

#[test]
fn removing_the_source_gives_the_pose_back_and_frees_the_asset() {
    let (mut app, avatar, bones) = walker();
    app.world_mut().entity_mut(avatar).remove::<TasselSource>();
    walk(&mut app, avatar, 1);
    assert_lag(&app, &bones, 0.0);
    assert_eq!(avatars(&app), 0);
    walk_until(&mut app, avatar, |app| app.world().resource::<Assets<TasselRig>>().is_empty().then_some(()));
}

#[test]
fn a_tassel_that_takes_the_place_of_a_source_stays() {
    let (mut app, avatar, _) = walker();
    app.world_mut().entity_mut(avatar).insert(pigtails(0.2)).remove::<TasselSource>();
    walk(&mut app, avatar, 2);
    assert_eq!(stiffness(&app, avatar), Some(0.2));
}

#[test]
fn an_avatar_stops_swinging_while_its_asset_is_removed() {
    let (mut app, avatar, bones) = walker();
    let id = app.world().get::<TasselSource>(avatar).unwrap().rig.id();
    let asset = app.world_mut().resource_mut::<Assets<TasselRig>>().remove(id).unwrap();
    walk(&mut app, avatar, 1);
    assert_lag(&app, &bones, 0.0);
    app.world_mut().resource_mut::<Assets<TasselRig>>().insert(id, asset).unwrap();
    await_rig(&mut app, avatar);
    walk(&mut app, avatar, 60);
    assert_lag(&app, &bones, LAG);
}
