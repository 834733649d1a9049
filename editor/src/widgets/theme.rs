//! A calm dark look.

use bevy_egui::egui::{self, Color32, CornerRadius, Stroke};

pub(crate) const BAR: Color32 = Color32::from_rgb(25, 27, 32);
pub(crate) const PANEL: Color32 = Color32::from_rgb(34, 37, 44);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(58, 104, 176);
/// A value that is not its default.
pub(crate) const CHANGED: Color32 = Color32::from_rgb(125, 180, 255);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 110, 100);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 190, 90);

pub(crate) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // So that a number which was being typed is in before the click selects something else.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    context.all_styles_mut(|style| {
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (
            visuals.panel_fill,
            visuals.window_fill,
            visuals.extreme_bg_color,
        ) = (PANEL, PANEL, BAR);
        visuals.selection = egui::style::Selection {
            bg_fill: ACCENT,
            stroke: Stroke::new(1.0, Color32::WHITE),
        };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 56, 66);
        widgets.inactive.fg_stroke.color = Color32::from_gray(218);
        for (widget, fill) in [
            (&mut widgets.inactive, 0),
            (&mut widgets.hovered, 16),
            (&mut widgets.active, 28),
            (&mut widgets.open, 10),
        ] {
            let fill = Color32::from_rgb(50 + fill, 54 + fill, 64 + fill);
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) =
                (fill, fill, CornerRadius::same(4));
        }
    });
}

/// A wide button with a title, and a quieter line under it.
pub(crate) fn entry(title: &str, about: &str, width: f32) -> impl egui::Widget {
    move |ui: &mut egui::Ui| {
        let button = ui.add_sized([width, 44.0], egui::Button::new(""));
        let (room, painter) = (
            button.rect.shrink2(egui::vec2(10.0, 5.0)),
            ui.painter_at(button.rect.shrink(4.0)),
        );
        painter.text(
            room.left_top(),
            egui::Align2::LEFT_TOP,
            title,
            egui::FontId::proportional(15.0),
            Color32::WHITE,
        );
        let quiet = Color32::from_gray(175);
        painter.text(
            room.left_bottom(),
            egui::Align2::LEFT_BOTTOM,
            about,
            egui::FontId::proportional(12.0),
            quiet,
        );
        button
    }
}

/// Two columns of one width, with `gutter` points between them.
pub(crate) fn two_columns<R>(
    ui: &mut egui::Ui,
    gutter: f32,
    show: impl FnOnce(&mut egui::Ui, &mut egui::Ui) -> R,
) -> R {
    let usual = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, gutter);
    ui.columns_const(|columns: &mut [egui::Ui; 2]| {
        let [mut left, mut right] = columns.each_mut().map(|column| {
            column.spacing_mut().item_spacing.x = usual;
            column
                .new_child(egui::UiBuilder::new().layout(egui::Layout::top_down(egui::Align::Min)))
        });
        let result = show(&mut left, &mut right);
        columns
            .iter_mut()
            .zip([left, right])
            .for_each(|(column, own)| column.expand_to_include_rect(own.min_rect()));
        result
    })
}

pub(crate) fn bar() -> egui::Frame {
    egui::Frame::new()
        .fill(BAR)
        .inner_margin(egui::Margin::symmetric(8, 5))
}

pub(crate) fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    (
        dock.tab_bar.bg_fill,
        dock.tab_bar.hline_color,
        dock.tab_bar.corner_radius,
    ) = (BAR, BAR, CornerRadius::ZERO);
    (
        dock.separator.color_idle,
        dock.separator.width,
        dock.separator.extra,
    ) = (BAR, 3.0, 120.0);
    (dock.tab.tab_body.stroke, dock.tab.tab_body.corner_radius) =
        (Stroke::NONE, CornerRadius::ZERO);
    dock.tab.tab_body.inner_margin = egui::Margin::same(8);
    (dock.tab.inactive.bg_fill, dock.tab.inactive.text_color) = (BAR, Color32::from_gray(150));
    for tab in [
        &mut dock.tab.active,
        &mut dock.tab.inactive,
        &mut dock.tab.focused,
        &mut dock.tab.hovered,
    ] {
        tab.outline_color = BAR;
    }
    dock
}
