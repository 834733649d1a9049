//! Drawing a block: drag its base on a surface, then move the mouse to give it depth, and click.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};
use parapet_runtime::level::{Block, Object, Placement, Shape, ShapeRole, limits};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::Bounds;

use super::context::ToolContext;
use super::cursor::SurfacePoint;
use super::fit::{fit_block, wall_thickness};
use super::handles::GRIP;
use super::labels::{NEGLIGIBLE, paint_size};
use super::magnet::{SnappedPoint, SnappedTo};
use super::rooms::storey_heights;
use super::scale::{Resize, paint_handles};
use super::snap::{Snap, recommended_heights};
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::document::{Frame, round_off};
use crate::icons;
use crate::one_shot::run;

pub(crate) static TOOL: Tool = Tool {
    name: "Draw tool",
    label: "Draw",
    icon: icons::CUBE,
    key: Some(Key::B),
    menu: Some(ToolMenu::Add),
    hint: "Drag a base on any surface or on the grid, then move the mouse for its height  ·  \
           Esc ends",
    flat_view_hint: Some(
        "Drag to draw a block, and set its third side in the inspector  ·  Esc ends",
    ),
    is_temporary: true,
    update: |world| run(world, update),
    reset: |world| world.insert_resource(DrawnShape(Shape::Box)),
    ..Tool::BLANK
};

/// How thick a floor begins, in metres. A solid that is drawn on the bare grid is one.
const FLOOR_THICKNESS: f32 = 0.5;
/// How high a wall begins, in metres.
pub(super) const WALL_HEIGHT: f32 = 3.0;
/// How far a block that is drawn on a wall or a ceiling begins by standing out, in metres.
const JUT: f32 = 1.0;
/// A ladder on a wall is this many metres deep, and at least this many wide.
const LADDER_DEPTH: f32 = 0.1;
const LADDER_WIDTH: f32 = 0.6;
const FLOOR_COLOR: [u8; 3] = [0x6f, 0x74, 0x7e];
/// The ray for a wall's foot starts this many metres off the wall, so that it misses the wall.
pub(super) const WALL_CLEARANCE: f32 = 0.01;
/// Half the width of the cross that marks where a drag would begin, in points.
pub(super) const CROSS_ARM: f32 = 12.0;

/// The shape that the tool draws.
#[derive(Resource)]
pub(crate) struct DrawnShape(pub Shape);

/// A level or upright plane to draw on, and the space whose axes it is square to.
#[derive(Clone, Copy)]
struct Sheet {
    /// How far that space is turned, in degrees.
    yaw: f32,
    /// In that space.
    normal: Vec3,
}

/// Where a drag begins.
struct Start {
    sheet: Sheet,
    /// In the sheet's space.
    corner: Vec3,
    snapped: SnappedPoint,
}

struct Drawing {
    shape: Shape,
    sheet: Sheet,
    /// Opposite corners of the base, in the sheet's space.
    from: Vec3,
    to: Vec3,
    /// In metres along the sheet's normal.
    depth: f32,
    stage: Stage,
    /// What the mouse has snapped to, if that is more than the grid.
    snapped: Option<SnappedPoint>,
    /// The box that the document has been given.
    previewed: Option<Bounds>,
}

#[derive(Clone, Copy)]
enum Stage {
    Base,
    Depth {
        /// Added to what the mouse gives, so that the depth doesn't jump as this stage begins.
        offset: f32,
    },
    Done,
}

/// The selected block keeps its handles, so that what was just drawn can be resized at once. A room
/// doesn't, since its handles would be in the way of what is drawn on its floor.
fn update(context: ToolContext, shape: Res<DrawnShape>) -> Outcome {
    let has_handles = context.document.selected_room().is_none();
    if let Some(pixel) = context.pointer.drag_start {
        if has_handles && let Some(resize) = Resize::by_handle(&context, pixel) {
            return Outcome::began(resize);
        }
        return Drawing::begin(&context, pixel, shape.0).map_or(Outcome::Used, Outcome::began);
    }
    let is_on_handle = has_handles && paint_handles(&context);
    if !is_on_handle
        && context.pointer.is_over
        && let Some(start) = Start::at(&context, context.pointer.position, shape.0)
    {
        start.paint(&context);
    }
    Outcome::used_if(is_on_handle)
}

