//! A script that uses every feature of a world. Its inputs depend on the frame's number alone, so it can be replayed.

use tassel::description::{Hand, Shape};
use tassel::*;

use super::doll::*;
use super::{TICK, turn, wave};

/// The frames after which its cues repeat.
pub const ACT: u32 = 240;
/// The dolls in a troupe. Each has its own role, and each troupe its own stage.
pub const ROLES: u64 = 6;
/// Frames of no tick, one tick and several.
const FRAME_LENGTHS: [f64; 7] = [TICK, 0.4 * TICK, 0.3 * TICK, 1.7 * TICK, TICK, 2.2 * TICK, 0.9 * TICK];

/// What an engine would remember beside a snapshot.
#[derive(Clone, Debug)]
pub struct Show {
    pub frame: u32,
    /// By key.
    pub dolls: Vec<AvatarId>,
    ball: ColliderId,
    grabs: Vec<Option<GrabId>>,
}

pub fn settings() -> Settings {
    let mut settings = Settings::default();
    (settings.contact_events, settings.contact_points, settings.event_capacity) = (true, true, 1 << 16);
    (settings.sleep_time, settings.contact_slop, settings.max_neighbours) = (0.2, 0.001, 2);
    settings
}

impl Show {
    /// Spawns the dolls with these keys, which count from zero, in this order.
    pub fn open(world: &mut World, wardrobe: &Wardrobe, keys: impl IntoIterator<Item = u64>) -> Self {
        let floor = WorldCollider::new(Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] });
        world.add_collider(floor, Placement::at([0.0, 0.69, 0.0])).unwrap();
        let ball = WorldCollider::new(Shape::Sphere { center: [0.0; 3], radius: 0.1 });
        let ball = world.add_collider(ball, ball_at(0.0)).unwrap();
        keys.into_iter().for_each(|key| _ = enter(world, wardrobe, key, 0));
        let dolls = super::by_key(world);
        Self { frame: 0, grabs: vec![None; dolls.len()], dolls, ball }
    }

    pub fn play(&mut self, world: &mut World, wardrobe: &Wardrobe) {
        self.cue(world, wardrobe);
        self.dance(world);
        self.step(world);
    }

    pub fn step(&mut self, world: &mut World) {
        let hitch = self.frame % ACT == 77;
        world.step(if hitch { 0.3 } else { FRAME_LENGTHS[self.frame as usize % FRAME_LENGTHS.len()] }).unwrap();
        self.frame += 1;
    }

    /// Writes what changes on every frame.
    pub fn dance(&self, world: &mut World) {
        let time = f64::from(self.frame) * TICK;
        world.move_collider(self.ball, ball_at(time)).unwrap();
        for (key, &doll) in (0..).zip(&self.dolls).filter(|(key, _)| key % ROLES != 5) {
            let (beat, mut input) = (wave(time + 0.13 * key as f64), world.input(doll).unwrap());
            input.set_placement(placement(key, self.frame)).unwrap();
            input.pose_mut()[HEAD].rotation = turn(1, 0.6 * beat).map(|part| part as f32);
            input.pose_mut()[LEFT_ARM].rotation = turn(2, 0.5 * beat - 0.4).map(|part| part as f32);
            match key % ROLES {
                0 => input.set_layer_time(0, time.fract() as f32).unwrap(),
                2 => input.set_carrier(Some(Placement::at([0.0, 0.0, 0.1 * beat]))).unwrap(),
                3 => input.pose_mut()[TAIL_ROOT + 5].rotation = turn(0, 0.3 * beat).map(|part| part as f32),
                _ => {}
            }
            if let Some(grab) = self.grabs[key as usize].filter(|_| key % ROLES == 2) {
                let [x, _, z] = placement(key, 0).translation;
                world.move_grab(grab, [x + 0.2 * beat, 0.9, z - 0.5]).unwrap();
            }
        }
    }

    /// Does what happens now and then.
    pub fn cue(&mut self, world: &mut World, wardrobe: &Wardrobe) {
        let (cue, mut settings) = (self.frame % ACT, world.settings());
        match cue {
            130 => (settings.wind, settings.gust_strength, settings.gust_seed) = ([0.3, 0.0, 0.1], 0.8, 7),
            150 => (settings.substeps, settings.smoothing, settings.contact_passes) = (2, Smoothing::Extrapolate, 2),
            170 => (settings.substeps, settings.tick_rate, settings.contact_correction) = (1, 45.0, 0.7),
            190 => settings = self::settings(),
            _ => {}
        }
        world.set_settings(settings).unwrap();
        for key in 0..self.dolls.len() {
            self.cue_doll(world, wardrobe, key, cue).unwrap();
        }
    }

    fn cue_doll(&mut self, world: &mut World, wardrobe: &Wardrobe, key: usize, cue: u32) -> Result<()> {
        let (doll, grab) = (self.dolls[key], &mut self.grabs[key]);
        match (key as u64 % ROLES, cue) {
            (0, 40) => world.input(doll)?.set_layer_weight(0, 0.5)?,
            (0, 60) => world.pose_mut(doll)?[HIPS].translation[0] = f32::NAN,
            (0, 90) => world.reset(doll)?,
            (0, 100) => world.edit_twist(doll, 0, |twist| twist.enabled ^= true)?,
            (1, 20) => {
                *grab = world.grab_node(Grabber::hand(self.dolls[key - 1], Hand::Left).snapping(), doll, TAIL_TIP)?
            }
            (1, 70) => _ = world.release_posed(grab.take().unwrap())?,
            (1, 120) => world.release_poses(doll, None)?,
            (1, 140) => world.edit_physbone(doll, TAIL, |tail| tail.options.continuous ^= true)?,
            (2, 10) => {
                let [x, _, z] = placement(key as u64, 0).translation;
                *grab = world.grab_node(Grabber::point([x, 0.9, z - 0.5]), doll, TAIL_TIP - 1)?;
            }
            (2, 110) => world.release(grab.take().unwrap())?,
            (2, 30 | 160) => {
                world.edit_spring(doll, 2, |spring| spring.options.weight = 1.4 - spring.options.weight)?
            }
            (2, 50 | 180) => world.edit_collider(doll, 0, |skull| skull.enabled ^= true)?,
            (3, 15) => world.set_detail(doll, Detail::every(3))?,
            (3, 55) => world.set_detail(doll, Detail::every(2).without_colliders())?,
            (3, 105) => world.set_detail(doll, Detail::PAUSED)?,
            (3, 125) => world.set_detail(doll, Detail::FULL)?,
            (3, 200) => world.teleport(doll, placement(key as u64, self.frame), Teleport::Reset)?,
            (4, 35) => world.swap_rig(doll, &wardrobe.plain)?,
            (4, 145) => world.swap_rig(doll, &wardrobe.dressed)?,
            (4, 210) => {
                world.despawn(doll)?;
                self.dolls[key] = enter(world, wardrobe, key as u64, self.frame);
            }
            _ => {}
        }
        Ok(())
    }
}

