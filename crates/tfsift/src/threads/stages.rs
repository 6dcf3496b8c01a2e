//! Takes pieces of work through four stages, each piece on one core from start to end.
//!
//! A thread for each stage is simpler, but then every byte moves between the cores' caches, which took
//! about a quarter more processor time.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// Beyond this the stages that go in order set the pace, and more workers only take memory.
const MOST_WORKERS: usize = 4;

/// Gives pieces their turns at a stage. The stage itself is handed from each piece to the next.
struct Queue<T>(Receiver<T>);

struct Turn<T> {
    from_previous: Receiver<T>,
    to_next: SyncSender<T>,
}

impl<T> Queue<T> {
    fn new(stage: T) -> Self {
        let (to_first, from_start) = sync_channel(1);
        _ = to_first.send(stage);
        Self(from_start)
    }

    fn join(&mut self) -> Turn<T> {
        let (to_next, last) = sync_channel(1);
        Turn { from_previous: std::mem::replace(&mut self.0, last), to_next }
    }
}

impl<T> Turn<T> {
    /// `step` says whether to go on. If it does not, or panics, no later piece gets its turn.
    fn take(self, step: impl FnOnce(&mut T) -> bool) -> Option<()> {
        let mut stage = self.from_previous.recv().ok()?;
        step(&mut stage).then(|| _ = self.to_next.send(stage))
    }
}

/// `fetch` fills a buffer and says whether there was anything left. It, `prepare` and `finish` see the
/// buffers one at a time and in order, and `work` sees several at once. `report` runs on this thread,
/// after some of the buffers.
pub(crate) fn in_stages<B: Default, E: Send>(
    fetch: impl FnMut(&mut B) -> bool + Send,
    prepare: impl FnMut(&mut B) + Send,
    work: impl Fn(&mut B) + Sync,
    mut finish: impl FnMut(&mut B) -> Result<(), E> + Send,
    mut report: impl FnMut(&B),
) -> Result<(), E> {
    let mut result = Ok(());
    let finish = |buffer: &mut B| {
        result = finish(buffer);
        result.is_ok()
    };
    let start = Mutex::new((fetch, Queue::new(prepare), Queue::new(finish)));
    let take_through = |buffer: &mut B| {
        let (preparing, finishing) = {
            let (fetch, preparing, finishing) = &mut *start.lock().ok()?;
            fetch(buffer).then(|| (preparing.join(), finishing.join()))?
        };
        preparing.take(|prepare| {
            prepare(buffer);
            true
        })?;
        work(buffer);
        finishing.take(|finish| finish(buffer))
    };
    let run = |report: &mut dyn FnMut(&B)| {
        let mut buffer = B::default();
        while take_through(&mut buffer).is_some() {
            report(&buffer);
        }
    };
    rayon::in_place_scope(|pool| {
        for _ in 1..rayon::current_num_threads().min(MOST_WORKERS) {
            pool.spawn(|_| run(&mut |_| {}));
        }
        run(&mut report);
    });
    drop(start);
    result
}
