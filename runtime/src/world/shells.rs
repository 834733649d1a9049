//! Finds the connected shells of a mesh, which of them are closed, and which way those are wound.

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Bounds;
use super::faces::{Face, Faces};
use super::welded::WeldedTriangle;

/// The direction of the ray that tells whether a point is inside a shell: mostly up, and along no
/// edge that a person would model.
pub(super) const INSIDE_TEST_RAY: Vec3 = Vec3::new(0.137_41, 0.972_33, 0.188_93);
/// The test of which way a face is wound starts this share of its shell's size off the face, so
/// that the ray doesn't hit the face itself by rounding.
const OFF_FACE: f32 = 1e-4;
/// A closed shell with less volume than this share of its size cubed is a doubled sheet.
const MIN_VOLUME: f64 = 1e-9;
/// How many faces stand for a shell's area.
const SAMPLES: usize = 8;

/// Triangles joined by shared edges. Lengths are in the mesh's own units.
#[derive(Debug, Clone)]
pub(super) struct Shell {
    pub bounds: Bounds,
    /// What it encloses, if it is closed.
    pub volume: Option<f32>,
    /// Whether all its faces are wound inward, or none. `None` for a mixture, or an open shell.
    pub wound_inward: Option<bool>,
    /// The indices of the primitives that its faces belong to.
    pub primitives: SmallVec<[u32; 2]>,
    /// Faces spread evenly over its area.
    pub samples: SmallVec<[FaceSample; SAMPLES]>,
}

/// A face that stands for a part of its shell's area.
#[derive(Debug, Clone, Copy)]
pub(super) struct FaceSample {
    pub face: u32,
    /// The multiple of its own area that it stands for.
    pub weight: f32,
}

/// How the faces use one edge.
struct EdgeUse {
    first_face: usize,
    count: u32,
    /// How many more of them run along it in one direction than in the other.
    balance: i32,
}

/// The faces of one shell, and how they are joined.
struct Component {
    faces: Vec<usize>,
    /// Whether each edge has an even number of faces, so that there is no rim.
    is_closed: bool,
    /// Whether each edge is run along equally often in both directions, so that all faces are wound
    /// the same way.
    is_consistent: bool,
}

/// A union-find forest over the faces. The root of a set is its first face.
struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
        }
    }

    fn root(&mut self, mut face: usize) -> usize {
        while self.parents[face] != face {
            self.parents[face] = self.parents[self.parents[face]];
            face = self.parents[face];
        }
        face
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other)] = one.min(other);
    }
}

/// Lists the shells, and fills in `shell` and `faces_in` of each face. `welded` has the vertices
/// of the faces, in the same order.
pub(super) fn find(faces: &mut Faces, welded: &[WeldedTriangle]) -> Vec<Shell> {
    let components = connected_components(&mut faces.all, welded);
    let mut shells = Vec::with_capacity(components.len());
    for component in &components {
        let mut shell = open_shell(&faces.all, &component.faces);
        if component.is_closed {
            close(&mut shell, faces, component);
        }
        shells.push(shell);
    }
    shells
}

/// Groups the faces that share edges, and gives each the index of its group as its `shell`.
fn connected_components(faces: &mut [Face], welded: &[WeldedTriangle]) -> Vec<Component> {
    let mut sets = DisjointSets::new(faces.len());
    let mut edges: FxHashMap<(u32, u32), EdgeUse> =
        FxHashMap::with_capacity_and_hasher(faces.len() * 2, FxBuildHasher);
    for (face, triangle) in welded.iter().enumerate() {
        let [a, b, c] = triangle.vertices;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let key = (from.min(to), from.max(to));
            let edge = edges.entry(key).or_insert(EdgeUse {
                first_face: face,
                count: 0,
                balance: 0,
            });
            edge.count += 1;
            edge.balance += if from < to { 1 } else { -1 };
            sets.join(face, edge.first_face);
        }
    }

    let mut components: Vec<Component> = Vec::new();
    for face in 0..faces.len() {
        let root = sets.root(face);
        if root == face {
            faces[face].shell = components.len() as u32;
            components.push(Component {
                faces: Vec::new(),
                is_closed: true,
                is_consistent: true,
            });
        }
        // A root is the first face of its set, so it has its shell by now.
        let shell = faces[root].shell;
        faces[face].shell = shell;
        components[shell as usize].faces.push(face);
    }

    for edge in edges.values() {
        let component = &mut components[faces[edge.first_face].shell as usize];
        component.is_closed &= edge.count % 2 == 0;
        component.is_consistent &= edge.balance == 0;
    }
    components
}

