//! The look of each built-in material: a colour in sRGB, from 0 to 255, for a place in one repeat.
//!
//! The numbers were chosen by eye. Colours are muted and contrast is low, so that tints stand out.

use glam::{Vec2, Vec3, vec2, vec3};

use super::noise::{Slab, clouds, noise, ramp};
use crate::level::Paint;

/// A millimetre as a share of a repeat, at the default size.
const MM: f32 = 0.001 / Paint::DEFAULT_SIZE;

/// Specks about two pixels wide, from −1 to 1.
fn grain(at: Vec2, seed: u32) -> f32 {
    noise(at, [256, 256], seed)
}

/// 1 within a radius and 0 outside it, with an edge one pixel soft. The radius is in millimetres.
fn within(distance: f32, radius: f32) -> f32 {
    1.0 - ramp(distance / MM, radius - 2.0, radius + 2.0)
}

/// Cast in panels, with the holes of the formwork's ties.
pub(super) fn concrete(at: Vec2) -> Vec3 {
    let panel = Slab::at(at, [1, 2], 0.0);
    let from_tie = (panel.from_middle.abs() - vec2(0.375, 0.125)).length();
    let pores = ramp(noise(at, [150, 150], 4), 0.8, 1.0);
    let shade =
        1.0 + 0.07 * clouds(at, 4, 1) + 0.015 * noise(at, [40, 3], 2) + 0.025 * grain(at, 3)
            - 0.1 * pores
            - 0.2 * within(panel.inset(), 4.0)
            - 0.28 * within(from_tie, 14.0);
    vec3(163.0, 162.0, 158.0) * shade
}

pub(super) fn plaster(at: Vec2) -> Vec3 {
    let trowel_marks = ramp(clouds(at, 9, 6), 0.05, 0.2);
    let shade = 1.0 + 0.025 * clouds(at, 3, 5) - 0.016 * trowel_marks + 0.014 * grain(at, 7);
    vec3(208.0, 201.0, 188.0) * shade
}

pub(super) fn brick(at: Vec2) -> Vec3 {
    let brick = Slab::at(at, [8, 24], 0.5);
    let firing = 0.5 + 0.5 * brick.random(8);
    let clay = vec3(158.0, 112.0, 97.0).lerp(vec3(160.0, 126.0, 108.0), firing);
    let shade =
        1.0 + 0.08 * brick.random(9) + 0.07 * clouds(at, 16, 10) + 0.1 * brick.bevel(14.0 * MM);
    let chipped = brick.inset() + 2.0 * MM * noise(at, [96, 96], 11);
    let mortar = vec3(172.0, 165.0, 154.0);
    (clay * shade).lerp(mortar, within(chipped, 5.0)) * (1.0 + 0.04 * grain(at, 12))
}

/// Large dressed blocks.
pub(super) fn stone(at: Vec2) -> Vec3 {
    let block = Slab::at(at, [3, 6], 0.42);
    let warmth = 0.5 + 0.5 * block.random(13);
    let color = vec3(146.0, 146.0, 143.0).lerp(vec3(158.0, 151.0, 138.0), warmth);
    let chipped = block.inset() + 7.0 * MM * clouds(at, 14, 14);
    let rounding = 1.0 - ramp(chipped, 0.0, 35.0 * MM);
    let shade = 1.0
        + 0.06 * block.random(15)
        + 0.11 * clouds(at, 10, 16)
        + 0.04 * grain(at, 17)
        + 0.1 * block.bevel(28.0 * MM)
        - 0.08 * rounding;
    (color * shade).lerp(vec3(104.0, 101.0, 96.0), within(chipped, 6.0))
}

pub(super) fn tiles(at: Vec2) -> Vec3 {
    let tile = Slab::at(at, [4, 4], 0.0);
    let glaze = if tile.is_odd() {
        vec3(176.0, 183.0, 183.0)
    } else {
        vec3(189.0, 192.0, 188.0)
    };
    let shade =
        1.0 + 0.02 * tile.random(18) + 0.03 * clouds(at, 8, 19) + 0.05 * tile.bevel(14.0 * MM);
    (glaze * shade).lerp(vec3(126.0, 127.0, 124.0), within(tile.inset(), 5.0))
}

