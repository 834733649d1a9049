//! The excerpts in docs/extending.md are real source. Its whole programs are doctests of the editor.

use std::path::Path;

const EXTENDING: &str = include_str!("../../../docs/extending.md");

/// Opens an excerpt, whose first line is a comment with the path of its file.
const EXCERPT_FENCE: &str = "```rust,ignore";

/// An excerpt from inside a function or a macro is shown without its indentation.
fn unindented_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_start).collect()
}

#[test]
fn each_excerpt_in_the_manual_is_still_in_the_file_that_it_names() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    assert!(EXTENDING.contains(EXCERPT_FENCE));
    for after_fence in EXTENDING.split(EXCERPT_FENCE).skip(1) {
        let (block, _) = after_fence.split_once("```").unwrap();
        let lines = unindented_lines(block.trim());
        let path = lines[0].strip_prefix("// ").expect("a file's path");
        let excerpt = &lines[1..];

        let source = std::fs::read_to_string(workspace.join(path)).expect(path);
        let source_lines = unindented_lines(&source);
        let mut passages = source_lines.windows(excerpt.len());
        let is_found = passages.any(|passage| passage == excerpt);
        assert!(is_found, "docs/extending.md is out of date:{block}");
    }
}
