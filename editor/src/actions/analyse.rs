//! The Analyse menu.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::action::{NewAction, always, editing};
use super::menu::{ActionId, KeysColumn, LabelledAction, MenuBuilder};
use crate::background::{Analysis, MEND_IMPORT, RouteQuery, Verification};
use crate::document::Document;
use crate::icons;
use crate::notices::Notices;
use crate::play::Playtests;
use crate::requests::{Panel, ShellRequest, ask_shell};
use crate::settings::{Floors, Settings};
use crate::tools::{Arcs, ToolMenu};

pub(crate) struct AnalyseActions {
    pub whole_course: ActionId,
    pub ghost: ActionId,
    pub clear: ActionId,
    pub reach: ActionId,
    pub exposure: ActionId,
    pub sight: ActionId,
    pub timing: ActionId,
    pub skirmish: ActionId,
    /// The maps of deaths, kills and traffic.
    pub heat_maps: [LabelledAction; 3],
    pub problems: ActionId,
    pub verify: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> AnalyseActions {
    menu.begin("Analyse", KeysColumn::Play);
    menu.add_tools(ToolMenu::Analyse);
    let whole_course = menu.add(
        editing("Route round the whole course", switch_whole_course)
            .on_if(|query: &RouteQuery| query.is_whole_course),
    );
    let ghost = menu.add(
        editing("Play the route as a ghost", switch_ghost)
            .only_if(|analysis: &Analysis| matches!(analysis.route, Some(Ok(_))))
            .on_if(|query: &RouteQuery| query.ghost_seconds.is_some()),
    );
    let clear = menu.add(editing("Clear the route and trails", clear).only_if_world(has_trails));

    menu.separator();
    let reach = menu.add(
        switch_floors("Reach", Floors::Reach)
            .icon(icons::FOOTPRINTS)
            .help("Shades each floor by whether the character can get there.")
            .key(Key::Num5),
    );
    let exposure = menu.add(
        switch_floors("Exposure", Floors::Exposure)
            .icon(icons::CROSSHAIR)
            .help("Shades floors and cover by what the threats see.")
            .key(Key::Num6),
    );
    let sight = menu.add(
        switch_floors("Sight", Floors::Sight)
            .icon(icons::EYE)
            .help("Shades all that is seen from the pointer, or from a marker that is selected."),
    );
    let timing = menu.add(
        switch_floors("Timing", Floors::Timing)
            .icon(icons::TIMER)
            .help("Draws the seconds from each team's starts, and the line where they meet."),
    );
    let skirmish = menu.add(
        editing("Skirmish", switch_skirmish)
            .icon(icons::SWORD)
            .help("Has bots of the teams fight, and again after each edit.")
            .key(Key::F9)
            .on_if(|settings: &Settings| settings.overlays.shows_skirmish()),
    );
    let heat_maps = menu.submenu("Skirmish maps", |menu| {
        let maps = [
            ("Deaths", "Map of deaths", Floors::Deaths),
            ("Kills", "Map of kills", Floors::Kills),
            ("Traffic", "Map of traffic", Floors::Traffic),
        ];
        maps.map(|(label, name, floors)| menu.add_labelled(label, switch_floors(name, floors)))
    });
    menu.add(
        always("Only tints that are reached", switch_only_reached)
            .on_if(|settings: &Settings| settings.overlays.only_reached),
    );

    menu.separator();
    let show_problems = ask_shell(ShellRequest::Reveal(Panel::Problems));
    let problems = menu.add(
        always("Problems", show_problems)
            .icon(icons::WARNING)
            .key(Key::F4),
    );
    let verify = menu.add(
        editing("Verify the tints", verify)
            .icon(icons::SEAL_CHECK)
            .help("Has the character try the move at many tinted and untinted spots.")
            .key(Key::F7),
    );
    AnalyseActions {
        whole_course,
        ghost,
        clear,
        reach,
        exposure,
        sight,
        timing,
        skirmish,
        heat_maps,
        problems,
        verify,
    }
}

fn switch_floors(name: &str, floors: Floors) -> NewAction {
    let switch = move |mut settings: ResMut<Settings>| {
        let is_on = settings.overlays.floors == Some(floors);
        settings.overlays.floors = if is_on { None } else { Some(floors) };
    };
    always(name, switch).on_if(move |settings: &Settings| settings.overlays.floors == Some(floors))
}

fn switch_skirmish(mut settings: ResMut<Settings>, mut shell: MessageWriter<ShellRequest>) {
    if settings.overlays.shows_skirmish() {
        settings.overlays.floors = None;
    } else {
        settings.overlays.floors = Some(Floors::Deaths);
        shell.write(ShellRequest::Reveal(Panel::Skirmish));
    }
}

fn switch_only_reached(mut settings: ResMut<Settings>) {
    settings.overlays.only_reached = !settings.overlays.only_reached;
}

fn switch_whole_course(mut query: ResMut<RouteQuery>, mut shell: MessageWriter<ShellRequest>) {
    let was_on = query.is_whole_course;
    query.clear();
    query.is_whole_course = !was_on;
    shell.write(ShellRequest::Reveal(Panel::Routes));
}

fn switch_ghost(mut query: ResMut<RouteQuery>) {
    query.ghost_seconds = match query.ghost_seconds {
        Some(_) => None,
        None => Some(0.0),
    };
}

fn has_trails(world: &World) -> bool {
    let query = world.resource::<RouteQuery>();
    !query.ends.is_empty()
        || query.is_whole_course
        || world.resource::<Playtests>().shown.is_some()
        || world.resource::<Arcs>().is_pinned()
}

fn clear(mut query: ResMut<RouteQuery>, mut playtests: ResMut<Playtests>, mut arcs: ResMut<Arcs>) {
    query.clear();
    playtests.shown = None;
    *arcs = Arcs::default();
}

/// Has the character try the tints, unless the level lacks an import.
fn verify(
    document: Res<Document>,
    mut verification: ResMut<Verification>,
    mut notices: ResMut<Notices>,
    mut shell: MessageWriter<ShellRequest>,
) {
    match document
        .level()
        .check_imports_present(&document.name, MEND_IMPORT)
    {
        Ok(()) => verification.wanted = true,
        Err(error) => notices.show_error(error),
    }
    shell.write(ShellRequest::Reveal(Panel::Verify));
}
