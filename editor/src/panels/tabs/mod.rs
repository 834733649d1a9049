//! The panels that dock beside the viewport.

pub(super) mod add;
pub(super) mod assets;
pub(super) mod cameras;
pub(super) mod diagnostics;
pub(super) mod inspector;
pub(super) mod network;
pub(super) mod outliner;
pub(super) mod problems;
pub(super) mod profile;
pub(super) mod proof;
pub(super) mod routes;
