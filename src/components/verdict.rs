//! What happened, why, the proof, and what to do next.

use tfsift::model::Outcome;
use tfsift::view::verdict::{EvidenceCard, FindingCard, Verdict};
use tfsift::view::{Action, Rich, Role, Tone};
use yew::prelude::*;

use super::controls::{buttons, styled_button};
use super::open_work::open_work;
use super::rich::{inert, rich, tone_class};
use super::time_verdict::time_verdict;
use crate::state::{Dialog, Msg, focus, use_app};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub verdict: Verdict,
    pub act: Callback<Action>,
}

#[component]
pub fn VerdictCard(Props { verdict, act }: &Props) -> Html {
    html! {
        <>
            for notice in &verdict.notices {
                <p class="notice">{ rich(notice, act) }</p>
            }
            if let Some(later_runs) = &verdict.later_runs {
                <p class="aside">{ rich(later_runs, act) }</p>
            }
            <section class="card verdict" aria-label="Verdict">
                { outcome(verdict, act) }
                if let Some(no_findings) = &verdict.no_findings {
                    <h2>{ no_findings.title.as_str() }</h2>
                    <p class="explanation">
                        { rich(&no_findings.explanation, act) }
                        if let Some(line) = &no_findings.line {
                            { " See " }{ rich(&line.to_rich(), act) }{ "." }
                        }
                    </p>
                }
                if let Some(first) = verdict.findings.items.first() {
                    <h2>{ rich(&first.title, act) }{ inferred(first) }</h2>
                    { finding(first, act) }
                }
                { verdict.open.as_ref().map(|open| open_work(open, act)) }
                for other in verdict.findings.items.iter().skip(1) {
                    <details class="also">
                        <summary>
                            <span class={classes!("strong", tone_class(other.tone))}>{ "Also: " }</span>
                            { inert(&other.title) }{ inferred(other) }
                        </summary>
                        { finding(other, act) }
                    </details>
                }
                if let Some(more) = verdict.findings.more("problem") {
                    <p class="also muted">{ format!("And {more}, whose errors are listed below.") }</p>
                }
                if let Some(time) = &verdict.time {
                    { time_verdict(time, verdict.no_findings.is_none() && verdict.findings.items.is_empty(), act) }
                }
                if verdict.gap.is_some() || verdict.wants_console {
                    <Gap gap={verdict.gap.clone()} wants_console={verdict.wants_console} />
                }
            </section>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct GapProps {
    gap: Option<Rich>,
    wants_console: bool,
}

/// What the log lacks, and the way to get it.
#[component]
fn Gap(GapProps { gap, wants_console }: &GapProps) -> Html {
    let app = use_app();
    html! {
        <div class="also gap muted">
            if let Some(gap) = gap {
                <p>{ rich(gap, &app.act) }</p>
            }
            if *wants_console {
                { styled_button("link", "Add the console output…", app.on(|_| Msg::PickMore)) }
            }
            { styled_button("link", "How to capture a log", app.on(|_| Msg::Dialog(Some(Dialog::Help)))) }
        </div>
    }
}

/// `✕ Apply failed after 4 m 12 s · Terraform 1.9.8`
fn outcome(verdict: &Verdict, act: &Callback<Action>) -> Html {
    let sign = match verdict.outcome {
        Outcome::Failed => "✕ ",
        Outcome::Succeeded => "✓ ",
        Outcome::CutOff | Outcome::Unknown => "",
    };
    html! {
        <p class="outcome">
            <span class={classes!("strong", tone_class(verdict.headline.leading_tone()))}>
                { sign }{ rich(&verdict.headline, act) }
            </span>
            if let Some(took) = &verdict.took {
                { " " }<span class="unbroken">{ rich(took, act) }</span>
            }
            for circumstance in &verdict.circumstances {
                { " · " }{ rich(circumstance, act) }
            }
        </p>
    }
}

fn inferred(finding: &FindingCard) -> Html {
    html! { if finding.is_inferred { <span class="badge">{ "inferred" }</span> } }
}

fn finding(finding: &FindingCard, act: &Callback<Action>) -> Html {
    html! {
        <>
            <p class="explanation">{ rich(&finding.explanation, act) }</p>
            if !finding.evidence.is_empty() {
                <ol class="evidence" aria-label="Evidence">
                    for card in &finding.evidence {
                        <Evidence card={card.clone()} />
                    }
                </ol>
            }
            if !finding.consequences.items.is_empty() {
                <details class="consequences">
                    <summary>{ "What failed only because of this" }</summary>
                    <ul class="lines">
                        for error in &finding.consequences.items {
                            <li>{ rich(error, act) }</li>
                        }
                        if let Some(more) = finding.consequences.more("error") {
                            <li class="muted">{ format!("{more} under Errors") }</li>
                        }
                    </ul>
                </details>
            }
            if !finding.next.is_empty() {
                <p class="next"><span class="strong">{ "Next: " }</span>{ rich(&finding.next, act) }</p>
            }
            { finding.remedy.as_ref().map(|text| remedy(text, act)) }
            <div class="buttons">{ buttons(&finding.buttons, act) }</div>
        </>
    }
}

/// A block of several lines stays folded, since it is meant to be copied and not read.
fn remedy(text: &Rich, act: &Callback<Action>) -> Html {
    html! {
        if text.to_masked().trim_end().contains('\n') {
            <details class="remedy"><summary>{ "Show the text to copy" }</summary><pre>{ rich(text, act) }</pre></details>
        } else {
            <pre class="remedy">{ rich(text, act) }</pre>
        }
    }
}

#[derive(PartialEq, Properties)]
struct EvidenceProps {
    card: EvidenceCard,
}

#[component]
fn Evidence(EvidenceProps { card }: &EvidenceProps) -> Html {
    let app = use_app();
    let (act, is_selected) = (&app.act, app.place.selection == Some(card.item));
    let (item, entry) = (card.item, card.line.entry);
    // The pane can take the focus only once the selection has opened it.
    let is_pressed = use_state_eq(|| false);
    let pressed = is_pressed.clone();
    use_effect(move || {
        if *pressed && is_selected {
            focus::to_details();
            pressed.set(false);
        }
    });
    let select = act.reform(move |_| {
        is_pressed.set(true);
        Action::Select(item)
    });
    let tone = if card.is_fault && card.call.is_none() { Tone::Bad } else { Tone::Plain };
    html! {
        <li>
            <button type="button" class="step" aria-current={is_selected.then_some("true")} onclick={select}>
                if let Some(call) = &card.call {
                    { inert(&Rich::styled(Role::Code, call.name.clone() + " ").tone(call.tone)) }
                }
                <span class={tone_class(tone)}>{ inert(&card.label) }</span>
            </button>
            { styled_button("link", &card.line.name(), act.reform(move |_| Action::ShowInLog(entry))) }
        </li>
    }
}
