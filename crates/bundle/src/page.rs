//! Fills in `index.html`, so that it needs no other file and its policy allows nothing else.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::Result;

/// `level` is zstd's, from 1 to 19.
pub fn single_file(level: i32) -> Result<String> {
    let styles = styles()?;
    let bindings = fs::read_to_string("target/bindings/tfsift_web.js")?;
    let boot = fs::read_to_string("src/js/boot.js")?;
    let wasm = fs::read("target/bindings/tfsift_web_bg.wasm")?;
    let sample = fs::read("assets/sample.log.zst")?;
    let trace = fs::read("assets/trace.log.zst")?;
    let policy = format!(
        "default-src 'none'; script-src {} {} 'wasm-unsafe-eval'; style-src {}; \
         style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; worker-src blob:",
        hash(&bindings),
        hash(&boot),
        hash(&styles),
    );
    let parts = [
        ("{{policy}}", policy),
        ("{{styles}}", styles),
        ("{{bindings}}", bindings),
        ("{{boot}}", boot),
        ("{{sample-size}}", zstd::decode_all(&sample[..])?.len().to_string()),
        ("{{sample}}", BASE64_STANDARD.encode(sample)),
        ("{{trace-size}}", zstd::decode_all(&trace[..])?.len().to_string()),
        ("{{trace}}", BASE64_STANDARD.encode(trace)),
        ("{{unpacker}}", BASE64_STANDARD.encode(fs::read("target/bindings/tfsift_unpack.wasm")?)),
        ("{{wasm-size}}", wasm.len().to_string()),
        ("{{wasm}}", BASE64_STANDARD.encode(zstd::bulk::compress(&wasm, level)?)),
    ];
    let template = fs::read_to_string("index.html")?;
    Ok(parts.iter().fold(template, |page, (name, text)| page.replacen(name, text, 1)))
}

/// The same page, allowed to start the one service worker.
pub fn hosted(single_file: &str, service_worker: &str) -> Result<String> {
    let (before, after) = single_file.split_once("worker-src blob:\"").ok_or("this page has no policy")?;
    Ok(format!("{before}worker-src blob: {service_worker}\" data-service-worker=\"{service_worker}\"{after}"))
}

/// In the order of their names, which puts `base.css` first.
fn styles() -> Result<String> {
    let mut paths = fs::read_dir("styles")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
