//! Markers: things with a place and a meaning, but no geometry.
//!
//! To add a kind, give it a variant of [`Marker`], a line of `declare_kinds!` and a [`MarkerInfo`].

use glam::{Vec2, Vec3};

use super::kinds::declare_kinds;
use super::{Parameter, ParameterValue, Preset, limits};

/// A marker. The origin of one with a `size`, in metres, is the middle of its base.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Marker {
    /// Where play begins, facing −Z. It overrules a `PlayerStart` in an import.
    Start,
    /// A box to pass through. The character then respawns at its origin, facing −Z.
    #[non_exhaustive]
    Checkpoint {
        /// Checkpoints count in this order. Of several with one number, any will do.
        order: u32,
        /// The box.
        size: Vec3,
    },
    /// The box that ends a course, once all checkpoints are passed.
    Finish {
        /// The box.
        size: Vec3,
    },
    /// A box that respawns the character.
    Hazard {
        /// The box.
        size: Vec3,
    },
    /// A lamp that shines in all directions.
    #[non_exhaustive]
    Light {
        /// In sRGB.
        color: [u8; 3],
        /// Its brightness.
        lumens: f32,
        /// How far it reaches, in metres.
        range: f32,
    },
    /// Where an enemy stands. The editor shows what it sees, and can make an opponent of it.
    Threat,
    /// A box in which play shows the object's name as advice. `{jump}` in it stands for that
    /// button's key.
    Hint {
        /// The box.
        size: Vec3,
    },
    /// Shows the object's name at its place, to anyone near who can see it.
    Sign,
    /// A sketch to trace, which only the editor shows. It lies flat, with its top toward −Z.
    #[non_exhaustive]
    Image {
        /// Its width and depth.
        size: Vec2,
    },
    /// A box that throws the character who touches it.
    #[non_exhaustive]
    JumpPad {
        /// Where the feet come down, in the level.
        to: Vec3,
        /// How many metres the top of the arc is above its higher end, at least.
        rise: f32,
        /// The box.
        size: Vec3,
    },
    /// One end of a cable to ride down.
    #[non_exhaustive]
    Zipline {
        /// The other end, in the level.
        to: Vec3,
    },
    /// A place that teams race for. The editor checks that none gets there much sooner.
    Objective,
}

declare_kinds! {
    Marker: MarkerInfo;
    Start {} => START [];
    Checkpoint { order, size } => CHECKPOINT [size: SIZE, order: ORDER];
    Finish { size } => FINISH [size: SIZE];
    Hazard { size } => HAZARD [size: SIZE];
    Light { color, lumens, range } => LIGHT [color: COLOR, lumens: LUMENS, range: RANGE];
    Threat {} => THREAT [];
    Hint { size } => HINT [size: SIZE];
    Sign {} => SIGN [];
    Image { size } => IMAGE [size: SIDES];
    JumpPad { to, rise, size } => JUMP_PAD [to: LANDING, rise: RISE, size: SIZE];
    Zipline { to } => ZIPLINE [to: FAR_END];
    Objective {} => OBJECTIVE [];
}

/// Describes one kind of marker.
#[derive(Debug)]
#[non_exhaustive]
pub struct MarkerInfo {
    /// A marker of this kind as it is unless the designer changes it.
    pub default: Marker,
    /// Its name in files.
    pub name: &'static str,
    /// Its name in the editor.
    pub label: &'static str,
    /// The name of the editor's action that adds one.
    pub add_label: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// Its colour in the editor, in sRGB. See [`Marker::color`].
    pub color: [u8; 3],
    /// How the editor draws it.
    pub drawing: MarkerDrawing,
    /// Whether its place and parameters count toward the level's fingerprint, as they must if they
    /// bear on play.
    pub is_in_fingerprint: bool,
    /// Whether play shows the object's name as text.
    pub shows_name: bool,
    /// Whether the editor turns it only about the vertical.
    pub stays_upright: bool,
    /// How far above a floor the editor places it, in metres.
    pub floor_gap: f32,
    /// How far from a wall or a ceiling the editor places it, in metres.
    pub wall_gap: f32,
}

/// How the editor draws a marker. Each also gets a badge with its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkerDrawing {
    /// Only the badge.
    Pin,
    /// A character, and the way that it faces.
    Figure,
    /// A translucent box of its [size](Marker::size), with edges.
    FilledBox,
    /// Only the faint edges of that box.
    FaintBox,
    /// The light of its [lamp](Marker::lamp).
    Lamp,
    /// Its object's picture.
    Picture,
}

