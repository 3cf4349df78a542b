//! The lines of one section.

use std::fmt;

use tassel_model::description::{ChainOptions, Permission};
use toml_writer::{ToTomlValue, TomlStringBuilder};

/// Lists and comments are wrapped to this many characters.
pub(super) const WIDTH: usize = 110;
const INDENT: &str = "    ";

/// What can stand after `=`.
pub(super) trait Literal {
    fn literal(&self) -> String;
}

impl Literal for &str {
    fn literal(&self) -> String {
        TomlStringBuilder::new(self).as_basic().to_toml_value()
    }
}

impl Literal for bool {
    fn literal(&self) -> String {
        self.to_string()
    }
}

// Adding zero turns the −0 of a mirrored axis into 0.
impl Literal for f32 {
    fn literal(&self) -> String {
        format!("{:?}", self + 0.0)
    }
}

impl Literal for f64 {
    fn literal(&self) -> String {
        format!("{:?}", self + 0.0)
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn literal(&self) -> String {
        format!("[{}]", self.each_ref().map(T::literal).join(", "))
    }
}

impl Literal for Permission {
    fn literal(&self) -> String {
        let Self { wearer, others } = self;
        if wearer == others { wearer.literal() } else { format!("{{ self = {wearer}, others = {others} }}") }
    }
}

/// The name of `choice` among `choices`.
pub(super) fn name_of<T: PartialEq>(choices: &[(&'static str, T)], choice: T) -> &'static str {
    choices.iter().find(|(_, other)| *other == choice).map_or("", |&(name, _)| name)
}

#[derive(Default, PartialEq)]
pub(super) struct Keys(String);

impl Keys {
    /// `value` is TOML already.
    pub fn raw(&mut self, key: &str, value: &str) {
        self.0.extend([key, " = ", value, "\n"]);
    }

    pub fn put(&mut self, key: &str, value: impl Literal) {
        self.raw(key, &value.literal());
    }

    pub fn unless<T: Literal + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.put(key, value);
        }
    }

    /// Leaves out the first of `choices`, which is the default.
    pub fn choice<T: PartialEq>(&mut self, key: &str, choices: &[(&'static str, T)], choice: T) {
        self.unless(key, name_of(choices, choice), choices[0].0);
    }

    /// `items` are TOML already.
    pub fn list(&mut self, key: &str, items: Vec<String>) {
        let one_line = format!("[{}]", items.join(", "));
        if key.len() + " = ".len() + one_line.chars().count() <= WIDTH {
            return self.raw(key, &one_line);
        }
        let mut lines: Vec<String> = Vec::new();
        for item in items {
            match lines.last_mut() {
                Some(line) if line.chars().count() + item.chars().count() + 2 <= WIDTH => {
                    line.extend([" ", &item, ","])
                }
                _ => lines.push(format!("{INDENT}{item},")),
            }
        }
        self.raw(key, &format!("[\n{}\n]", lines.join("\n")));
    }

    pub fn list_unless_empty(&mut self, key: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.list(key, items);
        }
    }

    pub fn options(&mut self, options: &ChainOptions) {
        let default = ChainOptions::default();
        self.unless("enabled", options.enabled, default.enabled);
        self.unless("weight", options.weight, default.weight);
        self.unless("continuous", options.continuous, default.continuous);
        self.unless("wind_response", options.wind_response, default.wind_response);
        self.unless("world_collision", options.world_collision, default.world_collision);
    }

    pub fn append(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
