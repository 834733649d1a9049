//! Progress on standard error. Nothing is drawn unless that is a terminal.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{Survey, Watch};

/// `watched` is our own key, since the work reports to a [`Watch`] and not to the bar.
const TEMPLATE: &str = "{msg} {watched} %";
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Surveys a world, and shows the progress of that.
pub(super) fn survey(world: &World, profile: &Profile) -> Survey {
    show("Surveying", |watch| Survey::watched(world, profile, watch))
}

/// Does some work on this thread under a line such as "Searching  40 %", and then clears the line.
pub(super) fn show<T>(activity: &'static str, work: impl FnOnce(&Watch) -> T) -> T {
    let watch = Arc::new(Watch::default());
    let line = ProgressBar::no_length().with_message(activity);
    if !line.is_hidden()
        && let Some(style) = style_for(watch.clone())
    {
        line.set_style(style);
        line.enable_steady_tick(REDRAW_INTERVAL);
    }
    let result = work(&watch);
    line.finish_and_clear();
    result
}

/// A style that reads its percentage from a watch each time that it is drawn.
fn style_for(watch: Arc<Watch>) -> Option<ProgressStyle> {
    let style = ProgressStyle::with_template(TEMPLATE).ok()?;
    let percentage = move |_: &ProgressState, line: &mut dyn Write| {
        // The line is a string in memory, so this can't fail.
        let _ = write!(line, "{:3.0}", 100.0 * watch.progress());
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
