//! Back and forward. The browser stores only a step's number, so nothing of the log is in the URL or on disk.

use gloo::utils::history;
use js_sys::Date;
use tfsift::view::changes::Baseline;
use tfsift::view::log::LogOptions;
use tfsift::view::{Item, Slot};
use wasm_bindgen::JsValue;
use yew::AttrValue;

use super::Tab;
use super::workspace::Place;

/// A step's number is this times the number of its log, plus its index.
const STEPS_PER_LOG: u64 = 1_000_000;
/// A browser keeps only so many steps, and says nothing when there is none to go back to.
const LONGEST_REWIND_MS: f64 = 1000.0;

/// All that back and forward restore.
#[derive(Clone, PartialEq)]
pub struct Step {
    pub place: Place,
    pub traffic_query: AttrValue,
    pub log_query: AttrValue,
    pub log_options: LogOptions,
    pub baseline: Option<Baseline>,
}

/// A browser may limit how often history changes. That costs no more than the step, so errors are ignored.
#[derive(Default)]
pub struct History {
    log: u64,
    steps: Vec<Step>,
    current: usize,
    /// While the browser is being taken back over the last log's steps: when it was last asked to.
    rewinding_since: Option<f64>,
}

impl History {
    /// Steps cannot be deleted, so the new log's take the place of the last one's.
    pub fn restart(&mut self, step: Step) {
        let number = history().state().ok().and_then(|state| state.as_f64()).unwrap_or_default() as u64;
        (self.log, self.steps, self.current) = (self.log.max(number / STEPS_PER_LOG) + 1, vec![step], 0);
        if self.rewinding_since.is_none() {
            self.rewind(number);
        }
    }

    pub fn push(&mut self, step: Step) {
        self.current += 1;
        self.steps.truncate(self.current);
        self.steps.push(step);
        match self.rewinding_since {
            None => _ = history().push_state(&self.number(self.current), ""),
            Some(since) if Date::now() - since > LONGEST_REWIND_MS => self.end_rewind(),
            Some(_) => {}
        }
    }

    pub fn replace(&mut self, step: Step) {
        self.steps[self.current] = step;
    }

    /// The step that the browser has gone to, if it is one of the open log's.
    pub fn revisit(&mut self, number: u64) -> Option<Step> {
        let index = (number % STEPS_PER_LOG) as usize;
        if self.rewinding_since.is_some() {
            self.rewind(number);
            return None;
        }
        if number / STEPS_PER_LOG != self.log {
            // Until the new log has a second step, forward still leads to the last log's.
            if index > 0 && self.steps.len() == 1 {
                _ = history().back();
            }
            return None;
        }
        let step = self.steps.get(index)?.clone();
        self.current = index;
        Some(step)
    }

    /// Whether the user has gone anywhere since the log was opened.
    pub fn has_moved(&self) -> bool {
        self.steps.len() > 1
    }

    /// Each step's run and selected item.
    pub fn selections(&self) -> Vec<(usize, Item)> {
        self.steps.iter().filter_map(|step| Some((step.place.run, step.place.selection?))).collect()
    }

    /// Renumbers the selections for a log that has gained a file, and returns the current step.
    pub fn carry_over(&mut self, carried: &[(usize, Item, Option<Item>)]) -> Step {
        for Step { place, log_options, .. } in &mut self.steps {
            let own = carried.iter().find(|&&(run, old, _)| (run, Some(old)) == (place.run, place.selection));
            (place.selection, log_options.pinned) = (own.and_then(|&(.., new)| new), None);
        }
        self.steps[self.current].clone()
    }

    /// Another log is being compared with, in which the numbers of the last one's runs mean nothing.
    pub fn forget_other_log(&mut self) {
        for step in &mut self.steps {
            if step.baseline.take_if(|baseline| baseline.slot == Slot::Other).is_some() {
                step.place.selection.take_if(|item| matches!(item, Item::Change(_)));
                if step.place.tab == Tab::Changes {
                    step.place.tab = Tab::Overview;
                }
            }
        }
    }

    /// One step at a time, since a longer jump would leave the page if the browser had dropped a step.
    fn rewind(&mut self, number: u64) {
        if number.is_multiple_of(STEPS_PER_LOG) {
            return self.end_rewind();
        }
        self.rewinding_since = Some(Date::now());
        _ = history().back();
    }

    fn end_rewind(&mut self) {
        self.rewinding_since = None;
        _ = history().replace_state(&self.number(0), "");
        for index in 1..=self.current {
            _ = history().push_state(&self.number(index), "");
        }
    }

    fn number(&self, index: usize) -> JsValue {
        JsValue::from_f64((self.log * STEPS_PER_LOG + index as u64) as f64)
    }
}
