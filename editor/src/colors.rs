//! The colours that the picture and the panels share. A class, a marker or a mode declares its own.

use bevy::color::{Alpha, Mix, Srgba};
use bevy_egui::egui::Color32;
use parapet_survey::tactics::Team;
use parapet_survey::{FAR_FROM_COVER, Seen, Shade};

/// Of X, Y and Z, on handles and in fields.
pub(crate) const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(245, 85, 95),
    Color32::from_rgb(150, 225, 70),
    Color32::from_rgb(80, 155, 255),
];
/// The outlines of cuts. No tint, axis or selection is violet.
pub(crate) const CUT: Color32 = Color32::from_rgb(145, 85, 255);
/// What is selected, in the picture.
pub(crate) const SELECTED: Color32 = Color32::from_rgb(255, 150, 40);
/// A value that is not its default, or that is being typed.
pub(crate) const CHANGED: Color32 = Color32::from_rgb(125, 180, 255);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 110, 100);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 190, 90);
/// The hatching on what a tag rules out.
pub(crate) const BARRED: [u8; 3] = [52, 54, 60];

// The shades. No tint has any of these colours, in either palette.
const REACHED: Srgba = srgb(240, 244, 250);
const UNREACHED: Srgba = srgb(10, 10, 16);
const TRAP: Srgba = srgb(140, 16, 84);
const HIDDEN: Srgba = srgb(20, 36, 110);
/// What threats see runs from this, where it hardly matters, to the next.
const BARELY_EXPOSED: Srgba = srgb(252, 208, 172);
const WHOLLY_EXPOSED: Srgba = srgb(140, 66, 18);
/// A heat map is shown in place of the tints, so it has the colours of glowing iron.
const HEAT: [Srgba; 4] = [
    srgb(90, 16, 90),
    srgb(205, 45, 60),
    srgb(250, 150, 30),
    srgb(255, 250, 190),
];
const HEAT_FADES_BELOW: f32 = 0.25;
const HEAT_OPACITY: f32 = 0.92;

const fn srgb(red: u8, green: u8, blue: u8) -> Srgba {
    Srgba::rgb(
        red as f32 / 255.0,
        green as f32 / 255.0,
        blue as f32 / 255.0,
    )
}

/// The colour of what threats see, from 0 for the least danger to 1 for the most.
pub(crate) fn exposure_color(danger: f32) -> Srgba {
    BARELY_EXPOSED.mix(&WHOLLY_EXPOSED, danger.clamp(0.0, 1.0))
}

/// The colour of a heat map, from 0 to 1. It grows lighter all the way, and fades out toward 0.
pub(crate) fn heat_color(heat: f32) -> Srgba {
    let steps = heat.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let lower = (steps as usize).min(HEAT.len() - 2);
    let color = HEAT[lower].mix(&HEAT[lower + 1], steps - lower as f32);
    color.with_alpha((heat / HEAT_FADES_BELOW).min(1.0) * HEAT_OPACITY)
}

/// The colour of a shade on a floor or on cover. Those that are shown together differ in lightness
/// or as blue does from orange, which colour-blind readers tell apart too.
pub(crate) fn shade_color(shade: Shade) -> Srgba {
    match shade {
        Shade::Reached => REACHED.with_alpha(0.55),
        Shade::Unreached => UNREACHED.with_alpha(0.85),
        Shade::Cover(0.0) => HIDDEN.with_alpha(0.95),
        Shade::Cover(seen) => exposure_color(seen).with_alpha(0.95),
        Shade::Floor { seen: 0.0, .. } => HIDDEN.with_alpha(0.8),
        Shade::Floor { seen, to_cover } => {
            exposure_color(to_cover / FAR_FROM_COVER).with_alpha(0.55 + 0.3 * seen)
        }
        Shade::Seen(Seen::Never) => exposure_color(0.0).with_alpha(0.0),
        Shade::Seen(Seen::Standing) => exposure_color(1.0).with_alpha(0.85),
        Shade::Seen(Seen::Always) => exposure_color(0.0).with_alpha(0.85),
        Shade::Territory([red, green, blue]) => srgb(red, green, blue).with_alpha(0.4),
        Shade::Contour([red, green, blue]) => srgb(red, green, blue).mix(&UNREACHED, 0.55),
        Shade::Meeting => REACHED,
        Shade::Heat(heat) => heat_color(heat),
        Shade::UnusedCover => HIDDEN.with_alpha(0.9),
        _ => TRAP.with_alpha(0.9),
    }
}

