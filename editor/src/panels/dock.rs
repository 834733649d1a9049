//! Which panel is where, and remembering that.

use bevy_egui::egui;
use egui_dock::{DockArea, DockState, Node, NodeIndex, TabStyle, TabViewer, Tree};

use super::{Access, inspector, outliner, profile, status, theme, view};
use crate::settings::Layout;

const VIEWPORT: &str = "Viewport";
const TABS: [&str; 6] = [VIEWPORT, "Outliner", "Inspector", "Profile", "Problems", "Entities"];

pub(super) struct Dock {
    state: DockState<&'static str>,
    outliner: outliner::Outliner,
}

fn default_layout() -> Layout {
    let tabs = |names: &[&str]| Box::new(Layout::Tabs { tabs: names.iter().map(|name| (*name).into()).collect() });
    let split = |side_by_side, share, first, second| Box::new(Layout::Split { side_by_side, share, first, second });
    let right = split(false, 0.42, tabs(&["Inspector", "Problems"]), tabs(&["Profile", "Entities"]));
    *split(true, 0.145, tabs(&["Outliner"]), split(true, 0.765, tabs(&[VIEWPORT]), right))
}

fn tabs_in(layout: &Layout) -> Vec<&str> {
    match layout {
        Layout::Tabs { tabs } if tabs.is_empty() => vec![""],
        Layout::Tabs { tabs } => tabs.iter().map(String::as_str).collect(),
        Layout::Split { first, second, .. } => [tabs_in(first), tabs_in(second)].concat(),
    }
}

fn build(tree: &mut Tree<&'static str>, at: NodeIndex, layout: &Layout) {
    match layout {
        Layout::Tabs { tabs } => {
            tree[at] =
                Node::leaf_with(tabs.iter().filter_map(|name| TABS.into_iter().find(|tab| tab == name)).collect())
        }
        Layout::Split { side_by_side, share, first, second } => {
            let share = if share.is_finite() { share.clamp(0.05, 0.95) } else { 0.5 };
            let [a, b] = if *side_by_side {
                tree.split_right(at, share, vec![VIEWPORT])
            } else {
                tree.split_below(at, share, vec![VIEWPORT])
            };
            build(tree, a, first);
            build(tree, b, second);
        }
    }
}

fn describe(tree: &Tree<&'static str>, at: NodeIndex) -> Option<Layout> {
    let (side_by_side, share) = match tree.iter().nth(at.0)? {
        Node::Empty => return None,
        Node::Leaf(leaf) => return Some(Layout::Tabs { tabs: leaf.tabs.iter().map(|tab| (*tab).into()).collect() }),
        Node::Horizontal(split) => (true, split.fraction),
        Node::Vertical(split) => (false, split.fraction),
    };
    let [first, second] = [at.left(), at.right()].map(|child| describe(tree, child).map(Box::new));
    Some(Layout::Split { side_by_side, share, first: first?, second: second? })
}

impl Dock {
    /// A saved layout is used if it names only panels that exist, each once. Those that it lacks join its first tabs.
    pub fn new(saved: Option<&Layout>) -> Self {
        let usable = |layout: &&Layout| {
            let named = tabs_in(layout);
            TABS.iter().filter(|tab| named.contains(tab)).count() == named.len()
        };
        let layout = saved.filter(usable).cloned().unwrap_or_else(default_layout);
        let mut state = DockState::new(vec![VIEWPORT]);
        build(state.main_surface_mut(), NodeIndex::root(), &layout);
        TABS.into_iter().filter(|tab| !tabs_in(&layout).contains(tab)).for_each(|tab| state.push_to_first_leaf(tab));
        Self { state, outliner: outliner::Outliner::default() }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, access: &mut Access) {
        let area = DockArea::new(&mut self.state).style(theme::dock(ui.style())).tab_context_menus(false);
        let area = area.show_close_buttons(false).show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false);
        area.show_inside(ui, &mut Panels { access, outliner: &mut self.outliner });
        let layout =
            describe(self.state.main_surface(), NodeIndex::root()).filter(|layout| *layout != default_layout());
        access.with(|model, _| model.settings.layout = layout);
    }
}

struct Panels<'a, 'w> {
    access: &'a mut Access<'w>,
    outliner: &'a mut outliner::Outliner,
}

impl TabViewer for Panels<'_, '_> {
    type Tab = &'static str;

    fn title(&mut self, tab: &mut Self::Tab) -> egui::WidgetText {
        (*tab).into()
    }

    fn ui(&mut self, ui: &mut egui::Ui, tab: &mut Self::Tab) {
        match *tab {
            "Outliner" => self.access.with(|model, _| self.outliner.show(ui, model)),
            "Inspector" => self.access.with(|model, _| inspector::show(ui, model)),
            "Profile" => self.access.with(|model, _| profile::show(ui, model)),
            "Problems" => self.access.with(|model, _| status::problems(ui, model)),
            "Entities" => bevy_inspector_egui::bevy_inspector::ui_for_entities(self.access.world, ui),
            _ => self.access.with(|model, scene| view::show(ui, model, scene)),
        }
    }

    fn is_closeable(&self, _: &Self::Tab) -> bool {
        false
    }

    fn allowed_in_windows(&self, _: &mut Self::Tab) -> bool {
        false
    }

    fn clear_background(&self, tab: &Self::Tab) -> bool {
        *tab != VIEWPORT
    }

    fn scroll_bars(&self, tab: &Self::Tab) -> [bool; 2] {
        [*tab == "Entities", ![VIEWPORT, "Outliner", "Profile"].contains(tab)]
    }

    fn tab_style_override(&self, tab: &Self::Tab, style: &TabStyle) -> Option<TabStyle> {
        let mut style = (*tab == VIEWPORT).then(|| style.clone())?;
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restored(layout: &Layout) -> Layout {
        describe(Dock::new(Some(layout)).state.main_surface(), NodeIndex::root()).unwrap()
    }

    #[test]
    fn a_layout_comes_back_as_it_was_saved_and_never_lacks_a_panel() {
        assert_eq!(restored(&default_layout()), default_layout());
        assert_eq!(tabs_in(&restored(&Layout::Tabs { tabs: vec!["Profile".into()] })).len(), TABS.len());
        assert_eq!(restored(&Layout::Tabs { tabs: vec!["Nonsense".into()] }), default_layout());
    }
}
