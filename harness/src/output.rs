//! Messages, progress, and text from files made safe to print.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub fn warn(message: impl Display) {
    tell("warning", message);
}

pub fn error(message: impl Display) {
    tell("error", message);
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
fn tell(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}

/// Escapes control characters, with which a name in a file could steer the terminal.
pub fn printable(text: &str) -> String {
    let escape = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A name from a file: in quotes, escaped, and cut if long, as the library's own messages have it.
pub fn quoted(name: &str) -> String {
    let shown: String = name.chars().take(80).collect();
    format!("{shown:?}{}", if shown.len() < name.len() { "…" } else { "" })
}

/// A CSV field that reads back as one piece of text, and that a spreadsheet does not run as a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if !is_formula && !text.contains([',', ';', '"', '\n', '\r', '\t']) {
        return text.into();
    }
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\"")).into()
}

/// Prints one line of JSON.
pub fn json(out: &mut impl Write, value: &impl Serialize) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(value)?)?)
}

/// Starts a list, or says that it is empty.
pub fn heading(out: &mut impl Write, title: &str, entries: usize) -> io::Result<()> {
    writeln!(out, "\n{title}{}", if entries == 0 { ": none" } else { "" })
}

/// `1 chain`, `2 chains`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar on standard error if that is a terminal. It clears itself when dropped.
pub fn progress(task: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_message(task).with_finish(ProgressFinish::AndClear)
}
