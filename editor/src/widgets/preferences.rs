//! The player's preferences, as the editor's Controls panel and the settings of `parapet play` show them.

use bevy_egui::egui::{self, Slider, Ui};
use parapet_runtime::profile::Profile;

use crate::palette::sentence;
use crate::play::Rebinding;
use crate::settings::preferences::{FIELD_OF_VIEW, SENSITIVITY, VOLUME};
use crate::settings::{Control, Preferences};

pub(crate) fn sound_and_view(
    ui: &mut Ui,
    chosen: &mut Preferences,
    profile: &Profile,
    is_standalone: bool,
) {
    let volume = |value| {
        let slider = Slider::new(value, VOLUME)
            .step_by(0.05)
            .custom_formatter(|share, _| format!("{:.0} %", share * 100.0));
        slider.custom_parser(|text| {
            text.trim_end_matches(['%', ' '])
                .parse::<f64>()
                .ok()
                .map(|percent| percent / 100.0)
        })
    };
    let sensitivity = |value| {
        Slider::new(value, SENSITIVITY)
            .logarithmic(true)
            .fixed_decimals(2)
            .suffix("×")
    };
    let usual = profile.camera.field_of_view;
    let shown = chosen.field_of_view.unwrap_or(usual);
    let mut angle = shown;
    ui.spacing_mut().slider_width = (ui.available_width() - 175.0).max(40.0);
    egui::Grid::new("sound and view").show(ui, |ui| {
        let lens = Slider::new(&mut angle, FIELD_OF_VIEW).clamping(egui::SliderClamping::Edits);
        for (name, slider) in [
            ("Volume", volume(&mut chosen.volume)),
            ("Move sounds", volume(&mut chosen.movement_volume)),
            ("Course sounds", volume(&mut chosen.signal_volume)),
            ("Mouse speed", sensitivity(&mut chosen.mouse_sensitivity)),
            ("Stick speed", sensitivity(&mut chosen.stick_sensitivity)),
            ("Field of view", lens.fixed_decimals(0).suffix("°")),
        ] {
            ui.label(name);
            ui.add(slider.clamping(egui::SliderClamping::Edits));
            ui.end_row();
        }
    });
    if angle != shown {
        chosen.field_of_view = Some(angle).filter(|angle| *angle != usual);
    }
    ui.add_space(6.0);
    ui.checkbox(&mut chosen.invert_look, "Invert looking up and down");
    ui.checkbox(&mut chosen.less_motion, "Less camera motion")
        .on_hover_text("The view doesn't roll, widen or turn by itself.");
    ui.checkbox(&mut chosen.first_person, "First person");
    ui.checkbox(&mut chosen.ghost, "Ghost of the best run");
    if is_standalone {
        ui.checkbox(&mut chosen.tints, "Tint cover, walls and ledges");
    }
}

pub(crate) fn controls(ui: &mut Ui, chosen: &mut Preferences, rebinding: &mut Rebinding) {
    let width = ((ui.available_width() - 85.0) / 2.0).max(60.0);
    egui::Grid::new("controls")
        .spacing([5.0, 3.0])
        .show(ui, |ui| {
            ["", "Keyboard", "Gamepad"]
                .into_iter()
                .for_each(|title| _ = ui.weak(title));
            ui.end_row();
            for control in Control::all() {
                let bound = chosen.bound(control);
                ui.label(sentence(control.name()));
                for (is_pad, name) in [(false, chosen.key_name(control)), (true, bound.pad_name())]
                {
                    let button = egui::Button::new(name)
                        .truncate()
                        .min_size(egui::vec2(width, 0.0));
                    if ui
                        .add_enabled(!is_pad || bound.pad.is_some(), button)
                        .clicked()
                    {
                        rebinding.asked = Some((control, is_pad));
                    }
                }
                ui.end_row();
            }
        });
    if ui
        .add_enabled(
            !chosen.bindings.is_empty(),
            egui::Button::new("Restore the default controls"),
        )
        .clicked()
    {
        chosen.bindings.clear();
    }
    if let Some((control, is_pad)) = rebinding.asked {
        let frame = egui::Frame::popup(ui.style())
            .inner_margin(18)
            .stroke((2.0, super::theme::CHANGED));
        egui::Modal::new("rebinding".into())
            .frame(frame)
            .backdrop_color(egui::Color32::from_black_alpha(170))
            .show(ui.ctx(), |ui| {
                ui.heading(sentence(control.name()));
                ui.label(if is_pad {
                    "Press a gamepad button."
                } else {
                    "Press a key or a mouse button."
                });
                ui.weak("If another control has it, the two swap. Esc cancels.");
            });
    }
}
