//! A budget by what avatars cost as they run, with priorities and hysteresis.

use tassel::description::{Description, SkinJoint};
use tassel::procedural::{self, Chains};
use tassel::*;

use super::bench::*;

const RATE: f64 = 90.0;
/// How far the viewer and the avatars shake, in metres.
const TREMOR: f64 = 0.02;

/// Avatars in a line from the viewer, half a metre apart.
struct Line {
    world: World,
    avatars: Vec<AvatarId>,
    frame: usize,
}

impl Line {
    fn new(backend: Backend, count: usize) -> Self {
        let mut line = Self { world: backend.world(Settings::default()), avatars: Vec::new(), frame: 0 };
        let rig = Rig::compile(&chain(4, |_| {})).unwrap();
        (0..count).for_each(|_| line.add(&rig));
        line
    }

    fn add(&mut self, rig: &Rig) {
        let place = along_x(1.0 + 0.5 * self.avatars.len() as f64);
        self.avatars.push(self.world.spawn(rig, place).unwrap());
    }

    fn set(&mut self, place: usize, change: impl FnOnce(&mut AvatarOptions)) {
        let avatar = self.avatars[place];
        self.world.set_options(avatar, with(self.world.options(avatar).unwrap(), change)).unwrap();
    }

    fn choose(&mut self, budget: &DetailBudget) -> Vec<Detail> {
        self.world.choose_detail([0.0; 3], budget).unwrap();
        self.avatars.iter().map(|&avatar| self.world.detail(avatar).unwrap()).collect()
    }

    fn cost(&self, place: usize) -> f64 {
        self.world.frame_cost(self.avatars[place], RATE).unwrap()
    }

    fn total(&self) -> f64 {
        (0..self.avatars.len()).map(|place| self.cost(place)).sum()
    }

    /// What the line costs when it is paused, and a `share` of what its ticks add to that.
    fn budget(&mut self, share: f64) -> DetailBudget {
        let [paused, full] = [Detail::PAUSED, Detail::FULL].map(|detail| {
            self.avatars.iter().for_each(|&avatar| self.world.set_detail(avatar, detail).unwrap());
            self.total()
        });
        DetailBudget::per_frame((paused + share * (full - paused)).ceil() as usize, RATE)
    }

    /// A frame in which the avatars from `first` on shake, each in its own way.
    fn shake(&mut self, first: usize) {
        self.frame += 1;
        for (place, &avatar) in self.avatars.iter().enumerate().skip(first) {
            let x = 1.0 + 0.5 * place as f64 + TREMOR * ((self.frame * (place + 1)) as f64).sin();
            self.world.set_placement(avatar, along_x(x)).unwrap();
        }
        self.world.step(1.0 / RATE).unwrap();
        self.world.wait().unwrap();
    }
}

fn changes(levels: &[Vec<Detail>]) -> usize {
    levels.windows(2).map(|pair| pair[0].iter().zip(&pair[1]).filter(|(old, new)| old != new).count()).sum()
}

#[test]
fn an_avatars_cost_follows_how_it_runs() {
    let dancer = procedural::avatar(0, Chains::Springs);
    let cost = |description: &Description, change: &dyn Fn(&mut World, AvatarId)| {
        let Bench { mut world, avatar, .. } = Bench::new(Backend::Cpu, Settings::default(), description);
        change(&mut world, avatar);
        world.step(TICK).unwrap();
        world.frame_cost(avatar, 60.0).unwrap()
    };
    let at = |detail| cost(&dancer, &|world, avatar| world.set_detail(avatar, detail).unwrap());
    let (full, paused) = (at(Detail::FULL), at(Detail::PAUSED));
    assert!(0.0 < paused && paused < at(Detail::FULL.without_colliders()));
    assert!(at(Detail::FULL.without_colliders()) < full);
    assert_near(at(Detail::every(4)) - paused, (full - paused) / 4.0, 1e-9);
    let substeps = with(Settings::default(), |settings| settings.substeps = 2);
    assert_near(cost(&dancer, &|world, _| world.set_settings(substeps).unwrap()) - paused, 2.0 * (full - paused), 1e-9);

    let skinning = with(AvatarOptions::default(), |options| options.skinning = Skinning::Current);
    assert!(cost(&dancer, &|world, avatar| world.set_options(avatar, skinning).unwrap()) > full);
    let hair = dancer.springs[0].joints[1].node;
    assert!(cost(&dancer, &|world, avatar| world.pose_mut(avatar).unwrap()[hair].scale = [1.0, 2.0, 1.0]) > full);
    assert!(cost(&with(dancer.clone(), |it| it.allow_hands_on_springs(true)), &|_, _| {}) > full);
    // A joint alone is far more than its share of a full row.
    assert!(cost(&spring(), &|_, _| {}) > 5.0 * full / Rig::compile(&dancer).unwrap().cost().joints as f64);
}

