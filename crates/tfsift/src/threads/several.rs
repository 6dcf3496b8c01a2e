use std::sync::mpsc;

use rayon::prelude::*;

use super::HandOver;

/// Enough to ride out a slow wake-up, and few enough to stay in the processor's cache.
const BUFFERS_AHEAD: usize = 2;

/// Runs `fill` on a thread of its own, and `take` on each buffer that it hands over, until `take` fails.
pub(crate) fn overlap<B: Default + Send, T: Send, E>(
    fill: impl FnOnce(HandOver<B>) -> T + Send,
    take: impl FnMut(&mut B) -> Result<(), E>,
) -> Result<T, E> {
    hand_on(BUFFERS_AHEAD, fill, |buffer, done| _ = done.send(buffer), take)
}

/// As `overlap`, but each buffer goes through `work` on the way, several at once.
pub(crate) fn pipeline<B: Default + Send, T: Send, E>(
    fill: impl FnOnce(HandOver<B>) -> T + Send,
    work: impl Fn(&mut B) + Sync,
    take: impl FnMut(&mut B) -> Result<(), E>,
) -> Result<T, E> {
    let work = &work;
    rayon::in_place_scope_fifo(|pool| {
        let start = |mut buffer, done: mpsc::SyncSender<B>| {
            pool.spawn_fifo(move |_| {
                work(&mut buffer);
                _ = done.send(buffer);
            })
        };
        hand_on(2 * BUFFERS_AHEAD, fill, start, take)
    })
}

/// Each buffer gets a channel of its own, and the channels queue in order.
fn hand_on<B: Default + Send, T: Send, E>(
    most_ahead: usize,
    fill: impl FnOnce(HandOver<B>) -> T + Send,
    start: impl Fn(B, mpsc::SyncSender<B>) + Send,
    mut take: impl FnMut(&mut B) -> Result<(), E>,
) -> Result<T, E> {
    std::thread::scope(|scope| {
        let (enqueue, queue) = mpsc::sync_channel(most_ahead);
        let (give_back, used) = mpsc::channel();
        let filler = scope.spawn(move || {
            fill(&mut |buffer| {
                let (done, awaited) = mpsc::sync_channel(1);
                start(std::mem::take(buffer), done);
                let is_wanted = enqueue.send(awaited).is_ok();
                *buffer = used.try_recv().unwrap_or_default();
                is_wanted
            })
        });
        for awaited in queue {
            let mut buffer = awaited.recv().expect("no worker has panicked");
            take(&mut buffer)?;
            _ = give_back.send(buffer);
        }
        Ok(filler.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, change: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    items.into_par_iter().map(change).collect()
}
