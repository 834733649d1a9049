//! Cover: full, half, or too low to hide behind.
//!
//! A trial stands in front of the sample, presses the button, and shimmies toward it if need be.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::level::Tag;
use parapet_runtime::movement::{Button, Mode, State};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::{Assessment, CoverClass, Rules};
use parapet_runtime::world::Hit;

use super::spec::{NEAR_MISS_SHARE, is_narrow_refusal};
use super::trial::{hold, new_script};
use super::{
    Class, ClassSpec, EDGE_MARGIN, Explanation, Export, ExportShape, Look, Measure, Move, Outcome,
    OverlaySpec, Pattern, Sample, Source, Trials, WallSource,
};

pub(super) const OVERLAY: OverlaySpec = OverlaySpec {
    name: "cover",
    toggle_label: "Cover tints",
    summary_label: "Cover",
    shortcut: Some(1),
    explain: Some(explain),
    export: Some(Export {
        key: "cover",
        shape: ExportShape::CoverSegment,
    }),
    verify: Some(Move {
        attempt,
        is_near_miss,
        if_tint_fails: "tinted as cover, but it can't be taken",
        if_untinted_works: "cover can be taken, but it isn't tinted",
    }),
};

pub(super) const FULL: ClassSpec = ClassSpec {
    name: "full",
    label: "Full",
    long_label: "Full cover",
    help: "Hides a standing body.",
    is_usable: true,
    look: look([40, 200, 90], [0, 158, 115]),
    source: SOURCE,
};

pub(super) const HALF: ClassSpec = ClassSpec {
    name: "half",
    label: "Half",
    long_label: "Half cover",
    help: "Hides a crouched body.",
    is_usable: true,
    look: look([255, 205, 20], [240, 228, 66]),
    source: SOURCE,
};

pub(super) const LOW: ClassSpec = ClassSpec {
    name: "low",
    label: "Too low",
    long_label: "Too low",
    help: "Too low to hide behind, and too high to walk up.",
    is_usable: false,
    look: look([240, 50, 40], [213, 94, 0]),
    source: SOURCE,
};

const SOURCE: Source = Source::Walls(WallSource {
    barred_by: Tag::NoCover,
    is_skipped: |_, _| false,
    measure: Measure::FloorLength,
});

const fn look(usual_color: [u8; 3], colour_blind_color: [u8; 3]) -> Look {
    Look {
        usual_color,
        colour_blind_color,
        pattern: Pattern::Solid,
        opacity_scale: 1.0,
        export_opacity: 0.7,
        plan_width: 9.0,
    }
}

/// Starts are this many body radii to the right of the sample.
const START_OFFSETS: [f32; 9] = [0.0, 0.5, -0.5, 1.0, -1.0, 0.25, -0.25, 0.75, -0.75];
/// The natural approach presses the button this many metres from the wall.
const APPROACH_DISTANCE: f32 = 1.0;
/// The ticks that a trial has to land, before it presses the button.
const LANDING_TICKS: u64 = 2;
/// The ticks that it then has to slide into the stance.
const ENTERING_TICKS: u64 = 15;
/// The ticks for which it shimmies toward the sample. It goes back for twice as many.
const SHIMMY_TICKS: u64 = 20;
/// The cover that is taken is the sample's if the cosine between them is above this, which is 60°.
const SAME_WALL: f32 = 0.5;
/// The search for floors goes down in steps of this many metres.
const FLOOR_SEARCH_STEP: f32 = EDGE_MARGIN;

fn explain(assessment: &Assessment) -> Explanation {
    let [sentence, ..] = assessment.reasons();
    let class = assessment.cover.clone().map(|spot| spot.class.into());
    Explanation { class, sentence }
}

fn is_near_miss(rules: Rules, hit: &Hit) -> bool {
    match rules.cover(hit) {
        Ok(spot) => {
            let least = NEAR_MISS_SHARE * rules.profile.cover.half_height;
            spot.class == CoverClass::Low && spot.height.is_none_or(|height| height >= least)
        }
        Err(refusal) => is_narrow_refusal(&refusal),
    }
}

fn attempt(mut trials: Trials) -> Outcome {
    let point = trials.sample.point;
    let apparent_out = trials.apparent_out();
    if let Some(feet) = natural_start(&trials, apparent_out) {
        take_cover(&mut trials, feet, -apparent_out, 0.0);
    }
    let squarely = -trials.out;
    for offset in START_OFFSETS {
        let beside = point + trials.along * offset * trials.profile.body.radius;
        for depth in trials.depths() {
            if trials.worked {
                return trials.outcome();
            }
            for feet in resting_places(&trials, beside + trials.out * depth) {
                take_cover(&mut trials, feet, squarely, offset);
                if offset != 0.0 {
                    let toward_sample = (point - feet).with_y(0.0);
                    take_cover(&mut trials, feet, toward_sample, offset);
                }
            }
        }
    }
    trials.outcome()
}

