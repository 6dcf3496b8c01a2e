//! Terraform itself found fault with the configuration.

use super::prelude::*;

pub(super) const RULE: Rule =
    Rule { kind: "invalid-config", rank: Rank::Cause, reads: Reads::Error(explain) };

/// How core's and HCL's own summaries begin. A provider's have a source position too, so that alone does not tell.
const SUMMARIES: [&str; 26] = [
    "Self-referential ",
    "Instance cannot be destroyed",
    "Invalid ",
    "Unsupported ",
    "Missing ",
    "Reference to undeclared ",
    "No value for required variable",
    "Error in function call",
    "Incorrect attribute value type",
    "Inconsistent conditional result types",
    "Duplicate ",
    "Unknown variable",
    "Variables not allowed",
    "Call to unknown function",
    "Insufficient ",
    "Too many ",
    "Not enough function arguments",
    "Conflicting configuration arguments",
    "Argument or block definition required",
    "Unclosed configuration block",
    "Attempt to ",
    "Iteration over ",
    "Resource precondition failed",
    "Resource postcondition failed",
    "Output refers to sensitive values",
    "Module not installed",
];

fn explain(case: &Case) -> Option<Finding> {
    let error = case.error;
    if error.summary.starts_with("UIInput scan err") {
        let explanation = "Terraform asked a question, such as a variable's value, and its input was closed.";
        return Some(case.finding(
            "A prompt got no answer",
            explanation,
            "Give each value with `-var` or a file, and pass `-input=false`.",
        ));
    }
    let was_validating =
        error.is_from_validation || case.run.phases.last().is_some_and(|phase| &*phase.name == "Validate");
    (case.exchange.is_none()
        && (was_validating || SUMMARIES.iter().any(|start| error.summary.starts_with(start))))
    .then_some(())?;
    let place = match (&error.position, &error.address) {
        (Some((file, line)), _) => code(&format!("{file}:{line}")),
        (None, Some(address)) => code(address),
        (None, None) => "the configuration".into(),
    };
    let summary = error
        .summary
        .split_once(": ")
        .filter(|_| !was_validating)
        .map_or(&*error.summary, |(summary, _)| summary);
    let has_detail = error.detail.is_some() || summary.len() < error.summary.len() || summary.len() > 60;
    Some(case.finding(
        format!("The configuration is invalid: {}", shorten(&collapse(summary), 160).replace('`', "'")),
        format!("In {place}{}", if has_detail { format!(": {}", case.words()) } else { ".".into() }),
        if has_detail { format!("Fix {place}.") } else { format!("Run `{} validate`, or open the console output together with this log, for the line and the detail.", program(case.run)) },
    ))
}

#[cfg(test)]
crate::findings::script::examples! {
    fires: "error azurerm_x.a: Invalid count argument",
    saying: "Invalid count argument",
    spares: "error azurerm_x.a: creating: something odd",
}
