//! Which panel is where, and remembering that.

use bevy_egui::egui;
use egui_dock::{DockArea, DockState, Node, NodeIndex, TabStyle, TabViewer, Tree};

use super::tabs::{
    add, assets, cameras, diagnostics, inspector, network, outliner, problems, profile, proof,
    routes,
};
use super::{Access, custom, view};
use crate::settings::Layout;
use crate::widgets::{preferences, theme};

const VIEWPORT: &str = "Viewport";
const BUILT_IN: [&str; 16] = [
    VIEWPORT,
    "Outliner",
    "Add",
    "Assets",
    "Inspector",
    "Profile",
    "Problems",
    "Routes",
    "Verify",
    "Network",
    "Controls",
    "Cameras",
    "Diagnostics",
    "Debug",
    "Entities",
    "Resources",
];

pub(super) struct Dock {
    state: DockState<&'static str>,
    titles: Vec<&'static str>,
    memory: Memory,
}

/// What panels keep from one frame to the next.
#[derive(Default)]
struct Memory {
    outliner: outliner::Outliner,
    assets: assets::Assets,
    inspector: inspector::Inspector,
    diagnostics: diagnostics::Diagnostics,
}

fn default_layout() -> Layout {
    let tabs = |names: &[&str]| {
        Box::new(Layout::Tabs {
            tabs: names.iter().map(|name| (*name).into()).collect(),
        })
    };
    let split = |side_by_side, share, first, second| {
        Box::new(Layout::Split {
            side_by_side,
            share,
            first,
            second,
        })
    };
    let left = split(false, 0.5, tabs(&["Outliner"]), tabs(&["Add", "Assets"]));
    *split(
        true,
        0.16,
        left,
        split(
            true,
            0.755,
            tabs(&[VIEWPORT]),
            tabs(&["Inspector", "Profile", "Problems"]),
        ),
    )
}

fn tabs_in(layout: &Layout) -> Vec<&str> {
    match layout {
        Layout::Tabs { tabs } if tabs.is_empty() => vec![""],
        Layout::Tabs { tabs } => tabs.iter().map(String::as_str).collect(),
        Layout::Split { first, second, .. } => [tabs_in(first), tabs_in(second)].concat(),
    }
}

fn build(tree: &mut Tree<&'static str>, at: NodeIndex, layout: &Layout, titles: &[&'static str]) {
    match layout {
        Layout::Tabs { tabs } => {
            tree[at] = Node::leaf_with(
                tabs.iter()
                    .filter_map(|name| titles.iter().copied().find(|tab| tab == name))
                    .collect(),
            )
        }
        Layout::Split {
            side_by_side,
            share,
            first,
            second,
        } => {
            let share = if share.is_finite() {
                share.clamp(0.05, 0.95)
            } else {
                0.5
            };
            let [a, b] = if *side_by_side {
                tree.split_right(at, share, vec![VIEWPORT])
            } else {
                tree.split_below(at, share, vec![VIEWPORT])
            };
            build(tree, a, first, titles);
            build(tree, b, second, titles);
        }
    }
}

fn describe(tree: &Tree<&'static str>, at: NodeIndex) -> Option<Layout> {
    let (side_by_side, share) = match tree.iter().nth(at.0)? {
        Node::Empty => return None,
        Node::Leaf(leaf) => {
            return Some(Layout::Tabs {
                tabs: leaf.tabs.iter().map(|tab| (*tab).into()).collect(),
            });
        }
        Node::Horizontal(split) => (true, split.fraction),
        Node::Vertical(split) => (false, split.fraction),
    };
    let [first, second] = [at.left(), at.right()].map(|child| describe(tree, child).map(Box::new));
    Some(Layout::Split {
        side_by_side,
        share,
        first: first?,
        second: second?,
    })
}

