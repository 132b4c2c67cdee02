//! Paths as people type them.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// A typed path, with `~` for the home folder since no shell has seen it.
pub fn expand(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// The folder part of a typed path, and the start of a name in it.
pub fn split(typed: &str) -> (&str, &str) {
    typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1))
}

/// The entries of a typed folder, sorted; folders end in `/`.
pub fn entries(folder: &str) -> Vec<String> {
    let path = if folder.is_empty() {
        ".".into()
    } else {
        expand(folder)
    };
    let names = fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| {
            let slash = if entry.path().is_dir() { "/" } else { "" };
            format!("{}{slash}", entry.file_name().to_string_lossy())
        });
    names
        .sorted_by_cached_key(|name| name.to_lowercase())
        .collect()
}
