//! What a tool is.

use bevy::prelude::World;
use bevy_egui::egui::Key;

use super::context::ToolContext;

/// The declaration of a tool. Start from [`Tool::BLANK`].
pub(crate) struct Tool {
    /// Its name in menus and in the command palette.
    pub name: &'static str,
    /// The text of its button in the Add panel.
    pub label: &'static str,
    pub icon: &'static str,
    pub key: Option<Key>,
    /// A tool in no menu has no button either: something else takes it up.
    pub menu: Option<ToolMenu>,
    /// Whether it has a button in the toolbar, besides its place in a menu.
    pub is_in_toolbar: bool,
    /// Where the Add panel has a button for it.
    pub shelf: Option<Shelf>,
    /// For the status line. `{fly}` stands for the keys that fly the camera.
    pub hint: &'static str,
    /// The hint in a view without perspective, if that differs.
    pub flat_view_hint: Option<&'static str>,
    /// Whether Esc puts it down.
    pub is_temporary: bool,
    /// Whether the surface under the mouse is explained while it is in hand.
    pub explains_surfaces: bool,
    /// Handles one frame while the tool is in hand and no gesture is under way.
    pub update: fn(&mut World) -> Outcome,
    /// Runs after that on every frame, in hand or not, such as to paint what the tool has left.
    pub every_frame: fn(&mut World),
    /// Gives the world the tool's resources, as they are for a level that has just opened.
    pub reset: fn(&mut World),
}

/// The menu that lists a tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolMenu {
    Add,
    Arrange,
    Analyse,
}

/// A group of buttons in the Add panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shelf {
    Rooms,
    Openings,
    Blocks,
}

/// What a tool did with the mouse in one frame.
#[derive(Default)]
pub(crate) enum Outcome {
    /// Nothing, so a click or a dragged box selects.
    #[default]
    Ignored,
    /// It has a use for the mouse where that is.
    Used,
    /// It began a gesture, which has the mouse until it ends.
    Began(Box<dyn Gesture>),
    /// It has done its job, and is put down.
    Finished,
}

/// A drag, or a drawing in several strokes.
pub(crate) trait Gesture: Send + Sync + 'static {
    /// Follows the mouse for a frame, and returns whether there is more to come.
    fn update(&mut self, context: &mut ToolContext) -> bool;

    fn paint(&self, context: &ToolContext);

    /// For the status line.
    fn hint(&self) -> &'static str;
}

impl Tool {
    /// A tool that does nothing.
    pub const BLANK: Self = Self {
        name: "",
        label: "",
        icon: "",
        key: None,
        menu: None,
        is_in_toolbar: true,
        shelf: None,
        hint: "",
        flat_view_hint: None,
        is_temporary: false,
        explains_surfaces: false,
        update: |_| Outcome::Ignored,
        every_frame: |_| {},
        reset: |_| {},
    };
}

impl Outcome {
    pub fn began(gesture: impl Gesture) -> Self {
        Self::Began(Box::new(gesture))
    }

    pub fn used_if(is_used: bool) -> Self {
        if is_used { Self::Used } else { Self::Ignored }
    }
}
