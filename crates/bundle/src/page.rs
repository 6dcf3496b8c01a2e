//! Fills in `index.html`, so that it needs no other file and its policy allows nothing else.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use libdeflater::{CompressionLvl, Compressor};
use sha2::{Digest, Sha256};

use crate::Result;

/// `staging` holds what Trunk built. The bindings and the wasm move from there into the page.
pub fn single_file(staging: &Path) -> Result<String> {
    let styles = styles()?;
    let bindings = String::from_utf8(take(&staging.join("tfsift-web.js"))?)?;
    let wasm = take(&staging.join("tfsift-web_bg.wasm"))?;
    let boot = fs::read_to_string("src/js/boot.js")?;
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
        ("{{sample}}", embedded_log("sample")?),
        ("{{slow}}", embedded_log("slow")?),
        ("{{warm-up}}", embedded_log("warm-up")?),
        ("{{wasm}}", embedded(&wasm)?),
    ];
    let template = fs::read_to_string(staging.join("index.html"))?;
    Ok(parts.iter().fold(template, |page, (name, text)| page.replacen(name, text, 1)))
}

/// The same page, allowed to start the one service worker.
pub fn hosted(single_file: &str, service_worker: &str) -> Result<String> {
    let (before, after) = single_file.split_once("worker-src blob:\"").ok_or("this page has no policy")?;
    Ok(format!("{before}worker-src blob: {service_worker}\" data-service-worker=\"{service_worker}\"{after}"))
}

fn take(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    fs::remove_file(path)?;
    Ok(bytes)
}

fn embedded_log(name: &str) -> Result<String> {
    embedded(&zstd::decode_all(fs::File::open(format!("assets/{name}.log.zst"))?)?)
}

/// As gzip, which every browser can unpack by itself. libdeflate makes it 4% smaller than zlib does.
fn embedded(bytes: &[u8]) -> Result<String> {
    let is_release = std::env::var("TRUNK_PROFILE")? == "release";
    let mut packer =
        Compressor::new(if is_release { CompressionLvl::best() } else { CompressionLvl::fastest() });
    let mut gzip = vec![0; packer.gzip_compress_bound(bytes.len())];
    let size = packer.gzip_compress(bytes, &mut gzip)?;
    Ok(BASE64_STANDARD.encode(&gzip[..size]))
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
