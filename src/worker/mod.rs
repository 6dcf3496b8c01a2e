//! The worker: it holds the log, reads its file, and answers the page's questions one at a time.

mod answers;
mod file;
mod follow;
mod open;
mod port;
pub mod protocol;
mod search;

use std::cell::LazyCell;

use futures::{FutureExt, StreamExt};
use tfsift::explore::query::Query;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use port::Task;

/// A browser optimises a function only once it has run for a while. After this many passes, a large log
/// finds nearly all that it needs optimised. The first question ends them.
const WARM_UP_PASSES: usize = 120;

pub fn run(rehearsals: Vec<File>) {
    let mut questions = port::listen();
    spawn_local(async move {
        let (mut next, query) = (None, LazyCell::new(|| Query::parse("absent")));
        for (pass, file) in (0..WARM_UP_PASSES).zip(rehearsals.iter().cycle()) {
            port::pause().await;
            next = questions.next().now_or_never().flatten();
            if next.is_some() {
                break;
            }
            if pass == 0 {
                // This reads the catalogue, which nearly every log needs.
                _ = tfsift::finding_kinds();
            }
            // Functions are compiled in turn, and opening is needed before searching.
            open::rehearse(file, (pass >= WARM_UP_PASSES / 2).then(|| &*query)).await;
        }
        let mut open = None;
        let mut questions = futures::stream::iter(next).chain(questions);
        while let Some((id, request, attachment)) = questions.next().await {
            let answer = answers::answer(&mut open, request, attachment, Task::new(id)).await;
            port::reply(id, answer.map_err(|error| error.to_string()));
        }
    });
}
