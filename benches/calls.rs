//! What each call costs for one avatar: `cargo bench --bench calls`.
//!
//! Sixteen built-in avatars with springs dance on one thread. A call is timed over all of them between real frames,
//! and the fastest twentieth of the rounds counts, which leaves out whatever else the machine does.

use std::hint::black_box;
use std::time::Instant;

use tassel::description::Hand;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::{
    AvatarId, ChainId, Checkpoint, CpuOptions, DetailBudget, Grabber, Placement, Result, Rig, Settings, Skinning,
    Threads, Transform, World,
};

const AVATARS: usize = 16;
const ROUNDS: usize = 240;
const TICK: f64 = 1.0 / 60.0;

struct Crowd {
    world: World,
    avatars: Vec<AvatarId>,
    /// The same avatar, compiled twice.
    rigs: [Rig; 2],
    poses: Vec<Vec<Transform>>,
    round: usize,
    skeleton: Vec<Transform>,
    checkpoint: Checkpoint,
    snapshot: Vec<u8>,
}

impl Crowd {
    fn new(rigs: &[Rig; 2], poses: &[Vec<Transform>]) -> Result<Self> {
        let mut world = World::on_cpu(Settings::default(), CpuOptions::on(Threads::Caller))?;
        let places = (0..AVATARS).map(|index| Placement::at([(index % 4) as f64, 0.0, (index / 4) as f64]));
        let avatars = places.map(|place| world.spawn(&rigs[0], place)).collect::<Result<_>>()?;
        let (checkpoint, skeleton) = (Checkpoint::new(), poses[0].clone());
        let (rigs, poses) = (rigs.clone(), poses.to_vec());
        Ok(Self { world, avatars, rigs, poses, round: 0, skeleton, checkpoint, snapshot: Vec::new() })
    }

    fn each(&mut self, mut call: impl FnMut(&mut Self, AvatarId) -> Result<()>) -> Result<()> {
        (0..AVATARS).try_for_each(|index| call(self, self.avatars[index]))
    }

    fn write_poses(&mut self) -> Result<()> {
        self.round += 1;
        self.each(|crowd, avatar| crowd.world.pose_mut(avatar)?.set_all(&crowd.poses[crowd.round % ROUNDS]))
    }

    fn step(&mut self) -> Result<()> {
        self.world.step(TICK)
    }

    fn frame(&mut self) -> Result<()> {
        self.write_poses().and_then(|()| self.step())
    }

    /// It changes on every round.
    fn share(&self) -> f32 {
        0.25 + (self.round % 2) as f32 / 2.0
    }

    fn skin(&mut self) -> Result<()> {
        self.each(|crowd, avatar| {
            let mut options = crowd.world.options(avatar)?;
            options.skinning = Skinning::Current;
            crowd.world.set_options(avatar, options)
        })
    }

    fn allow_hands(&mut self) -> Result<()> {
        if self.round == 0 {
            let mut description = self.rigs[0].description().clone();
            description.allow_hands_on_springs(true);
            let rig = Rig::compile(&description)?;
            self.each(|crowd, avatar| crowd.world.swap_rig(avatar, &rig))?;
        }
        Ok(())
    }

    fn grab(&mut self) -> Result<()> {
        let tail = self.rigs[0].description().find_node("Tail6").expect("the built-in avatar has a tail");
        self.each(|crowd, avatar| crowd.world.grab_node(Grabber::hand(avatar, Hand::Left), avatar, tail).map(drop))
    }
}

type Work = fn(&mut Crowd) -> Result<()>;

