//! What a rig says that it costs, and what a budget makes of a heavy one.

use allocation_counter::measure;
use tassel::description::*;
use tassel::procedural::{self, Chains};
use tassel::*;

use super::bench::*;
use crate::common::exact;

/// So many strands of five joints.
fn mane(joints: usize) -> Description {
    let mut description = Description::default();
    for _ in 0..joints / 5 {
        let mut last = None;
        let nodes =
            (0..6).map(|_| *last.insert(description.add_node("", last, Transform::from_translation([0.0, -0.1, 0.0]))));
        let spring = Spring::through(nodes.collect::<Vec<_>>());
        description.springs.push(spring);
    }
    description
}

fn against_colliders(mut description: Description, count: usize) -> Description {
    let top = description.add_node("carrier", None, Transform::IDENTITY);
    let all: Vec<_> = (0..count).map(|_| description.add_collider(Collider::new(top, ball(0.1).shape))).collect();
    description.springs.iter_mut().for_each(|spring| spring.colliders.clone_from(&all));
    description
}

fn with_skin(joints: usize) -> Description {
    with(spring(), |description| description.skin_joints = vec![SkinJoint::new(BONE, [[0.0; 4]; 3]); joints])
}

/// The levels of the `monsters`, who stand nearest, and of 38 ordinary avatars, under a budget of 5,000 joints.
fn levels(monsters: &[Description], skinning: Skinning) -> (Vec<Detail>, Vec<Detail>) {
    let mut world = Backend::Cpu.world(exact());
    let options = with(AvatarOptions::default(), |options| options.skinning = skinning);
    let mut spawn = |rig: &Rig, x: f64| world.spawn_with(rig, along_x(x), options).unwrap();
    let heavy: Vec<_> = monsters.iter().map(|monster| spawn(&Rig::compile(monster).unwrap(), 1.0)).collect();
    let rig = Rig::compile(&mane(125)).unwrap();
    let ordinary: Vec<_> = (0..38).map(|place| spawn(&rig, 2.0 + 0.1 * f64::from(place))).collect();
    world.choose_detail([0.0; 3], &DetailBudget::new(5000)).unwrap();
    let details = |avatars: Vec<AvatarId>| avatars.into_iter().map(|avatar| world.detail(avatar).unwrap()).collect();
    (details(heavy), details(ordinary))
}

#[test]
fn a_monster_pauses_and_the_others_lose_nothing() {
    let rope = chain(1000, |_| {});
    let monsters = [mane(45_000), mane(20_000), against_colliders(chain(100, |_| {}), 4096), with_skin(100_000), rope];
    for monster in monsters {
        assert_eq!(levels(&[monster], Skinning::Current), (vec![Detail::PAUSED], vec![Detail::FULL; 38]));
    }
    assert_eq!(
        levels(&[mane(20_000), mane(9_000), mane(30_000)], Skinning::Off),
        (vec![Detail::PAUSED; 3], vec![Detail::FULL; 38])
    );
}

#[test]
fn a_heavy_avatar_runs_on_its_share_and_the_budget_holds() {
    let (heavy, ordinary) = levels(&[mane(2000)], Skinning::Off);
    let spent = |joints: f64, levels: &[Detail]| levels.iter().map(|it| joints / f64::from(it.stride)).sum::<f64>();
    assert!(!heavy[0].paused && heavy[0].stride > 1, "{heavy:?}");
    assert!(spent(2000.0, &heavy) + spent(125.0, &ordinary) <= 5000.0);
    // It may claim as much as four of the others.
    assert!(ordinary.iter().all(|it| !it.paused) && spent(125.0, &ordinary) >= 5000.0 - 5.0 * 125.0);
}

#[test]
fn colliders_that_are_off_cost_nothing() {
    let mut world = Backend::Cpu.world(exact());
    let rig = Rig::compile(&against_colliders(chain(100, |_| {}), 4096)).unwrap();
    let avatar = world.spawn(&rig, along_x(25.0)).unwrap();
    world.choose_detail([0.0; 3], &DetailBudget::new(5000)).unwrap();
    assert_eq!(world.detail(avatar).unwrap(), Detail::every(3).without_colliders());
}

#[test]
fn an_ordinary_rig_works_as_much_as_its_joints() {
    for chains in [Chains::Springs, Chains::PhysBones] {
        let cost = Rig::compile(&procedural::avatar(0, chains)).unwrap().cost();
        assert_eq!(cost.work, cost.joints, "{cost:?}");
        assert!((1.5..2.5).contains(&cost.hand_reach), "{cost:?}");
    }
}

#[test]
fn a_rigs_cost_counts_skins_constraints_twist_and_hands() {
    let cost = |description: Description| Rig::compile(&description).unwrap().cost();
    let skinned = cost(with_skin(100_000));
    assert!(skinned.skin_matrices == 100_000 && skinned.work > 10_000);
    let constrained = cost(with(spring(), |description| {
        for _ in 0..5000 {
            let node = description.add_node("", None, Transform::IDENTITY);
            description.constraints.push(Constraint::new(node, TOP, ConstraintKind::Rotation));
        }
    }));
    assert!(constrained.constraints == 5000 && constrained.work > 4000);
    let twisted = cost(with(chain(500, |_| {}), |it| (it.springs, it.twists) = (vec![], vec![Twist::new(1, 500); 10])));
    assert!(twisted.twist_bones >= 4990 && twisted.work > 4000, "{twisted:?}");
    let palm = HandCollider::new(Hand::Left, TOP, ball(300.0).shape);
    assert_eq!(cost(with(spring(), |description| description.hands = Some(vec![palm]))).hand_reach, 300.0);
}

#[test]
fn an_avatar_takes_no_more_memory_than_its_rig_says() {
    let doll = crate::playground::doll::Wardrobe::new().dressed.description().clone();
    for description in [with_skin(100_000), mane(2000), against_colliders(spring(), 4096), doll] {
        let rig = Rig::compile(&description).unwrap();
        let options = with(AvatarOptions::default(), |options| options.skinning = Skinning::WithPrevious);
        let mut world = Backend::Cpu.world(exact());
        world.reserve(2);
        let mut add = || world.spawn_with(&rig, Placement::IDENTITY, options).and_then(|_| world.step(TICK)).unwrap();
        add();
        let (taken, stated) = (measure(add).bytes_current as usize, rig.cost().bytes_per_avatar);
        assert!((stated / 2..=stated).contains(&taken), "{taken} of {stated}");
    }
}
