//! The header and the checksum around a snapshot's sections.

use tassel_model::codec::{Reader, Sections, Stored, Version, Writer, refuse};
use tassel_model::error::Result;
use xxhash_rust::xxh64::xxh64;

const MAGIC: &[u8; 8] = b"TASSELSN";
const NEWEST: Version = Version::Two;

/// What a snapshot is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    World = 0,
    Avatar = 1,
}

/// Wraps the sections that `fill` writes.
pub fn seal(subject: Subject, fill: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Vec<u8>> {
    let mut writer = Writer::new(NEWEST);
    (*MAGIC, (NEWEST as u32, subject as u32)).put(&mut writer);
    fill(&mut writer)?;
    xxh64(&writer.bytes, 0).put(&mut writer);
    Ok(writer.bytes)
}

pub fn open(bytes: &[u8], subject: Subject) -> Result<Sections<'_>> {
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it is not a tassel snapshot"))?;
    let mut header = Reader { bytes: rest, version: NEWEST };
    let (number, stored_subject) = <(u32, u32)>::take(&mut header)?;
    let version = match number {
        1 => Version::One,
        2 => Version::Two,
        _ => return Err(refuse(format!("it has version {number}, and this release reads versions 1 and 2"))),
    };
    let rest = header.bytes;
    let checked = rest.split_last_chunk().filter(|(_, sum)| xxh64(&bytes[..bytes.len() - 8], 0).to_le_bytes() == **sum);
    let (sections, _) = checked.ok_or_else(|| refuse("it is damaged or cut short: its checksum is wrong"))?;
    match subject {
        _ if stored_subject == subject as u32 => Sections::read(Reader { bytes: sections, version }),
        Subject::World => Err(refuse("it holds one avatar, not a world")),
        Subject::Avatar => Err(refuse("it holds a world, not one avatar")),
    }
}
