//! Draws `Rich` text. It only ever makes text nodes, so nothing in a log can become markup.

use tfsift::text::words::printable;
use tfsift::view::{Action, Fragment, Reveal, Rich, Role, Tone};
use yew::prelude::*;

/// A browser would break a command at the hyphen of a flag. Code of this length fits on any line whole.
const LONGEST_UNBROKEN: usize = 30;

pub fn tone_class(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Plain => None,
        Tone::Muted => Some("muted"),
        Tone::Good => Some("good"),
        Tone::Caution => Some("warn"),
        Tone::Bad => Some("bad"),
    }
}

pub fn rich(text: &Rich, act: &Callback<Action>) -> Html {
    let mut writer = Writer::default();
    let runs = text.fragments().chunk_by(|one, next| one.action == next.action);
    runs.map(|run| match &run[0].action {
        Some(action) => link(&run[0], action.clone(), writer.write(run), act.clone()),
        None => writer.write(run),
    })
    .collect()
}

/// For text inside a button, which cannot hold others.
pub fn inert(text: &Rich) -> Html {
    Writer::default().write(text.fragments())
}

/// For a tooltip.
pub fn plain(text: &Rich) -> String {
    printable(&text.to_masked())
}

/// The page's own words, in which backticks mark code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 => html! { <code class={(part.len() <= LONGEST_UNBROKEN).then_some("unbroken")}>{ part }</code> },
        _ => part.into(),
    };
    text.split('`').enumerate().map(part).collect()
}

#[derive(Default)]
struct Writer {
    /// An earlier fragment of prose opened a backtick and did not close it.
    is_in_code: bool,
}

impl Writer {
    fn write(&mut self, fragments: &[Fragment]) -> Html {
        let mut nodes = Vec::new();
        for fragment in fragments {
            let text = printable(&fragment.text);
            let (class, text) = match fragment.role {
                Role::Prose => {
                    for (index, part) in text.split('`').enumerate() {
                        self.is_in_code ^= index > 0;
                        let class = match self.is_in_code {
                            true if part.len() <= LONGEST_UNBROKEN => "code unbroken",
                            true => "code",
                            false => "",
                        };
                        nodes.push(span(fragment, class, part.into()));
                    }
                    continue;
                }
                Role::Plain => ("", text),
                Role::Strong => ("strong", text),
                Role::Code => ("code", text),
                Role::Key => ("key", text),
                Role::Literal => ("literal", text),
                Role::Added => ("added", text),
                Role::Removed => ("removed", text),
                Role::Badge => ("badge", text),
                Role::Note => ("note", text),
                Role::Repeats => ("note", format!("×{text}")),
                Role::Hidden => ("secret", "hidden".into()),
                Role::Revealed => ("secret revealed", text),
                Role::Separator => ("muted", " · ".into()),
                Role::Omission => ("muted", "…".into()),
                Role::Inferred => ("", "~".into()),
            };
            nodes.push(span(fragment, class, text));
        }
        nodes.into_iter().collect()
    }
}

fn span(fragment: &Fragment, class: &'static str, text: String) -> Html {
    let class = classes!(class, tone_class(fragment.tone));
    let text = if fragment.is_match { html!(<mark>{ text }</mark>) } else { text.into() };
    if class.is_empty() { text } else { html!(<span {class}>{ text }</span>) }
}

fn link(first: &Fragment, action: Action, content: Html, act: Callback<Action>) -> Html {
    let (class, title) = match action {
        Action::Reveal(Reveal::Toggle(_)) if first.role == Role::Hidden => ("quiet", Some("Show this value")),
        Action::Reveal(_) => ("quiet", Some("Hide this value")),
        Action::FilterLog(_) if first.role == Role::Code => {
            ("quiet", Some("Show the entries with this value"))
        }
        Action::ShowInLog(_) if first.text.len() <= LONGEST_UNBROKEN => ("link unbroken", None),
        _ => ("link", None),
    };
    inline_button(class, title, content, act.reform(move |()| action.clone()))
}

/// A real button is a box, and would not wrap with the text around it.
pub fn inline_button(
    class: &'static str,
    title: Option<&'static str>,
    content: Html,
    press: Callback<()>,
) -> Html {
    let onclick = press.reform(|event: MouseEvent| event.stop_propagation());
    let onkeydown = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            event.stop_propagation();
            press.emit(());
        }
    };
    html! { <span role="button" tabindex="0" {class} {title} {onclick} {onkeydown}>{ content }</span> }
}
