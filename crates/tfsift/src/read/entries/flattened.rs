//! A log pasted into a web form can lose every line break. Its headers still show where they were.

use super::header::time_and_level;
use crate::text::finder;

/// Where entries begin inside `line`, its own start apart.
pub(super) fn inner_starts(line: &[u8]) -> impl Iterator<Item = usize> {
    // Each header has `[` after a time of one of these lengths and a space.
    const TIME_LENGTHS: [usize; 3] = [24, 28, 19];
    let headers = memchr::memchr_iter(b'[', line).filter_map(move |bracket| {
        let start = TIME_LENGTHS.iter().find_map(|length| {
            let start = bracket.checked_sub(length + 1).filter(|&start| start > 0)?;
            matches!(time_and_level(&line[start..]), Some((_, Some(_), _))).then_some(start)
        })?;
        (!follows_plugin_name(&line[..start])).then_some(start)
    });
    let banner = json_banner_start(line);
    headers.filter(move |&start| banner.is_none_or(|banner| start < banner)).chain(banner)
}

/// Where a JSON banner begins that ends the line, after a record that was cut short.
fn json_banner_start(line: &[u8]) -> Option<usize> {
    const LONGEST: usize = 160;
    let from = line.len().saturating_sub(LONGEST).max(1);
    let tail = line.get(from..).filter(|tail| tail.trim_ascii_end().ends_with(b"\"}"))?;
    let start = from + finder!(r#"{"@level":"info","@message":""#).find(tail)?;
    let is_banner = finder!(" version: ").find(&line[start..]).is_some();
    (is_banner && line[..start].contains(&b'{')).then_some(start)
}

/// A run that is killed in mid-line leaves the next run's first line on the same one.
pub(super) fn ends_in_banner(line: &[u8]) -> bool {
    // Old builds put a commit's hash after the version.
    let tail = &line[line.len().saturating_sub(64)..];
    match tail.trim_ascii_end().last() {
        Some(b'}') => json_banner_start(line).is_some(),
        _ => memchr::memrchr(b':', tail).is_some_and(|colon| tail[..colon].ends_with(b" version")),
    }
}

/// A relayed line has a second header, which starts no entry.
fn follows_plugin_name(before: &[u8]) -> bool {
    let Some(name) = before.strip_suffix(b": ") else { return false };
    let name = &name[memchr::memrchr(b' ', name).map_or(0, |space| space + 1)..];
    name.starts_with(b"provider.") || name.starts_with(b"plugin.") || name.starts_with(b"terraform")
}
