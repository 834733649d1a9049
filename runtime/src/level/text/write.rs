//! Writing a fresh `.level.toml`. The order is fixed and numbers are exact, so moving one thing
//! changes one line.

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::paints::{self, MATERIAL, MATERIAL_SIZE};
use super::values::PartialPlacement;
use super::{List, VERSION};
use crate::file::{FileError, MAX_TEXT_BYTES, name_from, resolved};
use crate::level::game::{Fields, fields_text};
use crate::level::material::hexadecimal;
use crate::level::node_names::NodeName;
use crate::level::prefab::path_key;
use crate::level::{
    Block, Clip, Kind, Level, Marker, Motion, NodeOverride, Object, ObjectId, Paint, Parameter,
    ParameterValue, Room, Shape, Surface, Tag,
};

/// What starts the table of a node, with the blank line above it.
pub(super) const NODE_HEADER: &str = "\n[[import.node]]";
const MADE_IN_CODE: &str = "was made in code, and can't be saved";

impl Level {
    /// The text of a level file that will be at `path`. Imports are named relative to it.
    ///
    /// An object that was made in code is refused.
    pub fn to_toml(&self, path: &Path) -> Result<String, FileError> {
        if !self.blocks_that_may_be_rooms().is_empty() {
            return self.migrated().text_as_it_stands(path);
        }
        self.text_as_it_stands(path)
    }

    pub(super) fn text_as_it_stands(&self, path: &Path) -> Result<String, FileError> {
        let folder = folder_of(path);
        let mut lists = List::ALL.map(|_| Lines::default());
        for (id, object) in self.own_objects() {
            let refuse =
                |cause| FileError::new(path.display(), format!("{:?} {cause}", object.name));
            let list = List::of(object).ok_or_else(|| refuse(MADE_IN_CODE))?;
            if let Some(fault) = object.shape_fault() {
                return Err(FileError::new(path.display(), fault));
            }
            lists[list as usize]
                .object(id, object, &folder)
                .map_err(refuse)?;
        }
        let mut text = format!("version = {VERSION}\n");
        if let Some(profile) = &self.profile {
            let cause = "its profile has a path that is not valid Unicode";
            let name = profile.name_from(&folder);
            let name = name.ok_or_else(|| FileError::new(path.display(), cause))?;
            text += &format!("profile = {}\n", quoted(&name));
        }
        if let Some(game) = self.game() {
            let cause = "its game has a path that is not valid Unicode";
            let name = name_from(&folder, game.path());
            let name = name.ok_or_else(|| FileError::new(path.display(), cause))?;
            text += &format!("game = {}\n", quoted(&name));
        }
        if let Some(next_id) = self.next_id_to_write() {
            text += &format!("next_id = {next_id}\n");
        }
        if self.wall_run_opt_in {
            text += "wall_run = \"opt-in\"\n";
        }
        if !self.dismissed_checks.is_empty() {
            text += &format!("dismissed = {}\n", list(&self.dismissed_checks));
        }
        text.extend(lists.map(|lines| lines.0));
        if text.len() as u64 > MAX_TEXT_BYTES {
            let cause = format!("it would pass the limit of {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(FileError::new(path.display(), cause));
        }
        Ok(text)
    }

    /// A copy that means in the newest version what this level means.
    pub(super) fn migrated(&self) -> Self {
        let mut migrated = self.clone();
        migrated.make_blocks_solid();
        migrated
    }
}

/// The folder that the imports of a level file are relative to.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    resolved(path.parent().unwrap_or(path))
}

/// The text that a fresh file in `folder` has for one object, or why it can't be saved.
pub(super) fn object_text(
    id: ObjectId,
    object: &Object,
    folder: &Path,
) -> Result<String, &'static str> {
    let mut lines = Lines::default();
    lines.object(id, object, folder)?;
    Ok(lines.0)
}

