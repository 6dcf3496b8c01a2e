//! For each cause of a slow run: what it was, the time at stake, and the fix.

use super::path::{instance_name, split_words};
use super::prose;
use crate::analysis::profile::{WhatIf, most_at_once};
use crate::model::*;
use crate::secrets::{Masked, masked};
use crate::view::rich::{duration, number};
use crate::view::{LineLink, Rich, RunView};

plain_data! {
    pub struct CauseCard {
        /// `dependency-chain`, `parallelism`, …
        pub kind: Masked,
        pub millis: Millis,
        pub title: Rich,
        pub is_inferred: bool,
        pub explanation: Rich,
        /// One sentence.
        pub fix: Rich,
        /// What to know before following it.
        pub caution: Option<Rich>,
        /// Where the longest stretch of it begins.
        pub line: Option<LineLink>,
    }
}

#[derive(Default)]
struct Wording {
    title: Masked,
    explanation: Masked,
    fix: Masked,
    caution: Option<&'static str>,
    entry: Option<EntryId>,
}

struct Adviser<'a> {
    view: &'a RunView<'a>,
    profile: &'a Profile,
    /// "19 s of 24 s"
    stake: Masked,
    tool: &'static str,
}

impl CauseCard {
    pub(super) fn of(view: &RunView, profile: &Profile, cause: &Cause) -> Self {
        let stake =
            masked!("{} of {}", duration(cause.millis), super::run_time(view.run, profile.duration_ms));
        let adviser = Adviser { view, profile, stake, tool: view.run.tool.unwrap_or(Tool::Terraform).name() };
        let wording = match &cause.kind {
            CauseKind::Chain { best_cut } => adviser.chain(best_cut.as_ref()),
            CauseKind::Parallelism { advised, duration_ms } => adviser.parallelism(*advised, *duration_ms),
            CauseKind::Resource { step, duration_ms } => adviser.resource(&profile.path[*step], *duration_ms),
            CauseKind::Throttling => adviser.throttling(),
            CauseKind::Part(kind) => adviser.part(*kind),
        };
        let is_estimated = match cause.kind {
            CauseKind::Part(kind) => super::is_estimated(kind, profile),
            CauseKind::Throttling => false,
            _ => !profile.is_exact(),
        };
        Self {
            kind: cause.kind.name().into(),
            millis: cause.millis,
            title: prose(wording.title),
            is_inferred: is_estimated,
            explanation: prose(wording.explanation),
            fix: prose(wording.fix),
            caution: wording.caution.map(prose),
            line: wording.entry.map(|entry| view.line(entry)),
        }
    }

    /// The fix, and what to know about it.
    pub fn next(&self) -> Rich {
        let caution = self.caution.iter().flat_map(|caution| [prose(" "), caution.clone()]);
        std::iter::once(self.fix.clone()).chain(caution).collect()
    }
}

