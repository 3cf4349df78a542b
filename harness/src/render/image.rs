//! Pixels in main memory: a texture that is decoded, or a picture that is read back.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A header of a few bytes can claim any size. This many pixels take 512 MiB.
const MAX_PIXELS: u64 = 1 << 27;

#[derive(Debug, PartialEq)]
pub struct Image {
    /// The width and the height, neither of which is zero.
    pub size: [u32; 2],
    /// RGBA in sRGB, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn white() -> Self {
        Self { size: [1, 1], pixels: vec![[255; 4]] }
    }

    /// Reads a PNG, a JPEG, or the first picture of a WebP or a GIF.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => decode_png(bytes),
            [0xFF, 0xD8, ..] => decode_jpeg(bytes),
            [b'G', b'I', b'F', ..] => decode_gif(bytes),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => decode_webp(bytes),
            [0xAB, b'K', b'T', b'X', ..] => bail!("it is KTX2, which is not read: export it as PNG, JPEG or WebP"),
            _ => bail!("it is not a PNG, a JPEG, a WebP or a GIF"),
        }
    }

    /// The next mip level: each pixel is the mean of a square of four. An odd last row or column is dropped.
    pub fn halved(&self) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let [width, height] = self.size.map(|side| side as usize);
        let row = |y: usize| &self.pixels[y.min(height - 1) * width..][..width];
        let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        for y in 0..size[1] as usize {
            let upper = row(2 * y);
            let lower = row(2 * y + 1);
            for x in 0..size[0] as usize {
                let left = 2 * x;
                let right = (2 * x + 1).min(width - 1);
                pixels.push(mean([upper[left], upper[right], lower[left], lower[right]]));
            }
        }
        Self { size, pixels }
    }

    /// From bytes that are grey, grey and alpha, RGB or RGBA, by the number of `channels`.
    fn from_channels(size: [u32; 2], bytes: &[u8], channels: usize) -> Self {
        let pixels = match channels {
            1 => bytes.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
            2 => bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
            3 => bytes.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect(),
            _ => bytes.as_chunks().0.to_vec(),
        };
        Self { size, pixels }
    }
}

fn mean([a, b, c, d]: [[u8; 4]; 4]) -> [u8; 4] {
    let sum = |part: usize| u16::from(a[part]) + u16::from(b[part]) + u16::from(c[part]) + u16::from(d[part]);
    std::array::from_fn(|part| ((sum(part) + 2) / 4) as u8)
}

fn checked_size(width: u32, height: u32) -> Result<[u32; 2]> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!((1..=MAX_PIXELS).contains(&pixels), "it is {width}x{height}, and must have 1 to {MAX_PIXELS} pixels");
    Ok([width, height])
}

fn decode_png(bytes: &[u8]) -> Result<Image> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    checked_size(reader.info().width, reader.info().height)?;
    let mut decoded = vec![0; reader.output_buffer_size().context("it does not fit in memory")?];
    let frame = reader.next_frame(&mut decoded)?;
    let size = checked_size(frame.width, frame.height)?;
    Ok(Image::from_channels(size, &decoded[..frame.buffer_size()], frame.color_type.samples()))
}

fn decode_jpeg(bytes: &[u8]) -> Result<Image> {
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let header = decoder.info().context("it has no header")?;
    let size = checked_size(header.width.into(), header.height.into())?;
    let decoded = decoder.decode()?;
    let channels = decoder.output_colorspace().context("it has no header")?.num_components();
    Ok(Image::from_channels(size, &decoded, channels))
}

fn decode_webp(bytes: &[u8]) -> Result<Image> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    let mut decoded = vec![0; decoder.output_buffer_size().context("it does not fit in memory")?];
    decoder.read_image(&mut decoded)?;
    Ok(Image::from_channels(size, &decoded, if decoder.has_alpha() { 4 } else { 3 }))
}