impl Dock {
    /// A saved layout is used if it has the viewport and names only panels that exist, each once. Custom panels start open.
    pub fn new(saved: Option<&Layout>, custom: &[&'static str]) -> Self {
        let mut titles = Vec::from(BUILT_IN);
        custom
            .iter()
            .rev()
            .for_each(|title| titles.extend((!titles.contains(title)).then_some(title)));
        let usable = |layout: &&Layout| {
            let named = tabs_in(layout);
            named.contains(&VIEWPORT)
                && titles.iter().filter(|tab| named.contains(tab)).count() == named.len()
        };
        let layout = saved.filter(usable).cloned().unwrap_or_else(default_layout);
        let mut state = DockState::new(vec![VIEWPORT]);
        build(
            state.main_surface_mut(),
            NodeIndex::root(),
            &layout,
            &titles,
        );
        let mut dock = Self {
            state,
            titles,
            memory: Memory::default(),
        };
        custom.iter().for_each(|title| dock.open(title));
        dock
    }

    /// Opens a panel under the inspector or, with none, beside the viewport. Further ones join it there.
    fn open(&mut self, title: &'static str) {
        if let Some(path) = self.state.find_tab(&title) {
            return self.state.set_active_tab(path).unwrap_or_default();
        }
        let (usual, tree) = (default_layout(), self.state.main_surface_mut());
        let extra = tree.find_tab_from(|tab| !tabs_in(&usual).contains(tab));
        match (extra, tree.find_tab(&"Inspector"), tree.find_tab(&VIEWPORT)) {
            (Some((node, _)), ..) => tree[node].append_tab(title),
            (_, Some((node, _)), _) => _ = tree.split_below(node, 0.6, vec![title]),
            (.., Some((node, _))) => _ = tree.split_right(node, 0.75, vec![title]),
            _ => tree.push_to_first_leaf(title),
        }
    }

    /// A switch for each panel.
    pub fn menu(&mut self, ui: &mut egui::Ui) {
        for title in self
            .titles
            .clone()
            .into_iter()
            .filter(|title| *title != VIEWPORT)
        {
            let found = self.state.find_tab(&title);
            if ui.checkbox(&mut found.is_some(), title).changed() {
                match found {
                    Some(path) => _ = self.state.remove_tab(path),
                    None => self.open(title),
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, access: &mut Access) {
        let area = DockArea::new(&mut self.state)
            .style(theme::dock(ui.style()))
            .tab_context_menus(false);
        let area = area
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        area.show_inside(
            ui,
            &mut Panels {
                access,
                memory: &mut self.memory,
            },
        );
        let layout = describe(self.state.main_surface(), NodeIndex::root())
            .filter(|layout| *layout != default_layout());
        access.with(|model, _| {
            model.settings.layout = layout;
            self.memory.assets.poll(model);
            model
                .session
                .reveal
                .take()
                .into_iter()
                .for_each(|title| self.open(title));
        });
    }
}

struct Panels<'a, 'w> {
    access: &'a mut Access<'w>,
    memory: &'a mut Memory,
}

impl TabViewer for Panels<'_, '_> {
    type Tab = &'static str;

    fn title(&mut self, tab: &mut Self::Tab) -> egui::WidgetText {
        (*tab).into()
    }

    fn ui(&mut self, ui: &mut egui::Ui, tab: &mut Self::Tab) {
        let (access, memory) = (&mut *self.access, &mut *self.memory);
        match *tab {
            title if custom::show(ui, access.world, title) => {}
            "Outliner" => access.with(|model, _| memory.outliner.show(ui, model)),
            "Add" => access.with(|model, _| add::show(ui, model)),
            "Assets" => access.with(|model, _| memory.assets.show(ui, model)),
            "Inspector" => access.with(|model, _| memory.inspector.show(ui, model)),
            "Profile" => access.with(|model, _| profile::show(ui, model)),
            "Problems" => access.with(|model, _| problems::show(ui, model)),
            "Routes" => access.with(|model, _| routes::show(ui, model)),
            "Verify" => access.with(|model, _| proof::show(ui, model)),
            "Network" => access.with(|model, scene| network::show(ui, model, scene.stage.client())),
            "Controls" => access.with(|model, _| {
                let profile = model.document.profile();
                preferences::sound_and_view(ui, &mut model.settings.play, profile, false);
                preferences::controls(ui, &mut model.settings.play, &mut model.rebinding);
            }),
            "Cameras" => access.with(|model, _| cameras::show(ui, model)),
            "Diagnostics" => {
                let entities = access.world.entities().count_spawned();
                access.with(|model, _| memory.diagnostics.show(ui, model, entities));
            }
            "Debug" => access.with(|model, _| diagnostics::debug_settings(ui, model)),
            "Entities" => bevy_inspector_egui::bevy_inspector::ui_for_entities(access.world, ui),
            "Resources" => bevy_inspector_egui::bevy_inspector::ui_for_resources(access.world, ui),
            _ => access.with(|model, scene| view::show(ui, model, scene)),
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
        [
            ["Entities", "Resources"].contains(tab),
            ![VIEWPORT, "Outliner", "Assets", "Profile"].contains(tab),
        ]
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
        describe(
            Dock::new(Some(layout), &[]).state.main_surface(),
            NodeIndex::root(),
        )
        .unwrap()
    }

    #[test]
    fn a_layout_comes_back_as_it_was_saved_and_never_lacks_the_viewport_or_a_custom_panel() {
        assert_eq!(restored(&default_layout()), default_layout());
        assert_eq!(
            restored(&Layout::Tabs {
                tabs: vec!["Profile".into()]
            }),
            default_layout()
        );
        assert!(
            Dock::new(Some(&default_layout()), &["Census"])
                .state
                .find_tab(&"Census")
                .is_some()
        );
        assert_eq!(
            restored(&Layout::Tabs {
                tabs: vec!["Nonsense".into()]
            }),
            default_layout()
        );
    }
}
