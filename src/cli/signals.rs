//! What signals do to a command. The explorer, which has a terminal to restore, has its own.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::output::tell;
use crate::learn::Oracle;
use crate::model::{Error, Result};
use crate::oracle;
use crate::session::{Kind, OracleSpec};

static LAST_WORD: Mutex<Option<String>> = Mutex::new(None);

/// Sets what is said if a signal ends a run with an oracle.
pub fn leave_word(word: Option<String>) {
    *LAST_WORD.lock().unwrap_or_else(PoisonError::into_inner) = word;
}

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
            LAST_WORD
                .lock()
                .iter()
                .flat_map(|word| word.iter())
                .for_each(tell);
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
