//! Splits a Unity file into its objects. Their headers are not valid YAML, so no YAML parser sees them.

use super::yaml::{Kind, Yaml, estimated_values};
use crate::text::quoted;
use crate::{Error, Result};

/// The most objects in a file.
const MAX_DOCUMENTS: usize = 1 << 20;
/// The most fields in one map. Finding a field tries them all, and many objects may ask for the same one.
const MAX_FIELDS: usize = 1024;
/// The most bytes of a reference, which Unity may wrap over two lines.
const MAX_REFERENCE: usize = 256;

/// One object, under its header `--- !u!CLASS &ID`.
pub(super) struct Document<'a> {
    pub class: u32,
    pub id: i64,
    /// Whether it only stands in for an object of a prefab instance.
    pub stripped: bool,
    /// The header's line.
    pub line: usize,
    pub text: &'a str,
    values: usize,
}

impl Document<'_> {
    /// The name of its class, such as `Transform`.
    pub fn class_name(&self) -> &str {
        self.text.split([':', '\n']).next().unwrap_or_default().trim()
    }

    /// About how many values it holds, which is what parsing it costs.
    pub fn values(&self) -> usize {
        self.values
    }

    /// The first reference called `key`, found without parsing the rest, which may be huge.
    pub fn reference(&self, key: &str) -> Option<Yaml> {
        let (_, rest) = self.text.split_once(&format!(" {key}: "))?;
        let end = rest.bytes().take(MAX_REFERENCE).position(|byte| byte == b'}')?;
        Yaml::parse(&rest[..=end], self.line).ok()
    }

    /// The map of its fields.
    pub fn fields(&self) -> Result<Yaml> {
        let Kind::Map(mut members) = Yaml::parse(self.text, self.line + 1)?.kind else {
            return Err(Error::at_line(
                self.line + 1,
                "expected a class name and its fields: the file may be truncated",
            ));
        };
        if let Some((key, stray)) = members.get(1) {
            return Err(Error::at_line(stray.line, format!("{} is outside any object", quoted(key))));
        }
        if let Some(wide) =
            members.iter().flat_map(|(_, fields)| fields.all()).find(|map| map.members().len() > MAX_FIELDS)
        {
            return Err(Error::at_line(wide.line, format!("the map is over the limit of {MAX_FIELDS} fields")));
        }
        match members.pop() {
            Some((_, fields @ Yaml { kind: Kind::Map(_), .. })) => Ok(Yaml { line: self.line, ..fields }),
            _ => Err(Error::at_line(self.line + 1, "the object has no fields: the file may be truncated")),
        }
    }
}

pub(super) fn split(text: &str) -> Result<Vec<Document<'_>>> {
    let mut documents: Vec<Document> = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        end += line.len();
        if line.starts_with("<<<<<<< ") {
            return Err(Error::at_line(index + 1, "the file has an unresolved merge conflict"));
        }
        if line.starts_with("---") {
            if documents.len() == MAX_DOCUMENTS {
                return Err(Error::at_line(
                    index + 1,
                    format!("the file is over the limit of {MAX_DOCUMENTS} objects"),
                ));
            }
            let cause = || format!("expected a header like `--- !u!4 &400000`, found {}", quoted(line.trim_end()));
            documents.push(header(line, index + 1).ok_or_else(|| Error::at_line(index + 1, cause()))?);
            start = end;
        } else if let Some(document) = documents.last_mut() {
            document.text = &text[start..end];
        }
    }
    documents.iter_mut().for_each(|document| document.values = estimated_values(document.text));
    Ok(documents)
}

fn header(text: &str, line: usize) -> Option<Document<'_>> {
    let words: Vec<&str> = text.split_whitespace().take(5).collect();
    let (["---", class, id] | ["---", class, id, "stripped"]) = words[..] else { return None };
    let class = class.strip_prefix("!u!")?.parse().ok()?;
    let id = id.strip_prefix('&')?.parse().ok()?;
    Some(Document { class, id, stripped: words.len() == 4, line, text: "", values: 0 })
}