pub(super) fn planks(at: Vec2) -> Vec3 {
    let board = Slab::at(at, [1, 12], 0.41);
    // Each board is sawn from another part of the log, and its grain wanders.
    let in_log = at + vec2(board.random(20), 0.008 * noise(at, [5, 12], 21));
    let fibres = 0.6 * noise(in_log, [4, 110], 22) + 0.4 * noise(in_log, [14, 240], 23);
    let from_nail = vec2(board.from_edges.x, board.from_middle.y.abs()) - vec2(30.0, 42.0) * MM;
    let shade = 1.0 + 0.08 * board.random(24) + 0.09 * fibres + 0.03 * noise(in_log, [3, 12], 25)
        - 0.38 * within(board.inset(), 3.0)
        - 0.3 * within(from_nail.length(), 5.0);
    vec3(160.0, 135.0, 107.0) * shade
}

/// Brushed sheets, riveted along their edges.
pub(super) fn metal(at: Vec2) -> Vec3 {
    let sheet = Slab::at(at, [2, 2], 0.0);
    let rivet = Slab::at(at, [16, 16], 0.0);
    let is_at_edge = sheet.inset() < 125.0 * MM;
    let on_rivet = f32::from(is_at_edge) * within(rivet.from_middle.length(), 12.0);
    let rivet_light = -rivet.from_middle.y / (12.0 * MM);
    let shade = 1.0
        + 0.035 * sheet.random(26)
        + 0.03 * noise(at, [5, 256], 27)
        + 0.05 * clouds(at, 4, 28)
        + 0.14 * sheet.bevel(16.0 * MM)
        + on_rivet * (0.3 * rivet_light - 0.06)
        - 0.36 * within(sheet.inset(), 4.0);
    vec3(133.0, 140.0, 147.0) * shade
}

pub(super) fn grass(at: Vec2) -> Vec3 {
    let dryness = ramp(clouds(at, 5, 29), -0.6, 0.8);
    let color = vec3(108.0, 127.0, 94.0).lerp(vec3(126.0, 135.0, 101.0), dryness);
    // Bending the noise makes tufts that lean every way.
    let bent = at + 0.012 * vec2(noise(at, [28, 28], 30), noise(at, [28, 28], 31));
    color * (1.0 + 0.12 * noise(bent, [200, 56], 32) + 0.05 * noise(at, [44, 44], 33))
}

/// Trodden earth, with pebbles.
pub(super) fn dirt(at: Vec2) -> Vec3 {
    let earth = vec3(139.0, 124.0, 107.0) * (1.0 + 0.1 * clouds(at, 6, 34) + 0.06 * grain(at, 35));
    let patch = Slab::at(at, [20, 20], 0.37);
    let from_pebble = patch.from_middle + 28.0 * MM * vec2(patch.random(36), patch.random(37));
    let roughened = from_pebble.length() + 4.0 * MM * noise(at, [110, 110], 38);
    // About half of the patches have a radius below zero, and so no pebble.
    let radius = 16.0 * patch.random(39);
    let light = 1.0 + 0.1 * patch.random(40) - 0.14 * from_pebble.y / (16.0 * MM);
    earth.lerp(vec3(152.0, 145.0, 134.0) * light, within(roughened, radius))
}

/// Squares of a metre, ruled in quarters, to judge sizes by.
pub(super) fn checker(at: Vec2) -> Vec3 {
    let square = Slab::at(at, [2, 2], 0.0);
    let quarter = Slab::at(at, [8, 8], 0.0);
    let grey = if square.is_odd() { 146.0 } else { 178.0 };
    Vec3::splat(grey * (1.0 - 0.08 * within(quarter.inset(), 4.0)))
}

/// Magenta and black, as engines show a texture that they lack.
pub(super) fn missing(at: Vec2) -> Vec3 {
    if Slab::at(at, [4, 4], 0.0).is_odd() {
        vec3(30.0, 20.0, 30.0)
    } else {
        vec3(240.0, 40.0, 220.0)
    }
}
