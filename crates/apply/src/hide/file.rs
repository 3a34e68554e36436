//! Reading and writing BMP, PNG and TIFF, with all that decides how a picture looks.
//!
//! `image` decodes the samples. It drops the rest without a word, so that is read here.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use image::codecs::bmp::{BmpDecoder, BmpEncoder};
use image::codecs::png::{PngDecoder, PngEncoder};
use image::codecs::tiff::TiffDecoder;
use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, Limits,
};
use queens_count::Error;
use tiff::decoder::ifd::Value;
use tiff::encoder::{TiffEncoder, TiffValue, colortype};
use tiff::tags::{ExtraSamples, Tag, Type};
use tiff::{Directory, TiffResult};

use super::picture::Picture;

const MAX_PROFILE_BYTES: u64 = 16 << 20;
const UNUSABLE_PROFILE: &str = "its colour profile is damaged, or larger than the limit of 16 MiB";
const OBLONG_PIXELS: &str = "its pixels are not square: resample it first";
const OWN_COLOUR_SPACE: &str = "it gives its colour space without a profile: convert it to PNG";

/// The x and y of sRGB's white, red, green and blue, which viewers assume where a file says nothing.
const SRGB_CHROMATICITIES: [f64; 8] = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
const SRGB_GAMMA: f64 = 1.0 / 2.2;

/// PNG's signature and header chunk.
const PNG_HEADER_BYTES: usize = 33;

/// What a file says of a picture's looks, beside its samples.
#[derive(Clone, Default)]
pub struct Appearance {
    /// The ICC profile.
    pub profile: Option<Vec<u8>>,
    /// How a viewer is to turn it.
    pub orientation: Option<Orientation>,
    /// PNG's other chunks on colour, by their type, each whole as it was in the file.
    colour_chunks: BTreeMap<[u8; 4], Vec<u8>>,
    /// Why no file that is written here would look the same.
    pub obstacle: Option<&'static str>,
}

/// A lossless format for a picture's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// BMP: 8 bits a sample, and alpha only with colour.
    Bmp,
    /// PNG, which holds every picture.
    Png,
    /// TIFF: alpha only with colour.
    Tiff,
}

impl Format {
    /// The format that a file's extension names.
    ///
    /// # Errors
    ///
    /// Fails for any other extension, and says so if its format is lossy.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let cause = match extension.as_str() {
            "bmp" => return Ok(Self::Bmp),
            "png" => return Ok(Self::Png),
            "tif" | "tiff" => return Ok(Self::Tiff),
            "jpg" | "jpeg" | "jpe" | "jfif" | "jp2" | "jxl" | "gif" | "webp" | "avif" | "heic" => {
                format!(".{extension} is a lossy format, which would destroy the message")
            }
            _ => format!("the name {path:?} gives no format that can be written"),
        };
        Err(Error::InvalidRequest(format!("{cause}: end the name with .png, .bmp or .tiff")))
    }

    /// Fails where the file would have other samples, or other colours.
    fn check_holds(self, colour: ColorType, appearance: &Appearance) -> Result<(), Error> {
        let is_deep = colour.bytes_per_pixel() > colour.channel_count();
        let is_grey_with_alpha = colour.has_alpha() && !colour.has_color();
        let cause = match self {
            Self::Png => return Ok(()),
            Self::Bmp if is_deep => "BMP cannot hold the cover's 16-bit samples",
            Self::Bmp if appearance.profile.is_some() => {
                "a BMP would lose the cover's colour profile"
            }
            _ if is_grey_with_alpha => {
                "the cover is grey with alpha, which cannot be written in this format"
            }
            _ if appearance.needs_colour_chunks() => {
                "this format would lose the cover's gamma or colour space"
            }
            _ => return Ok(()),
        };
        Err(Error::InvalidRequest(format!("{cause}: write a PNG")))
    }

    pub(super) fn encode(
        self,
        image: &DynamicImage,
        appearance: &Appearance,
    ) -> Result<Vec<u8>, Error> {
        let (colour, profile) = (image.color(), appearance.profile.as_deref());
        self.check_holds(colour, appearance)?;
        let (samples, width, height) = (image.as_bytes(), image.width(), image.height());
        // With room to spare, since growing would double the memory of a large picture.
        let mut file = Vec::with_capacity(samples.len() + 2 * MAX_PROFILE_BYTES as usize);
        let mut write = || -> Result<(), Cause> {
            match self {
                Self::Bmp => {
                    BmpEncoder::new(&mut file).write_image(samples, width, height, colour.into())?
                }
                Self::Png => {
                    let mut encoder = PngEncoder::new(&mut file);
                    profile.map_or(Ok(()), |profile| encoder.set_icc_profile(profile.into()))?;
                    encoder.write_image(samples, width, height, colour.into())?;
                    let chunks = appearance.colour_chunks.values().flatten().copied();
                    file.splice(PNG_HEADER_BYTES..PNG_HEADER_BYTES, chunks);
                }
                Self::Tiff => match colour {
                    ColorType::L8 => write_tiff::<colortype::Gray8>(&mut file, image, profile)?,
                    ColorType::L16 => write_tiff::<colortype::Gray16>(&mut file, image, profile)?,
                    ColorType::Rgb8 => write_tiff::<colortype::RGB8>(&mut file, image, profile)?,
                    ColorType::Rgb16 => write_tiff::<colortype::RGB16>(&mut file, image, profile)?,
                    ColorType::Rgba8 => write_tiff::<colortype::RGBA8>(&mut file, image, profile)?,
                    _ => write_tiff::<colortype::RGBA16>(&mut file, image, profile)?,
                },
            }
            Ok(())
        };
        write()
            .map_err(|cause| Error::InvalidRequest(format!("cannot write this format: {cause}")))?;
        Ok(file)
    }
}

