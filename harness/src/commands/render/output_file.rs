//! Turns pictures into a PNG or a GIF.

use std::path::PathBuf;

use anyhow::Result;

use crate::render::image::Image;

/// The frames that are simulated in a second.
pub const FPS: u64 = 60;
/// Viewers slow down a GIF of over 50 pictures a second.
const GIF_STRIDE: u64 = 2;
/// From 1, the best palette, to 30, the fastest.
const GIF_SPEED: i32 = 10;

/// A file to write, whose extension says what kind.
#[derive(Clone)]
pub struct OutputFile {
    pub path: PathBuf,
    is_animated: bool,
}

impl OutputFile {
    pub fn parse(path: PathBuf) -> Result<Self, &'static str> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png" | "apng") => Ok(Self { path, is_animated: false }),
            Some("gif") => Ok(Self { path, is_animated: true }),
            _ => Err("expected a name that ends in .png or .gif"),
        }
    }

    /// Whether it has a picture of `frame`.
    pub fn shows(&self, frame: u64, last: u64) -> bool {
        frame == last || self.is_animated && (last - frame).is_multiple_of(GIF_STRIDE)
    }

    /// The file's bytes. There is a picture of `size` for each frame that it shows.
    pub fn encode(&self, size: [u32; 2], pictures: impl Iterator<Item = Result<Image>>) -> Result<Vec<u8>> {
        if self.is_animated { encode_gif(size, pictures) } else { encode_png(size, pictures) }
    }
}

fn encode_png([width, height]: [u32; 2], pictures: impl Iterator<Item = Result<Image>>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    for picture in pictures {
        let opaque: Vec<[u8; 3]> = picture?.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        writer.write_image_data(opaque.as_flattened())?;
    }
    writer.finish()?;
    Ok(bytes)
}

fn encode_gif([width, height]: [u32; 2], pictures: impl Iterator<Item = Result<Image>>) -> Result<Vec<u8>> {
    let width = u16::try_from(width)?;
    let height = u16::try_from(height)?;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, so they vary to keep time.
    let hundredths = |index: u64| index * GIF_STRIDE * 100 / FPS;
    for (index, picture) in (0..).zip(pictures) {
        let mut frame = gif::Frame::from_rgba_speed(width, height, picture?.pixels.as_flattened_mut(), GIF_SPEED);
        frame.delay = (hundredths(index + 1) - hundredths(index)) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        encoder.write_frame(&frame)?;
    }
    Ok(encoder.into_inner()?)
}
