//! A calm dark look.

use bevy_egui::egui::{self, Color32, CornerRadius, Stroke};

pub(super) const BAR: Color32 = Color32::from_rgb(25, 27, 32);
pub(super) const PANEL: Color32 = Color32::from_rgb(34, 37, 44);
pub(super) const ACCENT: Color32 = Color32::from_rgb(58, 104, 176);
/// A value that is not its default.
pub(super) const CHANGED: Color32 = Color32::from_rgb(125, 180, 255);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 110, 100);
pub(super) const WARNING: Color32 = Color32::from_rgb(255, 190, 90);

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // So that a number which was being typed is in before the click selects something else.
    context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    context.all_styles_mut(|style| {
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BAR);
        visuals.selection = egui::style::Selection { bg_fill: ACCENT, stroke: Stroke::new(1.0, Color32::WHITE) };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 56, 66);
        widgets.inactive.fg_stroke.color = Color32::from_gray(218);
        for (widget, fill) in
            [(&mut widgets.inactive, 0), (&mut widgets.hovered, 16), (&mut widgets.active, 28), (&mut widgets.open, 10)]
        {
            let fill = Color32::from_rgb(50 + fill, 54 + fill, 64 + fill);
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, CornerRadius::same(4));
        }
    });
}

pub(super) fn bar() -> egui::Frame {
    egui::Frame::new().fill(BAR).inner_margin(egui::Margin::symmetric(8, 5))
}

pub(super) fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.corner_radius) = (BAR, BAR, CornerRadius::ZERO);
    (dock.separator.color_idle, dock.separator.width, dock.separator.extra) = (BAR, 3.0, 120.0);
    (dock.tab.tab_body.stroke, dock.tab.tab_body.corner_radius) = (Stroke::NONE, CornerRadius::ZERO);
    dock.tab.tab_body.inner_margin = egui::Margin::same(8);
    (dock.tab.inactive.bg_fill, dock.tab.inactive.text_color) = (BAR, Color32::from_gray(150));
    for tab in [&mut dock.tab.active, &mut dock.tab.inactive, &mut dock.tab.focused, &mut dock.tab.hovered] {
        tab.outline_color = BAR;
    }
    dock
}
