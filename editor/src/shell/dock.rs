//! Which panel is where.

use bevy::prelude::{FromWorld, Resource, World};
use bevy_egui::egui::{self, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, TabStyle, TabViewer};

use super::custom::{self, CustomPanels};
use super::layout::{self, Tab, default_layout};
use super::panels;
use crate::requests::Panel;
use crate::settings::{Layout, Settings};
use crate::widgets::theme;

#[derive(Resource)]
pub(super) struct Dock {
    state: DockState<Tab>,
    /// Every panel that there is, open or not.
    known: Vec<Tab>,
    custom: Vec<Tab>,
}

impl FromWorld for Dock {
    fn from_world(world: &mut World) -> Self {
        let custom = world.resource::<CustomPanels>().titles();
        let settings = world.resource::<Settings>();
        let saved = settings.layout.clone();
        let saved = saved.map(|saved| layout::upgraded(saved, settings.layout_version));
        Self::new(saved.as_ref(), custom)
    }
}

impl Dock {
    /// A saved layout that can't be used gives way to the default. Custom panels start open.
    fn new(saved: Option<&Layout>, custom: Vec<Tab>) -> Self {
        let mut known: Vec<Tab> = Panel::ALL.iter().map(|panel| panel.title()).collect();
        for title in &custom {
            if !known.contains(title) {
                known.push(title);
            }
        }
        let layout = match saved {
            Some(saved) if layout::is_usable(saved, &known) => saved.clone(),
            _ => default_layout(),
        };
        let mut state = DockState::new(vec![Panel::Viewport.title()]);
        layout::build(state.main_surface_mut(), NodeIndex::root(), &layout, &known);
        let mut dock = Self {
            state,
            known,
            custom: custom.clone(),
        };
        for title in custom.into_iter().rev() {
            dock.open(title);
        }
        dock
    }

    pub fn reset(&mut self) {
        *self = Self::new(None, self.custom.clone());
    }

    fn layout(&self) -> Option<Layout> {
        layout::describe(self.state.main_surface(), NodeIndex::root())
    }

    /// The default is not saved, so that a later release can improve it.
    pub fn layout_to_save(&self) -> Option<Layout> {
        self.layout().filter(|layout| *layout != default_layout())
    }

    /// Brings a panel to the front. One that was closed opens under the inspector or, with none,
    /// beside the viewport, and further ones join it there.
    pub fn open(&mut self, tab: Tab) {
        if let Some(path) = self.state.find_tab(&tab) {
            // It can't fail, since the tab has just been found.
            let _ = self.state.set_active_tab(path);
            return;
        }
        let usual = default_layout();
        let tree = self.state.main_surface_mut();
        if let Some((node, _)) = tree.find_tab_from(|tab| !layout::has_tab(&usual, tab)) {
            tree[node].append_tab(tab);
        } else if let Some((node, _)) = tree.find_tab(&Panel::Inspector.title()) {
            tree.split_below(node, 0.6, vec![tab]);
        } else if let Some((node, _)) = tree.find_tab(&Panel::Viewport.title()) {
            tree.split_right(node, 0.75, vec![tab]);
        } else {
            tree.push_to_first_leaf(tab);
        }
    }

    /// A switch for each panel but the viewport.
    pub fn show_menu(&mut self, ui: &mut Ui) {
        for tab in self.known.clone() {
            if tab == Panel::Viewport.title() {
                continue;
            }
            let path = self.state.find_tab(&tab);
            let mut is_open = path.is_some();
            if !ui.checkbox(&mut is_open, tab).changed() {
                continue;
            }
            if let Some(path) = path {
                self.state.remove_tab(path);
            } else {
                self.open(tab);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        DockArea::new(&mut self.state)
            .style(theme::dock(ui.style()))
            .tab_context_menus(false)
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Viewer { world });
    }
}

struct Viewer<'w> {
    world: &'w mut World,
}

fn built_in_panel(tab: Tab) -> Option<Panel> {
    Panel::ALL
        .iter()
        .copied()
        .find(|panel| panel.title() == tab)
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        (*tab).into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        // A custom panel replaces a built-in one of the same title.
        let is_custom = custom::show(ui, self.world, tab);
        if !is_custom && let Some(panel) = built_in_panel(tab) {
            panels::show(panel, ui, self.world);
        }
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    /// The window is cleared to the panels' colour.
    fn clear_background(&self, _: &Tab) -> bool {
        false
    }

    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        let panel = built_in_panel(tab);
        let horizontal = panel.is_some_and(panels::is_wide);
        let vertical = !panel.is_some_and(panels::scrolls_itself);
        [horizontal, vertical]
    }

    fn tab_style_override(&self, tab: &Tab, style: &TabStyle) -> Option<TabStyle> {
        if *tab != Panel::Viewport.title() {
            return None;
        }
        let mut style = style.clone();
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restored(layout: &Layout) -> Layout {
        Dock::new(Some(layout), Vec::new()).layout().unwrap()
    }

    fn only(title: &str) -> Layout {
        Layout::Tabs {
            tabs: vec![title.into()],
        }
    }

    #[test]
    fn a_layout_from_before_the_materials_panel_gets_it_once() {
        let tabs = |titles: &[&str]| Layout::Tabs {
            tabs: titles.iter().map(|title| (*title).into()).collect(),
        };
        let old = tabs(&["Assets", "Viewport"]);
        let new = tabs(&["Assets", "Materials", "Viewport"]);
        assert_eq!(layout::upgraded(old.clone(), 0), new);
        assert_eq!(layout::upgraded(old.clone(), layout::VERSION), old);
    }

    #[test]
    fn a_layout_comes_back_as_it_was_saved_and_never_lacks_the_viewport_or_a_custom_panel() {
        assert_eq!(restored(&default_layout()), default_layout());
        assert_eq!(restored(&only("Viewport")), only("Viewport"));
        assert_eq!(restored(&only("Profile")), default_layout());
        assert_eq!(restored(&only("Nonsense")), default_layout());
        let dock = Dock::new(Some(&default_layout()), vec!["Census"]);
        assert!(dock.state.find_tab(&"Census").is_some());
    }
}