/// Text that grows a line at a time.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn line(&mut self, line: impl Display) {
        // Writing to a `String` can't fail.
        let _ = writeln!(self.0, "{line}");
    }

    fn set(&mut self, key: impl Display, value: impl Display) {
        self.line(format_args!("{key} = {value}"));
    }

    /// Writes a key that is false unless it is given.
    fn flag(&mut self, key: &str, is_on: bool) {
        if is_on {
            self.set(key, true);
        }
    }

    fn object(&mut self, id: ObjectId, object: &Object, folder: &Path) -> Result<(), &'static str> {
        let list = List::of(object).ok_or(MADE_IN_CODE)?;
        self.line(format_args!("\n[[{}]]", list.key()));
        self.set("id", id.number());
        self.set("name", quoted(&object.name));
        match &object.kind {
            Kind::Marker(marker) => {
                self.marker(*marker);
                if let Some(picture) = object.sketch_picture() {
                    self.set("file", quoted(&paints::name_of(picture, folder)?));
                }
                self.common(object);
            }
            Kind::Block(block) => {
                self.block(*block, object);
                self.paints(object, folder)?;
                self.common(object);
                self.solid(object, "face");
            }
            Kind::Import(import) => {
                let file = name_from(folder, &import.path)
                    .ok_or("has a path that is not valid Unicode")?;
                self.set("file", quoted(&file));
                self.common(object);
                self.solid(object, "material");
                self.flag("unpacked", import.is_unpacked);
                for (path, change) in &import.overrides {
                    let prefix = format!("override.{}.", toml_key(&path_key(path)));
                    self.fields(&prefix, &change.fields);
                    self.surface(&prefix, change.surface);
                }
                for (name, change) in &object.named_overrides() {
                    self.node(name, change);
                }
            }
            Kind::Entity { size } => {
                if object.class.is_none() {
                    return Err("is an entity with no class, and can't be saved");
                }
                if let Some(size) = size {
                    self.set("size", size);
                }
                self.common(object);
            }
            Kind::Code => return Err(MADE_IN_CODE),
        }
        Ok(())
    }

    fn marker(&mut self, mut marker: Marker) {
        self.set("kind", quoted(marker.name()));
        for (parameter, value) in marker.parameters() {
            self.parameter(parameter, value);
        }
    }

    fn block(&mut self, mut block: Block, object: &Object) {
        if block.shape != Shape::Box {
            self.set("shape", quoted(block.shape.name()));
        }
        if let Some(info) = &block.shape.info().points {
            let points = object.points().iter().copied();
            self.set(info.key, bracketed(points.map(unsigned_zeros)));
            self.set("height", block.size.y);
        } else {
            self.set("size", unsigned_zeros(block.size));
        }
        for (parameter, value) in block.shape.parameters() {
            self.parameter(parameter, value);
        }
        if let Some(room) = block.room() {
            self.room(room);
        }
        self.flag("cut", block.is_cut());
        self.flag("uncut", block.uncut);
        if !object.clips().is_empty() {
            self.set("clip", bracketed(object.clips().iter().map(clip_text)));
        }
        self.set("color", quoted(&hexadecimal(block.color)));
    }

    /// A size is written only where it differs from the one that would be inherited.
    fn paints(&mut self, object: &Object, folder: &Path) -> Result<(), &'static str> {
        let own = object.paint(None);
        for (face, paint) in &object.paints {
            let (prefix, inherited) = match *face {
                "" => (String::new(), None),
                face => (format!("face.{face}."), own),
            };
            let name = quoted(&paints::name_of(paint, folder)?);
            self.set(format_args!("{prefix}{MATERIAL}"), name);
            if paint.size != inherited.map_or(Paint::DEFAULT_SIZE, |it| it.size) {
                self.set(format_args!("{prefix}{MATERIAL_SIZE}"), paint.size);
            }
        }
        Ok(())
    }

    fn room(&mut self, room: Room) {
        self.set("walls", room.walls);
        let faces = Block::FACES.into_iter().zip(room.open);
        let open: Vec<&str> = faces
            .filter_map(|(name, is_open)| is_open.then_some(name))
            .collect();
        if !open.is_empty() {
            self.set("open", list(open));
        }
    }

    fn parameter(&mut self, parameter: &Parameter, value: ParameterValue) {
        let key = parameter.key;
        match value {
            ParameterValue::Number(number) => self.set(key, unsigned_zeros(*number)),
            ParameterValue::Whole(whole) => self.set(key, whole),
            ParameterValue::Pair(pair) => self.set(key, unsigned_zeros(*pair)),
            ParameterValue::Vector(vector) => self.set(key, unsigned_zeros(*vector)),
            ParameterValue::Switch(is_on) => self.flag(key, *is_on),
            ParameterValue::Color(color) => self.set(key, quoted(&hexadecimal(*color))),
        }
    }

    /// What every object has.
    fn common(&mut self, object: &Object) {
        if let Some(class) = &object.class {
            self.set("class", quoted(class));
        }
        let placement = object.placement;
        self.placement(PartialPlacement {
            at: Some(placement.at),
            turn: (placement.turn != Vec3::ZERO).then_some(placement.turn),
            scale: (placement.scale != Vec3::ONE).then_some(placement.scale),
        });
        match Vec::from_iter(object.group_path()).as_slice() {
            [] => {}
            [name] => self.set("group", quoted(name)),
            path => self.set("group", list(path)),
        }
        if let Some(team) = &object.team {
            self.set("team", quoted(team));
        }
        self.flag("hidden", object.hidden);
        self.flag("locked", object.locked);
        if !object.dismissed.is_empty() {
            self.set("dismissed", list(&object.dismissed));
        }
        self.fields("", &object.fields);
    }

    /// `prefix` goes before the key.
    fn fields(&mut self, prefix: &str, fields: &Fields) {
        if !fields.is_empty() {
            self.set(format_args!("{prefix}fields"), fields_text(fields));
        }
    }

    fn placement(&mut self, placement: PartialPlacement) {
        if let Some(at) = placement.at {
            self.set("at", unsigned_zeros(at));
        }
        if let Some(turn) = placement.turn {
            self.set("yaw", unsigned_zeros(turn.y));
            if turn.x != 0.0 {
                self.set("pitch", turn.x);
            }
            if turn.z != 0.0 {
                self.set("roll", turn.z);
            }
        }
        match placement.scale {
            Some(scale) if scale == Vec3::splat(scale.x) => self.set("scale", scale.x),
            Some(scale) => self.set("scale", unsigned_zeros(scale)),
            None => {}
        }
    }

    /// What every object with geometry has. `parts_key` is the key of its faces or materials.
    fn solid(&mut self, object: &Object, parts_key: &str) {
        self.surface("", object.surface);
        for (name, surface) in &object.parts {
            self.surface(&format!("{parts_key}.{}.", toml_key(name)), *surface);
        }
        match object.motion {
            Motion::Fixed => {}
            Motion::Prop(mass) => self.set("mass", mass),
            Motion::Shuttle(shuttle) => {
                let by = unsigned_zeros(shuttle.by);
                let seconds = shuttle.seconds;
                let wait = unsigned_zeros(shuttle.wait);
                self.set(
                    "moves",
                    format_args!("{{ by = {by}, seconds = {seconds}, wait = {wait} }}"),
                );
            }
        }
    }

    /// `prefix` goes before each key.
    fn surface(&mut self, prefix: &str, surface: Surface) {
        if let Some(preset) = surface.preset {
            self.set(format_args!("{prefix}preset"), quoted(preset.name()));
        }
        for (key, on) in [("tags", true), ("not_tags", false)] {
            let tags = Tag::all().filter(|tag| surface.tags.get(*tag) == Some(on));
            let names: Vec<&str> = tags.map(Tag::name).collect();
            if !names.is_empty() {
                self.set(format_args!("{prefix}{key}"), list(names));
            }
        }
    }

    fn node(&mut self, name: &NodeName, change: &NodeOverride) {
        self.line(NODE_HEADER);
        self.set("path", list(&name.path));
        if name.number != 1 {
            self.set("number", name.number);
        }
        self.placement(PartialPlacement {
            at: change.at,
            turn: change.turn,
            scale: change.scale,
        });
        self.flag("hidden", change.hidden);
        self.flag("only", change.only);
        self.surface("", change.surface);
    }
}

/// Turns each −0 into 0, by adding zero.
fn unsigned_zeros<T: std::ops::Add<f32, Output = T>>(numbers: T) -> T {
    numbers + 0.0
}

pub(in crate::level) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(in crate::level) fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    bracketed(texts.into_iter().map(|text| quoted(text.as_ref())))
}

fn bracketed(items: impl Iterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

fn clip_text(clip: &Clip) -> String {
    let at = unsigned_zeros(clip.at);
    let normal = unsigned_zeros(clip.normal);
    format!("{{ at = {at}, normal = {normal} }}")
}

/// Bare if it can be, and never on several lines as a value may be.
pub(in crate::level) fn toml_key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}
