//! Every key of the setup file lands in its field.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, PI};

use tassel_core::description::{
    Axis, ChainOptions, Curve, Curved, Dispersal, HumanBone, Immobile, Integration, LimitType, MultiChild, Permission,
    PhysBone, PhysBoneVersion, Shape,
};
use tassel_core::pose::{Blend, BodyPart, Mask, Playable};
use tassel_core::settings::{Settings, Smoothing, Teleport};
use tassel_import::Result;
use tassel_import::setup::{CueAction, Setup};

use super::document::Document;
use super::support::{Folder, assert_warned, fixture};

pub fn version_1_text() -> String {
    std::fs::read_to_string(fixture("setup_v1.toml")).unwrap()
}

pub fn version_2_text() -> String {
    std::fs::read_to_string(fixture("setup_v2.toml")).unwrap()
}

/// Applies `text` to [`Document::hair`], beside the clip `clips/nod.glb`.
pub fn apply(text: impl AsRef<[u8]>) -> Result<Setup> {
    let folder = Folder::new();
    folder.write("clips/nod.glb", Document::dressed().glb());
    Setup::load(folder.write("setup.toml", text), &Document::hair().load()?.description, Settings::default())
}

fn version_1() -> Setup {
    apply(version_1_text()).unwrap()
}

#[test]
fn world_keys_set_their_settings() {
    let found = version_1().settings;
    assert_eq!((found.tick_rate, found.substeps, found.max_catch_up), (90.0, 2, 5));
    assert_eq!((found.smoothing, found.teleport), (Smoothing::Extrapolate, Teleport::Reset));
    assert_eq!((found.sleep, found.sleep_speed, found.sleep_time), (false, 0.01, 2.0));
    assert_eq!((found.teleport_distance, found.wind), (f32::INFINITY, [1.0, 0.0, -2.0]));
    assert_eq!((found.gust_strength, found.gust_frequency, found.gust_seed), (0.25, 2.0, u32::MAX));
    assert_eq!((found.contact_correction, found.contact_slop, found.max_contact_push), (0.5, 0.001, 0.125));
    assert_eq!((found.contact_passes, found.contact_events, found.contact_points), (3, true, true));
    assert_eq!((found.event_capacity, found.max_world_colliders, found.max_neighbours), (100, 4, 2));
    assert_eq!((found.command_capacity, found.command_growth), (16, false));
}

#[test]
fn no_setting_lacks_a_key() {
    // The fixture is never changed, so keys that came after it are set here.
    let description = Document::hair().load().unwrap().description;
    let all = Setup::parse("[world]\nmax_hand_reach = 12", "later.toml", &description, version_1().settings).unwrap();
    assert_eq!(all.settings.max_hand_reach, 12.0);
    let [found, default] = [all.settings, Settings::default()].map(|settings| format!("{settings:#?}"));
    let fields = default.lines().filter_map(|line| line.trim().split_once(": "));
    for (name, value) in fields.filter(|&(name, _)| name != "wind") {
        assert!(!found.contains(&format!(" {name}: {value}")), "no key changes {name}");
    }
}

#[test]
fn an_empty_setup_changes_nothing() {
    let (description, mut settings) = (Document::hair().load().unwrap().description, Settings::default());
    settings.sleep = false;
    let setup = Setup::parse("[world]", "empty.toml", &description, settings).unwrap();
    assert_eq!((setup.description, setup.settings, setup.animator), (description, settings, Default::default()));
}

#[test]
fn a_capsules_height_includes_its_caps() {
    let collider = &version_1().description.colliders[1];
    assert_eq!(collider.shape, Shape::Capsule { start: [0.0, 1.25, 0.0], end: [0.0, 0.75, 0.0], radius: 0.125 });
    assert_eq!((&*collider.name, collider.node), ("head", 0));
    assert_eq!((collider.inside, collider.bones_as_spheres, collider.enabled), (true, true, false));
}

