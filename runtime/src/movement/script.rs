//! Scripted input, as `parapet simulate` reads it.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::{Button, Input, State, TICK_RATE, seconds_at};
use crate::file::{FileError, lookup};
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

/// A value with the way to it, for messages.
#[derive(Clone, Copy)]
struct Field<'a> {
    file: &'a str,
    /// The step that it is in, counted from 1.
    step: Option<usize>,
    key: &'a str,
    value: &'a Value,
}

impl Script {
    /// Reads a script from its text. `file` is the name that errors give.
    pub fn from_json(file: &str, text: &str) -> Result<Self, FileError> {
        let json: Value =
            serde_json::from_str(text).map_err(|error| FileError::from_json(file, 1, &error))?;
        let root = Field {
            file,
            step: None,
            key: "the script",
            value: &json,
        };
        let [start, yaw, pitch, velocity, without, steps, _] = root.keys([
            "start", "yaw", "pitch", "velocity", "without", "steps", "note",
        ])?;
        let mut script = Self {
            start: start
                .map(|start| start.numbers(MAX_COORDINATE))
                .transpose()?
                .map(Vec3::from),
            yaw: yaw.map_or(Ok(0.0), Field::angle)?,
            velocity: velocity
                .map_or(Ok([0.0; 3]), |velocity| velocity.numbers(MAX_SPEED))?
                .into(),
            without: without.map_or(Ok(Vec::new()), |names| names.names(Ability::parse))?,
            steps: Vec::new(),
        };
        let mut input = Input {
            yaw: script.yaw,
            pitch: pitch.map_or(Ok(0.0), Field::angle)?,
            ..Input::default()
        };
        let (mut elapsed, mut ticks) = (0.0, 0);
        for (index, step) in steps
            .ok_or_else(|| root.error("it has no `steps`"))?
            .items()?
            .enumerate()
        {
            let step = Field {
                step: Some(index + 1),
                key: "a step",
                ..step
            };
            let [seconds, movement, yaw, pitch, hold] =
                step.keys(["seconds", "move", "yaw", "pitch", "hold"])?;
            let seconds = seconds.ok_or_else(|| step.error("it has no `seconds`"))?;
            elapsed += seconds
                .value
                .as_f64()
                .filter(|seconds| *seconds >= 0.0)
                .ok_or_else(|| seconds.expected("a number from 0"))?;
            if elapsed > MAX_SECONDS {
                return Err(step.error("the script passes the limit of 24 hours"));
            }
            input = Input {
                movement: Vec2::from(
                    movement.map_or(Ok([0.0; 2]), |movement| movement.numbers(f32::MAX))?,
                ),
                yaw: yaw.map_or(Ok(input.yaw), Field::angle)?,
                pitch: pitch.map_or(Ok(input.pitch), Field::angle)?,
                held: hold
                    .map(|names| names.names(Button::parse))
                    .transpose()?
                    .unwrap_or_default()
                    .into_iter()
                    .collect(),
            };
            // Rounding the running total keeps a long script in time. A tap shorter than a tick still gets one.
            let least = u64::from(seconds.value.as_f64() > Some(0.0));
            let count = ((elapsed * f64::from(TICK_RATE)).round() as u64)
                .saturating_sub(ticks)
                .max(least);
            ticks += count;
            script.steps.push((count, input));
        }
        Ok(script)
    }

    /// The script as JSON that [`Script::from_json`] reads back the same.
    pub fn to_json(&self) -> String {
        self.to_value().to_string()
    }

    /// The same, to add to.
    #[doc(hidden)]
    pub fn to_value(&self) -> Value {
        let step = |(ticks, input): &(u64, Input)| {
            let (seconds, held) = (
                seconds_at(*ticks),
                Button::all().filter(|it| input.held.has(*it)),
            );
            let hold: Vec<&str> = held.map(Button::name).collect();
            json!({"seconds": seconds, "move": input.movement, "yaw": input.yaw, "pitch": input.pitch, "hold": hold})
        };
        let mut json = json!({"start": self.start, "yaw": self.yaw, "velocity": self.velocity});
        if !self.without.is_empty() {
            json["without"] = self.without.iter().map(|ability| ability.name()).collect();
        }
        json["steps"] = self.steps.iter().map(step).collect();
        json
    }

    /// The character before the first tick. `fallback` is where it starts if the script doesn't say.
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

impl<'a> Field<'a> {
    fn error(self, cause: impl std::fmt::Display) -> FileError {
        let error = FileError::new(self.file, cause);
        self.step
            .map_or(error.clone(), |step| error.at(format_args!("step {step}")))
    }

    fn expected(self, what: &str) -> FileError {
        let found: String = self.value.to_string().chars().take(60).collect();
        self.error(format_args!("`{}` must be {what}, not {found}", self.key))
    }

    /// The fields of this object in the order of `keys`. Any other key is refused, and `null` is left out.
    fn keys<const N: usize>(self, keys: [&'static str; N]) -> Result<[Option<Self>; N], FileError> {
        let known: [(&str, usize); N] = std::array::from_fn(|index| (keys[index], index));
        let mut found = [None; N];
        for (key, value) in self
            .value
            .as_object()
            .ok_or_else(|| self.expected("an object in braces"))?
        {
            let index = lookup("key", key, &known).map_err(|cause| self.error(cause))?;
            if found[index].replace(Self { key, value, ..self }).is_some() {
                return Err(self.error(format_args!("`{}` is given twice", keys[index])));
            }
        }
        Ok(found.map(|field| field.filter(|field: &Self| !field.value.is_null())))
    }

    fn items(self) -> Result<impl Iterator<Item = Self>, FileError> {
        Ok(self
            .value
            .as_array()
            .ok_or_else(|| self.expected("a list"))?
            .iter()
            .map(move |value| Self { value, ..self }))
    }

    fn angle(self) -> Result<f32, FileError> {
        self.value
            .as_f64()
            .map(|degrees| (degrees % 360.0) as f32)
            .ok_or_else(|| self.expected("a number of degrees"))
    }

    fn numbers<const N: usize>(self, limit: f32) -> Result<[f32; N], FileError> {
        let numbers: Option<Vec<f32>> = self.value.as_array().and_then(|items| {
            items
                .iter()
                .map(|item| Some(item.as_f64()? as f32))
                .collect()
        });
        let numbers: [f32; N] = numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| self.expected(&format!("a list of {N} numbers")))?;
        if numbers.iter().all(|number| number.abs() <= limit) {
            Ok(numbers)
        } else {
            Err(self.expected(&format!("within ±{limit}")))
        }
    }

    fn names<T>(self, read: fn(&str) -> Result<T, String>) -> Result<Vec<T>, FileError> {
        let parse = |field: Self| {
            read(
                field
                    .value
                    .as_str()
                    .ok_or_else(|| self.expected("a list of names"))?,
            )
            .map_err(|cause| self.error(cause))
        };
        if self.value.is_string() {
            Ok(vec![parse(self)?])
        } else {
            self.items()?.map(parse).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCRIPT: &str = r#"{"start": [0, 0, 5], "yaw": 30, "steps": [
        {"seconds": 1, "move": [0, 1], "hold": ["Sprint"]}, {"seconds": 0.001, "hold": "jump"}, {"seconds": 0.5, "yaw": 90}]}"#;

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
