//! The Arrange menu: tools, snapping, and moving things about.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Key, Modifiers};

use super::action::{SHIFT_COMMAND, editing, on_selection, on_unlocked};
use super::align::{self, AlignActions};
use super::edit::on_document;
use super::menu::{ActionId, KeysColumn, MenuBuilder};
use crate::document::Document;
use crate::icons;
use crate::notices::Notices;
use crate::settings::Settings;
use crate::tools::{self, Cursor, Held, ToolMenu, Toolbox};

/// In metres. It is also the step of a nudge with the grid off.
const FINEST_GRID: f32 = 0.01;
/// The grids that the keys step through, in metres.
const GRIDS: [f32; 8] = [FINEST_GRID, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub(crate) struct ArrangeActions {
    pub snap_to_surfaces: ActionId,
    pub snap_to_vertices: ActionId,
    /// Along X, Y and Z.
    pub align: [AlignActions; 3],
}

pub(super) fn declare(menu: &mut MenuBuilder) -> ArrangeActions {
    menu.begin("Arrange", KeysColumn::Tools);
    menu.add_tools(ToolMenu::Arrange);

    menu.separator();
    menu.add(editing("Finer grid", finer_grid).key(Key::OpenBracket));
    menu.add(editing("Coarser grid", coarser_grid).key(Key::CloseBracket));
    let snap_to_surfaces = menu.add(
        editing("Snap to surfaces", switch_snap_to_surfaces)
            .icon(icons::ARROW_LINE_DOWN)
            .help("What you drag rests on the surface under the mouse.")
            .key(Key::U)
            .on_if(|settings: &Settings| settings.snap_to_surface),
    );
    let snap_to_vertices = menu.add(
        editing("Snap to vertices", switch_snap_to_vertices)
            .icon(icons::MAGNET)
            .help("Points cling to corners, edges and faces.")
            .chord(Modifiers::SHIFT, Key::U)
            .on_if(|settings: &Settings| settings.snap_to_vertices),
    );

    menu.separator();
    declare_pivot(menu);
    let align = align::declare(menu);
    declare_moves(menu);
    declare_cuts(menu);
    menu.separator();
    declare_groups_and_locks(menu);
    ArrangeActions {
        snap_to_surfaces,
        snap_to_vertices,
        align,
    }
}

fn declare_pivot(menu: &mut MenuBuilder) {
    let take_up = |mut toolbox: ResMut<Toolbox>| toolbox.interrupt_with(&tools::PIVOT);
    menu.add(
        on_unlocked(tools::PIVOT.name, take_up)
            .chord(Modifiers::SHIFT, Key::P)
            .on_if(|toolbox: &Toolbox| toolbox.is_in_hand(&tools::PIVOT)),
    );
    let reset = on_document(|document| document.move_pivot(None));
    menu.add(
        editing("Reset the pivot", reset)
            .only_if(|document: &Document| document.moved_pivot().is_some()),
    );
}

fn declare_moves(menu: &mut MenuBuilder) {
    menu.add(
        editing("Turn by 90°", quarter_turn)
            .icon(icons::ARROW_CLOCKWISE)
            .in_context_menu()
            .key(Key::T)
            .only_if_world(can_turn),
    );
    let mirror_x = on_document(|document| document.mirror(Vec3::X));
    menu.add(
        on_unlocked("Mirror along X", mirror_x)
            .icon(icons::FLIP_HORIZONTAL)
            .chord(Modifiers::SHIFT, Key::X),
    );
    let mirror_z = on_document(|document| document.mirror(Vec3::Z));
    menu.add(
        on_unlocked("Mirror along Z", mirror_z)
            .icon(icons::FLIP_VERTICAL)
            .chord(Modifiers::SHIFT, Key::Z),
    );
    menu.add(
        on_unlocked("Drop to the floor", drop_to_floor)
            .icon(icons::ARROW_FAT_LINE_DOWN)
            .in_context_menu()
            .key(Key::End),
    );
    menu.submenu("Nudge", declare_nudges);
}

fn declare_nudges(menu: &mut MenuBuilder) {
    menu.add(on_unlocked("Nudge left", nudge(Vec3::NEG_X)).key(Key::ArrowLeft));
    menu.add(on_unlocked("Nudge right", nudge(Vec3::X)).key(Key::ArrowRight));
    menu.add(on_unlocked("Nudge away", nudge(Vec3::NEG_Z)).key(Key::ArrowUp));
    menu.add(on_unlocked("Nudge nearer", nudge(Vec3::Z)).key(Key::ArrowDown));
    menu.add(on_unlocked("Nudge up", nudge(Vec3::Y)).chord(Modifiers::SHIFT, Key::ArrowUp));
    menu.add(on_unlocked("Nudge down", nudge(Vec3::NEG_Y)).chord(Modifiers::SHIFT, Key::ArrowDown));
}

fn declare_cuts(menu: &mut MenuBuilder) {
    menu.add(on_unlocked("Switch cut", switch_cut));
    menu.add(on_unlocked("Cut through the wall", cut_through_walls));
}

fn declare_groups_and_locks(menu: &mut MenuBuilder) {
    menu.add(
        on_selection("Group", on_document(Document::group))
            .icon(icons::FOLDER_PLUS)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::G),
    );
    menu.add(
        editing("Ungroup", on_document(Document::ungroup))
            .only_if(has_group_selected)
            .icon(icons::FOLDER_MINUS)
            .in_context_menu()
            .chord(SHIFT_COMMAND, Key::G),
    );
    menu.add(
        on_selection("Hide", hide)
            .icon(icons::EYE_SLASH)
            .in_context_menu()
            .key(Key::H),
    );
    menu.add(
        editing("Show all", on_document(Document::show_all))
            .icon(icons::EYE)
            .chord(Modifiers::SHIFT, Key::H),
    );
    menu.add(
        on_unlocked("Lock", on_document(Document::lock))
            .icon(icons::LOCK_SIMPLE)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::L),
    );
    menu.add(
        editing("Unlock all", on_document(Document::unlock_all))
            .icon(icons::LOCK_SIMPLE_OPEN)
            .chord(SHIFT_COMMAND, Key::L),
    );
}