fn enter(world: &mut World, wardrobe: &Wardrobe, key: u64, frame: u32) -> AvatarId {
    let mut options = AvatarOptions::default();
    options.key = Some(key);
    options.skinning = if key.is_multiple_of(ROLES) { Skinning::WithPrevious } else { Skinning::Off };
    let rig = if key % ROLES == 3 { &wardrobe.plain } else { &wardrobe.dressed };
    let doll = world.spawn_with(rig, placement(key, frame), options).unwrap();
    world.set_animation(doll, (key.is_multiple_of(ROLES)).then_some(&wardrobe.waving)).unwrap();
    world.warm_up(doll, if key % ROLES >= 4 { 90 } else { 0 }).unwrap();
    doll
}

/// Dolls stand within reach of each other's hands, but for the last, who sleeps. The fifth is mirrored, and jumps.
fn placement(key: u64, frame: u32) -> Placement {
    let (role, stage, beat) = (key % ROLES, 5.0 * (key / ROLES) as f64, wave(f64::from(frame) * TICK * 0.7));
    let place = |x: f64| Placement::at([x, 0.0, stage]).with_rotation(turn(1, 0.3 * beat + 0.1 * role as f64));
    match role {
        4 => place(if frame % ACT < 85 { 2.3 } else { 1e5 } + 0.1 * beat).with_scale([-1.2, 1.2, 1.2]),
        5 => Placement::at([-20.0, 0.3, stage]),
        _ => place(0.55 * role as f64 + 0.1 * beat),
    }
}

fn ball_at(time: f64) -> Placement {
    Placement::at([0.8 + wave(0.4 * time), 1.4, -0.2])
}
