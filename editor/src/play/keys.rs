//! The player's keys in words: in prompts, in hints, and in the line that lists them.

use super::Play;
use crate::settings::{Control, Preferences};
use parapet_runtime::movement::Button;
use parapet_runtime::profile::Profile;

/// Names the player's own bindings, on the device that was used last.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub preferences: &'a Preferences,
    pub on_pad: bool,
}

impl Keys<'_> {
    pub fn of(self, control: Control) -> String {
        let bound = self.preferences.bound(control);
        format!(
            "[{}]",
            if self.on_pad {
                bound.pad_name()
            } else {
                self.preferences.key_name(control)
            }
        )
    }

    pub fn button(self, button: Button) -> String {
        self.of(Control::Button(button))
    }

    pub fn walking(self) -> String {
        let names = Control::WALKING.map(|control| self.preferences.key_name(control));
        let between = if names.iter().all(|name| name.chars().count() == 1) {
            ""
        } else {
            " "
        };
        if self.on_pad {
            self.of(Control::Forward)
        } else {
            format!("[{}]", names.join(between))
        }
    }
}

/// The keys of the abilities that the profile has.
pub(super) fn key_line(profile: &Profile, play: &Play, keys: Keys) -> String {
    let abilities = [
        (Button::Jump, profile.jump.enabled),
        (Button::Sprint, true),
        (Button::Crouch, true),
        (Button::Cover, profile.cover.enabled),
        (Button::Dash, profile.dash.enabled),
        (Button::Grapple, profile.grapple.enabled),
        (
            Button::Reel,
            profile.grapple.enabled && !profile.grapple.zip,
        ),
        (Button::Bounce, profile.bounce.enabled),
        (
            Button::WallRun,
            profile.wall_run.enabled && profile.wall_run.needs_button,
        ),
    ];
    let own = abilities.into_iter().filter(|(_, has)| *has);
    let own = own.map(|(button, _)| {
        format!(
            "{} {}",
            keys.button(button),
            button.name().replace('_', "-")
        )
    });
    let (respawn, view) = (keys.of(Control::Respawn), keys.of(Control::View));
    let rest = match (play.standalone, keys.on_pad) {
        (true, true) => "[Start] menu",
        (true, false) => "[Esc] menu",
        (false, _) => "[T] free the mouse   [F3] probes   [Esc] stop",
    };
    let hint = format!(
        "To wall-run, jump beside a striped wall at {} m/s or more.   ",
        profile.wall_run.min_speed
    );
    let hint = if profile.wall_run.enabled && !play.standalone {
        hint.as_str()
    } else {
        ""
    };
    let (walking, own) = (keys.walking(), Vec::from_iter(own).join("   "));
    format!(
        "{walking} move   {own}{}{hint}{respawn} respawn   {view} view   {rest}",
        if play.standalone { "   " } else { "\n" }
    )
}

/// Puts each control's key in place of its name in braces.
pub(super) fn with_keys(text: &str, keys: Keys) -> String {
    let text = text.replace("{move}", &keys.walking());
    Control::all().fold(text, |text, control| {
        text.replace(&format!("{{{}}}", control.name()), &keys.of(control))
    })
}

/// The first word in braces that stands for no key, and so is shown as it is.
pub(crate) fn stray_braces(text: &str) -> Option<String> {
    let shown = with_keys(
        text,
        Keys {
            preferences: &Preferences::default(),
            on_pad: false,
        },
    );
    shown
        .split('{')
        .skip(1)
        .find_map(|rest| Some(format!("{{{}}}", rest.split_once('}')?.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_names_the_keys_of_the_device_in_use_and_leaves_other_braces_alone() {
        let said = |on_pad| {
            with_keys(
                "{move}, {jump} {x} {",
                Keys {
                    preferences: &Preferences::default(),
                    on_pad,
                },
            )
        };
        assert_eq!(
            [said(false), said(true)],
            ["[WASD], [Space] {x} {", "[Left stick], [A] {x} {"]
        );
        assert_eq!(
            ["{move} {jmup}", "{jump} {"].map(stray_braces),
            [Some("{jmup}".into()), None]
        );
    }
}
