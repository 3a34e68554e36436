use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageFormat};
use queens_board::testing::reference;
use queens_count::random::Random;

use super::block::{self, Block};
use super::frame::{self, HEADER_BLOCKS};
use super::*;

fn key() -> Key {
    Key::new(b"Key").unwrap()
}

fn noise(bytes: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    (0..bytes).map(|_| random.next_u64() as u8).collect()
}

/// 31 × 23 pixels, so that rows, pixels and blocks all end at different places.
fn cover(colour: ColorType, flat: Option<u8>) -> DynamicImage {
    let count = 31 * 23 * 4;
    let bytes = flat.map_or_else(|| noise(2 * count, 1), |byte| vec![byte; 2 * count]);
    let samples = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    let image = DynamicImage::ImageRgba16(image::ImageBuffer::from_vec(31, 23, samples).unwrap());
    match colour {
        ColorType::L8 => image.to_luma8().into(),
        ColorType::La8 => image.to_luma_alpha8().into(),
        ColorType::Rgb8 => image.to_rgb8().into(),
        ColorType::Rgba8 => image.to_rgba8().into(),
        ColorType::L16 => image.to_luma16().into(),
        ColorType::La16 => image.to_luma_alpha16().into(),
        ColorType::Rgb16 => image.to_rgb16().into(),
        _ => image,
    }
}

fn read(file: &[u8]) -> Picture {
    Picture::read(Cursor::new(file)).unwrap()
}

fn picture(image: &DynamicImage) -> Picture {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    read(file.get_ref())
}

fn decoded(picture: &Picture) -> DynamicImage {
    image::load_from_memory(&picture.encode(Format::Png).unwrap()).unwrap()
}

fn samples(image: &DynamicImage) -> Vec<u16> {
    match image.color().bytes_per_pixel() / image.color().channel_count() {
        1 => image.as_bytes().iter().map(|&byte| byte.into()).collect(),
        _ => image.as_bytes().as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair)).collect(),
    }
}

#[test]
fn a_byte_that_a_solution_spells_is_stored_as_its_number() {
    for block in noise(8 * 20, 2).as_chunks::<8>().0 {
        let mut spelled = Vec::new();
        reference::for_each_solution(
            8,
            |_, _| true,
            |columns| {
                let queens = block.iter().zip(columns).filter(|&(_, &column)| column != 7);
                spelled.push(
                    queens.fold(0, |bits, (byte, column)| bits << 1 | byte >> (7 - column) & 1),
                );
            },
        );
        assert_eq!(block::characters(block)[..], spelled);
        for &byte in &spelled {
            let first = spelled.iter().position(|&other| other == byte);
            assert_eq!(Some(block::code(block, byte).into()), first);
        }
    }
}

#[test]
fn every_block_takes_every_byte() {
    let random = noise(8 * 30, 3);
    for block in [[0; 8], [255; 8], [0x80; 8]].iter().chain(random.as_chunks().0) {
        for byte in 0..=255 {
            let mut written = *block;
            block::set_lowest_bits(&mut written, block::code(block, byte));
            assert_eq!(block::byte(&written, block::lowest_bits(&written)), byte);
        }
    }
}

#[test]
fn a_full_message_changes_only_lowest_bits_and_comes_back_from_each_format() {
    use ColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgba8, Rgba16};

    let mut written = 0;
    for colour in [L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16] {
        for flat in [None, Some(0), Some(255)] {
            let cover = cover(colour, flat);
            let mut picture = picture(&cover);
            let colours = if colour.has_color() { 3 } else { 1 };
            assert_eq!(picture.capacity(), 31 * 23 * colours / 8 - 16);
            let message = noise(picture.capacity(), 4);
            let distortion = picture.hide(&message, &key()).unwrap();

            let mut changed = 0;
            let pairs = samples(&cover).into_iter().zip(samples(&decoded(&picture)));
            for (channel, (before, after)) in (0..colour.channel_count()).cycle().zip(pairs) {
                assert!(before ^ after <= u16::from(usize::from(channel) < colours), "{colour:?}");
                changed += usize::from(before != after);
            }
            assert_eq!(distortion.changed_samples, changed);
            // Half the samples change by 1.
            let psnr = if matches!(colour, L8 | La8 | Rgb8 | Rgba8) { 51.14 } else { 99.34 };
            assert!((distortion.psnr - psnr).abs() < 0.5, "{distortion:?}");

            for format in [Format::Bmp, Format::Png, Format::Tiff] {
                match picture.encode(format) {
                    Ok(file) => assert_eq!(read(&file).reveal(&key()).unwrap(), message),
                    Err(error) => assert!(error.to_string().ends_with("write a PNG"), "{error}"),
                }
                written += usize::from(picture.encode(format).is_ok());
            }
        }
    }
    assert_eq!(written, 3 * (3 + 8 + 6));
}

