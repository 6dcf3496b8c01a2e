//! Runs each entry's examples and near misses through the whole pipeline. The checker shares this file.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Map, Value};
use tfsift::model::{Finding, Run};
use tfsift::{Log, authoring};

use crate::folder::Folder;

pub type Entry = Map<String, Value>;

/// A field that is one string or a list of them.
pub fn strings<'a>(entry: &'a Entry, field: &str) -> Vec<&'a str> {
    match entry.get(field) {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        other => other.and_then(Value::as_str).into_iter().collect(),
    }
}

/// The console's form of `address: words`. Anything else is a whole input already.
pub fn input(example: &str) -> String {
    static SHORT: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"(?s)^((?:module\.\w+\.)*(?:data\.)?[a-z][a-z0-9_]*\.\w+(?:\[\S+\])?): (.*)").unwrap()
    });
    let example = example.trim_start_matches('\n').trim_end();
    let text = match SHORT.captures(example).filter(|parts| {
        !parts[2].starts_with("Creation complete")
            && !parts[2].lines().next().is_some_and(|it| it.contains("..."))
    }) {
        Some(parts) => {
            let address = match parts[1].strip_prefix("provider.") {
                Some(name) => format!("provider[\"example.test/demo/{name}\"]"),
                None => parts[1].to_owned(),
            };
            let (summary, detail) = parts[2].split_once("\n\n").unwrap_or((&parts[2], ""));
            format!("Error: {summary}\n\n  with {address},\n  on main.tf line 1:\n\n{detail}")
        }
        None if example.starts_with("Error: ") => example.to_owned(),
        None => return format!("{example}\n"),
    };
    format!("╷\n{}╵\n", text.lines().map(|line| format!("│ {line}\n")).collect::<String>())
}

/// The last run with a finding.
pub fn read(example: &str) -> Option<Run> {
    Log::from_text(input(example)).ok()?.runs.into_iter().rfind(|run| !run.findings().is_empty())
}

pub fn verdict(finding: &Finding) -> String {
    let remedy = finding.remedy.as_ref().map_or(String::new(), |it| format!("\n  copy: {}", it.text));
    format!("{}\n  {}\n  next: {}{remedy}", finding.title, finding.explanation, finding.next)
}

/// All that is wrong with the entries whose file or id has `filter` in it.
pub fn faults(folder: &Folder, filter: &str) -> Vec<String> {
    let mut faults: Vec<_> = authoring::faults().iter().map(|(id, fault)| format!("{id}: {fault}")).collect();
    let mut classes = BTreeMap::new();
    for (class, code) in
        folder.codes.iter().flat_map(|(class, codes)| codes.iter().map(move |it| (class, it)))
    {
        if let Some(other) = classes.insert(code.to_string(), class).filter(|&other| other != class) {
            faults.push(format!("the code {code} is both `{other}` and `{class}`"));
        }
    }
    for entry in selected(folder, filter) {
        let (file, id) = (strings(entry, "file")[0], strings(entry, "id")[0]);
        faults.extend(faults_of(entry, id).into_iter().map(|fault| format!("{file}: {id}: {fault}")));
    }
    faults
}

pub fn selected<'a>(folder: &'a Folder, filter: &'a str) -> impl Iterator<Item = &'a Entry> {
    let has_filter = move |entry: &Entry, field| strings(entry, field).iter().any(|it| it.contains(filter));
    folder.entries.iter().filter(move |entry| has_filter(entry, "file") || has_filter(entry, "id"))
}

fn faults_of(entry: &Entry, id: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for field in ["source", "example", "near_miss"] {
        if strings(entry, field).is_empty() {
            faults.push(format!("it has no `{field}`"));
        }
    }
    if strings(entry, "source").iter().any(|source| !source.starts_with("https://")) {
        faults.push("its `source` is no URL".into());
    }
    let mut said = String::new();
    for example in strings(entry, "example") {
        let Some(run) = read(example) else {
            faults.push(format!("no error was read in: {example}"));
            continue;
        };
        let finding = &run.findings()[0];
        let error = finding.errors.first().copied().filter(|&error| error < run.errors.len());
        let matches = error.map(|error| authoring::matches(&run, error)).unwrap_or_default();
        if finding.entry != Some(id) {
            let winner = finding.entry.unwrap_or(finding.kind);
            let parsed = error.map(|error| authoring::parsed(&run, error)).unwrap_or_default();
            faults.push(format!("`{winner}` takes its example\n    matches: {matches:?}\n    {parsed}"));
        } else if let [(_, best), (other, second), ..] = &matches[..]
            && best == second
        {
            faults.push(format!("`{other}` matches its example just as well"));
        }
        said += &verdict(finding);
    }
    if faults.is_empty() {
        for words in strings(entry, "shows").into_iter().filter(|words| !said.contains(words)) {
            faults.push(format!("no verdict shows `{words}`: {said}"));
        }
    }
    if entry.contains_key("values") && strings(entry, "shows").is_empty() {
        faults.push("it has `values`, so `shows` must prove that they are found".into());
    }
    for near_miss in strings(entry, "near_miss") {
        match read(near_miss) {
            None => faults.push(format!("no error was read in: {near_miss}")),
            Some(run) if run.findings()[0].entry == Some(id) => faults.push(format!("it takes: {near_miss}")),
            Some(_) => {}
        }
    }
    faults
}