/// The point light that a marker gives.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// In sRGB.
    pub color: [u8; 3],
    /// Its brightness.
    pub lumens: f32,
    /// How far it reaches, in metres.
    pub range: f32,
}

/// The size of a new checkpoint or finish, in metres.
const GATE_SIZE: Vec3 = Vec3::new(3.0, 3.0, 1.0);
const WARM_WHITE: [u8; 3] = [0xff, 0xd9, 0xa8];

/// What a kind is like unless it says otherwise. Each gives its own default, names and help.
const USUAL: MarkerInfo = MarkerInfo {
    default: Marker::Sign,
    name: "",
    label: "",
    add_label: "",
    help: "",
    color: [255, 255, 255],
    drawing: MarkerDrawing::Pin,
    is_in_fingerprint: false,
    shows_name: false,
    stays_upright: false,
    floor_gap: 0.0,
    wall_gap: 0.0,
};

/// The fingerprint takes the first start by itself, since an import may give it too.
const START: MarkerInfo = MarkerInfo {
    default: Marker::Start,
    name: "start",
    label: "Start",
    add_label: "Place the start",
    help: "Where play begins.",
    drawing: MarkerDrawing::Figure,
    stays_upright: true,
    ..USUAL
};

const CHECKPOINT: MarkerInfo = MarkerInfo {
    default: Marker::checkpoint(1, GATE_SIZE),
    name: "checkpoint",
    label: "Checkpoint",
    add_label: "Place a checkpoint",
    help: "A box to pass through. The character then respawns there.",
    color: [90, 200, 255],
    drawing: MarkerDrawing::FilledBox,
    is_in_fingerprint: true,
    ..USUAL
};

const FINISH: MarkerInfo = MarkerInfo {
    default: Marker::Finish { size: GATE_SIZE },
    name: "finish",
    label: "Finish",
    add_label: "Place a finish",
    help: "Ends the course, once all checkpoints are passed.",
    color: [255, 215, 110],
    drawing: MarkerDrawing::FilledBox,
    is_in_fingerprint: true,
    ..USUAL
};

const HAZARD: MarkerInfo = MarkerInfo {
    default: Marker::Hazard {
        size: Vec3::new(4.0, 0.5, 4.0),
    },
    name: "hazard",
    label: "Hazard",
    add_label: "Place a hazard",
    help: "A box that respawns the character.",
    color: Preset::Hazard.color(),
    drawing: MarkerDrawing::FilledBox,
    is_in_fingerprint: true,
    ..USUAL
};

const LIGHT: MarkerInfo = MarkerInfo {
    default: Marker::light(WARM_WHITE, 200_000.0, 12.0),
    name: "light",
    label: "Light",
    add_label: "Place a light",
    help: "A lamp that shines in all directions.",
    color: WARM_WHITE,
    drawing: MarkerDrawing::Lamp,
    floor_gap: 2.5,
    wall_gap: 0.5,
    ..USUAL
};

const THREAT: MarkerInfo = MarkerInfo {
    default: Marker::Threat,
    name: "threat",
    label: "Threat",
    add_label: "Place a threat",
    help: "Where an enemy stands. The editor shows what it sees.",
    color: [150, 156, 170],
    ..USUAL
};

const HINT: MarkerInfo = MarkerInfo {
    default: Marker::Hint {
        size: Vec3::splat(4.0),
    },
    name: "hint",
    label: "Hint",
    add_label: "Place a hint",
    help: "A box in which play shows its name as advice.",
    color: [255, 236, 180],
    drawing: MarkerDrawing::FaintBox,
    shows_name: true,
    ..USUAL
};

const SIGN: MarkerInfo = MarkerInfo {
    default: Marker::Sign,
    name: "sign",
    label: "Sign",
    add_label: "Place a sign",
    help: "Shows its name in play, to anyone near who can see it.",
    shows_name: true,
    ..USUAL
};

const IMAGE: MarkerInfo = MarkerInfo {
    default: Marker::Image {
        size: Vec2::splat(20.0),
    },
    name: "image",
    label: "Sketch",
    add_label: "Add a sketch to trace…",
    help: "A picture to trace. It is never in play or in an export.",
    color: [170, 200, 255],
    drawing: MarkerDrawing::Picture,
    ..USUAL
};

const JUMP_PAD: MarkerInfo = MarkerInfo {
    default: Marker::JumpPad {
        to: Vec3::new(0.0, 0.0, -8.0),
        rise: 2.5,
        size: Vec3::new(1.4, 0.12, 1.4),
    },
    name: "jump-pad",
    label: "Jump pad",
    add_label: "Place a jump pad",
    help: "Throws the character to land where it points.",
    color: [190, 255, 90],
    drawing: MarkerDrawing::FaintBox,
    is_in_fingerprint: true,
    stays_upright: true,
    ..USUAL
};

