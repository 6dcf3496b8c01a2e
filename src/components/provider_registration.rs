//! The Provider registration section.

use tfsift::view::provider_registration::{ProviderList, ProviderRow};
use yew::prelude::*;

use super::list::{Cells, Layout, ListView, VirtualList};
use super::rich::inert;
use super::section::{SectionCard, SectionProps};

#[component]
pub fn ProviderRegistration(SectionProps { run, section }: &SectionProps) -> Html {
    html! {
        <SectionCard section={section.clone()}>
            <VirtualList<ProviderList> list={ProviderList { run: *run }} label="Providers" />
        </SectionCard>
    }
}

impl ListView for ProviderList {
    const LAYOUT: Layout = Layout::new("providers");

    fn cells(row: &ProviderRow, cells: &Cells) -> Html {
        let (name, story, line) = match row {
            ProviderRow::Heading(heading) => return cells.heading(heading),
            ProviderRow::Plugin { name, version, remarks, story, line } => {
                let name = html!(<span class="plugin-name strong">{ inert(name) }</span>);
                (cells.decorated_name(name, version, remarks), story, line)
            }
            ProviderRow::Event { name, remarks, story, line } => (cells.name(name, remarks), story, line),
        };
        html! { <>{ name }{ cells.text("event-story", story) }{ cells.line(Some(line)) }</> }
    }
}
