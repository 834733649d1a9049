//! A calm dark look. Sizes are in points.

use bevy_egui::egui::style::{Selection, WidgetVisuals};
use bevy_egui::egui::{self, Align2, Color32, CornerRadius, FontId, Stroke, Ui};

pub(crate) use crate::colors::{CHANGED, ERROR, WARNING};

pub(crate) const BAR: Color32 = Color32::from_rgb(17, 20, 27);
pub(crate) const PANEL: Color32 = Color32::from_rgb(28, 32, 42);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(52, 98, 190);

const ENTRY_HEIGHT: f32 = 44.0;
/// A docked panel can't be dragged smaller than this.
const LEAST_PANEL_SIZE: f32 = 120.0;

/// Of a box that floats over the window, in points.
pub(crate) const POPUP_WIDTH: f32 = 460.0;

/// Gives all of a context's windows the look.
pub(crate) fn apply(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    // So that a number which was being typed is in before the click selects something else.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    context.all_styles_mut(|style| {
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        set_colors(&mut style.visuals);
    });
}

fn set_colors(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = BAR;
    visuals.weak_text_color = Some(Color32::from_rgb(138, 147, 166));
    visuals.selection = Selection {
        bg_fill: ACCENT,
        stroke: Stroke::new(1.0, Color32::WHITE),
    };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = Color32::from_rgb(206, 212, 224);
    widgets.noninteractive.bg_stroke.color = Color32::from_rgb(46, 52, 66);
    widgets.inactive.fg_stroke.color = Color32::from_rgb(222, 227, 237);
    set_fill(&mut widgets.inactive, Color32::from_rgb(43, 49, 63));
    set_fill(&mut widgets.open, Color32::from_rgb(53, 60, 77));
    set_fill(&mut widgets.hovered, Color32::from_rgb(60, 68, 88));
    set_fill(&mut widgets.active, Color32::from_rgb(72, 82, 105));
}

fn set_fill(widget: &mut WidgetVisuals, fill: Color32) {
    widget.bg_fill = fill;
    widget.weak_bg_fill = fill;
    widget.corner_radius = CornerRadius::same(4);
}

/// A wide button with a title, and a quieter line under it.
pub(crate) fn entry(title: &str, about: &str, width: f32) -> impl egui::Widget {
    move |ui: &mut Ui| {
        let button = ui.add_sized([width, ENTRY_HEIGHT], egui::Button::new(""));
        paint_caption(ui, button.rect.shrink2(egui::vec2(10.0, 5.0)), title, about);
        button
    }
}

/// A title at the top of a rectangle, and a quieter line at its foot. Each is cut short to fit.
pub(crate) fn paint_caption(ui: &Ui, rect: egui::Rect, title: &str, about: &str) {
    let lines = [
        (title, 14.0, Color32::WHITE, Align2::LEFT_TOP),
        (
            about,
            11.5,
            Color32::from_rgb(160, 169, 187),
            Align2::LEFT_BOTTOM,
        ),
    ];
    for (text, size, color, anchor) in lines {
        let font = FontId::proportional(size);
        let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
        let line = ui.painter().layout_job(job);
        let place = anchor.align_size_within_rect(line.size(), rect);
        ui.painter().galley(place.min, line, color);
    }
}

/// Two columns of one width, with `gutter` points between them.
pub(crate) fn two_columns<R>(
    ui: &mut Ui,
    gutter: f32,
    show: impl FnOnce(&mut Ui, &mut Ui) -> R,
) -> R {
    // egui puts its spacing between columns, so the gutter stands in for that outside them.
    let usual_spacing = ui.spacing().item_spacing.x;
    ui.spacing_mut().item_spacing.x = gutter;
    ui.columns_const(|[left_column, right_column]: &mut [Ui; 2]| {
        let mut left = unjustified(left_column, usual_spacing);
        let mut right = unjustified(right_column, usual_spacing);
        let result = show(&mut left, &mut right);
        left_column.expand_to_include_rect(left.min_rect());
        right_column.expand_to_include_rect(right.min_rect());
        result
    })
}

/// A child of a column in which widgets keep their own width, and don't stretch to fill it.
fn unjustified(column: &mut Ui, spacing: f32) -> Ui {
    column.spacing_mut().item_spacing.x = spacing;
    let layout = egui::Layout::top_down(egui::Align::Min);
    column.new_child(egui::UiBuilder::new().layout(layout))
}

/// The frame of the toolbar, the status line and the bars over the viewport.
pub(crate) fn bar() -> egui::Frame {
    egui::Frame::new()
        .fill(BAR)
        .inner_margin(egui::Margin::symmetric(8, 5))
}

/// The frame of a box that floats over the picture.
pub(crate) fn card() -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, Color32::from_rgb(58, 66, 84)))
        .corner_radius(10)
        .inner_margin(14)
}

/// The look of the docked panels and their tabs.
pub(crate) fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.tab_bar.bg_fill = BAR;
    dock.tab_bar.hline_color = BAR;
    dock.tab_bar.corner_radius = CornerRadius::ZERO;

    dock.separator.color_idle = BAR;
    dock.separator.width = 3.0;
    dock.separator.extra = LEAST_PANEL_SIZE;

    let tab = &mut dock.tab;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    tab.tab_body.inner_margin = egui::Margin::same(8);
    tab.active.bg_fill = PANEL;
    tab.focused.bg_fill = PANEL;
    tab.inactive.bg_fill = BAR;
    tab.inactive.text_color = Color32::from_gray(150);
    tab.active.outline_color = BAR;
    tab.inactive.outline_color = BAR;
    tab.focused.outline_color = BAR;
    tab.hovered.outline_color = BAR;
    dock
}
