//! What the mouse does in the viewport: look around, ask about a surface, select, move, turn, pull, draw, place and measure.

mod arcs;
mod draw;
mod ghost;
mod hand;
mod navigate;
mod pins;
mod place;
mod pull;
mod ruler;
mod section;
mod select;
mod slide;
mod snap;
mod turn;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use hand::{Gesture, Hand};
pub(crate) use navigate::FLYING_KEYS;
use parapet_runtime::level::Shape;
use parapet_runtime::movement::start_near;
use parapet_runtime::rules::Assessment;
use parapet_runtime::world::Hit;
pub(crate) use place::Stamp;
pub(crate) use snap::recommended_heights;

use crate::document::Document;
use crate::settings::{Preferences, Settings};
use crate::viewport::{Canvas, Lens, Orbit};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
    Turn,
    Scale,
    Draw(Shape),
    /// Puts down copies of [`Tools::stamp`].
    Place,
    Ruler,
    /// Two clicks ask for a route.
    Route,
    /// Shows the leaps from the edge or the wall under the mouse.
    Arc,
}

/// The surface under the mouse.
pub(crate) struct Hover {
    pub hit: Hit,
    pub assessment: Assessment,
    revision: u64,
}

#[derive(Resource, Default)]
pub(crate) struct Tools {
    pub tool: Tool,
    /// The shape that was last chosen for drawing.
    shape: Option<Shape>,
    pub stamp: Option<Stamp>,
    /// Whether the stamp is being dragged in from a panel.
    pub dropping: bool,
    pub hover: Option<Hover>,
    /// The point under the mouse and its normal, on a surface or else on the grid.
    pub spot: Option<(Vec3, Vec3)>,
    /// The face or material that was last clicked.
    pub part: Option<String>,
    /// The viewport's camera and place in the window, as last drawn.
    pub lens: Option<Lens>,
    /// Whether the keys are flying the camera, and so are no shortcuts.
    pub flying: bool,
    /// Where the keys that are down would fly it, in its own space.
    flying_way: Vec3,
    /// Whether each object's box is drawn.
    pub boxes: bool,
    pub arcs: arcs::Arcs,
    /// Where the route tool has just been clicked.
    pub route_end: Option<Vec3>,
    gesture: Option<Box<dyn Gesture>>,
    /// The number that has been typed during the gesture.
    typed: String,
    ruler: Option<[Vec3; 2]>,
    section: section::Outline,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (ghost::show, navigate::read_flying_keys));
}

impl Tools {
    /// Forgets all that belongs to one level.
    pub fn reset(&mut self) {
        *self = Self {
            lens: self.lens,
            boxes: self.boxes,
            ..default()
        };
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Takes up the draw tool, with a shape or else the last one.
    pub fn draw(&mut self, shape: Option<Shape>) {
        self.shape = shape.or(self.shape);
        self.tool = Tool::Draw(self.shape.unwrap_or(Shape::Box));
    }

    pub fn hold(&mut self, stamp: Stamp) {
        (self.tool, self.stamp) = (Tool::Place, Some(stamp));
    }

    /// Ends a gesture as if it had never begun.
    pub fn abandon(&mut self, document: &mut Document) {
        if self.gesture.take().is_some() {
            document.cancel();
        }
    }

    /// What the mouse and keys do now, for the status line.
    pub fn hint(&self, preferences: &Preferences) -> String {
        let level_keys = FLYING_KEYS.iter().filter(|(_, way)| way.y == 0.0);
        let labels: String = level_keys.map(|(key, _)| preferences.label(*key)).collect();
        self.hint_pattern().replace("{fly}", &labels)
    }

    fn hint_pattern(&self) -> &'static str {
        self.gesture.as_ref().map(|gesture| gesture.hint()).unwrap_or(match self.tool {
            Tool::Select => "Click to select, with Shift to add  ·  Drag a box around things  ·  Double-click for one part of a group",
            Tool::Move => "Right-drag and {fly} to fly  ·  Middle-drag to orbit, with Shift to pan  ·  B draws  ·  F1 for all keys",
            Tool::Turn => "Drag a ring to turn the selection  ·  T turns it by 90°",
            Tool::Scale => "Drag a square to push or pull that side  ·  Drag the dot to scale all sides",
            Tool::Draw(_) if self.lens.is_some_and(|lens| lens.flat.is_some()) => "Drag to draw a block, and set its third side in the inspector  ·  Esc ends",
            Tool::Draw(_) => "Drag a base on any surface or on the grid, then move the mouse for its height  ·  Esc ends",
            Tool::Place => "Click to place one  ·  T turns it by 90°  ·  Esc ends",
            Tool::Route => "Click a floor or a marker where the route starts, and then where it ends  ·  Esc ends",
            Tool::Arc => "Point at an edge or a runnable wall  ·  Click to pin the arcs, so that they follow your edits  ·  Esc ends",
            Tool::Ruler => "Drag from one point to another  ·  Esc ends",
        })
    }

