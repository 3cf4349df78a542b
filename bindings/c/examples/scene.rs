//! `tests/scene.c`, through the Rust API. The two must print the same.

use std::error::Error;

use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::*;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::*;

fn describe() -> Description {
    let mut description = Description::default();
    let mut add = |name, parent, offset| description.add_node(name, parent, Transform::from_translation(offset));
    let head = add("head", None, [0.0, 1.0, 0.0]);
    let [hair, tail] = [("hair", 0.1, -0.1), ("tail", -0.1, -0.2)].map(|(name, x, y)| {
        let root = add(name, Some(head), [x, 0.0, 0.0]);
        let middle = add("", Some(root), [0.0, y, 0.0]);
        [root, middle, add("", Some(middle), [0.0, y, 0.0])]
    });
    let hand = add("hand", Some(head), [0.3, -0.3, 0.0]);
    let neck = description.add_collider(Collider::new(head, neck(0.07)));

    let mut spring = Spring::through(hair);
    spring.joints.iter_mut().for_each(|joint| (joint.hit_radius, joint.limit) = (0.02, Limit::Cone { angle: 0.5 }));
    let mut bone = PhysBone::new(tail[0]);
    (bone.integration, bone.radius, bone.max_stretch) = (Integration::Advanced, 0.02.into(), 0.5.into());
    (bone.parameter, bone.pull.curve) = ("Tail".into(), Curve::linear(&[[0.0, 1.0], [1.0, 0.5]]));
    (spring.colliders, bone.colliders) = (vec![neck], vec![neck]);
    (description.springs, description.physbones) = (vec![spring], vec![bone]);
    description.hands =
        Some(vec![HandCollider::new(Hand::Left, hand, Shape::Sphere { center: [0.0; 3], radius: 0.05 })]);
    let inverse_bind = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, -1.0], [0.0, 0.0, 1.0, 0.0]];
    description.skin_joints.push(SkinJoint::new(hair[1], inverse_bind));
    description
}

fn neck(radius: f32) -> Shape {
    Shape::Capsule { start: [0.0; 3], end: [0.0, -0.3, 0.0], radius }
}

fn nodding(rig: &Rig) -> Result<Animation> {
    let keys = vec![[0.0, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8]];
    let track = Track::new(0, Property::Rotation, Interpolation::Linear, vec![0.0, 1.0], keys);
    let mut layer = Layer::new(Playable::Base, Clip::new("", rig.description().clone().into(), vec![track]));
    layer.weight = 0.75;
    Animation::compile(rig, &Animator::new([layer]))
}

fn play(world: &mut World, avatars: [AvatarId; 3], grab: &mut Option<GrabId>, frame: i32) -> Result<()> {
    let ([first, second, third], sway) = (avatars, 0.03125 * f64::from((frame % 16 - 8).abs()));
    for (avatar, x) in [(first, sway), (second, 0.5 - sway), (third, 2.0 + sway)] {
        world.set_placement(avatar, Placement::at([x, 0.0, 0.0]))?;
    }
    world.pose_mut(second)?[0].rotation[1] = sway as f32;
    world.input(first)?.set_layer_time(0, frame as f32 / 64.0)?;
    match (frame, *grab) {
        (10, _) => *grab = world.grab_node(Grabber::hand(first, Hand::Left).snapping(), second, 6)?,
        (20, Some(grab)) => {
            world.release_posed(grab)?;
            world.edit_spring(first, 0, |spring| spring.joints[1].gravity_power = 2.0)?;
            world.edit_physbone(first, 0, |bone| bone.pull.value = 0.5)?;
        }
        (30, _) => {
            world.release_poses(second, None)?;
            world.edit_collider(second, 0, |collider| collider.shape = neck(0.09))?;
            world.set_detail(third, Detail::every(2))?;
        }
        (40, _) => {
            world.teleport(third, Placement::at([2.0, 0.0, 0.0]), Teleport::Reset)?;
            *grab = world.grab_nearest(Grabber::point([0.0; 3]), 10.0)?;
        }
        (45, Some(grab)) => world.move_grab(grab, [0.0, 0.0, 0.25])?,
        _ => {}
    }
    world.step(0.02)?;
    print_results(world, avatars)
}

fn print_results(world: &mut World, avatars: [AvatarId; 3]) -> Result<()> {
    let bits = |numbers: &[f32]| String::from_iter(numbers.iter().map(|number| format!(" {:08x}", number.to_bits())));
    let skin = bits(world.skinning_matrices(avatars[0])?.as_flattened().as_flattened());
    let results = world.wait()?;
    for (index, avatar) in avatars.into_iter().enumerate() {
        for (node, local) in results.driven(avatar)? {
            println!("bone {index} {node}{}", bits(bytemuck::cast_slice(&[local])));
        }
    }
    for Parameters { is_grabbed, is_posed, angle, stretch, squish, .. } in results.parameters(avatars[1])? {
        println!("tail {} {}{}", u8::from(is_grabbed), u8::from(is_posed), bits(&[angle, stretch, squish]));
    }
    println!("skin{skin}");
    for event in results.events() {
        if let Event::Contact(Contact { phase: ContactPhase::Began, avatar, node, .. }) = event {
            println!("touch {:x} {node}", avatar.to_bits());
        }
    }
    println!("ticks {} {}", results.statistics().ticks_run, results.statistics().avatar_ticks);
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: scene FILE [gpu]")?;
    let (built, loaded) = (Rig::compile(&describe())?, Rig::compile(&import::load(file)?.description)?);
    let mut settings = Settings::default();
    (settings.substeps, settings.smoothing, settings.contact_events) = (2, Smoothing::Extrapolate, true);
    settings.wind[2] = 0.25;
    let on_gpu = std::env::args().nth(2).is_some_and(|argument| argument == "gpu");
    let mut world = if on_gpu { World::on_gpu(settings, GpuOptions::default()) } else { World::new(settings) }?;
    let origin = Placement::IDENTITY;
    world
        .add_collider(WorldCollider::new(Shape::Plane { point: [0.0, 0.625, 0.0], normal: [0.0, 1.0, 0.0] }), origin)?;
    let mut options = AvatarOptions::default();
    options.skinning = Skinning::WithPrevious;
    let avatars =
        [world.spawn_with(&built, origin, options)?, world.spawn(&built, origin)?, world.spawn(&loaded, origin)?];
    world.set_animation(avatars[0], Some(&nodding(&built)?))?;

    let mut grab = None;
    (0..25).try_for_each(|frame| play(&mut world, avatars, &mut grab, frame))?;
    let snapshot = world.snapshot()?;
    (25..35).try_for_each(|frame| play(&mut world, avatars, &mut grab, frame))?;
    world.despawn(avatars[2])?;
    world.restore_with(&snapshot, &[loaded], &[])?;
    Ok((25..60).try_for_each(|frame| play(&mut world, avatars, &mut grab, frame))?)
}
