//! Undoes Blender's compression: gzip before 3.0, and Zstandard since.

use std::borrow::Cow;
use std::io::{self, Read};

use ruzstd::decoding::StreamingDecoder;

use crate::source::unpacked_limit;
use crate::{Error, Result};

pub(super) fn unpack(bytes: &[u8], max_size: u64) -> Result<Cow<'_, [u8]>> {
    let limit = unpacked_limit(bytes.len(), max_size);
    let mut unpacked = Vec::new();
    let room = limit.saturating_add(1);
    let (kind, outcome) = match bytes {
        [0x1F, 0x8B, ..] => ("gzip", read_members(bytes, room, &mut unpacked)),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ("Zstandard", read_frames(bytes, room, &mut unpacked)),
        _ => return Ok(Cow::Borrowed(bytes)),
    };
    if let Err(error) = outcome {
        let place = format!("after {} unpacked bytes", unpacked.len());
        return Err(Error::at(place, format!("the {kind} stream is damaged or cut short: {error}")));
    }
    if unpacked.len() as u64 > limit {
        return Err(Error::new(format!("unpacked, the file is over the size limit of {limit} bytes")));
    }
    Ok(Cow::Owned(unpacked))
}

/// Parallel packers write several members. Whatever else follows the last is passed over.
fn read_members(mut bytes: &[u8], room: u64, unpacked: &mut Vec<u8>) -> io::Result<()> {
    while bytes.starts_with(&[0x1F, 0x8B]) && (unpacked.len() as u64) < room {
        flate2::bufread::GzDecoder::new(&mut bytes).take(room - unpacked.len() as u64).read_to_end(unpacked)?;
    }
    Ok(())
}

/// Blender writes many frames, and then a table of them in a frame that is to be skipped.
fn read_frames(mut bytes: &[u8], room: u64, unpacked: &mut Vec<u8>) -> io::Result<()> {
    while !bytes.is_empty() && (unpacked.len() as u64) < room {
        if let &[0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ref rest @ ..] = bytes {
            bytes = rest.get(u32::from_le_bytes([a, b, c, d]) as usize..).ok_or(io::ErrorKind::UnexpectedEof)?;
        } else {
            let frame = StreamingDecoder::new(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
            frame.take(room - unpacked.len() as u64).read_to_end(unpacked)?;
        }
    }
    Ok(())
}
