//! Skirts that keep the legs inside.

use bevy_math::Vec3;
use bevy_tassel::tassel::procedural::{self, Chains};

use super::*;

/// How far the hem rises when the left thigh is raised level, at the most, in metres.
fn rise_of_hem(tassel: &Tassel) -> f32 {
    let mut app = app();
    let description = tassel.rig.description();
    let avatar = app.world_mut().spawn((tassel.clone(), Transform::IDENTITY)).id();
    let mut entities = Vec::new();
    for node in &description.nodes {
        let parent = ChildOf(node.parent.map_or(avatar, |parent| entities[parent]));
        let transform = Transform::from_translation(node.rest.translation.into());
        entities.push(app.world_mut().spawn((Name::new(node.name.clone()), transform, parent)).id());
    }
    let hem = |app: &App| {
        let nodes = description
            .nodes
            .iter()
            .zip(&entities)
            .filter(|(node, _)| node.name.starts_with("Skirt") && node.name.ends_with("_3"));
        nodes
            .map(|(_, &entity)| app.world().get::<GlobalTransform>(entity).unwrap().translation().y)
            .fold(0.0, f32::max)
    };
    (0..30).for_each(|_| app.update());
    let before = hem(&app);
    // At a stroke, which leaves the thigh outside.
    let thigh = entities[description.find_node("leftUpperLeg").unwrap()];
    local(&mut app, thigh).rotation = Quat::from_axis_angle(Vec3::X, -std::f32::consts::FRAC_PI_2);
    (0..30).for_each(|_| app.update());
    hem(&app) - before
}

#[test]
fn with_sheets_the_skirt_rides_on_a_raised_thigh() {
    let mut description = procedural::avatar(0, Chains::Springs);
    description
        .springs
        .iter_mut()
        .flat_map(|spring| &mut spring.joints)
        .for_each(|joint| joint.limit = Default::default());
    let plain = Tassel::new(Rig::compile(&description).unwrap());
    let sheeted = plain.clone().with_sheets().unwrap();
    assert_eq!(sheeted.rig.description().sheets.len(), 1);
    let [plain, sheeted] = [plain, sheeted].map(|tassel| rise_of_hem(&tassel));
    assert!(sheeted > 0.2 && plain < 0.15, "{sheeted} and {plain}");
}
