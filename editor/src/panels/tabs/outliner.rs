//! The level as a tree of groups, objects and nodes. Only the rows in view are laid out.

use std::collections::{HashMap, HashSet};

use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Level, ObjectId};

use crate::document::{Document, Selection, Target};
use crate::model::Model;

const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 9.0;
/// Deeper rows are indented no further than this many levels.
const DEEPEST: usize = 6;

#[derive(Default)]
pub(in crate::panels) struct Outliner {
    search: String,
    open: HashSet<Item>,
    rows: Vec<Row>,
    /// The document's revision that `rows` were listed for, or `None` if they must be listed again.
    listed: Option<u64>,
    generation: u64,
    /// The first of the selection, when that was last scrolled into view.
    revealed: Option<Target>,
    /// Where a range that is selected with Shift begins.
    anchor: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    Group(String),
    Thing(Target),
}

struct Row {
    item: Item,
    /// What it selects.
    targets: Vec<Target>,
    depth: usize,
    has_children: bool,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model) {
        let document = &mut *model.document;
        if ui
            .add(
                egui::TextEdit::singleline(&mut self.search)
                    .hint_text("Search")
                    .desired_width(f32::INFINITY),
            )
            .changed()
        {
            self.listed = None;
        }
        if std::mem::replace(&mut self.generation, document.generation()) != document.generation() {
            self.search.clear();
            // A level that is one import would otherwise show a single closed row.
            let objects = &document.level().objects;
            self.open = objects
                .keys()
                .filter(|_| objects.len() == 1)
                .map(|id| Item::Thing((*id).into()))
                .collect();
        }
        let first = document.selection().first().copied();
        let reveal = first.filter(|_| self.revealed != first);
        self.revealed = first;
        if let Some(target) = reveal.filter(|_| document.selected().is_some()) {
            let group = document
                .level()
                .objects
                .get(&target.object)
                .and_then(|object| object.group.clone())
                .map(Item::Group);
            self.open.extend(
                target
                    .lineage(document.level())
                    .skip(1)
                    .map(Item::Thing)
                    .chain(group),
            );
            self.listed = None;
        }
        if self.listed.is_none()
            || (self.listed != Some(document.revision()) && !document.is_previewing())
        {
            self.listed = Some(document.revision());
            self.list(document.level());
        }
        (
            ui.spacing_mut().item_spacing,
            ui.spacing_mut().button_padding,
        ) = (egui::vec2(2.0, 1.0), egui::vec2(3.0, 0.0));
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = reveal.and_then(|target| {
            self.rows
                .iter()
                .position(|row| row.targets.contains(&target))
        }) {
            area = area.vertical_scroll_offset(
                (index as f32 * (ROW_HEIGHT + 1.0) - ui.available_height() / 2.0).max(0.0),
            );
        }
        let (editing, mut framed) = (!model.play.is_on(), false);
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            ui.add_enabled_ui(editing, |ui| {
                range.for_each(|index| {
                    framed |= ui.horizontal(|ui| self.row(ui, index, document)).inner
                })
            });
        });
        if let Some(action) = crate::actions::named("Frame the selection").filter(|_| framed) {
            action.take(model);
        }
    }

    /// Returns whether it was double-clicked.
    fn row(&mut self, ui: &mut Ui, index: usize, document: &mut Document) -> bool {
        let Row {
            item,
            targets,
            depth,
            has_children,
        } = &self.rows[index];
        let (level, is_hovered) = (document.level(), ui.rect_contains_pointer(ui.max_rect()));
        let (hidden, locked) = (
            targets.iter().all(|it| it.is_hidden(level)),
            targets.iter().all(|it| it.is_locked(level)),
        );
        let name = egui::RichText::new(match item {
            Item::Group(name) => format!("🗀 {name}"),
            Item::Thing(target) => target.label(level).replace('\n', " "),
        });
        ui.add_space(*depth.min(&DEEPEST) as f32 * INDENT);
        let (_, fold) = ui.allocate_exact_size(egui::vec2(10.0, ROW_HEIGHT), egui::Sense::CLICK);
        if *has_children {
            let icon = fold
                .clone()
                .with_new_rect(fold.rect.shrink2(egui::vec2(0.0, 4.0)));
            egui::collapsing_header::paint_default_icon(
                ui,
                f32::from(self.open.contains(item)),
                &icon,
            );
            if fold.clicked() && (self.open.remove(item) || self.open.insert(item.clone())) {
                self.listed = None;
            }
        }
        let right_to_left =
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.add_space(8.0);
                switches(ui, document, targets, [hidden, locked], is_hovered);
                let selected = targets
                    .iter()
                    .all(|target| document.selection().contains(target));
                let button = egui::Button::selectable(
                    selected,
                    (
                        if hidden { name.weak().italics() } else { name },
                        egui::Atom::grow(),
                    ),
                );
                // An id of its own, which stays the same as the switches come and go.
                let own = egui::UiBuilder::new()
                    .id(egui::Id::new(("outliner", item)))
                    .layout(egui::Layout::left_to_right(egui::Align::Center));
                let button = button
                    .truncate()
                    .sense(egui::Sense::CLICK)
                    .min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
                ui.scope_builder(own, |ui| ui.add(button)).inner
            });
        let response = right_to_left.inner;
        if response.clicked() {
            self.choose(index, ui.input(|input| input.modifiers), document);
        }
        response.double_clicked()
    }

    fn choose(&mut self, index: usize, modifiers: egui::Modifiers, document: &mut Document) {
        self.anchor = if modifiers.shift {
            self.anchor.min(self.rows.len() - 1)
        } else {
            index
        };
        let rows = &self.rows[self.anchor.min(index)..=self.anchor.max(index)];
        let targets: Selection = rows
            .iter()
            .flat_map(|row| row.targets.iter().copied())
            .collect();
        if modifiers.command {
            document.toggle(targets)
        } else {
            document.select(targets)
        }
        self.revealed = document.selection().first().copied();
    }

    fn list(&mut self, level: &Level) {
        let mut groups: HashMap<&str, Vec<ObjectId>> = HashMap::new();
        for (id, group) in level
            .objects
            .iter()
            .filter_map(|(id, object)| Some((*id, object.group.as_deref()?)))
        {
            groups.entry(group).or_default().push(id);
        }
        let search = self.search.trim().to_lowercase();
        self.rows.clear();
        for (&id, object) in &level.objects {
            let Some(name) = &object.group else {
                self.list_object(level, id, 0, &search);
                continue;
            };
            let Some(members) = groups.remove(name.as_str()) else {
                continue;
            };
            let (item, targets) = (
                Item::Group(name.clone()),
                members.iter().map(|id| Target::from(*id)).collect(),
            );
            let is_open = self.open.contains(&item) || !search.is_empty();
            if name.to_lowercase().contains(&search) {
                self.rows.push(Row {
                    item,
                    targets,
                    depth: 0,
                    has_children: search.is_empty(),
                });
            }
            members
                .into_iter()
                .filter(|_| is_open)
                .for_each(|id| self.list_object(level, id, 1, &search));
        }
    }

    /// With a search, the rows that match are listed flat, however deep they are.
    fn list_object(&mut self, level: &Level, object: ObjectId, depth: usize, search: &str) {
        let nodes = &level.objects[&object].model().nodes;
        let mut waiting = vec![(Target::from(object), depth)];
        while let Some((target, depth)) = waiting.pop() {
            let below = if nodes.len() > 1 {
                target.nodes(level)
            } else {
                0..0
            };
            let (item, has_children) = (
                Item::Thing(target),
                below.len() > usize::from(target.node.is_some()),
            );
            if has_children && (self.open.contains(&item) || !search.is_empty()) {
                let children = below
                    .rev()
                    .filter(|node| nodes[*node].parent == target.node);
                waiting.extend(children.map(|node| {
                    (
                        Target {
                            object,
                            node: Some(node),
                        },
                        depth + 1,
                    )
                }));
            }
            if search.is_empty() {
                self.rows.push(Row {
                    item,
                    targets: vec![target],
                    depth,
                    has_children,
                });
            } else if target.label(level).to_lowercase().contains(search) {
                self.rows.push(Row {
                    item,
                    targets: vec![target],
                    depth: 0,
                    has_children: false,
                });
            }
        }
    }
}

