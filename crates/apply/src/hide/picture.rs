//! A picture, and which of its bytes carry a message.

use std::fmt;
use std::io::{BufRead, Cursor, Seek};

use image::DynamicImage;
use queens_count::Error;

use super::file::{self, Appearance, Format};
use super::message::{self, HEADER_BLOCKS, Key, Unrevealed};

/// A decoded picture: grey or RGB, with or without alpha, with 8 or 16 bits a sample. A palette, and
/// samples of fewer bits, have been expanded to 8 bits.
#[derive(Clone)]
pub struct Picture {
    image: DynamicImage,
    appearance: Appearance,
}

/// What hiding a message did to a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distortion {
    /// The samples whose lowest bit changed.
    pub changed_samples: usize,
    /// The peak signal-to-noise ratio in decibels, over all samples but alpha: infinite if none changed.
    pub psnr: f64,
}

impl Picture {
    /// The most pixels that a picture may have.
    pub const MAX_PIXELS: u64 = 50_000_000;

    /// Decodes a BMP, PNG or TIFF file. Of several pages or frames, it takes the first.
    ///
    /// # Errors
    ///
    /// Fails if the file is anything else, or has samples of another kind. One with more than
    /// [`MAX_PIXELS`](Self::MAX_PIXELS) fails before it is decoded.
    pub fn read(file: impl BufRead + Seek) -> Result<Self, Error> {
        let (image, appearance, has_grey_palette) = file::read(file)?;
        let picture = Self { image, appearance };
        // The profile of a BMP is always one for colour.
        let is_grey = has_grey_palette && picture.appearance.profile.is_none();
        Ok(if is_grey { picture.as_grey().unwrap_or(picture) } else { picture })
    }

    /// Checks that a file of this picture can look as the one that it came from.
    fn check_can_be_kept(&self) -> Result<(), Error> {
        let refusal = |cause| format!("the picture cannot be kept as it is, because {cause}");
        self.appearance.obstacle.map_or(Ok(()), |cause| Err(Error::InvalidRequest(refusal(cause))))
    }

    /// The most bytes that a message may have.
    pub fn capacity(&self) -> usize {
        (self.samples() / 8).saturating_sub(HEADER_BLOCKS)
    }

    /// Puts a message into the lowest bits, in the place of any that is there. A picture whose file
    /// told viewers to turn it is turned first.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if the message is longer than the [`capacity`](Self::capacity), or if
    /// the picture's file had something that cannot be kept, such as more pages or premultiplied alpha.
    pub fn hide(&mut self, message: &[u8], key: &Key) -> Result<Distortion, Error> {
        self.check_can_be_kept()?;
        let (samples, needed) = (self.samples(), 8 * (HEADER_BLOCKS + message.len()));
        if samples < needed {
            return Err(Error::InvalidRequest(if samples < 8 * HEADER_BLOCKS {
                format!("the picture is too small for any message: it has {samples} samples")
            } else {
                format!("the message is too long: the capacity is {} bytes", self.capacity())
            }));
        }
        if let Some(orientation) = self.appearance.orientation.take() {
            self.image.apply_orientation(orientation);
        }

        let mut carriers = self.carriers(needed);
        message::write(carriers.as_chunks_mut().0, message, key);
        let mut changed_samples = 0;
        let places = self.places();
        let bytes = bytes_mut(&mut self.image);
        for (place, carrier) in places.zip(carriers) {
            changed_samples +=
                usize::from(std::mem::replace(&mut bytes[place], carrier) != carrier);
        }
        let peak = if self.bytes_per_sample() == 1 { 255f64 } else { 65_535.0 };
        let psnr = 10.0 * (peak * peak * samples as f64 / changed_samples as f64).log10();
        Ok(Distortion { changed_samples, psnr })
    }

