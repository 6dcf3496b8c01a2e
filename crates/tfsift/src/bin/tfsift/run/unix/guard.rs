//! A small shell beside the command, one for each relay, with two jobs.
//!
//! It tells us who else got a signal. One sent to the whole job (Ctrl-C, `timeout`, a CI runner) has
//! reached the command already, and one sent to us alone has not, and a signal does not say which it is.
//!
//! And if we die, it relays in our place. Otherwise Terraform would die of SIGPIPE at its next line.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use super::relay::Relay;

/// Standard input and output are the relay's, and standard error is a socket to us. It names each signal
/// that it gets, and answers each line with an empty one. A signal makes `read` fail, as our death does.
const SCRIPT: &str = r#"
signals='INT TERM HUP QUIT USR1 USR2'
for signal in $signals; do trap "woken=1; echo SIG$signal >&2" "$signal"; done
trap '' PIPE
while :; do
  woken=
  if read -r _ <&2; then echo >&2; elif [ -z "$woken" ]; then break; fi
done
trap '' $signals
exec 2>/dev/null
command -p cat || command -p cat >/dev/null
[ -z "$LEFTOVERS" ] || command -p rm -rf -- "$LEFTOVERS"
"#;

/// Some senders, such as `timeout` and systemd, signal us first and the others after.
const GRACE: Duration = Duration::from_millis(200);

/// The guard may report two quick signals at once, while we come to the second only after a grace.
const SAME_BURST: Duration = Duration::from_millis(500);

const ANSWER_WITHIN: Duration = Duration::from_secs(5);

pub struct Guard {
    child: Child,
    socket: BufReader<UnixStream>,
    reported: HashMap<String, Instant>,
}

impl Guard {
    pub fn start(relay: &Relay, words: &[OsString], leftovers: Option<&Path>) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(ANSWER_WITHIN))?;
        let child = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            // Unused, but `pkill -f terraform` then finds the guard as it finds us and the command.
            .args(words)
            .env_clear()
            .env("LEFTOVERS", leftovers.unwrap_or(Path::new("")))
            .stdin(relay.from.try_clone()?)
            .stdout(relay.to.try_clone()?)
            .stderr(OwnedFd::from(theirs))
            .spawn()?;
        let mut guard = Self { child, socket: BufReader::new(ours), reported: HashMap::new() };
        // Its first answer shows that its traps are set. Until then, a Ctrl-C would kill it.
        guard.collect_reports();
        Ok(guard)
    }

    /// Whether the signal that we have just got reached the guard too. Unknown if it does not answer.
    pub fn also_got(&mut self, signal: i32) -> Option<bool> {
        thread::sleep(GRACE);
        let asked = Instant::now();
        self.collect_reports()?;
        Some(self.reported.get(&super::name(signal)).is_some_and(|at| asked.duration_since(*at) < SAME_BURST))
    }

    fn collect_reports(&mut self) -> Option<()> {
        // A shell runs its pending traps before its next command, so the reports come before the answer.
        self.socket.get_mut().write_all(b"\n").ok()?;
        loop {
            let line = (&mut self.socket).lines().next()?.ok()?;
            if line.is_empty() {
                return Some(());
            }
            self.reported.insert(line, Instant::now());
        }
    }

    pub fn dismiss(mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
