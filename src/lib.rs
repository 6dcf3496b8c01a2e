//! The tfsift page and its worker. Both run from this one wasm module, which `src/js/boot.js` starts.
//!
//! The `worker` owns the log and turns it into rows of masked text. The `page` draws the rows that it
//! asks for. They share only the `protocol`.

mod page;
mod protocol;
mod worker;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn run_page(root: web_sys::Element, host: page::Host) {
    page::run(root, host);
}

#[wasm_bindgen]
pub fn run_worker(rehearsals: Vec<web_sys::File>) {
    worker::run(rehearsals);
}
