//! What copies of a prefab cost, beside the same objects written out one by one.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use parapet_runtime::level::{Level, limits};

const HUT: &str = "version = 2
block = [
    { size = [4, 3, 4], walls = 0.25, material = 'brick' },
    { size = [1, 2, 1], at = [0, 0, 2], cut = true },
    { size = [1, 1, 1], at = [1, 0, -1] },
]
entity = [{ id = 8, class = 'guard', fields.patrol = 9 }, { id = 9, class = 'waypoint' }]";
const COPIES_IN_A_ROW: usize = 100;
/// Between copies, in metres.
const SPACING: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("0.toml"), HUT)?;
    for copies in [1000, 10_000] {
        compare(folder.path(), copies)?;
    }
    refuse(folder.path())
}

fn compare(folder: &Path, copies: usize) -> Result<(), Box<dyn Error>> {
    let path = folder.join("town.toml");
    std::fs::write(&path, copies_of("0.toml", copies))?;
    let (town, seconds) = open(&path)?;

    let mut flat = Level::default();
    flat.make_blocks_solid();
    for member in town.objects.values().filter(|it| it.copy().is_some()) {
        flat.add(member.clone());
    }
    std::fs::write(&path, flat.to_toml(&path)?)?;
    let (flat, flat_seconds) = open(&path)?;
    println!(
        "{copies} copies: {seconds:.3} s and {} meshes; written out: {flat_seconds:.3} s and {}; {:.2} times as long",
        mesh_count(&town),
        mesh_count(&flat),
        seconds / flat_seconds,
    );
    Ok(())
}

/// Each file has ten copies of the one before, as deep as prefabs may be nested.
fn refuse(folder: &Path) -> Result<(), Box<dyn Error>> {
    for depth in 1..=limits::PREFAB_DEPTH {
        let text = copies_of(&format!("{}.toml", depth - 1), 10);
        std::fs::write(folder.join(format!("{depth}.toml")), text)?;
    }
    let began = Instant::now();
    let outcome = Level::open(folder.join(format!("{}.toml", limits::PREFAB_DEPTH)), 1.0);
    let error = outcome.err().ok_or("it was not refused")?;
    println!("Refused in {:.1?}: {}", began.elapsed(), error.cause);
    Ok(())
}

fn copies_of(file: &str, count: usize) -> String {
    let mut text = "version = 2\n".to_owned();
    for index in 0..count {
        let x = index % COPIES_IN_A_ROW * SPACING;
        let z = index / COPIES_IN_A_ROW * SPACING;
        text += &format!("[[import]]\nfile = '{file}'\nat = [{x}, 0, {z}]\n");
    }
    text
}

/// The level, and how many seconds it took to open.
fn open(path: &Path) -> Result<(Level, f64), Box<dyn Error>> {
    let began = Instant::now();
    let level = Level::open(path, 1.0)?.level;
    Ok((level, began.elapsed().as_secs_f64()))
}

fn mesh_count(level: &Level) -> usize {
    let nodes = level.objects.values().flat_map(|it| &it.model().nodes);
    let meshes = nodes.filter_map(|node| node.mesh.as_ref());
    meshes.map(Arc::as_ptr).collect::<HashSet<_>>().len()
}
