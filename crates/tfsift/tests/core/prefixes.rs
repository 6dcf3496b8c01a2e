//! A prefix that tfsift has no wrapper for is learned from the log.

use tfsift::Log;
use tfsift::model::Outcome;

use crate::support::{assert_same, core_log, excerpt, meaning, open, plugin, text};

/// Each is given the line's number, and whether the line is console output.
const PREFIXES: [fn(usize, bool) -> String; 21] = [
    |n, _| format!("2027-01-02T19:38:47.{n:06}+00:00 ecs/terraform/0f1e2d3c4b5a "),
    |n, _| format!("\x1b_bk;t={}\x07", 1_798_918_727_000 + n),
    |_, is_console| format!("[19:38:47]{}:\t [Step 1/2] ", if is_console { ' ' } else { 'W' }),
    |_, _| "Step #1 - \"terraform apply\": ".into(),
    |n, _| format!("{} 19:38:47 runner terraform[1234]: ", if n < 90 { "Jan 31" } else { "Feb  1" }),
    |n, _| format!("TestNetwork/with_nat 2027-01-02T19:38:47Z logger.go:{}: ", 66 + n % 2),
    |n, _| format!("[19:38:{:02}] ", n % 60),
    |_, is_console| format!("[{}] ", if is_console { "stdout" } else { "stderr" }),
    |_, is_console| format!("[{}]", if is_console { "stdout" } else { "stderr" }),
    |_, is_console| format!("{}\t02-Jan-2027 19:38:47\t", if is_console { "build" } else { "error" }),
    |n, _| format!("[2027-01-02, 19:38:{:02} UTC] {{subprocess.py:93}} INFO - ", n % 60),
    |n, is_console| {
        format!("2027-01-02 19:38:47,{:03} {} runner: ", n % 1000, if is_console { "INFO" } else { "ERROR" })
    },
    |n, _| format!("19:38:47.{:03} INFO c.e.TerraformRunner - ", n % 1000),
    |n, _| format!("{:>6}\t", n + 1),
    |n, _| format!("logs/apply.log:{}:", n + 1),
    |n, _| format!("[{:>5}.{n:06}] cloud-init[812]: ", n / 50),
    |n, _| format!("#12 {}.{:03} ", n / 100, n % 1000),
    |_, _| "tf-runner-7d9c main ".into(),
    |_, _| "infra:deploy: ".into(),
    |n, _| format!("deploy: 2027/01/02 19:38:47.{n:06} main.go:17: out: "),
    |_, _| "基盤 │ ".into(),
];

fn prefixed(text: &str, prefix: impl Fn(usize, bool) -> String) -> String {
    let log = Log::from_text(text).unwrap();
    let is_console = |number: usize| log.entry_at_line(0, number as u64 + 1).unwrap().level.is_none();
    text.lines().enumerate().map(|(n, line)| format!("{}{line}\n", prefix(n, is_console(n)))).collect()
}

#[test]
fn each_prefix_changes_nothing() {
    for (name, text) in [("text", text("aws-access-denied")), ("JSON", excerpt("json-aws-denied"))] {
        let expected = meaning(&Log::from_text(text.clone()).unwrap());
        for prefix in PREFIXES {
            println!("{name} behind {:?}", prefix(0, false));
            let log = Log::from_text(prefixed(&text, prefix)).unwrap();
            assert_same(&meaning(&log), &expected);
            assert_eq!(log.notices(), [""; 0]);
        }
    }
}

#[test]
fn console_output_alone_shows_its_prefix() {
    let boxed = "x_db.a: Creating...\n╷\n│ Error: no room\n│\n│   with x_db.a,\n│   on db.tf line 4:\n╵\n";
    let plain = "\nError: no room\n\n  with x_db.a,\n  on db.tf line 4:\n";
    for console in [boxed, plain] {
        for prefix in PREFIXES {
            let log = Log::from_text(prefixed(console, prefix))
                .unwrap_or_else(|it| panic!("{}: {it}", prefix(0, true)));
            let [error] = &log.runs[0].errors[..] else { panic!("{}", prefix(0, true)) };
            assert_eq!(
                (&*error.summary, error.address.as_deref()),
                ("no room", Some("x_db.a")),
                "{}",
                prefix(0, true)
            );
        }
    }
}

