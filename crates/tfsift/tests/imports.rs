//! Imports run one way: a folder uses only the folders before it.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const FOLDERS: [&str; 13] = [
    "threads",
    "text",
    "model",
    "secrets",
    "read",
    "extract",
    "assemble",
    "analysis",
    "diagnosis",
    "log",
    "explore",
    "view",
    "export",
];

/// These are compiled only for tests, which read whole logs.
const TEST_SUPPORT: [&str; 2] = ["diagnosis/look_alikes.rs", "diagnosis/script.rs"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// What `source` takes from the crate's root that is not among `allowed`. Its tests may use anything.
fn strays(source: &str, allowed: &[&str]) -> Vec<String> {
    let tests = Regex::new(r"(?m)^#\[cfg\(test\)\]\n(mod \w+ \{|[\w:]+!)").unwrap();
    let code = tests.split(source).next().unwrap();
    let import = Regex::new(r"\bcrate::(?:\{([^}]*)\}|(\w+))").unwrap();
    let lists = import.captures_iter(code).map(|parts| parts.get(1).or(parts.get(2)).unwrap().as_str());
    let names = lists.flat_map(|list| list.split(',')).map(|item| item.trim().split("::").next().unwrap());
    names.filter(|name| !name.is_empty() && !allowed.contains(name)).map(Into::into).collect()
}

#[test]
fn a_later_folder_or_a_re_export_is_noticed() {
    let source =
        "use crate::text::Scan;\nuse crate::{view, Log};\n#[cfg(test)]\nmod tests { use crate::export; }";
    assert_eq!(strays(source, &["text"]), ["view", "Log"]);
}

#[test]
fn each_folder_imports_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let folders = fs::read_dir(&root).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), FOLDERS.len() + 1, "every folder but `bin` has a place in the order");

    let mut faults = Vec::new();
    for (place, folder) in FOLDERS.iter().enumerate() {
        for path in files(&root.join(folder)) {
            if !TEST_SUPPORT.iter().any(|file| path.ends_with(file)) {
                let found = strays(&fs::read_to_string(&path).unwrap(), &FOLDERS[..=place]);
                faults.extend(found.iter().map(|name| format!("{} uses {name}", path.display())));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
