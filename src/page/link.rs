//! The page's end of the line to one worker.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use super::Host;
use super::state::Msg;
use crate::protocol::{self, Question, Reply, Request};

type OnAnswer = Box<dyn FnOnce(Result<Vec<u8>, String>)>;

#[derive(Clone)]
pub struct Link(Rc<Inner>);

struct Inner {
    worker: Worker,
    last_id: Cell<u32>,
    waiting: RefCell<BTreeMap<u32, OnAnswer>>,
    listeners: RefCell<Vec<EventListener>>,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Link {
    pub fn start(host: &Host, send: &Callback<Msg>) -> Self {
        let inner = Rc::new(Inner {
            worker: host.start_worker(),
            last_id: Cell::new(0),
            waiting: RefCell::default(),
            listeners: RefCell::default(),
        });
        let (link, on_reply, on_error) = (inner.clone(), send.clone(), send.clone());
        inner.listeners.replace(vec![
            EventListener::new(&inner.worker, "message", move |event| {
                match protocol::unpack(event.unchecked_ref::<MessageEvent>().data()) {
                    (Reply::Answer(id, answer), _) => {
                        let on_answer = link.waiting.borrow_mut().remove(&id);
                        on_answer.into_iter().zip([answer]).for_each(|(call, answer)| call(answer));
                    }
                    (Reply::Progress(progress), _) => on_reply.emit(Msg::Progress(progress)),
                    (Reply::Chunk(id), chunk) => on_reply.emit(Msg::Chunk(id, chunk.unchecked_into())),
                    (Reply::Crashed(cause), _) => on_reply.emit(Msg::Crashed(Some(cause))),
                }
            }),
            EventListener::new(&inner.worker, "error", move |_| on_error.emit(Msg::Crashed(None))),
        ]);
        Self(inner)
    }

    /// Ends the worker at once, whatever it is doing, and frees all its memory. No more answers come.
    pub fn close(&self) {
        self.0.worker.terminate();
        self.0.listeners.take();
        self.0.waiting.take();
    }

    pub fn ask<Q: Question>(
        &self,
        question: Q,
        then: impl FnOnce(Result<Q::Answer, String>) + 'static,
    ) -> u32 {
        self.ask_with(question, &JsValue::UNDEFINED, then)
    }

    /// Returns the question's id.
    pub fn ask_with<Q: Question>(
        &self,
        question: Q,
        attachment: &JsValue,
        then: impl FnOnce(Result<Q::Answer, String>) + 'static,
    ) -> u32 {
        self.post(
            question.into(),
            attachment,
            Box::new(|answer| then(answer.map(|it| protocol::decode(&it)))),
        )
    }

    /// The answer will be thrown away.
    pub fn forget(&self, id: u32) {
        self.0.waiting.borrow_mut().remove(&id);
    }

    fn post(&self, request: Request, attachment: &JsValue, then: OnAnswer) -> u32 {
        let id = self.0.last_id.get() + 1;
        self.0.last_id.set(id);
        self.0.waiting.borrow_mut().insert(id, then);
        self.0.worker.post_message(&protocol::pack(&(id, request), attachment)).expect("files can be cloned");
        id
    }
}
