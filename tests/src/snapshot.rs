//! Compares parts of the window with the pictures in `snapshots/`.
//!
//! With `UPDATE_SNAPSHOTS=1`, each picture that differs is replaced. Look at the new one.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};

/// Drivers round a blend differently, by far less than this out of 255.
const CHANNEL_TOLERANCE: u8 = 24;
/// Fewer pixels than any letter or icon has.
const MOST_DIFFERENT_PIXELS: usize = 8;

fn differs(a: &Rgb<u8>, b: &Rgb<u8>) -> bool {
    let mut channels = a.0.into_iter().zip(b.0);
    channels.any(|(a, b)| a.abs_diff(b) > CHANNEL_TOLERANCE)
}

fn are_alike(a: &RgbImage, b: &RgbImage) -> bool {
    let pixels = a.pixels().zip(b.pixels());
    let different = pixels.filter(|(a, b)| differs(a, b));
    a.dimensions() == b.dimensions() && different.count() <= MOST_DIFFERENT_PIXELS
}

/// Returns where it has saved a picture that is not like the snapshot of this name.
pub fn snapshot_mismatch(name: &str, picture: &RgbImage) -> Option<PathBuf> {
    let file = format!("{name}.png");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots");
    let kept = image::open(folder.join(&file));
    if kept.is_ok_and(|kept| are_alike(&kept.into_rgb8(), picture)) {
        return None;
    }
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        picture.save(folder.join(&file)).expect("a writable folder");
        return None;
    }
    let path = std::env::temp_dir().join(format!("parapet-snapshot-{file}"));
    picture.save(&path).expect("a writable folder");
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_allowed_and_one_changed_letter_is_not() {
        let blank = RgbImage::from_pixel(40, 40, Rgb([30; 3]));
        assert!(are_alike(
            &blank,
            &RgbImage::from_pixel(40, 40, Rgb([32; 3]))
        ));
        let mut lettered = blank.clone();
        for y in 10..20 {
            lettered.put_pixel(5, y, Rgb([200; 3]));
        }
        assert!(!are_alike(&blank, &lettered));
    }
}
