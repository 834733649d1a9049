//! An idle editor draws nothing.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiInput, EguiPreUpdateSet};
use parapet_runtime::plugin::RiggedFigure;

use crate::background::{
    Analysis, CoverMarks, Exporting, LiveTactics, RouteQuery, Storeys, TacticalViews, Tints,
    Verification,
};
use crate::dialogs::Dialogs;
use crate::document::{Document, ImportWatcher, Loading, Recovery};
use crate::play::{Combat, Play};
use crate::shell::{MaterialBrowser, ModelBrowser, Thumbnails};

/// After anything happens, this many frames are drawn, for it to reach the screen.
const LINGERING_FRAMES: u32 = 5;
/// Even asleep, it runs a frame this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);

/// The work that follows from opening and editing a level.
#[derive(SystemParam)]
pub(super) struct PendingWork<'w> {
    document: Res<'w, Document>,
    loading: Res<'w, Loading>,
    imports: Res<'w, ImportWatcher>,
    recovery: Res<'w, Recovery>,
    tints: Res<'w, Tints>,
    analysis: Res<'w, Analysis>,
    storeys: Res<'w, Storeys>,
    verification: Res<'w, Verification>,
    exporting: Res<'w, Exporting>,
    tactics: Res<'w, LiveTactics>,
    views: Res<'w, TacticalViews>,
}

impl PendingWork<'_> {
    /// Whether nothing is being read, tinted, searched, verified, exported or autosaved.
    pub fn is_done(&self) -> bool {
        // A search waits for the end of a drag, so it is not under way during one.
        let is_behind = self.analysis.progress().is_some()
            || self.tactics.progress(&self.document).is_some()
            || self.views.progress().is_some();
        let is_searching = is_behind && !self.document.is_previewing();
        self.loading.progress().is_none()
            && self.imports.awaited == 0
            && self.tints.progress(&self.document).is_none()
            && !is_searching
            && !self.storeys.is_behind(&self.document)
            && self.verification.progress().is_none()
            && self.exporting.is_idle()
            && !self.recovery.is_behind(&self.document)
    }
}

pub(super) fn plugin(app: &mut App) {
    let asleep = UpdateMode::reactive_low_power(LONGEST_SLEEP);
    app.insert_resource(WinitSettings {
        focused_mode: asleep,
        unfocused_mode: asleep,
    })
    .add_systems(Last, is_busy.pipe(stay_awake));
    let before_the_panels = tell_egui_the_time
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_the_panels);
}

/// Bevy's time is that at which the last frame ended. By it, a press that wakes the editor would
/// have lasted all through the sleep, which is too long for a click.
fn tell_egui_the_time(time: Res<Time<Real>>, mut inputs: Query<&mut EguiInput>) {
    for mut input in &mut inputs {
        input.time = Some(time.startup().elapsed().as_secs_f64());
    }
}

/// A function that wakes the editor from any thread.
pub(super) fn waker(world: &World) -> Arc<dyn Fn() + Send + Sync> {
    let event_loop = world.get_resource::<EventLoopProxyWrapper>();
    let event_loop = event_loop.map(|proxy| (**proxy).clone());
    Arc::new(move || {
        if let Some(event_loop) = &event_loop {
            // It fails only once the editor has quit.
            let _ = event_loop.send_event(WinitUserEvent::WakeUp);
        }
    })
}

/// Whether something will change without the user's doing anything.
fn is_busy(
    work: PendingWork,
    play: Res<Play>,
    combat: Res<Combat>,
    dialogs: Res<Dialogs>,
    browser: Res<ModelBrowser>,
    materials: Res<MaterialBrowser>,
    route: Res<RouteQuery>,
    marks: Res<CoverMarks>,
    thumbnails: Res<Thumbnails>,
    figures: Query<&RiggedFigure>,
) -> bool {
    !work.is_done()
        || play.is_on()
        || combat.is_moving()
        || dialogs.is_waiting()
        || browser.is_scanning()
        || materials.is_busy()
        || marks.is_busy()
        || thumbnails.is_busy()
        || figures.iter().any(RiggedFigure::is_loading)
        || route.ghost_seconds.is_some()
}

fn stay_awake(
    In(is_busy): In<bool>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut events: MessageReader<WindowEvent>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut idle_frames: Local<u32>,
) {
    let has_input = events.read().filter(|event| is_input(event)).count() > 0;
    let is_held = keys.get_pressed().len() > 0 || mouse.get_pressed().len() > 0;
    if is_busy || has_input || is_held {
        *idle_frames = 0;
    } else {
        *idle_frames = idle_frames.saturating_add(1);
    }
    if *idle_frames < LINGERING_FRAMES {
        redraw.write(RequestRedraw);
    }
}

/// The mouse's raw motion comes wherever it is on the desktop.
fn is_input(event: &WindowEvent) -> bool {
    !matches!(
        event,
        WindowEvent::MouseMotion(_) | WindowEvent::RequestRedraw(_)
    )
}
