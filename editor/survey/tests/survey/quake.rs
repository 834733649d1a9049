//! The brushes of a Quake map share one mesh, and must be tinted as if each were a block.

use parapet_runtime::level::Level;
use proptest::prelude::*;

use super::{seeded_cases, survey};

/// A box between two corners, in map units.
struct Brush {
    low: [i32; 3],
    high: [i32; 3],
}

/// A floor, and boxes on a grid so coarse that many are flush, overlap or share an edge.
fn crowded_brushes(seed: u64) -> Vec<Brush> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut brushes = vec![Brush {
        low: [-512, -512, -32],
        high: [768, 768, 0],
    }];
    for _ in 0..12 {
        let [x, y] = [(); 2].map(|()| 64 * random.i32(0..4));
        let [width, depth] = [(); 2].map(|()| 64 * random.i32(1..3));
        let height = [36, 72, 144][random.usize(..3)];
        brushes.push(Brush {
            low: [x, y, 0],
            high: [x + width, y + depth, height],
        });
    }
    brushes
}

fn as_map(brushes: &[Brush]) -> Level {
    let mut text = String::from("{\n\"classname\" \"worldspawn\"\n");
    for (index, brush) in brushes.iter().enumerate() {
        let [x0, y0, z0] = brush.low;
        let [x1, y1, z1] = brush.high;
        let ending = format!("stone{} 0 0 0 1 1", index % 3);
        text += &format!(
            "{{\n\
             ( {x0} 0 0 ) ( {x0} 1 0 ) ( {x0} 0 1 ) {ending}\n\
             ( {x1} 0 0 ) ( {x1} 0 1 ) ( {x1} 1 0 ) {ending}\n\
             ( 0 {y0} 0 ) ( 0 {y0} 1 ) ( 1 {y0} 0 ) {ending}\n\
             ( 0 {y1} 0 ) ( 1 {y1} 0 ) ( 0 {y1} 1 ) {ending}\n\
             ( 0 0 {z0} ) ( 1 0 {z0} ) ( 0 1 {z0} ) {ending}\n\
             ( 0 0 {z1} ) ( 0 1 {z1} ) ( 1 0 {z1} ) {ending}\n\
             }}\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crowd.map");
    std::fs::write(&path, text + "}\n").unwrap();
    Level::open(&path, 1.0).unwrap().level
}

fn as_blocks(brushes: &[Brush]) -> Level {
    let mut text = String::new();
    for brush in brushes {
        let [x0, y0, z0] = brush.low.map(|units| units as f32 / 32.0);
        let [x1, y1, z1] = brush.high.map(|units| units as f32 / 32.0);
        let size = [x1 - x0, z1 - z0, y1 - y0];
        let at = [(x0 + x1) / 2.0, z0, -(y0 + y1) / 2.0];
        text += &format!("[[block]]\nsize = {size:?}\nat = {at:?}\ntags = ['Solid']\n");
    }
    Level::from_toml("test", &text).unwrap()
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn flush_and_overlapping_brushes_are_tinted_as_blocks_are(seed: u64) {
        let brushes = crowded_brushes(seed);
        let of_map = survey(&as_map(&brushes)).totals();
        let of_blocks = survey(&as_blocks(&brushes)).totals();
        prop_assert!(of_map.rows().any(|total| total.amount > 1.0));
        for (found, expected) in of_map.rows().zip(of_blocks.rows()) {
            let is_same = (found.amount - expected.amount).abs() < 0.01;
            prop_assert!(is_same, "{found:?}, not {expected:?}");
        }
    }
}
