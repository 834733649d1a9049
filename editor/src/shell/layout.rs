//! Between the layout that the settings keep and the dock's tree.

use egui_dock::{Node, NodeIndex, Tree};

use crate::requests::Panel;
use crate::settings::Layout;

/// A tab is its panel's title.
pub(super) type Tab = &'static str;

/// No side of a split has less than this share, so that it can still be found and dragged.
const LEAST_SHARE: f32 = 0.05;

/// Goes up when a release adds a panel to the default layout. See [`upgraded`].
pub(super) const VERSION: u32 = 1;

pub(super) fn default_layout() -> Layout {
    let left = Layout::Split {
        side_by_side: false,
        share: 0.42,
        first: tabs(&[Panel::Outliner]),
        second: tabs(&[Panel::Add, Panel::Assets, Panel::Materials]),
    };
    let middle_and_right = Layout::Split {
        side_by_side: true,
        share: 0.755,
        first: tabs(&[Panel::Viewport]),
        second: tabs(&[Panel::Inspector, Panel::Profile, Panel::Problems]),
    };
    Layout::Split {
        side_by_side: true,
        share: 0.17,
        first: Box::new(left),
        second: Box::new(middle_and_right),
    }
}

fn tabs(panels: &[Panel]) -> Box<Layout> {
    let tabs = panels.iter().map(|panel| panel.title().into()).collect();
    Box::new(Layout::Tabs { tabs })
}

/// A saved layout with the panels that have come since its `version`. Any other that it lacks was
/// closed on purpose.
pub(super) fn upgraded(mut layout: Layout, version: u32) -> Layout {
    if version < 1 && !has_tab(&layout, Panel::Materials.title()) {
        let mut neighbours = [Panel::Assets, Panel::Add, Panel::Inspector].into_iter();
        if let Some(neighbour) = neighbours.find(|panel| has_tab(&layout, panel.title())) {
            insert_after(&mut layout, neighbour.title(), Panel::Materials.title());
        }
    }
    layout
}

fn insert_after(layout: &mut Layout, neighbour: Tab, tab: Tab) {
    match layout {
        Layout::Tabs { tabs } => {
            if let Some(index) = tabs.iter().position(|title| title == neighbour) {
                tabs.insert(index + 1, tab.into());
            }
        }
        Layout::Split { first, second, .. } => {
            insert_after(first, neighbour, tab);
            insert_after(second, neighbour, tab);
        }
    }
}

/// The titles of each group of tabs.
fn groups_in(layout: &Layout) -> Vec<&[String]> {
    match layout {
        Layout::Tabs { tabs } => vec![tabs],
        Layout::Split { first, second, .. } => [groups_in(first), groups_in(second)].concat(),
    }
}

pub(super) fn has_tab(layout: &Layout, tab: Tab) -> bool {
    let mut titles = groups_in(layout).into_iter().flatten();
    titles.any(|title| title == tab)
}

/// Whether a layout has the viewport and no empty group, and names only known panels, each once.
pub(super) fn is_usable(layout: &Layout, known: &[Tab]) -> bool {
    let groups = groups_in(layout);
    let tab_count: usize = groups.iter().map(|group| group.len()).sum();
    let known_count = known.iter().filter(|tab| has_tab(layout, tab)).count();
    has_tab(layout, Panel::Viewport.title())
        && groups.iter().all(|group| !group.is_empty())
        && known_count == tab_count
}

/// Makes a leaf of the tree into a layout.
pub(super) fn build(tree: &mut Tree<Tab>, leaf: NodeIndex, layout: &Layout, known: &[Tab]) {
    match layout {
        Layout::Tabs { tabs } => {
            let found = tabs
                .iter()
                .filter_map(|title| known.iter().copied().find(|tab| tab == title));
            tree[leaf] = Node::leaf_with(found.collect());
        }
        Layout::Split {
            side_by_side,
            share,
            first,
            second,
        } => {
            let share = if share.is_finite() {
                share.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE)
            } else {
                0.5
            };
            // A split needs a tab for its new leaf, which is replaced below.
            let placeholder = vec![Panel::Viewport.title()];
            let [first_leaf, second_leaf] = if *side_by_side {
                tree.split_right(leaf, share, placeholder)
            } else {
                tree.split_below(leaf, share, placeholder)
            };
            build(tree, first_leaf, first, known);
            build(tree, second_leaf, second, known);
        }
    }
}

/// The layout of a node and of all below it.
pub(super) fn describe(tree: &Tree<Tab>, index: NodeIndex) -> Option<Layout> {
    let node = tree.iter().nth(index.0)?;
    match node {
        Node::Empty => None,
        Node::Leaf(leaf) => Some(Layout::Tabs {
            tabs: leaf.tabs.iter().map(|tab| (*tab).into()).collect(),
        }),
        Node::Horizontal(split) | Node::Vertical(split) => Some(Layout::Split {
            side_by_side: node.is_horizontal(),
            share: split.fraction,
            first: Box::new(describe(tree, index.left())?),
            second: Box::new(describe(tree, index.right())?),
        }),
    }
}
