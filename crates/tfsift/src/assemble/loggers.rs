//! The table of logger names, so that an entry needs only a number.

use std::sync::Arc;

use foldhash::HashMap;

use crate::extract::plugin_log;
use crate::model::Logger;
use crate::read::entries::Arrival;
use crate::text::Scan;

#[derive(Clone)]
pub(crate) struct Loggers {
    /// Shared with the threads that extract.
    pub all: Arc<Vec<Logger>>,
    numbers: HashMap<Vec<u8>, u16>,
    latest: u16,
}

impl Default for Loggers {
    fn default() -> Self {
        Self { all: vec![Logger::default()].into(), numbers: HashMap::default(), latest: 0 }
    }
}

impl Loggers {
    #[inline(always)]
    pub fn number(&mut self, entry: &Arrival) -> u16 {
        if entry.logger.is_empty() {
            return 0;
        }
        if !self.all[usize::from(self.latest)].name.as_bytes().equals(entry.logger) {
            self.latest = self.numbers.get(entry.logger).copied().unwrap_or_else(|| self.add(entry));
        }
        self.latest
    }

    #[cold]
    fn add(&mut self, entry: &Arrival) -> u16 {
        let Ok(number) = u16::try_from(self.all.len()) else { return 0 };
        Arc::make_mut(&mut self.all).push(plugin_log::logger(entry.logger, entry.origin));
        self.numbers.insert(entry.logger.to_vec(), number);
        number
    }
}
