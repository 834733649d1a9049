//! The text of a map as entities and brushes, with no meaning given to them yet.
//!
//! ```text
//! {                                                         an entity
//! "classname" "func_door"                                   a property
//! {                                                         a brush
//! ( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) wood 0 0 0 1 1              a face
//! ( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) wood [ 1 0 0 0 ] [ 0 0 -1 0 ] 0 1 1      in Valve 220
//! ( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) e1u1/water 0 0 0 1 1 32 8 0              with Quake 2's flags
//! }
//! }
//! ```

use glam::DVec3;

use super::scanner::Scanner;
use super::{Fault, Place};
use crate::level::limits::{BRUSH_FACES, MAP_ENTITIES, MAP_FACES};

pub(super) struct Entity<'a> {
    pub place: Place,
    /// All of them, in the file's order.
    pub properties: Vec<Property<'a>>,
    pub brushes: Vec<Brush<'a>>,
    /// Where it has curved patches, which are not read.
    pub patches: Vec<Place>,
}

pub(super) struct Property<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

/// A convex solid: the space that is behind all its faces.
pub(super) struct Brush<'a> {
    pub place: Place,
    pub faces: Vec<Face<'a>>,
}

pub(super) struct Face<'a> {
    pub line: usize,
    /// Three finite points of its plane, clockwise from outside. They need not be its corners.
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// The content flags of Quake 2 and 3, or 0.
    pub content_flags: u32,
}

impl<'a> Entity<'a> {
    /// The value of a key, unless it is empty. Of several the last counts, as in Quake.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let mut properties = self.properties.iter();
        let property = properties.rfind(|property| property.key.eq_ignore_ascii_case(key))?;
        Some(property.value.trim()).filter(|value| !value.is_empty())
    }

    /// Its `classname` in lower case, which is empty if it has none.
    pub fn class(&self) -> String {
        let class = self.get("classname").unwrap_or_default();
        class.to_ascii_lowercase()
    }
}

pub(super) fn entities(text: &str) -> Result<Vec<Entity<'_>>, Fault> {
    let mut parser = Parser {
        scanner: Scanner::new(text),
        face_count: 0,
    };
    let mut entities = Vec::new();
    while !parser.scanner.is_at_end() {
        entities.push(parser.entity(entities.len())?);
    }
    Ok(entities)
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    /// So far. A patch or an empty brush counts as one, so that the limit bounds those too.
    face_count: usize,
}

