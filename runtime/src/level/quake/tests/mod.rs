//! Tests of the importer, on maps that are written here.

mod brushes;
mod entities;
mod files;

use std::path::Path;
use std::sync::Arc;

use crate::file::FileError;
use crate::level::{Level, Model, Object};

/// The six faces of a box, a line each. `ending` is what follows the points of each.
fn box_faces([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], ending: &str) -> String {
    format!(
        "( {x0} 0 0 ) ( {x0} 1 0 ) ( {x0} 0 1 ) {ending}\n\
         ( {x1} 0 0 ) ( {x1} 0 1 ) ( {x1} 1 0 ) {ending}\n\
         ( 0 {y0} 0 ) ( 0 {y0} 1 ) ( 1 {y0} 0 ) {ending}\n\
         ( 0 {y1} 0 ) ( 1 {y1} 0 ) ( 0 {y1} 1 ) {ending}\n\
         ( 0 0 {z0} ) ( 1 0 {z0} ) ( 0 1 {z0} ) {ending}\n\
         ( 0 0 {z1} ) ( 0 1 {z1} ) ( 1 0 {z1} ) {ending}\n"
    )
}

fn box_brush(low: [i32; 3], high: [i32; 3], texture: &str) -> String {
    let faces = box_faces(low, high, &format!("{texture} 0 0 0 1 1"));
    format!("{{\n{faces}}}\n")
}

/// A cube of one metre, whose faces end in `ending`.
fn cube_ending_in(ending: &str) -> String {
    format!("{{\n{}}}\n", box_faces([0; 3], [32; 3], ending))
}

fn cube(texture: &str) -> String {
    box_brush([0; 3], [32; 3], texture)
}

fn entity(class: &str, properties: &[(&str, &str)], brushes: &str) -> String {
    let mut text = format!("{{\n\"classname\" \"{class}\"\n");
    for (key, value) in properties {
        text += &format!("\"{key}\" \"{value}\"\n");
    }
    format!("{text}{brushes}}}\n")
}

fn worldspawn(brushes: &str) -> String {
    entity("worldspawn", &[], brushes)
}

fn read(bytes: impl AsRef<[u8]>, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    super::read(Path::new("a.map"), bytes.as_ref(), warnings)
}

/// The model of a map that has nothing wrong with it.
fn model(bytes: impl AsRef<[u8]>) -> Model {
    let mut warnings = Vec::new();
    let model = read(bytes, &mut warnings).unwrap();
    assert_eq!(warnings, []);
    model
}

fn level_of(model: Model) -> Level {
    let mut level = Level::default();
    level.add(Object::import("a.map", Arc::new(model)));
    level
}

fn level(bytes: impl AsRef<[u8]>) -> Level {
    level_of(model(bytes))
}

fn error(text: &str) -> String {
    read(text, &mut Vec::new()).unwrap_err().to_string()
}

/// The level of a map that opens, and its warnings.
fn warned(text: &str) -> (Level, Vec<String>) {
    let mut warnings = Vec::new();
    let level = level_of(read(text, &mut warnings).unwrap());
    (level, warnings.iter().map(FileError::to_string).collect())
}

fn triangle_count(level: &Level) -> usize {
    level.objects.values().map(Object::triangle_count).sum()
}
