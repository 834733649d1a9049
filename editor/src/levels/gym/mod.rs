//! The metrics gym: labelled heights, gaps, slopes and walls on both sides of each threshold of a
//! profile.
//!
//! [`text`] lists the rows and their stations. Each station is a function that adds a few exhibits
//! to the current row. Lengths are in metres.

mod builder;
mod jumps;
mod moves;

use bevy::math::Vec3;
use parapet_runtime::profile::Profile;

use self::builder::{Builder, Form, Gap, Outcome};
use self::jumps::Jump;

/// How far to either side of a threshold a pair of exhibits is.
const MARGIN: f32 = 0.06;
/// The margin under a small threshold is at most this share of it, so that the size stays positive.
const MAX_MARGIN_SHARE: f32 = 0.25;

/// The gym's level file for a character.
pub(super) fn text(profile: &Profile) -> String {
    let jumps = jumps::measure(profile);
    let mut gym = Builder::default();

    if profile.cover.enabled {
        gym.begin_row("Cover");
        cover_heights(&mut gym, profile);
        cover_widths(&mut gym, profile);
    }

    gym.begin_row("Steps and slopes");
    steps(&mut gym, profile);
    slopes(&mut gym, profile);
    crouch_openings(&mut gym, profile);

    if profile.wall_run.enabled {
        gym.begin_row("Wall-runs");
        wall_run_heights(&mut gym, profile);
        wall_run_lengths(&mut gym, profile);
    }

    if profile.ledge.enabled && !jumps.is_empty() {
        gym.begin_row("Ledges");
        for jump in jumps.iter().filter(|jump| jump.has_own_height) {
            ledges(&mut gym, profile, jump);
        }
    }

    if !jumps.is_empty() {
        gym.begin_row("Gaps, at a sprint");
        for jump in &jumps {
            gaps(&mut gym, profile, jump);
        }
    }

    moves::add_rows(&mut gym, profile);
    gym.finish()
}

/// One exhibit of a station.
struct Case {
    /// The measure that the station varies, in metres or degrees.
    value: f32,
    /// What its sign says of that.
    verdict: &'static str,
    outcome: Outcome,
}

impl Case {
    fn new(value: f32, verdict: &'static str, outcome: Outcome) -> Self {
        Self {
            value,
            verdict,
            outcome,
        }
    }

    /// The sign for a length, such as "0.86 m high: half cover".
    fn label(&self, dimension: &str) -> String {
        format!("{:.2} m {dimension}: {}", self.value, self.verdict)
    }
}

fn just_under(threshold: f32) -> f32 {
    threshold - MARGIN.min(threshold * MAX_MARGIN_SHARE)
}

fn just_over(threshold: f32) -> f32 {
    threshold + MARGIN
}

/// Walls around the heights of half and full cover, and at the recommended heights.
fn cover_heights(gym: &mut Builder, profile: &Profile) {
    const WIDTH: f32 = 2.0;
    const THICKNESS: f32 = 0.8;

    let cover = &profile.cover;
    for case in [
        Case::new(just_under(cover.half_height), "too low", Outcome::Fails),
        Case::new(just_over(cover.half_height), "half cover", Outcome::Meets),
        Case::new(cover.recommended_half, "best for half", Outcome::Neutral),
        Case::new(just_under(cover.full_height), "still half", Outcome::Fails),
        Case::new(just_over(cover.full_height), "full cover", Outcome::Meets),
        Case::new(cover.recommended_full, "best for full", Outcome::Neutral),
    ] {
        let size = Vec3::new(WIDTH, case.value, THICKNESS);
        gym.add_exhibit(&case.label("high"), Form::Box, size, case.outcome);
    }
}

/// Square pillars around the least width of cover.
fn cover_widths(gym: &mut Builder, profile: &Profile) {
    let cover = &profile.cover;
    for case in [
        Case::new(just_under(cover.min_width), "no cover", Outcome::Fails),
        Case::new(just_over(cover.min_width), "cover", Outcome::Meets),
    ] {
        let size = Vec3::new(case.value, cover.recommended_full, case.value);
        gym.add_exhibit(&case.label("wide"), Form::Box, size, case.outcome);
    }
}

/// Slabs around the highest step that the character walks up.
fn steps(gym: &mut Builder, profile: &Profile) {
    const SIDE: f32 = 2.0;

    let highest = profile.body.step_height;
    for case in [
        Case::new(just_under(highest), "a step", Outcome::Meets),
        Case::new(just_over(highest), "blocks", Outcome::Fails),
    ] {
        let size = Vec3::new(SIDE, case.value, SIDE);
        gym.add_exhibit(&case.label("high"), Form::Box, size, case.outcome);
    }
}

