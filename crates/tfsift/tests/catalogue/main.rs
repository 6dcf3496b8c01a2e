//! The catalogue of known errors, as it is built in.

mod check;
#[allow(dead_code, reason = "the build script uses the rest")]
#[path = "../../build/folder.rs"]
mod folder;
mod names;
mod pasted;

use std::path::Path;

fn catalogue() -> folder::Folder {
    folder::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("catalogue")).unwrap()
}

#[test]
fn each_entry_takes_its_examples_and_spares_its_near_misses() {
    let faults = check::faults(&catalogue(), "");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_report_masks_the_catalogues_own_words() {
    let mut masked = Vec::new();
    for example in catalogue().entries.iter().flat_map(|entry| check::strings(entry, "example")) {
        let mut log = tfsift::Log::from_text(check::input(example)).unwrap();
        tfsift::export::hide_unmarked(&mut log);
        let mut sharing = tfsift::export::Sharing::default();
        while !sharing.survey(&log).unwrap().is_done() {}
        for finding in log.runs.iter().flat_map(|run| run.findings()) {
            let remedy = finding.remedy.as_ref().map(|remedy| &remedy.text);
            for text in [&finding.title, &finding.explanation, &finding.next].into_iter().chain(remedy) {
                // An import id is built from the log's identifiers, and is rightly replaced as a whole.
                let exported = (!text.starts_with("import {")).then(|| sharing.text(&log, text));
                for shown in exported.into_iter().chain([log.masker.text(text)]) {
                    // What the example itself holds may be hidden.
                    let words = text.split(|it: char| !it.is_alphanumeric() && !"_…<>$".contains(it));
                    let count = |text: &str, word| text.matches(word).count();
                    let mut own = words.filter(|word| !example.contains(word));
                    if own.any(|word| count(shown.as_str(), word) < count(text, word)) {
                        masked.push(format!("{text}\n{shown}"));
                    }
                }
            }
        }
    }
    assert!(masked.is_empty(), "{}", masked.join("\n\n"));
}

#[test]
fn the_docs_list_every_kind() {
    const HEAD: &str = "| Kind | Means |\n| --- | --- |\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/findings.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (before, after) = page.split_once(HEAD).unwrap();
    let rest = after.find("\n\n").map_or("", |end| &after[end + 1..]);
    let rows: String =
        tfsift::authoring::kinds().map(|(id, about)| format!("| `{id}` | {about} |\n")).collect();
    let expected = format!("{before}{HEAD}{rows}{rest}");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/findings.md is stale: run this test with INSTA_UPDATE=always");
    }
}

#[test]
fn each_of_many_errors_is_in_a_finding() {
    let errors = ["api error AccessDenied: no", "the lid is odd", "context canceled", "404 Not Found", "é ("];
    let boxes = (0..2000).map(|it| check::input(&format!("demo_box.b{it}: box {it}: {}", errors[it % 5])));
    let log = tfsift::Log::from_text(boxes.collect::<String>()).unwrap();
    let explained = log.runs[0].findings().iter().map(|it| it.errors.len() + it.consequences.len());
    assert_eq!(explained.sum::<usize>(), 2000);
}