/// The feet of a player who walks straight up to the sample. They start at the wall, and back away
/// along `out` for as long as the floor is open and level.
fn natural_start(trials: &Trials, out: Vec3) -> Option<Vec3> {
    let body = &trials.profile.body;
    let point = trials.sample.point;
    let mut feet = trials
        .depths()
        .flat_map(|depth| resting_places(trials, point + out * depth))
        .find(|feet| feet.y <= point.y && is_on_a_floor(trials, *feet))?;
    for distance in [APPROACH_DISTANCE / 2.0, APPROACH_DISTANCE] {
        let lifted = (point + out * distance).with_y(feet.y + body.step_height / 2.0);
        let Some(settled) = trials.world.settle(lifted, body, body.step_height) else {
            break;
        };
        if !trials.fits_standing(settled) || !is_on_a_floor(trials, settled) {
            break;
        }
        feet = settled;
    }
    Some(feet)
}

fn is_on_a_floor(trials: &Trials, feet: Vec3) -> bool {
    let body = &trials.profile.body;
    let origin = feet + Vec3::Y * EDGE_MARGIN;
    let under = trials.world.ray(origin, Vec3::NEG_Y, body.step_height);
    under.is_some_and(|floor| body.is_floor(floor.normal.y))
}

/// Presses the button from a start that is `offset` body radii to the right of the sample, then
/// shimmies toward the sample and back.
fn take_cover(trials: &mut Trials, feet: Vec3, facing: Vec3, offset: f32) {
    if trials.worked {
        return;
    }
    let crouch = trials.crouch_if_needed(feet);
    let toward_sample = if offset > 0.0 { Vec2::NEG_X } else { Vec2::X };
    let mut script = new_script(feet, facing, Vec3::ZERO);
    hold(&mut script, LANDING_TICKS, Vec2::ZERO, crouch);
    hold(&mut script, 1, Vec2::ZERO, Some(Button::Cover));
    hold(&mut script, ENTERING_TICKS, Vec2::ZERO, None);
    hold(&mut script, SHIMMY_TICKS, toward_sample, None);
    hold(&mut script, 2 * SHIMMY_TICKS, -toward_sample, None);

    let goal = Goal::new(trials);
    let mut tick = 0;
    trials.play(script, |state| {
        tick += 1;
        if tick > LANDING_TICKS && !matches!(state.mode, Mode::Cover(_)) {
            Break(false)
        } else if goal.is_met_by(state) {
            Break(true)
        } else {
            Continue(())
        }
    });
}

/// What it takes to be in cover behind the sample.
struct Goal<'a> {
    profile: &'a Profile,
    sample: Sample,
    out: Vec3,
    /// How far the capsule's axis may be from the sample's wall, in metres.
    max_depth: f32,
}

impl<'a> Goal<'a> {
    fn new(trials: &Trials<'a>) -> Self {
        let profile = trials.profile;
        // The margins are there to forgive a tint. With none, they would make a wall that is out of
        // the body's reach count as the one that it leans on.
        let max_depth = if trials.sample.class.is_some() {
            trials.max_depth()
        } else {
            profile.body.radius + profile.wall.set_back
        };
        Self {
            profile,
            sample: trials.sample,
            out: trials.out,
            max_depth,
        }
    }

    fn is_met_by(&self, state: &State) -> bool {
        let Mode::Cover(cover) = state.mode else {
            return false;
        };
        let body = &self.profile.body;
        let has_right_stance = match self.sample.class {
            Some(class) => state.crouched == (class == Class::HalfCover),
            None => true,
        };
        // With no tint to say how the body should stand, the sample must hide it as it does stand.
        let top = match self.sample.class {
            Some(_) => body.height,
            None => body.height_when(state.crouched),
        };
        let to_sample = self.sample.point - state.position;
        let aside = to_sample.dot(cover.right()).abs();
        let depth = -to_sample.dot(cover.out);
        cover.travel.is_none()
            && has_right_stance
            && cover.out.dot(self.out) > SAME_WALL
            && aside <= body.radius + EDGE_MARGIN / 10.0
            && (0.0..=self.max_depth).contains(&depth)
            && (0.0..=top).contains(&to_sample.y)
    }
}

/// Each place where the crouched capsule rests on the vertical line through `point`, from a step
/// above the point to a standing body's height below it.
fn resting_places(trials: &Trials, point: Vec3) -> Vec<Vec3> {
    let body = &trials.profile.body;
    let lowest = point.y - body.height;
    let mut found = Vec::new();
    let mut feet = point + Vec3::Y * body.step_height;
    while feet.y >= lowest {
        if trials.fits_crouched(feet) {
            let Some(rest) = trials.world.settle(feet, body, feet.y - lowest) else {
                break;
            };
            found.push(rest);
            feet = rest - Vec3::Y * body.crouch_height;
        }
        feet.y -= FLOOR_SEARCH_STEP;
    }

    // Those steps pass over a gap that is only just high enough, so rays look for its floor.
    let mut from = point;
    loop {
        let origin = from - Vec3::Y * EDGE_MARGIN / 10.0;
        let Some(floor) = trials.world.ray(origin, Vec3::NEG_Y, from.y - lowest) else {
            return found;
        };
        let is_tight = !trials.fits_crouched(floor.point + Vec3::Y * FLOOR_SEARCH_STEP);
        if is_tight && trials.fits_crouched(floor.point) {
            found.push(floor.point);
        }
        from = floor.point;
    }
}
