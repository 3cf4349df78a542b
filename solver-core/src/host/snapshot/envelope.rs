//! The header and the checksum around a snapshot's sections.

use tassel_model::codec::{Sections, Stored, refuse};
use tassel_model::error::Result;
use xxhash_rust::xxh64::xxh64;

const MAGIC: &[u8; 8] = b"TASSELSN";
const VERSION: u32 = 1;

/// What a snapshot is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    World = 0,
    Avatar = 1,
}

/// Wraps the sections that `fill` writes.
pub fn seal(subject: Subject, fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Vec<u8>> {
    let mut bytes = MAGIC.to_vec();
    (VERSION, subject as u32).put(&mut bytes);
    fill(&mut bytes)?;
    xxh64(&bytes, 0).put(&mut bytes);
    Ok(bytes)
}

pub fn open(bytes: &[u8], subject: Subject) -> Result<Sections<'_>> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it is not a tassel snapshot"))?;
    let (version, stored_subject) = <(u32, u32)>::take(&mut rest)?;
    if version != VERSION {
        return Err(refuse(format!("it has version {version}, and this release reads version {VERSION}")));
    }
    let checked = rest.split_last_chunk().filter(|(_, sum)| xxh64(&bytes[..bytes.len() - 8], 0).to_le_bytes() == **sum);
    let (sections, _) = checked.ok_or_else(|| refuse("it is damaged or cut short: its checksum is wrong"))?;
    match subject {
        _ if stored_subject == subject as u32 => Sections::read(sections),
        Subject::World => Err(refuse("it holds one avatar, not a world")),
        Subject::Avatar => Err(refuse("it holds a world, not one avatar")),
    }
}
