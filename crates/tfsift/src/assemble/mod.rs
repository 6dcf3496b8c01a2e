//! From events, in order, to each run's facts. All that depends on earlier entries happens here.

mod acceptance;
mod assembler;
mod capture;
mod console;
mod console_join;
mod eval_trees;
mod facts;
mod fragment;
mod http;
mod loggers;
mod overlap;
mod plugins;
mod recent;
mod routing;
mod run;
mod state_updates;
mod terragrunt;
mod timing;

pub(crate) use assembler::Assembler;
pub(crate) use console_join::join as join_consoles;
pub(crate) use facts::{AssembledRun, Facts, ResourceFact};
pub(crate) use loggers::Loggers;
pub(crate) use recent::copy_recent;
pub(crate) use state_updates::SAVE_INTERVAL;
