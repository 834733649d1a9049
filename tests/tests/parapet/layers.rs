//! The table in docs/architecture.md is the code's layering.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each crate's folder, its modules with their lines in the table.
fn table() -> BTreeMap<&'static str, BTreeMap<&'static str, usize>> {
    let (mut crates, mut current) = (BTreeMap::<_, BTreeMap<_, _>>::new(), "");
    for (line, text) in include_str!("../../../docs/architecture.md")
        .lines()
        .enumerate()
    {
        let paths = text
            .strip_prefix("| `")
            .and_then(|row| row.split_once("` |"))
            .unwrap_or_default()
            .0;
        match paths.strip_prefix("  ") {
            Some(modules) => crates.entry(current).or_default().extend(
                modules
                    .split("`, `")
                    .map(|module| (module.trim_end_matches(".rs").trim_end_matches('/'), line)),
            ),
            None => current = paths,
        }
    }
    crates
}

/// The first name of each path that begins with `crate::`, in a file or a folder, its tests aside.
fn named_in(path: &Path) -> BTreeSet<String> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return BTreeSet::new();
    }
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| named_in(&entry.unwrap().path()))
            .collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = String::from_iter(
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//")),
    );
    let paths = code
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    let first = |path: &str| {
        path.trim()
            .chars()
            .take_while(|it| it.is_alphanumeric() || *it == '_')
            .collect()
    };
    paths
        .map(first)
        .filter(|name: &String| !name.is_empty())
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
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("..")
            .join(folder)
            .join("src");
        let paths = source
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let mut modules = BTreeMap::from_iter(
            paths.map(|it| (it.file_stem().unwrap().to_str().unwrap().to_owned(), it)),
        );
        modules.retain(|name, _| name != "lib" && name != "main");
        assert!(
            modules.keys().eq(lines.keys()),
            "{folder} has {:?}",
            modules.keys()
        );
        for (module, path) in &modules {
            for used in named_in(path).iter().filter(|used| *used != module) {
                assert!(
                    lines.get(used.as_str()) > lines.get(module.as_str()),
                    "{folder}: {module} uses {used}"
                );
            }
        }
    }
}
