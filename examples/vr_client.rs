//! A social VR client without a window, and what its frames cost: `cargo run --release --example vr_client [PERCENT]`.
//!
//! Forty players in eight rigs dance at 90 frames a second, on one thread. The engine writes every node and takes
//! skinning matrices. Players fade their hair, grab each other's, and snap into seats. Three times a second a late
//! packet rolls the world back. The budget is PERCENT of what they would all cost at full detail.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tassel::description::Hand;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::{
    AvatarId, AvatarOptions, ChainId, Checkpoint, CpuOptions, DetailBudget, GrabId, Grabber, Placement, Result, Rig,
    Settings, Skinning, Threads, Transform, World,
};

const PLAYERS: usize = 40;
const OUTFITS: usize = 8;
const FRAME_RATE: f64 = 90.0;
const FRAMES: usize = 900;
/// The dance's length, in frames.
const LOOP: usize = 360;
/// Every so many frames a packet comes, and corrects the frames that it is late by.
const PACKET_INTERVAL: usize = 30;
const LAG: usize = 6;
const DEFAULT_PERCENT: u32 = 85;

/// A rig, and the poses that the engine's own animation gives it.
struct Outfit {
    rig: Rig,
    poses: Vec<Vec<Transform>>,
    hair: ChainId,
    head: usize,
}

impl Outfit {
    fn new(seed: usize) -> Result<Self> {
        let mut description = procedural::avatar(seed as u64, [Chains::Springs, Chains::PhysBones][seed % 2]);
        description.allow_hands_on_springs(true);
        let rig = Rig::compile(&description)?;

        // A world in which the chains have no weight stands in for the engine's animation.
        let mut world = World::new(Settings::default())?;
        let dancer = world.spawn(&rig, Placement::IDENTITY)?;
        let animator = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
        world.set_animation(dancer, Some(&Animation::compile(&rig, &animator)?))?;
        world.input(dancer)?.set_weight(0.0)?;
        let mut poses = Vec::new();
        for frame in 0..LOOP {
            world.input(dancer)?.set_layer_time(0, (frame as f64 / FRAME_RATE) as f32)?;
            world.step(1.0 / FRAME_RATE)?;
            poses.push(world.wait()?.pose(dancer)?.collect());
        }
        let hair = rig.chains().next().expect("the built-in avatar has chains").0;
        let head = description.find_node("head").expect("the built-in avatar is a humanoid");
        Ok(Self { rig, poses, hair, head })
    }
}

/// The time spent in each part of the frames.
#[derive(Default)]
struct Clock {
    parts: Vec<(&'static str, Duration)>,
}

impl Clock {
    fn time<T>(&mut self, part: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        let spent = start.elapsed();
        match self.parts.iter_mut().find(|known| known.0 == part) {
            Some(known) => known.1 += spent,
            None => self.parts.push((part, spent)),
        }
        outcome
    }
}

/// What each player's right hand holds. The game rolls this back itself.
type Grabs = [Option<GrabId>; PLAYERS];

struct Client<'a> {
    world: World,
    /// The first is the local one.
    players: Vec<(AvatarId, &'a Outfit)>,
    budget: DetailBudget,
    grabs: Grabs,
    /// The state before each of the last frames.
    history: [(Checkpoint, Grabs); LAG],
    /// The last frame that a packet has told of.
    confirmed: usize,
    upload: Vec<[[f32; 4]; 3]>,
}

impl<'a> Client<'a> {
    fn new(outfits: &'a [Outfit], percent: u32) -> Result<Self> {
        let mut world = World::on_cpu(Settings::default(), CpuOptions::on(Threads::Caller))?;
        let mut players = Vec::new();
        for (player, outfit) in outfits.iter().cycle().take(PLAYERS).enumerate() {
            let mut options = AvatarOptions::default();
            options.key = Some(player as u64);
            options.skinning = Skinning::Current;
            options.keeps_detail = player == 0;
            options.priority = if player % 10 == 9 { 4.0 } else { 1.0 };
            players.push((world.spawn_with(&outfit.rig, place_of(player, 0), options)?, outfit));
        }
        let budget = (cost_of(&world)? * f64::from(percent) / 100.0) as usize;
        Ok(Self {
            world,
            players,
            budget: DetailBudget::per_frame(budget, FRAME_RATE),
            grabs: [None; PLAYERS],
            history: std::array::from_fn(|_| (Checkpoint::new(), [None; PLAYERS])),
            confirmed: 0,
            upload: Vec::new(),
        })
    }

    fn run_frame(&mut self, frame: usize, clock: &mut Clock) -> Result<()> {
        if frame >= LAG && frame.is_multiple_of(PACKET_INTERVAL) {
            clock.time("rollbacks, with their replays", || self.correct(frame))?;
        }
        self.simulate(frame, clock)?;
        clock.time("the late head pose", || self.show_late_head(frame))?;
        clock.time("copying skinning matrices", || self.draw())
    }

    fn correct(&mut self, frame: usize) -> Result<()> {
        self.confirmed = frame;
        let (checkpoint, grabs) = &self.history[frame % LAG];
        self.world.restore_checkpoint(checkpoint)?;
        self.grabs = *grabs;
        (frame - LAG..frame).try_for_each(|past| self.simulate(past, &mut Clock::default()))
    }

