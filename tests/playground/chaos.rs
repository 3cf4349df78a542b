//! Random operations, good and bad. The same seed does the same to any world with the same avatars.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use tassel::description::{Hand, Shape};
use tassel::*;

use super::doll::*;
use super::{TICK, turn};

const MOST_AVATARS: usize = 6;
const MOST_COLLIDERS: usize = 4;

#[derive(Clone)]
pub struct Chaos {
    random: Pcg64Mcg,
    colliders: Vec<ColliderId>,
    /// The last grab, which may have ended.
    grab: Option<GrabId>,
    saved_avatar: Vec<u8>,
    saved_world: Option<(Vec<u8>, Vec<ColliderId>)>,
}

impl Chaos {
    pub fn new(seed: u64) -> Self {
        let random = Pcg64Mcg::seed_from_u64(seed);
        Self { random, colliders: Vec::new(), grab: None, saved_avatar: Vec::new(), saved_world: None }
    }

    /// Does so many operations and a step. Returns the errors, since some operations are bad on purpose.
    pub fn frame(&mut self, world: &mut World, wardrobe: &Wardrobe, operations: usize) -> Vec<Error> {
        let errors = self.change(world, wardrobe, operations);
        self.step(world);
        errors
    }

    /// The first half of a [`frame`](Self::frame).
    pub fn change(&mut self, world: &mut World, wardrobe: &Wardrobe, operations: usize) -> Vec<Error> {
        (0..operations).filter_map(|_| self.operate(world, wardrobe).err()).collect()
    }

    /// The second half.
    pub fn step(&mut self, world: &mut World) {
        let lengths = [TICK, TICK, TICK, TICK, 0.3 * TICK, 0.6 * TICK, 0.0, -1.0, f64::NAN, f64::INFINITY];
        let hitch = self.random.random_ratio(1, 40);
        world.step(if hitch { 5.0 } else { self.pick(&lengths) }).unwrap();
    }

    fn operate(&mut self, world: &mut World, wardrobe: &Wardrobe) -> Result<()> {
        let avatars: Vec<_> = world.avatars().collect();
        let rig = self.pick(&[&wardrobe.dressed, &wardrobe.plain]);
        if avatars.is_empty() || (avatars.len() < MOST_AVATARS && self.random.random_ratio(1, 25)) {
            return world.spawn(rig, self.placement()).map(drop);
        }
        let (avatar, other) = (self.pick(&avatars), self.pick(&avatars));
        let (share, flag) = (self.random.random::<f32>(), self.random.random_ratio(3, 4));
        match self.random.random_range(0..44) {
            0 => world.despawn(avatar),
            1 => world.teleport(avatar, self.placement(), self.pick(&[Teleport::Keep, Teleport::Reset])),
            2 => world.swap_rig(avatar, rig),
            3 => world.reset(avatar),
            4 => world.warm_up(avatar, 1),
            5 => world.edit_spring(avatar, self.pick(&[0, 1, 2, 9]), |spring| {
                (spring.joints[1].stiffness, spring.joints[0].drag) = (4.0 * share, share);
                (spring.options.enabled, spring.options.continuous) = (flag, share > 0.5);
                (spring.allow_collision, spring.allow_grabbing) = ((share > 0.4).into(), (share > 0.2).into());
            }),
            6 => world.edit_physbone(avatar, self.pick(&[0, 1]), |bone| {
                (bone.pull, bone.options.enabled, bone.reset_when_disabled) = (share.into(), flag, share > 0.5);
                (bone.is_animated, bone.options.weight) = (share > 0.3, (2.0 * share).min(1.0));
            }),
            7 => world.edit_collider(avatar, self.pick(&[0, 1]), |collider| collider.enabled = flag),
            8 => world.edit_twist(avatar, 0, |twist| twist.enabled = flag),
            9 => {
                world.set_detail(avatar, self.pick(&[Detail::FULL, Detail::every(2), Detail::every(9), Detail::PAUSED]))
            }
            10 => world.choose_detail([0.0; 3], &DetailBudget::new(self.pick(&[30, 1000, 1000]))),
            11 => world.set_animation(avatar, flag.then_some(&wardrobe.waving)),
            12 | 13 => world.input(avatar)?.set_layer_time(0, share),
            14 => world.input(avatar)?.set_carrier(flag.then(|| Placement::at([0.0, 0.02 * f64::from(share), 0.0]))),
            15 => {
                let mut options = world.options(avatar)?;
                options.skinning = self.pick(&[Skinning::Off, Skinning::Current, Skinning::WithPrevious]);
                (options.sleep, options.filter.mask) = (flag, if share > 0.2 { u32::MAX } else { 0 });
                world.set_options(avatar, options)
            }
            16 => world.set_settings(self.settings()),
            17 => {
                let point = Grabber::point(world.placement(avatar)?.transform_point([0.1, 0.8, -0.4]));
                let grabber = self.pick(&[point, point.firm(), Grabber::hand(other, Hand::Right)]);
                self.grab =
                    world.grab_node(grabber, avatar, self.pick(&[HEAD, TAIL_TIP - 1, TAIL_TIP, TAIL_TIP + 4]))?;
                Ok(())
            }
            18 => self.grab.map_or(Ok(()), |grab| world.release_posed(grab).map(drop)),
            19 => world.release_poses(avatar, None),
            20 | 21 => self.change_colliders(world),
            22 => world.snapshot_avatar(avatar).map(|saved| self.saved_avatar = saved),
            23 => world.restore_avatar(avatar, &self.saved_avatar),
            24 if flag => world.snapshot().map(|saved| self.saved_world = Some((saved, self.colliders.clone()))),
            24 => self.saved_world.take().map_or(Ok(()), |(saved, colliders)| {
                self.colliders = colliders;
                wardrobe.restore(world, &saved)
            }),
            25 => {
                let bad = Transform::from_translation([self.pick(&[f32::NAN, f32::INFINITY, 1e30]); 3]);
                world.pose_mut(avatar)?.set(self.pick(&[HIPS, HEAD, LEFT_HAND, TAIL_ROOT, 999]), bad)
            }
            26 => world.set_placement(avatar, Placement::at([f64::NAN; 3])),
            27 => world.commands().push(move |world| world.wake(avatar)),
            28..36 => {
                let node = self.pick(&[HIPS, CHEST, HEAD, LEFT_ARM, LEFT_HAND, TAIL_ROOT, TAIL_TIP + 1]);
                let rotation = turn(self.pick(&[0, 1, 2]), 0.4 * f64::from(share) - 0.2);
                world.pose_mut(avatar)?[node].rotation = rotation.map(|part| part as f32);
                Ok(())
            }
            36 => world.cut(avatar),
            _ => {
                let mut placement = world.placement(avatar)?;
                placement.translation[self.pick(&[0, 2])] += 0.06 * f64::from(share) - 0.03;
                world.set_placement(avatar, placement)
            }
        }
    }

