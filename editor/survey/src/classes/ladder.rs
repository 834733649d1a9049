//! Surfaces that are climbed as ladders. `moves/ladder.rs` explains, exports and tries them.

use parapet_runtime::level::Tag;
use parapet_runtime::rules::bulk::Atlas;

use super::{ClassSpec, Look, OverlaySpec, Pattern, Source};

pub(super) const OVERLAY: OverlaySpec = OverlaySpec {
    name: "ladder",
    toggle_label: "Ladder tints",
    summary_label: "Ladders",
    shortcut: None,
    explain: None,
    export: None,
    verify: None,
};

pub(super) const CLASS: ClassSpec = ClassSpec {
    name: "ladder",
    label: "Ladder",
    long_label: "Ladder",
    help: "Walk into it to climb it.",
    is_usable: true,
    look: Look {
        usual_color: [0, 128, 128],
        colour_blind_color: [110, 120, 60],
        pattern: Pattern::Solid,
        opacity_scale: 1.6,
        export_opacity: 0.7,
        plan_width: 2.0,
    },
    source: Source::Tagged {
        tag: Tag::Ladder,
        is_usable: Atlas::climbs_ladder,
    },
};