#[test]
fn the_costs_of_a_mixed_crowd_fit_the_budget_and_spend_most_of_it() {
    let mut line = Line::new(Backend::Cpu, 0);
    let rigs = [Chains::Springs, Chains::PhysBones].map(|chains| Rig::compile(&procedural::avatar(0, chains)).unwrap());
    (0..16).for_each(|place| line.add(&rigs[place % 2]));
    (0..16).step_by(3).for_each(|place| line.set(place, |options| options.skinning = Skinning::Current));
    let least = line.budget(0.0).joints as f64;
    for budget in [0.9, 0.5, 0.2, 0.06, 0.3, 0.7].map(|share| line.budget(share)) {
        let levels = line.choose(&budget);
        let spent = (line.total() - least) / (budget.joints as f64 - least);
        assert!((0.75..=1.0).contains(&spent), "{spent} of {budget:?}: {levels:?}");
    }
}

#[test]
fn sleepers_leave_their_share_to_the_others_and_sleep_on(backend: Backend) {
    let mut line = Line::new(backend, 12);
    let budget = line.budget(0.3);
    assert!(line.choose(&budget)[8..].iter().all(|level| level.stride > 2));
    for _ in 0..150 {
        line.choose(&budget);
        line.shake(8);
    }
    assert_eq!(line.choose(&budget), [Detail::FULL; 12]);
    assert!(line.cost(0) < 0.1 * line.cost(8));
    // Neither a budget of nothing nor a new priority disturbs them.
    line.set(0, |options| options.priority = 0.0);
    assert_eq!(line.choose(&DetailBudget::per_frame(0, RATE))[7..9], [Detail::FULL, Detail::PAUSED]);
    line.shake(8);
    assert_eq!(line.world.wait().unwrap().statistics().awake_avatars, 4);
    line.shake(0);
    line.choose(&budget);
    assert!(line.total() <= budget.joints as f64);
}

#[test]
fn a_sleeper_that_comes_near_gets_its_colliders_back() {
    let mut line = Line::new(Backend::Cpu, 1);
    line.world.set_detail(line.avatars[0], Detail::every(3).without_colliders()).unwrap();
    (0..90).for_each(|_| line.shake(1));
    assert_eq!(line.world.wait().unwrap().statistics().awake_avatars, 0);
    assert_eq!(line.choose(&DetailBudget::per_frame(1000, RATE)), [Detail::FULL]);
}

#[test]
fn a_priority_brings_an_avatar_nearer_or_pauses_it() {
    for by_joints in [false, true] {
        let mut line = Line::new(Backend::Cpu, 16);
        let budget = if by_joints { DetailBudget::new(20) } else { line.budget(0.3) };
        let plain = line.choose(&budget);
        assert!(plain[0] == Detail::FULL && plain[15].stride > 3);
        line.set(0, |options| options.priority = 0.0);
        line.set(1, |options| options.priority = 0.05);
        line.set(15, |options| options.priority = 20.0);
        let levels = line.choose(&budget);
        assert_eq!(
            [levels[0], levels[1], levels[15]],
            [Detail::PAUSED, Detail::every(8).without_colliders(), Detail::FULL]
        );
    }
}

#[test]
fn an_avatar_that_keeps_its_detail_is_left_alone_and_paid_for_first() {
    let mut line = Line::new(Backend::Cpu, 16);
    let budget = line.budget(0.3);
    let kept = [Detail::PAUSED, Detail::FULL, Detail::FULL, Detail::every(2).without_colliders()];
    for (place, detail) in (12..).zip(kept) {
        line.set(place, |options| options.keeps_detail = true);
        line.world.set_detail(line.avatars[place], detail).unwrap();
    }
    assert_eq!(line.choose(&budget)[12..], kept);
    assert!(line.total() <= budget.joints as f64);
    assert_eq!(line.choose(&DetailBudget::new(0)), [&[Detail::PAUSED; 12][..], &kept].concat());
}