#[test]
fn a_message_outlasts_a_conversion_from_grey_to_colour() {
    let mut grey = picture(&cover(ColorType::L8, None));
    grey.hide(b"e4", &key()).unwrap();
    assert_eq!(picture(&decoded(&grey).to_rgba8().into()).reveal(&key()).unwrap(), b"e4");
}

#[test]
fn a_message_that_does_not_fit_changes_nothing() {
    let cover = cover(ColorType::L8, None);
    let mut picture = picture(&cover);
    let error = picture.hide(&[0; 74], &key()).unwrap_err().to_string();
    assert!(error.contains("the capacity is 73 bytes") && decoded(&picture) == cover, "{error}");

    let mut smallest = self::picture(&DynamicImage::new_luma8(16, 8));
    smallest.hide(b"", &key()).unwrap();
    assert_eq!(smallest.reveal(&key()), Ok(vec![]));
    let mut dot = self::picture(&DynamicImage::new_luma8(1, 1));
    assert!(dot.hide(b"", &key()).unwrap_err().to_string().contains("too small"));
    assert_eq!(dot.reveal(&key()), Err(Unrevealed::NoMessage));
}

#[test]
fn each_flipped_bit_is_noticed_for_what_it_is() {
    let mut blocks: Vec<Block> = noise(8 * (HEADER_BLOCKS + 5), 5).as_chunks().0.to_vec();
    assert_eq!(frame::read(&blocks, &key()), Err(Unrevealed::NoMessage));
    frame::write(&mut blocks, b"check", &key());
    for place in 0..blocks.len() {
        let mut changed = blocks.clone();
        changed[place][6] ^= 1;
        let expected = match place {
            0..3 => Unrevealed::NoMessage,
            3 => Unrevealed::UnknownVersion(3),
            4..8 => Unrevealed::WrongKey,
            _ => Unrevealed::Damaged,
        };
        assert_eq!(frame::read(&changed, &key()), Err(expected), "block {place}");
        assert!(frame::read(&blocks[..place], &key()).is_err());
    }
}

#[test]
fn keys_differ_by_every_byte_but_an_editors() {
    let opens = |hidden_with: &[u8], tried: &[u8]| {
        let mut blocks = [[7; 8]; HEADER_BLOCKS];
        frame::write(&mut blocks, b"", &Key::new(hidden_with).unwrap());
        frame::read(&blocks, &Key::new(tried).unwrap()) != Err(Unrevealed::WrongKey)
    };
    assert!(opens(b"ab", b"ab\n") && opens(b"ab\n", b"\xef\xbb\xbfab\r\n"));
    assert!(!opens(b"ab", b"abab") && !opens(b"ab", b"ab "));
    assert!(!opens(&[1; 300], &[[1; 299].as_slice(), &[2]].concat()));
    assert!(Key::new(b"").is_err() && Key::new(b"\r\n").is_err());
}

/// The first vector of RFC 6229.
#[test]
fn the_stream_is_rc4() {
    let stream: Vec<u8> = Key::new(&[1, 2, 3, 4, 5]).unwrap().stream().take(4).collect();
    assert_eq!(stream, [0xb2, 0x39, 0x63, 0x05]);
}

#[test]
fn a_large_picture_is_refused_by_its_header() {
    let mut file = picture(&cover(ColorType::Rgb8, None)).encode(Format::Bmp).unwrap();
    file[18..26].copy_from_slice(&[10_000u32, 5001].map(u32::to_le_bytes).concat());
    let error = Picture::read(Cursor::new(&file[..54])).unwrap_err().to_string();
    assert!(error.contains("10000 × 5001 pixels, and the limit is 50 million"), "{error}");
}
