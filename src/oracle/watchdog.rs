//! Ends oracle programs after a SIGKILL, which leaves this program no chance to.
//!
//! A shell is told the live process groups whenever they change. Its input ends when this program
//! does, for whatever reason, and it then kills those that it was last told of.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::LazyLock;

use nix::unistd::Pid;

const SCRIPT: &str = "while read -r line; do live=$line; done; kill -s KILL -- $live";

/// `None` where there is no shell: this is a last resort, and oracles work without it.
static WATCHDOG: LazyLock<Option<ChildStdin>> = LazyLock::new(|| {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).current_dir("/");
    shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // A signal to this program's whole group must not reach it.
    shell.process_group(0).spawn().ok()?.stdin
});

/// Says which process groups are alive now.
pub(super) fn watch<'a>(groups: impl Iterator<Item = &'a Pid>) {
    if let Some(mut orders) = WATCHDOG.as_ref() {
        let line = itertools::join(groups.map(|group| format!("-{group}")), " ") + "\n";
        let _ = orders.write_all(line.as_bytes());
    }
}
