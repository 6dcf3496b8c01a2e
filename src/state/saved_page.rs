//! "Save as page": the viewer with the redacted log inside, and opening such a page where it was left.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use tfsift::view::Item;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File};
use yew::Callback;

use super::download::{self, Destination};
use super::history::Step;
use super::workspace::Place;
use super::{Files, Host, Msg, Store, Tab};
use crate::worker::protocol::{self, ExportFiles, ExportedFile, Progress};

const NAME: &str = "terraform.redacted.html";

/// A saved page carries its own viewer, so no other build ever reads this.
#[derive(Serialize, Deserialize)]
struct SavedPlace {
    run: usize,
    tab: Tab,
    selection: Option<Item>,
}

/// `text` is the files, one after another. The filters are left behind, since one may hold a secret.
async fn make(host: &Host, text: &Blob, files: &[ExportedFile], place: Place) -> Result<Blob, JsValue> {
    let (parts, mut start) = (Array::new(), 0.0);
    for ExportedFile { name, bytes } in files {
        let part = text.slice_with_f64_and_f64(start, start + *bytes as f64)?;
        parts.push(&File::new_with_blob_sequence(&Array::of1(&part), name)?.into());
        start += *bytes as f64;
    }
    // The log that was compared with stays behind too.
    let tab = if place.tab == Tab::Changes { Tab::Overview } else { place.tab };
    let place = protocol::encode(&SavedPlace { run: place.run, tab, selection: place.selection });
    Ok(JsFuture::from(host.page_with(&parts, &Uint8Array::from(&place[..]))).await?.unchecked_into())
}

/// If this is a saved page, opens the files inside it, and returns the place at which it was saved.
pub fn open(host: &Host, send: &Callback<Msg>) -> Option<Place> {
    let SavedPlace { run, tab, selection } = protocol::decode(&host.saved_place()?);
    send.emit(Msg::Open(Files { is_saved: true, ..host.saved_files().into() }));
    Some(Place { run, tab, selection })
}

impl Store {
    pub(super) fn save_page(&mut self) {
        let Some(state) = self.state.as_ref().filter(|_| self.export.is_none()) else { return };
        let then = self.send.reform(Msg::FilesExported);
        let question = ExportFiles { choices: state.choices.clone() };
        let question = state.client.ask(question, move |files| then.emit(files));
        (self.export, self.progress) = (Some((question, Destination::in_memory(NAME))), Progress::default());
    }

    pub(super) fn files_exported(&mut self, files: Result<Vec<ExportedFile>, String>) {
        let (Some((_, destination)), Some(state)) = (self.export.take(), &self.state) else { return };
        let (host, place, toast) = (self.host.clone(), state.place, self.send.reform(Msg::Toast));
        let saved = async move {
            let page =
                make(&host, &destination.gathered(), &files?, place).await.map_err(download::not_saved)?;
            download::save(&page, NAME);
            Ok(format!("Saved {NAME}"))
        };
        spawn_local(async move { toast.emit(saved.await) });
    }

    pub(super) fn go_to_saved_place(&mut self) {
        let runs = self.state.as_ref().map_or(0, |state| state.summary.runs);
        if let Some(place) = self.saved_place.take().filter(|place| place.run < runs) {
            self.adjust(|state| state.restore(Step { place, ..state.step() }));
        }
    }
}
