//! One curve of a Unity clip, as a track.
//!
//! Each part of its value is a curve of its own, which may step or have weighted tangents while the others are smooth.
//! A cubic track holds only the smooth case, so the others, and Euler angles, are sampled.

use glam::{DQuat, DVec3, DVec4};
use tassel_model::clip::{Interpolation, Property, Track};

use super::field::{Field, mirror_position, mirror_rotation};
use crate::Result;

/// The weight of a tangent that has none: with it, a Bézier span is a Hermite one.
const PLAIN_WEIGHT: f64 = 1.0 / 3.0;
/// The axes of each `m_RotationOrder`, in the order that they apply.
const EULER_ORDERS: [(&str, [usize; 3]); 6] = [
    ("XYZ", [0, 1, 2]),
    ("XZY", [0, 2, 1]),
    ("YZX", [1, 2, 0]),
    ("YXZ", [1, 0, 2]),
    ("ZXY", [2, 0, 1]),
    ("ZYX", [2, 1, 0]),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Position,
    Quaternion,
    /// In degrees.
    Euler,
    Scale,
}

pub(super) struct Curve {
    meaning: Meaning,
    euler_order: [usize; 3],
    /// At least one, and none earlier than the one before.
    keys: Vec<Key>,
}

#[derive(Clone, Copy)]
struct Key {
    time: f32,
    value: DVec4,
    before: Tangent,
    after: Tangent,
}

#[derive(Clone, Copy)]
struct Tangent {
    /// Where it is not finite, the span steps.
    slope: DVec4,
    weight: DVec4,
}

impl Curve {
    /// `None` if it has no keys. Its last key is held until `stop`, so that the clip keeps its length.
    pub fn read(curve: Field, meaning: Meaning, stop: f32) -> Result<Option<Self>> {
        curve.require("m_Curve")?;
        let mut keys: Vec<Key> = Vec::new();
        for field in curve.list("m_Curve")? {
            let key = Key::read(field, if meaning == Meaning::Quaternion { 4 } else { 3 })?;
            if keys.last().is_some_and(|before| key.time < before.time) {
                return Err(field.error(format!("the key at {} s is earlier than the key before it", key.time)));
            }
            if meaning == Meaning::Quaternion && key.value == DVec4::ZERO {
                return Err(field.error(format!("the key at {} s is a zero quaternion", key.time)));
            }
            keys.push(key);
        }
        let Some(last) = keys.last_mut() else { return Ok(None) };
        last.after = Tangent::FLAT;
        if last.time < stop {
            let held = Key { time: stop, before: Tangent::FLAT, ..*last };
            keys.push(held);
        }
        keys[0].before = Tangent::FLAT;
        let mut euler_order = EULER_ORDERS[4].1;
        if meaning == Meaning::Euler {
            curve.set("m_RotationOrder", &mut euler_order, |order| order.choice(&EULER_ORDERS))?;
        }
        Ok(Some(Self { meaning, euler_order, keys }))
    }

    /// The most keys that its track can have.
    pub fn sampled_len(&self) -> usize {
        let sampled = || self.keys.windows(2).map(|span| self.samples_in(&span[0], &span[1]) + 1).sum::<usize>() + 1;
        if self.is_hermite() { self.keys.len() } else { sampled() }
    }

    pub fn track(&self, node: usize) -> Track {
        let property = match self.meaning {
            Meaning::Position => Property::Translation,
            Meaning::Quaternion | Meaning::Euler => Property::Rotation,
            Meaning::Scale => Property::Scale,
        };
        if self.is_hermite() {
            let values = self.keys.iter().flat_map(|key| [key.before.slope, key.value, key.after.slope]);
            let times = self.keys.iter().map(|key| key.time).collect();
            let values = values.map(|value| self.convert(value)).collect();
            return Track::new(node, property, Interpolation::Cubic, times, values);
        }
        let mut samples = vec![(self.keys[0].time, self.keys[0].value)];
        for span in self.keys.windows(2) {
            let from = &span[0];
            let to = &span[1];
            let count = self.samples_in(&span[0], &span[1]);
            let length = f64::from(to.time) - f64::from(from.time);
            for share in (1..=count).map(|sample| sample as f64 / count as f64) {
                let value = DVec4::from_array([0, 1, 2, 3].map(|part| part_between(from, to, part, share)));
                samples.push(((f64::from(from.time) + share * length) as f32, value));
            }
            // Two keys at one time make a jump.
            if samples.last().is_some_and(|(_, value)| *value != to.value) {
                samples.push((to.time, to.value));
            }
        }
        let (times, values) = samples.into_iter().map(|(time, value)| (time, self.convert(value))).unzip();
        Track::new(node, property, Interpolation::Linear, times, values)
    }

