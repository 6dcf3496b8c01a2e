//! An error, a warning, or a kind of harmless line.

use super::{Content, Detail};
use crate::model::{Diagnostic, Harmless};
use crate::secrets::Masked;
use crate::view::rich::number;
use crate::view::{Rich, Role, RunView, Tone, rich};

const MOST_PLACES: usize = 8;
const LONGEST_TITLE: usize = 160;

pub fn of(view: &RunView, diagnostic: &Diagnostic, is_error: bool) -> Detail {
    let kind =
        if is_error { Rich::toned(Tone::Bad, "Error: ") } else { Rich::toned(Tone::Caution, "Warning: ") };
    let summary = view.mark(&diagnostic.summary);
    let mut detail = Detail::titled(rich![kind.role(Role::Strong), summary.first_line(LONGEST_TITLE)]);
    let address = diagnostic.address.as_ref().map(|address| view.code(address));
    detail.fact("Resource", diagnostic.resource.map(|resource| view.resource_link(resource)).or(address));
    detail.fact(
        "Source",
        diagnostic.position.as_ref().map(|(file, line)| view.code(&format!("{file}:{line}"))),
    );
    detail.fact("Provider", diagnostic.provider.as_ref().map(|provider| view.code(provider)));
    if let Some(frame) = &diagnostic.frame {
        detail.fact("Panic in", view.code(&frame.function));
        detail.fact("At", view.code(&frame.location));
    }
    let is_timed = diagnostic.is_logged || !view.run.has_untimed_console;
    detail
        .fact(if is_timed { "Time" } else { "Printed after" }, diagnostic.time.map(|time| view.moment(time)));
    let places = diagnostic.spans.iter().take(MOST_PLACES).map(|&span| view.lines(span));
    let all = diagnostic.spans.len();
    let more = (all > MOST_PLACES).then(|| Rich::muted(number(all) + " in all"));
    detail.fact("Lines", Rich::series(places.chain(more)));
    detail.show_in_log(diagnostic.entry());

    detail.lines("Calls behind it", diagnostic.exchanges.iter().map(|&exchange| view.call_link(exchange)));
    if diagnostic.summary.len() > LONGEST_TITLE || diagnostic.summary.contains('\n') {
        detail.block("Summary", Content::Code(summary.whole()));
    }
    detail.block("Detail", Content::Code(rich![diagnostic.detail.as_ref().map(|text| view.text(text))]));
    detail.lines("Attributes", diagnostic.attributes.iter().map(|attribute| view.code(attribute)));
    detail
}

pub fn harmless(view: &RunView, harmless: &Harmless) -> Detail {
    let mut detail = Detail::titled(view.prose(harmless.what));
    detail.fact("Harmless", view.prose(harmless.why));
    detail.fact("Logged", rich![Masked::count(harmless.count as usize, "time")]);
    detail.fact("First at", Rich::series(harmless.entries.iter().map(|&entry| view.line(entry).to_rich())));
    detail
}
