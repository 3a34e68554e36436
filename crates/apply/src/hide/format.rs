//! The file formats that keep every bit of a picture.

use std::io::Cursor;
use std::path::Path;

use image::codecs::{bmp::BmpEncoder, png::PngEncoder, tiff::TiffEncoder};
use image::{ColorType, DynamicImage, ImageEncoder, ImageResult};
use queens_count::Error;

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

    /// Fails where the encoder would have to change the samples.
    pub(super) fn check_holds(self, colour: ColorType) -> Result<(), Error> {
        let is_deep = colour.bytes_per_pixel() > colour.channel_count();
        let is_grey_with_alpha = colour.has_alpha() && !colour.has_color();
        let cause = match self {
            Self::Bmp if is_deep => "BMP cannot hold the cover's 16-bit samples",
            Self::Bmp | Self::Tiff if is_grey_with_alpha => {
                "the cover is grey with alpha, which cannot be written in this format"
            }
            _ => return Ok(()),
        };
        Err(Error::InvalidRequest(format!("{cause}: write a PNG")))
    }

    pub(super) fn encode(
        self,
        image: &DynamicImage,
        profile: Option<&[u8]>,
    ) -> ImageResult<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        match self {
            Self::Bmp => write(BmpEncoder::new(&mut file), image, None),
            Self::Png => write(PngEncoder::new(&mut file), image, profile),
            Self::Tiff => write(TiffEncoder::new(&mut file), image, profile),
        }?;
        Ok(file.into_inner())
    }
}

fn write(
    mut encoder: impl ImageEncoder,
    image: &DynamicImage,
    profile: Option<&[u8]>,
) -> ImageResult<()> {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.into()).map_err(image::ImageError::Unsupported)?;
    }
    encoder.write_image(image.as_bytes(), image.width(), image.height(), image.color().into())
}
