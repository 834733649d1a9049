//! Pairs of numbers that can't both hold.

use super::Profile;

/// Two fields of a profile that can't both hold.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Conflict {
    pub(super) fields: [&'static str; 2],
    message: String,
}

impl Profile {
    /// Finds the first pair of numbers that contradict each other.
    pub fn conflict(&self) -> Option<Conflict> {
        let Self {
            body,
            cover,
            wall_run: run,
            walk,
            jump,
            ..
        } = self;
        let (half, sideways) = (
            body.crouch_height / 2.0,
            run.probe_length * crate::math::sin_cos(run.probe_angle).1,
        );
        let at_most = [
            (
                ["body.radius", "body.crouch_height"],
                body.radius,
                "half of ",
                half,
                "m",
            ),
            (
                ["body.crouch_height", "body.height"],
                body.crouch_height,
                "",
                body.height,
                "m",
            ),
            (
                ["cover.half_height", "cover.full_height"],
                cover.half_height,
                "",
                cover.full_height,
                "m",
            ),
            (
                ["body.step_height", "cover.probe_height"],
                body.step_height,
                "",
                cover.probe_height,
                "m",
            ),
            (
                ["cover.probe_height", "cover.half_height"],
                cover.probe_height,
                "",
                cover.half_height,
                "m",
            ),
            (
                ["body.radius", "wall_run.probe_length"],
                body.radius,
                "the sideways reach of ",
                sideways,
                "m",
            ),
            (
                ["walk.sprint_speed", "jump.max_speed"],
                walk.sprint_speed,
                "",
                jump.max_speed,
                "m/s",
            ),
            (
                ["wall_run.speed", "jump.max_speed"],
                run.speed,
                "",
                jump.max_speed,
                "m/s",
            ),
        ];
        at_most.into_iter().find(|(_, low, _, high, _)| low > high).map(
            |(fields @ [lesser, greater], low, part, high, unit)| {
                let high = (high * 1e3).round() / 1e3;
                Conflict {
                    fields,
                    message: format!("`{lesser}` ({low} {unit}) can't be more than {part}`{greater}` ({high} {unit})"),
                }
            },
        )
    }
}
