//! Turns the forms in which attributes compress well back into those that accessors read.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec3;

#[derive(Clone, Copy)]
pub(super) enum Filter {
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Filter {
    /// `stride` is one that the filter allows.
    pub fn apply(self, bytes: &mut [u8], stride: usize) {
        match self {
            Self::Octahedral => map_vectors(bytes, stride, octahedral),
            Self::Quaternion => map_vectors(bytes, stride, quaternion),
            Self::Color => map_vectors(bytes, stride, color),
            Self::Exponential => bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = exponential(*word)),
        }
    }
}

/// Each element is four numbers of one or two bytes. `map` gets them signed, with the largest that they can be.
fn map_vectors(bytes: &mut [u8], stride: usize, map: fn([i32; 4], i32) -> [i32; 4]) {
    if stride == 4 {
        for element in bytes.as_chunks_mut::<4>().0 {
            *element = map(element.map(|part| (part as i8).into()), i8::MAX.into()).map(|part| part as u8);
        }
    } else {
        for element in bytes.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
            let parts = element.map(|part| i16::from_le_bytes(part).into());
            *element = map(parts, i16::MAX.into()).map(|part| (part as u16).to_le_bytes());
        }
    }
}

/// A point of an octahedron whose lower half is folded outwards, as a unit vector.
fn octahedral([x, y, one, passed]: [i32; 4], largest: i32) -> [i32; 4] {
    let [x, y] = [x, y].map(|part| part as f32 / one as f32);
    let z = 1.0 - x.abs() - y.abs();
    let fold = z.min(0.0);
    let unit = Vec3::new(x - fold.copysign(x), y - fold.copysign(y), z).normalize_or_zero();
    let [x, y, z] = unit.to_array().map(|part| (part * largest as f32).round() as i32);
    [x, y, z, passed]
}

/// The three smallest parts of a unit quaternion. The last number is their scale, and the place of the fourth.
fn quaternion([x, y, z, last]: [i32; 4], largest: i32) -> [i32; 4] {
    let [x, y, z] = [x, y, z].map(|part| part as f32 / (last | 3) as f32 * FRAC_1_SQRT_2);
    let omitted = (1.0 - x * x - y * y - z * z).max(0.0).sqrt();
    let mut parts = [omitted, x, y, z].map(|part| (part * largest as f32).round() as i32);
    parts.rotate_right((last & 3) as usize);
    parts
}

/// From YCoCg and alpha to RGBA. Alpha's highest bit marks how many bits the numbers use.
fn color([luma, orange, green, alpha]: [i32; 4], largest: i32) -> [i32; 4] {
    let full = 2 * largest + 1;
    let [luma, alpha] = [luma & full, alpha & full];
    let one = (2 << alpha.max(1).ilog2()) - 1;
    let alpha = (alpha << 1 & one) | (alpha & 1);
    let scale = full as f32 / one as f32;
    let parts = [luma + orange - green, luma + green, luma - orange - green, alpha];
    parts.map(|part| ((part as f32 * scale).round() as i32).clamp(0, full))
}

/// From a signed exponent of 8 bits and a signed mantissa of 24, to a float.
fn exponential(word: [u8; 4]) -> [u8; 4] {
    let bits = i32::from_le_bytes(word);
    let power = f64::from_bits((((bits >> 24) + 1023) as u64) << 52);
    ((f64::from(bits << 8 >> 8) * power) as f32).to_le_bytes()
}
