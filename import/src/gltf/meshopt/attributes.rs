//! Elements of a fixed size, stored as their differences.
//!
//! The elements come in blocks. A block has a plane for each byte of an element, and a plane packs its deltas in groups
//! of sixteen. Four planes make a channel, which has one rule for adding a delta to the element before.

use super::stream::{Decoded, Stream, UNKNOWN_HEADER, unzigzag};

pub(super) const MAX_STRIDE: usize = 256;
const BLOCK_BYTES: usize = 8192;
const MAX_BLOCK: usize = 256;
const GROUP: usize = 16;

/// How a plane is stored.
#[derive(Clone, Copy)]
enum Packing {
    /// Each group chooses one of these numbers of bits for its deltas.
    Groups([usize; 4]),
    Zeros,
    Literal,
}

/// Version 1 chooses one of these for each plane.
const PACKINGS: [Packing; 4] =
    [Packing::Groups([0, 1, 2, 4]), Packing::Groups([1, 2, 4, 8]), Packing::Zeros, Packing::Literal];
const VERSION_0_PACKING: Packing = Packing::Groups([0, 2, 4, 8]);

/// What a channel's deltas are.
#[derive(Clone, Copy)]
enum Channel {
    Bytes,
    Shorts,
    /// The bits that changed, rotated left by this many.
    Xor(u32),
}

impl Channel {
    fn of(code: u8) -> Decoded<Self> {
        match (code & 15, code >> 4) {
            (0, 0) => Ok(Self::Bytes),
            (1, 0) => Ok(Self::Shorts),
            (2, rotation) => Ok(Self::Xor(rotation.into())),
            _ => Err("a channel has an unknown mode"),
        }
    }

    fn add(self, before: [u8; 4], delta: [u8; 4]) -> [u8; 4] {
        let before = u32::from_le_bytes(before);
        let delta = u32::from_le_bytes(delta);
        let sum =
            |shift: u32, mask: u32| ((before >> shift).wrapping_add(unzigzag(delta >> shift & mask)) & mask) << shift;
        let after = match self {
            Self::Bytes => sum(0, 0xFF) | sum(8, 0xFF) | sum(16, 0xFF) | sum(24, 0xFF),
            Self::Shorts => sum(0, 0xFFFF) | sum(16, 0xFFFF),
            Self::Xor(rotation) => before ^ delta.rotate_right(rotation),
        };
        after.to_le_bytes()
    }
}

/// `stride` is a multiple of 4, from 4 to [`MAX_STRIDE`].
pub(super) fn decode(compressed: &[u8], count: usize, stride: usize) -> Decoded<Vec<u8>> {
    let mut stream = Stream(compressed);
    // Version 1 has a byte for each channel in the tail, and again at the head of each block.
    let (mode_bytes, least_tail) = match stream.byte()? {
        0xA0 => (0, 32_usize),
        0xA1 => (stride / 4, 24),
        _ => return Err(UNKNOWN_HEADER),
    };
    let modes = stream.take_last(mode_bytes)?;
    let channel = |index: usize| modes.get(index).map_or(Ok(Channel::Bytes), |&code| Channel::of(code));
    let channels: Vec<Channel> = (0..stride / 4).map(channel).collect::<Decoded<_>>()?;
    let mut previous = stream.take_last(stride)?.as_chunks::<4>().0.to_vec();
    stream.take_last(least_tail.saturating_sub(stride + mode_bytes))?;

    let full_block = (BLOCK_BYTES / stride / GROUP * GROUP).min(MAX_BLOCK);
    let mut words: Vec<[u8; 4]> = Vec::new();
    for first in (0..count).step_by(full_block) {
        let length = full_block.min(count - first);
        let controls = stream.take(mode_bytes)?;
        let start = words.len();
        words.resize(start + length * channels.len(), [0; 4]);
        for (index, (channel, value)) in channels.iter().zip(&mut previous).enumerate() {
            let mut planes = [[0; MAX_BLOCK]; 4];
            for (byte, plane) in planes.iter_mut().enumerate() {
                let packing = controls.get(index).map_or(VERSION_0_PACKING, |&control| PACKINGS[pair(control, byte)]);
                read_plane(&mut stream, packing, length, plane)?;
            }
            let [a, b, c, d] = &planes;
            for element in 0..length {
                *value = channel.add(*value, [a[element], b[element], c[element], d[element]]);
                words[start + element * channels.len() + index] = *value;
            }
        }
    }
    stream.finish()?;
    Ok(words.into_flattened())
}

/// One of a byte's four pairs of bits, from the lowest.
fn pair(byte: u8, index: usize) -> usize {
    usize::from(byte >> (2 * index) & 3)
}

/// `plane` starts as zeros.
fn read_plane(stream: &mut Stream, packing: Packing, length: usize, plane: &mut [u8; MAX_BLOCK]) -> Decoded<()> {
    match packing {
        Packing::Zeros => {}
        Packing::Literal => plane[..length].copy_from_slice(stream.take(length)?),
        Packing::Groups(widths) => {
            let groups = length.div_ceil(GROUP);
            let choices = stream.take(groups.div_ceil(4))?;
            for (index, group) in plane.as_chunks_mut().0[..groups].iter_mut().enumerate() {
                read_group(stream, widths[pair(choices[index / 4], index % 4)], group)?;
            }
        }
    }
    Ok(())
}

fn read_group(stream: &mut Stream, width: usize, group: &mut [u8; GROUP]) -> Decoded<()> {
    let packed = stream.take(GROUP * width / 8)?;
    match width {
        0 => {}
        8 => group.copy_from_slice(packed),
        _ => {
            // A delta of all ones stands for a whole byte, which follows the group.
            let sentinel = (1 << width) - 1;
            for (index, delta) in group.iter_mut().enumerate() {
                let bit = index * width;
                // Single bits fill a byte from the bottom, and wider deltas from the top.
                let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
                let small = packed[bit / 8] >> shift & sentinel;
                *delta = if small == sentinel { stream.byte()? } else { small };
            }
        }
    }
    Ok(())
}
