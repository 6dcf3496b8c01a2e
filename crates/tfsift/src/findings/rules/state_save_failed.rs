//! The changes were made, and the state that records them was not stored.

use super::prelude::*;

pub(super) const RULE: Rule =
    Rule { kind: "state-save-failed", rank: Rank::Urgent, reads: Reads::Error(explain) };

fn explain(case: &Case) -> Option<Finding> {
    case.saying(&["Failed to save state", "Failed to persist state", "errored.tfstate"])?;
    let push = format!("{} state push errored.tfstate", program(case.run));
    Some(
        case.finding(
            "The changes were made, but the new state could not be saved",
            format!("The backend no longer matches the real objects: {}", case.words()),
            "Do not apply again yet. Keep `errored.tfstate`, fix the backend, and push that file first.",
        )
        .offering("push command", Some(push)),
    )
}

#[cfg(test)]
crate::findings::script::examples! {
    fires: "> Error: Failed to persist state to backend",
    saying: "state push errored.tfstate",
    spares: "> Error: Failed to load state: AccessDenied",
}
