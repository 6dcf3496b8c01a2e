//! A provider's binary did not start, or did not speak the protocol.

use super::prelude::*;

pub(super) const RULE: Rule =
    Rule { kind: "plugin-start-failed", rank: Rank::Crash, reads: Reads::Error(explain) };

fn explain(case: &Case) -> Option<Finding> {
    case.saying(&[
        "Unrecognized remote plugin message",
        "exec format error",
        "timeout while waiting for plugin to start",
        "plugin exited before we could connect",
        "ncompatible API version with plugin",
        "fork/exec .terraform",
    ])?;
    let unready =
        case.run.providers.iter().find_map(|provider| {
            Some((provider, provider.starts.iter().rfind(|start| start.ready.is_none())?))
        });
    let name = unready.map_or("A provider".into(), |(provider, _)| format!("The {} provider", provider.name));
    let platform = unready
        .and_then(|(provider, _)| provider.platform.as_deref())
        .map_or(String::new(), |it| format!(" The binary is for {}.", code(it)));
    let finding = case.finding(
 format!("{name} could not be started"),
 format!("{}{platform}", case.words()),
 "Delete `.terraform` and run `init` on this machine. Then check execute permission, `noexec` mounts and antivirus.",
);
    Some(match unready {
        Some((_, start)) => finding.line(start.start.entry, "Started, never ready").in_log_order(),
        None => finding,
    })
}

#[cfg(test)]
crate::findings::script::examples! {
    fires: "> Error: Failed to load plugin schemas: fork/exec x: exec format error",
    saying: "linux_amd64",
    spares: "error azurerm_x.a: local-exec provisioner error: bad format",
}
