//! Several rigs from one file.

use bevy_tassel::tassel::procedural::{self, Chains};

use super::*;

#[test]
fn entities_get_their_own_variants_of_one_file_and_share_equal_ones() {
    let mut app = asset_app();
    put(&app, "soft.toml", setup(0.2));
    let plain = source(&app, "hair.gltf");
    let soft = plain.clone().with_setup(load(&app, "soft.toml"));
    let held = soft.clone().with_hands_on_springs(true);
    let avatars = [plain, soft.clone(), held].map(|source| spawn(&mut app, source).0);
    let rigs = avatars.map(|avatar| await_rig(&mut app, avatar));
    let traits = rigs.each_ref().map(|rig| {
        let spring = &rig.description().springs[0];
        (spring.joints[0].stiffness, spring.allow_grabbing.others)
    });
    assert_eq!(traits, [(1.0, false), (0.2, false), (0.2, true)]);

    let (twin, _) = spawn(&mut app, soft);
    app.update();
    assert!(std::ptr::eq(worn(&app, twin).unwrap().description(), rigs[1].description()));
}

#[test]
fn sheets_come_and_go_with_the_field_on_a_rig_that_was_built_in_code() {
    let mut app = asset_app();
    let rig = Rig::compile(&procedural::avatar(0, Chains::Springs)).unwrap();
    let handle = app.world_mut().resource_mut::<Assets<TasselRig>>().add(rig);
    let (avatar, _) = spawn(&mut app, TasselSource::new(handle).with_sheets());
    assert_eq!(await_rig(&mut app, avatar).description().sheets.len(), 1);
    app.world_mut().get_mut::<TasselSource>(avatar).unwrap().sheets = false;
    app.update();
    assert_eq!(worn(&app, avatar).unwrap().description().sheets.len(), 0);
}

#[test]
fn options_follow_the_source_only_when_they_change_there() {
    let mut app = asset_app();
    let mut source = source(&app, "hair.gltf");
    source.options.priority = 2.0;
    let (avatar, _) = spawn(&mut app, source);
    await_rig(&mut app, avatar);
    let priority = |app: &mut App| {
        app.update();
        app.world().resource::<TasselWorld>().options(id_of(app, avatar)).unwrap().priority
    };
    assert_eq!(priority(&mut app), 2.0);
    app.world_mut().get_mut::<Tassel>(avatar).unwrap().options.priority = 3.0;
    assert_eq!(priority(&mut app), 3.0);
    app.world_mut().get_mut::<TasselSource>(avatar).unwrap().options.priority = 4.0;
    assert_eq!(priority(&mut app), 4.0);
}
