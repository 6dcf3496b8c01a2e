/// The last value made, kept for as long as the same one is wanted.
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn try_get<E>(&mut self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<&mut V, E> {
        let kept = self.0.take().filter(|(old, _)| *old == key);
        let value = kept.map_or_else(make, |(_, value)| Ok(value))?;
        Ok(&mut self.0.insert((key, value)).1)
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let Ok(value) = self.try_get(key, || Ok::<_, std::convert::Infallible>(make()));
        value
    }
}