/// Each call's name, what comes before it in a round, and the call for the whole crowd.
const CALLS: &[(&str, Work, Work)] = &[
    ("step, with one tick", Crowd::write_poses, Crowd::step),
    ("step, without a tick", Crowd::write_poses, |crowd| crowd.world.step(1e-5)),
    ("step, asleep", |_| Ok(()), Crowd::step),
    ("step, with skinning", |crowd| crowd.skin().and(crowd.write_poses()), Crowd::step),
    ("step, with hands", |crowd| crowd.allow_hands().and(crowd.write_poses()), Crowd::step),
    (
        "step, with hands and a held chain",
        |crowd| {
            if crowd.round == 0 {
                crowd.allow_hands().and(crowd.frame()).and(crowd.grab())
            } else {
                crowd.write_poses()
            }
        },
        Crowd::step,
    ),
    ("step, with a cut", |crowd| crowd.write_poses().and(crowd.each(|it, avatar| it.world.cut(avatar))), Crowd::step),
    ("set_all", Crowd::step, Crowd::write_poses),
    ("copy_driven", Crowd::frame, |crowd| {
        crowd.each(|it, avatar| it.world.wait()?.copy_driven(avatar, &mut it.skeleton))
    }),
    ("copy_pose", Crowd::frame, |crowd| crowd.each(|it, avatar| it.world.wait()?.copy_pose(avatar, &mut it.skeleton))),
    ("bounds", Crowd::frame, |crowd| {
        crowd.each(|it, avatar| it.world.wait()?.bounds(avatar).map(|it| _ = black_box(it)))
    }),
    (
        "show_late_poses, with skinning",
        |crowd| crowd.skin().and(crowd.frame()).and(crowd.write_poses()),
        |crowd| crowd.world.show_late_poses(crowd.avatars.iter().copied()),
    ),
    ("set_chain_weight", Crowd::frame, |crowd| {
        let weight = crowd.share();
        crowd.each(|it, avatar| it.world.input(avatar)?.set_chain_weight(ChainId::Spring(0), weight))
    }),
    ("edit_spring", Crowd::frame, |crowd| {
        let drag = crowd.share();
        crowd.each(|it, avatar| it.world.edit_spring(avatar, 0, |spring| spring.joints[0].drag = drag))
    }),
    ("choose_detail", Crowd::frame, |crowd| crowd.world.choose_detail([0.0; 3], &DetailBudget::per_frame(1500, 90.0))),
    ("save_checkpoint", Crowd::frame, |crowd| crowd.world.save_checkpoint(&mut crowd.checkpoint)),
    (
        "restore_checkpoint",
        |crowd| crowd.frame().and(crowd.world.save_checkpoint(&mut crowd.checkpoint)).and(crowd.frame()),
        |crowd| crowd.world.restore_checkpoint(&crowd.checkpoint),
    ),
    ("snapshot", Crowd::frame, |crowd| crowd.world.snapshot().map(|bytes| crowd.snapshot = bytes)),
    (
        "restore",
        |crowd| crowd.frame().and(crowd.world.snapshot()).map(|bytes| crowd.snapshot = bytes),
        |crowd| crowd.world.restore(&crowd.snapshot),
    ),
    ("grab_node", |crowd| crowd.allow_hands().and(crowd.frame()), Crowd::grab),
    (
        "grab_nearest",
        |crowd| crowd.allow_hands().and(crowd.frame()),
        |crowd| crowd.each(|it, avatar| it.world.grab_nearest(Grabber::hand(avatar, Hand::Left), 0.1).map(drop)),
    ),
    ("swap_rig", Crowd::frame, |crowd| crowd.each(|it, avatar| it.world.swap_rig(avatar, &it.rigs[it.round % 2]))),
    ("spawn and despawn", Crowd::frame, |crowd| {
        crowd.each(|it, _| it.world.spawn(&it.rigs[0], Placement::IDENTITY).and_then(|avatar| it.world.despawn(avatar)))
    }),
    ("Rig::compile", |_| Ok(()), |crowd| crowd.each(|it, _| Rig::compile(it.rigs[0].description()).map(drop))),
];

/// The dance's pose in each round, with the chains at rest.
fn record(rig: &Rig) -> Result<Vec<Vec<Transform>>> {
    let mut world = World::new(Settings::default())?;
    let avatar = world.spawn(rig, Placement::IDENTITY)?;
    let animator = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
    world.set_animation(avatar, Some(&Animation::compile(rig, &animator)?))?;
    world.input(avatar)?.set_weight(0.0)?;
    let pose_at = |round: usize| {
        world.input(avatar)?.set_layer_time(0, (round as f64 * TICK) as f32)?;
        world.step(TICK)?;
        Ok(world.wait()?.pose(avatar)?.collect())
    };
    (0..ROUNDS).map(pose_at).collect()
}

fn main() -> Result<()> {
    let description = procedural::avatar(0, Chains::Springs);
    let rigs = [Rig::compile(&description)?, Rig::compile(&description)?];
    let poses = record(&rigs[0])?;
    println!("{} nodes and {} joints", rigs[0].cost().nodes, rigs[0].cost().joints);
    for (name, prepare, call) in CALLS {
        let mut crowd = Crowd::new(&rigs, &poses)?;
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            prepare(&mut crowd)?;
            let start = Instant::now();
            call(&mut crowd)?;
            times.push(start.elapsed());
        }
        times.sort();
        println!("{:10.3} µs  {name}", 1e6 * times[ROUNDS / 20].as_secs_f64() / AVATARS as f64);
    }
    Ok(())
}
