//! The files in a zip archive, and which of them belong to one job.

use std::io::{Read, Seek};

use foldhash::HashSet;
use zip::ZipArchive;

use crate::read::refusal::Refusal;
use crate::text::Order;

/// A file in a zip archive. Its name comes from the archive, so treat it as text from the log.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub size: u64,
    pub(super) stored_size: u64,
    pub(super) index: usize,
}

/// In the order of their names, with numbers in the order of their values.
pub(super) fn members(archive: &ZipArchive<impl Read + Seek>) -> Result<Vec<Member>, Refusal> {
    if archive.index_for_name("tfplan").is_some() && archive.index_for_name("tfstate").is_some() {
        return Err(Refusal::PlanFile);
    }
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_data(index).map_err(Refusal::bad_archive)?;
        if !member.is_dir() {
            let name = member.name().map_err(Refusal::bad_archive)?.into_owned();
            members.push(Member { name, size: member.size(), stored_size: member.compressed_size(), index });
        }
    }
    members.order_by_key(|member| in_natural_order(&member.name));
    if members.is_empty() { Err(Refusal::EmptyArchive) } else { Ok(members) }
}

fn in_natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let parts = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts
        .map(|part| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part.to_vec()))
        .collect()
}

/// Leaves out what would count a run twice, and what is known to be no log.
///
/// GitHub Actions and Azure DevOps store each job whole as `2_deploy.txt`, and its steps again in `deploy/`.
pub(super) fn worth_reading(members: &[Member]) -> impl Iterator<Item = &Member> {
    let whole_jobs: HashSet<String> =
        members.iter().filter_map(|member| folder_of_steps(&member.name)).collect();
    members.iter().filter(move |member| {
        let (folder, file) = split_path(&member.name);
        let is_step = whole_jobs.contains(&letters_and_digits(folder)) && after_number(file).is_some();
        let is_macos_metadata = folder.starts_with("__MACOSX");
        let is_terraforms_own =
            [".tf", ".tfvars", ".tfstate", ".tfstate.backup"].iter().any(|it| file.ends_with(it));
        !(is_step || is_macos_metadata || is_terraforms_own)
    })
}

/// The folder in which the steps of a job's whole log would be.
fn folder_of_steps(name: &str) -> Option<String> {
    let (folder, file) = split_path(name);
    Some(letters_and_digits(folder) + &letters_and_digits(after_number(file)?.strip_suffix(".txt")?))
}

/// A job's name loses different characters in a file's name and in a folder's.
fn letters_and_digits(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn split_path(name: &str) -> (&str, &str) {
    name.rsplit_once(['/', '\\']).unwrap_or(("", name))
}

fn after_number(file: &str) -> Option<&str> {
    let (number, rest) = file.split_once('_')?;
    number.parse::<i64>().is_ok().then_some(rest)
}

impl Member {
    /// What is left of the path without the words that say which output it is. A log and its console
    /// output have the same: `prod/terraform.log` and `prod/apply.txt`, or `db.log` and `db.console.txt`.
    pub(crate) fn job(&self) -> Vec<String> {
        const KINDS_OF_OUTPUT: [&str; 26] = [
            "log",
            "logs",
            "txt",
            "json",
            "gz",
            "zst",
            "console",
            "output",
            "out",
            "err",
            "stdout",
            "stderr",
            "debug",
            "trace",
            "tf",
            "tflog",
            "terraform",
            "tofu",
            "opentofu",
            "terragrunt",
            "init",
            "plan",
            "apply",
            "destroy",
            "run",
            "crash",
        ];
        let words = self.name.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
        words.filter(|word| !word.is_empty() && !KINDS_OF_OUTPUT.contains(&word.as_str())).collect()
    }
}
