//! Unpacks a `.unitypackage` in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use crate::source::{Source, unpacked_limit};
use crate::text::decode_lines;
use crate::{Error, Format, Result};

const MAX_ENTRIES: usize = 200_000;
/// Enough of an asset to tell its format.
const HEAD: u64 = 4096;

#[derive(Default)]
pub(super) struct Packed {
    /// Its path in a project, such as `Assets/Fox/Fox.prefab`.
    pub path: String,
    /// Kept only for Unity's YAML and for FBX.
    pub asset: Option<Vec<u8>>,
    /// Kept only when meshes are read.
    pub image: Option<Vec<u8>>,
    pub meta: Vec<u8>,
}

/// The assets by their guids. `keeps_image` is given the start of each that is no prefab or model.
pub(super) fn unpack(source: &Source, keeps_image: fn(&[u8]) -> bool) -> Result<BTreeMap<String, Packed>> {
    let limit = unpacked_limit(source.bytes.len(), source.options.max_file_size);
    let too_big = || Error::new(format!("unpacked, the package is over the size limit of {limit} bytes"));
    let mut archive = tar::Archive::new(Members(GzDecoder::new(source.bytes)).take(limit.saturating_add(1)));
    // Each member may be a whole archive, with its own end mark.
    archive.set_ignore_zeros(true);
    let mut assets = BTreeMap::new();
    let mut place = String::new();
    let outcome = read_entries(&mut archive, limit, keeps_image, &mut assets, &mut place);
    let mut rest = archive.into_inner();
    // The checksum comes last.
    let outcome = outcome.and_then(|()| io::copy(&mut rest, &mut io::sink()));
    match outcome {
        _ if rest.limit() == 0 => Err(too_big()),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_big()),
        Err(error) => {
            let cause = error.to_string().escape_debug().take(200).collect::<String>();
            Err(Error::at(place, format!("the file is truncated, damaged or not a Unity package: {cause}")))
        }
        Ok(_) => Ok(assets),
    }
}

/// All the members of a gzip file. Unlike flate2's own reader of them, it allows padding after the last, as gzip does.
struct Members<'a>(GzDecoder<&'a [u8]>);

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            let rest = *self.0.get_ref();
            if count > 0 || buffer.is_empty() || !rest.starts_with(&[0x1F]) {
                return Ok(count);
            }
            self.0 = GzDecoder::new(rest);
        }
    }
}

fn read_entries(
    archive: &mut tar::Archive<impl Read>,
    limit: u64,
    keeps_image: fn(&[u8]) -> bool,
    assets: &mut BTreeMap<String, Packed>,
    place: &mut String,
) -> io::Result<()> {
    for (index, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        if index == MAX_ENTRIES {
            return Err(io::Error::other(format!("it is over the limit of {MAX_ENTRIES} entries")));
        }
        if entry.size() > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        *place = format!("entry {}", crate::text::quoted(&name));
        let mut parts = name.rsplit('/');
        let (Some(part @ ("asset" | "asset.meta" | "pathname")), Some(guid)) = (parts.next(), parts.next()) else {
            continue;
        };
        // A sparse entry would unpack to more than it holds.
        if !entry.header().entry_type().is_file() {
            continue;
        }
        let packed = assets.entry(guid.into()).or_default();
        let mut bytes = Vec::new();
        entry.by_ref().take(HEAD).read_to_end(&mut bytes)?;
        match part {
            "pathname" => packed.path = decode_lines(&bytes).lines().next().unwrap_or_default().into(),
            "asset.meta" => packed.meta = entry.read_to_end(&mut bytes).map(|_| bytes)?,
            _ if matches!(Format::of(&bytes), Ok(Format::Unity | Format::Fbx)) => {
                packed.asset = Some(entry.read_to_end(&mut bytes).map(|_| bytes)?);
            }
            _ if keeps_image(&bytes) => packed.image = Some(entry.read_to_end(&mut bytes).map(|_| bytes)?),
            _ => {}
        }
    }
    Ok(())
}
