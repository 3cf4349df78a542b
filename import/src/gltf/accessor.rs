//! Decodes accessors: strided, normalised and sparse.

use tassel_model::message::shortened;

use super::buffer::{Buffers, Unread};
use super::json::Json;
use crate::Result;
use crate::source::Source;

/// Accessors can share their bytes, or have none, so the numbers decoded are limited by the size of the input.
const FREE_NUMBERS: usize = 1 << 21;
const NUMBERS_PER_BYTE: usize = 4;
/// A GiB of them, however large the file.
const MAX_NUMBERS: usize = 1 << 28;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(owner: Json) -> Result<Self> {
        let code = owner.require("componentType")?;
        Ok(match code.count()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(code.error(format!("{other} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number at the start of `bytes`.
    fn read(self, bytes: &[u8], normalized: bool) -> f64 {
        let (value, full): (f64, f64) = match self {
            Self::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
            Self::U8 => (bytes[0].into(), u8::MAX.into()),
            Self::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            Self::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            Self::U32 => (u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), u32::MAX.into()),
        };
        if normalized { (value / full).max(-1.0) } else { value }
    }
}

pub(super) struct Accessors<'a> {
    accessors: Vec<Json<'a>>,
    views: Vec<Json<'a>>,
    pub buffers: Buffers<'a>,
    file_size: usize,
    decoded: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(root: Json<'a>, binary: Option<&'a [u8]>, source: &'a Source<'a>) -> Result<Self> {
        Ok(Self {
            accessors: root.list("accessors")?,
            views: root.list("bufferViews")?,
            buffers: Buffers::new(root, binary, source)?,
            file_size: source.bytes.len(),
            decoded: 0,
        })
    }

    /// The `type` of the accessor that `index` names.
    pub fn kind(&self, index: Json) -> Result<&'a str> {
        Ok(index.pick(&self.accessors, "accessors")?.label("type"))
    }

    /// The bytes of the buffer view that `index` names.
    pub fn view(&mut self, index: Json) -> std::result::Result<&[u8], Unread> {
        let index = index.index(self.views.len(), "buffer views")?;
        self.buffers.view(index, self.views[index])
    }

    /// The finite elements of the accessor that `index` names, which must have `N` numbers each.
    pub fn read<const N: usize>(&mut self, index: Json) -> std::result::Result<Vec<[f32; N]>, Unread> {
        let values = self.read_unchecked(index)?;
        let Some(number) = values.as_flattened().iter().position(|number| !number.is_finite()) else {
            return Ok(values);
        };
        Err(index.pick(&self.accessors, "accessors")?.error(format!("element {} is not finite", number / N)).into())
    }

    /// As [`Self::read`], but the numbers need not be finite.
    pub fn read_unchecked<const N: usize>(&mut self, index: Json) -> std::result::Result<Vec<[f32; N]>, Unread> {
        let accessor = *index.pick(&self.accessors, "accessors")?;
        let wanted = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let kind = accessor.require("type")?.text()?;
        if kind != wanted {
            return Err(index
                .error(format!("expected an accessor of {wanted}, found one of {}", shortened(kind)))
                .into());
        }
        let component = Component::of(accessor)?;
        let normalized = accessor.flag("normalized")?;
        let count = accessor.require("count")?.count()?;
        let size = N * component.size();
        let element = |bytes: &[u8]| -> [f32; N] {
            std::array::from_fn(|part| component.read(&bytes[part * component.size()..], normalized) as f32)
        };

        let dense = accessor.get("bufferView").is_some();
        if dense {
            // Fetched first, so that the buffer counts towards the allowance.
            let _ = self.elements(accessor, count, size)?;
        }
        self.spend(accessor, count.saturating_mul(N))?;
        let mut values =
            if dense { self.elements(accessor, count, size)?.map(element).collect() } else { vec![[0.0; N]; count] };

        if let Some(sparse) = accessor.get("sparse") {
            let places = self.sparse_places(sparse, count)?;
            for (&place, bytes) in places.iter().zip(self.elements(sparse.require("values")?, places.len(), size)?) {
                values[place] = element(bytes);
            }
        }
        Ok(values)
    }

    fn sparse_places(&mut self, sparse: Json, length: usize) -> std::result::Result<Vec<usize>, Unread> {
        let count = sparse.require("count")?.count()?;
        let indices = sparse.require("indices")?;
        if count > length {
            return Err(sparse.error(format!("it replaces {count} elements, but there are {length}")).into());
        }
        let component = Component::of(indices)?;
        let place = |bytes| match component.read(bytes, false) {
            place if (0.0..length as f64).contains(&place) => Ok(place as usize),
            place => Err(indices.error(format!("index {place} is out of range: there are {length} elements")).into()),
        };
        self.elements(indices, count, component.size())?.map(place).collect()
    }

    /// `count` slices of at least `size` bytes, from the view and offset that `owner` gives.
    fn elements(
        &mut self,
        owner: Json,
        count: usize,
        size: usize,
    ) -> std::result::Result<impl Iterator<Item = &[u8]>, Unread> {
        let index = owner.require("bufferView")?.index(self.views.len(), "buffer views")?;
        let view = self.views[index];
        let stride = match view.count_or("byteStride", 0)? {
            0 => size,
            stride if stride >= size => stride,
            stride => return Err(view.error(format!("a stride of {stride} is less than {size}-byte elements")).into()),
        };
        let offset = owner.count_or("byteOffset", 0)?;
        let bytes = self.buffers.view(index, view)?;
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let cause =
            || format!("a count of {count} at offset {offset} is out of range of its {}-byte view", bytes.len());
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..needed)).ok_or_else(|| owner.error(cause()))?;
        Ok(bytes.chunks(stride))
    }

    fn spend(&mut self, accessor: Json, numbers: usize) -> Result<()> {
        self.decoded = self.decoded.saturating_add(numbers);
        let input = self.file_size.saturating_add(self.buffers.external_size);
        let earned = input.saturating_mul(NUMBERS_PER_BYTE).saturating_add(self.buffers.decompressed_size);
        let limit = earned.saturating_add(FREE_NUMBERS).min(MAX_NUMBERS);
        if self.decoded > limit {
            let cause = format!("its count takes the data past the limit of {limit} numbers for this file");
            return Err(accessor.error(cause));
        }
        Ok(())
    }
}