/// The shell of some faces, with no volume yet.
fn open_shell(faces: &[Face], members: &[usize]) -> Shell {
    let mut primitives = SmallVec::new();
    for &face in members {
        if !primitives.contains(&faces[face].primitive) {
            primitives.push(faces[face].primitive);
        }
    }
    Shell {
        bounds: Bounds::around(members.iter().flat_map(|&face| faces[face].corners)),
        volume: None,
        wound_inward: None,
        primitives,
        samples: sample_area(faces, members),
    }
}

/// Cuts the area of some faces into equal shares, and picks the face at the middle of each.
fn sample_area(faces: &[Face], members: &[usize]) -> SmallVec<[FaceSample; SAMPLES]> {
    // Each is twice the true area, which cancels out.
    let area_of = |face: usize| faces[face].area_normal().length();
    let total: f32 = members.iter().map(|&face| area_of(face)).sum();
    let share = total / SAMPLES as f32;
    let mut samples = SmallVec::new();
    let mut unsampled = share / 2.0;
    for &face in members {
        unsampled += area_of(face);
        if unsampled >= share && share > 0.0 {
            let sampled = (unsampled / share).floor() * share;
            samples.push(FaceSample {
                face: face as u32,
                weight: sampled / area_of(face),
            });
            unsampled -= sampled;
        }
    }
    samples
}

/// Gives a closed shell its volume and winding, and marks the faces that face its inside.
fn close(shell: &mut Shell, faces: &mut Faces, component: &Component) {
    let size = shell.bounds.size().max_element();
    if !component.is_consistent {
        for &index in &component.faces {
            faces.all[index].faces_in = has_inside_in_front(faces, &faces.all[index], size);
        }
    }
    let center = shell.bounds.center();
    let members = component.faces.iter();
    let volume: f64 = members
        .map(|&face| signed_volume(&faces.all[face], center))
        .sum();
    let encloses_something = volume.abs() > MIN_VOLUME * f64::from(size).powi(3);
    if !encloses_something {
        return;
    }
    let is_inside_out = volume < 0.0;
    shell.volume = Some(volume.abs() as f32);
    shell.wound_inward = component.is_consistent.then_some(is_inside_out);
    for &face in &component.faces {
        faces.all[face].faces_in ^= is_inside_out;
    }
}

/// Whether a ray from just in front of a face crosses its shell an odd number of times.
fn has_inside_in_front(faces: &Faces, face: &Face, shell_size: f32) -> bool {
    let center = face.corners.iter().sum::<Vec3>() / 3.0;
    let in_front = center + face.area_normal().normalize_or_zero() * shell_size * OFF_FACE;
    let mut crossings = 0;
    faces.for_each_crossed(in_front, INSIDE_TEST_RAY, |other| {
        crossings += usize::from(other.shell == face.shell);
    });
    crossings % 2 == 1
}

/// The volume of the tetrahedron between a face and a point. Over a closed shell these add up to
/// its volume.
fn signed_volume(face: &Face, apex: Vec3) -> f64 {
    let [a, b, c] = face.corners.map(|corner| (corner - apex).as_dvec3());
    let volume = a.dot(b.cross(c)) / 6.0;
    if face.faces_in { -volume } else { volume }
}
