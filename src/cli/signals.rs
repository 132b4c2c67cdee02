//! What signals do to a command. The explorer, which has a terminal to restore, has its own.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::learn::Oracle;
use crate::model::{Error, Result};
use crate::oracle;
use crate::session::{Kind, OracleSpec};

/// Makes a write past `ulimit -f` fail like one to a full disk, where it would kill the program.
pub fn survive_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// Makes an oracle whose processes end when a signal ends this one.
pub fn start_oracle<L: Kind>(spec: &OracleSpec) -> Result<Box<dyn Oracle<L::Sample> + Send>> {
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    let mut signals = Signals::new(fatal.filter(|&signal| !is_ignored(signal)))
        .map_err(|why| Error::Oracle(format!("signals cannot be watched: {why}")))?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            oracle::end_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    spec.start::<L>()
}

/// Whether the program was told to ignore a signal, as `nohup` does. Only Linux says.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
