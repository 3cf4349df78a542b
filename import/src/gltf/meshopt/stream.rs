//! Compressed bytes, which are taken from either end.

/// The error says what is wrong with the bytes.
pub(super) type Decoded<T> = Result<T, &'static str>;

pub(super) const UNKNOWN_HEADER: &str = "its header is not that of its mode, in a known version";
const TRUNCATED: &str = "it ends early";

pub(super) struct Stream<'a>(pub &'a [u8]);

impl<'a> Stream<'a> {
    pub fn take(&mut self, count: usize) -> Decoded<&'a [u8]> {
        self.0.split_off(..count).ok_or(TRUNCATED)
    }

    pub fn take_last(&mut self, count: usize) -> Decoded<&'a [u8]> {
        let start = self.0.len().checked_sub(count).ok_or(TRUNCATED)?;
        self.0.split_off(start..).ok_or(TRUNCATED)
    }

    pub fn byte(&mut self) -> Decoded<u8> {
        self.0.split_off_first().copied().ok_or(TRUNCATED)
    }

    /// An unsigned LEB128 of up to five bytes.
    pub fn varint(&mut self) -> Decoded<u32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err("a number has over five bytes")
    }

    pub fn finish(self) -> Decoded<()> {
        if self.0.is_empty() { Ok(()) } else { Err("bytes are left over") }
    }
}

/// From 0, 1, 2, 3 to 0, −1, 1, −2, in two's complement. Its low bytes are right for narrower numbers too.
pub(super) fn unzigzag(code: u32) -> u32 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}
