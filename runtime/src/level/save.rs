//! Writing a `.level.toml`. The order and the rounding are fixed, so moving one thing changes one line.

use std::path::{Component, Path, PathBuf};

use glam::Vec3;

use super::block::Shape;
use super::file::{SHAPES, VERSION};
use super::imports::NamedOverride;
use super::{Level, Object, Source, Tag, TagSwitches};
use crate::file::FileError;
use crate::math::yaw_of;

impl Level {
    /// The text of a level file that will be at `path`. Imports are named relative to it.
    ///
    /// Objects keep their place, their turn about the vertical and their uniform scale. One that was made in code is refused.
    pub fn to_toml(&self, path: &Path) -> Result<String, FileError> {
        let folder = resolved(path.parent().unwrap_or(path));
        let (mut start, mut blocks, mut imports) = (String::new(), String::new(), String::new());
        for object in self.objects.values() {
            let name = quoted(&object.name);
            match &object.source {
                Source::Start => start = format!("\n[start]\n{}", placement(object)),
                &Source::Block { shape, size, color: [red, green, blue] } => {
                    let kind = SHAPES
                        .iter()
                        .find(|(_, known)| std::mem::discriminant(known) == std::mem::discriminant(&shape));
                    blocks += &format!("\n[[block]]\nname = {name}\n");
                    blocks
                        .extend(kind.filter(|_| shape != Shape::Box).map(|(kind, _)| format!("shape = \"{kind}\"\n")));
                    blocks += &format!(
                        "size = {}\n{}color = \"#{red:02x}{green:02x}{blue:02x}\"\n",
                        vector(size),
                        placement(object)
                    );
                    if let Shape::CurvedWall(turn) = shape {
                        blocks += &format!("turn = {turn}\n");
                    }
                    blocks += &tags(object.tags);
                    blocks.extend(object.shuttle.map(|way| {
                        format!(
                            "moves = {{ by = {}, seconds = {}, wait = {} }}\n",
                            vector(way.by),
                            way.seconds,
                            way.wait
                        )
                    }));
                }
                Source::Import { path: file, unmatched } => {
                    let file = relative(&resolved(file), &folder)
                        .ok_or_else(|| FileError::new(file.display(), "its path is not valid Unicode"))?;
                    imports += &format!("\n[[import]]\nname = {name}\nfile = {}\n{}", quoted(&file), placement(object));
                    imports += &tags(object.tags);
                    imports.extend(overrides(object).chain(unmatched.iter().cloned()).map(|change| node(&change)));
                }
                Source::Code => {
                    return Err(FileError::new(
                        path.display(),
                        format_args!("{name} was made in code, and can't be saved"),
                    ));
                }
            }
        }
        let wall_run = if self.wall_run_opt_in { "wall_run = \"opt-in\"\n" } else { "" };
        Ok(format!("version = {VERSION}\n{wall_run}{start}{blocks}{imports}"))
    }
}

fn overrides(object: &Object) -> impl Iterator<Item = NamedOverride> {
    object.overrides.iter().filter(|(_, change)| **change != Default::default()).map(|(&node, change)| {
        let path = object.model.path_of(node);
        let number = object.model.nodes_at(&path).take_while(|twin| *twin < node).count() + 1;
        NamedOverride { path, number, at: change.transform.map(|place| place.translation.into()), tags: change.tags }
    })
}

fn node(change: &NamedOverride) -> String {
    let path: Vec<String> = change.path.iter().map(|name| quoted(name)).collect();
    let number = if change.number > 1 { format!("number = {}\n", change.number) } else { String::new() };
    // Unrounded, since a parent's scale may magnify it.
    let at = change.at.map(|at| format!("at = {:?}\n", at.to_array())).unwrap_or_default();
    format!("\n[[import.node]]\npath = [{}]\n{number}{at}{}", path.join(", "), tags(change.tags))
}

fn placement(object: &Object) -> String {
    let yaw = (yaw_of(object.transform.transform_vector3(Vec3::NEG_Z)) * 1e3).round() / 1e3;
    let yaw = if yaw == 0.0 { String::new() } else { format!("yaw = {}\n", if yaw == -180.0 { 180.0 } else { yaw }) };
    // Six figures hide the rounding that turning leaves in a scale.
    let scale: f32 = format!("{:.5e}", object.transform.matrix3.y_axis.length()).parse().unwrap_or(1.0);
    let scale = if scale == 1.0 || matches!(object.source, Source::Start) {
        String::new()
    } else {
        format!("scale = {scale:?}\n")
    };
    format!("at = {}\n{yaw}{scale}", vector(object.transform.translation.into()))
}

fn tags(switches: TagSwitches) -> String {
    let line = |key: &str, on: bool| {
        let names: Vec<String> =
            Tag::all().filter(|tag| switches.get(*tag) == Some(on)).map(|tag| quoted(tag.name())).collect();
        if names.is_empty() { String::new() } else { format!("{key} = [{}]\n", names.join(", ")) }
    };
    line("tags", true) + &line("not_tags", false)
}

/// To a tenth of a millimetre.
fn vector(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|part| ((f64::from(part) * 1e4).round() / 1e4) as f32 + 0.0);
    format!("[{x}, {y}, {z}]")
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// An absolute path with links and `..` resolved, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

/// With `/` on every system. A file on another drive keeps its whole path.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_str().map(str::to_owned);
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    Some(steps.map(|step| step.as_os_str().to_str()).collect::<Option<Vec<_>>>()?.join("/"))
}
