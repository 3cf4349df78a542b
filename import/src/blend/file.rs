//! Blocks, read as the structs that they hold.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{DAffine3, DMat4};

use super::blocks::{self, Block, Platform};
use super::dna::{self, Layout};
use crate::{Error, Result};

/// Blender's longest names and paths.
const MAX_TEXT: usize = 1024;
/// Blender's catalogues take under 200 KB.
const MAX_CATALOGUE: usize = 2 << 20;

pub(super) struct File<'a> {
    platform: Platform,
    blocks: Vec<Block<'a>>,
    layouts: Vec<Layout<'a>>,
    layout_by_name: HashMap<&'a str, usize>,
    /// Objects, armatures and the like, by address.
    ids: HashMap<u64, usize>,
    /// The data blocks of each id, by its address and their struct. Their own addresses are unique only within it.
    owned: HashMap<(u64, &'a str), Vec<usize>>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8], max_blocks: usize) -> Result<Self> {
        let (platform, blocks) = blocks::split(bytes, max_blocks)?;
        let catalogue = blocks.iter().find(|block| block.code == b"DNA1");
        let catalogue = catalogue.ok_or_else(|| Error::new("the file is damaged: its DNA block is missing"))?;
        if catalogue.data.len() > MAX_CATALOGUE {
            let cause = format!("the DNA block is over the limit of {MAX_CATALOGUE} bytes");
            return Err(Error::at(format!("byte {}", catalogue.offset), cause));
        }
        let layouts = dna::parse(catalogue.data, platform)
            .ok_or_else(|| Error::at(format!("byte {}", catalogue.offset), "the DNA block is damaged"))?;
        let layout_by_name = layouts.iter().enumerate().map(|(index, layout)| (layout.name, index)).collect();
        let mut ids = HashMap::new();
        let mut owned = HashMap::<_, Vec<usize>>::new();
        let mut owner = 0;
        for (index, block) in blocks.iter().enumerate() {
            if block.code != b"DATA" {
                owner = block.address;
                ids.insert(owner, index);
            } else if let Some(layout) = layouts.get(block.layout) {
                owned.entry((owner, layout.name)).or_default().push(index);
            }
        }
        Ok(Self { platform, blocks, layouts, layout_by_name, ids, owned })
    }

    fn record(&self, index: usize) -> Option<Record<'_>> {
        let Block { address, layout, data, offset, .. } = self.blocks[index];
        Some(Record { file: self, layout: self.layouts.get(layout)?, data, offset, address })
    }

    /// The ids of one struct, in the file's order.
    pub fn all(&self, name: &str) -> impl Iterator<Item = Record<'_>> {
        let ids = (0..self.blocks.len()).filter(|&index| self.blocks[index].code != b"DATA");
        ids.filter_map(|index| self.record(index)).filter(move |record| record.is(name))
    }

    /// The id that a pointer refers to.
    pub fn id(&self, address: u64) -> Option<Record<'_>> {
        self.record(*self.ids.get(&address).filter(|_| address != 0)?)
    }

    /// The structs of one kind that belong to an id, in the file's order.
    pub fn owned_by(&self, id: Record, name: &'static str) -> impl Iterator<Item = Record<'_>> {
        self.owned.get(&(id.address, name)).into_iter().flatten().filter_map(|&index| self.record(index))
    }
}

/// One struct.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    file: &'a File<'a>,
    layout: &'a Layout<'a>,
    data: &'a [u8],
    offset: usize,
    pub address: u64,
}

impl<'a> Record<'a> {
    pub fn is(self, name: &str) -> bool {
        self.layout.name == name
    }

    pub fn has(self, field: &str) -> bool {
        self.layout.fields.contains_key(field)
    }

    pub fn error(self, cause: impl ToString) -> Error {
        Error::at(format!("the {} at byte {}", self.layout.name.escape_debug(), self.offset), cause)
    }

    fn damaged(self, field: &str) -> Error {
        self.error(format!("its field `{field}` is missing or damaged"))
    }

    pub fn bytes(self, field: &str) -> Result<&'a [u8]> {
        let bytes = self.layout.fields.get(field).and_then(|field| self.data.get(field.bytes.clone()));
        bytes.ok_or_else(|| self.damaged(field))
    }

    fn sized(self, field: &str, size: usize) -> Result<&'a [u8]> {
        Some(self.bytes(field)?).filter(|bytes| bytes.len() == size).ok_or_else(|| self.damaged(field))
    }

    /// A struct within this one.
    pub fn member(self, field: &str) -> Result<Self> {
        let data = self.bytes(field)?;
        let layout = self.file.layout_by_name.get(self.layout.fields[field].type_name);
        Ok(Self { data, layout: &self.file.layouts[*layout.ok_or_else(|| self.damaged(field))?], ..self })
    }

    pub fn short(self, field: &str) -> Result<i16> {
        Ok(self.file.platform.number(self.sized(field, 2)?) as i16)
    }

    pub fn integer(self, field: &str) -> Result<u64> {
        Ok(self.file.platform.number(self.sized(field, 4)?))
    }

    pub fn pointer(self, field: &str) -> Result<u64> {
        Ok(self.file.platform.number(self.sized(field, self.file.platform.pointer_size)?))
    }

    pub fn floats<const N: usize>(self, field: &str) -> Result<[f64; N]> {
        let words = self.sized(field, 4 * N)?.as_chunks::<4>().0;
        let floats = std::array::from_fn(|index| f32::from_bits(self.file.platform.number(&words[index]) as u32));
        let is_finite = floats.iter().all(|float| float.is_finite());
        is_finite.then(|| floats.map(f64::from)).ok_or_else(|| self.error(format!("its `{field}` is not finite")))
    }

    pub fn matrix(self, field: &str) -> Result<DAffine3> {
        let columns = DMat4::from_cols_array(&self.floats(field)?);
        let [x, y, z, w] = [0, 1, 2, 3].map(|column| columns.col(column).truncate());
        Ok(DAffine3::from_cols(x, y, z, w))
    }

    pub fn text(self, field: &str) -> Result<Cow<'a, str>> {
        Ok(text(self.bytes(field)?))
    }

    /// An id's name, without the two letters that give its kind.
    pub fn id_name(self) -> Result<Cow<'a, str>> {
        Ok(text(self.member("id")?.bytes("name")?.get(2..).unwrap_or_default()))
    }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = &bytes[..bytes.len().min(MAX_TEXT)];
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}