    /// The message, if there is one and this is its key.
    ///
    /// # Errors
    ///
    /// Says which of those is not so, or that the message is damaged.
    pub fn reveal(&self, key: &Key) -> Result<Vec<u8>, Unrevealed> {
        // A converter may have made a grey picture RGB. One that took its message as RGB is not grey.
        let grey = self.as_grey();
        message::read(grey.as_ref().unwrap_or(self).carriers(usize::MAX).as_chunks().0, key)
    }

    /// The bytes of a file, which have been decoded again to see that they give the same samples.
    ///
    /// # Errors
    ///
    /// Fails if the format cannot hold this picture as it looks.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        self.check_can_be_kept()?;
        let file = format.encode(&self.image, &self.appearance)?;
        let cannot = |cause: &dyn fmt::Display| {
            Error::InvalidRequest(format!("cannot keep the picture in this format: {cause}"))
        };
        let decoded = Self::read(Cursor::new(&file)).map_err(|error| cannot(&error))?;
        if decoded.image.as_bytes() != self.image.as_bytes() {
            return Err(cannot(&"its samples would change"));
        }
        if decoded.appearance.profile != self.appearance.profile {
            return Err(cannot(&"its colour profile would change"));
        }
        Ok(file)
    }

    /// The same picture with one sample a pixel, if it is RGB and all its pixels are grey.
    fn as_grey(&self) -> Option<Self> {
        let (width, colour) = (self.bytes_per_sample(), self.image.color());
        let mut pixels = self.image.as_bytes().chunks(colour.bytes_per_pixel().into());
        (colour.has_color() && pixels.all(|pixel| is_grey(&pixel[..3 * width])))
            .then(|| Self { image: self.image.grayscale(), appearance: self.appearance.clone() })
    }

    fn bytes_per_sample(&self) -> usize {
        (self.image.color().bytes_per_pixel() / self.image.color().channel_count()).into()
    }

    fn samples_per_pixel(&self) -> usize {
        if self.image.color().has_color() { 3 } else { 1 }
    }

    /// All but alpha.
    fn samples(&self) -> usize {
        self.image.width() as usize * self.image.height() as usize * self.samples_per_pixel()
    }

    /// Where the low byte of each sample is, in reading order.
    fn places(&self) -> impl Iterator<Item = usize> + use<> {
        let (width, samples) = (self.bytes_per_sample(), self.samples_per_pixel());
        let low = if cfg!(target_endian = "big") { width - 1 } else { 0 };
        (low..self.image.as_bytes().len())
            .step_by(self.image.color().bytes_per_pixel().into())
            .flat_map(move |pixel| (0..samples).map(move |sample| pixel + sample * width))
    }

    fn carriers(&self, most: usize) -> Vec<u8> {
        let bytes = self.image.as_bytes();
        self.places().take(most).map(|place| bytes[place]).collect()
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height, colour) = (self.image.width(), self.image.height(), self.image.color());
        write!(formatter, "Picture({width} × {height}, {colour:?})")
    }
}

/// For the bytes of a red, a green and a blue sample.
fn is_grey(samples: &[u8]) -> bool {
    let width = samples.len() / 3;
    samples[width..] == samples[..2 * width]
}

fn bytes_mut(image: &mut DynamicImage) -> &mut [u8] {
    match image {
        DynamicImage::ImageLuma8(samples) => samples,
        DynamicImage::ImageLumaA8(samples) => samples,
        DynamicImage::ImageRgb8(samples) => samples,
        DynamicImage::ImageRgba8(samples) => samples,
        DynamicImage::ImageLuma16(samples) => bytemuck::cast_slice_mut(samples),
        DynamicImage::ImageLumaA16(samples) => bytemuck::cast_slice_mut(samples),
        DynamicImage::ImageRgb16(samples) => bytemuck::cast_slice_mut(samples),
        DynamicImage::ImageRgba16(samples) => bytemuck::cast_slice_mut(samples),
        _ => unreachable!("floating-point pictures are refused when they are read"),
    }
}
