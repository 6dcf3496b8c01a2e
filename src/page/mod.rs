//! The main thread: Yew components over one `State`. It never holds the log, only what is on screen.

mod app;
mod clipboard;
mod detail;
mod dialogs;
mod download;
mod events;
mod header;
mod link;
mod list;
mod query_box;
mod rich;
mod state;
mod views;
mod welcome;
mod widgets;
mod workspace;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// What `boot.js` provides.
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    fn sample(this: &Host) -> web_sys::File;

    #[wasm_bindgen(method, js_name = offlineCopy)]
    fn offline_copy(this: &Host) -> web_sys::Blob;

    #[wasm_bindgen(method, js_name = startWorker)]
    fn start_worker(this: &Host) -> web_sys::Worker;
}

pub fn run(root: web_sys::Element, host: Host) {
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { host }).render();
}
