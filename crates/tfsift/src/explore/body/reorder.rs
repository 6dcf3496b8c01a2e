//! Finds the lists whose items two bodies share, in another order. Providers keep many lists as sets.

use foldhash::{HashMap, HashSet};

use super::leaves::Leaf;
use crate::text::fingerprint;

/// The items of one list that only changed places.
pub(super) struct Reordering {
    pub list: String,
    pub items: usize,
    /// Their leaves in the old body, and at the same positions those in the new.
    pub leaves: [Vec<usize>; 2],
}

struct Item {
    list: String,
    number: u32,
    leaves: Vec<usize>,
    print: u64,
}

/// `value_print` is the same for values that count as the same.
pub(super) fn find(old: &[Leaf], new: &[Leaf], value_print: impl Fn(&Leaf) -> u64) -> Vec<Reordering> {
    let (old, new) = (items(old, &value_print), items(new, &value_print));
    let mut waiting: HashMap<_, Vec<&Item>> = HashMap::default();
    for item in new.iter().rev() {
        waiting.entry((&item.list, item.print)).or_default().push(item);
    }
    let twins: Vec<_> = old
        .iter()
        .filter_map(|item| Some((item, waiting.get_mut(&(&item.list, item.print))?.pop()?)))
        .collect();
    let lists = twins.chunk_by(|one, other| one.0.list == other.0.list);
    let is_reordered = |twins: &&[(&Item, &Item)]| {
        twins.windows(2).any(|it| (it[0].0.number < it[1].0.number) != (it[0].1.number < it[1].1.number))
    };
    let reordering = |twins: &[(&Item, &Item)]| {
        let mut leaves = [Vec::new(), Vec::new()];
        for (old, new) in twins {
            leaves[0].extend(&old.leaves);
            leaves[1].extend(&new.leaves);
        }
        Reordering { list: twins[0].0.list.clone(), items: twins.len(), leaves }
    };
    lists.filter(is_reordered).map(reordering).collect()
}

/// The items of the outermost lists. Leaves come in the order of their paths, so an item's are neighbours.
fn items(leaves: &[Leaf], value_print: &impl Fn(&Leaf) -> u64) -> Vec<Item> {
    let repeated = leaves.iter().filter_map(|leaf| {
        let depth = leaf.path.iter().position(|&(_, index)| index > 0)?;
        Some((&leaf.path[..depth], leaf.path[depth].0))
    });
    let repeated: HashSet<_> = repeated.collect();
    let mut items: Vec<Item> = Vec::new();
    for (place, leaf) in leaves.iter().enumerate() {
        let path = &leaf.path;
        let depth = (0..path.len()).find(|&depth| repeated.contains(&(&path[..depth], path[depth].0)));
        let (list, number, within) = match (depth, &path[..]) {
            (Some(depth), _) => {
                let names: Vec<_> =
                    path[..=depth].iter().map(|step| step.0).filter(|name| !name.is_empty()).collect();
                (names.join("."), path[depth].1, fingerprint(&path[depth + 1..]))
            }
            (None, [(name, _)]) => match numbered(name) {
                Some((list, number, rest)) => (list.into(), number, fingerprint(rest)),
                None => continue,
            },
            (None, _) => continue,
        };
        let print = fingerprint((within, value_print(leaf)));
        match items.last_mut().filter(|item| (&item.list, item.number) == (&list, number)) {
            Some(item) => {
                item.leaves.push(place);
                item.print = fingerprint((item.print, print));
            }
            None => items.push(Item { list, number, leaves: vec![place], print }),
        }
    }
    items
}

/// A form numbers its items in their names, as in `IpPermissions.2.FromPort`.
fn numbered(name: &str) -> Option<(&str, u32, &str)> {
    name.match_indices('.').find_map(|(dot, _)| {
        let (number, rest) = name[dot + 1..].split_once('.').unwrap_or((&name[dot + 1..], ""));
        Some((&name[..dot], number.parse().ok()?, rest))
    })
}