/// Ramps around the steepest floor.
fn slopes(gym: &mut Builder, profile: &Profile) {
    const MARGIN_DEGREES: f32 = 2.0;
    const WIDTH: f32 = 2.5;
    /// The length of the sloping face, in heights of the character.
    const FACE_IN_HEIGHTS: f32 = 2.0;

    let steepest = profile.body.max_slope;
    let face = FACE_IN_HEIGHTS * profile.body.height;
    for case in [
        Case::new(steepest - MARGIN_DEGREES, "a floor", Outcome::Meets),
        Case::new(steepest + MARGIN_DEGREES, "too steep", Outcome::Fails),
    ] {
        let angle = case.value.to_radians();
        let run = face * angle.cos();
        let size = Vec3::new(WIDTH, run * angle.tan(), run);
        let label = format!("{:.0}°: {}", case.value, case.verdict);
        gym.add_exhibit(&label, Form::Ramp, size, case.outcome);
    }
}

/// Openings around the height of the crouching character.
fn crouch_openings(gym: &mut Builder, profile: &Profile) {
    /// The opening's width, in radii of the character's capsule.
    const WIDTH_IN_RADII: f32 = 4.0;
    /// How much wider and higher than its opening the wall is.
    const SURROUND: f32 = 1.0;
    const THICKNESS: f32 = 1.5;

    let crouched = profile.body.crouch_height;
    let width = WIDTH_IN_RADII * profile.body.radius;
    for case in [
        Case::new(just_under(crouched), "too low", Outcome::Fails),
        Case::new(just_over(crouched), "crouch", Outcome::Meets),
    ] {
        let height = case.value;
        let doorway = Form::Doorway { width, height };
        let size = Vec3::new(width + SURROUND, height + SURROUND, THICKNESS);
        gym.add_exhibit(&case.label("clear"), doorway, size, case.outcome);
    }
}

/// Long walls around the least height of a runnable wall.
fn wall_run_heights(gym: &mut Builder, profile: &Profile) {
    /// How much longer than the shortest runnable wall they are.
    const SPARE_LENGTH: f32 = 6.0;

    let lowest = profile.wall_run.min_height;
    let length = profile.wall_run.min_length + SPARE_LENGTH;
    for case in [
        Case::new(just_under(lowest), "too low to run", Outcome::Fails),
        Case::new(just_over(lowest), "runnable", Outcome::Meets),
    ] {
        gym.add_wall(&case.label("high"), case.value, length, case.outcome);
    }
}

/// Tall walls around the least length of a runnable wall.
fn wall_run_lengths(gym: &mut Builder, profile: &Profile) {
    /// How much taller than the lowest runnable wall they are, in heights of the character.
    const SPARE_HEIGHTS: f32 = 2.0;

    let shortest = profile.wall_run.min_length;
    let height = profile.wall_run.min_height + SPARE_HEIGHTS * profile.body.height;
    for case in [
        Case::new(just_under(shortest), "too short to run", Outcome::Fails),
        Case::new(just_over(shortest), "runnable", Outcome::Meets),
    ] {
        gym.add_wall(&case.label("long"), height, case.value, case.outcome);
    }
}

/// Towers around the highest ledge that the hands reach at the top of a jump.
fn ledges(gym: &mut Builder, profile: &Profile, jump: &Jump) {
    const LEDGE_MARGIN: f32 = 2.0 * MARGIN;
    const SIDE: f32 = 2.5;

    let highest = jump.reach.height + profile.body.height + profile.ledge.reach_up;
    for case in [
        Case::new(highest - LEDGE_MARGIN, "in reach of", Outcome::Meets),
        Case::new(highest + LEDGE_MARGIN, "above", Outcome::Fails),
    ] {
        let label = format!("{} a {}", case.label("high"), jump.name);
        let size = Vec3::new(SIDE, case.value, SIDE);
        gym.add_exhibit(&label, Form::Box, size, case.outcome);
    }
}

/// Gaps around the farthest that a jump carries the character from a sprint.
fn gaps(gym: &mut Builder, profile: &Profile, jump: &Jump) {
    /// The margin, as a share of the jump's distance.
    const MARGIN_SHARE: f32 = 0.1;
    /// The platforms' height as a share of the highest step. They can be walked onto, so a miss
    /// costs nothing.
    const STEP_SHARE: f32 = 0.9;
    const SPARE_RUN_UP: f32 = 2.0;

    // This is twice the distance that it takes to reach a sprint from standing.
    let speeding_up = profile.walk.sprint_speed.powi(2) / profile.walk.acceleration;
    // The capsule can take off and land with its centre up to a radius beyond each edge.
    let overhang = 2.0 * profile.body.radius;
    let narrow = (1.0 - MARGIN_SHARE) * jump.reach.distance;
    let wide = (1.0 + MARGIN_SHARE) * jump.reach.distance + overhang;
    for case in [
        Case::new(narrow, "within", Outcome::Meets),
        Case::new(wide, "beyond", Outcome::Fails),
    ] {
        let label = format!("{:.1} m gap: {} a {}", case.value, case.verdict, jump.name);
        let gap = Gap {
            run_up: SPARE_RUN_UP + speeding_up,
            length: case.value,
            platform_height: STEP_SHARE * profile.body.step_height,
        };
        gym.add_gap(&label, &gap, case.outcome);
    }
}

#[cfg(test)]
mod tests;
