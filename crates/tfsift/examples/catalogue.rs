//! Checks a catalogue folder as it is on disk, so that an edit needs no new build.

#[path = "../tests/catalogue/check.rs"]
mod check;
#[path = "../build/folder.rs"]
mod folder;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use tfsift::authoring;

const USAGE: &str = "\
usage: catalogue FOLDER check [FILTER]   test the entries whose file or id has FILTER in it
       catalogue FOLDER show FILTER      print the verdicts on their examples
       catalogue FOLDER try INPUT...     parse and judge files or texts, unmasked";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [path, command, rest @ ..] = arguments else { return Err(USAGE.into()) };
    let folder = folder::read(Path::new(path))?;
    authoring::replace_catalogue(&folder.catalogue_json(), &folder.codes_json())?;
    let filter = rest.first().map_or("", String::as_str);
    match command.as_str() {
        "check" => {
            let faults = check::faults(&folder, filter);
            if !faults.is_empty() {
                return Err(format!("{}\n{} faults", faults.join("\n"), faults.len()).into());
            }
            println!("{} entries hold", check::selected(&folder, filter).count());
        }
        "show" => {
            let examples = check::selected(&folder, filter).flat_map(|it| check::strings(it, "example"));
            for run in examples.filter_map(check::read) {
                let finding = &run.findings()[0];
                println!("[{}] {}", finding.entry.unwrap_or(finding.kind), check::verdict(finding));
            }
        }
        "try" => {
            for input in rest {
                judge(&std::fs::read_to_string(input).unwrap_or_else(|_| input.clone()));
            }
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn judge(text: &str) {
    let Some(run) = check::read(text) else { return println!("No error was read.\n") };
    for finding in run.findings() {
        println!("[{}] {}", finding.kind, check::verdict(finding));
        if let Some(&error) = finding.errors.first() {
            println!("  parsed: {}", authoring::parsed(&run, error));
            println!("  matches: {:?}", authoring::matches(&run, error));
        }
    }
    println!();
}
