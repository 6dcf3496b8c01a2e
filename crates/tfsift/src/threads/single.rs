//! What the page needs of `several.rs`, on one thread.

use super::HandOver;

pub(crate) fn overlap<B, T, E>(
    fill: impl FnOnce(HandOver<B>) -> T,
    mut take: impl FnMut(&mut B) -> Result<(), E>,
) -> Result<T, E> {
    let mut taken = Ok(());
    let filled = fill(&mut |buffer| {
        taken = take(buffer);
        taken.is_ok()
    });
    taken.map(|()| filled)
}

pub(crate) fn map<T, U>(items: Vec<T>, change: impl Fn(T) -> U) -> Vec<U> {
    items.into_iter().map(change).collect()
}
