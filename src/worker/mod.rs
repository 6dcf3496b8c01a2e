//! The worker: it owns the log, and answers the page's questions one at a time.

mod detail;
mod file;
mod lists;
mod mask;
mod memo;
mod open;
mod overview;
mod port;
mod scene;
mod search;
mod session;
mod sharing;

use futures::{FutureExt, StreamExt};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use session::Session;

/// Passes over the sample that bring the parser's hot functions to the browser's optimising compiler.
const WARM_UP_PASSES: usize = 8;

pub fn run(sample: File) {
    let mut questions = port::listen();
    spawn_local(async move {
        let mut next = None;
        for _ in 0..WARM_UP_PASSES {
            port::pause().await;
            next = questions.next().now_or_never().flatten();
            if next.is_some() {
                break;
            }
            open::rehearse(&sample).await;
        }
        let mut session = Session::default();
        let mut questions = futures::stream::iter(next).chain(questions);
        while let Some((id, request, attachment)) = questions.next().await {
            port::reply(id, session.answer(id, request, attachment).await);
        }
    });
}