#[test]
fn bare_sections_take_the_defaults() {
    let text = "[[physbone]]\nroot_transform = 1\n[[collider]]\nroot_transform = 'Head'\n\
                [[collider]]\nroot_transform = 'Head'\nshape_type = 'plane'";
    let (description, mut bone) = (apply(text).unwrap().description, PhysBone::new(1));
    bone.name = "Hair1".into();
    assert_eq!(description.physbones, [bone]);
    assert_eq!(description.colliders[1].shape, Shape::Sphere { center: [0.0; 3], radius: 0.5 });
    assert_eq!(description.colliders[2].shape, Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] });
}

#[test]
fn physbone_keys_set_their_fields() {
    let mut bone = PhysBone::new(1);
    (bone.name, bone.parameter) = ("Lock".into(), "Hair".into());
    (bone.version, bone.integration) = (PhysBoneVersion::V1_0, Integration::Advanced);
    (bone.multi_child, bone.immobile_type, bone.limit_type) = (MultiChild::Average, Immobile::World, LimitType::Polar);
    (bone.ignored, bone.endpoint, bone.colliders) = (vec![3], [0.0, 0.05, 0.0], vec![1, 0]);
    bone.pull = Curved::new(0.01, Curve::linear(&[[0.0, 1.0], [1.0, 0.5]]));
    [bone.spring, bone.momentum, bone.stiffness, bone.gravity] = [0.02, 0.03, 0.04, -0.05].map(Curved::from);
    [bone.gravity_falloff, bone.immobile, bone.radius, bone.max_stretch] = [0.06, 0.07, 0.08, 0.09].map(Curved::from);
    [bone.max_squish, bone.stretch_motion, bone.grab_movement] = [0.10, 0.11, 0.12].map(Curved::from);
    [bone.max_angle_x, bone.max_angle_z] = [FRAC_PI_2, FRAC_PI_8].map(Curved::from);
    bone.limit_rotation = [(PI, 0.5), (FRAC_PI_2, 0.5), (FRAC_PI_4, 0.25)]
        .map(|(angle, factor)| Curved::new(angle, Curve::linear(&[[0.0, factor]])));
    bone.allow_collision = false.into();
    bone.allow_grabbing = Permission { wearer: false, others: true };
    bone.allow_posing = Permission { wearer: true, others: false };
    (bone.snap_to_hand, bone.is_animated, bone.reset_when_disabled) = (true, true, true);
    let ChainOptions { enabled, weight, continuous, wind_response, world_collision, .. } = &mut bone.options;
    (*enabled, *weight, *continuous, *wind_response, *world_collision) = (false, 0.5, true, 2.0, false);
    assert_eq!(version_1().description.physbones, [bone]);
}

#[test]
fn every_number_has_a_curve() {
    let numbers = "pull spring momentum stiffness gravity gravity_falloff immobile max_angle_x max_angle_z radius \
                   grab_movement max_stretch max_squish stretch_motion";
    for number in numbers.split(' ') {
        let setup = apply(format!("[[physbone]]\nroot_transform = 1\n{number}_curve = [[0, 0.75]]")).unwrap();
        let shown = format!("{:?}", setup.description.physbones[0]);
        let field = shown.split_once(&format!(" {number}: ")).unwrap().1.split_once("] }").unwrap().0;
        assert!(field.contains("value: 0.75"), "{number}: {field}");
    }
}

#[test]
fn spring_twist_and_humanoid_keys_set_their_fields() {
    let Setup { description, animator, .. } = version_1();
    assert_eq!((&description.springs[0].colliders, description.springs[0].options.weight), (&vec![0, 1], 0.25));
    assert_eq!(description.humanoid.get(HumanBone::Hips), Some(0));
    assert_eq!((description.t_pose.unwrap().len(), &*animator.ik_pose.unwrap().name), (4, "Nod"));
    let twist = &description.twists[0];
    assert_eq!((twist.root, twist.end, twist.extend_end, twist.end_direction), (1, 3, true, Some(Axis::NegativeY)));
    assert_eq!((twist.mutable_axes, twist.follow_through, twist.enabled), (false, true, false));
    assert_eq!(twist.twist_from, Some([0.0, 1.0, 0.0, 0.0]));
    let dispersals: Vec<_> = description.twists.into_iter().map(|twist| twist.dispersal).collect();
    let curve = Dispersal::Curve(Curve::linear(&[[0.0, 0.0], [1.0, 1.0]]));
    assert_eq!(dispersals, [Dispersal::Weighted(0.25), Dispersal::Custom(vec![0.25, 0.5, 1.0]), curve]);
}

