//! Draws a picture, and measures it.

use std::io::Cursor;

use super::support::Studio;
use crate::commands::backend::require_gpu;

/// Without a GPU, the test is skipped.
pub fn studio() -> Studio {
    require_gpu();
    Studio::new()
}

pub type Rgb = [u8; 3];

pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<Rgb>,
}

#[track_caller]
pub fn picture(studio: &Studio, arguments: &str) -> Picture {
    studio.run(&format!("render {arguments} --size 200x160 -o out.png"));
    let mut reader = png::Decoder::new(Cursor::new(studio.read("out.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.color_type, frame.bit_depth), (png::ColorType::Rgb, png::BitDepth::Eight));
    Picture { size: [frame.width as usize, frame.height as usize], pixels: bytes.as_chunks().0.to_vec() }
}

pub fn is_red(&[red, green, blue]: &Rgb) -> bool {
    red > 100 && green.max(blue) < 60
}

pub fn is_blue(&[red, green, blue]: &Rgb) -> bool {
    blue > 100 && red.max(green) < 60
}

/// Neither the background, the floor nor the shadow.
pub fn is_subject(pixel: &Rgb) -> bool {
    pixel.iter().any(|&part| part < 180)
}

pub fn count(picture: &Picture, test: fn(&Rgb) -> bool) -> usize {
    picture.pixels.iter().filter(|pixel| test(pixel)).count()
}

/// The pixels that pass `test` in only one of two pictures.
pub fn changed(a: &Picture, b: &Picture, test: fn(&Rgb) -> bool) -> usize {
    a.pixels.iter().zip(b.pixels.iter()).filter(|(a, b)| test(a) != test(b)).count()
}

#[track_caller]
pub fn assert_framed(picture: &Picture) {
    let subject = || (0..picture.pixels.len()).filter(|&index| is_subject(&picture.pixels[index]));
    let places = || subject().map(|index| [index % picture.size[0], index / picture.size[0]]);
    let shares = [0, 1].map(|axis| {
        let (size, along) = (picture.size[axis], || places().map(|place| place[axis]));
        let (first, last) = (along().min().unwrap(), along().max().unwrap());
        assert!(first > 0 && last < size - 1, "the subject is cut off");
        (last - first) as f64 / size as f64
    });
    assert!(shares[0].max(shares[1]) > 0.6, "the subject is small: {shares:?}");
}
