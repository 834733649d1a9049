//! Scripted input, as `parapet simulate` reads it.

mod field;

use field::Field;
use glam::Vec3;
use serde_json::{Value, json};

use super::{Button, Input, State, TICK_RATE, seconds_at};
use crate::file::FileError;
use crate::level::MAX_COORDINATE;
use crate::profile::Ability;

/// The longest script, in seconds.
const MAX_SECONDS: f64 = 24.0 * 3600.0;
/// The fastest start, in metres a second.
const MAX_SPEED: f32 = 1000.0;

/// A start, and input for each tick after it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// Where the feet start, unless that is left to the level.
    pub start: Option<Vec3>,
    /// The view's yaw at the start, in degrees.
    pub yaw: f32,
    /// The velocity at the start, in metres a second.
    pub velocity: Vec3,
    /// The abilities to take out of the profile before it is played.
    pub without: Vec<Ability>,
    /// Each input, with the number of ticks for which it is held.
    pub steps: Vec<(u64, Input)>,
}

impl Script {
    /// Reads a script from its text. `file` is the name that errors give.
    pub fn from_json(file: &str, text: &str) -> Result<Self, FileError> {
        let json: Value =
            serde_json::from_str(text).map_err(|error| FileError::from_json(file, 1, &error))?;
        let root = Field::root(file, &json);
        let [start, yaw, pitch, velocity, without, steps, _note] = root.keys([
            "start", "yaw", "pitch", "velocity", "without", "steps", "note",
        ])?;
        let mut script = Self::default();
        if let Some(start) = start {
            script.start = Some(start.numbers(MAX_COORDINATE)?.into());
        }
        if let Some(yaw) = yaw {
            script.yaw = yaw.angle()?;
        }
        if let Some(velocity) = velocity {
            script.velocity = velocity.numbers(MAX_SPEED)?.into();
        }
        if let Some(without) = without {
            script.without = without.names(Ability::parse)?;
        }
        let mut view = Input {
            yaw: script.yaw,
            ..Input::default()
        };
        if let Some(pitch) = pitch {
            view.pitch = pitch.angle()?;
        }
        let steps = steps.ok_or_else(|| root.error("it has no `steps`"))?;
        script.steps = read_steps(steps, view)?;
        Ok(script)
    }

    /// The script as JSON that [`Script::from_json`] reads back the same.
    pub fn to_json(&self) -> String {
        self.to_value().to_string()
    }

    /// The same, to add to.
    #[doc(hidden)]
    pub fn to_value(&self) -> Value {
        let mut json = json!({"start": self.start, "yaw": self.yaw, "velocity": self.velocity});
        if !self.without.is_empty() {
            json["without"] = self.without.iter().map(|ability| ability.name()).collect();
        }
        let steps = self.steps.iter();
        json["steps"] = steps
            .map(|(ticks, input)| step_json(*ticks, input))
            .collect();
        json
    }

    /// The character before the first tick. It starts at `fallback` if the script doesn't say.
    pub fn first_state(&self, fallback: impl FnOnce() -> Vec3) -> State {
        State {
            velocity: self.velocity,
            ..State::new(self.start.unwrap_or_else(fallback), self.yaw)
        }
    }

    /// The input of each tick.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.steps
            .iter()
            .flat_map(|(ticks, input)| (0..*ticks).map(|_| *input))
    }
}

