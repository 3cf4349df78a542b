//! Plays one of `testdata/motions` on a wearer, and measures its skirt.
#![allow(dead_code, reason = "each user takes a part")]

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};
use tassel::clip::Clip;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{AvatarId, Placement, Result, Rig, Transform, World};

use super::through::{Capsule, is_in_waistband, shows_through};
use super::wearer::{Wearer, in_testdata};

/// Each motion lasts ten seconds: it stands, blends in, plays, freezes, blends out and stands.
pub const FRAMES: usize = 600;
const FRAME: f64 = 1.0 / 60.0;
/// A skirt has settled when the body has been still for so many frames.
const STILL_FRAMES: usize = 120;

pub fn motion(name: &str) -> Clip {
    tassel::import::load(in_testdata(&format!("motions/{name}.glb"))).expect("the motion loads").clips.remove(0)
}

/// A wearer on one frame, in the avatar's space.
#[derive(Clone, Debug)]
pub struct Sample {
    pub strands: Vec<Vec<DVec3>>,
    pub legs: [Capsule; 4],
    hips: DQuat,
    has_yoke: bool,
}

impl Sample {
    pub fn of(world: &mut World, avatar: AvatarId, wearer: &Wearer) -> Result<Self> {
        let mut matrices: Vec<DAffine3> = Vec::new();
        for (local, node) in world.wait()?.pose(avatar)?.zip(&wearer.description.nodes) {
            let Transform { translation, rotation, scale } = local;
            let [translation, scale] = [translation, scale].map(|vector| DVec3::from(vector.map(f64::from)));
            let rotation = DQuat::from_array(rotation.map(f64::from)).normalize();
            let own = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
            matrices.push(node.parent.map_or(own, |parent| matrices[parent] * own));
        }
        let points = |nodes: &Vec<usize>| nodes.iter().map(|&node| matrices[node].translation).collect();
        let capsule = |(node, end, radius): (usize, DVec3, f64)| Capsule {
            start: matrices[node].translation,
            end: matrices[node].transform_point3(end),
            radius,
        };
        Ok(Self {
            strands: wearer.strands.iter().map(points).collect(),
            legs: wearer.legs().map(capsule),
            hips: matrices[wearer.hips].to_scale_rotation_translation().1,
            has_yoke: wearer.has_yoke,
        })
    }

    /// It is false while a leg cuts the yoke, which no solver moves.
    pub fn shows_leg(&self) -> bool {
        let yoke = || self.strands.iter().map(|strand| strand[..2].to_vec()).collect::<Vec<_>>();
        shows_through(&self.strands, &self.legs) && !(self.has_yoke && shows_through(&yoke(), &self.legs))
    }

    /// A point of a strand, from that strand's first, in the axes of the hips.
    fn hanging(&self, strand: usize, point: usize) -> DVec3 {
        self.hips.inverse() * (self.strands[strand][point] - self.strands[strand][0])
    }

    fn hem(&self, strand: usize) -> DVec3 {
        self.hanging(strand, self.strands[strand].len() - 1)
    }

    /// The farthest that a point of the skirt is from where it is in `other`, against the hips.
    pub fn distance(&self, other: &Self) -> f64 {
        let points =
            (0..self.strands.len()).flat_map(|strand| (1..self.strands[strand].len()).map(move |at| (strand, at)));
        let distances = points.map(|(strand, at)| self.hanging(strand, at).distance(other.hanging(strand, at)));
        distances.max_by(f64::total_cmp).unwrap_or(0.0)
    }
}

