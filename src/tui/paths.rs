//! Paths as people type them.

use std::path::{Path, PathBuf};

/// A typed path, with `~` for the home folder since no shell has seen it.
pub fn expand(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}