impl Start {
    fn at(context: &ToolContext, pixel: Vec2, shape: Shape) -> Option<Self> {
        let mut snapped = context.snapped_point(pixel)?;
        let pointed = context.surface_or_grid(pixel).unwrap_or(snapped.surface());
        let surface = match shape {
            Shape::Ladder => wall_near(context, pixel).unwrap_or(pointed),
            _ => intended_surface(context, pointed),
        };
        let sheet = Sheet::on(surface);
        if snapped.is_on_vertex_or_edge() {
            let corner = sheet.local(snapped.position);
            return Some(Self {
                sheet,
                corner,
                snapped,
            });
        }
        // A turned wall has a grid of its own.
        let corner = sheet.snapped(surface.position, &context.snap);
        snapped.position = sheet.space().transform_point3(corner);
        Some(Self {
            sheet,
            corner,
            snapped,
        })
    }

    fn paint(&self, context: &ToolContext) {
        let length = CROSS_ARM * context.camera().scale_at(self.snapped.position);
        let space = self.sheet.space();
        for direction in [Vec3::X, Vec3::X.cross(self.sheet.normal)] {
            let from = space.transform_point3(self.corner - direction * length);
            let to = space.transform_point3(self.corner + direction * length);
            let stroke = Stroke::new(1.5, Color32::WHITE);
            context.canvas.line(from, to, stroke);
        }
        self.snapped.paint(&context.canvas);
    }
}

/// A ladder is meant for a wall, even if the drag begins just under its foot or over its top.
fn wall_near(context: &ToolContext, pixel: Vec2) -> Option<SurfacePoint> {
    let pixels = [0.0, -GRIP, GRIP].map(|offset| pixel + Vec2::Y * offset);
    let mut surfaces = pixels
        .into_iter()
        .filter_map(|it| context.surface_or_grid(it));
    let mut wall = surfaces.find(|it| it.is_wall())?;
    // It then begins level with the floor that the mouse is on.
    if let Some(floor) = context.surface_or_grid(pixel).filter(|it| !it.is_wall())
        && (floor.position.y - wall.position.y).abs() <= context.document.profile().body.height
    {
        wall.position.y = floor.position.y;
    }
    Some(wall)
}

/// A drag from the very foot of a wall is meant for the floor, as when one wall continues another.
fn intended_surface(context: &ToolContext, pointed: SurfacePoint) -> SurfacePoint {
    if !pointed.is_wall() || context.is_view_flat() {
        return pointed;
    }
    let origin = pointed.position + pointed.normal * WALL_CLEARANCE;
    let reach = GRIP * context.camera().scale_at(pointed.position);
    let below = context.document.world().ray(origin, Vec3::NEG_Y, reach);
    match below.map(SurfacePoint::from) {
        Some(floor) if floor.squared_normal() == Vec3::Y => floor,
        _ => pointed,
    }
}

/// Takes off the noise that a ray's hit has in its last digits.
pub(super) fn round_to_thousandths(value: f32) -> f32 {
    (value * 1e3).round() / 1e3
}

/// The same angle, above -180° and up to 180°.
fn wrap_degrees(angle: f32) -> f32 {
    180.0 - (180.0 - angle).rem_euclid(360.0)
}

impl Sheet {
    fn on(surface: SurfacePoint) -> Self {
        if !surface.is_wall() {
            return Self {
                yaw: 0.0,
                normal: surface.squared_normal(),
            };
        }
        let yaw = surface.normal.x.atan2(surface.normal.z);
        Self {
            yaw: round_to_thousandths(yaw.to_degrees()),
            normal: Vec3::Z,
        }
    }

    fn space(&self) -> Affine3A {
        let turned = Placement {
            turn: Vec3::Y * self.yaw,
            ..default()
        };
        turned.transform()
    }

    /// The two axes that lie in the sheet.
    fn own_axes(&self) -> BVec3 {
        self.normal.cmpeq(Vec3::ZERO)
    }

    /// A point of the world in the sheet's space.
    fn local(&self, point: Vec3) -> Vec3 {
        self.space().inverse().transform_point3(point)
    }

    /// A point of the world in the sheet's space, on the grid but still on the sheet.
    fn snapped(&self, point: Vec3, snap: &Snap) -> Vec3 {
        let local = self.local(point);
        let on_grid = snap.vector(local);
        Vec3::select(self.own_axes(), on_grid, local.map(round_to_thousandths))
    }
}

