//! The commands that capture a log, on the empty page and in Help.

use yew::prelude::*;

use super::controls::styled_button;
use crate::state::{Msg, clipboard};

const CAPTURE: [(&str, &str); 2] = [
    ("bash, zsh", "TF_LOG=DEBUG TF_LOG_PATH=terraform.log \\\n  terraform apply 2>&1 | tee -i console.txt"),
    (
        "PowerShell",
        "$env:TF_LOG=\"DEBUG\"; $env:TF_LOG_PATH=\"terraform.log\"\n\
         terraform apply 2>&1 | Tee-Object console.txt",
    ),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub send: Callback<Msg>,
}

#[component]
pub fn CaptureCommands(Props { send }: &Props) -> Html {
    let copy = |text: &'static str| {
        let send = send.clone();
        Callback::from(move |_| clipboard::write(text, send.clone()))
    };
    html! {
        <>
            <div class="capture">
                for (shell, command) in CAPTURE {
                    <div>
                        <div class="block-head">
                            <h4>{ shell }</h4>
                            { styled_button("link", "Copy", copy(command)) }
                        </div>
                        <pre>{ command }</pre>
                    </div>
                }
            </div>
            <p class="muted">
                { "Drop both files together: the log has the traffic, and the console has the full errors. " }
                { "With the command line, " }<code class="unbroken">{ "tfsift run -- terraform apply" }</code>
                { " keeps both, and the exit code, in one file." }
            </p>
        </>
    }
}