impl Adviser<'_> {
    fn code(&self, name: &str) -> Masked {
        masked!("`{}`", self.view.masked(name))
    }

    fn about_slots(&self) -> &'static str {
        let gain = self.profile.duration_ms - WhatIf::of(self.profile).duration_ms(u32::MAX);
        let may_help = super::is_notable(gain, self.profile) || !super::shows_slots(self.profile);
        if may_help { "" } else { " More parallelism would not help." }
    }

    fn chain(&self, cut: Option<&Cut>) -> Wording {
        let steps: Vec<_> = super::path::notable_instances(self.profile).collect();
        let nodes = || steps.iter().map(|(_, instance)| self.profile.node(instance.id));
        let is_data =
            |node: &Node| node.resource.is_some_and(|it| self.view.run.resources[it].is_read_only());
        let noun = if nodes().all(is_data) { "data source" } else { "resource" };
        let mut ids: Vec<_> = steps.iter().map(|(_, instance)| instance.id).collect();
        // The halves of a replacement are one resource.
        ids.dedup_by_key(|id| (id.walk, &self.profile.node(*id).name));
        let (fix, caution) = match cut {
            Some(cut) => self.cut(cut),
            None => (
                "Look along the chain for a `depends_on` or a reference that is not needed.".into(),
                "Keep each one that the API needs for its order.",
            ),
        };
        Wording {
            title: masked!("A chain of {} took {}", Masked::count(ids.len(), noun), self.stake),
            explanation: self.chain_story(&ids) + self.about_slots(),
            fix,
            caution: Some(caution),
            entry: nodes().next().and_then(|node| node.entry),
        }
    }

    /// The first of an apply did not wait for the last of the plan, so each phase is a chain of its own.
    fn chain_story(&self, ids: &[NodeId]) -> Masked {
        const MOST_NAMED: usize = 8;
        let names = |ids: &[NodeId]| {
            let names = ids.iter().take(MOST_NAMED).map(|&id| self.code(&self.profile.node(id).name));
            let more = (ids.len() > MOST_NAMED).then(|| masked!("{} more", number(ids.len() - MOST_NAMED)));
            Masked::join(names.chain(more), " → ")
        };
        if ids.first().map(|id| id.walk) == ids.last().map(|id| id.walk) {
            return masked!("Each waited for the one before: {}.", names(ids));
        }
        let mut story = Masked::from("Within a phase, each waited for the one before.");
        for chain in ids.chunk_by(|one, next| one.walk == next.walk) {
            story +=
                masked!(" {}: {}.", self.view.masked(&self.profile.walks[chain[0].walk].name), names(chain));
        }
        story
    }

    fn cut(&self, cut: &Cut) -> (Masked, &'static str) {
        let (dependent, dependency) =
            if cut.is_reversed { (&cut.awaited, &cut.waiter) } else { (&cut.waiter, &cut.awaited) };
        let fix = masked!(
            "If {} does not really need {}, remove that `depends_on` or reference: the run could take as little as {}.",
            self.code(dependent),
            self.code(dependency),
            duration(cut.duration_ms)
        );
        let caution = if cut.is_reversed {
            "A destroy takes its order from the state, so apply the change first. \
             Keep the dependency if the API refuses to delete the one while the other exists."
        } else {
            "The log cannot tell whether it is needed. Keep it if the one fails without the other."
        };
        (fix, caution)
    }

    fn parallelism(&self, advised: u32, duration_ms: Millis) -> Wording {
        let profile = self.profile;
        let longest_queue = profile.queue_lengths().iter().map(|&(_, length)| length).max().unwrap_or(0);
        let queued = profile
            .walks
            .iter()
            .flat_map(|walk| walk.instances().map(|(it, times)| (&walk.nodes[it], times)));
        let caution = if profile.was_throttled {
            "The API was already throttling, so expect less, and go back if the run gets slower."
        } else {
            "More calls at once can meet an API's rate limit, so watch for throttling."
        };
        Wording {
            title: masked!("Waiting for a free slot cost {}", self.stake),
            explanation: masked!(
                "{} worked on {} at a time, while up to {} more were ready.",
                self.tool,
                Masked::count(profile.parallelism as usize, "resource"),
                number(longest_queue as usize)
            ),
            fix: masked!(
                "With `-parallelism={}` the run should take about {}.",
                advised,
                duration(duration_ms)
            ),
            caution: Some(caution),
            entry: queued.max_by_key(|(_, times)| times.start - times.ready).and_then(|(node, _)| node.entry),
        }
    }

    fn resource(&self, step: &PathStep, duration_ms: Millis) -> Wording {
        let Some(PathInstance { id, split, .. }) = &step.instance else { return Wording::default() };
        let node = self.profile.node(*id);
        let most =
            [split.provider_ms, split.api_ms, split.retrying_ms, split.polling_ms, split.provisioners_ms]
                .into_iter()
                .max();
        let (shared_ms, is_shared_polling) = self.shared_calls(node);
        let is_shared = most == Some(split.provider_ms) && shared_ms * 2 > split.provider_ms;
        let fix = match most {
            _ if most == Some(split.provisioners_ms) => {
                "Speed up its provisioner, or move that work out of the apply."
            }
            _ if most == Some(split.retrying_ms) => "Find out why its calls fail and are sent again.",
            _ if most == Some(split.polling_ms) || is_shared && is_shared_polling => {
                "The cloud sets this time, so let nothing wait for it that need not, or give it a configuration of its own."
            }
            _ if most == Some(split.api_ms) || is_shared => {
                "Look at its slowest calls, and at whether it can ask the API for less."
            }
            _ => "Look for a wait or a script in its arguments, and let nothing wait for it that need not.",
        };
        let mut spent = Masked::join(split_words(&Split { queue_ms: 0, ..*split }), ", ");
        if is_shared {
            let what = if is_shared_polling { "polls" } else { "calls" };
            spent += masked!(", probably on {} that cannot be told from other resources'", what);
        }
        Wording {
            title: masked!("{} took {}", self.code(&node.name), self.stake),
            explanation: masked!(
                "Its {} spent {}. If {} took no time, the run would {} about {}.{}",
                instance_name(self.profile, *id),
                spent,
                self.code(&node.block),
                if duration_ms * 2 > self.profile.duration_ms { "still take" } else { "take" },
                duration(duration_ms),
                self.about_slots()
            ),
            fix: fix.into(),
            caution: None,
            entry: node.entry,
        }
    }

    /// The longest call that the node is one of several candidates for: its time, and whether it polled.
    fn shared_calls(&self, node: &Node) -> (Millis, bool) {
        let run = self.view.run;
        let shared = run.calls.iter().filter_map(|call| {
            let Attribution::Candidates(candidates) = &run.exchanges[call.last()].attribution else {
                return None;
            };
            let times = node.times.filter(|_| node.resource.is_some_and(|it| candidates.contains(&it)))?;
            Some((call.ended?.min(times.end) - call.started?.max(times.start), call.kind == CallKind::Polls))
        });
        shared.max().unwrap_or_default()
    }

    fn throttling(&self) -> Wording {
        let throttled = || self.view.run.exchanges.iter().filter(|it| it.health == Health::Throttled);
        let fix = match self.profile.parallelism {
            1 => "Ask for a higher rate limit, or run when less else uses it.".into(),
            slots => {
                masked!("Ask for a higher rate limit, or try `-parallelism={}` to stay under it.", slots / 2)
            }
        };
        Wording {
            title: masked!("Throttling held the run up for {}", self.stake),
            explanation: masked!(
                "The API turned {} away, and the provider waited before each new try. More parallelism would not help.",
                Masked::count(throttled().count(), "call")
            ),
            fix,
            caution: None,
            entry: throttled().next().map(|exchange| exchange.last_side().span.first),
        }
    }

    fn part(&self, kind: PartKind) -> Wording {
        const MANY_RESOURCES: usize = 100;
        let (view, tool) = (self.view, self.tool);
        let (lead, explanation, fix, caution): (_, Masked, Masked, _) = match kind {
            PartKind::Install => (
                "Installing providers and modules took",
                "`init` fetches each one that the working directory lacks.".into(),
                "Set `TF_PLUGIN_CACHE_DIR` to a folder that outlives the job, and commit `.terraform.lock.hcl`.".into(),
                Some("Two `init`s must not fill one cache at the same time."),
            ),
            PartKind::ProviderStart => {
                let (explanation, fix) = self.provider_starts();
                ("Starting providers took", explanation, fix, None)
            }
            PartKind::State => (
                "Locking, reading and saving the state took",
                "The whole state is read at the start, and an apply sends all of it again each time that it saves.".into(),
                "Check the backend's latency and whether another run held the lock; if the state is large, split it.".into(),
                None,
            ),
            PartKind::Prompt => (
                "Waiting at a prompt took",
                masked!("{} was idle, waiting for an answer.", tool),
                "Give variables with `-var-file`, and review a saved plan (`plan -out=FILE`), which `apply FILE` runs without asking.".into(),
                None,
            ),
            // Few resources make no slow graph, and below DEBUG most are not named.
            PartKind::Core if view.run.resources.len() < MANY_RESOURCES => (
                "Core's own work took",
                masked!("No line shows {} waiting for a provider in that time.", tool),
                self.more_detail(),
                None,
            ),
            PartKind::Core => (
                "Core's own work took",
                masked!(
                    "{} was building and walking its graph of {}, not waiting for providers. More parallelism would not help.",
                    tool,
                    Masked::count(view.run.resources.len(), "resource")
                ),
                "Split the configuration into smaller states, so that each run has a smaller graph.".into(),
                (view.run.lowest_level() == Some(Level::Trace))
                    .then_some("Writing a TRACE log is part of this time, so time a run without it first."),
            ),
            PartKind::Resources => (
                "Resources took",
                "tfsift cannot tell from this log which of them held up the run.".into(),
                self.more_detail(),
                None,
            ),
            PartKind::Unknown => (
                "tfsift cannot account for",
                "It recognised no step in that time. The lines there may still say what was happening.".into(),
                self.more_detail(),
                None,
            ),
        };
        let longest =
            self.profile.segments.iter().filter(|it| it.kind == kind).max_by_key(|it| it.to - it.from);
        let entry = longest.map(|segment| view.log.entry_at_time(view.number, segment.from));
        Wording { title: masked!("{} {}", lead, self.stake), explanation, fix, caution, entry }
    }

    fn more_detail(&self) -> Masked {
        let run = self.view.run;
        if run.lowest_level() == Some(Level::Trace) && run.has_core_entries {
            "Read the lines before the longest silence.".into()
        } else {
            "Run again with `TF_LOG=TRACE`, which times each step.".into()
        }
    }

    /// The explanation and the fix.
    fn provider_starts(&self) -> (Masked, Masked) {
        let run = self.view.run;
        let start_up =
            |provider: &&Provider| provider.starts.iter().filter_map(PluginStart::startup_ms).sum::<Millis>();
        let Some(provider) = run.providers.iter().max_by_key(|it| (start_up(it), it.starts.len())) else {
            return (
                "A provider loads its schema and signs in before its first resource.".into(),
                self.more_detail(),
            );
        };
        let (name, copies) = (self.code(&provider.name), most_at_once(provider));
        let explanation = masked!(
            "{} started {} {}. Each process loads the provider's schema, and those of a plan or an apply also sign in.{}",
            self.tool,
            name,
            Masked::count(provider.starts.len(), "time"),
            if self.profile.is_exact() {
                ""
            } else {
                " The wait from a start to its first resource is counted too."
            }
        );
        let major = provider.version.as_deref().and_then(release).map(|[major, ..]| major);
        let registration =
            run.azure_registration.namespaces.iter().filter_map(|it| it.first.millis_until(it.last));
        let fix = match (provider.name.as_str(), major) {
            _ if registration.max().unwrap_or(0) * 2 > self.profile.part_ms(PartKind::ProviderStart) => {
                "Register the Azure Resource Providers that you use beforehand, so that no run waits for it.".into()
            }
            ("aws", Some(6..)) if copies > 1 => masked!(
                "Use fewer than {} configurations of {}: where aliases differ only in region, set `region` on the resources.",
                copies,
                name
            ),
            _ if copies > 1 => masked!("Use fewer than {} configurations of {}: each alias is a process of its own.", copies, name),
            _ => "Give the machine more CPU and memory, and check how long the provider takes to find its credentials.".into(),
        };
        (explanation, fix)
    }
}