impl Drawing {
    fn begin(context: &ToolContext, pixel: Vec2, shape: Shape) -> Option<Self> {
        let Start { sheet, corner, .. } = Start::at(context, pixel, shape)?;
        let is_on_grid = context.pick_in_storey(pixel).is_none();
        let depth = match shape.info().role {
            _ if sheet.normal != Vec3::Y && shape == Shape::Ladder => LADDER_DEPTH,
            _ if sheet.normal != Vec3::Y => JUT,
            ShapeRole::Wall => WALL_HEIGHT,
            ShapeRole::Solid | ShapeRole::Corner if is_on_grid => -FLOOR_THICKNESS,
            _ => recommended_heights(context.document.profile()).half,
        };
        Some(Self {
            shape,
            sheet,
            from: corner,
            to: corner,
            depth,
            stage: Stage::Base,
            snapped: None,
            previewed: None,
        })
    }

    /// Such a one has its depth already, and is done with its base.
    fn is_ladder_on_wall(&self) -> bool {
        self.shape == Shape::Ladder && self.sheet.normal == Vec3::Z
    }

    /// The base's last corner, in the world.
    fn corner(&self) -> Vec3 {
        self.sheet.space().transform_point3(self.to)
    }

    /// The sheet's normal, in the world.
    fn normal(&self) -> Vec3 {
        self.sheet.space().transform_vector3(self.sheet.normal)
    }

    /// How far the mouse is along the normal from the base's last corner, in metres.
    fn mouse_depth(&self, context: &ToolContext) -> Option<f32> {
        context.along_axis(context.pointer.position, self.corner(), self.normal())
    }

    fn drag_base(&mut self, context: &ToolContext) {
        let mouse = context.pointer.position;
        self.snapped = context.vertex_or_edge(mouse);
        if let Some(snapped) = self.snapped {
            // One that is off the sheet still gives the corner its place across the sheet.
            let local = self.sheet.local(snapped.position);
            self.to = Vec3::select(self.sheet.own_axes(), local, self.from);
        } else if let Some(point) = context.on_plane(mouse, self.corner(), self.normal()) {
            self.to = self.sheet.snapped(point, &context.snap);
        }
        if context.pointer.is_dragging {
            return;
        }
        // Seen end-on, as from the top, the mouse can give no depth.
        let is_end_on = context.is_end_on(self.corner(), self.normal());
        self.stage = match self.mouse_depth(context) {
            Some(mouse_depth) if !is_end_on && !self.is_ladder_on_wall() => Stage::Depth {
                offset: self.depth - mouse_depth,
            },
            _ => Stage::Done,
        };
    }

    fn drag_depth(&mut self, context: &ToolContext, offset: f32) {
        let dragged = self.mouse_depth(context).map(|depth| offset + depth);
        let mut snapped = dragged.map(|depth| self.snapped_depth(depth, context));
        let pointed = context.vertex_or_edge(context.pointer.position);
        self.snapped = pointed.filter(|point| self.depth_at(point).is_some());
        if let Some(point) = &self.snapped {
            snapped = self.depth_at(point);
        }
        if let Some(depth) = context.pointer.typed.or(snapped)
            && depth.abs() >= *limits::SIZE.start()
        {
            self.depth = depth;
        }
        if context.pointer.released {
            self.stage = Stage::Done;
        }
    }

    /// The depth that is level with a vertex, or with an edge that runs parallel to the sheet.
    fn depth_at(&self, point: &SnappedPoint) -> Option<f32> {
        if let SnappedTo::Edge([from, to]) = point.to
            && (to - from).dot(self.normal()).abs() > NEGLIGIBLE
        {
            return None;
        }
        let depth = (point.position - self.corner()).dot(self.normal());
        (depth.abs() >= *limits::SIZE.start()).then_some(depth)
    }

    fn snapped_depth(&self, depth: f32, context: &ToolContext) -> f32 {
        let snap = &context.snap;
        let on_grid = snap.length(depth);
        if self.sheet.normal != Vec3::Y {
            return on_grid;
        }
        let start = self.sheet.space().transform_point3(self.from);
        let stops = storey_heights(context.document.level(), start).into_iter();
        stops
            .filter(|stop| (stop - depth).abs() < snap.grid)
            .min_by(|a, b| (a - depth).abs().total_cmp(&(b - depth).abs()))
            .unwrap_or_else(|| snap.height(depth, on_grid))
    }

