//! A refused lock or a failed save. Core prints those only to the console, but the backend logs its calls.

use super::calls::is_success;
use crate::model::{Clue, ClueKind, Exchange, Mark, Run};

pub(super) fn note_failures(run: &mut Run) {
    let is_backend_write = |exchange: &&Exchange| {
        exchange.is_write()
            && !exchange.mention_only
            && exchange.provider.as_deref().is_none_or(|name| name.starts_with("backend-"))
    };
    let writes = || run.exchanges.iter().filter(is_backend_write);
    let is_lock = |exchange: &&Exchange| {
        let url = exchange.url.as_deref().unwrap_or("");
        url.contains("comp=lease")
            || exchange.path().ends_with("lock")
            || exchange.action() == Some("PutItem")
    };
    let has_begun = !run.phases.is_empty();
    let last = if has_begun {
        // After the walk begins, a DynamoDB write only records the state's digest.
        writes()
            .rfind(|exchange| !is_lock(exchange) && !exchange.is_delete())
            .map(|it| (ClueKind::StateNotSaved, it))
    } else {
        writes()
            .next_back()
            .filter(|it| is_lock(it) && matches!(it.status, Some(400 | 409 | 412 | 423)))
            .map(|it| (ClueKind::LockRefused, it))
    };
    let Some((kind, exchange)) = last.filter(|(_, it)| it.status.is_some() && !is_success(it)) else {
        return;
    };
    let is_held = exchange.status != Some(400)
        || exchange.code().is_some_and(|code| code.starts_with("ConditionalCheckFailed"));
    if kind == ClueKind::StateNotSaved || is_held {
        let at = Mark { entry: exchange.last_side().span.first, time: exchange.ended() };
        let text = exchange
            .code()
            .map_or_else(|| format!("status {}", exchange.status.unwrap_or(0)), String::from)
            .into();
        run.clues.push(Clue { kind, at, text });
    }
}
