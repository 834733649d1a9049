//! Laying the gym's exhibits out in rows, as the text of a level file. Lengths are in metres.
//!
//! From above:
//!
//! ```text
//!   −Z     title  [] [] [] []      the second row
//!    ^                             an aisle
//!    |     title  [] [] []         the first row
//!    |                             an aisle
//!    +--> +X      spawn point
//! ```

use bevy::math::Vec3;
use parapet_survey::problems::{self, Topic};

/// The width of the floor before each row, and around the gym.
const AISLE: f32 = 7.0;
/// The floor between two exhibits in a row.
const SPACING: f32 = 2.5;

const FLOOR_THICKNESS: f32 = 0.5;
const FLOOR_COLOR: &str = "#6f747e";

/// The height of a row's title.
const TITLE_HEIGHT: f32 = 2.5;
/// An exhibit's sign is this far above its top and this far in front of it.
const SIGN_ABOVE: f32 = 0.35;
const SIGN_IN_FRONT: f32 = 0.4;
/// The sign of a tall exhibit is no higher than this, to be read from the floor.
const MAX_SIGN_HEIGHT: f32 = 2.6;

const WALL_THICKNESS: f32 = 0.6;
/// The width of both platforms of a gap, and the length of the far one.
const PLATFORM_SIDE: f32 = 3.0;
const GAP_SIGN_HEIGHT: f32 = 1.5;
/// The width and the depth of a ladder.
const LADDER_SIZE: Vec3 = Vec3::new(0.7, 0.0, 0.1);

/// The file's first lines. The spawn point is in the first aisle, and faces the first row.
const HEADER: &str = "\
version = 2
[[marker]]
kind = 'start'
at = [0, 0, -1.5]
yaw = -40
";

/// How an exhibit stands to its threshold, which decides its colour.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Meets,
    Fails,
    /// It is at no threshold.
    Neutral,
}

/// The shape of a block.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Box,
    Ramp,
    Ladder,
    /// A wall with an opening of this size.
    Doorway {
        width: f32,
        height: f32,
    },
}

/// Two platforms to jump between, toward −Z.
pub(super) struct Gap {
    /// The length of the near platform.
    pub run_up: f32,
    /// From its edge to the far one's.
    pub length: f32,
    pub platform_height: f32,
}

/// The gym so far.
#[derive(Default)]
pub(super) struct Builder {
    /// The blocks and signs, as TOML.
    objects: String,
    /// The left side of the next exhibit.
    next_x: f32,
    /// The front of the current row.
    row_z: f32,
    /// The depth of that row's deepest exhibit.
    row_depth: f32,
    /// The width of the widest row.
    width: f32,
}

impl Outcome {
    fn color(self) -> &'static str {
        match self {
            Self::Meets => "#9db8a4",
            Self::Fails => "#c2a39a",
            Self::Neutral => "#b5b1a8",
        }
    }
}

impl Form {
    /// The lines of a block that give its shape.
    fn to_toml(self) -> String {
        match self {
            Self::Box => String::new(),
            Self::Ramp => "shape = 'ramp'".into(),
            Self::Ladder => "shape = 'ladder'".into(),
            Self::Doorway { width, height } => {
                format!("shape = 'doorway'\nopening = [{width}, {height}]")
            }
        }
    }
}

impl Builder {
    pub fn begin_row(&mut self, title: &str) {
        self.row_z = self.far_side_of_next_aisle();
        self.next_x = 0.0;
        self.row_depth = 0.0;
        self.write_sign(title, Vec3::new(-AISLE / 2.0, TITLE_HEIGHT, self.row_z));
    }

    /// Adds one block with a sign.
    pub fn add_exhibit(&mut self, label: &str, form: Form, size: Vec3, outcome: Outcome) {
        let x = self.next_x + size.x / 2.0;
        let at = Vec3::new(x, 0.0, self.row_z - size.z / 2.0);
        self.write_block(label, form, size, at, outcome.color());
        let sign_height = (size.y + SIGN_ABOVE).min(MAX_SIGN_HEIGHT);
        self.write_sign(label, Vec3::new(x, sign_height, self.row_z + SIGN_IN_FRONT));
        self.advance(size.x, size.z);
    }

    /// Adds a wall that runs toward −Z, with extra room beside it to run in.
    pub fn add_wall(&mut self, label: &str, height: f32, length: f32, outcome: Outcome) {
        let size = Vec3::new(WALL_THICKNESS, height, length);
        self.add_exhibit(label, Form::Box, size, outcome);
        self.next_x += SPACING;
    }

