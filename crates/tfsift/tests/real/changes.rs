//! The printed plan, as tfsift reads it, against the same plan in `show -json`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use tfsift::Log;
use tfsift::model::{Change, Reason, Resource, Run, Value};

use crate::workspace::{TOOLS, Workspace};

const CONFIGURATION: &str = include_str!("changes.tf");
const PLAN: [&str; 6] =
    ["plan", "-var=second=true", "-replace=terraform_data.asked", "-out=plan", "-input=false", "-lock=false"];

#[test]
fn attributes_and_reasons_agree_with_show_json() {
    for tool in TOOLS {
        let workspace = Workspace::empty(tool);
        workspace.write("part/main.tf", r#"resource "terraform_data" "inner" {}"#);
        workspace.write("main.tf", CONFIGURATION);
        workspace.write(
            "gone.tf",
            "resource \"terraform_data\" \"gone\" {}\nmodule \"part\" { source = \"./part\" }",
        );
        workspace.must(&["init"]);
        workspace.must(&["apply", "-auto-approve"]);
        workspace.must(&["taint", "terraform_data.tainted"]);
        workspace.write("gone.tf", "");
        let capture = workspace.capture("DEBUG", &PLAN);
        assert_eq!(capture.exit_code, Some(0), "{}", capture.console);
        let truth: Json = serde_json::from_str(&workspace.must(&["show", "-json", "plan"])).unwrap();
        let planned = truth["resource_changes"].as_array().unwrap();
        let planned: Vec<_> =
            planned.iter().filter(|it| it["change"]["actions"] != json!(["no-op"])).collect();
        assert!(planned.len() >= 15, "{tool}");

        let (both, console) = (capture.read_both(), Log::from_text(capture.console.as_str()).unwrap());
        let records = Log::from_text(workspace.must(&[&PLAN[..], &["-json"]].concat())).unwrap();
        for expected in planned {
            let address = expected["address"].as_str().unwrap();
            for log in [&both, &console, &records] {
                let reason = resource(&log.runs[0], address).reason.map(name_in_plan);
                assert_eq!(reason.as_deref(), expected["action_reason"].as_str(), "{tool} {address}");
            }
            for log in [&both, &console] {
                compare(
                    &resource(&log.runs[0], address).changes,
                    &expected["change"],
                    &format!("{tool} {address}"),
                );
            }
        }

        let run = &both.runs[0];
        let origin = |address| run.origin_of(resource(run, address)).map(|it| &*it.address);
        for follower in ["terraform_data.child", "terraform_data.follower", "terraform_data.derived"] {
            assert_eq!(origin(follower), Some("null_resource.root"), "{tool} {follower}");
        }
        assert_eq!(origin("null_resource.root"), None);
        // The only replaced object that exists outside the state.
        assert_eq!(run.findings()[0].address.as_deref(), Some("local_file.script"));
    }
}

#[track_caller]
fn resource<'a>(run: &'a Run, address: &str) -> &'a Resource {
    run.resources.iter().find(|it| it.address == address).expect(address)
}

fn name_in_plan(reason: Reason) -> String {
    match reason {
        Reason::CannotUpdate => "replace_because_cannot_update".into(),
        Reason::Tainted => "replace_because_tainted".into(),
        Reason::Requested => "replace_by_request".into(),
        Reason::ReplaceTriggeredBy => "replace_by_triggers".into(),
        _ => json!(reason).as_str().unwrap().into(),
    }
}

fn compare(changes: &[Change], truth: &Json, context: &str) {
    let (before, after) = (&truth["before"], &truth["after"]);
    if before.is_null() || after.is_null() {
        return;
    }
    let names = before.as_object().unwrap().keys().map(String::as_str);
    let differing: BTreeSet<_> =
        names.filter(|name| before[name] != after[name] || truth["after_unknown"][name] == true).collect();
    assert_eq!(changes.iter().map(Change::attribute).collect::<BTreeSet<_>>(), differing, "{context}");

    let forcing: BTreeSet<_> =
        changes.iter().filter(|it| it.forces_replacement).map(Change::attribute).collect();
    let paths = truth["replace_paths"].as_array().into_iter().flatten();
    assert_eq!(forcing, paths.map(|path| path[0].as_str().unwrap()).collect(), "{context}");

    for name in differing {
        let own: Vec<_> = changes.iter().filter(|it| it.attribute() == name).collect();
        if truth["after_unknown"][name] == true {
            assert!(
                own.iter().all(|it| matches!(it.new, Value::Unknown | Value::Sensitive)),
                "{context} {name}"
            );
            continue;
        }
        let old = leaves(name, &before[name], &truth["before_sensitive"][name]);
        let new = leaves(name, &after[name], &truth["after_sensitive"][name]);
        let read = |side: fn(&Change) -> &Value| -> BTreeSet<_> {
            own.iter().filter_map(|it| Some((it.own_name().to_owned(), text(side(it))?))).collect()
        };
        let only = |one: &Leaves, other: &Leaves| -> BTreeSet<_> {
            one.iter()
                .filter(|(leaf, _)| !other.contains_key(leaf))
                .map(|((name, _), shown)| (name.clone(), shown.clone()))
                .collect()
        };
        assert_eq!(read(|it| &it.old), only(&old, &new), "{context} {name}");
        if own.iter().all(|it| it.new != Value::Unknown) {
            assert_eq!(read(|it| &it.new), only(&new, &old), "{context} {name}");
        }
    }
}

fn text(value: &Value) -> Option<String> {
    if *value == Value::Sensitive { Some("sensitive".into()) } else { value.bare().map(Into::into) }
}

/// By each plain value's own name and text: what the plan may print of it.
type Leaves = BTreeMap<(String, String), String>;

fn leaves(name: &str, value: &Json, sensitive: &Json) -> Leaves {
    let leaf = |text: &str, shown: &str| Leaves::from([((name.into(), text.into()), shown.into())]);
    match value {
        Json::Null => Leaves::new(),
        _ if *sensitive == true => leaf(&value.to_string(), "sensitive"),
        Json::Object(members) => {
            members.iter().flat_map(|(key, it)| leaves(key, it, &sensitive[key])).collect()
        }
        Json::Array(items) => {
            items.iter().enumerate().flat_map(|(at, it)| leaves(name, it, &sensitive[at])).collect()
        }
        Json::String(text) if text.starts_with('{') => {
            leaves(name, &serde_json::from_str(text).unwrap(), &Json::Null)
        }
        Json::String(text) => leaf(text, text.trim_end()),
        _ => leaf(&value.to_string(), &value.to_string()),
    }
}
