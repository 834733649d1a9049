//! Writing a `.level.toml`. The order is fixed and numbers are exact, so moving one thing changes one line.

use std::fmt::{Display, Write};
use std::path::{Component, Path};

use glam::Vec3;

use super::VERSION;
use crate::file::{FileError, MAX_TEXT_BYTES};
use crate::level::imports::resolved;
use crate::level::material::hexadecimal;
use crate::level::node_names::NodeName;
use crate::level::{Block, Kind, Level, Marker, Motion, NodeOverride, Object, Shape, Surface, Tag};

/// Text that grows a line at a time.
#[derive(Default)]
struct Lines(String);

impl Level {
    /// The text of a level file that will be at `path`. Imports are named relative to it.
    ///
    /// An object that was made in code is refused.
    pub fn to_toml(&self, path: &Path) -> Result<String, FileError> {
        let folder = resolved(path.parent().unwrap_or(path));
        let [mut markers, mut blocks, mut imports] = <[Lines; 3]>::default();
        for (id, object) in &self.objects {
            let refuse = |cause: &str| {
                FileError::new(path.display(), format_args!("{:?} {cause}", object.name))
            };
            match &object.kind {
                Kind::Marker(marker) => markers
                    .open("marker", id.number(), object)
                    .marker(marker)
                    .common(object),
                Kind::Block(block) => blocks
                    .open("block", id.number(), object)
                    .block(block)
                    .common(object)
                    .solid(object, "face"),
                Kind::Import(import) => {
                    let file = relative(&import.path, &folder)
                        // From a folder that is a link, `..` leads somewhere else.
                        .filter(|way| resolved(&folder.join(way)) == import.path)
                        .or_else(|| {
                            relative(
                                &import.path,
                                &folder.canonicalize().unwrap_or_else(|_| folder.clone()),
                            )
                        })
                        .ok_or_else(|| refuse("has a path that is not valid Unicode"))?;
                    imports
                        .open("import", id.number(), object)
                        .set("file", quoted(&file))
                        .common(object)
                        .solid(object, "material");
                    object
                        .named_overrides()
                        .iter()
                        .fold(&mut imports, |lines, (name, change)| {
                            lines.node(name, change)
                        })
                }
                Kind::Code => return Err(refuse("was made in code, and can't be saved")),
            };
        }
        let wall_run = if self.wall_run_opt_in {
            "wall_run = \"opt-in\"\n"
        } else {
            ""
        };
        let text = format!(
            "version = {VERSION}\n{wall_run}{}{}{}",
            markers.0, blocks.0, imports.0
        );
        if text.len() as u64 > MAX_TEXT_BYTES {
            let cause = format!("it would pass the limit of {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(FileError::new(path.display(), cause));
        }
        Ok(text)
    }
}

impl Lines {
    fn set(&mut self, key: impl Display, value: impl Display) -> &mut Self {
        let _ = writeln!(self.0, "{key} = {value}");
        self
    }

    fn maybe(&mut self, key: impl Display, value: Option<impl Display>) -> &mut Self {
        value
            .into_iter()
            .for_each(|value| _ = self.set(&key, value));
        self
    }

    fn flag(&mut self, key: &str, on: bool) -> &mut Self {
        self.maybe(key, on.then_some(true))
    }

    fn open(&mut self, list: &str, id: u32, object: &Object) -> &mut Self {
        let _ = writeln!(self.0, "\n[[{list}]]");
        self.set("id", id).set("name", quoted(&object.name))
    }

    fn marker(&mut self, marker: &Marker) -> &mut Self {
        self.set("kind", quoted(marker.name()))
            .maybe("size", marker.size().map(vector));
        match *marker {
            Marker::Checkpoint { order, .. } => self.set("order", order),
            Marker::Light {
                color,
                lumens,
                range,
            } => self.color(color).set("lumens", lumens).set("range", range),
            _ => self,
        }
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        self.maybe(
            "shape",
            (block.shape != Shape::Box).then(|| quoted(block.shape.name())),
        )
        .set("size", vector(block.size));
        match block.shape {
            Shape::CurvedWall(turn) => self.set("turn", turn),
            Shape::Doorway(opening) => self.set("opening", opening),
            Shape::Window(opening, sill) => self.set("opening", opening).set("sill", sill + 0.0),
            _ => self,
        }
        .color(block.color)
    }

