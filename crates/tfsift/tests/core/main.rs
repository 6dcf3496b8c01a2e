//! Reading and diagnosis, through the library's public interface and the command line.

mod archives;
mod attribution;
mod azapi;
mod backend;
mod capture;
mod changes;
mod cli;
mod early_versions;
mod facts;
mod follow;
mod forms;
mod index;
mod inputs;
mod layouts;
mod mid_read;
mod outcome;
mod pairing;
mod prefixes;
mod profile;
mod properties;
mod real_forms;
mod real_traffic;
mod recorded;
mod support;
mod threads;
mod traffic;