    /// Handles a frame of the mouse over the viewport, and draws the selection.
    pub fn interact(
        &mut self,
        response: &egui::Response,
        canvas: &mut Canvas,
        document: &mut Document,
        orbit: &mut Orbit,
        settings: &Settings,
    ) {
        let over = response
            .ctx
            .pointer_latest_pos()
            .filter(|_| response.contains_pointer());
        let under = over.and_then(|at| canvas.lens.pick(document.world(), hand::point(at)));
        self.flying = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.secondary_down());
        let navigating = navigate::update(
            response,
            &canvas.lens,
            orbit,
            under.map(|hit| hit.point),
            self.flying,
            self.flying_way,
        );
        canvas.lens = orbit.lens(canvas.lens.rect);
        self.section.show(canvas, document, orbit);
        let mut hand = Hand::new(response, canvas, document, settings, navigating);
        self.spot = over.and_then(|at| hand.spot(hand::point(at)));
        let (busy, clicked) = (self.work(&mut hand), hand.clicked);

        let (is_held, rules) = (
            self.tool == Tool::Arc && !navigating,
            (document.rules(), document.revision()),
        );
        self.arcs
            .update(canvas, rules, under.filter(|_| is_held), is_held && clicked);
        let (wanted, revision) = (under.filter(|_| !navigating && !busy), document.revision());
        if self.hover.as_ref().map(|hover| (hover.hit, hover.revision))
            != wanted.map(|hit| (hit, revision))
        {
            self.hover = wanted.map(|hit| Hover {
                hit,
                assessment: document.rules().assess(&hit),
                revision,
            });
        }
    }

    /// Returns whether the mouse is taken up with a tool, and so is not asking about a surface.
    fn work(&mut self, hand: &mut Hand) -> bool {
        self.route_end = None;
        hand.released |= hand.let_go() && std::mem::take(&mut self.dropping);
        let was_busy = self.gesture.is_some();
        if !was_busy {
            self.typed.clear();
            self.gesture = hand.started.and_then(|at| self.begin(hand, at));
        }
        if self.gesture.is_some() {
            hand.read_number(&mut self.typed);
        }
        if hand.pressed(Key::Escape) {
            self.abandon(hand.document);
        }
        self.gesture.take_if(|gesture| !gesture.go_on(hand));
        self.ruler = hand
            .measured
            .or(self.ruler)
            .filter(|_| self.tool == Tool::Ruler);
        self.ruler
            .into_iter()
            .for_each(|ends| ruler::show(hand.canvas, ends));
        let pins = pins::show(hand);
        select::outline(hand, self.boxes);
        if was_busy || self.gesture.is_some() {
            self.gesture.iter().for_each(|gesture| gesture.show(hand));
            return true;
        }
        let on_handle = match self.tool {
            Tool::Move => slide::show(hand),
            Tool::Turn => turn::show(hand),
            Tool::Scale | Tool::Draw(_) => pull::show(hand),
            Tool::Place => return self.place(hand),
            Tool::Route => {
                self.route_end = hand.clicked.then(|| route_end(hand, &pins)).flatten();
                return true;
            }
            Tool::Ruler | Tool::Arc => return true,
            Tool::Select => false,
        };
        if let Tool::Draw(_) = self.tool {
            self.spot
                .filter(|_| !on_handle)
                .into_iter()
                .for_each(|spot| draw::show_start(hand, spot));
        }
        if hand.clicked && !on_handle {
            self.part = select::click(hand, &pins);
        }
        on_handle
    }

    /// Returns whether the stamp has a place to go.
    fn place(&mut self, hand: &mut Hand) -> bool {
        let has_place = self
            .stamp
            .iter()
            .any(|stamp| place::update(hand, stamp, self.spot));
        // Most levels want one start, so the tool is put down after it.
        if has_place && hand.released && self.stamp.as_ref().is_some_and(Stamp::is_start) {
            self.tool = Tool::Move;
        }
        has_place
    }

    fn begin(&self, hand: &mut Hand, at: Vec2) -> Option<Box<dyn Gesture>> {
        fn boxed(gesture: Option<impl Gesture>) -> Option<Box<dyn Gesture>> {
            Some(Box::new(gesture?))
        }
        hand.document.commit();
        let face = boxed(pull::Pull::by_face(hand, at).filter(|_| hand.shift));
        let own = face.or_else(|| match self.tool {
            Tool::Move => boxed(slide::Slide::begin(hand, at)),
            Tool::Turn => boxed(turn::Turn::begin(hand, at)),
            Tool::Scale => {
                boxed(pull::Pull::by_handle(hand, at).or_else(|| pull::Pull::by_face(hand, at)))
            }
            Tool::Draw(shape) => boxed(pull::Pull::by_handle(hand, at))
                .or_else(|| boxed(draw::Draw::begin(hand, at, shape))),
            Tool::Ruler => boxed(ruler::Ruler::begin(hand, at)),
            Tool::Select | Tool::Place | Tool::Route | Tool::Arc => None,
        });
        own.or_else(|| {
            boxed(
                matches!(
                    self.tool,
                    Tool::Select | Tool::Move | Tool::Turn | Tool::Scale
                )
                .then_some(select::Marquee(at)),
            )
        })
    }
}

/// The floor under the marker or the surface that the mouse is on.
fn route_end(hand: &Hand, pins: &[pins::Pin]) -> Option<Vec3> {
    let (document, surface) = (&*hand.document, || {
        hand.pick(hand.mouse).map(|hit| (hit.point, hit.normal))
    });
    let marker = pins
        .iter()
        .rfind(|pin| pin.is_under(hand.mouse))
        .map(|pin| pin.target.transform(document.level()));
    let (point, normal) = marker
        .map(|place| (place.translation.into(), Vec3::Y))
        .or_else(surface)?;
    start_near(point, normal, document.profile(), document.world())
}