    /// Adds two platforms, with a sign over the edge to jump from.
    pub fn add_gap(&mut self, label: &str, gap: &Gap, outcome: Outcome) {
        let x = self.next_x + PLATFORM_SIDE / 2.0;
        let edge_z = self.row_z - gap.run_up;

        let near_size = Vec3::new(PLATFORM_SIDE, gap.platform_height, gap.run_up);
        let near_at = Vec3::new(x, 0.0, self.row_z - gap.run_up / 2.0);
        self.write_block(label, Form::Box, near_size, near_at, outcome.color());

        let far_size = Vec3::new(PLATFORM_SIDE, gap.platform_height, PLATFORM_SIDE);
        let far_at = Vec3::new(x, 0.0, edge_z - gap.length - PLATFORM_SIDE / 2.0);
        self.write_block(label, Form::Box, far_size, far_at, outcome.color());

        self.write_sign(label, Vec3::new(x, GAP_SIGN_HEIGHT, edge_z));
        self.advance(PLATFORM_SIDE, gap.run_up + gap.length + PLATFORM_SIDE);
    }

    /// Adds a tower with a sign, and a ladder up its front. Returns the middle of its top.
    pub fn add_tower(&mut self, label: &str, size: Vec3) -> Vec3 {
        let x = self.next_x + size.x / 2.0;
        let ladder = LADDER_SIZE.with_y(size.y);
        let foot = Vec3::new(x, 0.0, self.row_z + ladder.z / 2.0);
        self.add_exhibit(label, Form::Box, size, Outcome::Neutral);
        self.write_block(
            "Ladder",
            Form::Ladder,
            ladder,
            foot,
            Outcome::Neutral.color(),
        );
        Vec3::new(x, size.y, self.row_z - size.z / 2.0)
    }

    /// Adds a marker that leads to a point, and makes the row deep enough for both.
    pub fn add_ride(&mut self, kind: &str, at: Vec3, to: Vec3) {
        self.objects += &format!("[[marker]]\nkind = '{kind}'\nat = {at:.3}\nto = {to:.3}\n");
        self.row_depth = self.row_depth.max(self.row_z - at.z.min(to.z));
    }

    /// Takes up some bare floor, under a sign. Returns the middle of its front.
    pub fn add_lane(&mut self, label: &str, width: f32) -> Vec3 {
        let front = Vec3::new(self.next_x + width / 2.0, 0.0, self.row_z);
        self.write_sign(label, front.with_y(GAP_SIGN_HEIGHT));
        self.advance(width, 0.0);
        front
    }

    /// Lays a floor under all the rows, and returns the level file.
    pub fn finish(mut self) -> String {
        let width = self.width + 2.0 * AISLE;
        let depth = -self.far_side_of_next_aisle();
        let size = Vec3::new(width, FLOOR_THICKNESS, depth);
        let at = Vec3::new(width / 2.0 - AISLE, -FLOOR_THICKNESS, -depth / 2.0);
        self.write_block("Floor", Form::Box, size, at, FLOOR_COLOR);
        format!("{HEADER}{}", self.objects)
    }

    /// The Z where the aisle behind the current row ends.
    fn far_side_of_next_aisle(&self) -> f32 {
        self.row_z - self.row_depth - AISLE
    }

    /// Moves along the row, past an exhibit of this size.
    fn advance(&mut self, width: f32, depth: f32) {
        self.next_x = self.next_x + width + SPACING;
        self.row_depth = self.row_depth.max(depth);
        self.width = self.width.max(self.next_x);
    }

    fn write_block(&mut self, name: &str, form: Form, size: Vec3, at: Vec3, color: &str) {
        let shape = form.to_toml();
        // The gym is made of what these checks warn of.
        let dismissed: Vec<&str> = problems::checks()
            .filter(|check| check.topic == Topic::Limits)
            .map(|check| check.name)
            .collect();
        self.objects += &format!(
            "[[block]]\n\
             name = '{name}'\n\
             {shape}\n\
             size = {size:.3}\n\
             at = {at:.3}\n\
             color = '{color}'\n\
             dismissed = {dismissed:?}\n"
        );
    }

    fn write_sign(&mut self, name: &str, at: Vec3) {
        self.objects += &format!("[[marker]]\nkind = 'sign'\nname = '{name}'\nat = {at:.3}\n");
    }
}
