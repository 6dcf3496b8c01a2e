//! One log as real programs wrote it out again. `tests/forms/README.md` has the commands.

use std::fs;
use std::path::PathBuf;

use tfsift::Log;

use crate::support::{assert_same, meaning, path};

fn folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "forms"].iter().collect()
}

#[test]
fn each_programs_output_reads_as_the_log_itself() {
    let read = |path: PathBuf| meaning(&Log::from_text(fs::read(path).unwrap()).unwrap());
    let expected = read(folder().join("plain.zst"));
    let files: Vec<_> = fs::read_dir(folder()).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() > 20);
    for file in files.into_iter().filter(|file| !file.ends_with("README.md")) {
        println!("{}", file.display());
        assert_same(&read(file), &expected);
    }
}

#[test]
fn a_container_runtime_may_split_a_line_anywhere() {
    let plain = Log::from_text(fs::read(folder().join("plain.zst")).unwrap()).unwrap();
    let text = plain.read(0, 0..plain.sources[0].size).unwrap();
    let mut split = Vec::new();
    for (number, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let (start, end) = line.split_at(number * 7 % line.len());
        for (mark, part) in [("stderr P ", start), ("\n", b""), ("stderr F ", end)] {
            let time = if mark == "\n" { "" } else { "2024-05-01T10:00:00.123456789Z " };
            split.extend([time.as_bytes(), mark.as_bytes(), part].concat());
        }
    }
    assert_same(&meaning(&Log::from_text(split).unwrap()), &meaning(&plain));
}

#[test]
fn a_zstd_file_that_is_cut_short_is_read_to_its_last_whole_block() {
    let packed = fs::read(path("azure-apply")).unwrap();
    let log = Log::from_text(&packed[..packed.len() - 100]).unwrap();
    assert!(log.sources[0].size > 500_000 && log.notices()[0].contains("cut short"));
}

#[test]
fn lines_that_are_newest_first_get_a_notice() {
    let notices = |name: &str| Log::from_text(fs::read(folder().join(name)).unwrap()).unwrap().notices();
    assert!(notices("logcli.zst")[0].contains("newest first"));
    assert!(notices("plain.zst").is_empty());
}
