//! Surfaces on which the grappling hook holds.

use parapet_runtime::level::Tag;

use super::{ClassSpec, Look, OverlaySpec, Pattern, Source};

pub(super) const OVERLAY: OverlaySpec = OverlaySpec {
    name: "grapple",
    toggle_label: "Grapple tints",
    summary_label: "Grapple",
    shortcut: Some(4),
    explain: None,
    export: None,
    verify: None,
};

pub(super) const CLASS: ClassSpec = ClassSpec {
    name: "grapple",
    label: "Grapple",
    long_label: "Grapple",
    help: "The grappling hook holds here.",
    is_usable: true,
    look: Look {
        usual_color: [0, 230, 240],
        colour_blind_color: [86, 180, 233],
        pattern: Pattern::Solid,
        opacity_scale: 1.6,
        export_opacity: 0.7,
        plan_width: 2.0,
    },
    source: Source::Tagged {
        tag: Tag::Grapple,
        is_usable: |atlas, _| atlas.has_hook(),
    },
};