/// The error of any of the codecs.
type Cause = Box<dyn std::error::Error>;

fn write_tiff<C>(file: &mut Vec<u8>, image: &DynamicImage, profile: Option<&[u8]>) -> TiffResult<()>
where
    C: colortype::ColorType<Inner: bytemuck::Pod>,
    [C::Inner]: TiffValue,
{
    let mut encoder = TiffEncoder::new(Cursor::new(file))?;
    let mut page = encoder.new_image::<C>(image.width(), image.height())?;
    let tags = page.encoder();
    if image.color().has_alpha() {
        tags.write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
    }
    if let Some(profile) = profile {
        let entry = tags.write_entry_bytes(Type::UNDEFINED, profile)?;
        tags.extend_from(&Directory::from_iter([(Tag::IccProfile, entry)]));
    }
    page.write_data(bytemuck::cast_slice(image.as_bytes()))
}

/// A picture's samples and appearance, and whether it is a BMP with a palette of greys, which is how
/// that format stores a grey picture.
pub fn read(mut file: impl BufRead + Seek) -> Result<(DynamicImage, Appearance, bool), Error> {
    let mut read = || -> Result<_, Cause> {
        let mut header = Vec::new();
        file.by_ref().take(138).read_to_end(&mut header)?;
        file.rewind()?;
        let (mut appearance, mut is_grey) = (Appearance::default(), false);
        let image = match header[..] {
            [0x89, b'P', b'N', b'G', ..] => read_png(&mut file, &mut appearance)?,
            // A + is BigTIFF.
            [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..] => {
                appearance.read_tiff_tags(&mut file)?;
                file.rewind()?;
                let mut decoder = TiffDecoder::new(&mut file)?;
                // Room for the largest picture, and for a file that has all of it in one strip.
                decoder.set_limits(memory_limit(3 * 8 * Picture::MAX_PIXELS))?;
                decode(decoder, &mut appearance)?
            }
            [b'B', b'M', ..] => {
                appearance.read_bmp_header(&header, &mut file)?;
                file.rewind()?;
                let decoder = BmpDecoder::new(&mut file)?;
                is_grey = (decoder.get_palette())
                    .is_some_and(|palette| palette.iter().all(|&[r, g, b]| r == g && g == b));
                decode(decoder, &mut appearance)?
            }
            _ => {
                return Err(refusal(match image::guess_format(&header) {
                    Ok(other) => format!(
                        "this is {}, and not BMP, PNG or TIFF",
                        format!("{other:?}").to_uppercase()
                    ),
                    Err(_) => "this is not a BMP, PNG or TIFF picture".into(),
                }));
            }
        };
        Ok((image, appearance, is_grey))
    };
    read().map_err(|cause| match cause.downcast::<Error>() {
        Ok(refusal) => *refusal,
        Err(cause) => {
            let advice = match cause.downcast_ref() {
                Some(ImageError::Unsupported(_)) => ". Convert it to PNG",
                Some(ImageError::Limits(_)) => ". Its metadata may have at most 16 MiB",
                _ => "",
            };
            Error::InvalidRequest(format!("cannot decode the picture: {cause}{advice}"))
        }
    })
}

