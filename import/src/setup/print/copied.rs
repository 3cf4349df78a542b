//! Writes again the sections of a setup file that hold no dynamics. None has a length that depends on the version.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlKey;

use super::keys::{Keys, Literal};

const SECTIONS: [&str; 6] = ["world", "humanoid", "twist", "layer", "playable_weights", "cue"];

pub(in crate::setup) fn other_sections(document: &DeTable) -> String {
    let mut text = String::new();
    for name in SECTIONS {
        let Some(value) = document.get(name) else { continue };
        let (header, sections) = match value.get_ref() {
            DeValue::Array(sections) => (format!("[[{name}]]"), &sections[..]),
            _ => (format!("[{name}]"), std::slice::from_ref(value)),
        };
        for table in sections.iter().filter_map(|section| section.get_ref().as_table()) {
            let mut keys = Keys::default();
            members(table).for_each(|(key, value)| keys.raw(&key, &value));
            text += &format!("\n{header}\n{keys}");
        }
    }
    text
}

/// Keys and values as TOML, in the file's order.
fn members(table: &DeTable) -> impl Iterator<Item = (String, String)> {
    let mut members: Vec<_> = table.iter().collect();
    members.sort_by_key(|(key, _)| key.span().start);
    members.into_iter().map(|(key, value)| (key.get_ref().to_toml_key(), literal(value)))
}

/// The parser bounds how deep values nest.
fn literal(value: &Spanned<DeValue>) -> String {
    match value.get_ref() {
        DeValue::String(text) => text.as_ref().literal(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.literal(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        DeValue::Table(table) => {
            format!(
                "{{ {} }}",
                members(table).map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
