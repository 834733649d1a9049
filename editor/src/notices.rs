//! What the editor has to tell the user.

use std::fmt::Display;

use bevy::prelude::Resource;

#[derive(Resource, Default)]
pub(crate) struct Notices {
    /// Something that went wrong. It is shown in a box until the user has read it.
    pub error: Option<String>,
    /// A remark for the status line, which stays until the next action.
    pub remark: Option<String>,
}

impl Notices {
    pub fn show_error(&mut self, error: impl Display) {
        self.error = Some(error.to_string());
    }

    pub fn show_remark(&mut self, remark: impl Into<String>) {
        self.remark = Some(remark.into());
    }
}