    fn is_hermite(&self) -> bool {
        let is_plain = |tangent: Tangent| tangent.slope.is_finite() && tangent.weight == Tangent::FLAT.weight;
        self.meaning != Meaning::Euler && self.keys.iter().all(|key| is_plain(key.before) && is_plain(key.after))
    }

    /// 120 a second, but 64 hold any span's shape; and one for every 5°, since a track turns by the shortest arc.
    fn samples_in(&self, from: &Key, to: &Key) -> usize {
        let length = f64::from(to.time) - f64::from(from.time);
        let finite = |slope: DVec4| DVec4::select(slope.is_finite_mask(), slope.abs(), DVec4::ZERO);
        let steepest = finite(from.after.slope).max(finite(to.before.slope)).max_element();
        let travel = (to.value - from.value).abs().max_element().max(steepest * length);
        let by_time = if travel == 0.0 { 1.0 } else { (120.0 * length).min(64.0) };
        let by_turn = if self.meaning == Meaning::Euler { travel / 5.0 } else { 0.0 };
        (by_time.max(by_turn).ceil() as usize).clamp(1, 4096)
    }

    /// A value or a slope, in glTF's axes.
    fn convert(&self, value: DVec4) -> [f32; 4] {
        let [x, y, z, w] = value.as_vec4().to_array();
        match self.meaning {
            Meaning::Position => {
                let [x, y, z] = mirror_position([x, y, z]);
                [x, y, z, 0.0]
            }
            Meaning::Quaternion => mirror_rotation([x, y, z, w]),
            Meaning::Euler => {
                let turn = |axis: usize| DQuat::from_axis_angle(DVec3::AXES[axis], value[axis].to_radians());
                mirror_rotation(self.euler_order.into_iter().rev().map(turn).product::<DQuat>().as_quat().to_array())
            }
            Meaning::Scale => [x, y, z, 0.0],
        }
    }
}

impl Tangent {
    const FLAT: Self = Self { slope: DVec4::ZERO, weight: DVec4::splat(PLAIN_WEIGHT) };
}

impl Key {
    fn read(key: Field, size: usize) -> Result<Self> {
        let vector = |name: &str, read: &dyn Fn(Field) -> Result<f32>| {
            let field = key.require(name)?;
            let mut vector = DVec4::ZERO;
            for (part, name) in ["x", "y", "z", "w"].into_iter().take(size).enumerate() {
                vector[part] = read(field.require(name)?)?.into();
            }
            Result::Ok(vector)
        };
        let weighted = key.get("weightedMode").map_or(Ok(0), Field::whole)?;
        let tangent = |slope: &str, weight: &str, bit: i64| {
            let mut tangent = Tangent { slope: vector(slope, &|part| part.any_number())?, ..Tangent::FLAT };
            if weighted & bit != 0 {
                tangent.weight = vector(weight, &|part| part.number())?.clamp(DVec4::ZERO, DVec4::ONE);
            }
            Result::Ok(tangent)
        };
        Ok(Self {
            time: key.require("time")?.number()?,
            value: vector("value", &|part| part.number())?,
            before: tangent("inSlope", "inWeight", 1)?,
            after: tangent("outSlope", "outWeight", 2)?,
        })
    }
}

/// One part of the value, `share` of the time from one key to the next, and before any jump at the next.
fn part_between(from: &Key, to: &Key, part: usize, share: f64) -> f64 {
    let start = from.value[part];
    let end = to.value[part];
    let leaving = from.after.slope[part];
    let arriving = to.before.slope[part];
    if !leaving.is_finite() || !arriving.is_finite() {
        return start;
    }
    if share == 1.0 {
        return end;
    }
    let first = from.after.weight[part];
    let second = to.before.weight[part];
    let mut along = share;
    if [first, second] != [PLAIN_WEIGHT; 2] {
        // With weights from 0 to 1 time never runs backwards, so bisection finds it.
        along = (2..26).fold(0.5, |along, level| {
            let is_early = bezier([0.0, first, 1.0 - second, 1.0], along) < share;
            along + if is_early { 1.0 } else { -1.0 } / f64::from(1 << level)
        });
    }
    let length = f64::from(to.time) - f64::from(from.time);
    bezier([start, start + leaving * first * length, end - arriving * second * length, end], along)
}

fn bezier([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let s = 1.0 - t;
    s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
}
