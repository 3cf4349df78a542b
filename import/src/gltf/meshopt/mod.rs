//! Buffer views with meshopt compression, as the specification of `KHR_meshopt_compression` gives it. That is a
//! superset of `EXT_meshopt_compression`.

mod attributes;
mod filters;
mod indices;
mod stream;

use filters::Filter;

use super::json::Json;
use crate::Result;
use crate::text::quoted;

#[derive(Clone, Copy)]
enum Mode {
    Attributes(Option<Filter>),
    Triangles,
    Indices,
}

/// How a view's bytes were compressed.
pub(super) struct Compression<'a> {
    /// It names the compressed bytes, as a view names its own.
    pub extension: Json<'a>,
    mode: Mode,
    count: usize,
    stride: usize,
}

impl<'a> Compression<'a> {
    pub fn of(view: Json<'a>) -> Result<Option<Self>> {
        let extension = view.extension("KHR_meshopt_compression").or_else(|| view.extension("EXT_meshopt_compression"));
        let Some(extension) = extension else { return Ok(None) };
        let count = extension.require("count")?.count()?;
        let stride = extension.require("byteStride")?.count()?;
        let filter = filter(extension)?;
        let name = extension.require("mode")?;
        let mode = match name.text()? {
            "ATTRIBUTES" => Mode::Attributes(filter),
            "TRIANGLES" | "INDICES" if filter.is_some() => return Err(extension.error("indices cannot have a filter")),
            "TRIANGLES" if !count.is_multiple_of(3) => {
                return Err(extension.error(format!("{count} indices are not whole triangles")));
            }
            "TRIANGLES" => Mode::Triangles,
            "INDICES" => Mode::Indices,
            other => return Err(name.error(format!("{} is not ATTRIBUTES, TRIANGLES or INDICES", quoted(other)))),
        };
        let fits = match mode {
            Mode::Attributes(Some(Filter::Octahedral | Filter::Color)) => matches!(stride, 4 | 8),
            Mode::Attributes(Some(Filter::Quaternion)) => stride == 8,
            Mode::Attributes(Some(Filter::Exponential) | None) => {
                (4..=attributes::MAX_STRIDE).contains(&stride) && stride.is_multiple_of(4)
            }
            Mode::Triangles | Mode::Indices => matches!(stride, 2 | 4),
        };
        if !fits {
            return Err(extension.error(format!("a stride of {stride} does not fit its mode and filter")));
        }
        Ok(Some(Self { extension, mode, count, stride }))
    }

    /// The bytes that it claims to hold. The output grows only as the input is read.
    pub fn size(&self) -> u64 {
        self.count as u64 * self.stride as u64
    }

    pub fn decode(&self, compressed: &[u8]) -> Result<Vec<u8>> {
        let decoded = match self.mode {
            Mode::Attributes(_) => attributes::decode(compressed, self.count, self.stride),
            Mode::Triangles => indices::triangles(compressed, self.count, self.stride),
            Mode::Indices => indices::sequence(compressed, self.count, self.stride),
        };
        let mut bytes =
            decoded.map_err(|why| self.extension.error(format!("the compressed data is damaged: {why}")))?;
        if let Mode::Attributes(Some(filter)) = self.mode {
            filter.apply(&mut bytes, self.stride);
        }
        Ok(bytes)
    }
}

fn filter(extension: Json) -> Result<Option<Filter>> {
    let Some(name) = extension.get("filter") else { return Ok(None) };
    Ok(Some(match name.text()? {
        "NONE" => return Ok(None),
        "OCTAHEDRAL" => Filter::Octahedral,
        "QUATERNION" => Filter::Quaternion,
        "EXPONENTIAL" => Filter::Exponential,
        "COLOR" => Filter::Color,
        other => return Err(name.error(format!("{} is not a filter", quoted(other)))),
    }))
}
