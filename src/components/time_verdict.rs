//! Why the run was slow, and what would make it faster.

use tfsift::model::PartKind;
use tfsift::view::Action;
use tfsift::view::profile::{CauseCard, PartRow, TimeVerdict, part_name};
use yew::prelude::*;

use super::rich::{inert, rich};

/// If it does not lead the verdict, it is folded under its title.
pub fn time_verdict(verdict: &TimeVerdict, leads: bool, act: &Callback<Action>) -> Html {
    let Some((first, others)) = verdict.causes.split_first() else { return Html::default() };
    let body = html! {
        <>
            { cause(first, act) }
            { parts(&verdict.parts) }
            if let Some(gap) = &verdict.gap {
                <p class="muted">{ rich(gap, act) }</p>
            }
            for other in others {
                { folded("Also: ", other, cause(other, act)) }
            }
        </>
    };
    html! {
        if leads {
            <h2>{ rich(&first.title, act) }{ inferred(first) }</h2>
            { body }
        } else {
            { folded("Time: ", first, body) }
        }
    }
}

fn folded(label: &'static str, cause: &CauseCard, body: Html) -> Html {
    html! {
        <details class="also">
            <summary><span class="strong">{ label }</span>{ inert(&cause.title) }{ inferred(cause) }</summary>
            { body }
        </details>
    }
}

fn inferred(cause: &CauseCard) -> Html {
    html! { if cause.is_inferred { <span class="badge">{ "inferred" }</span> } }
}

fn cause(cause: &CauseCard, act: &Callback<Action>) -> Html {
    html! {
        <>
            <p class="explanation">
                { rich(&cause.explanation, act) }
                if let Some(line) = &cause.line {
                    { " See " }{ rich(&line.to_rich(), act) }{ "." }
                }
            </p>
            <p class="next"><span class="strong">{ "Next: " }</span>{ rich(&cause.next(), act) }</p>
        </>
    }
}

/// A stacked bar of the wall clock, over its key.
pub fn parts(parts: &[PartRow]) -> Html {
    html! {
        <div class="parts">
            <div class="stack" aria-hidden="true">
                for part in parts {
                    <span class={part_classes(part.kind)} style={format!("flex-grow:{:.4}", part.share)} />
                }
            </div>
            <ul aria-label="The wall clock">
                for part in parts {
                    <li>
                        <span class={part_classes(part.kind)} />
                        { part_name(part.kind) }{ " " }<b>{ part.time().to_string() }</b>
                    </li>
                }
            </ul>
        </div>
    }
}

pub fn part_classes(kind: PartKind) -> Classes {
    let name = match kind {
        PartKind::Install => "install",
        PartKind::ProviderStart => "provider-start",
        PartKind::State => "state",
        PartKind::Prompt => "prompt",
        PartKind::Core => "core",
        PartKind::Resources => "work",
        PartKind::Unknown => "unknown",
    };
    classes!("part", name)
}
