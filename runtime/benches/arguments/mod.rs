//! What the benchmarks take from the command line.

use parapet_runtime::level::Level;

/// The levels that the command line names, relative to the workspace, or else the sample.
pub fn levels_from_arguments() -> Result<Vec<(String, Level)>, parapet_runtime::FileError> {
    let workspace = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"));
    let levels = files
        .map(|file| Level::open(workspace.join(&file), 1.0).map(|loaded| (file, loaded.level)))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(if levels.is_empty() {
        vec![("the sample".into(), Level::sample()?)]
    } else {
        levels
    })
}