/// Spawns `wearers` in `world`, plays so many `frames` of a clip on them, and returns each one's samples from frame 0.
pub fn play(mut world: World, wearers: &[Wearer], clip: &Clip, frames: usize) -> Result<Vec<Vec<Sample>>> {
    let animator = Animator::new([Layer::new(Playable::Base, clip.clone())]);
    let mut ids = Vec::new();
    for (wearer, place) in wearers.iter().zip(0..) {
        let rig = Rig::compile(&wearer.description)?;
        ids.push(world.spawn(&rig, Placement::at([5.0 * f64::from(place), 0.0, 0.0]))?);
        world.set_animation(ids[ids.len() - 1], Some(&Animation::compile(&rig, &animator)?))?;
    }
    let mut runs = vec![Vec::new(); ids.len()];
    for frame in 0..=frames {
        ids.iter().try_for_each(|&id| world.input(id)?.set_layer_time(0, (frame as f64 * FRAME) as f32))?;
        world.step(if frame == 0 { 0.0 } else { FRAME })?;
        for ((run, &id), wearer) in runs.iter_mut().zip(&ids).zip(wearers) {
            run.push(Sample::of(&mut world, id, wearer)?);
        }
    }
    Ok(runs)
}

/// The samples of one wearer in one motion.
pub struct Run {
    pub samples: Vec<Sample>,
    /// The frames on which a leg has moved.
    pub moving: Vec<usize>,
    settled: Vec<usize>,
}

impl Run {
    pub fn new(samples: Vec<Sample>) -> Self {
        let (mut moving, mut settled) = (Vec::new(), Vec::new());
        for frame in 1..samples.len() {
            let mut legs = samples[frame].legs.iter().zip(&samples[frame - 1].legs);
            if legs.any(|(now, before)| now.start.distance(before.start).max(now.end.distance(before.end)) > 1e-5) {
                moving.push(frame);
            } else if frame - moving.last().unwrap_or(&0) >= STILL_FRAMES {
                settled.push(frame);
            }
        }
        Self { samples, moving, settled }
    }

    /// On how many of its moving frames a leg shows.
    pub fn through_while_moving(&self) -> usize {
        self.moving.iter().filter(|&&frame| self.samples[frame].shows_leg()).count()
    }

    /// The share of all frames on which a leg shows, less the share on which one is in the waistband.
    pub fn through_avoidably(&self) -> f64 {
        let excess = |at: &Sample| f64::from(at.shows_leg()) - f64::from(is_in_waistband(&at.strands, &at.legs));
        self.samples.iter().map(excess).sum::<f64>() / self.samples.len() as f64
    }

    /// The root mean square of the hem's distance from its mean place while the body moves, in metres.
    pub fn swing(&self) -> f64 {
        let variance = |strand: usize| {
            let mean = self.hems(strand).sum::<DVec3>() / self.moving.len() as f64;
            self.hems(strand).map(|hem| hem.distance_squared(mean)).sum::<f64>()
        };
        self.mean_over_hems(variance).sqrt()
    }

    /// The hem's mean angle from where it hung before the body moved, in degrees.
    pub fn mean_angle(&self) -> f64 {
        let rest = &self.samples[self.moving[0] - 1];
        self.mean_over_hems(|strand| self.hems(strand).map(|hem| hem.angle_between(rest.hem(strand))).sum())
            .to_degrees()
    }

    /// The largest step of any point once the skirt has settled, in metres.
    pub fn jitter(&self) -> f64 {
        let steps = self.settled.iter().map(|&frame| self.samples[frame].distance(&self.samples[frame - 1]));
        steps.max_by(f64::total_cmp).expect("the body is still for long enough")
    }

    /// The last of these `frames` on which a leg shows.
    pub fn last_through(&self, mut frames: Range<usize>) -> Option<usize> {
        frames.rfind(|&frame| self.samples[frame].shows_leg())
    }

    fn hems(&self, strand: usize) -> impl Iterator<Item = DVec3> {
        self.moving.iter().map(move |&frame| self.samples[frame].hem(strand))
    }

    fn mean_over_hems(&self, sum_of: impl Fn(usize) -> f64) -> f64 {
        let strands = self.samples[0].strands.len();
        (0..strands).map(sum_of).sum::<f64>() / (strands * self.moving.len()) as f64
    }
}
