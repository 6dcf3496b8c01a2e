//! No version satisfies every constraint.

use super::prelude::*;

pub(super) const RULE: Rule =
    Rule { kind: "version-constraint", rank: Rank::Cause, reads: Reads::Error(explain) };

fn explain(case: &Case) -> Option<Finding> {
    case.saying(&[
        "no available releases match the given constraints",
        "does not match configured version constraint",
        "Inconsistent dependency lock file",
        "Unsupported Terraform Core version",
        "Unsupported OpenTofu Core version",
        "does not have a package available for your current platform",
    ])?;
    let program = program(case.run);
    Some(case.finding(
 "No version satisfies the constraints and the lock file",
 case.words(),
 format!("Find the module whose constraint clashes with `{program} providers`, then upgrade the lock file."),
).offering("upgrade command", Some(format!("{program} init -upgrade"))))
}

#[cfg(test)]
crate::findings::script::examples! {
    fires: "> Error: Inconsistent dependency lock file",
    saying: "init -upgrade",
    spares: "> Error: Failed to install provider: could not connect to example.test",
}
