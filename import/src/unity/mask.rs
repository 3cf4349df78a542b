//! An `AvatarMask`.

use std::path::Path;

use tassel_model::mask::{BodyPart, Mask};

use super::documents;
use super::field::Field;
use crate::source::read_file;
use crate::text::{decode_lines, quoted};
use crate::{Error, Options, Result};

/// Reads a Unity `.mask`: the body parts that it allows and the paths that it disables. IK goals are ignored.
pub fn load_mask(path: impl AsRef<Path>, options: &Options) -> Result<Mask> {
    let path = path.as_ref();
    read(&decode_lines(&read_file(path, options)?)).map_err(|error| error.in_file(path.display()))
}

fn read(text: &str) -> Result<Mask> {
    let documents = documents::split(text)?;
    // Its class has had two numbers, and one name.
    let Some(document) = documents.iter().find(|document| document.class_name() == "AvatarMask") else {
        return Err(match documents.first() {
            Some(first) => {
                Error::at_line(first.line, format!("expected an AvatarMask, found {}", quoted(first.class_name())))
            }
            None => Error::at_line(1, "expected a Unity .mask, saved as text"),
        });
    };
    let fields = document.fields()?;
    let fields = Field::alone(&fields);
    let mut mask = Mask::new(body(fields.require("m_Mask")?)?);
    fields.require("m_Elements")?;
    for element in fields.list("m_Elements")? {
        let path = element.require("m_Path")?;
        let path = path.value.text().ok_or_else(|| path.error("expected text"))?;
        if element.require("m_Weight")?.number()? <= 0.5 {
            mask.disabled.push(path.into());
        }
    }
    Ok(mask)
}

/// Each part is a u32 in eight hex digits. The IK goals come after the parts.
fn body(field: Field) -> Result<Vec<BodyPart>> {
    let digits = field.value.text().unwrap_or_default();
    let (words, rest) = digits.as_bytes().as_chunks::<8>();
    if words.len() < BodyPart::ALL.len() || !rest.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(field.error(format!("expected 13 numbers of 8 hex digits each, found {}", quoted(digits))));
    }
    Ok(BodyPart::ALL.iter().zip(words).filter(|(_, word)| *word != b"00000000").map(|(&part, _)| part).collect())
}
