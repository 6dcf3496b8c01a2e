//! The verdict, and the sections below it.

use yew::prelude::*;

use super::errors::Errors;
use super::http_traffic::HttpTraffic;
use super::provider_registration::ProviderRegistration;
use super::resources::Resources;
use super::units::UnitTable;
use super::verdict::VerdictCard;
use crate::state::use_app;

#[component]
pub fn OverviewTab() -> Html {
    let app = use_app();
    let (run, sections) = (app.overview.run, app.overview.sections.clone());
    html! {
        <div class="overview">
            if app.files.is_saved {
                <p class="aside">{ "This is a redacted copy. Account ids and other identifiers in it may be stand-ins." }</p>
            }
            if let Some(units) = app.overview.units.clone() {
                <UnitTable {units} />
            }
            <VerdictCard verdict={app.overview.verdict.clone()} act={app.act_in_verdict()} />
            <Errors {run} section={sections.errors} />
            <HttpTraffic {run} section={sections.http_traffic} />
            <Resources {run} section={sections.resources} />
            <ProviderRegistration {run} section={sections.provider_registration} />
        </div>
    }
}
