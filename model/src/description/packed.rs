//! A description as bytes, for a game to ship in place of the avatar's file.

use xxhash_rust::xxh64::xxh64;

use super::Description;
use crate::codec::{Reader, Stored, Version, Writer};
use crate::error::{Error, Result, invalid};

const MAGIC: [u8; 8] = *b"TASSELDS";
const VERSION: u32 = 1;

impl Description {
    /// All of it, in a form that [`from_bytes`](Self::from_bytes) opens in this release and every later one. Reading
    /// that needs no parser.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(Version::Two);
        (MAGIC, VERSION).put(&mut writer);
        self.put(&mut writer);
        xxh64(&writer.bytes, 0).put(&mut writer);
        writer.bytes
    }

    /// Opens what [`to_bytes`](Self::to_bytes) gave. Indices and numbers are checked when a rig is compiled.
    ///
    /// # Errors
    /// The bytes are something else, are damaged, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        unpack(bytes).map_err(|cause| invalid("packed description", cause))
    }
}

fn unpack(bytes: &[u8]) -> std::result::Result<Description, String> {
    let (content, sum) = bytes.split_last_chunk().ok_or("it is too short")?;
    let mut reader = Reader { bytes: content.strip_prefix(&MAGIC).ok_or("it is none")?, version: Version::Two };
    if xxh64(content, 0) != u64::from_le_bytes(*sum) {
        return Err("it is damaged or cut short".into());
    }
    let cause = |error| match error {
        Error::Snapshot(cause) => cause,
        other => other.to_string(),
    };
    match u32::take(&mut reader).map_err(cause)? {
        VERSION => {}
        version => return Err(format!("it has version {version}, and this release reads {VERSION}")),
    }
    let description = Description::take(&mut reader).map_err(cause)?;
    if reader.bytes.is_empty() { Ok(description) } else { Err("it is longer than what it holds".into()) }
}