    /// In the sheet's space. A drag along a line makes a wall.
    fn bounds(&self, context: &ToolContext) -> Bounds {
        let span = (self.to - self.from).abs();
        let too_thin = Vec3::splat(context.snap.shortest_side() / 2.0);
        let flat_axes = span.cmplt(too_thin) & self.sheet.own_axes();
        let thickened = self.from + wall_thickness(context.document.profile());
        let far_corner = Vec3::select(flat_axes, thickened, self.to);
        Bounds::around([self.from, far_corner + self.sheet.normal * self.depth])
    }

    fn object(&self, bounds: Bounds, profile: &Profile) -> Object {
        let (mut block, mut placement) =
            fit_block(self.shape, bounds, self.to - self.from, profile);
        if self.shape == Shape::Cylinder && self.sheet.normal == Vec3::Z {
            // On a wall it is a pipe.
            block.size = block.size.xzy();
            placement.at = bounds.center().with_z(bounds.min.z);
            placement.turn.x = 90.0;
        }
        if self.is_ladder_on_wall() {
            // It lies flat on its wall, however narrow the drag.
            block.size = round_off(bounds.size()).max(Vec3::new(LADDER_WIDTH, 0.0, 0.0));
            placement.turn.y = 0.0;
        }
        let mut name = telling_name(&block, profile);
        if self.sheet.normal == Vec3::Y && self.depth < 0.0 {
            name = "Floor";
            block.color = FLOOR_COLOR;
        }
        let yaw = wrap_degrees(self.sheet.yaw + placement.turn.y);
        placement.at = round_off(self.sheet.space().transform_point3(placement.at));
        placement.turn = round_off(placement.turn.with_y(yaw));
        let mut object = Object::block(name, block);
        object.placement = placement;
        object
    }
}

impl Gesture for Drawing {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        // Something else has made an edit, and with that has kept the block as it was.
        if self.previewed.is_some() && !context.document.is_previewing() {
            return false;
        }
        match self.stage {
            Stage::Base => self.drag_base(context),
            Stage::Depth { offset } => self.drag_depth(context, offset),
            Stage::Done => {}
        }
        let bounds = self.bounds(context);
        let document = &mut context.document;
        if self.previewed != Some(bounds) {
            self.previewed = Some(bounds);
            let object = self.object(bounds, document.profile());
            document.preview("drawing", |edit| edit.insert_selected(object));
        }
        let is_done = context.pointer.enter || matches!(self.stage, Stage::Done);
        if is_done {
            document.commit();
        }
        !is_done
    }

    fn paint(&self, context: &ToolContext) {
        let mut frame = Frame {
            space: self.sheet.space(),
            bounds: self.bounds(context),
        };
        if self.is_ladder_on_wall() {
            // The label of its depth would cover that of its width.
            frame.bounds.min.z = frame.bounds.max.z;
        }
        paint_size(context, frame);
        if let Some(snapped) = self.snapped {
            snapped.paint(&context.canvas);
        }
    }

    fn hint(&self) -> &'static str {
        match self.stage {
            Stage::Base => "Let go to set the base  ·  Ctrl ignores the snap  ·  Esc cancels",
            _ if self.sheet.normal == Vec3::Z => {
                "Move the mouse for the depth and click, or type it and Enter  ·  Esc cancels"
            }
            _ => "Move the mouse for the height and click, or type it and Enter  ·  Esc cancels",
        }
    }
}

/// What a block would be called by someone who saw it.
fn telling_name(block: &Block, profile: &Profile) -> &'static str {
    /// One side is much longer than another from this many times its length.
    const MUCH: f32 = 2.5;

    let Vec3 { x, y: height, z } = block.size;
    let thickness = x.min(z);
    let length = x.max(z);
    let is_slender = height >= MUCH * length;
    match block.shape {
        Shape::Cylinder if is_slender => "Column",
        Shape::Box if is_slender => "Pillar",
        Shape::Box if height <= profile.body.step_height && thickness >= MUCH * height => "Slab",
        Shape::Box if length >= MUCH * thickness => "Wall",
        Shape::Box if block.size.max_element() <= profile.body.height => "Crate",
        Shape::Box => "Block",
        shape => shape.info().label,
    }
}