/// The eye and the padlock. They show when they are set, and under the mouse.
fn switches(
    ui: &mut Ui,
    document: &mut Document,
    targets: &[Target],
    [hidden, locked]: [bool; 2],
    is_hovered: bool,
) {
    let mut switch = |icon: &str, is_set: bool, tip: &str| {
        let icon = if is_set {
            egui::RichText::new(icon).color(crate::widgets::theme::WARNING)
        } else {
            egui::RichText::new(icon).weak()
        };
        (is_set || is_hovered)
            && ui
                .add(
                    egui::Button::new(icon)
                        .frame(false)
                        .sense(egui::Sense::CLICK),
                )
                .on_hover_text(tip)
                .clicked()
    };
    if switch(
        "👁",
        hidden,
        if hidden {
            "Show"
        } else {
            "Hide, and leave out of play"
        },
    ) {
        document.apply("hiding", |edit| {
            targets
                .iter()
                .for_each(|target| edit.set_hidden(*target, !hidden))
        });
    }
    if targets.iter().all(|target| target.node.is_none())
        && switch("🔒", locked, if locked { "Unlock" } else { "Lock" })
    {
        document.apply("locking", |edit| {
            targets.iter().for_each(|it| {
                edit.object(it.object)
                    .into_iter()
                    .for_each(|it| it.locked = !locked)
            })
        });
    }
}
