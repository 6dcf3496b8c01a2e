//! The calls from core to the provider for one resource, each with what happened inside it.

use super::resource::folded_call;
use super::{Content, Detail, Line};
use crate::explore::query;
use crate::model::{Certainty, Diagnostic, RpcCall};
use crate::secrets::masked;
use crate::text::Order;
use crate::view::log::excerpt;
use crate::view::rich::{duration, number};
use crate::view::{Action, Item, Rich, Role, RunView, Tone, rich};

const MOST_RPCS: usize = 30;
/// Of calls, and of the provider's lines, under one RPC.
const MOST_INSIDE: usize = 6;

pub fn add(view: &RunView, resource: usize, detail: &mut Detail) {
    let rpcs = view.log.rpcs(view.number);
    let own: Vec<_> = rpcs.all.iter().filter(|rpc| rpc.resource.is_some_and(|it| it.0 == resource)).collect();
    let mut lines = Vec::new();
    for rpc in own.iter().take(MOST_RPCS) {
        lines.push(heading(view, rpc));
        let inside =
            calls(view, resource, rpc).into_iter().chain(own_lines(view, rpc)).chain(diagnostics(view, rpc));
        lines.extend(inside.map(|line| rich![Rich::muted("↳ "), line]));
    }
    lines.extend(more(own.len(), MOST_RPCS, "RPCs"));
    if rpcs.is_partial && !rpcs.all.is_empty() {
        lines.push(Rich::muted("This run is so long that only its start was searched for RPCs."));
    } else if !own.is_empty() && own.iter().all(|rpc| rpc.duration_ms.is_none()) {
        lines.push(Rich::muted("Below TRACE, an RPC shows only if it logs something."));
    }
    detail.block("RPCs", Content::Lines(lines.into_iter().map(Line::Text).collect()));
}

fn heading(view: &RunView, rpc: &RpcCall) -> Rich {
    let lines = Action::FilterLog(query::term("req", &view.masked(&rpc.id)));
    let is_inferred = rpc.resource.is_some_and(|(_, certainty)| certainty == Certainty::Inferred);
    let took = match (rpc.duration_ms, rpc.first.millis_until(rpc.last)) {
        (Some(took), _) => rich![duration(took)],
        (None, Some(seen @ 1..)) => rich![masked!("at least {}", duration(seen))],
        _ => Rich::new(),
    };
    let name = rich![
        view.text(&rpc.name).role(Role::Strong).link(lines),
        is_inferred.then(|| Rich::badge("inferred"))
    ];
    Rich::series([name, took, view.line(rpc.first.entry).to_rich()])
}

fn calls(view: &RunView, resource: usize, rpc: &RpcCall) -> Vec<Rich> {
    let exchanges = view.run.resources[resource].exchanges.iter().map(|&number| &view.run.exchanges[number]);
    let inside = exchanges.filter(|exchange| exchange.rpc.as_ref().is_some_and(|it| it.id == rpc.id));
    let mut calls: Vec<_> = inside.map(|exchange| exchange.call).collect();
    calls.order();
    calls.dedup();
    let shown = calls.iter().take(MOST_INSIDE).map(|&call| folded_call(view, call));
    shown.chain(more(calls.len(), MOST_INSIDE, "calls")).collect()
}

fn own_lines(view: &RunView, rpc: &RpcCall) -> Vec<Rich> {
    const LONGEST: usize = 200;
    let own: Vec<_> = rpc.own_entries.iter().filter(|&&entry| view.exchange_at(entry).is_none()).collect();
    let entries: Vec<_> = own.iter().take(MOST_INSIDE).map(|&&entry| view.log.entry(entry)).collect();
    let excerpts = excerpt::read_all(view.log, &entries).unwrap_or_default();
    let mut distinct: Vec<_> = entries.iter().zip(&excerpts).collect();
    distinct.dedup_by(|(_, one), (_, other)| one.text.message == other.text.message);
    let shown = distinct.into_iter().map(|(entry, excerpt)| {
        let words = view.mark(&excerpt.text.message).first_line(LONGEST);
        words.tone(Tone::Muted).link(Action::Select(Item::Entry(entry.id)))
    });
    shown.chain(more(own.len(), MOST_INSIDE, "lines")).collect()
}

fn diagnostics(view: &RunView, rpc: &RpcCall) -> Vec<Rich> {
    let is_inside = |(_, it): &(usize, &Diagnostic)| it.rpc_id.as_ref() == Some(&rpc.id);
    let errors = view.run.errors.iter().enumerate().filter(is_inside);
    let errors = errors.map(|(number, _)| rich![Rich::toned(Tone::Bad, "Error: "), view.error_link(number)]);
    let warnings = view.run.warnings.iter().enumerate().filter(is_inside).map(|(number, warning)| {
        let summary = view.mark(&warning.summary).first_line(300).link(Action::Select(Item::Warning(number)));
        rich![Rich::toned(Tone::Caution, "Warning: "), summary]
    });
    errors.chain(warnings).take(MOST_INSIDE).collect()
}

fn more(all: usize, shown: usize, what: &'static str) -> Option<Rich> {
    (all > shown).then(|| Rich::muted(masked!("and {} more of its {}", number(all - shown), what)))
}
