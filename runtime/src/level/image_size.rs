//! The size of a picture, from its file's structure and without decoding it.

use std::io::Cursor;

use glam::UVec2;

use super::EncodedImage;

impl EncodedImage {
    /// Its width and height in pixels. The error says why it is no whole picture.
    pub(super) fn size(&self) -> Result<UVec2, &'static str> {
        let size = match self.media_type() {
            Some("image/png") => png_size(&self.bytes),
            Some("image/jpeg") => jpeg_size(&self.bytes),
            Some(_) => webp_size(&self.bytes),
            None => return Err("it is not a PNG, JPEG or WebP picture"),
        };
        size.filter(|size| size.min_element() > 0)
            .ok_or("the picture is damaged or cut short")
    }
}

/// Reading to the end checks the checksum of each chunk.
fn png_size(bytes: &[u8]) -> Option<UVec2> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    reader.finish().ok()?;
    Some(reader.info().size().into())
}

/// A JPEG is a list of segments, each with 0xff, a code and a length. The frame's has the size.
fn jpeg_size(bytes: &[u8]) -> Option<UVec2> {
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut rest = bytes.get(2..)?;
    loop {
        match *rest {
            // Padding.
            [0xff, 0xff, ..] => rest = &rest[1..],
            // A baseline, an extended or a progressive frame.
            [0xff, 0xc0..=0xc2, ..] => break,
            [0xff, _, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                rest = rest.get(2 + length..)?;
            }
            _ => return None,
        }
    }
    let height = u16::from_be_bytes(bytes_at(rest, 5)?);
    let width = u16::from_be_bytes(bytes_at(rest, 7)?);
    let is_whole = rest.windows(2).any(|pair| pair == END_OF_IMAGE);
    is_whole.then(|| UVec2::new(width.into(), height.into()))
}

/// The first chunk has the size, in one of three layouts: lossy, lossless or extended.
fn webp_size(bytes: &[u8]) -> Option<UVec2> {
    const LOW_14_BITS: u32 = (1 << 14) - 1;
    let word = |at: usize| bytes_at(bytes, at).map(u32::from_le_bytes);
    let length_after_header = word(4)? as usize;
    bytes.get(8..)?.get(..length_after_header)?;
    match &bytes_at(bytes, 12)? {
        b"VP8 " => Some(UVec2::new(word(26)?, word(26)? >> 16) & LOW_14_BITS),
        b"VP8L" => Some((UVec2::new(word(21)?, word(21)? >> 14) & LOW_14_BITS) + 1),
        b"VP8X" => Some(UVec2::new(word(23)? >> 8, word(26)? >> 8) + 1),
        _ => None,
    }
}

fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}
