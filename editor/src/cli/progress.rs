//! Progress on standard error. Nothing is drawn unless that is a terminal.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use bevy::math::Vec3;
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use parapet_runtime::level::Level;
use parapet_runtime::movement::Stepper;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::tactics::{Baker, Battlefield};
use parapet_survey::{ProgressMonitor, Survey};

use super::failure::Failure;

/// `watched` is our own key, since the work reports to a [`ProgressMonitor`] and not to the bar.
const TEMPLATE: &str = "{msg} {watched} %";
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Surveys a world, and shows the progress of that.
pub(super) fn survey(world: &World, profile: &Profile) -> Survey {
    show("Surveying", |monitor| {
        Survey::monitored(world, profile, monitor)
    })
}

/// Surveys a level and bakes its tactics, with the floors that are reached from `also_from` too.
pub(super) fn bake(
    level: &Level,
    profile: &Profile,
    stepper: &Stepper,
    also_from: &[Vec3],
) -> Result<Battlefield, Failure> {
    let survey = survey(&World::new(level, profile), profile);
    bake_surveyed(level, &survey, stepper, also_from)
}

/// The same from a survey that is there already.
pub(super) fn bake_surveyed(
    level: &Level,
    survey: &Survey,
    stepper: &Stepper,
    also_from: &[Vec3],
) -> Result<Battlefield, Failure> {
    let mut baker = Baker::with_stepper(stepper.clone());
    let field = show("Baking", |monitor| {
        baker.bake(level, survey, also_from, monitor)
    });
    field.ok_or_else(|| Failure::Other("the bake was stopped".into()))
}

/// Does some work on this thread under a line such as "Searching  40 %", and then clears the line.
pub(super) fn show<T>(activity: &'static str, work: impl FnOnce(&ProgressMonitor) -> T) -> T {
    let monitor = Arc::new(ProgressMonitor::default());
    let line = ProgressBar::no_length().with_message(activity);
    if !line.is_hidden()
        && let Some(style) = style_for(monitor.clone())
    {
        line.set_style(style);
        line.enable_steady_tick(REDRAW_INTERVAL);
    }
    let result = work(&monitor);
    line.finish_and_clear();
    result
}

/// A style that reads its percentage from a monitor each time that it is drawn.
fn style_for(monitor: Arc<ProgressMonitor>) -> Option<ProgressStyle> {
    let style = ProgressStyle::with_template(TEMPLATE).ok()?;
    let percentage = move |_: &ProgressState, line: &mut dyn Write| {
        // The line is a string in memory, so this can't fail.
        let _ = write!(line, "{:3.0}", 100.0 * monitor.progress());
    };
    Some(style.with_key("watched", percentage))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_template_is_valid() {
        assert!(style_for(Arc::default()).is_some());
    }
}