/// Reads the steps. Each keeps the view of the one before, and the first that of `previous`.
fn read_steps(list: Field, mut previous: Input) -> Result<Vec<(u64, Input)>, FileError> {
    let mut steps = Vec::new();
    let mut total_seconds = 0.0;
    let mut total_ticks = 0;
    for (index, item) in list.items()?.enumerate() {
        let step = item.as_step(index + 1);
        let [seconds, movement, yaw, pitch, hold, steer] =
            step.keys(["seconds", "move", "yaw", "pitch", "hold", "steer"])?;
        let seconds = seconds.ok_or_else(|| step.error("it has no `seconds`"))?;
        let seconds = seconds.duration()?;
        total_seconds += seconds;
        if total_seconds > MAX_SECONDS {
            return Err(step.error("the script passes the limit of 24 hours"));
        }

        let mut input = Input {
            yaw: previous.yaw,
            pitch: previous.pitch,
            ..Input::default()
        };
        if let Some(movement) = movement {
            input.movement = movement.numbers(f32::MAX)?.into();
        }
        if let Some(yaw) = yaw {
            input.yaw = yaw.angle()?;
        }
        if let Some(pitch) = pitch {
            input.pitch = pitch.angle()?;
        }
        if let Some(hold) = hold {
            input.held = hold.names(Button::parse)?.into_iter().collect();
        }
        if let Some(steer) = steer {
            input.steers_in_air = steer.switch()?;
        }

        // Rounding the running total keeps a long script in time. A tap that is shorter than a
        // tick still gets one.
        let end_tick = (total_seconds * f64::from(TICK_RATE)).round() as u64;
        let least = u64::from(seconds > 0.0);
        let ticks = end_tick.saturating_sub(total_ticks).max(least);
        total_ticks += ticks;
        steps.push((ticks, input));
        previous = input;
    }
    Ok(steps)
}

fn step_json(ticks: u64, input: &Input) -> Value {
    let hold: Vec<&str> = input.held.iter().map(Button::name).collect();
    let mut json = json!({
        "seconds": seconds_at(ticks),
        "move": input.movement,
        "yaw": input.yaw,
        "pitch": input.pitch,
        "hold": hold,
    });
    if input.steers_in_air {
        json["steer"] = true.into();
    }
    json
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use proptest::prelude::*;

    use super::*;

    const SCRIPT: &str = r#"{"start": [0, 0, 5], "yaw": 30, "steps": [
        {"seconds": 1, "move": [0, 1], "hold": ["Sprint"]},
        {"seconds": 0.001, "hold": "jump"},
        {"seconds": 0.25, "yaw": 90}, {"seconds": 0.25, "steer": true}]}"#;

    fn refusal(text: &str) -> String {
        Script::from_json("run.json", text).unwrap_err().to_string()
    }

    #[test]
    fn yaw_carries_over_but_movement_and_buttons_do_not() {
        let inputs: Vec<Input> = Script::from_json("", SCRIPT).unwrap().inputs().collect();
        assert_eq!(inputs.len(), 90);
        assert_eq!(inputs[59], Input::new(Vec2::Y, 30.0, [Button::Sprint]));
        assert_eq!(inputs[60], Input::new(Vec2::ZERO, 30.0, [Button::Jump]));
        assert_eq!(inputs[61], Input::new(Vec2::ZERO, 90.0, []));
        assert!(inputs[89].steers_in_air);
    }

    #[test]
    fn a_script_that_is_written_reads_back_the_same() {
        let script = Script {
            velocity: Vec3::splat(0.1),
            without: vec![Ability::WallRun],
            ..Script::from_json("", SCRIPT).unwrap()
        };
        assert_eq!(Script::from_json("", &script.to_json()), Ok(script));
    }

    #[test]
    fn mistakes_are_refused_with_their_step_and_a_remedy() {
        assert_eq!(
            refusal(r#"{"steps": [{"seconds": 1}, {"seconds": 1, "hold": ["jmup"]}]}"#),
            "run.json: step 2: there is no button `jmup`; the nearest is `jump`"
        );
        assert!(
            refusal(r#"{"steps": [{"seconds": -1}]}"#)
                .contains("step 1: `seconds` must be a number from 0")
        );
        assert!(refusal(r#"{"steps": [{"seconds": 1e9}]}"#).contains("24 hours"));
        assert!(refusal(r#"{"start": [1, 2], "steps": []}"#).contains("a list of 3 numbers"));
        assert!(refusal("{\n\"steps\": [,]}").contains("line 2"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_damaged_script_reads_or_is_refused_by_name(seed: u64) {
            let bytes = crate::testing::damage(SCRIPT.as_bytes(), seed);
            if let Err(error) = Script::from_json("f", &String::from_utf8_lossy(&bytes)) {
                prop_assert!(error.file == "f" && !error.cause.is_empty());
            }
        }
    }
}
