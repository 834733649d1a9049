//! Laying out the viewport's one or two panes, and deciding which has the mouse.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::document::Document;
use crate::one_shot::{run, run_with};
use crate::settings::{PLAN_SHARES, Settings};
use crate::tools::{Cursor, PaneView};
use crate::viewport::{Canvas, Pane, Plan, Viewport, Views};
use crate::widgets::theme;
use crate::widgets::window::PictureArea;

/// Between the panes, in points. It is wide enough to be dragged.
const GAP: f32 = 5.0;

/// The editor's panes in one frame.
pub(super) struct Panes {
    /// The one that has the mouse, or that had it last.
    pub active: PaneView,
    pub other: Option<PaneView>,
}

impl Panes {
    /// Fills a rectangle with the pictures.
    pub fn show(ui: &Ui, rect: egui::Rect, world: &mut World) -> Option<Self> {
        let pictures: Vec<(Pane, PictureArea)> = run_with(world, show_pictures, (ui, rect));
        run(world, frame_new_plan);
        run_with(world, sense_mouse, (ui, pictures))
    }

    pub fn iter(&self) -> impl Iterator<Item = &PaneView> {
        std::iter::once(&self.active).chain(&self.other)
    }

    pub fn main(&self) -> &PaneView {
        let main = self.iter().find(|view| view.pane == Pane::Main);
        main.unwrap_or(&self.active)
    }
}

fn show_pictures(
    (InRef(ui), In(whole)): (InRef<Ui>, In<egui::Rect>),
    mut settings: ResMut<Settings>,
    mut viewport: ResMut<Viewport>,
    mut plan: ResMut<Plan>,
) -> Vec<(Pane, PictureArea)> {
    let mut pictures = Vec::new();
    let mut main_rect = whole;
    if settings.split_view {
        let (plan_rect, rest) = whole.split_left_right_at_fraction(settings.plan_share);
        main_rect = rest.with_min_x((rest.left() + GAP).min(rest.right()));
        let gap = rest.with_max_x(main_rect.left());
        if let Some(share) = show_divider(ui, gap, whole) {
            settings.plan_share = share;
        }
        let picture = PictureArea::new(ui, plan_rect);
        plan.corner = picture.pixels.min;
        plan.size = Some(picture.pixels.size());
        pictures.push((Pane::Plan, picture));
    }
    let picture = PictureArea::of_viewport(ui, main_rect, &mut viewport);
    pictures.push((Pane::Main, picture));
    pictures
}

/// While it is dragged, returns the share of the width that the plan should have.
fn show_divider(ui: &Ui, gap: egui::Rect, whole: egui::Rect) -> Option<f32> {
    let response = ui.interact(gap, ui.id().with("divider"), egui::Sense::DRAG);
    let mut color = theme::PANEL;
    if response.hovered() || response.dragged() {
        color = ui.visuals().selection.bg_fill;
        ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
    }
    ui.painter().rect_filled(gap, 0.0, color);

    let pointer = response.interact_pointer_pos()?;
    let plan_width = pointer.x - GAP / 2.0 - whole.left();
    let share = plan_width / whole.width().max(1.0);
    Some(share.clamp(*PLAN_SHARES.start(), *PLAN_SHARES.end()))
}

fn frame_new_plan(document: Res<Document>, mut plan: ResMut<Plan>) {
    if !plan.is_framed {
        plan.frame_level(document.world());
    }
}

fn sense_mouse(
    (InRef(ui), In(pictures)): (InRef<Ui>, In<Vec<(Pane, PictureArea)>>),
    views: Views,
    cursor: Res<Cursor>,
) -> Option<Panes> {
    let mut panes = Vec::new();
    for (pane, PictureArea { painter, area, .. }) in pictures {
        let sense = egui::Sense::CLICK | egui::Sense::DRAG;
        let response = ui.interact(painter.clip_rect(), ui.id().with(pane), sense);
        let camera = views.camera(pane, area);
        panes.push(PaneView {
            pane,
            response,
            canvas: Canvas { painter, camera },
        });
    }
    // A drag stays in the pane where it began.
    panes.sort_by_key(|view| {
        let response = &view.response;
        let is_held = response.is_pointer_button_down_on() || response.drag_stopped();
        let was_active = view.pane == cursor.pane;
        (is_held, response.contains_pointer(), was_active)
    });
    Some(Panes {
        active: panes.pop()?,
        other: panes.pop(),
    })
}
