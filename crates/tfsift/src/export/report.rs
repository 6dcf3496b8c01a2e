//! A report is pasted into issues as an export is, so it hides unmarked strings too.

use foldhash::HashSet;

use crate::log::Log;
use crate::text::Text;

/// Makes the masker of `log` hide what looks generated or chosen. A second pass over the log would double the time
/// of a report, so only what the model holds can show a string to be an id or a name.
pub fn hide_unmarked(log: &mut Log) {
    let (mut context, mut seen) = (Vec::<Text>::new(), HashSet::default());
    for run in &log.runs {
        let addresses = run.resources.iter().map(|resource| &resource.address);
        let urls = run.exchanges.iter().flat_map(|exchange| &exchange.url);
        // Equal strings share their memory.
        context.extend(addresses.chain(urls).filter(|text| seen.insert(text.as_ptr())).cloned());
        let errors = run.errors.iter().flat_map(|error| error.detail.iter().chain([&error.summary]));
        context.extend(errors.map(Text::from));
        // Alone, a name that is no English word could be a password. As in `required_providers`, it is a key.
        context.extend(run.providers.iter().map(|it| Text::from(format!("{} = {{}}", it.name))));
    }
    log.masker.hide_unmarked(context);
}
