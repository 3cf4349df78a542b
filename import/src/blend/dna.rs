//! A file's catalogue of C structs.

use std::collections::HashMap;
use std::ops::Range;

use super::blocks::Platform;

/// No name in Blender's sources is near this long.
const MAX_NAME: usize = 256;

pub(super) struct Layout<'a> {
    pub name: &'a str,
    pub fields: HashMap<&'a str, Field<'a>>,
}

pub(super) struct Field<'a> {
    pub type_name: &'a str,
    pub bytes: Range<usize>,
}

/// The layouts, in the order that blocks refer to them. `None` if the catalogue is damaged.
pub(super) fn parse(data: &[u8], platform: Platform) -> Option<Vec<Layout<'_>>> {
    let mut cursor = Cursor { data, at: 0, platform };
    cursor.section(b"SDNA")?;
    let declarations = cursor.strings(b"NAME")?;
    let types = cursor.strings(b"TYPE")?;
    cursor.section(b"TLEN")?;
    let sizes: Vec<usize> = types.iter().map(|_| cursor.number(2)).collect::<Option<_>>()?;
    cursor.section(b"STRC")?;
    let mut layouts = Vec::new();
    for _ in 0..cursor.number(4)? {
        let mut layout = Layout { name: types.get(cursor.number(2)?)?, fields: HashMap::new() };
        // Blender pads its structs by hand, so each field starts where the last one ends.
        let mut start: usize = 0;
        for _ in 0..cursor.number(2)? {
            let kind = cursor.number(2)?;
            let declaration = declarations.get(cursor.number(2)?)?;
            let is_pointer = declaration.starts_with(['*', '(']);
            let element = if is_pointer { platform.pointer_size } else { *sizes.get(kind)? };
            let end = start.checked_add(element.checked_mul(element_count(declaration)?)?)?;
            let name = declaration.trim_start_matches(['*', '(']).split(['[', ')']).next()?;
            layout.fields.insert(name, Field { type_name: types.get(kind)?, bytes: start..end });
            start = end;
        }
        layouts.push(layout);
    }
    Some(layouts)
}

/// 16 for `mat[4][4]`.
fn element_count(declaration: &str) -> Option<usize> {
    let mut dimensions = declaration.split('[').skip(1);
    dimensions.try_fold(1_usize, |count, dimension| count.checked_mul(dimension.split(']').next()?.parse().ok()?))
}

struct Cursor<'a> {
    data: &'a [u8],
    at: usize,
    platform: Platform,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.data.get(self.at..self.at + count)?;
        self.at += count;
        Some(bytes)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        self.take(size).map(|bytes| self.platform.number(bytes) as usize)
    }

    fn section(&mut self, tag: &[u8; 4]) -> Option<()> {
        self.at = self.at.next_multiple_of(4);
        (self.take(4)? == tag).then_some(())
    }

    fn strings(&mut self, tag: &[u8; 4]) -> Option<Vec<&'a str>> {
        self.section(tag)?;
        let mut strings = Vec::new();
        for _ in 0..self.number(4)? {
            let length = self.data[self.at..].iter().take(MAX_NAME).position(|&byte| byte == 0)?;
            strings.push(str::from_utf8(&self.take(length + 1)?[..length]).ok()?);
        }
        Some(strings)
    }
}
