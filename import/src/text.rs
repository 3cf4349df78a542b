//! A file's text: decoded, and shown in messages.

use std::borrow::Cow;

pub(crate) use tassel_model::message::quoted;

/// UTF-8, or UTF-16 where a byte-order mark says so. The mark is dropped, and stray bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// As [`decode`], for a format that is read by lines: each ends in a line feed.
pub(crate) fn decode_lines(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// A label that many chains may each copy, cut if long.
pub(crate) fn shortened(name: &str) -> String {
    name.chars().take(256).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let marked = || "\u{FEFF}é髪\r\nb\rc\n".encode_utf16();
        let little_endian: Vec<u8> = marked().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = marked().flat_map(u16::to_be_bytes).collect();
        for bytes in ["é髪\nb\nc\n".as_bytes(), "\u{FEFF}é髪\rb\rc\r".as_bytes(), &little_endian, &big_endian] {
            assert_eq!(decode_lines(bytes), "é髪\nb\nc\n");
        }
        assert_eq!(decode(b"caf\xE9!"), "caf\u{FFFD}!");
    }
}
