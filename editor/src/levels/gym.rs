//! A level of labelled heights, gaps, slopes and walls, on both sides of each threshold of a profile.

use bevy::math::{Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Input, State, TICK_RATE, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

/// How far either side of a threshold a pair is: in metres, in degrees, and as a share of a reach.
const MARGIN: (f32, f32, f32) = (0.06, 2.0, 0.1);
/// The colours of what meets its threshold, of what doesn't, and of the rest.
const MEETS: &str = "#9db8a4";
const FAILS: &str = "#c2a39a";
const PLAIN: &str = "#b5b1a8";
/// The gym is made of what these checks warn of.
const QUIET: [&str; 4] = [
    "borderline-height",
    "misread-height",
    "short-wall",
    "wide-gap",
];
/// Metres of floor before each row and between its pieces.
const AISLE: (f32, f32) = (7.0, 2.5);

/// Rows run along +X from an aisle, each farther toward −Z than the last.
#[derive(Default)]
struct Gym {
    text: String,
    /// The near left corner of the next piece.
    x: f32,
    z: f32,
    row_depth: f32,
    width: f32,
}

pub(super) fn text(profile: &Profile) -> String {
    let (mut gym, body, (metres, degrees, share)) = (Gym::default(), &profile.body, MARGIN);
    let (under, over) = (
        |limit: f32| limit - metres.min(limit / 4.0),
        |limit: f32| limit + metres,
    );
    let cover = &profile.cover;
    if cover.enabled {
        gym.row("Cover");
        for (height, verdict, color) in [
            (under(cover.half_height), "too low", FAILS),
            (over(cover.half_height), "half cover", MEETS),
            (cover.recommended_half, "best for half", PLAIN),
            (under(cover.full_height), "still half", FAILS),
            (over(cover.full_height), "full cover", MEETS),
            (cover.recommended_full, "best for full", PLAIN),
        ] {
            gym.piece(
                &format!("{height:.2} m high: {verdict}"),
                "",
                [2.0, height, 0.8],
                color,
            );
        }
        for (width, verdict, color) in [
            (under(cover.min_width), "no cover", FAILS),
            (over(cover.min_width), "cover", MEETS),
        ] {
            gym.piece(
                &format!("{width:.2} m wide: {verdict}"),
                "",
                [width, cover.recommended_full, width],
                color,
            );
        }
    }
    gym.row("Steps and slopes");
    for (height, verdict, color) in [
        (under(body.step_height), "a step", MEETS),
        (over(body.step_height), "blocks", FAILS),
    ] {
        gym.piece(
            &format!("{height:.2} m high: {verdict}"),
            "",
            [2.0, height, 2.0],
            color,
        );
    }
    for (angle, verdict, color) in [
        (body.max_slope - degrees, "a floor", MEETS),
        (body.max_slope + degrees, "too steep", FAILS),
    ] {
        let length = 2.0 * body.height * angle.to_radians().cos();
        gym.piece(
            &format!("{angle:.0}°: {verdict}"),
            "shape = 'ramp'",
            [2.5, length * angle.to_radians().tan(), length],
            color,
        );
    }
    for (height, verdict, color) in [
        (under(body.crouch_height), "too low", FAILS),
        (over(body.crouch_height), "crouch", MEETS),
    ] {
        let (width, shape) = (
            4.0 * body.radius,
            format!(
                "shape = 'doorway'\nopening = [{}, {height}]",
                4.0 * body.radius
            ),
        );
        gym.piece(
            &format!("{height:.2} m clear: {verdict}"),
            &shape,
            [width + 1.0, height + 1.0, 1.5],
            color,
        );
    }
    let (run, jumps) = (&profile.wall_run, jumps(profile));
    if run.enabled {
        gym.row("Wall-runs");
        let (tall, long) = (run.min_height + 2.0 * body.height, run.min_length + 6.0);
        for (name, height, length, color) in [
            (
                format!("{:.2} m high: too low to run", under(run.min_height)),
                under(run.min_height),
                long,
                FAILS,
            ),
            (
                format!("{:.2} m high: runnable", over(run.min_height)),
                over(run.min_height),
                long,
                MEETS,
            ),
            (
                format!("{:.2} m long: too short to run", under(run.min_length)),
                tall,
                under(run.min_length),
                FAILS,
            ),
            (
                format!("{:.2} m long: runnable", over(run.min_length)),
                tall,
                over(run.min_length),
                MEETS,
            ),
        ] {
            gym.piece(&name, "", [0.6, height, length], color);
            gym.x += AISLE.1;
        }
    }
    if profile.ledge.enabled && !jumps.is_empty() {
        gym.row("Ledges");
        for (name, reach) in jumps.iter().filter(|(name, _)| !name.contains("dash")) {
            let highest = reach.y + body.height + profile.ledge.reach_up;
            for (height, verdict, color) in [
                (highest - 2.0 * metres, "in reach of", MEETS),
                (highest + 2.0 * metres, "above", FAILS),
            ] {
                gym.piece(
                    &format!("{height:.2} m high: {verdict} a {name}"),
                    "",
                    [2.5, height, 2.5],
                    color,
                );
            }
        }
    }
    if !jumps.is_empty() {
        gym.row("Gaps, at a sprint");
    }
    for (name, reach) in &jumps {
        let wide = (1.0 + share) * reach.x + 2.0 * body.radius;
        for (gap, verdict, color) in [
            ((1.0 - share) * reach.x, "within", MEETS),
            (wide, "beyond", FAILS),
        ] {
            gym.gap(
                &format!("{gap:.1} m gap: {verdict} a {name}"),
                gap,
                profile,
                color,
            );
        }
    }
    gym.row("");
    let (width, depth) = (gym.width + 2.0 * AISLE.0, -gym.z);
    gym.block(
        "Floor",
        "",
        [width, 0.5, depth],
        [width / 2.0 - AISLE.0, -0.5, -depth / 2.0],
        "#6f747e",
    );
    format!(
        "version = 1\n[[marker]]\nkind = 'start'\nat = [0, 0, -1.5]\nyaw = -40\n{}",
        gym.text
    )
}

/// How far and how high each kind of jump carries the feet from a sprint on level ground, as played.
fn jumps(profile: &Profile) -> Vec<(&'static str, Vec2)> {
    let floor = Level::from_toml("", "[[block]]\nsize = [40, 1, 4000]\nat = [0, -1, 0]")
        .unwrap_or_default();
    let (world, second) = (World::new(&floor, profile), TICK_RATE as usize);
    let play = |state: &State, held: Option<Button>| {
        step(
            state,
            &Input::new(Vec2::Y, 0.0, [Button::Sprint].into_iter().chain(held)),
            profile,
            &world,
        )
        .0
    };
    let sprinting =
        (0..3 * second).fold(State::new(Vec3::ZERO, 0.0), |state, _| play(&state, None));
    // Each further move comes when the feet are about to land for distance, and at the top for height.
    let flight = |moves: &[Button], is_due: &dyn Fn(&State) -> bool| {
        let (mut state, mut moves, mut top) = (
            play(&sprinting, Some(Button::Jump)),
            moves.iter().copied().peekable(),
            0.0f32,
        );
        for _ in 0..60 * second {
            if !state.is_grounded() {
                state = play(
                    &state,
                    moves.next_if(|_| state.velocity.y < 0.0 && is_due(&state)),
                );
                top = top.max(state.position.y);
            }
        }
        Vec2::new(sprinting.position.z - state.position.z, top)
    };
    let is_landing =
        |state: &State| state.position.y + 2.0 * state.velocity.y / (TICK_RATE as f32) < 0.1;
    let kinds = [
        ("jump", &[][..], true),
        ("double jump", &[Button::Jump], profile.jump.double_jump),
        ("jump and dash", &[Button::Dash], profile.dash.enabled),
    ];
    let kinds = kinds
        .into_iter()
        .filter(|(.., has)| *has && profile.jump.enabled);
    let reach = |moves| {
        let [late, early] = [flight(moves, &is_landing), flight(moves, &|_| true)];
        late.max(early)
    };
    kinds.map(|(name, moves, _)| (name, reach(moves))).collect()
}

impl Gym {
    fn row(&mut self, title: &str) {
        (self.z, self.x, self.row_depth) = (self.z - self.row_depth - AISLE.0, 0.0, 0.0);
        if !title.is_empty() {
            self.sign(title, [-AISLE.0 / 2.0, 2.5, self.z]);
        }
    }

    fn piece(
        &mut self,
        name: &str,
        shape: &str,
        size @ [width, height, depth]: [f32; 3],
        color: &str,
    ) {
        let x = self.x + width / 2.0;
        self.block(name, shape, size, [x, 0.0, self.z - depth / 2.0], color);
        self.sign(name, [x, (height + 0.35).min(2.6), self.z + 0.4]);
        self.advance(width, depth);
    }

    /// Two platforms that can be walked onto, so that a miss costs nothing.
    fn gap(&mut self, name: &str, gap: f32, profile: &Profile, color: &str) {
        let run_up = 2.0 + profile.walk.sprint_speed.powi(2) / profile.walk.acceleration;
        let (x, height, width) = (self.x + 1.5, 0.9 * profile.body.step_height, 3.0);
        self.block(
            name,
            "",
            [width, height, run_up],
            [x, 0.0, self.z - run_up / 2.0],
            color,
        );
        self.block(
            name,
            "",
            [width, height, width],
            [x, 0.0, self.z - run_up - gap - width / 2.0],
            color,
        );
        self.sign(name, [x, 1.5, self.z - run_up]);
        self.advance(width, run_up + gap + width);
    }

    fn advance(&mut self, width: f32, depth: f32) {
        (self.x, self.row_depth) = (self.x + width + AISLE.1, self.row_depth.max(depth));
        self.width = self.width.max(self.x);
    }

    /// `shape` is the lines that say what it is, unless it is a box.
    fn block(&mut self, name: &str, shape: &str, size: [f32; 3], at: [f32; 3], color: &str) {
        let quiet = format!("dismissed = {QUIET:?}");
        self.text += &format!(
            "[[block]]\nname = '{name}'\n{shape}\nsize = {size:.3?}\nat = {at:.3?}\ncolor = '{color}'\n{quiet}\n"
        );
    }

    fn sign(&mut self, name: &str, at: [f32; 3]) {
        self.text += &format!("[[marker]]\nkind = 'sign'\nname = '{name}'\nat = {at:.3?}\n");
    }
}

#[cfg(test)]
mod tests {
    use parapet_runtime::level::{Kind, Object};
    use parapet_runtime::rules::Rules;

    use super::*;

    fn blocks<'a>(level: &'a Level, ending: &'a str) -> impl Iterator<Item = (&'a Object, Vec3)> {
        level
            .objects
            .values()
            .filter(move |object| object.name.ends_with(ending))
            .filter_map(|object| match object.kind() {
                Kind::Block(block) => Some((object, block.size)),
                _ => None,
            })
    }

    #[test]
    fn the_labels_on_cover_and_walls_are_what_the_rules_say() {
        let profile = Profile::default();
        let level = Level::from_toml("gym", &text(&profile)).unwrap();
        let world = World::new(&level, &profile);
        let assess = |ending, side: Vec3, share: f32| {
            let (object, size) = blocks(&level, ending).next().unwrap();
            let from = object.placement.at + side * (size / 2.0 + 0.2) + Vec3::Y * size.y * share;
            Rules::new(&world, &profile).assess(&world.ray(from, -side, 1.0).unwrap())
        };
        let labels = [
            "high: too low",
            "half cover",
            "still half",
            "full cover",
            "no cover",
            "wide: cover",
        ];
        let classes = labels.map(|label| {
            assess(label, Vec3::Z, 0.5)
                .cover
                .ok()
                .map(|spot| spot.class.name())
        });
        assert_eq!(
            classes,
            [
                Some("low"),
                Some("half"),
                Some("half"),
                Some("full"),
                None,
                Some("full")
            ]
        );
        let labels = [
            "too low to run",
            "high: runnable",
            "too short to run",
            "long: runnable",
        ];
        assert_eq!(
            labels.map(|label| assess(label, Vec3::X, 0.9).wall_run.is_ok()),
            [false, true, false, true]
        );
    }

    #[test]
    fn a_jump_from_the_edge_clears_the_gap_that_is_within_it_and_not_the_other() {
        for profile in Profile::built_in_names().map(|name| Profile::load(name).unwrap()) {
            let level = Level::from_toml("gym", &text(&profile)).unwrap();
            let world = World::new(&level, &profile);
            let clears = |ending| {
                let (near, size) = blocks(&level, ending).next().unwrap();
                let mut state =
                    State::new(near.placement.at + size * Vec3::new(0.0, 1.0, 0.5), 0.0);
                loop {
                    let jump = (state.position.z < near.placement.at.z - size.z / 2.0)
                        .then_some(Button::Jump);
                    let before = state;
                    state = step(
                        &state,
                        &Input::new(Vec2::Y, 0.0, jump.into_iter().chain([Button::Sprint])),
                        &profile,
                        &world,
                    )
                    .0;
                    if jump.is_some() && state.is_grounded() && !before.is_grounded() {
                        return state.position.y > size.y / 2.0;
                    }
                }
            };
            assert_eq!(
                ["within a jump", "beyond a jump"].map(clears),
                [true, false]
            );
        }
    }
}
