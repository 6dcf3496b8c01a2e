//! The verdict, and the sections below it.

use yew::prelude::*;

use super::traffic::Traffic;
use super::verdict;
use crate::page::list::{Layout, VirtualList};
use crate::page::rich::{inert, rich};
use crate::page::state::use_app;
use crate::page::widgets::setting;
use crate::protocol::{ListKind, Section, Sort};

#[component]
pub fn OverviewView() -> Html {
    let app = use_app();
    let overview = &app.overview;
    let sort = use_state(Sort::default);
    let setter = sort.setter();
    html! {
        <div class="overview">
            { verdict::view(overview, &app.act) }
            <Fold title="Errors" section={overview.errors.clone()}>
                <VirtualList list={app.list(ListKind::Errors, "")} layout={&Layout::ERRORS} label="Errors and warnings" />
            </Fold>
            <Fold title="HTTP traffic" section={overview.traffic.clone()} query={&app.traffic_query}><Traffic /></Fold>
            <Fold title="Resources" section={overview.resources.clone()}>
                <VirtualList list={app.list(ListKind::Resources(*sort), "")} layout={&Layout::RESOURCES} label="Resources"
                    sorting={(*sort, Callback::from(move |sort| setter.set(sort)))} />
            </Fold>
            <Fold title="Provider registration" section={overview.providers.clone()}>
                <VirtualList list={app.list(ListKind::Providers, "")} layout={&Layout::PROVIDERS} label="Providers" />
            </Fold>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FoldProps {
    title: &'static str,
    section: Section,
    /// Setting a query from elsewhere opens the section.
    #[prop_or_default]
    query: AttrValue,
    children: Html,
}

#[component]
fn Fold(props: &FoldProps) -> Html {
    let app = use_app();
    let is_open = use_state_eq(|| props.section.starts_open);
    let (card, setter) = (use_node_ref(), is_open.setter());
    use_effect_with((props.query.clone(), card.clone()), move |(query, card)| {
        let card =
            card.cast::<web_sys::Element>().filter(|card| !card.matches(":focus-within").unwrap_or_default());
        if let Some(card) = card.filter(|_| !query.is_empty()) {
            setter.set(true);
            card.scroll_into_view();
        }
    });
    html! {
        <section ref={card} class="card section">
            <h2>
                <button type="button" aria-expanded={is_open.to_string()} onclick={setting(&is_open, !*is_open)}>
                    <span class="arrow" />
                    <span class="section-title">{ props.title }</span>{ " " }
                    <span class="story">{ inert(&props.section.story) }</span>
                </button>
            </h2>
            if *is_open {
                if let Some(why) = &props.section.why_empty {
                    <p class="nothing">{ rich(why, &app.act) }</p>
                } else {
                    { props.children.clone() }
                }
            }
        </section>
    }
}
