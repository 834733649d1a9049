//! Ledges: the tops of walls that can be climbed.
//!
//! A trial starts in the air in front of the sample, and pushes toward it.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::level::Tag;
use parapet_runtime::movement::{Button, Mode, TICK_RATE};
use parapet_runtime::rules::{Assessment, Rules};
use parapet_runtime::world::Hit;

use super::spec::is_narrow_refusal;
use super::trial::{hold, new_script};
use super::{
    Class, ClassSpec, EDGE_MARGIN, Explanation, Export, ExportShape, Look, Measure, Move, Outcome,
    OverlaySpec, Pattern, Source, Trials, WallSource,
};

pub(super) const OVERLAY: OverlaySpec = OverlaySpec {
    name: "ledge",
    toggle_label: "Ledge tints",
    summary_label: "Ledges",
    shortcut: Some(3),
    explain: Some(explain),
    export: Some(Export {
        key: "ledges",
        shape: ExportShape::TopEdge,
    }),
    verify: Some(Move {
        attempt,
        is_near_miss,
        if_tint_fails: "tinted as a ledge, but the climb fails",
        if_untinted_works: "it can be climbed, but isn't tinted",
    }),
};

pub(super) const CLASS: ClassSpec = ClassSpec {
    name: "ledge",
    label: "Ledge",
    long_label: "Ledge",
    help: "The top of a wall that can be climbed.",
    is_usable: true,
    look: Look {
        usual_color: [240, 40, 220],
        colour_blind_color: [240, 160, 205],
        pattern: Pattern::Solid,
        opacity_scale: 1.6,
        export_opacity: 0.7,
        plan_width: 2.0,
    },
    source: Source::Walls(WallSource {
        barred_by: Tag::NoClimb,
        is_skipped: |_, _| false,
        measure: Measure::Length,
    }),
};

/// The feet start these shares of the body's height below the sample. The first is the natural
/// approach, and the last two are near the ends of the character's reach.
const START_DROPS: [f32; 7] = [0.4, 0.2, 0.7, 0.05, 1.0, 1.13, -0.02];
/// The climb must begin within this many ticks.
const CATCH_TICKS: u64 = 4;
/// The script goes on for this many ticks after the climb, so that the landing is seen.
const LANDING_TICKS: u64 = 2;

fn explain(assessment: &Assessment) -> Explanation {
    let [_, _, sentence, ..] = assessment.reasons();
    let class = assessment.ledge.clone().map(|_| Class::Ledge);
    Explanation { class, sentence }
}

fn is_near_miss(rules: Rules, hit: &Hit) -> bool {
    rules
        .ledge(hit)
        .is_err_and(|refusal| is_narrow_refusal(&refusal))
}

fn attempt(mut trials: Trials) -> Outcome {
    let height = trials.profile.body.height;
    for drop in START_DROPS {
        for depth in trials.depths() {
            if trials.worked {
                return trials.outcome();
            }
            let feet = trials.sample.point + trials.out * depth - Vec3::Y * drop * height;
            if trials.fits_crouched(feet) {
                climb_from(&mut trials, feet);
            }
        }
    }
    trials.outcome()
}

/// The trial works if the character catches the lip at the sample, and ends up on the ground.
fn climb_from(trials: &mut Trials, feet: Vec3) {
    let profile = trials.profile;
    let climb_ticks = (profile.ledge.climb_time * TICK_RATE as f32) as u64;
    let mut script = new_script(feet, -trials.out, Vec3::ZERO);
    let crouch = trials.crouch_if_needed(feet);
    hold(&mut script, CATCH_TICKS, Vec2::Y, crouch);
    if profile.hang.enabled {
        // It may be hanging by now.
        hold(&mut script, 1, Vec2::Y, Some(Button::Jump));
    }
    hold(&mut script, climb_ticks + LANDING_TICKS, Vec2::Y, crouch);

    let point = trials.sample.point;
    let out = trials.out;
    let along = trials.along;
    // The tint is a band under the lip, so the lip may be that much higher than the sample.
    let lip_heights = -EDGE_MARGIN / 2.0..=profile.ledge.band + EDGE_MARGIN / 2.0;
    let mut tick = 0;
    let mut has_caught = false;
    trials.play(script, |state| {
        tick += 1;
        let Mode::Climb(climb) = state.mode else {
            if has_caught || tick > CATCH_TICKS {
                return Break(has_caught && state.is_grounded());
            }
            return Continue(());
        };
        let to_lip = climb.lip - point;
        has_caught = lip_heights.contains(&to_lip.y)
            && to_lip.dot(along).abs() <= profile.body.radius
            && to_lip.dot(out).abs() <= profile.wall.set_back / 2.0;
        if has_caught {
            Continue(())
        } else {
            Break(false)
        }
    });
}