fn finer_grid(mut settings: ResMut<Settings>) {
    if let Some(grid) = GRIDS.into_iter().rfind(|grid| *grid < settings.snap) {
        settings.snap = grid;
    }
}

fn coarser_grid(mut settings: ResMut<Settings>) {
    if let Some(grid) = GRIDS.into_iter().find(|grid| *grid > settings.snap) {
        settings.snap = grid;
    }
}

fn switch_snap_to_surfaces(mut settings: ResMut<Settings>) {
    settings.snap_to_surface = !settings.snap_to_surface;
}

fn switch_snap_to_vertices(mut settings: ResMut<Settings>) {
    settings.snap_to_vertices = !settings.snap_to_vertices;
}

fn can_turn(world: &World) -> bool {
    let is_placing = world.resource::<Toolbox>().is_in_hand(&tools::PLACE);
    is_placing || world.resource::<Document>().can_change()
}

/// Turns what is being placed, or else the selection.
fn quarter_turn(toolbox: Res<Toolbox>, mut held: ResMut<Held>, mut document: ResMut<Document>) {
    match &mut held.stamp {
        Some(stamp) if toolbox.is_in_hand(&tools::PLACE) => stamp.turn_by_a_quarter(),
        _ => document.turn(90.0),
    }
}

fn drop_to_floor(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    if !document.drop_to_floor() {
        notices.show_remark("There is nothing under the selection.");
    }
}

fn switch_cut(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    if document.selected_blocks().is_empty() {
        notices.show_remark("Only a block can be a cut.");
    }
    document.switch_cut();
}

fn cut_through_walls(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    if tools::cut_through_walls(&mut document) == 0 {
        notices.show_remark("Nothing that is selected is an upright cut in a wall.");
    }
}

fn hide(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    document.hide();
    notices.show_remark(
        "What is hidden is left out of tints and play too. To only look inside, C cuts a section.",
    );
}

/// A system that moves by one step of the grid, along the axis nearest to a direction of the view.
fn nudge(direction: Vec3) -> impl Fn(ResMut<Document>, Res<Cursor>, Res<Settings>) {
    move |mut document, cursor, settings| {
        let view_right = cursor.active_camera().map_or(Dir3::X, |it| it.eye.right());
        let right = Vec3::AXES[view_right.abs().max_position()] * view_right.signum();
        let nearer = right.cross(Vec3::Y);
        let in_world = right * direction.x + Vec3::Y * direction.y + nearer * direction.z;
        let step = in_world * settings.snap.max(FINEST_GRID);
        document.transform("nudging", Affine3A::from_translation(step));
    }
}

fn has_group_selected(document: &Document) -> bool {
    let targets = document.selection().iter();
    let mut objects = targets.filter_map(|target| document.level().objects.get(&target.object));
    objects.any(|object| object.group.is_some())
}