#[test]
fn a_spring_can_be_given_to_hands() {
    let setup = apply("[[spring]]\nallow_collision = true\nallow_grabbing = { self = true, others = false }").unwrap();
    let spring = &setup.description.springs[0];
    assert_eq!(spring.allow_collision, true.into());
    assert_eq!(spring.allow_grabbing, Permission { wearer: true, others: false });
}

#[test]
fn layer_keys_set_their_fields() {
    let animator = version_1().animator;
    let layer = &animator.layers[0];
    assert_eq!((layer.playable, layer.blend, &*layer.clip.name), (Playable::Gesture, Blend::Additive, "Nod"));
    assert_eq!((layer.weight, layer.write_defaults), (0.5, false));
    assert_eq!(layer.mask, Some(Mask::new([BodyPart::LeftArm]).disable("Head/Hair1")));
    assert_eq!(animator.playable_weight(Playable::Action), 0.75);
}

#[test]
fn cues_come_in_order_of_time() {
    let cues: Vec<_> = version_1().cues.iter().map(|cue| (cue.at, cue.action)).collect();
    let grab = CueAction::Grab { node: 2, position: [0.3, 1.0, 0.0] };
    let let_go = [CueAction::Pose(Some(2)), CueAction::Release(None), CueAction::ReleasePoses(None)];
    assert_eq!(cues, [(1.0, grab), (2.0, let_go[0]), (3.0, let_go[1]), (3.0, let_go[2])]);
}

#[test]
fn nested_physbones_and_global_colliders_are_off_unless_asked_for() {
    let keys = |collider: &str, physbone: &str| {
        let text =
            format!("[[collider]]\nroot_transform = 0\n{collider}\n[[physbone]]\nroot_transform = 2\n{physbone}");
        let description = apply(text).unwrap().description;
        (description.colliders.last().unwrap().global, description.physbones[0].ignore_other_physbones)
    };
    assert_eq!(keys("", ""), (false.into(), false));
    let asked = keys("global_collision = { self = false }", "ignore_other_physbones = true");
    assert_eq!(asked, (Permission { wearer: false, others: true }, true));
}

#[test]
fn keys_without_effect_are_warned_of() {
    assert_warned(&version_1().warnings, &["setup.toml: line ", "spring: it counts only if", "simplified"]);
    let setup = apply("[[physbone]]\nroot_transform = 2\npull = 3\nignore_transforms = ['Head']").unwrap();
    assert_warned(&setup.warnings, &["line 3", "pull: 3 is clamped to the range 0 to 1"]);
    assert_warned(&setup.warnings, &["line 4", "not below the root"]);
}

#[test]
fn choices_may_have_capitals_and_an_empty_file_is_warned_of() {
    assert_eq!(apply("[world]\nteleport = 'Reset'").unwrap().settings.teleport, Teleport::Reset);
    assert_warned(&apply("").unwrap().warnings, &["sets nothing"]);
}

#[test]
fn windows_and_mac_savings_give_the_same() {
    let text = version_1_text();
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let backslashed = text.replace("\"clips/nod.glb\"", "'clips\\nod.glb'");
    let saved = [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{text}"), backslashed];
    for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(apply(bytes).unwrap().description, version_1().description);
    }
}

#[test]
fn a_mask_disables_a_node_by_its_humanoid_bone() {
    let text = "[humanoid]\nbones = { jaw = 2 }\n[[layer]]\nclip = 'clips/nod.glb'\nmask = { disabled = ['jaw'] }";
    assert_eq!(apply(text).unwrap().animator.layers[0].mask, Some(Mask::default().disable("Head/Hair1/Hair2")));
}