fn refusal(cause: impl Into<String>) -> Cause {
    Error::InvalidRequest(cause.into()).into()
}

fn memory_limit(bytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(bytes);
    limits
}

fn check_size((width, height): (u32, u32)) -> Result<(), Cause> {
    if u64::from(width) * u64::from(height) > Picture::MAX_PIXELS {
        return Err(refusal(format!(
            "the picture is too large: it has {width} × {height} pixels, and the limit is {} million",
            Picture::MAX_PIXELS / 1_000_000
        )));
    }
    Ok(())
}

fn decode(
    mut decoder: impl ImageDecoder,
    appearance: &mut Appearance,
) -> Result<DynamicImage, Cause> {
    use ExtendedColorType::{Cmyk8, Cmyk16, Rgb32F, Rgba32F};

    check_size(decoder.dimensions())?;
    if let Cmyk8 | Cmyk16 | Rgb32F | Rgba32F = decoder.original_color_type() {
        return Err(refusal(
            "CMYK and floating-point samples cannot carry a message: convert it to RGB",
        ));
    }
    appearance.orientation =
        Some(decoder.orientation()?).filter(|&it| it != Orientation::NoTransforms);
    Ok(DynamicImage::from_decoder(decoder)?)
}

fn read_png(
    file: &mut (impl BufRead + Seek),
    appearance: &mut Appearance,
) -> Result<DynamicImage, Cause> {
    let (mut width, mut has_profile) = (0, false);
    file.seek(SeekFrom::Start(8))?;
    // All that matters comes before the samples. A chunk has a length, a type, its data and a checksum.
    loop {
        let mut chunk = vec![0; 8];
        file.read_exact(&mut chunk)?;
        let (rest, kind) = (u64::from(number(&chunk, 0)) + 4, number(&chunk, 1).to_be_bytes());
        // Those that are wanted are all shorter than this.
        let kept = file.by_ref().take(rest.min(64)).read_to_end(&mut chunk)? as u64;
        match &kind {
            b"IDAT" => break,
            b"IHDR" => {
                width = number(&chunk, 2);
                check_size((width, number(&chunk, 3)))?;
            }
            b"iCCP" => has_profile = true,
            b"acTL" => appearance.obstacle = Some("it is animated: save one frame alone"),
            b"pHYs" if are_unlike([2, 3].map(|place| number(&chunk, place).into())) => {
                appearance.obstacle = Some(OBLONG_PIXELS);
            }
            b"sRGB" | b"gAMA" | b"cHRM" | b"cICP" | b"mDCV" | b"cLLI" if kept == rest => {
                appearance.colour_chunks.entry(kind).or_insert(chunk);
            }
            _ => {}
        }
        file.seek_relative((rest - kept) as i64)?;
    }
    file.rewind()?;
    // The limit covers the metadata, packed and unpacked, and one row. A profile that passes it is dropped.
    let limit = memory_limit(4 * MAX_PROFILE_BYTES + 8 * u64::from(width));
    let mut decoder = PngDecoder::with_limits(file, limit)?;
    appearance.profile = decoder.icc_profile()?.filter(|it| it.len() as u64 <= MAX_PROFILE_BYTES);
    if has_profile && appearance.profile.is_none() {
        appearance.obstacle = Some(UNUSABLE_PROFILE);
    }
    decode(decoder, appearance)
}

/// The 32-bit number at this place among those of a PNG chunk, or 0 past its end.
fn number(chunk: &[u8], place: usize) -> u32 {
    chunk.as_chunks().0.get(place).copied().map_or(0, u32::from_be_bytes)
}

/// Whether two figures differ by more than a writer's rounding explains.
fn are_unlike([a, b]: [f64; 2]) -> bool {
    (a - b).abs() > 0.01 * a.max(b)
}

fn differ(figures: &[f64], usual: &[f64]) -> bool {
    figures.iter().zip(usual).any(|(&figure, &usual)| are_unlike([figure, usual]))
}

impl Appearance {
    /// Whether the colours would change without PNG's chunks.
    fn needs_colour_chunks(&self) -> bool {
        let has = |kind| self.colour_chunks.contains_key(kind);
        let is_unusual = |kind, usual: &[f64]| {
            self.colour_chunks.get(kind).is_some_and(|chunk| {
                let figures =
                    (2..2 + usual.len()).map(|place| f64::from(number(chunk, place)) / 1e5);
                differ(&Vec::from_iter(figures), usual)
            })
        };
        // A viewer obeys the first of these that is there: cICP, a profile, sRGB, and the other two.
        has(b"cICP")
            || self.profile.is_none()
                && !has(b"sRGB")
                && (is_unusual(b"gAMA", &[SRGB_GAMMA]) || is_unusual(b"cHRM", &SRGB_CHROMATICITIES))
    }