    fn simulate(&mut self, frame: usize, clock: &mut Clock) -> Result<()> {
        let (checkpoint, grabs) = &mut self.history[frame % LAG];
        *grabs = self.grabs;
        clock.time("saving a checkpoint", || self.world.save_checkpoint(checkpoint))?;
        clock.time("poses and weights in", || self.write_input(frame))?;
        clock.time("grabbing", || self.grab_and_release(frame))?;
        clock.time("the budget", || self.world.choose_detail([0.0, 1.6, 0.0], &self.budget))?;
        clock.time("the step", || self.world.step(1.0 / FRAME_RATE))
    }

    fn write_input(&mut self, frame: usize) -> Result<()> {
        for (player, &(avatar, outfit)) in self.players.iter().enumerate() {
            // The second player's last steps before a packet are not known yet, so it is taken to stand.
            let known = if player == 1 { frame.min(self.confirmed + PACKET_INTERVAL - LAG) } else { frame };
            let mut input = self.world.input(avatar)?;
            input.set_placement(place_of(player, known))?;
            input.pose_mut().set_all(&outfit.poses[key_of(player, frame)])?;
            if frame > 0 && is_seated(player, frame) != is_seated(player, frame - 1) {
                input.cut();
            }
            if player % 4 == 2 {
                input.set_chain_weight(outfit.hair, 0.5 + 0.5 * (frame as f32 / 30.0).cos())?;
            }
        }
        Ok(())
    }

    /// Every eighth player holds whatever is nearest, for one second in two.
    fn grab_and_release(&mut self, frame: usize) -> Result<()> {
        for (player, &(avatar, _)) in self.players.iter().enumerate().step_by(8) {
            let held = &mut self.grabs[player];
            match (frame + player) % 180 {
                45 => *held = self.world.grab_nearest(Grabber::hand(avatar, Hand::Right).firm(), 0.5)?,
                135 => {
                    // Another hand may have taken it.
                    let grab = held.take().filter(|&grab| self.world.grabbed(grab).is_ok());
                    grab.map_or(Ok(()), |grab| self.world.release(grab))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The headset has moved on since the step.
    fn show_late_head(&mut self, frame: usize) -> Result<()> {
        let (own, outfit) = self.players[0];
        self.world.pose_mut(own)?[outfit.head] = outfit.poses[key_of(0, frame + 1)][outfit.head];
        self.world.show_late_poses([own])
    }

    fn draw(&mut self) -> Result<()> {
        let results = self.world.wait()?;
        self.upload.clear();
        for &(avatar, _) in &self.players {
            self.upload.extend_from_slice(results.skinning_matrices(avatar)?);
        }
        black_box(&self.upload);
        Ok(())
    }
}

fn cost_of(world: &World) -> Result<f64> {
    world.avatars().map(|avatar| world.frame_cost(avatar, FRAME_RATE)).sum()
}

/// Every fourth group sits still for three seconds in five.
fn is_seated(player: usize, frame: usize) -> bool {
    let group = player / 4;
    group % 4 == 3 && (frame + 40 * group) % 450 < 270
}

fn key_of(player: usize, frame: usize) -> usize {
    if is_seated(player, frame) { 0 } else { (frame + 37 * player) % LOOP }
}

/// Groups of four stand along a spiral, out to 18 m. The second player paces.
fn place_of(player: usize, frame: usize) -> Placement {
    let group = (player / 4) as f64;
    let (sin, cos) = (2.4 * group).sin_cos();
    let pace = if player == 1 { 0.3 * (frame as f64 / 40.0).sin() } else { 0.0 };
    let [across, along] = [player % 2, player / 2 % 2].map(|side| 0.9 * side as f64);
    let height = if is_seated(player, frame) { -0.4 } else { 0.0 };
    Placement::at([2.0 * group * cos + across + pace, height, 2.0 * group * sin + along])
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let percent = std::env::args().nth(1).map(|text| text.parse()).transpose();
    let percent = percent.map_err(|error| format!("PERCENT must be a whole number: {error}"))?;
    let outfits = (0..OUTFITS).map(Outfit::new).collect::<Result<Vec<_>>>()?;
    let mut client = Client::new(&outfits, percent.unwrap_or(DEFAULT_PERCENT))?;

    let mut clock = Clock::default();
    let mut lengths = Vec::new();
    let mut sums = [0.0; 5];
    for frame in 0..FRAMES {
        let start = Instant::now();
        client.run_frame(frame, &mut clock)?;
        lengths.push(start.elapsed());

        let counts = client.world.wait()?.statistics();
        let cost = cost_of(&client.world)?;
        let held = client.grabs.iter().flatten().count();
        let counts = [counts.awake_avatars, counts.flexible_avatars, counts.avatar_ticks, held].map(|it| it as f64);
        sums.iter_mut().zip(counts.into_iter().chain([cost])).for_each(|(sum, count)| *sum += count);
    }

    let [awake, flexible, ticks, held, cost] = sums.map(|sum| sum / FRAMES as f64);
    println!("{PLAYERS} players, {FRAMES} frames at {FRAME_RATE} a second. In an average frame:");
    println!("  {awake:.1} awake, {flexible:.1} on the slow path, {ticks:.1} ticks, {held:.1} grabs");
    println!("  a cost of {cost:.0}, of a budget of {}", client.budget.joints);
    let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
    for (part, time) in clock.parts {
        println!("{:8.3} ms  {part}", milliseconds(time) / FRAMES as f64);
    }
    lengths.sort();
    println!("{:8.3} ms  in all", milliseconds(lengths.iter().sum()) / FRAMES as f64);
    let [median, high] = [50, 98].map(|percent| milliseconds(lengths[FRAMES * percent / 100]));
    println!("The median frame takes {median:.3} ms. The 98th percentile, which rolls back, takes {high:.3} ms.");
    Ok(())
}
