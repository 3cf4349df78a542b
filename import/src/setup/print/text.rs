//! A setup file, as it is written.

use super::keys::{Keys, WIDTH};
use crate::setup::types::MAX_SIZE;
use crate::{Error, Result};

pub(super) struct Text(String);

impl Text {
    pub fn new(heading: &[String]) -> Self {
        let mut text = Self(String::new());
        for (index, paragraph) in heading.iter().enumerate() {
            text.comment(paragraph);
            text.0 += if index + 1 < heading.len() { "#\n" } else { "\n" };
        }
        text.0 += "version = 2\nreplace = true\n";
        text
    }

    pub fn section(&mut self, name: &str, comment: Option<&String>, keys: &Keys) -> Result<()> {
        self.0.push('\n');
        comment.inspect(|comment| self.comment(comment));
        self.0 += &format!("[[{name}]]\n{keys}");
        if self.0.len() as u64 > MAX_SIZE {
            return Err(Error::new(format!("its dynamics need more than the {MAX_SIZE} bytes of a setup file")));
        }
        Ok(())
    }

    pub fn finish(self) -> String {
        self.0
    }

    /// A line break in a node's name must not end the comment, and TOML allows no other control character in one.
    fn comment(&mut self, comment: &str) {
        let words = comment.split(|character: char| character.is_whitespace() || character.is_control());
        let mut line = String::from("#");
        for word in words.filter(|word| !word.is_empty()) {
            if line.len() > 1 && line.chars().count() + 1 + word.chars().count() > WIDTH {
                self.0 += &(std::mem::replace(&mut line, "#".into()) + "\n");
            }
            line.extend([" ", word]);
        }
        self.0 += &(line + "\n");
    }
}
