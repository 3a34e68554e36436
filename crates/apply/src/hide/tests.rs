use std::io::Cursor;

use image::codecs::png::{PngDecoder, PngEncoder};
use image::{ColorType, DynamicImage, ImageDecoder, ImageEncoder, ImageFormat};
use queens_board::testing::reference;
use queens_count::random::Random;
use tiff::encoder::{DirectoryEncoder, Rational, TiffEncoder, TiffKindStandard, colortype};
use tiff::tags::Tag;

use super::message::{self, Block, HEADER_BLOCKS};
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
        assert_eq!(message::characters(block)[..], spelled);
        for &byte in &spelled {
            let first = spelled.iter().position(|&other| other == byte);
            assert_eq!(Some(message::encode(block, byte).into()), first);
        }
    }
}

#[test]
fn every_block_takes_every_byte() {
    let random = noise(8 * 30, 3);
    for block in [[0; 8], [255; 8], [0x80; 8]].iter().chain(random.as_chunks().0) {
        for byte in 0..=255 {
            let mut written = *block;
            message::set_lowest_bits(&mut written, message::encode(block, byte));
            assert_eq!(message::decode(&written, message::lowest_bits(&written)), byte);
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
    assert_eq!(message::read(&blocks, &key()), Err(Unrevealed::NoMessage));
    message::write(&mut blocks, b"check", &key());
    for place in 0..blocks.len() {
        let mut changed = blocks.clone();
        changed[place][6] ^= 1;
        let expected = match place {
            0..3 => Unrevealed::NoMessage,
            3 => Unrevealed::UnknownVersion(3),
            4..8 => Unrevealed::WrongKey,
            _ => Unrevealed::Damaged,
        };
        assert_eq!(message::read(&changed, &key()), Err(expected), "block {place}");
        assert!(message::read(&blocks[..place], &key()).is_err());
    }
}

#[test]
fn keys_differ_by_every_byte_but_an_editors() {
    let opens = |hidden_with: &[u8], tried: &[u8]| {
        let mut blocks = [[7; 8]; HEADER_BLOCKS];
        message::write(&mut blocks, b"", &Key::new(hidden_with).unwrap());
        message::read(&blocks, &Key::new(tried).unwrap()) != Err(Unrevealed::WrongKey)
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

/// A PNG with this profile, and these further chunks after its header.
fn png(profile: &[u8], chunks: &[(&[u8; 4], &[u32])]) -> Vec<u8> {
    let (image, mut file) = (cover(ColorType::Rgb8, None), Vec::new());
    let mut encoder = PngEncoder::new(&mut file);
    if !profile.is_empty() {
        encoder.set_icc_profile(profile.into()).unwrap();
    }
    image.write_with_encoder(encoder).unwrap();
    for (kind, numbers) in chunks {
        let body = Vec::from_iter(
            kind.iter().copied().chain(numbers.iter().flat_map(|it| it.to_be_bytes())),
        );
        let [length, checksum] =
            [body.len() as u32 - 4, crc32fast::hash(&body)].map(u32::to_be_bytes);
        file.splice(33..33, [&length, &body[..], &checksum].concat());
    }
    file
}

type Tags<'a, 'b> = DirectoryEncoder<'a, &'b mut Cursor<Vec<u8>>, TiffKindStandard>;

/// An RGBA TIFF of so many pages, each with the tags that `add` gives it.
fn tiff(pages: usize, add: impl Fn(&mut Tags) -> tiff::TiffResult<()>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for _ in 0..pages {
        let mut page = encoder.new_image::<colortype::RGBA8>(31, 23).unwrap();
        add(page.encoder()).unwrap();
        page.write_data(cover(ColorType::Rgba8, None).as_bytes()).unwrap();
    }
    file.into_inner()
}

/// A BMP with a header of version 5 that has this colour space, and `profile` at its end.
fn bmp(colour_space: &[u8; 4], profile: &[u8]) -> Vec<u8> {
    let mut file = picture(&cover(ColorType::Rgba8, None)).encode(Format::Bmp).unwrap();
    let start = file.len() as u32 + 16 - 14;
    file.splice(122..122, [0, start, profile.len() as u32, 0].map(u32::to_le_bytes).concat());
    for (place, field) in [(10, 138), (14, 124), (70, u32::from_be_bytes(*colour_space))] {
        file[place..place + 4].copy_from_slice(&field.to_le_bytes());
    }
    [&file, profile].concat()
}

fn with_message(cover: &[u8], format: Format) -> Result<Vec<u8>, String> {
    let mut picture = read(cover);
    let file = picture.hide(b"e4", &key()).and_then(|_| picture.encode(format));
    let file = file.map_err(|error| error.to_string())?;
    assert_eq!(read(&file).reveal(&key()).unwrap(), b"e4");
    Ok(file)
}

#[test]
fn a_colour_profile_goes_from_each_format_into_each_that_can_hold_it() {
    // Larger than the picture, which a decoder's limits must allow for.
    let profile = noise(10_000, 6);
    let in_tiff = tiff(1, |tags| tags.write_tag(Tag::IccProfile, &profile[..]));
    for cover in [png(&profile, &[]), in_tiff, bmp(b"MBED", &profile)] {
        let file = Cursor::new(with_message(&cover, Format::Png).unwrap());
        assert_eq!(PngDecoder::new(file).unwrap().icc_profile().unwrap().unwrap(), profile);
        let file = Cursor::new(with_message(&cover, Format::Tiff).unwrap());
        let mut decoder = tiff::decoder::Decoder::new(file).unwrap();
        assert_eq!(decoder.get_tag_u8_vec(Tag::IccProfile).unwrap(), profile);
        assert!(with_message(&cover, Format::Bmp).unwrap_err().contains("colour profile"));
    }
}

#[test]
fn gamma_and_primaries_are_kept_unless_they_are_those_that_viewers_assume() {
    let srgb = [31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6000];
    let adobe = [31_270, 32_900, 64_000, 33_000, 21_000, 71_000, 15_000, 6000];
    for (kind, numbers, is_usual) in [
        (b"gAMA", &[100_000][..], false),
        (b"gAMA", &[45_455], true),
        (b"cHRM", &adobe, false),
        (b"cHRM", &srgb, true),
        (b"cICP", &[0x0910_0001], false),
    ] {
        let cover = png(&[], &[(kind, numbers)]);
        let chunk = 33..45 + 4 * numbers.len();
        assert_eq!(with_message(&cover, Format::Png).unwrap()[chunk.clone()], cover[chunk]);
        for format in [Format::Bmp, Format::Tiff] {
            let refusal = with_message(&cover, format).err();
            assert_eq!(refusal.map(|cause| cause.contains("gamma")), (!is_usual).then_some(true));
        }
    }
}

#[test]
fn a_tiff_says_that_its_fourth_sample_is_alpha_and_a_bigtiff_is_read() {
    let mut big = Cursor::new(Vec::new());
    let samples = cover(ColorType::Rgba8, None).into_bytes();
    TiffEncoder::new_big(&mut big)
        .unwrap()
        .write_image::<colortype::RGBA8>(31, 23, &samples)
        .unwrap();
    let file = Cursor::new(with_message(big.get_ref(), Format::Tiff).unwrap());
    let mut decoder = tiff::decoder::Decoder::new(file).unwrap();
    assert_eq!(decoder.get_tag_u16_vec(Tag::ExtraSamples).unwrap(), [2]);
}

#[test]
fn what_would_not_look_the_same_is_refused_but_can_be_searched_for_a_message() {
    let huge = vec![0; (16 << 20) + 1];
    let [half, two] = [(1, 2), (2, 1)].map(|(n, d)| move || Rational { n, d });
    for (cover, cause) in [
        (tiff(1, |tags| tags.write_tag(Tag::ExtraSamples, 1u16)), "premultiplied"),
        (tiff(1, |tags| tags.write_tag(Tag::ExtraSamples, 0u16)), "channels beside"),
        (tiff(2, |_| Ok(())), "several pages"),
        (tiff(1, |tags| tags.write_tag(Tag::XResolution, two())), "not square"),
        (tiff(1, |tags| tags.write_tag(Tag::Unknown(318), &[half(), half()][..])), "colour space"),
        (tiff(1, |tags| tags.write_tag(Tag::IccProfile, &huge[..])), "limit of 16 MiB"),
        (png(&huge, &[]), "limit of 16 MiB"),
        (png(&[], &[(b"iCCP", &[0x6100_0001, 2])]), "profile is damaged"),
        (png(&[], &[(b"acTL", &[2, 0])]), "animated"),
        (bmp(b"LINK", b"a.icc\0"), "another file"),
        (bmp(b"MBED", &[]), "profile is damaged"),
    ] {
        let refusal = with_message(&cover, Format::Png).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(read(&cover).reveal(&key()), Err(Unrevealed::NoMessage));
    }
}
