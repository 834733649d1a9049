//! What the benchmarks take from the command line.

use parapet_runtime::level::Level;

/// The levels that the command line names as `FILE` or `FILE@SCALE`, relative to the workspace, or
/// else the sample.
pub fn levels_from_arguments() -> Result<Vec<(String, Level)>, Box<dyn std::error::Error>> {
    let workspace = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut levels = Vec::new();
    for argument in std::env::args().skip(1) {
        // Cargo passes `--bench`.
        if argument.starts_with("--") {
            continue;
        }
        let (file, scale) = argument.rsplit_once('@').unwrap_or((&argument, "1"));
        let opened = Level::open(workspace.join(file), scale.parse()?)?;
        levels.push((file.to_owned(), opened.level));
    }
    if levels.is_empty() {
        levels.push(("the sample".into(), Level::sample()?));
    }
    Ok(levels)
}
