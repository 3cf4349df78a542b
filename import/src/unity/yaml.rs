//! The YAML of one Unity object, as a tree that remembers its lines.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser};

use crate::text::quoted;
use crate::{Error, Result};

/// Unity itself serialises ten levels of objects, each of which may be in a list.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Text(String),
    List(Vec<Yaml>),
    /// Unity repeats keys at times; the first counts.
    Map(Vec<(String, Yaml)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Yaml {
    pub kind: Kind,
    pub line: usize,
    /// The scope whose override put this value here, and to which its line and ids belong.
    pub overridden_in: Option<usize>,
}

impl Yaml {
    pub fn new(kind: Kind, line: usize) -> Self {
        Self { kind, line, overridden_in: None }
    }

    /// Parses `text`, which starts on `first_line` of its file.
    pub fn parse(text: &str, first_line: usize) -> Result<Self> {
        parse_strictly(text, first_line).or_else(|error| parse_strictly(&mended(text), first_line).map_err(|_| error))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn members(&self) -> &[(String, Self)] {
        if let Kind::Map(members) = &self.kind { members } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// It and all the values in it.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            pending.extend(value.items().iter().chain(value.members().iter().map(|(_, member)| member)));
            Some(value)
        })
    }

    /// Roughly the memory of a copy, in values.
    pub fn cost(&self) -> usize {
        let cost = |value: &Self| {
            let keys: usize = value.members().iter().map(|(key, _)| key.len()).sum();
            1 + (keys + value.text().map_or(0, str::len)) / 64
        };
        self.all().map(cost).sum()
    }
}

/// About how many values `text` holds, which is what parsing it costs.
pub(super) fn estimated_values(text: &str) -> usize {
    text.bytes().filter(|byte| matches!(byte, b'\n' | b',' | b'[' | b'{')).count() + text.len() / 256
}

fn parse_strictly(text: &str, first_line: usize) -> Result<Yaml> {
    // Limits rest on the estimate, which lines such as `- - - - a` would defeat.
    let mut values_left = 4 * estimated_values(text) + MAX_DEPTH;
    // Each open list or map, with the key that waits for its value.
    let mut open: Vec<(Yaml, Option<String>)> = Vec::new();
    let mut root = None;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            Error::at_line(
                first_line + error.marker().line().saturating_sub(1),
                format!("invalid YAML: {}", error.info()),
            )
        })?;
        let line = first_line + span.start.line().saturating_sub(1);
        let invalid = |cause: &str| Error::at_line(line, format!("invalid YAML: {cause}"));
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == MAX_DEPTH => {
                return Err(invalid(&format!("it is nested past the depth limit of {MAX_DEPTH}")));
            }
            Event::MappingStart(..) => {
                open.push((Yaml::new(Kind::Map(Vec::new()), line), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((Yaml::new(Kind::List(Vec::new()), line), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().ok_or_else(|| invalid("nothing to close"))?.0,
            Event::Scalar(text, ..) => Yaml::new(Kind::Text(text.into()), line),
            Event::Alias(_) => return Err(invalid("Unity does not write aliases")),
            _ => continue,
        };
        let is_key = matches!(open.last(), Some((Yaml { kind: Kind::Map(_), .. }, None)));
        values_left =
            values_left.checked_sub(usize::from(!is_key)).ok_or_else(|| invalid("too much is nested in one line"))?;
        match open.last_mut() {
            Some((Yaml { kind: Kind::Map(members), .. }, waiting)) => match (waiting.take(), value) {
                (Some(key), value) if is_split_number(members.last(), &key, &value) => {
                    let cause = format!("a comma splits a number before {}: write a decimal point", quoted(&key));
                    return Err(Error::at_line(members.last().map_or(line, |(_, number)| number.line), cause));
                }
                (Some(key), value) => members.push((key, value)),
                (None, Yaml { kind: Kind::Text(key), .. }) => *waiting = Some(key),
                (None, _) => return Err(invalid("a key must be text")),
            },
            Some((Yaml { kind: Kind::List(items), .. }, _)) => items.push(value),
            _ if root.is_some() => return Err(invalid("a second document starts without Unity's header")),
            _ => root = Some(value),
        }
    }
    root.ok_or_else(|| Error::at_line(first_line, "the object is empty: the file may be truncated"))
}

/// YAML reads `{y: 1,5}` as a `y` of 1, and then a key 5 without a value.
fn is_split_number(before: Option<&(String, Yaml)>, key: &str, value: &Yaml) -> bool {
    let is_bare_number = key.starts_with(|first: char| first.is_ascii_digit()) && value.text() == Some("");
    is_bare_number && before.is_some_and(|(_, number)| number.line == value.line)
}

/// Rewrites, line for line, what Unity writes although YAML forbids it.
fn mended(text: &str) -> String {
    let mend = |line: &str| {
        let line = join_surrogates(line);
        // The closing quote of a text that ends in a line break is not indented.
        if line.starts_with(['\'', '"']) {
            return format!("{:1$}{line}\n", "", 4 * MAX_DEPTH);
        }
        match line.split_once(": ") {
            Some((key, value))
                if matches!(key.trim_start(), "m_Name" | "value" | "parameter") && needs_quotes(value) =>
            {
                format!("{key}: '{}'\n", value.replace('\'', "''"))
            }
            _ => format!("{line}\n"),
        }
    };
    text.lines().map(mend).collect()
}

fn needs_quotes(value: &str) -> bool {
    let is_enclosed = value.starts_with(['\'', '"', '{', '[']);
    let starts_oddly = value.starts_with(['@', '`', '%', '*', ',', '|', '>', ']', '}']) || value.starts_with("- ");
    !is_enclosed && (starts_oddly || matches!(value, "-" | "?") || value.contains(": ") || value.ends_with(':'))
}

/// Unity escapes an emoji as two UTF-16 halves, which are not characters.
fn join_surrogates(line: &str) -> Cow<'_, str> {
    if !line.contains("\\u") {
        return line.into();
    }
    let half = |text: &str| {
        let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xD800..0xE000).contains(&unit).then_some(unit)
    };
    let mut joined = String::new();
    let mut rest = line;
    while let Some(next) = rest.chars().next() {
        let mut halves = Vec::new();
        while let Some(unit) = half(rest) {
            halves.push(unit);
            rest = &rest[6..];
        }
        if halves.is_empty() {
            let length = if rest.starts_with("\\\\") { 2 } else { next.len_utf8() };
            joined.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        joined.push_str(&String::from_utf16_lossy(&halves));
    }
    joined.into()
}
