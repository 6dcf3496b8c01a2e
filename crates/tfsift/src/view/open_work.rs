//! "What is it waiting for?": the work that is open where a log stops.

use super::rich::duration;
use super::run_view::call_status;
use super::table::{Cell, Column, Took};
use super::{Action, Item, LineLink, Rich, Role, RunView, Tone, Top, rich};
use crate::model::{self, Health, OpenWork, Subject, Wait};
use crate::secrets::{Masked, masked};

/// Of the steps that may well be over, this many are listed, and more are only counted.
const MOST_IN_DOUBT: usize = 5;
const MOST_HELD_UP: usize = 3;

plain_data! {
    pub struct OpenTable {
        /// "Waiting for" or "Open where the log ends"
        pub title: Masked,
        pub rows: Top<OpenRow>,
        /// What the log cannot show, or what it said last if nothing is open.
        pub notes: Vec<Rich>,
    }

    pub struct OpenRow {
        pub subject: Rich,
        /// "creating"
        pub doing: Rich,
        pub age: Option<Took>,
        /// Its unanswered call, repeated error, provisioner or question.
        pub wait: Rich,
        pub holds_up: Rich,
        pub line: LineLink,
    }
}

pub const COLUMNS: &[Column<OpenRow>] = &[
    Column { name: "Operation", cell: |row| Cell::Name(&row.subject, &row.doing), order: None },
    Column { name: "For", cell: |row| Cell::Duration(row.age), order: None },
    Column { name: "Waits on", cell: |row| Cell::Text(&row.wait), order: None },
    Column { name: "Holds up", cell: |row| Cell::Text(&row.holds_up), order: None },
];

impl OpenTable {
    pub fn of(view: &RunView, most_rows: usize) -> Option<Self> {
        let run = view.run;
        let in_doubt = run.open.iter().filter(|work| !work.has_sign_of_life()).count();
        // An excerpt around an error stops in mid-run too, and its error is what matters.
        if view.live().is_none() && (run.open.is_empty() || !run.errors.is_empty() && run.process.is_none()) {
            return None;
        }
        let listed = run.open.iter().filter(|work| work.has_sign_of_life() || in_doubt <= MOST_IN_DOUBT);
        let mut notes = Vec::new();
        if run.open.iter().any(|work| !work.is_certain && matches!(work.subject, Subject::Resource(_))) {
            let folded = (in_doubt > MOST_IN_DOUBT)
                .then(|| masked!("{} began, with no call open. ", Masked::count(in_doubt, "more step")));
            let why = "Below TRACE, a log does not say when a step ends, so some may be over. \
                       The console output says, and `tfsift run` keeps it.";
            notes.push(rich![folded, Rich::styled(Role::Prose, why)]);
        }
        if run.lacks_old_calls {
            let kept = Masked::count(run.exchanges.len(), "call");
            notes.push(rich![masked!("Until the run ends, attempts are counted among its latest {}.", kept)]);
        }
        if run.open.is_empty() {
            notes.push(last_words(view));
        }
        Some(Self {
            title: if view.live().is_some() { "Waiting for" } else { "Open where the log ends" }.into(),
            rows: Top::of(listed, most_rows, |work| OpenRow::of(view, work)),
            notes,
        })
    }
}

/// For a table's cell: the operation that has been open longest.
pub(super) fn in_brief(view: &RunView) -> Rich {
    let Some(work) = view.run.open.first().filter(|work| work.has_sign_of_life()) else { return Rich::new() };
    let more = view.run.open.iter().filter(|work| work.has_sign_of_life()).count() - 1;
    rich!["Waiting for ", subject(view, work), (more > 0).then(|| masked!(" and {} more", more))]
}

fn last_words(view: &RunView) -> Rich {
    const ENOUGH: u64 = 4096;
    let entry = view.log.entry(view.run.span.last);
    // A longer entry would have to be cut before it is masked.
    let is_short = entry.bytes.end - entry.bytes.start <= ENOUGH;
    let bytes = is_short.then(|| view.log.read(entry.source, entry.bytes.clone()).ok()).flatten();
    let words = bytes.map(|bytes| view.log.decode(&entry, &bytes).message);
    let words = words.map(|words| rich![": ", view.mark(words.trim()).first_line(160).role(Role::Code)]);
    let age = view.since(entry.time).filter(|&age| age > 0).map(|age| masked!(", {} ago", duration(age)));
    rich![
        "No resource is known to be changing. The last entry is at ",
        view.line(entry.id).to_rich(),
        age,
        words
    ]
}

