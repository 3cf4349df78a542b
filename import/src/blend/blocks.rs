//! The header of a `.blend`, and the blocks that follow it.

use crate::{Error, Result};

/// How the platform that saved the file stored numbers.
#[derive(Clone, Copy)]
pub(super) struct Platform {
    pub pointer_size: usize,
    big_endian: bool,
}

impl Platform {
    /// An unsigned number of up to eight bytes.
    pub fn number(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }
}

pub(super) struct Block<'a> {
    pub code: &'a [u8],
    /// Where it was in Blender's memory. Pointers to it hold this.
    pub address: u64,
    /// An index into the DNA's structs.
    pub layout: usize,
    pub data: &'a [u8],
    /// Of its data, in the unpacked file.
    pub offset: usize,
}

/// Every block before the closing one.
pub(super) fn split(bytes: &[u8], max_blocks: usize) -> Result<(Platform, Vec<Block<'_>>)> {
    let (platform, mut offset, is_large) = header(bytes)?;
    let head_size = if is_large { 32 } else { 16 + platform.pointer_size };
    let mut blocks = Vec::new();
    while !bytes[offset..].starts_with(b"ENDB") {
        let cut_short =
            || Error::at(format!("byte {offset}"), "a block runs past the end: the file is cut short or damaged");
        let (head, rest) = bytes[offset..].split_at_checked(head_size).ok_or_else(cut_short)?;
        let address_end = 8 + platform.pointer_size;
        let (size, layout) = if is_large { (16..24, 4..8) } else { (4..8, address_end..address_end + 4) };
        let size = usize::try_from(platform.number(&head[size])).ok();
        let data = size.and_then(|size| rest.get(..size)).ok_or_else(cut_short)?;
        let address = platform.number(&head[8..address_end]);
        let layout = platform.number(&head[layout]) as usize;
        if blocks.len() == max_blocks {
            let cause = format!("the file is over the limit of {max_blocks} blocks for its size");
            return Err(Error::at(format!("byte {offset}"), cause));
        }
        blocks.push(Block { code: &head[..4], address, layout, data, offset: offset + head_size });
        offset += head_size + data.len();
    }
    Ok((platform, blocks))
}

/// The platform, the header's size, and whether blocks have the 64-bit sizes of Blender 5.
fn header(bytes: &[u8]) -> Result<(Platform, usize, bool)> {
    match bytes.strip_prefix(b"BLENDER") {
        Some(&[pointer @ (b'_' | b'-'), order @ (b'v' | b'V'), _, _, _, ..]) => {
            Ok((Platform { pointer_size: if pointer == b'_' { 4 } else { 8 }, big_endian: order == b'V' }, 12, false))
        }
        Some([b'1', b'7', b'-', b'0', b'1', b'v', _, _, _, _, ..]) => {
            Ok((Platform { pointer_size: 8, big_endian: false }, 17, true))
        }
        Some(rest) if rest.len() < 10 => Err(Error::at("header", "the file is cut short")),
        Some(rest) => {
            let cause = format!("BLENDER{} is damaged, or a newer layout than Blender 5's", rest[..10].escape_ascii());
            Err(Error::at("header", cause))
        }
        None => Err(Error::at("header", "the file does not hold a Blender scene")),
    }
}