const ZIPLINE: MarkerInfo = MarkerInfo {
    default: Marker::Zipline {
        to: Vec3::new(0.0, -0.4, -12.0),
    },
    name: "zipline",
    label: "Zipline",
    add_label: "Place a zipline",
    help: "A cable that is caught by jumping to it, and ridden downhill.",
    color: [255, 190, 220],
    is_in_fingerprint: true,
    stays_upright: true,
    floor_gap: Marker::CABLE_HEIGHT,
    ..USUAL
};

const OBJECTIVE: MarkerInfo = MarkerInfo {
    default: Marker::Objective,
    name: "objective",
    label: "Objective",
    add_label: "Place an objective",
    help: "A place that teams race for. None should get there much sooner.",
    color: [255, 215, 110],
    ..USUAL
};

const LANDING: Parameter = Parameter {
    key: Marker::TARGET_KEY,
    label: "To",
    help: "Where the feet come down.",
    unit: "m",
    range: limits::PLACE,
    drag_step: 0.02,
};

const FAR_END: Parameter = Parameter {
    help: "The other end of the cable.",
    ..LANDING
};

const RISE: Parameter = Parameter {
    key: "rise",
    label: "Rise",
    help: "How far the top of the arc is above its higher end. A long throw goes higher.",
    unit: "m",
    range: limits::RISE,
    drag_step: 0.02,
};

/// A marker with this parameter is a box, which the editor can resize.
const SIZE: Parameter = Parameter {
    key: "size",
    label: "Size",
    help: "The width, height and depth of its box.",
    unit: "m",
    range: limits::SIZE,
    drag_step: 0.02,
};

const SIDES: Parameter = Parameter {
    help: "The width and depth of its picture.",
    ..SIZE
};

const ORDER: Parameter = Parameter {
    key: "order",
    label: "Number",
    help: "Checkpoints count in this order. Of several with one number, any will do.",
    unit: "",
    range: limits::ORDER,
    drag_step: 0.05,
};

const COLOR: Parameter = Parameter {
    key: "color",
    label: "Colour",
    help: "The colour of its light.",
    unit: "",
    range: 0.0..=255.0,
    drag_step: 1.0,
};

const LUMENS: Parameter = Parameter {
    key: "lumens",
    label: "Power",
    help: "How bright it is.",
    unit: "lm",
    range: limits::LUMENS,
    drag_step: 1000.0,
};

const RANGE: Parameter = Parameter {
    key: "range",
    label: "Reach",
    help: "How far its light reaches.",
    unit: "m",
    range: limits::RANGE,
    drag_step: 0.1,
};

impl Marker {
    /// How many metres above a floor the editor puts the end of a zipline.
    #[doc(hidden)]
    pub const CABLE_HEIGHT: f32 = 2.8;

    /// A [`Marker::Checkpoint`].
    pub const fn checkpoint(order: u32, size: Vec3) -> Self {
        Self::Checkpoint { order, size }
    }

    /// A [`Marker::Light`].
    pub const fn light(color: [u8; 3], lumens: f32, range: f32) -> Self {
        Self::Light {
            color,
            lumens,
            range,
        }
    }

    /// Its kind's name in files.
    pub fn name(&self) -> &'static str {
        self.info().name
    }

    /// The size of its box in metres, if it has one. That of an image has no height.
    pub fn size(mut self) -> Option<Vec3> {
        if let Self::Image { size } = self {
            return Some(Vec3::new(size.x, 0.0, size.y));
        }
        self.size_mut().copied()
    }

    /// The size of its box, to change.
    #[doc(hidden)]
    pub fn size_mut(&mut self) -> Option<&mut Vec3> {
        self.parameters()
            .find_map(|(parameter, value)| match value {
                ParameterValue::Vector(size) if parameter.key == SIZE.key => Some(size),
                _ => None,
            })
    }

    /// Its colour in the editor, in sRGB: its own if it has one, or else its kind's.
    #[doc(hidden)]
    pub fn color(mut self) -> [u8; 3] {
        for (_, value) in self.parameters() {
            if let ParameterValue::Color(color) = value {
                return *color;
            }
        }
        self.info().color
    }

    /// The light that it gives, if any. The editor, the plugin and glTF exports all show this.
    #[doc(hidden)]
    pub fn lamp(self) -> Option<Lamp> {
        match self {
            Self::Light {
                color,
                lumens,
                range,
            } => Some(Lamp {
                color,
                lumens,
                range,
            }),
            _ => None,
        }
    }
}