fn subject(view: &RunView, work: &OpenWork) -> Rich {
    match &work.subject {
        Subject::Resource(resource) => view.resource_link(*resource),
        Subject::Prompt(_) => rich!["a prompt"].link(Action::ShowInLog(work.since.entry)),
        Subject::Call(call) => {
            let exchange = &view.run.exchanges[view.run.calls[*call].last()];
            let owner = view.call_owner(exchange).tone(Tone::Plain);
            match exchange.provider.as_deref() {
                _ if !owner.is_empty() => owner,
                Some(provider) => rich!["a call of ", view.code(provider)],
                None => rich!["a call of core"],
            }
        }
    }
}

impl OpenRow {
    fn of(view: &RunView, work: &OpenWork) -> Self {
        let (mut doing, mut holds_up, mut age) = (Rich::new(), Rich::new(), view.since(work.since.time));
        if let Subject::Resource(number) = work.subject
            && let Some(step) = view.run.resources[number].steps.last()
        {
            doing = rich![Rich::note(verb(step)), (!work.is_certain).then(|| Rich::badge("may be over"))];
            holds_up = held_up(view, number);
            age = age.max(step.still_going.map(|(_, so_far)| so_far));
        }
        let wait = match (&work.subject, &work.wait) {
            (Subject::Prompt(Some(question)), _) => rich!["An answer to ", view.code(question)],
            (Subject::Prompt(None), _) => rich!["An answer at the terminal"],
            (_, Some(wait)) => describe(view, wait),
            (_, None) => Rich::muted("No call is known to be open"),
        };
        Self {
            subject: subject(view, work),
            doing,
            // What began on the log's last line has no age to tell.
            age: age.filter(|&age| age > 0).map(Took::exactly),
            wait,
            holds_up,
            line: view.line(work.since.entry),
        }
    }
}

fn verb(step: &model::Step) -> &'static str {
    match step.action {
        _ if step.is_refresh => "refreshing",
        Some(model::Action::Create) => "creating",
        Some(model::Action::Update) => "updating",
        Some(model::Action::Delete) => "deleting",
        Some(model::Action::Read) => "reading",
        _ => "applying",
    }
}

fn describe(view: &RunView, wait: &Wait) -> Rich {
    let run = view.run;
    let (Wait::Response(number) | Wait::Retries(number) | Wait::Polls(number)) = *wait else {
        let Wait::Provisioner(name, entry) = wait else { return Rich::new() };
        return rich!["Its ", view.code(name).link(Action::ShowInLog(*entry)), " provisioner"];
    };
    let call = &run.calls[number];
    let last = &run.exchanges[call.last()];
    let name = rich![view.call_method(last), " ", view.call_target(last)];
    let name = name.link(Action::Select(Item::Exchange(call.last())));
    let mut attempts = call.exchanges.iter().rev().map(|&exchange| &run.exchanges[exchange]);
    let answered = attempts.find(|exchange| exchange.health != Health::Unanswered).unwrap_or(last);
    let times = |noun| Masked::count(call.exchanges.len(), noun);
    match wait {
        Wait::Retries(_) => {
            let fault = answered.fault.as_deref();
            let words = fault.and_then(|fault| fault.code.as_deref().or(fault.message.as_deref()));
            let words = words.map(|words| rich![" ", view.mark(words).first_line(120).role(Role::Code)]);
            let status = answered.status.map_or_else(|| rich!["An error"], |_| call_status(answered));
            rich![status, words, " from ", name, Rich::note(times("attempt"))]
        }
        Wait::Polls(_) => {
            let state = answered.state.as_deref().map(|state| rich!["Still ", view.code(state), " at "]);
            rich![state.unwrap_or_else(|| rich!["Polling "]), name, Rich::note(times("poll"))]
        }
        _ => {
            let age = view.since(last.started).filter(|&age| age > 0);
            let age = age.map(|age| masked!(" for {}", duration(age)));
            rich![rich!["No answer", age].tone(Tone::Caution), " to ", name]
        }
    }
}

fn held_up(view: &RunView, resource: usize) -> Rich {
    let waiting = view.run.profile().map(|profile| profile.still_waiting_for(resource)).unwrap_or_default();
    let named = Top::of(&waiting, MOST_HELD_UP, |address| view.code(address));
    let more = (named.left_out > 0).then(|| masked!(" and {} more", named.left_out));
    let commas = [""].into_iter().chain(std::iter::repeat(", "));
    rich![commas.zip(named.items).map(|(comma, name)| rich![comma, name]).collect::<Rich>(), more]
}