fn decode_gif(bytes: &[u8]) -> Result<Image> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes)?;
    let frame = decoder.read_next_frame()?.context("it has no picture")?;
    let size = checked_size(frame.width.into(), frame.height.into())?;
    Ok(Image::from_channels(size, &frame.buffer, 4))
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType};

    use super::*;

    fn png_of([width, height]: [u32; 2], color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == ColorType::Indexed {
            encoder.set_palette(&[1, 2, 3, 4, 5, 6]);
            encoder.set_trns(&[255, 7]);
        }
        let mut writer = encoder.write_header().unwrap();
        if data.is_empty() { writer.write_chunk(png::chunk::IDAT, &[]) } else { writer.write_image_data(data) }
            .unwrap();
        drop(writer);
        bytes
    }

    /// Eight pixels square, of one grey component. Its one block has a DC term of 64 and nothing else.
    fn grey_jpeg() -> Vec<u8> {
        let segment = |marker: u8, body: &[u8]| [&[0xFF, marker, 0, body.len() as u8 + 2], body].concat();
        let one_code = |table: u8, symbol: u8| segment(0xC4, &[&[table, 1][..], &[0; 15], &[symbol]].concat());
        let quantisation = segment(0xDB, &[&[0][..], &[1; 64]].concat());
        let frame = segment(0xC0, &[8, 0, 8, 0, 8, 1, 1, 0x11, 0]);
        let scan = segment(0xDA, &[1, 1, 0, 0, 63, 0]);
        let data = vec![0b0100_0000, 0b0111_1111, 0xFF, 0xD9];
        [vec![0xFF, 0xD8], quantisation, frame, one_code(0x00, 7), one_code(0x10, 0), scan, data].concat()
    }

    #[test]
    fn every_kind_of_png_becomes_rgba() {
        let cases: [(_, _, &[u8], _); 7] = [
            (ColorType::Grayscale, BitDepth::One, &[0x80], [255; 4]),
            (ColorType::Grayscale, BitDepth::Eight, &[9], [9, 9, 9, 255]),
            (ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 8], [9, 9, 9, 8]),
            (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3], [1, 2, 3, 255]),
            (ColorType::Rgb, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3], [1, 2, 3, 255]),
            (ColorType::Rgba, BitDepth::Eight, &[1, 2, 3, 4], [1, 2, 3, 4]),
            (ColorType::Indexed, BitDepth::Eight, &[1], [4, 5, 6, 7]),
        ];
        for (color, depth, data, pixel) in cases {
            let image = Image::decode(&png_of([1, 1], color, depth, data)).unwrap();
            assert_eq!(image, Image { size: [1, 1], pixels: vec![pixel] }, "{color:?} {depth:?}");
        }
    }

    #[test]
    fn a_jpeg_and_a_gif_become_rgba() {
        // A DC term adds an eighth of itself to the middle grey.
        let expected = Image { size: [8, 8], pixels: vec![[136, 136, 136, 255]; 64] };
        assert_eq!(Image::decode(&grey_jpeg()).unwrap(), expected);

        let mut encoder = gif::Encoder::new(Vec::new(), 2, 1, &[]).unwrap();
        encoder.write_frame(&gif::Frame::from_rgb(2, 1, &[1, 2, 3, 4, 5, 6])).unwrap();
        let expected = Image { size: [2, 1], pixels: vec![[1, 2, 3, 255], [4, 5, 6, 255]] };
        assert_eq!(Image::decode(&encoder.into_inner().unwrap()).unwrap(), expected);
    }

    #[test]
    fn a_webp_becomes_rgba_lossy_lossless_and_with_alpha() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/fixtures/web");
        for (name, tolerance, alpha) in [("lossless", 0, 255), ("lossy", 4, 255), ("clear", 4, 0)] {
            let bytes = std::fs::read(folder.join(format!("{name}.webp"))).unwrap();
            let Image { size, pixels } = Image::decode(&bytes).unwrap();
            assert_eq!((size, pixels[15][3]), ([16, 16], alpha), "{name}");
            let is_near = |found: [u8; 4], wanted| found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance);
            assert!(is_near(pixels[0], [255, 0, 0, 255]) && (alpha == 0 || is_near(pixels[15], [0, 0, 255, 255])));
            assert!(Image::decode(&bytes[..32]).is_err(), "{name}");
        }
    }

    #[test]
    fn a_damaged_or_huge_image_is_an_error() {
        let huge = png_of([1 << 14, 1 << 14], ColorType::Rgba, BitDepth::Eight, &[]);
        assert!(Image::decode(&huge).unwrap_err().to_string().contains("16384x16384"));
        for damaged in [&huge[..20], &grey_jpeg()[..40], b"GIF89a", b"RIFF", b""] {
            assert!(Image::decode(damaged).is_err());
        }
    }

    #[test]
    fn halving_averages_squares_and_stops_at_one_pixel() {
        let greys = |size, greys: &[u8]| Image::from_channels(size, greys, 1);
        assert_eq!(greys([5, 2], &[0, 4, 10, 10, 99, 8, 12, 20, 21, 99]).halved(), greys([2, 1], &[6, 15]));
        assert_eq!(greys([1, 4], &[0, 4, 10, 20]).halved(), greys([1, 2], &[2, 15]));
        assert_eq!(Image::white().halved(), Image::white());
    }
}
