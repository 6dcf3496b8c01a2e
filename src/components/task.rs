//! Work that the user waits for: reading, choosing from an archive, and exporting.

use tfsift::text::Order;
use tfsift::text::words::size;
use yew::prelude::*;

use super::controls::{button, styled_button};
use super::header::extent;
use super::rich::prose;
use crate::state::{Msg, Opening, Stage};
use crate::worker::protocol::{Member, Progress};

/// `open_name` is that of the log which is open meanwhile.
pub fn opening(opening: &Opening, open_name: Option<&str>, progress: Progress, send: &Callback<Msg>) -> Html {
    match &opening.stage {
        Stage::Reading | Stage::Judging(_) => {
            html! { <TaskProgress title={format!("Reading {}", opening.names())} {progress} {send} /> }
        }
        Stage::Choosing(refusal) => html! {
            <MemberPicker members={opening.members.clone()} refusal={refusal.clone()} {send} />
        },
        Stage::Doubting(_) => html! {
            <div class="card task">
                <h2>{ "Is this console output of the same run?" }</h2>
                <p>{ format!("Nothing in {} ties it to {}.", opening.names(), open_name.unwrap_or_default()) }</p>
                <div class="task-end">
                    { button("Cancel", send.reform(|_| Msg::Cancel)) }
                    <div class="buttons">
                        { button("Open it by itself", send.reform(|_| Msg::Confirm)) }
                        { styled_button("button primary", "Add it to this log", send.reform(|_| Msg::Join)) }
                    </div>
                </div>
            </div>
        },
        Stage::Confirming(_) => html! {
            <div class="card task">
                <h2>{ if opening.is_pasted() { "Open the pasted text as a log?" } else { "This run takes no more console output. Open it by itself?" } }</h2>
                <p>{ format!("That closes {}.", open_name.unwrap_or_default()) }</p>
                <div class="task-end">
                    { button("Keep this log", send.reform(|_| Msg::Cancel)) }
                    { styled_button("button primary", if opening.is_pasted() { "Open the pasted text" } else { "Open it by itself" }, send.reform(|_| Msg::Confirm)) }
                </div>
            </div>
        },
    }
}

#[derive(PartialEq, Properties)]
pub struct ProgressProps {
    pub title: AttrValue,
    pub progress: Progress,
    pub send: Callback<Msg>,
}

#[component]
pub fn TaskProgress(props: &ProgressProps) -> Html {
    let Progress { done, total, entries } = props.progress;
    html! {
        <div class="card task">
            <h2>{ &props.title }</h2>
            <progress aria-label="Progress" max={total.max(1).to_string()} value={done.to_string()} />
            <div class="task-end">
                <span class="muted">{ entries.map(|entries| extent(done, entries)) }</span>
                { button("Cancel", props.send.reform(|_| Msg::Cancel)) }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct MemberProps {
    members: Vec<Member>,
    /// Why the last choice failed.
    refusal: Option<String>,
    send: Callback<Msg>,
}

#[component]
fn MemberPicker(MemberProps { members, refusal, send }: &MemberProps) -> Html {
    const MOST_SHOWN: usize = 1000;
    let mut sorted: Vec<_> = members.iter().enumerate().collect();
    sorted.order_by_key(|(_, member)| (member.holds_log != Some(true), member.holds_log.is_some()));
    let note = match members.iter().all(|member| member.holds_log == Some(false)) {
        true => "None holds Terraform output",
        false if members.len() > MOST_SHOWN => "The first 1,000 files",
        false => "Logs come first",
    };
    let may_be_logs = members.iter().filter(|member| member.holds_log != Some(false)).count();
    html! {
        <div class="card task">
            <h2>{ "Which file in the archive?" }</h2>
            if let Some(refusal) = refusal {
                <p class="refusal" role="alert">{ prose(refusal) }</p>
            }
            <div class="members">
                for (number, member) in sorted.into_iter().take(MOST_SHOWN) {
                    <button type="button" class={classes!((member.holds_log == Some(false)).then_some("muted"))}
                        onclick={send.reform(move |_| Msg::ChooseMember(Some(number)))}>
                        <span class="code">{ &member.name }</span>
                        if member.holds_log == Some(true) {
                            <span class="badge good">{ "log" }</span>
                        }
                        <span class="size muted">{ size(member.size) }</span>
                    </button>
                }
            </div>
            <div class="task-end">
                <span class="muted">{ note }</span>
                <div class="buttons">
                    { button("Cancel", send.reform(|_| Msg::Cancel)) }
                    if may_be_logs > 1 {
                        { styled_button("button primary", "Open all logs", send.reform(|_| Msg::ChooseMember(None))) }
                    }
                </div>
            </div>
        </div>
    }
}
