use std::sync::mpsc;

use rayon::prelude::*;

use super::HandOver;

/// Runs `fill` on a thread of its own, and `take` on each buffer that it hands over, until `take` fails.
pub(crate) fn overlap<B: Default + Send, T: Send, E>(
    fill: impl FnOnce(HandOver<B>) -> T + Send,
    mut take: impl FnMut(&mut B) -> Result<(), E>,
) -> Result<T, E> {
    fill_ahead(fill, |fetch| {
        let mut buffer = B::default();
        while fetch(&mut buffer) {
            take(&mut buffer)?;
        }
        Ok(())
    })
}

/// Runs `fill` on a thread of its own. `consume` gets a function that swaps a used buffer for the next
/// full one, and says whether there was one.
pub(crate) fn fill_ahead<B: Default + Send, T: Send, E>(
    fill: impl FnOnce(HandOver<B>) -> T + Send,
    consume: impl FnOnce(&mut (dyn FnMut(&mut B) -> bool + Send)) -> Result<(), E>,
) -> Result<T, E> {
    /// Enough to ride out a slow wake-up, and few enough to stay in the processor's cache.
    const BUFFERS_AHEAD: usize = 2;
    std::thread::scope(|scope| {
        let (send_full, full) = mpsc::sync_channel(BUFFERS_AHEAD);
        let (send_used, used) = mpsc::channel();
        let filler = scope.spawn(move || {
            fill(&mut |buffer| {
                send_full.send(std::mem::replace(buffer, used.try_recv().unwrap_or_default())).is_ok()
            })
        });
        consume(&mut move |buffer| {
            full.recv().map(|next| _ = send_used.send(std::mem::replace(buffer, next))).is_ok()
        })?;
        Ok(filler.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, change: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    items.into_par_iter().map(change).collect()
}
