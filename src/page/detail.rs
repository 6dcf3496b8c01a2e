//! The one pane that shows whatever is selected.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::list::{Layout, VirtualList};
use super::rich::rich;
use super::state::{Change, use_answer, use_app};
use super::widgets::{buttons, icon_button, styled_button};
use crate::protocol::{Action, Block, Content, Detail, GetDetail, Item, ListKind};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub item: Item,
}

#[component]
pub fn DetailPane(props: &Props) -> Html {
    let app = use_app();
    let answer = use_answer(GetDetail { run: app.place.run, item: props.item });
    let pane = use_node_ref();
    use_effect_with((props.item, pane.clone()), |(_, pane)| {
        pane.cast::<web_sys::Element>().inspect(|pane| pane.set_scroll_top(0));
    });
    html! {
        <aside ref={pane} class="detail" aria-label="Details" tabindex="0">
            { icon_button("✕", "Close details", app.changing(|_| Change::Deselect)) }
            { match answer.as_deref() {
                Some(Ok(detail)) => view(detail, &app.act),
                Some(Err(message)) => html! { <p class="refusal" role="alert">{ message }</p> },
                None => Html::default(),
            } }
        </aside>
    }
}

fn view(detail: &Detail, act: &Callback<Action>) -> Html {
    html! {
        <>
            <h2>{ rich(&detail.title, act) }</h2>
            <dl class="facts">
                for (name, value) in &detail.facts {
                    <div><dt>{ name }</dt><dd>{ rich(value, act) }</dd></div>
                }
            </dl>
            <div class="buttons">{ buttons(&detail.buttons, act) }</div>
            { for detail.blocks.iter().map(|it| block(it, act)) }
        </>
    }
}

fn block(Block { heading, content }: &Block, act: &Callback<Action>) -> Html {
    let body = match content {
        Content::Code(text) => html! { <pre>{ rich(text, act) }</pre> },
        Content::Lines(lines) => {
            html! { <ul class="lines">for line in lines { <li>{ rich(line, act) }</li> }</ul> }
        }
        Content::Folded(text) => {
            return html! { <details class="block"><summary>{ heading }</summary><pre>{ rich(text, act) }</pre></details> };
        }
        Content::Tree(kind, lines, copy) => {
            return html! { <BodyTree heading={heading.clone()} kind={kind.clone()} lines={*lines} copy={copy.clone()} /> };
        }
    };
    html! { <section class="block"><div class="block-head"><h3>{ heading }</h3></div>{ body }</section> }
}

#[derive(PartialEq, Properties)]
struct TreeProps {
    heading: AttrValue,
    kind: ListKind,
    lines: usize,
    copy: Action,
}

#[component]
fn BodyTree(props: &TreeProps) -> Html {
    /// A shorter body is taken in at a glance.
    const WORTH_SEARCHING: usize = 12;
    let app = use_app();
    let find = use_state(String::new);
    let (setter, copy) = (find.setter(), props.copy.clone());
    let oninput =
        move |event: InputEvent| setter.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let is_long = props.lines > WORTH_SEARCHING;
    html! {
        <section class="block">
            <div class="block-head">
                <h3>{ &props.heading }</h3>
                if is_long {
                    <input type="search" placeholder="Find" aria-label={format!("Find in {}", props.heading)}
                        autocomplete="off" spellcheck="false" value={(*find).clone()} {oninput} />
                }
                { styled_button("link", "Copy", app.act.reform(move |_| copy.clone())) }
            </div>
            <VirtualList list={app.list(props.kind.clone(), if is_long { &find } else { "" })} layout={&Layout::BODY}
                label={&props.heading} />
        </section>
    }
}
