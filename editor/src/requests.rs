//! What actions and tools may ask of the shell, which they know nothing else about.

use bevy::prelude::{Message, MessageWriter};

#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShellRequest {
    /// Opens a panel, or brings it to the front.
    Reveal(Panel),
    ResetLayout,
    OpenCommandPalette,
    ToggleKeysPage,
    ShowStartScreen,
}

/// A system that makes a request.
pub(crate) fn ask_shell(request: ShellRequest) -> impl Fn(MessageWriter<ShellRequest>) {
    move |mut shell| {
        shell.write(request);
    }
}

/// Declares [`Panel`] and its list together, so that the list can't miss one.
macro_rules! panels {
    ($($name:ident),* $(,)?) => {
        /// A built-in panel.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Panel {
            $($name),*
        }

        impl Panel {
            /// In the order of the Panels menu.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The title of its tab. Saved layouts name it by this, so it must not change.
            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name)),*
                }
            }
        }
    };
}

panels![
    Viewport,
    Outliner,
    Add,
    Assets,
    Materials,
    Inspector,
    Profile,
    Problems,
    Routes,
    Verify,
    Skirmish,
    Network,
    Controls,
    Cameras,
    Diagnostics,
    Debug,
    Entities,
    Resources,
];