#[test]
fn a_prefix_may_start_and_stop_within_a_file() {
    let [first, second, third] = ["state-locked", "aws-access-denied", "azure-read-after-write"].map(text);
    let saved = format!("{first}job: starting\n{}{third}", prefixed(&second, |_, _| "job: ".into()));
    assert_same(
        &meaning(&Log::from_text(saved).unwrap()),
        &meaning(&Log::from_text(first + &second + &third).unwrap()),
    );
}

#[test]
fn tests_that_ran_at_once_are_taken_apart() {
    let names = ["aws-access-denied", "azure-apply"];
    let texts = names
        .map(|name| prefixed(&text(name), |_, _| format!("Test_{name} 2027-01-02T19:38:47Z logger.go:66: ")));
    let mut lines = texts.each_ref().map(|text| text.split_inclusive('\n'));
    let mixed: String = (0..20_000).filter_map(|turn| lines[turn / 3 % 2].next()).collect();
    let log = Log::from_text(mixed).unwrap();
    let shape = |log: &Log, run: usize| {
        let run = &log.runs[run];
        let bodies: Vec<_> =
            run.exchanges.iter().map(|it| log.response(it).unwrap().map(|it| it.body)).collect();
        (run.outcome, run.errors.len(), bodies)
    };
    assert_eq!(log.runs.len(), 2);
    assert!(shape(&log, 0) == shape(&open(names[0]), 0) && shape(&log, 1) == shape(&open(names[1]), 0));
}

#[test]
fn a_log_that_a_script_or_a_body_quotes_teaches_no_prefix() {
    let quoted = "2024-05-01T10:00:00.000Z [ERROR] vertex \"x_db.b\" error: quoted";
    let script = format!("x_db.a (local-exec): {quoted}");
    let body = plugin(0, &format!("Response: \nHTTP/1.1 200 OK\n\n[\n  \"{quoted}\",\n  \"{quoted}\"\n]"));
    let log = Log::from_text(core_log("1.9.8", "apply", &[&script, &script]) + &body).unwrap();
    assert_eq!((log.entry_count, log.runs[0].errors.len(), log.notices().len()), (3, 0, 0));
}

#[test]
fn other_programs_errors_teach_no_prefix() {
    let text = "npm WARN old lockfile\nnpm ERR! Error: no such file\nnpm ERR! Error: giving up\n";
    assert!(Log::from_text(text).is_err());
}

#[test]
fn a_few_quoted_lines_among_others_get_a_notice() {
    let quoted =
        text("state-locked").lines().map(|line| format!("app=tf msg={line:?}\n")).collect::<String>();
    let log = Log::from_text("building\n".repeat(3000) + &quoted).unwrap();
    assert!(log.notices()[0].contains("quoted"));
}

#[test]
fn a_spinner_is_overwritten_as_on_a_terminal() {
    let (text, expected) = (text("aws-access-denied"), meaning(&open("aws-access-denied")));
    for spinner in ["\r- working\r\x1b[K", "⠋ working\x1b[2K\r", "\r|\r/\r-\r", "10%\r   \r"] {
        for prefix in ["", "2027-01-02T19:38:47.1234567Z ", "job: "] {
            let spin = |n, _| format!("{prefix}{}", if n % 3 == 1 { spinner } else { "" });
            println!("{:?}", spin(1, false));
            assert_same(&meaning(&Log::from_text(prefixed(&text, spin)).unwrap()), &expected);
        }
    }
}

#[test]
fn a_carriage_return_in_a_body_or_a_scripts_output_is_kept() {
    let log = Log::from_text(plugin(0, "Request: \nPUT /a HTTP/1.1\nHost: x.test\n\none\rtwo")).unwrap();
    assert_eq!(log.request(&log.runs[0].exchanges[0]).unwrap().unwrap().body, b"one\rtwo");
    let log =
        Log::from_text("x_db.a (local-exec): 10%\r\x1b[KApply complete! Resources: 1 added.\n").unwrap();
    assert_ne!(log.runs[0].outcome, Outcome::Succeeded);
}
