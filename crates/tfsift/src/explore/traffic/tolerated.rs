//! The legacy SDK's warnings, of which one provider can write thousands that say a few things.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{DiagnosticKind, Run, split_address};
use crate::text::Order;

/// One resource type's warnings, as indices into `Run::warnings`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tolerated<'a> {
    pub resource_type: &'a str,
    pub warnings: Vec<usize>,
    /// Each attribute with the warnings that list it, the most frequent first.
    pub attributes: Vec<(&'a str, Vec<usize>)>,
}

/// The type with the most warnings comes first.
pub fn tolerated(run: &Run) -> Vec<Tolerated<'_>> {
    let mut types: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (number, warning) in
        run.warnings.iter().enumerate().filter(|it| it.1.kind == DiagnosticKind::Tolerated)
    {
        types
            .entry(split_address(warning.address.as_deref().unwrap_or_default()).1)
            .or_default()
            .push(number);
    }
    let group = |(resource_type, warnings): (_, Vec<usize>)| {
        let mut attributes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for &number in &warnings {
            for attribute in &run.warnings[number].attributes {
                attributes.entry(attribute).or_default().push(number);
            }
        }
        let mut attributes = Vec::from_iter(attributes);
        attributes.order_by_key(|(_, warnings)| Reverse(warnings.len()));
        Tolerated { resource_type, warnings, attributes }
    };
    let mut groups: Vec<_> = types.into_iter().map(group).collect();
    groups.order_by_key(|group| Reverse(group.warnings.len()));
    groups
}
