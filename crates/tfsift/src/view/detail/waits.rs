//! What a resource waited for, what its time went on, and what it held up.

use super::Detail;
use crate::analysis::profile::split;
use crate::model::{Millis, NodeId, Profile};
use crate::secrets::{Masked, masked};
use crate::view::profile::path::{instance_name, node_link, notable_instances, split_words};
use crate::view::rich::duration;
use crate::view::{Rich, Role, RunView, rich};

pub(super) fn add(detail: &mut Detail, view: &RunView, resource: usize) {
    let Some(profile) = view.run.profile() else { return };
    let turns: Vec<_> = profile.nodes_of(resource).collect();
    let spent: Vec<_> = turns.iter().filter_map(|&id| time_story(view, profile, id)).collect();
    detail.lines("Time", spent.into_iter());
    // Its plan and its change have the same neighbours, and the change's are the ones that cost time.
    let length = |&&id: &&NodeId| profile.node(id).times.map(|times| times.end - times.ready);
    let Some(&id) = turns.iter().max_by_key(length) else { return };
    let since_start = |time: Millis| duration((time - profile.started).max(0));
    let neighbour = |id: NodeId, when: Option<Masked>| {
        // One half of a replacement waits for the other.
        let name = match profile.node(id).resource == Some(resource) {
            true => rich!["Its own ", instance_name(profile, id)],
            false => node_link(view, profile, id),
        };
        Rich::series([name, rich![when.map(Rich::muted)]])
    };
    let waited_for = profile.waited_for(id).into_iter().map(|other| {
        neighbour(other, profile.node(other).end().map(|end| masked!("done at {}", since_start(end))))
    });
    detail.lines("Waited for", waited_for);
    let held_up = profile.held_up(id).into_iter().map(|other| {
        let began = profile.node(other).times.map(|times| masked!("began at {}", since_start(times.start)));
        neighbour(other, began.or(Some("never began".into())))
    });
    detail.lines("Held up", held_up);
}

fn time_story(view: &RunView, profile: &Profile, id: NodeId) -> Option<Rich> {
    let node = profile.node(id);
    let words = split_words(&split(view.run, node, node.times?));
    if words.is_empty() {
        return None;
    }
    let estimated = (!profile.walks[id.walk].is_exact).then(|| Rich::sign(Role::Inferred));
    let is_critical = notable_instances(profile).any(|(_, instance)| instance.id == id);
    let critical = is_critical.then(|| Rich::badge("critical path"));
    Some(Rich::series([
        rich![instance_name(profile, id)],
        rich![estimated, Masked::join(words, ", "), critical],
    ]))
}
