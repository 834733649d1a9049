//! The character's numbers. The tints and the movement read the same ones.

// All that a movement mode adds is declared in this file: its section in `profile!`, and if need be
// a line in `abilities!` and in `bounds`. Profile files, the fingerprint and the editor follow.

mod abilities;
mod conflict;
mod fields;
mod figure;
mod file;
mod fingerprint;

use abilities::abilities;
pub use conflict::Conflict;
use conflict::{AtMost, at_most};
#[doc(hidden)]
pub use fields::{Field, FieldValue, Section};
use fields::{field_value, profile};
pub use figure::{ClipRole, Figure};

use crate::math::{TOLERANCE, sin_cos};

profile! {
    /// The size of the body, an upright capsule.
    body: Body {
        /// Radius of the body.
        radius: f32 = 0.35, "m", 0.1..=1.0;
        /// Height when standing.
        height: f32 = 1.8, "m", 0.4..=4.0;
        /// Height when crouched.
        crouch_height: f32 = 1.0, "m", 0.2..=4.0;
        /// The tallest step that the body walks up.
        step_height: f32 = 0.4, "m", 0.05..=1.0;
        /// The steepest ground that is still a floor.
        max_slope: f32 = 45.0, "°", 5.0..=65.0;
    }
    /// What counts as one wall.
    wall: Wall {
        /// The most that a wall leans from vertical.
        max_tilt: f32 = 20.0, "°", 0.0..=30.0;
        /// Geometry this far behind or before a surface is part of the same wall.
        set_back: f32 = 0.25, "m", 0.05..=0.6;
        /// Openings narrower than this are ignored.
        slit: f32 = 0.1, "m", 0.02..=0.3;
    }
    /// Moving on the ground.
    walk: Walk {
        /// Walking speed.
        speed: f32 = 5.0, "m/s", 0.5..=30.0;
        /// Sprinting speed.
        sprint_speed: f32 = 9.0, "m/s", 0.5..=40.0;
        /// Speed when crouched.
        crouch_speed: f32 = 2.5, "m/s", 0.1..=20.0;
        /// How quickly speed is gained and turned.
        acceleration: f32 = 40.0, "m/s²", 1.0..=300.0;
        /// How quickly the body stops without input.
        braking: f32 = 50.0, "m/s²", 1.0..=300.0;
        /// How quickly the body turns to face its way.
        turn_rate: f32 = 720.0, "°/s", 90.0..=3600.0;
    }
    /// Jumping and falling.
    jump: Jump {
        /// Whether the character can jump.
        enabled: bool = true;
        /// Downward acceleration.
        gravity: f32 = 16.0, "m/s²", 1.0..=60.0;
        /// How high a jump lifts the feet.
        apex: f32 = 1.2, "m", 0.1..=6.0;
        /// Whether the character can jump once more in the air.
        double_jump: bool = true;
        /// How high that second jump lifts the feet.
        double_jump_apex: f32 = 1.2, "m", 0.1..=6.0;
        /// Steering in the air. It adds no speed beyond walking speed.
        air_control: f32 = 12.0, "m/s²", 0.0..=100.0;
        /// How quickly a flight that is faster than a walk follows the input as that turns.
        air_turn: f32 = 75.0, "°/s", 0.0..=720.0;
        /// How long after leaving an edge a jump still works.
        coyote_time: f32 = 0.12, "s", 0.0..=0.5;
        /// How long before landing a jump may be pressed.
        buffer_time: f32 = 0.12, "s", 0.0..=0.5;
        /// The fastest that the body falls, flies or slides.
        max_speed: f32 = 60.0, "m/s", 10.0..=150.0;
    }
    /// Sliding.
    slide: Slide {
        /// Whether crouching at speed starts a slide.
        enabled: bool = true;
        /// The share of sprinting speed that starts one.
        entry_share: f32 = 0.9, "", 0.3..=2.0;
        /// How quickly a slide loses speed on level ground.
        friction: f32 = 4.0, "m/s²", 0.5..=40.0;
        /// How quickly input bends its path.
        steering: f32 = 6.0, "m/s²", 0.0..=60.0;
    }
    /// Dashing.
    dash: Dash {
        /// Whether the character can dash.
        enabled: bool = true;
        /// How far a dash goes.
        distance: f32 = 4.0, "m", 0.5..=15.0;
        /// How long it takes.
        duration: f32 = 0.18, "s", 0.05..=1.0;
        /// How long after one dash ends the next can start.
        cooldown: f32 = 0.6, "s", 0.0..=10.0;
    }
    /// Bouncing off whatever the body hits.
    bounce: Bounce {
        /// Whether the character can bounce.
        enabled: bool = true;
        /// The speed after a bounce, as a multiple of the speed before.
        gain: f32 = 1.1, "", 0.1..=2.0;
        /// How long after one bounce the next can happen.
        cooldown: f32 = 1.0, "s", 0.1..=10.0;
        /// No bounce leaves faster than this.
        max_speed: f32 = 30.0, "m/s", 1.0..=150.0;
    }
    /// The grappling hook.
    grapple: Grapple {
        /// Whether the character has a hook.
        enabled: bool = true;
        /// Whether it zips straight to an anchor, instead of swinging.
        zip: bool = false;
        /// How far a swing's hook reaches.
        reach: f32 = 10.0, "m", 2.0..=60.0;
        /// How far from the line of sight an anchor or pole is still hooked.
        aim_slack: f32 = 0.4, "m", 0.0..=2.0;
        /// The shortest that the rope reels in to.
        min_length: f32 = 2.5, "m", 1.0..=20.0;
        /// How quickly it reels in.
        reel_speed: f32 = 6.0, "m/s", 0.5..=30.0;
        /// The share of its length from which the rope shows tension.
        taut_from: f32 = 0.8, "", 0.1..=0.99;
        /// How far a zip reaches.
        zip_reach: f32 = 20.0, "m", 2.0..=100.0;
        /// How far from the view a zip's anchor may be.
        zip_cone: f32 = 30.0, "°", 1.0..=80.0;
        /// The speed of a zip.
        zip_speed: f32 = 60.0, "m/s", 5.0..=150.0;
        /// The speed at which a zip lets go.
        zip_exit_speed: f32 = 25.0, "m/s", 0.0..=150.0;
    }
    /// Taking cover.
    cover: Cover {
        /// Whether the character can take cover.
        enabled: bool = true;
        /// The least height of full cover.
        full_height: f32 = 1.7, "m", 0.3..=4.0;
        /// The least height of half cover.
        half_height: f32 = 0.9, "m", 0.2..=3.0;
        /// The height that the editor snaps half cover to.
        recommended_half: f32 = 1.15, "m", 0.2..=3.0;
        /// The height that the editor snaps full cover to.
        recommended_full: f32 = 2.0, "m", 0.3..=4.0;
        /// The least width that hides the body.
        min_width: f32 = 0.6, "m", 0.1..=2.0;
        /// How far ahead the cover button looks for a wall.
        reach: f32 = 1.5, "m", 0.3..=4.0;
        /// How far above the feet it looks.
        probe_height: f32 = 0.65, "m", 0.1..=2.0;
        /// Radius of the sphere that it looks with.
        probe_radius: f32 = 0.25, "m", 0.05..=0.6;
        /// Speed of the slide into the stance.
        enter_speed: f32 = 7.0, "m/s", 1.0..=20.0;
        /// Speed along the wall.
        shimmy_speed: f32 = 2.5, "m/s", 0.3..=8.0;
        /// How long the character pushes away from the wall before leaving it.
        leave_time: f32 = 0.15, "s", 0.0..=1.0;
        /// Whether the character can peek round an edge or over half cover.
        peek: bool = true;
        /// How far the eye leans sideways in a peek.
        peek_lean: f32 = 0.55, "m", 0.1..=1.5;
        /// How long the lean takes.
        peek_time: f32 = 0.15, "s", 0.01..=1.0;
        /// Whether jumping vaults half cover.
        vault: bool = true;
        /// The deepest obstacle that a vault clears. It ends on top of a deeper one.
        vault_depth: f32 = 1.2, "m", 0.1..=3.0;
        /// How long a vault takes.
        vault_time: f32 = 0.55, "s", 0.1..=2.0;
        /// Whether the character can go round outside corners.
        corners: bool = true;
        /// Speed round a corner.
        corner_speed: f32 = 3.5, "m/s", 0.5..=12.0;
        /// Whether the character can cross gaps to the next cover.
        gaps: bool = true;
        /// The widest gap.
        gap_reach: f32 = 6.0, "m", 0.5..=15.0;
        /// The step in which the next cover is looked for.
        gap_step: f32 = 0.25, "m", 0.1..=0.6;
        /// A gap up to this wide is crossed with a spin, and a wider one with a sprint.
        spin_reach: f32 = 2.0, "m", 0.0..=6.0;
        /// Speed of a spin.
        spin_speed: f32 = 5.0, "m/s", 0.5..=15.0;
    }
    /// Running along walls.
    wall_run: WallRun {
        /// Whether the character can run on walls.
        enabled: bool = true;
        /// Whether a run starts only while its button is held.
        needs_button: bool = false;
        /// The least height of a runnable wall.
        min_height: f32 = 1.5, "m", 0.3..=5.0;
        /// The least length of a runnable wall.
        min_length: f32 = 2.0, "m", 0.5..=8.0;
        /// How far the feet stay above the floor.
        floor_clearance: f32 = 0.2, "m", 0.02..=1.5;
        /// The most that a wall turns within any metre.
        max_turn: f32 = 50.0, "°", 5.0..=80.0;
        /// The least speed along the wall that starts a run.
        min_speed: f32 = 7.5, "m/s", 1.0..=30.0;
        /// The steepest approach to a wall that starts a run.
        max_approach: f32 = 60.0, "°", 5.0..=80.0;
        /// How far from the body's axis a wall is caught.
        probe_length: f32 = 0.85, "m", 0.2..=2.0;
        /// How far the side probes are turned forward.
        probe_angle: f32 = 15.0, "°", 0.0..=45.0;
        /// The speed that a run eases up to.
        speed: f32 = 10.0, "m/s", 1.0..=40.0;
        /// Whether a run holds exactly that speed, whatever it was entered at.
        steady_speed: bool = false;
        /// How quickly a run gains speed.
        acceleration: f32 = 4.0, "m/s²", 0.0..=100.0;
        /// Share of gravity as a run starts.
        gravity_start: f32 = 0.1, "", 0.0..=1.0;
        /// Share of gravity once it has ramped up.
        gravity_end: f32 = 1.0, "", 0.0..=1.0;
        /// How long gravity takes to ramp up.
        gravity_ramp: f32 = 1.5, "s", 0.1..=10.0;
        /// The fastest that a run sinks.
        max_sink: f32 = 6.0, "m/s", 0.0..=20.0;
        /// The fastest that a run rises.
        max_rise: f32 = 2.0, "m/s", 0.0..=10.0;
        /// A wall jump's speed away from the wall.
        jump_out: f32 = 5.0, "m/s", 0.0..=20.0;
        /// A wall jump's upward speed.
        jump_up: f32 = 6.0, "m/s", 0.0..=20.0;
        /// A wall jump's least speed along the wall.
        jump_forward: f32 = 0.0, "m/s", 0.0..=40.0;
        /// How long after a wall jump no further jump works.
        jump_lockout: f32 = 0.2, "s", 0.0..=1.0;
        /// How long after a run the same wall can't be taken.
        ban_time: f32 = 0.8, "s", 0.0..=5.0;
        /// Whether that ban covers all walls.
        ban_all_walls: bool = false;
    }
    /// Ledges.
    ledge: Ledge {
        /// Whether the character can climb ledges.
        enabled: bool = true;
        /// The least drop in front of a ledge.
        min_drop: f32 = 1.0, "m", 0.3..=3.0;
        /// The least depth of its top.
        min_depth: f32 = 0.3, "m", 0.1..=1.0;
        /// How much of the wall's top counts as the ledge.
        band: f32 = 0.15, "m", 0.05..=0.5;
        /// How far above the head a ledge is caught.
        reach_up: f32 = 0.4, "m", 0.0..=2.0;
        /// How far before the body a ledge is caught.
        reach_forward: f32 = 0.35, "m", 0.1..=1.0;
        /// How long a climb takes.
        climb_time: f32 = 0.45, "s", 0.1..=2.0;
    }
    /// Hanging from ledges.
    hang: Hang {
        /// Whether a ledge that is caught above the head is hung from, and not climbed at once.
        enabled: bool = false;
        /// Speed along the ledge.
        speed: f32 = 1.6, "m/s", 0.2..=8.0;
    }
    /// Hurdling half cover.
    hurdle: Hurdle {
        /// Whether a sprint goes over half cover by itself.
        enabled: bool = false;
        /// The most that the run is turned from square to the cover.
        max_angle: f32 = 50.0, "°", 5.0..=70.0;
        /// How long before reaching the cover the feet leave the ground.
        lead_time: f32 = 0.18, "s", 0.05..=0.5;
        /// The longest drop behind cover that is still hurdled.
        max_drop: f32 = 3.0, "m", 0.1..=100.0;
    }
    /// Ladders.
    ladder: Ladder {
        /// Whether the character can climb what is tagged `Ladder`.
        enabled: bool = true;
        /// Speed up, down and across.
        speed: f32 = 2.5, "m/s", 0.3..=10.0;
        /// A jump's speed away from the ladder.
        jump_out: f32 = 4.0, "m/s", 0.0..=20.0;
    }
    /// Jump pads.
    jump_pad: JumpPad {
        /// Whether they throw the character.
        enabled: bool = true;
        /// The fastest that a throw goes horizontally. A longer one goes higher instead.
        max_speed: f32 = 25.0, "m/s", 2.0..=100.0;
    }
    /// Ziplines.
    zipline: Zipline {
        /// Whether the character can ride them.
        enabled: bool = true;
        /// How far from the upper body a cable is caught.
        reach: f32 = 0.7, "m", 0.1..=2.0;
        /// The slowest that a ride goes.
        min_speed: f32 = 5.0, "m/s", 0.5..=30.0;
        /// The fastest that it goes.
        max_speed: f32 = 20.0, "m/s", 0.5..=100.0;
        /// The most speed that is left after the stop at the cable's end.
        exit_speed: f32 = 5.0, "m/s", 0.0..=100.0;
    }
    /// The one weapon of opponents in play, and of skirmishes. Nothing here changes how the body moves.
    rifle: Rifle {
        /// How far a shot goes.
        range: f32 = 60.0, "m", 2.0..=500.0;
        /// The most that a shot strays from its aim. On the move it is twice that.
        spread: f32 = 2.0, "°", 0.0..=20.0;
        /// How many shots it fires a second.
        rate: f32 = 5.0, "1/s", 0.2..=30.0;
        /// What a hit takes of the 100 health that everyone has.
        damage: f32 = 20.0, "", 1.0..=100.0;
    }
    /// The view. Nothing here changes how the body moves.
    camera: Camera {
        /// Vertical field of view.
        field_of_view: f32 = 60.0, "°", 30.0..=110.0;
        /// Distance behind the body in third person.
        distance: f32 = 3.6, "m", 0.5..=12.0;
        /// Distance behind the shoulder in cover.
        cover_distance: f32 = 3.0, "m", 0.5..=12.0;
        /// How far the view is to the side of the head in cover.
        shoulder: f32 = 0.65, "m", 0.0..=2.0;
        /// How much the view widens in a dash or a zip.
        dash_kick: f32 = 12.0, "°", 0.0..=40.0;
        /// Roll away from the wall in a wall-run.
        wall_run_roll: f32 = 11.0, "°", 0.0..=45.0;
        /// A wall-run draws the view to within this of its direction.
        wall_run_yaw_slack: f32 = 15.0, "°", 0.0..=180.0;
        /// How quickly it does so.
        wall_run_yaw_rate: f32 = 4.0, "1/s", 0.0..=20.0;
    }
    /// The heights of cover that the editor hints against, because players misjudge them.
    hints: Hints {
        /// The lower band, between a step and clear half cover, begins here.
        low_from: f32 = 0.5, "m", 0.0..=4.0;
        /// It ends here.
        low_to: f32 = 1.0, "m", 0.0..=4.0;
        /// The upper band, between clear half cover and clear full cover, begins here.
        high_from: f32 = 1.25, "m", 0.0..=4.0;
        /// It ends here.
        high_to: f32 = 1.75, "m", 0.0..=4.0;
    }
}

