//! Resources in the logs of Terraform 0.9 to 0.11.

use tfsift::model::{Action, Resource, ResourceResult, Run};

use crate::support::{core_log, only_run};

/// `>Walk node` enters a tree, `<Walk node` leaves it, `! key` applies, and `+ node` expands.
fn run(version: &str, script: &[&str]) -> Run {
    let line = |line: &&str| match line.split_once(' ').unwrap() {
        ("!", key) => format!("[DEBUG] apply: {key}: executing Apply"),
        ("+", node) => format!("[TRACE] vertex 'root.{node}': expanding/walking dynamic subgraph"),
        ("error", words) => {
            format!("[ERROR] root: eval: *terraform.EvalSequence, err: 1 error(s) occurred:\n\n* {words}")
        }
        (walk, node) if walk.starts_with('>') => {
            format!("[TRACE] [walk{}] Entering eval tree: {node}", &walk[1..])
        }
        (walk, node) if walk.starts_with('<') => {
            format!("[TRACE] [walk{}] Exiting eval tree: {node}", &walk[1..])
        }
        _ => line.to_string(),
    };
    let lines: Vec<_> = script.iter().map(line).collect();
    only_run(core_log(version, "apply", &lines.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn rows(run: &Run) -> Vec<(&str, Option<Action>, ResourceResult)> {
    let listed = run.resources.iter().filter(|it| it.has_story());
    listed.map(|it: &Resource| (it.address.as_str(), it.action(), it.result)).collect()
}

#[test]
fn a_change_ends_with_its_tree_and_has_its_whole_address() {
    let script = [
        ">Apply module.m.x_box.a[0] (destroy)",
        ">Apply module.m.x_box.b",
        "! x_box.a.0",
        "! x_box.b",
        "error x_box.b: no room",
        "<Apply module.m.x_box.a[0] (destroy)",
        "<Apply module.m.x_box.b",
        ">Apply module.m.x_box.a[0]",
        "! x_box.a.0",
        "<Apply module.m.x_box.a[0]",
        ">Apply x_box.c",
        "! x_box.c",
        "error unexpected EOF",
        "<Apply x_box.c",
    ];
    for (version, first) in [("0.9.4", "module.m.x_box.a.0"), ("0.11.14", "module.m.x_box.a[0]")] {
        assert_eq!(
            rows(&run(version, &script)),
            [
                (first, Some(Action::Replace), ResourceResult::Ok),
                ("module.m.x_box.b", None, ResourceResult::Failed),
                ("x_box.c", None, ResourceResult::Failed),
            ]
        );
    }
}

#[test]
fn an_end_is_no_success_if_an_error_may_be_its_own_or_lines_were_lost() {
    let unnamed = [
        ">Apply x_box.a",
        ">Apply x_box.b",
        "! x_box.a",
        "! x_box.b",
        "error unexpected EOF",
        "<Apply x_box.a",
    ];
    let lossy = ["<Apply provider.x", ">Apply x_box.a", "! x_box.a", "<Apply x_box.a"];
    for script in [&unnamed[..], &lossy] {
        assert_eq!(rows(&run("0.11.14", script))[0], ("x_box.a", None, ResourceResult::Unknown));
    }
}

#[test]
fn only_instances_that_were_refreshed_are_listed() {
    let block = |name| [format!(">Refresh {name}"), format!("<Refresh {name}"), format!("+ {name}")];
    let blocks = ["module.m.x_box.a", "x_box.none", "x_box.new", "data.x_box.later"].map(block).concat();
    let instances = [
        "[DEBUG] Resource state not found for \"x_box.new\": x_box.new",
        ">Refresh module.m.x_box.a[0]",
        ">Refresh x_box.new",
        ">Refresh data.x_box.later",
        "[TRACE] root: eval: *terraform.EvalIf, err: early exit",
        "<Refresh data.x_box.later",
        "<Refresh x_box.new",
        "<Refresh module.m.x_box.a[0]",
        "x_box.a[0]: Refreshing state... (ID: 1)",
        ">Plan module.m.x_box.a[0]",
        "<Plan module.m.x_box.a[0]",
        "+ module.m.x_box.a[0]",
    ];
    let script: Vec<_> = blocks.iter().map(String::as_str).chain(instances).collect();
    assert_eq!(
        rows(&run("0.11.14", &script)),
        [("module.m.x_box.a[0]", Some(Action::Read), ResourceResult::Ok)]
    );
}
