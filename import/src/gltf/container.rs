//! Takes the JSON and the binary chunk out of a file, and puts them into one.

use serde_json::Value;

use crate::text::decode;
use crate::{Error, Result};

/// Parsed JSON is many times the size of its text. Big avatars have about 200,000 values.
const MAX_VALUES: usize = 2 << 20;
/// What an object counts as, since it takes much more memory than a number.
const OBJECT_VALUES: usize = 4;

pub(super) fn unpack(bytes: &[u8]) -> Result<(Value, Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes, "")?, None));
    }
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(Error::at("byte 4", format!("this is GLB version {version}; only version 2 is read")));
    }
    let length = word(bytes, 8)?;
    if length > bytes.len() {
        let cause = format!("the file is truncated: its header gives {length} bytes");
        return Err(Error::at(format!("byte {}", bytes.len()), cause));
    }
    let (kind, json) = chunk(bytes, 12)?;
    if kind != b"JSON" {
        return Err(Error::at("byte 16", "the first chunk is not JSON"));
    }
    let mut offset = 20 + json.len();
    let mut binary = None;
    while binary.is_none() && offset + 8 <= length {
        let (kind, data) = chunk(bytes, offset)?;
        binary = (kind == b"BIN\0").then_some(data);
        offset += 8 + data.len();
    }
    Ok((parse(json, "JSON chunk, ")?, binary))
}

/// A GLB, which has no binary chunk if `binary` is empty.
pub(crate) fn pack(document: &Value, binary: &[u8]) -> Result<Vec<u8>> {
    let json = document.to_string();
    let chunks = [(b"JSON", json.as_bytes(), b' '), (b"BIN\0", binary, 0)];
    let chunks = chunks.iter().filter(|(_, data, _)| !data.is_empty());
    let length = 12 + chunks.clone().map(|(_, data, _)| 8 + data.len().next_multiple_of(4)).sum::<usize>();
    let header = u32::try_from(length).map_err(|_| Error::new(format!("{length} bytes are over a GLB's 4 GiB")))?;
    let mut bytes = Vec::with_capacity(length);
    bytes.extend([*b"glTF", 2_u32.to_le_bytes(), header.to_le_bytes()].as_flattened());
    for &(kind, data, padding) in chunks {
        bytes.extend([(data.len().next_multiple_of(4) as u32).to_le_bytes(), *kind].as_flattened());
        bytes.extend(data);
        bytes.resize(bytes.len().next_multiple_of(4), padding);
    }
    Ok(bytes)
}

fn word(bytes: &[u8], offset: usize) -> Result<usize> {
    match bytes.get(offset..).and_then(<[u8]>::first_chunk) {
        Some(&word) => Ok(u32::from_le_bytes(word) as usize),
        None => Err(Error::at(format!("byte {}", bytes.len()), "the file is truncated, within a header")),
    }
}

/// A chunk's kind and data.
fn chunk(bytes: &[u8], offset: usize) -> Result<(&[u8], &[u8])> {
    let length = word(bytes, offset)?;
    let chunk = bytes[offset + 4..].get(..length.saturating_add(4)).ok_or_else(|| {
        Error::at(
            format!("byte {offset}"),
            format!("the file is truncated: a chunk of {length} bytes runs past its end"),
        )
    })?;
    Ok(chunk.split_at(4))
}

fn parse(bytes: &[u8], within: &str) -> Result<Value> {
    let text = decode(bytes);
    // Some exporters pad the chunk with zeros instead of spaces.
    let text = text.trim_end_matches(['\0', ' ', '\x1A']);
    if text.len() > MAX_VALUES / OBJECT_VALUES && text.bytes().map(values_begun_by).sum::<usize>() > MAX_VALUES {
        return Err(Error::new(format!("the JSON is over the limit of {MAX_VALUES} values")));
    }
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = match message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause) {
            _ if error.is_eof() => "the file is truncated: its JSON ends early".into(),
            "recursion limit exceeded" => "the JSON is nested past the depth limit of 128".into(),
            "number out of range" => "a number is not finite".into(),
            _ if is_at_non_finite(text, &error) => "a number is not finite".into(),
            cause => format!("invalid JSON: {cause}"),
        };
        Error::at(format!("{within}line {}, column {}", error.line(), error.column()), cause)
    })
}

fn values_begun_by(byte: u8) -> usize {
    match byte {
        b'{' => OBJECT_VALUES,
        b',' | b'[' => 1,
        _ => 0,
    }
}

/// Python and C# write `NaN` and `Infinity`, which JSON lacks.
fn is_at_non_finite(text: &str, error: &serde_json::Error) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
    rest.is_some_and(|rest| rest.starts_with("NaN") || rest.starts_with("Infinity"))
}
