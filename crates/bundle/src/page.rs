//! Fills in `index.html`, so that it needs no other file and its policy allows nothing else.

use std::fs;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::Result;

pub fn build(service_worker: Option<&str>) -> Result<String> {
    let styles = styles()?;
    let bindings = fs::read_to_string("target/bindings/tfsift_web.js")?;
    let boot = fs::read_to_string("src/js/boot.js")?;
    let policy = |workers: &str| {
        format!(
            "default-src 'none'; script-src {} {} 'wasm-unsafe-eval'; style-src {}; \
             style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; \
             worker-src {workers}",
            hash(&bindings),
            hash(&boot),
            hash(&styles),
        )
    };
    let workers = service_worker.map_or("blob:".into(), |url| format!("blob: {url}"));
    let parts = [
        ("{{policy}}", policy(&workers)),
        ("{{strict-policy}}", policy("blob:")),
        ("{{service-worker}}", service_worker.unwrap_or_default().into()),
        ("{{styles}}", styles),
        ("{{bindings}}", bindings),
        ("{{boot}}", boot),
        ("{{sample}}", BASE64_STANDARD.encode(fs::read("assets/sample.log.gz")?)),
        ("{{wasm}}", BASE64_STANDARD.encode(gzip(&fs::read("target/bindings/tfsift_web_bg.wasm")?)?)),
    ];
    let template = fs::read_to_string("index.html")?;
    Ok(parts.iter().fold(template, |page, (name, text)| page.replacen(name, text, 1)))
}

/// No rule depends on the order of the files, which are sorted only to make builds repeatable.
fn styles() -> Result<String> {
    let mut paths = fs::read_dir("styles")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(8));
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
