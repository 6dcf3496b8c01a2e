//! Completes the providers, and Azure's Resource Providers from the calls that registered them.

use foldhash::HashMap;

use crate::model::{Logger, Mark, Provider, Registration, Run};
use crate::text::between;

/// Below TRACE, and before 0.13, only its call to the registry shows that `init` fetched a provider.
fn add_fetched(run: &mut Run) {
    const MOST_PROVIDERS: usize = 1000;
    for exchange in run.exchanges.iter().filter(|exchange| exchange.provider.is_none()) {
        let path: Vec<_> = exchange.path().rsplit('/').take(7).collect();
        let [_, _, "download", version, name, namespace, "providers"] = path[..] else { continue };
        if run.providers.len() < MOST_PROVIDERS && run.providers.iter().all(|known| known.name != name) {
            run.providers.push(Provider {
                name: name.into(),
                version: Some(version.into()),
                address: exchange.host().map(|host| format!("{host}/{namespace}/{name}").into()),
                first_entry: exchange.first_side().span.first,
                ..Provider::default()
            });
        }
    }
}

pub(super) fn complete(run: &mut Run, loggers: &[Logger]) {
    // In a JSON log a provider also goes by the address that it gives itself, which can be any name.
    if run.version.is_some()
        && run.providers.iter().any(|provider| provider.starts.iter().any(|start| !start.is_start_unseen))
    {
        run.providers.retain(|provider| {
            !provider.starts.is_empty() || provider.install.is_some() || provider.version.is_some()
        });
    }
    if run.providers.iter().any(|provider| provider.version.is_none()) {
        // A logger's name has the version too. It counts where the whole file knows only one.
        let mut versions = HashMap::default();
        for (name, version) in
            loggers.iter().filter_map(|logger| logger.provider.as_ref().zip(logger.version.as_ref()))
        {
            versions.entry(name).and_modify(|known| *known = None).or_insert(Some(version));
        }
        for provider in run.providers.iter_mut().filter(|provider| provider.version.is_none()) {
            provider.version = versions.get(&provider.name).copied().flatten().cloned();
        }
    }

    add_fetched(run);

    let registration = &mut run.azure_registration;
    for (number, exchange) in
        run.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.operation.is_none())
    {
        let Some((_, rest)) = exchange
            .path()
            .trim_start_matches('/')
            .strip_prefix("subscriptions/")
            .and_then(|rest| rest.split_once('/'))
        else {
            continue;
        };
        let at = Mark { entry: exchange.last_side().span.first, time: exchange.ended() };
        let message = exchange.fault.as_ref().and_then(|fault| fault.message.as_deref()).unwrap_or("");
        let namespace =
            rest.strip_prefix("providers/").map(|rest| rest.split_once('/').unwrap_or((rest, "")));
        match (namespace, exchange.status) {
            _ if rest == "providers" && !exchange.mention_only => registration.checks.push(number),
            (Some((name, "register")), Some(400..)) => registration.note(name, Registration::Refused, at),
            (Some((name, "register" | "")), Some(_)) if exchange.state.as_deref() == Some("Registered") => {
                let is_news = registration
                    .namespaces
                    .iter()
                    .any(|known| *known.name == *name && known.state != Registration::Registered);
                if is_news {
                    registration.note(name, Registration::Registered, at);
                }
            }
            _ if message.is_empty() => {}
            _ => {
                if let Some(name) = between(message, "not registered to use namespace '", "'") {
                    registration.note(name, Registration::Missing, at);
                }
            }
        }
    }
}
