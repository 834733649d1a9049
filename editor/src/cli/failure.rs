//! Why a command did not succeed.

use parapet_runtime::FileError;
use parapet_runtime::net::NetError;

/// What to do about a level that has come without its imports.
pub(super) const MISSING_IMPORTS_ADVICE: &str = "To hand a level on as one file, export it as .glb";

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("can't write the output: {0}")]
    Output(#[from] std::io::Error),
    #[error(transparent)]
    Net(#[from] NetError),
    /// The command ran, and has already said what is wrong with the level.
    #[error("there were findings")]
    Findings,
    #[error("{0}")]
    Other(String),
}
