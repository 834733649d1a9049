//! The table in docs/architecture.md is the code's layering.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../../../docs/architecture.md");

/// The modules of one crate, each with the number of its line in the table.
type Lines = BTreeMap<&'static str, usize>;

/// The table, by the folder of each crate.
///
/// The first cell of a row is a crate's folder, or else is indented and lists modules of the crate
/// above it.
fn table() -> BTreeMap<&'static str, Lines> {
    let mut crates: BTreeMap<&str, Lines> = BTreeMap::new();
    let mut folder = "";
    for (number, line) in ARCHITECTURE.lines().enumerate() {
        let cell = first_cell(line).unwrap_or_default();
        let Some(modules) = cell.strip_prefix("  ") else {
            folder = cell;
            continue;
        };
        for module in modules.split("`, `") {
            let name = module.trim_end_matches(".rs").trim_end_matches('/');
            crates.entry(folder).or_default().insert(name, number);
        }
    }
    crates
}

/// Without its outer backticks.
fn first_cell(line: &str) -> Option<&str> {
    let (cell, _) = line.strip_prefix("| `")?.split_once("` |")?;
    Some(cell)
}

/// The top-level modules of the crate in a folder, each with its file or folder.
fn modules_of(folder: &str) -> BTreeMap<String, PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut modules = BTreeMap::new();
    for entry in workspace.join(folder).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if name != "lib" && name != "main" {
            modules.insert(name, path);
        }
    }
    modules
}

/// The first name of each path that begins with `crate::`, in a file or a folder, its tests aside.
fn modules_used_by(path: &Path) -> BTreeSet<String> {
    let mut used = BTreeSet::new();
    if path.file_stem().is_some_and(|name| name == "tests") {
        return used;
    }
    if path.is_dir() {
        for entry in path.read_dir().unwrap() {
            used.extend(modules_used_by(&entry.unwrap().path()));
        }
        return used;
    }
    let text = std::fs::read_to_string(path).unwrap();
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    let code: String = text.lines().filter(is_code).collect();
    for rest in code.split("crate::").skip(1) {
        if let Some(list) = rest.strip_prefix('{') {
            let (list, _) = list.split_once('}').unwrap();
            used.extend(list.split(',').map(first_name));
        } else {
            used.insert(first_name(rest));
        }
    }
    // A trailing comma leaves an empty name.
    used.remove("");
    used
}

fn first_name(path: &str) -> String {
    let letters = path.trim().chars();
    letters
        .take_while(|it| it.is_alphanumeric() || *it == '_')
        .collect()
}

#[test]
fn every_module_is_in_the_architecture_table_and_uses_only_lines_below_its_own() {
    let table = table();
    assert_eq!(
        Vec::from_iter(table.keys().copied()),
        ["editor/", "editor/survey/", "runtime/"]
    );
    for (folder, lines) in table {
        let modules = modules_of(folder);
        assert!(
            modules.keys().eq(lines.keys()),
            "{folder} has {:?}",
            modules.keys()
        );
        for (module, path) in &modules {
            for used in modules_used_by(path).iter().filter(|used| *used != module) {
                assert!(
                    lines.get(used.as_str()) > lines.get(module.as_str()),
                    "{folder}: {module} uses {used}"
                );
            }
        }
    }
}
