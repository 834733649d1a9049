//! The section of the Profile panel that chooses the character's model and its clips.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Query, Res, ResMut};
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use parapet_runtime::plugin::RiggedFigure;
use parapet_runtime::plugin::figures::Casting;
use parapet_runtime::profile::{ClipRole, Figure, Profile};

use crate::dialogs::{Dialogs, Purpose};
use crate::icons;
use crate::play::Play;
use crate::text::sentence;
use crate::widgets::theme;

/// The room for the name of a posture, in points.
const LABEL_WIDTH: f32 = 84.0;

#[derive(SystemParam)]
pub(super) struct FigureSection<'w, 's> {
    shown: Query<'w, 's, &'static RiggedFigure>,
    play: Res<'w, Play>,
}

impl FigureSection<'_, '_> {
    pub fn show(&self, ui: &mut Ui, commands: &mut Commands, profile: &mut Profile) {
        egui::CollapsingHeader::new("Figure").show_unindented(ui, |ui| {
            ui.horizontal(|ui| show_file(ui, commands, profile));
            if let Some(figure) = &mut profile.figure {
                self.show_model(ui, Arc::make_mut(figure));
            }
        });
    }

    fn show_model(&self, ui: &mut Ui, figure: &mut Figure) {
        for fault in &self.play.figure_faults {
            ui.colored_label(theme::WARNING, fault);
        }
        row(ui, "Yaw", |ui| {
            let yaw = egui::DragValue::new(&mut figure.yaw).range(-180.0..=180.0);
            ui.add(yaw.clamp_existing_to_range(false).suffix("°"))
                .on_hover_text("Turns a model that doesn't face +Z.");
        });
        row(ui, "Scale", |ui| show_scale(ui, &mut figure.scale));

        let path = figure.path();
        let Some(rigged) = self.shown.iter().find(|it| it.figure.path() == path) else {
            ui.weak("Place a start, or play, to see the model and its clips.");
            return;
        };
        let Some(casting) = rigged.casting() else {
            if rigged.is_loading() {
                ui.weak("Loading…");
            }
            return;
        };
        for role in ClipRole::all() {
            row(ui, &sentence(role.name()), |ui| {
                show_clip(ui, figure, casting, role)
            });
        }
    }
}

fn row(ui: &mut Ui, label: &str, show_value: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.add_space(ui.spacing().indent);
        let width = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        show_value(ui);
    });
}

fn show_file(ui: &mut Ui, commands: &mut Commands, profile: &mut Profile) {
    ui.add_space(ui.spacing().indent);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let remove = ui.add_enabled(profile.figure.is_some(), egui::Button::new(icons::X));
        if remove
            .on_hover_text("Go back to the built-in figure")
            .clicked()
        {
            profile.figure = None;
        }
        if ui
            .button("Choose…")
            .on_hover_text("A rigged .glb or .gltf")
            .clicked()
        {
            commands.run_system_cached(|mut dialogs: ResMut<Dialogs>| dialogs.ask(Purpose::Figure));
        }
        let path = profile.figure.as_ref().map(|figure| figure.path());
        let name = path.as_ref().and_then(|path| path.file_name());
        let name = name.map_or("Built in".into(), |name| name.to_string_lossy());
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(name).truncate());
        });
    });
}

fn show_scale(ui: &mut Ui, scale: &mut Option<f32>) {
    let mut fits = scale.is_none();
    let checkbox = ui.checkbox(&mut fits, "Fit");
    if checkbox
        .on_hover_text("Makes it as tall as the body.")
        .changed()
    {
        *scale = (!fits).then_some(1.0);
    }
    if let Some(scale) = scale {
        ui.add(
            egui::DragValue::new(scale)
                .speed(0.005)
                .range(Figure::SCALES),
        );
    }
}

/// A clip that the profile names stands out from a guess, and a stand-in is faint.
fn show_clip(ui: &mut Ui, figure: &mut Figure, casting: &Casting, role: ClipRole) {
    let mut chosen = figure.clips.get(&role).cloned();
    let used = casting
        .of(role)
        .map_or("None", |cast| &casting.clips[cast.clip]);
    let (text, tip) = match &chosen {
        Some(name) => (
            RichText::new(name).color(theme::CHANGED),
            "Named in the profile.",
        ),
        None if casting.has(role) => (RichText::new(used), "Guessed from its name."),
        None => (
            RichText::new(used).weak(),
            "No clip is named for this, so another stands in.",
        ),
    };
    let menu = egui::ComboBox::from_id_salt(role.name())
        .width(ui.available_width())
        .truncate()
        .selected_text(text);
    let menu = menu.show_ui(ui, |ui| {
        ui.selectable_value(&mut chosen, None, "Guess");
        for clip in &casting.clips {
            ui.selectable_value(&mut chosen, Some(clip.clone()), clip);
        }
    });
    menu.response.on_hover_text(tip);
    match chosen {
        Some(clip) => figure.clips.insert(role, clip),
        None => figure.clips.remove(&role),
    };
}