    fn color(&mut self, color: [u8; 3]) -> &mut Self {
        self.set("color", quoted(&hexadecimal(color)))
    }

    fn common(&mut self, object: &Object) -> &mut Self {
        let place = object.placement;
        let (turn, scale) = (
            (place.turn != Vec3::ZERO).then_some(place.turn),
            (place.scale != Vec3::ONE).then_some(place.scale),
        );
        self.placement(Some(place.at), turn, scale)
            .maybe("group", object.group.as_deref().map(quoted));
        self.flag("hidden", object.hidden)
            .flag("locked", object.locked);
        self.maybe(
            "dismissed",
            (!object.dismissed.is_empty())
                .then(|| list(object.dismissed.iter().map(String::as_str))),
        )
    }

    fn placement(
        &mut self,
        at: Option<Vec3>,
        turn: Option<Vec3>,
        scale: Option<Vec3>,
    ) -> &mut Self {
        let tilt = |axis: usize| turn.map(|turn| turn[axis]).filter(|angle| *angle != 0.0);
        self.maybe("at", at.map(vector))
            .maybe("yaw", turn.map(|turn| turn.y + 0.0))
            .maybe("pitch", tilt(0))
            .maybe("roll", tilt(2));
        self.maybe(
            "scale",
            scale.map(|scale| {
                if scale == Vec3::splat(scale.x) {
                    scale.x.to_string()
                } else {
                    vector(scale)
                }
            }),
        )
    }

    /// `parts` is the key of the object's faces or materials.
    fn solid(&mut self, object: &Object, parts: &str) -> &mut Self {
        self.surface("", object.surface);
        for (name, surface) in &object.parts {
            self.surface(&format!("{parts}.{}.", toml_key(name)), *surface);
        }
        match object.motion {
            Motion::Fixed => self,
            Motion::Prop(mass) => self.set("mass", mass),
            Motion::Shuttle(way) => {
                let (by, seconds, wait) = (vector(way.by), way.seconds, way.wait + 0.0);
                self.set(
                    "moves",
                    format_args!("{{ by = {by}, seconds = {seconds}, wait = {wait} }}"),
                )
            }
        }
    }

    fn surface(&mut self, prefix: &str, surface: Surface) -> &mut Self {
        self.maybe(
            format_args!("{prefix}preset"),
            surface.preset.map(|preset| quoted(preset.name())),
        );
        for (key, on) in [("tags", true), ("not_tags", false)] {
            let names: Vec<&str> = Tag::all()
                .filter(|tag| surface.tags.get(*tag) == Some(on))
                .map(Tag::name)
                .collect();
            self.maybe(
                format_args!("{prefix}{key}"),
                (!names.is_empty()).then(|| list(names)),
            );
        }
        self
    }

    fn node(&mut self, name: &NodeName, change: &NodeOverride) -> &mut Self {
        self.0 += "\n[[import.node]]\n";
        self.set("path", list(name.path.iter().map(String::as_str)))
            .maybe("number", (name.number != 1).then_some(name.number));
        self.placement(change.at, change.turn, change.scale)
            .flag("hidden", change.hidden)
            .flag("only", change.only);
        self.surface("", change.surface)
    }
}

fn vector(vector: Vec3) -> String {
    // Adding zero turns −0 into 0.
    (vector + 0.0).to_string()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn list<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    format!(
        "[{}]",
        texts.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
    )
}

/// Bare if it can be, and never on several lines as a value may be.
fn toml_key(name: &str) -> String {
    let line = toml::Table::from_iter([(name.to_owned(), 0.into())]).to_string();
    line.trim_end().trim_end_matches("= 0").trim_end().into()
}

/// With `/` on every system. A file on another drive keeps its whole path.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let shared = file
        .components()
        .zip(folder.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return file.to_str().map(str::to_owned);
    }
    let steps = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(file.components().skip(shared));
    Some(
        steps
            .map(|step| step.as_os_str().to_str())
            .collect::<Option<Vec<_>>>()?
            .join("/"),
    )
}
