//! The jumps that an edge or a wall offers, played with the real movement.

use glam::{Quat, Vec3};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Mode, State, TICK_RATE};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

use super::run::{Run, input};

/// A floor point is at an edge if the floor ends within this many metres.
const NEAR_EDGE: f32 = 1.0;
/// An arc ends after this many seconds, or this many metres below its start.
const LONGEST: (u32, f32) = (4, 12.0);

/// A place to leap from, and the way to go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Takeoff {
    feet: Vec3,
    way: Vec3,
    is_wall: bool,
}

/// One leap from a [`Takeoff`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Arc {
    /// What it is, such as "Double jump".
    pub name: &'static str,
    /// The character on each tick.
    pub states: Vec<State>,
    /// Whether it ends on a floor, and not in a fall or a hazard.
    pub lands: bool,
}

impl Takeoff {
    /// The takeoff at a point, if that is on a runnable wall or near an edge. A run goes as near to `heading` as it can.
    pub fn at(rules: Rules, hit: &Hit, heading: Vec3) -> Option<Self> {
        let body = &rules.profile.body;
        if !body.is_floor(hit.normal.y) {
            let spot = rules.wall_run(hit).ok()?;
            let along = Vec3::Y.cross(spot.out);
            return Some(Self {
                feet: spot.stance,
                way: along * along.dot(heading).signum(),
                is_wall: true,
            });
        }
        let above = hit.point + Vec3::Y * body.crouch_height;
        let drops = |way: Vec3, distance: f32| {
            rules.world.ray(above, way, distance).is_none()
                && rules
                    .world
                    .ray(
                        above + way * distance,
                        Vec3::NEG_Y,
                        body.crouch_height + body.step_height + distance / 2.0,
                    )
                    .is_none()
        };
        let ways =
            (0..72).map(|turn| Quat::from_rotation_y((turn as f32 * 5.0).to_radians()) * Vec3::Z);
        let way = ways
            .filter(|way| drops(*way, NEAR_EDGE))
            .sum::<Vec3>()
            .try_normalize()?;
        let edge =
            parapet_runtime::math::bisect(0.0, NEAR_EDGE, 0.01, |distance| !drops(way, distance));
        Some(Self {
            feet: hit.point + way * edge,
            way,
            is_wall: false,
        })
    }

    /// The leaps from it at a sprint, in a world that may have changed since.
    pub fn arcs(&self, rules: Rules) -> Vec<Arc> {
        let (profile, again) = (
            rules.profile,
            -rules.profile.jump.speed_for(rules.profile.jump.apex),
        );
        let is_due =
            |state: &State| matches!(state.mode, Mode::Fall) && state.velocity.y <= again * 0.8;
        let jump = |state: &State| (state.tick == 0).then_some(Button::Jump);
        let double = |state: &State| {
            jump(state).or((is_due(state) && !state.double_jump_spent).then_some(Button::Jump))
        };
        let dash = |state: &State| {
            double(state)
                .filter(|_| profile.jump.double_jump || state.tick == 0)
                .or(is_due(state).then_some(Button::Dash))
        };
        let kick = |after: u64| {
            move |state: &State| {
                (state.tick == after && matches!(state.mode, Mode::WallRun(_)))
                    .then_some(Button::Jump)
            }
        };
        if self.is_wall {
            let run = self.play(rules, "Run", &|_| None);
            let on_wall = run
                .states
                .iter()
                .take_while(|state| matches!(state.mode, Mode::WallRun(_)))
                .count() as u64;
            let late = on_wall.saturating_sub(1).min(TICK_RATE.into());
            let jumps = [("Wall jump", 1), ("Late wall jump", late)]
                .into_iter()
                .take(if late > 15 { 2 } else { 1 })
                .filter(|_| profile.jump.enabled);
            return [run]
                .into_iter()
                .chain(jumps.map(|(name, after)| self.play(rules, name, &kick(after))))
                .collect();
        }
        let kinds: [(_, _, &dyn Fn(&State) -> Option<Button>); 3] = [
            ("Jump", true, &jump),
            ("Double jump", profile.jump.double_jump, &double),
            ("With a dash", profile.dash.enabled, &dash),
        ];
        let mut arcs = Vec::from_iter(
            kinds
                .into_iter()
                .filter(|(_, has, _)| *has && profile.jump.enabled)
                .map(|(name, _, press)| self.play(rules, name, press)),
        );
        // One that lands before its further move is the same leap again.
        arcs.dedup_by_key(|arc| arc.states.len());
        arcs
    }

    fn play(
        &self,
        rules: Rules,
        name: &'static str,
        press: &dyn Fn(&State) -> Option<Button>,
    ) -> Arc {
        let mut state = State::new(self.feet, 0.0);
        state.velocity = self.way * rules.profile.walk.sprint_speed
            + Vec3::Y * f32::from(self.is_wall) * rules.profile.wall_run.max_rise;
        let (mut run, mut lands) = (Run::logged(rules, state), false);
        while !lands
            && run.state.tick < u64::from(LONGEST.0 * TICK_RATE)
            && run.state.position.y > self.feet.y - LONGEST.1
        {
            let way = flat(run.state.velocity).try_normalize().unwrap_or(self.way);
            if run
                .tick(input(
                    way,
                    way,
                    press(&run.state)
                        .into_iter()
                        .chain([Button::Sprint, Button::WallRun]),
                ))
                .is_none()
            {
                break;
            }
            lands = run.state.is_grounded();
        }
        Arc {
            name,
            states: run
                .log
                .into_iter()
                .flatten()
                .map(|(_, state)| state)
                .collect(),
            lands,
        }
    }
}