    fn change_colliders(&mut self, world: &mut World) -> Result<()> {
        let placement = Placement::at([self.within(1.0), 1.0 + self.within(0.4), self.within(1.0)]);
        if self.colliders.len() < MOST_COLLIDERS {
            let shapes = [
                Shape::Sphere { center: [0.0; 3], radius: 0.15 },
                Shape::Capsule { start: [-0.3, 0.0, 0.0], end: [0.3, 0.0, 0.1], radius: 0.08 },
                Shape::Plane { point: [0.0, -0.6, 0.0], normal: [0.1, 1.0, 0.0] },
            ];
            let collider = WorldCollider::new(self.pick(&shapes));
            world.add_collider(collider, placement).map(|collider| self.colliders.push(collider))
        } else if self.random.random() {
            world.remove_collider(self.colliders.remove(0))
        } else {
            world.move_collider(self.colliders[1], placement)
        }
    }

    fn settings(&mut self) -> Settings {
        let mut settings = Settings::default();
        (settings.tick_rate, settings.max_catch_up) = (self.pick(&[30.0, 60.0, 60.0, 0.0]), 1);
        settings.smoothing = self.pick(&[Smoothing::None, Smoothing::Interpolate, Smoothing::Extrapolate]);
        (settings.wind, settings.gust_strength) = (self.pick(&[[0.0; 3], [0.4, 0.0, 0.2]]), self.pick(&[0.0, 1.0]));
        (settings.contact_events, settings.sleep_time) = (self.random.random(), self.pick(&[0.05, 0.5]));
        settings
    }

    fn placement(&mut self) -> Placement {
        let scale = self.pick(&[[1.0; 3], [1.0; 3], [1.0; 3], [0.5; 3], [-1.0, 1.0, 1.0], [1.0, 2.0, 1.0], [0.0; 3]]);
        Placement::at([self.within(1.0), 0.0, self.within(1.0)])
            .with_rotation(turn(1, self.within(3.0)))
            .with_scale(scale)
    }

    fn within(&mut self, most: f64) -> f64 {
        self.random.random_range(-most..most)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }
}