    fn read_tiff_tags(&mut self, file: impl Read + Seek) -> Result<(), Cause> {
        const TRANSFER_FUNCTION: Tag = Tag::Unknown(301);
        const WHITE_POINT: Tag = Tag::Unknown(318);
        const PRIMARY_CHROMATICITIES: Tag = Tag::Unknown(319);

        let mut decoder = tiff::decoder::Decoder::new(file)?;
        check_size(decoder.dimensions()?)?;
        let has_more_pages = decoder.more_images();
        let mut tags = decoder.image_ifd();
        let profile_bytes = tags.find_entry(Tag::IccProfile).map(|entry| entry.count());
        self.profile =
            profile_bytes.filter(|&bytes| bytes <= MAX_PROFILE_BYTES).and_then(|bytes| {
                let mut profile = vec![0; bytes as usize];
                tags.find_tag_bytes(Tag::IccProfile, &mut profile, 0).ok().map(|_| profile)
            });
        let extra_samples = tags.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
        let extra_samples = Vec::from_iter(extra_samples.into_iter().map(ExtraSamples::from_u16));
        let has_transfer_function = tags.find_entry(TRANSFER_FUNCTION).is_some();
        let mut fractions = |tag| match tags.find_tag(tag) {
            Ok(Some(Value::List(values))) => values.iter().filter_map(fraction).collect(),
            Ok(Some(value)) => Vec::from_iter(fraction(&value)),
            _ => Vec::new(),
        };
        let has_own_colour_space = has_transfer_function
            || differ(&fractions(WHITE_POINT), &SRGB_CHROMATICITIES[..2])
            || differ(&fractions(PRIMARY_CHROMATICITIES), &SRGB_CHROMATICITIES[2..]);
        self.obstacle = match extra_samples[..] {
            _ if has_more_pages => Some("it has several pages: save one alone"),
            _ if profile_bytes.is_some() && self.profile.is_none() => Some(UNUSABLE_PROFILE),
            _ if profile_bytes.is_none() && has_own_colour_space => Some(OWN_COLOUR_SPACE),
            _ if differ(&fractions(Tag::XResolution), &fractions(Tag::YResolution)) => {
                Some(OBLONG_PIXELS)
            }
            [] | [Some(ExtraSamples::UnassociatedAlpha)] => None,
            // A change of 1 there is a large change of colour where the pixel is nearly transparent.
            [Some(ExtraSamples::AssociatedAlpha)] => {
                Some("its alpha is premultiplied: convert it to PNG")
            }
            _ => Some("it has channels beside colour and alpha: remove them first"),
        };
        Ok(())
    }

    /// From version 4 on, BMP's header names a colour space.
    fn read_bmp_header(&mut self, header: &[u8], file: &mut (impl Read + Seek)) -> io::Result<()> {
        const FILE_HEADER_BYTES: u64 = 14;
        let header = header.get(FILE_HEADER_BYTES as usize..).unwrap_or_default();
        let field =
            |byte: usize| header.as_chunks().0.get(byte / 4).copied().map_or(0, u32::from_le_bytes);
        match &field(56).to_be_bytes() {
            _ if field(0) < 108 => {}
            b"MBED" => {
                let (start, bytes, mut profile) =
                    (field(112).into(), u64::from(field(116)), Vec::new());
                file.seek(SeekFrom::Start(FILE_HEADER_BYTES.saturating_add(start)))?;
                file.take(bytes.min(MAX_PROFILE_BYTES)).read_to_end(&mut profile)?;
                self.profile = Some(profile).filter(|it| bytes > 0 && it.len() as u64 == bytes);
                self.obstacle = self.profile.is_none().then_some(UNUSABLE_PROFILE);
            }
            b"LINK" => {
                self.obstacle = Some("its colour profile is in another file: convert it to PNG")
            }
            // Calibrated colours, unless the primaries and gammas that follow were left empty.
            [0, 0, 0, 0] if (60..108).any(|byte| field(byte) != 0) => {
                self.obstacle = Some(OWN_COLOUR_SPACE)
            }
            _ => {}
        }
        Ok(())
    }
}

fn fraction(value: &Value) -> Option<f64> {
    let &Value::Rational(numerator, denominator @ 1..) = value else { return None };
    Some(f64::from(numerator) / f64::from(denominator))
}
