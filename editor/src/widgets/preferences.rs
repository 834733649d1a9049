//! The player's preferences, for the editor's Controls panel and the settings of `parapet play`.

use bevy_egui::egui::{self, Button, Color32, Slider, SliderClamping, Ui};
use parapet_runtime::profile::Profile;

use super::theme;
use crate::play::{BindingRequest, Device, Rebinding};
use crate::settings::preferences::{FIELD_OF_VIEW, SENSITIVITY, VOLUME};
use crate::settings::{Control, Preferences};
use crate::text::sentence;

/// In points: what a slider leaves of the width for its name and its number, and its least width.
const BESIDE_SLIDER: f32 = 175.0;
const LEAST_SLIDER_WIDTH: f32 = 40.0;
/// In points: what two bindings leave of the width for their control's name, and their least width.
const BESIDE_BINDINGS: f32 = 85.0;
const LEAST_BINDING_WIDTH: f32 = 60.0;

/// All but the bindings. `is_standalone` adds the switch for tints, which the editor has elsewhere.
pub(crate) fn sound_and_view(
    ui: &mut Ui,
    preferences: &mut Preferences,
    profile: &Profile,
    is_standalone: bool,
) {
    let slider_width = ui.available_width() - BESIDE_SLIDER;
    ui.spacing_mut().slider_width = slider_width.max(LEAST_SLIDER_WIDTH);
    egui::Grid::new("sound and view").show(ui, |ui| {
        volume_row(ui, "Volume", &mut preferences.volume);
        volume_row(ui, "Move sounds", &mut preferences.movement_volume);
        volume_row(ui, "Course sounds", &mut preferences.signal_volume);
        sensitivity_row(ui, "Mouse speed", &mut preferences.mouse_sensitivity);
        sensitivity_row(ui, "Stick speed", &mut preferences.stick_sensitivity);
        field_of_view_row(ui, &mut preferences.field_of_view, profile);
    });
    ui.add_space(6.0);
    ui.checkbox(&mut preferences.invert_look, "Invert looking up and down");
    ui.checkbox(&mut preferences.less_motion, "Less camera motion")
        .on_hover_text("The view doesn't roll, widen or turn by itself.");
    ui.checkbox(&mut preferences.first_person, "First person");
    ui.checkbox(
        &mut preferences.first_person_in_cover,
        "First person in cover",
    );
    ui.checkbox(&mut preferences.ghost, "Ghost of the best run");
    ui.checkbox(&mut preferences.opponents, "Opponents")
        .on_hover_text("Threats and other teams' starts become bots that fight you.");
    if is_standalone {
        ui.checkbox(&mut preferences.tints, "Tint cover, walls and ledges");
    }
}

fn slider_row(ui: &mut Ui, name: &str, slider: Slider) {
    ui.label(name);
    ui.add(slider.clamping(SliderClamping::Edits));
    ui.end_row();
}

fn volume_row(ui: &mut Ui, name: &str, volume: &mut f32) {
    let slider = Slider::new(volume, VOLUME)
        .step_by(0.05)
        .custom_formatter(|share, _| format!("{:.0} %", share * 100.0))
        .custom_parser(parse_percentage);
    slider_row(ui, name, slider);
}

fn parse_percentage(text: &str) -> Option<f64> {
    let percent: f64 = text.trim_end_matches(['%', ' ']).parse().ok()?;
    Some(percent / 100.0)
}

fn sensitivity_row(ui: &mut Ui, name: &str, sensitivity: &mut f32) {
    let slider = Slider::new(sensitivity, SENSITIVITY)
        .logarithmic(true)
        .fixed_decimals(2)
        .suffix("×");
    slider_row(ui, name, slider);
}

/// Choosing the profile's own angle clears the preference, so that it follows the profile again.
fn field_of_view_row(ui: &mut Ui, preference: &mut Option<f32>, profile: &Profile) {
    let usual = profile.camera.field_of_view;
    let before = preference.unwrap_or(usual);
    let mut angle = before;
    let slider = Slider::new(&mut angle, FIELD_OF_VIEW)
        .fixed_decimals(0)
        .suffix("°");
    slider_row(ui, "Field of view", slider);
    if angle != before {
        *preference = (angle != usual).then_some(angle);
    }
}

/// The table of bindings. A click on one asks for a new key or button.
pub(crate) fn controls(ui: &mut Ui, preferences: &mut Preferences, rebinding: &mut Rebinding) {
    let width = ((ui.available_width() - BESIDE_BINDINGS) / 2.0).max(LEAST_BINDING_WIDTH);
    let grid = egui::Grid::new("controls").spacing([5.0, 3.0]);
    grid.show(ui, |ui| {
        for title in ["", "Keyboard", "Gamepad"] {
            ui.weak(title);
        }
        ui.end_row();
        for control in Control::all() {
            if let Some(device) = binding_row(ui, control, preferences, width) {
                rebinding.asked = Some(BindingRequest { control, device });
            }
        }
    });

    let has_changes = !preferences.bindings.is_empty();
    let restore = Button::new("Restore the default controls");
    if ui.add_enabled(has_changes, restore).clicked() {
        preferences.bindings.clear();
    }
    if let Some(request) = rebinding.asked {
        binding_prompt(ui, request);
    }
}

/// Returns the device whose binding was clicked.
fn binding_row(
    ui: &mut Ui,
    control: Control,
    preferences: &Preferences,
    width: f32,
) -> Option<Device> {
    let bound = preferences.bound(control);
    ui.label(sentence(control.name()));
    let key = ui.add(binding_button(preferences.key_name(control), width));
    // Walking has no gamepad button, since it is always the left stick's.
    let pad = ui.add_enabled(bound.pad.is_some(), binding_button(bound.pad_name(), width));
    ui.end_row();
    if key.clicked() {
        Some(Device::KeyboardAndMouse)
    } else if pad.clicked() {
        Some(Device::Gamepad)
    } else {
        None
    }
}

fn binding_button(name: String, width: f32) -> Button<'static> {
    Button::new(name)
        .truncate()
        .min_size(egui::vec2(width, 0.0))
}

fn binding_prompt(ui: &Ui, request: BindingRequest) {
    let instruction = match request.device {
        Device::KeyboardAndMouse => "Press a key or a mouse button.",
        Device::Gamepad => "Press a gamepad button.",
    };
    let frame = egui::Frame::popup(ui.style())
        .inner_margin(18)
        .stroke((2.0, theme::CHANGED));
    let modal = egui::Modal::new("rebinding".into())
        .frame(frame)
        .backdrop_color(Color32::from_black_alpha(170));
    modal.show(ui.ctx(), |ui| {
        ui.heading(sentence(request.control.name()));
        ui.label(instruction);
        ui.weak("If another control has it, the two swap. Esc cancels.");
    });
}