impl<'a> Parser<'a> {
    fn entity(&mut self, number: usize) -> Result<Entity<'a>, Fault> {
        if !self.scanner.is_at('{') {
            return Err(self.scanner.expected("the `{` of a Quake map's entity"));
        }
        self.scanner.place.entity = Some(number);
        let mut entity = Entity {
            place: self.scanner.place,
            properties: Vec::new(),
            brushes: Vec::new(),
            patches: Vec::new(),
        };
        if number >= MAP_ENTITIES {
            let cause = format!("with it the file passes the limit of {MAP_ENTITIES} entities");
            return Err(entity.place.fault(cause));
        }
        self.scanner.expect_bracket('{')?;
        while !self.scanner.take_bracket('}') {
            if self.scanner.is_at('"') {
                entity.properties.push(self.property()?);
            } else if self.scanner.is_at('{') {
                self.add_brush_or_patch(&mut entity)?;
            } else {
                return Err(self.scanner.expected("a key in quotes, a brush or `}`"));
            }
        }
        self.scanner.place.entity = None;
        Ok(entity)
    }

    fn property(&mut self) -> Result<Property<'a>, Fault> {
        let place = self.scanner.place;
        let key = self.scanner.quoted()?;
        // Otherwise the next line's key would be taken for the value.
        if self.scanner.place.line != place.line {
            return Err(place.fault("this key has no value"));
        }
        let value = self.scanner.quoted()?;
        Ok(Property { key, value })
    }

    fn add_brush_or_patch(&mut self, entity: &mut Entity<'a>) -> Result<(), Fault> {
        self.scanner.place.brush = Some(entity.brushes.len() + entity.patches.len());
        let place = self.scanner.place;
        self.scanner.expect_bracket('{')?;
        let keyword = self.scanner.peek_word();
        if keyword.starts_with("brushDef") {
            return Err(place.fault(
                "brush primitives (`brushDef`) are not read; \
                 save the map in the standard or the Valve 220 format",
            ));
        }
        if keyword.starts_with("patchDef") {
            self.skip_patch()?;
            self.face_count += 1;
            entity.patches.push(place);
        } else {
            let brush = self.brush(place)?;
            self.face_count += brush.faces.len().max(1);
            entity.brushes.push(brush);
        }
        if self.face_count > MAP_FACES {
            let cause = format!("with it the file passes the limit of {MAP_FACES} faces");
            return Err(place.fault(cause));
        }
        self.scanner.place.brush = None;
        Ok(())
    }

    /// Passes over `patchDef2 { texture ( size ) ( points ) } }`.
    fn skip_patch(&mut self) -> Result<(), Fault> {
        self.scanner.name()?;
        self.scanner.expect_bracket('{')?;
        self.scanner.name()?;
        while !self.scanner.take_bracket('}') {
            let is_skipped = self.scanner.take_bracket('(')
                || self.scanner.take_bracket(')')
                || self.scanner.take_number().is_some();
            if !is_skipped {
                return Err(self.scanner.expected("a patch's points or `}`"));
            }
        }
        self.scanner.expect_bracket('}')
    }

    fn brush(&mut self, place: Place) -> Result<Brush<'a>, Fault> {
        let mut faces = Vec::new();
        while !self.scanner.take_bracket('}') {
            if !self.scanner.is_at('(') {
                return Err(self.scanner.expected("a face or `}`"));
            }
            if faces.len() == BRUSH_FACES {
                let cause = format!("it passes the limit of {BRUSH_FACES} faces in a brush");
                return Err(place.fault(cause));
            }
            faces.push(self.face()?);
        }
        Ok(Brush { place, faces })
    }

    fn face(&mut self) -> Result<Face<'a>, Fault> {
        let line = self.scanner.place.line;
        let points = [self.point()?, self.point()?, self.point()?];
        let texture = self.scanner.name()?;
        self.skip_alignment()?;
        Ok(Face {
            line,
            points,
            texture,
            content_flags: self.content_flags(),
        })
    }

    fn point(&mut self) -> Result<DVec3, Fault> {
        let place = self.scanner.place;
        self.scanner.expect_bracket('(')?;
        let point = DVec3::from(self.numbers()?);
        if !point.is_finite() {
            return Err(place.fault("a point of this face is infinite, or not a number"));
        }
        self.scanner.expect_bracket(')')?;
        Ok(point)
    }

    /// Passes over how the texture lies on a face.
    fn skip_alignment(&mut self) -> Result<(), Fault> {
        if self.scanner.is_at('[') {
            // Valve 220 has two axes, each with its offset.
            for _ in 0..2 {
                self.scanner.expect_bracket('[')?;
                self.numbers::<4>()?;
                self.scanner.expect_bracket(']')?;
            }
        } else {
            // The standard format has only the offsets.
            self.numbers::<2>()?;
        }
        // A rotation and two scales.
        self.numbers::<3>()?;
        Ok(())
    }

    /// Takes the numbers that end a face. Quake 2 and 3 have three, of which the content flags are
    /// the first. Hexen 2 has a single one, which means something else.
    fn content_flags(&mut self) -> u32 {
        let Some(first) = self.scanner.take_number() else {
            return 0;
        };
        let others = std::iter::from_fn(|| self.scanner.take_number()).count();
        if others < 2 {
            return 0;
        }
        // They are written as a signed integer.
        first as i64 as u32
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Fault> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let Some(taken) = self.scanner.take_number() else {
                return Err(self.scanner.expected("a number"));
            };
            *number = taken;
        }
        Ok(numbers)
    }
}
