//! Turns pictures into a PNG or a GIF.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Result;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageFormat, RgbaImage};

use super::FPS;

/// Viewers slow down a GIF of over 50 pictures a second.
const GIF_STRIDE: u64 = 2;
/// From 1, the best palette, to 30, the fastest.
const GIF_SPEED: i32 = 10;

/// A file to write, whose extension says what kind.
#[derive(Clone)]
pub struct Film {
    pub path: PathBuf,
    is_animated: bool,
}

impl Film {
    pub fn parse(path: PathBuf) -> Result<Self, &'static str> {
        match ImageFormat::from_path(&path) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Gif)) => {
                Ok(Self { path, is_animated: format == ImageFormat::Gif })
            }
            _ => Err("expected a name that ends in .png or .gif"),
        }
    }

    /// Whether it has a picture of `frame`.
    pub fn shows(&self, frame: u64, last: u64) -> bool {
        frame == last || self.is_animated && (last - frame).is_multiple_of(GIF_STRIDE)
    }

    /// The file's bytes.
    pub fn encode(&self, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if !self.is_animated {
            for picture in pictures {
                let opaque = DynamicImage::from(DynamicImage::from(picture?).into_rgb8());
                opaque.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
            }
            return Ok(bytes);
        }
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        // Delays are whole hundredths of a second, so they vary to keep time.
        let hundredths = |index: u64| index * GIF_STRIDE * 100 / FPS;
        for (index, picture) in (0..).zip(pictures) {
            let delay = Delay::from_numer_denom_ms(10 * (hundredths(index + 1) - hundredths(index)) as u32, 1);
            encoder.encode_frame(Frame::from_parts(picture?, 0, 0, delay))?;
        }
        drop(encoder);
        Ok(bytes)
    }
}
