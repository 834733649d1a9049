//! Progress on standard error. Nothing is drawn unless that is a terminal.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{ProgressMonitor, Survey};

/// `watched` is our own key, since the work reports to a [`ProgressMonitor`] and not to the bar.
const TEMPLATE: &str = "{msg} {watched} %";
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Surveys a world, and shows the progress of that.
pub(super) fn survey(world: &World, profile: &Profile) -> Survey {
    show("Surveying", |monitor| {
        Survey::monitored(world, profile, monitor)
    })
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
