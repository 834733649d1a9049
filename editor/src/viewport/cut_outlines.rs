//! The outlines of cuts.
//!
//! They are one mesh rather than painted, so that walls hide them and hundreds cost next to nothing.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::picture::Viewport;
use crate::colors::CUT;
use crate::document::Document;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/cut_outline.wgsl";