abilities! {
    /// Any jump.
    Jump: "jump" => jump.enabled;
    /// A second jump, in the air.
    DoubleJump: "double-jump" => jump.double_jump;
    /// The dash.
    Dash: "dash" => dash.enabled;
    /// The slide.
    Slide: "slide" => slide.enabled;
    /// Catching a ledge.
    Climb: "climb" => ledge.enabled;
    /// Running on walls, and jumping off them.
    WallRun: "wall-run" => wall_run.enabled;
    /// Swinging or zipping.
    Grapple: "grapple" => grapple.enabled;
    /// Climbing ladders.
    Ladder: "ladder" => ladder.enabled;
    /// Being thrown by jump pads.
    JumpPad: "jump-pad" => jump_pad.enabled;
    /// Riding ziplines.
    Zipline: "zipline" => zipline.enabled;
    /// Going over half cover at a sprint.
    Hurdle: "hurdle" => hurdle.enabled;
    /// Hanging from a ledge. Without it a ledge is climbed at once.
    Hang: "hang" => hang.enabled;
}

/// The sections that don't bear on movement, and so are left out of the fingerprint.
const SECTIONS_OUTSIDE_PLAY: [&str; 3] = ["rifle", "camera", "hints"];

impl Profile {
    /// The fields that bound each other.
    fn bounds(&self) -> impl Iterator<Item = AtMost> {
        let (_, probe_cos) = sin_cos(self.wall_run.probe_angle);
        let bounds = [
            // A capsule is at least as tall as its two caps.
            AtMost {
                limit: self.body.crouch_height / 2.0,
                relation: "half of ",
                ..at_most!(self, body.radius <= body.crouch_height, "m")
            },
            at_most!(self, body.crouch_height <= body.height, "m"),
            at_most!(self, cover.half_height <= cover.full_height, "m"),
            // The cover probe must pass over steps, and meet the lowest cover.
            at_most!(self, body.step_height <= cover.probe_height, "m"),
            at_most!(self, cover.probe_height <= cover.half_height, "m"),
            // The side probes must reach out of the body.
            AtMost {
                limit: self.wall_run.probe_length * probe_cos,
                relation: "the sideways reach of ",
                ..at_most!(self, body.radius <= wall_run.probe_length, "m")
            },
            at_most!(self, walk.sprint_speed <= jump.max_speed, "m/s"),
            at_most!(self, wall_run.speed <= jump.max_speed, "m/s"),
            at_most!(self, zipline.min_speed <= zipline.max_speed, "m/s"),
        ];
        bounds.into_iter()
    }
}

