//! PNG and JPEG: as textures, as pixel art, and as height maps.

mod build;

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

pub use self::build::build;
use crate::Error;
use crate::error::Limit;

pub const PNG_MAGIC: &[u8] = b"\x89PNG";
pub const JPEG_MAGIC: &[u8] = b"\xff\xd8\xff";

/// 8,192 × 4,096, which take 128 MiB.
const PIXELS: Limit =
    Limit { what: "pixels in the picture", most: 1 << 25, advice: ", so make it smaller" };

/// Red, green and blue in sRGB, and opacity.
pub type Pixel = [u8; 4];

/// At least one pixel, in rows from the top.
pub struct Picture {
    size: [u32; 2],
    /// Grey or red, green and blue, and then perhaps opacity.
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    /// `tally` grows by the pixels that it sets out to decode, whether or not it gets through them.
    pub fn decode(bytes: &[u8], tally: &mut u64) -> Result<Self, Error> {
        let admit = |pixels| PIXELS.check(pixels).map(|()| *tally += pixels);
        let picture = match bytes {
            _ if bytes.starts_with(PNG_MAGIC) => Self::of_png(bytes, admit)?,
            _ if bytes.starts_with(JPEG_MAGIC) => Self::of_jpeg(bytes, admit)?,
            _ => return Err(Error::Unsupported("it is neither a PNG nor a JPEG".into())),
        };
        match picture.len() > 0 && picture.bytes.len() >= picture.len() * picture.channels {
            true => Ok(picture),
            false => Err(Error::damaged("the picture has no pixels")),
        }
    }

    fn of_png(bytes: &[u8], admit: impl FnOnce(u64) -> Result<(), Error>) -> Result<Self, Error> {
        let failure = |error| match error {
            png::DecodingError::IoError(_) => Error::CutOff,
            _ => Error::damaged(error),
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(failure)?.size();
        admit(u64::from(width) * u64::from(height))?;
        let mut reader = decoder.read_info().map_err(failure)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(failure)?;
        Ok(Self { size: [frame.width, frame.height], channels: frame.color_type.samples(), bytes })
    }

    fn of_jpeg(bytes: &[u8], admit: impl FnOnce(u64) -> Result<(), Error>) -> Result<Self, Error> {
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
        let options = options.set_max_width(1 << 16).set_max_height(1 << 16).set_strict_mode(true);
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
        decoder.decode_headers().map_err(Error::damaged)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        admit(width as u64 * height as u64)?;
        let bytes = decoder.decode().map_err(Error::damaged)?;
        Ok(Self { size: [width as u32, height as u32], channels: 3, bytes })
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How many pixels it has.
    fn len(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    pub fn get(&self, x: u32, y: u32) -> Pixel {
        let start = (y as usize * self.size[0] as usize + x as usize) * self.channels;
        match self.bytes[start..start + self.channels] {
            [grey] => [grey, grey, grey, 0xff],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, 0xff],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => unreachable!("a pixel has one to four channels"),
        }
    }

    /// The same with this many pixels along its longer side. Each is the mean of those it covers.
    pub fn resized(&self, side: u32) -> Self {
        let size = scaled(self.size, side);
        let covered = |axis: usize, at: u32| {
            let edge =
                |at| (u64::from(at) * u64::from(self.size[axis]) / u64::from(size[axis])) as u32;
            edge(at)..edge(at + 1).max(edge(at) + 1)
        };
        let mut bytes = Vec::with_capacity(4 * size[0] as usize * size[1] as usize);
        for (x, y) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))) {
            let (across, down) = (covered(0, x), covered(1, y));
            let count = across.len() as u64 * down.len() as u64;
            let (mut sums, mut weights, mut opacity) = ([0; 3], 0, 0);
            for (x, y) in down.flat_map(|y| across.clone().map(move |x| (x, y))) {
                let [colour @ .., alpha] = self.get(x, y).map(u64::from);
                // Clear pixels hardly count, but keep their colour for a material that is opaque.
                let weight = 256 * alpha + 1;
                sums = [0, 1, 2].map(|channel| sums[channel] + colour[channel] * weight);
                (weights, opacity) = (weights + weight, opacity + alpha);
            }
            bytes.extend(sums.map(|sum| ((sum + weights / 2) / weights) as u8));
            bytes.push((opacity / count) as u8);
        }
        Self { size, channels: 4, bytes }
    }
}

/// A width and a height in the same proportion, of which the longer is `side`.
pub fn scaled(size: [u32; 2], side: u32) -> [u32; 2] {
    let longer = u64::from(size[0].max(size[1]));
    size.map(|old| ((u64::from(old) * u64::from(side) + longer / 2) / longer).max(1) as u32)
}
