//! Finds the connected shells of a mesh, which of them are closed, and which way those are wound.

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Bounds;
use super::faces::{Face, Faces};
use super::welded::WeldedTriangle;

/// Inside tests look this way: mostly up, and along no edge that a person would model.
pub(super) const SKEW: Vec3 = Vec3::new(0.137_41, 0.972_33, 0.188_93);
/// A closed shell with less volume than this share of its size cubed is a doubled sheet.
const FLAT: f64 = 1e-9;
/// How many points stand for a shell's area.
const SAMPLES: usize = 8;

/// Triangles joined by shared edges.
#[derive(Debug, Clone)]
pub(super) struct Shell {
    pub bounds: Bounds,
    /// What it encloses, if it is closed.
    pub volume: Option<f32>,
    /// For a closed shell: whether all its faces are wound inward, or none, or `None` for a mixture.
    pub wound_inward: Option<bool>,
    pub primitives: SmallVec<[u32; 2]>,
    /// Faces spread evenly over its area, each with the multiple of its own area that it stands for.
    pub samples: SmallVec<[(u32, f32); SAMPLES]>,
}

/// How often an edge is used, and how many more times in one direction than in the other.
struct EdgeUse {
    face: usize,
    count: u32,
    balance: i32,
}

/// Lists the shells, and fills in `shell` and `faces_in` of each face. `welded` has their vertices.
pub(super) fn find(mesh: &mut Faces, welded: &[WeldedTriangle]) -> Vec<Shell> {
    let faces = &mut mesh.all;
    let mut leaders: Vec<usize> = (0..faces.len()).collect();
    let mut edges: FxHashMap<(u32, u32), EdgeUse> =
        FxHashMap::with_capacity_and_hasher(faces.len() * 2, FxBuildHasher);
    for (face, triangle) in welded.iter().enumerate() {
        let [a, b, c] = triangle.vertices;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let edge = edges
                .entry((from.min(to), from.max(to)))
                .or_insert(EdgeUse {
                    face,
                    count: 0,
                    balance: 0,
                });
            edge.count += 1;
            edge.balance += if from < to { 1 } else { -1 };
            let (ours, theirs) = (leader(&mut leaders, face), leader(&mut leaders, edge.face));
            leaders[ours.max(theirs)] = ours.min(theirs);
        }
    }
    let mut members: Vec<Vec<usize>> = Vec::new();
    for face in 0..faces.len() {
        // A leader is its shell's first face, so it has its number by now.
        let first = leader(&mut leaders, face);
        faces[face].shell = if first == face {
            members.len() as u32
        } else {
            faces[first].shell
        };
        members.resize_with(members.len().max(faces[face].shell as usize + 1), Vec::new);
        members[faces[face].shell as usize].push(face);
    }
    let (mut closed, mut consistent) = (vec![true; members.len()], vec![true; members.len()]);
    for edge in edges.values() {
        closed[faces[edge.face].shell as usize] &= edge.count % 2 == 0;
        consistent[faces[edge.face].shell as usize] &= edge.balance == 0;
    }
    let shells = members.iter().enumerate().map(|(index, members)| {
        let mut shell = outline(&mesh.all, members);
        if closed[index] {
            orient(&mut shell, mesh, members, consistent[index]);
        }
        shell
    });
    shells.collect()
}

fn leader(leaders: &mut [usize], mut face: usize) -> usize {
    while leaders[face] != face {
        leaders[face] = leaders[leaders[face]];
        face = leaders[face];
    }
    face
}

fn outline(faces: &[Face], members: &[usize]) -> Shell {
    let area = |face: usize| faces[face].area_normal().length();
    let share = members.iter().map(|&face| area(face)).sum::<f32>() / SAMPLES as f32;
    let mut samples = SmallVec::new();
    let mut primitives = SmallVec::new();
    let mut owed = share / 2.0;
    for &face in members {
        owed += area(face);
        if owed >= share && share > 0.0 {
            let shares = (owed / share).floor();
            samples.push((face as u32, shares * share / area(face)));
            owed -= shares * share;
        }
        if !primitives.contains(&faces[face].primitive) {
            primitives.push(faces[face].primitive);
        }
    }
    let bounds = Bounds::around(members.iter().flat_map(|&face| faces[face].corners));
    Shell {
        bounds,
        volume: None,
        wound_inward: None,
        primitives,
        samples,
    }
}

fn orient(shell: &mut Shell, mesh: &mut Faces, members: &[usize], consistent: bool) {
    let size = shell.bounds.size().max_element();
    if !consistent {
        for &index in members {
            let face = mesh.all[index];
            let front = face.corners.iter().sum::<Vec3>() / 3.0
                + face.area_normal().normalize_or_zero() * size * 1e-4;
            let mut crossings = 0;
            mesh.for_each_crossed(front, SKEW, |other| {
                crossings += usize::from(other.shell == face.shell)
            });
            mesh.all[index].faces_in = crossings % 2 == 1;
        }
    }
    let faces = &mut mesh.all;
    let center = shell.bounds.center();
    let cone = |face: &Face| {
        let [a, b, c] = face.corners.map(|corner| (corner - center).as_dvec3());
        a.dot(b.cross(c)) / if face.faces_in { -6.0 } else { 6.0 }
    };
    let volume: f64 = members.iter().map(|&face| cone(&faces[face])).sum();
    if volume.abs() > FLAT * f64::from(size).powi(3) {
        shell.volume = Some(volume.abs() as f32);
        shell.wound_inward = consistent.then_some(volume < 0.0);
        members
            .iter()
            .for_each(|&face| faces[face].faces_in ^= volume < 0.0);
    }
}