impl Body {
    /// The body's height in metres, crouched or standing.
    pub fn height_when(&self, crouched: bool) -> f32 {
        if crouched {
            self.crouch_height
        } else {
            self.height
        }
    }

    /// How many metres above the feet the hands are, when the body hangs by them.
    pub fn hand_height(&self) -> f32 {
        const IN_HEIGHTS: f32 = 1.1;
        IN_HEIGHTS * self.height
    }

    /// Whether ground whose unit normal has this upward part is a floor.
    pub fn is_floor(&self, normal_y: f32) -> bool {
        normal_y >= self.min_floor_normal_y()
    }

    /// The upward part of the steepest floor's unit normal.
    pub(crate) fn min_floor_normal_y(&self) -> f32 {
        let (_, cos) = sin_cos(self.max_slope);
        // A slope of exactly that angle must count, however its normal was rounded.
        cos - TOLERANCE
    }
}

impl Wall {
    /// Whether a surface whose unit normal has this upward part is upright enough for a wall.
    #[doc(hidden)]
    pub fn is_upright(&self, normal_y: f32) -> bool {
        let (max_normal_y, _) = sin_cos(self.max_tilt);
        normal_y.abs() <= max_normal_y + TOLERANCE
    }
}

impl Jump {
    /// The upward speed, in metres a second, that lifts the feet by `apex` metres.
    pub fn speed_for(&self, apex: f32) -> f32 {
        (2.0 * self.gravity * apex).sqrt()
    }
}

impl Grapple {
    /// How many metres away the hook can hold, for a swing or a zip, whichever it does.
    pub fn range(&self) -> f32 {
        if self.zip { self.zip_reach } else { self.reach }
    }
}
