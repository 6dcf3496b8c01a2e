//! The times above the lanes.

use tfsift::Millis;
use tfsift::text::words;
use tfsift::view::timeline::Zoom;
use yew::prelude::*;

pub fn ticks(zoom: Zoom, duration: Millis) -> Html {
    const MOST_TICKS: f64 = 7.0;
    const STEPS: [Millis; 22] = [
        1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 30_000, 60_000, 120_000,
        300_000, 600_000, 900_000, 1_800_000, 3_600_000,
    ];
    let (from, width) = (zoom.from * duration as f64, (zoom.to - zoom.from) * duration as f64);
    let least = (width / MOST_TICKS).ceil() as Millis;
    let step = STEPS.into_iter().find(|&step| step >= least).unwrap_or((least / 3_600_000 + 1) * 3_600_000);
    let label = |time: Millis| match step {
        ..1000 if time >= 1000 => format!("{:.*} s", if step < 100 { 3 } else { 1 }, time as f64 / 1000.0),
        _ if time == 0 => "0".into(),
        _ if time < 60_000 && step >= 1000 => format!("{} s", time / 1000),
        _ => words::duration(time).trim_end_matches(" 0 s").trim_end_matches(" 0 m").into(),
    };
    let times = ((from / step as f64).ceil() as Millis..).map(|index| index * step);
    let tick = |time| html! { <span style={format!("left:{:.3}%", (time as f64 - from) / width * 100.0)}>{ label(time) }</span> };
    times.take_while(|&time| (time as f64) < from + width).map(tick).collect()
}