/// Teams' suits, in sRGB, in the order that they are given out.
const SUITS: [(&str, [u8; 3]); 6] = [
    ("blue", [66, 132, 238]),
    ("red", [214, 62, 74]),
    ("green", [70, 176, 104]),
    ("yellow", [236, 198, 70]),
    ("purple", [158, 102, 214]),
    ("orange", [240, 136, 56]),
];
/// The suit of threats, in a level with no other team.
pub(crate) const THREAT_SUIT: [u8; 3] = SUITS[1].1;

/// A suit for each team, in sRGB. The first that is named for a colour gets it, and the others share
/// out what is left.
pub(crate) fn team_colors(teams: &[Team]) -> Vec<[u8; 3]> {
    let mut free = Vec::from(SUITS);
    let mut claimed = Vec::new();
    for team in teams {
        let name = team.name.to_lowercase();
        let words = Vec::from_iter(name.split(|it: char| !it.is_alphabetic()));
        let named = free.iter().position(|(color, _)| words.contains(color));
        claimed.push(named.map(|index| free.remove(index).1));
    }
    let mut spare = free.into_iter().chain(SUITS.into_iter().cycle());
    let suits = claimed
        .into_iter()
        .filter_map(|suit| suit.or_else(|| Some(spare.next()?.1)));
    suits.collect()
}

#[cfg(test)]
mod tests {
    use bevy::color::color_difference::EuclideanDistance;
    use bevy::color::{ColorToPacked, Oklaba};
    use parapet_survey::Class;

    use super::*;

    #[test]
    fn teams_get_different_suits_and_the_colours_that_they_are_named_for() {
        let suits_of = |names: &[&str]| {
            let teams = names.iter().map(|name| Team {
                name: name.to_string(),
                starts: Vec::new(),
            });
            team_colors(&Vec::from_iter(teams))
        };
        let [blue, red, green, ..] = SUITS.map(|(_, suit)| suit);
        assert_eq!(suits_of(&["Attackers", "Defenders"]), [blue, red]);
        assert_eq!(suits_of(&["Armoured", "Team Blue"]), [red, blue]);
        assert_eq!(suits_of(&["red 1", "red 2", "green"]), [red, blue, green]);
        assert_eq!(suits_of(&["a"; 9]).len(), 9);
    }

    #[test]
    fn each_colour_has_one_meaning_in_both_palettes() {
        for colour_blind in [false, true] {
            let opaque = |color: Color32| [color.r(), color.g(), color.b()];
            let mut meanings = vec![("cut", opaque(CUT)), ("selected", opaque(SELECTED))];
            for class in Class::ALL {
                meanings.push((class.spec().name, class.spec().look.color(colour_blind)));
            }
            for (name, color) in [
                ("reached", shade_color(Shade::Reached)),
                ("unreached", shade_color(Shade::Unreached)),
                ("trap", shade_color(Shade::Trap)),
                ("hidden", shade_color(Shade::Cover(0.0))),
                ("barely exposed", exposure_color(0.0)),
                ("wholly exposed", exposure_color(1.0)),
            ] {
                meanings.push((name, color.to_u8_array_no_alpha()));
            }
            let oklab = |color: [u8; 3]| Oklaba::from(Srgba::from_u8_array_no_alpha(color));
            for (index, (name, color)) in meanings.iter().enumerate() {
                for (other, other_color) in &meanings[..index] {
                    let apart = oklab(*color).distance(&oklab(*other_color));
                    assert!(apart > 0.1, "{name} and {other} are {apart} apart");
                }
            }
        }
    }
}
