//! Draws styled text. It only ever makes text nodes, so nothing in a log can become markup.

use yew::prelude::*;

use crate::protocol::{Action, Look, Piece, Reveal, Tone};

pub fn tone_class(tone: Tone) -> Option<&'static str> {
    [None, Some("muted"), Some("good"), Some("warn"), Some("bad")][tone as usize]
}

fn look_class(look: Look) -> Option<&'static str> {
    Some(match look {
        Look::Plain => return None,
        Look::Strong => "strong",
        Look::Code => "code",
        Look::Key => "key",
        Look::Literal => "literal",
        Look::Badge => "badge",
        Look::Note => "note",
        Look::Hidden => "secret",
        Look::Revealed => "secret revealed",
        Look::Added => "added",
        Look::Removed => "removed",
    })
}

pub fn rich(pieces: &[Piece], act: &Callback<Action>) -> Html {
    let runs = pieces.chunk_by(|one, next| one.action == next.action);
    runs.map(|run| run[0].action.clone().map_or_else(|| inert(run), |action| link(run, action, act.clone())))
        .collect()
}

/// For text inside a button, which cannot hold others.
pub fn inert(pieces: &[Piece]) -> Html {
    pieces.iter().map(piece).collect()
}

pub fn plain(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

/// The product's own words, in which backticks mark code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{ part }</code> }
        } else {
            part.into()
        }
    };
    text.split('`').enumerate().map(part).collect()
}

fn piece(piece: &Piece) -> Html {
    let class = classes!(look_class(piece.look), tone_class(piece.tone));
    let text = if piece.is_match {
        html! { <mark>{ &piece.text }</mark> }
    } else {
        piece.text.as_str().into()
    };
    if class.is_empty() {
        text
    } else {
        html! { <span {class}>{ text }</span> }
    }
}

fn link(pieces: &[Piece], action: Action, act: Callback<Action>) -> Html {
    let piece = &pieces[0];
    let (kind, title) = match action {
        Action::Reveal(Reveal::Toggle(_)) if piece.look == Look::Hidden => ("quiet", Some("Show this value")),
        Action::Reveal(_) => ("quiet", Some("Hide this value")),
        Action::FilterLog(_) if piece.look == Look::Code => {
            ("quiet", Some("Show the entries with this value"))
        }
        _ => ("link", None),
    };
    let run = Callback::from(move |event: Event| {
        event.stop_propagation();
        act.emit(action.clone());
    });
    let onclick = run.reform(|event: MouseEvent| event.into());
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            run.emit(event.into());
        }
    });
    // A real button is a box, and would not wrap with the text around it.
    html! { <span role="button" tabindex="0" class={kind} {title} {onclick} {onkeydown}>{ inert(pieces) }</span> }
}