#[test]
fn hysteresis_holds_the_levels_of_a_shaking_crowd() {
    // The distances alone decide, then the strides' costs, and then who pauses.
    for share in [2.0, 0.4, 0.08] {
        let [with_it, without] = [0.1, 0.0].map(|hysteresis| {
            let mut line = Line::new(Backend::Cpu, 24);
            let mut budget = line.budget(share);
            (budget.full_distance, budget.collider_distance, budget.pause_distance) = (2.0, 6.0, 11.0);
            budget.hysteresis = hysteresis;
            let levels = (0..60).map(|frame| {
                line.shake(0);
                line.choose(&with(budget, |budget| budget.joints += frame % 2))
            });
            changes(&levels.collect::<Vec<_>>()[10..])
        });
        assert!(with_it == 0 && without > 20, "{with_it} and {without} changes at {share}");
    }
}

#[test]
fn hysteresis_still_follows_a_viewer_that_walks() {
    for share in [2.0, 0.3, 0.08] {
        let mut line = Line::new(Backend::Cpu, 24);
        let budget = with(line.budget(share), |budget| budget.full_distance = 2.0);
        for step in 0..=130 {
            line.world.choose_detail([0.1 * f64::from(step), 0.0, 0.0], &budget).unwrap();
            assert!(line.total() <= budget.joints as f64);
        }
        let [far, near] = [0, 23].map(|place| line.world.detail(line.avatars[place]).unwrap());
        assert!(
            !near.paused && (share < 0.1 || near.stride == 1) && (far.paused || far.stride > 4),
            "{near:?}, {far:?}"
        );
    }
}

#[test]
fn a_monster_of_skin_takes_only_a_fair_claim_from_the_others() {
    let mut line = Line::new(Backend::Cpu, 16);
    let budget = line.budget(2.0);
    let monster = with(spring(), |it| it.skin_joints = vec![SkinJoint::new(BONE, [[0.0; 4]; 3]); 100_000]);
    line.add(&Rig::compile(&monster).unwrap());
    line.set(16, |options| options.skinning = Skinning::Current);
    assert!(line.cost(16) > budget.joints as f64);
    assert_eq!(line.choose(&budget)[..16], [Detail::FULL; 16]);
}

#[test]
fn a_snapshot_brings_back_the_same_choices() {
    let mut line = Line::new(Backend::Cpu, 12);
    line.set(11, |options| options.priority = 3.0);
    line.set(10, |options| options.keeps_detail = true);
    let budget = line.budget(0.2);
    let play = |line: &mut Line, frames: usize, first: usize| -> Vec<Vec<Detail>> {
        let frame = |_| with(line.choose(&budget), |_| line.shake(first));
        (0..frames).map(frame).collect()
    };
    play(&mut line, 120, 5);
    let (saved, frame) = (line.world.snapshot().unwrap(), line.frame);
    let wanted = play(&mut line, 10, 0);
    assert!(changes(&wanted) > 0);
    (10..12).for_each(|place| line.set(place, |options| *options = AvatarOptions::default()));
    line.world.restore(&saved).unwrap();
    line.frame = frame;
    assert_eq!(play(&mut line, 10, 0), wanted);
}

#[test]
fn numbers_out_of_range_are_refused_by_name() {
    let Line { mut world, avatars, .. } = Line::new(Backend::Cpu, 1);
    let names = |outcome: Result<()>, name: &str| assert!(outcome.unwrap_err().to_string().contains(name));
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let options = with(AvatarOptions::default(), |options| options.priority = bad as f32);
        let rig = world.rig(avatars[0]).unwrap().clone();
        names(world.set_options(avatars[0], options), "priority");
        names(world.spawn_with(&rig, Placement::IDENTITY, options).map(drop), "priority");
        names(world.frame_cost(avatars[0], bad).map(drop), "frame_rate");
        names(world.choose_detail([0.0; 3], &DetailBudget::per_frame(1, bad)), "frame_rate");
        names(world.choose_detail([0.0; 3], &with(DetailBudget::new(1), |it| it.hysteresis = bad)), "hysteresis");
    }
}
