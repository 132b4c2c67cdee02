//! Finding a file by typing: a field, and the entries of the typed folder that match.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use crate::tui::paths::expand;
use crate::tui::widgets::{Cursor, Field, Panel};

/// The entry that stands for the folder itself.
const WHOLE: &str = "./";

#[derive(Default)]
pub struct Finder {
    pub field: Field,
    pub cursor: Cursor,
    /// The typed folder, with its entries.
    folder: Option<(String, Vec<String>)>,
    matches: Vec<String>,
}

impl Finder {
    /// Lists what matches the typed text: names that begin with it first.
    pub fn search(&mut self) {
        let (folder, start) = split(self.field.text());
        let known = self.folder.take().filter(|(known, _)| known == folder);
        let listed = known.unwrap_or_else(|| (folder.to_owned(), entries(folder)));
        let wanted = start.to_lowercase();
        let shown = |name: &&String| {
            name.to_lowercase().contains(&wanted)
                && (!name.starts_with('.') || wanted.starts_with('.'))
        };
        self.matches = listed.1.iter().filter(shown).cloned().collect();
        self.matches
            .sort_by_key(|name| (name != start, !name.to_lowercase().starts_with(&wanted)));
        if start.is_empty() {
            self.matches.extend([WHOLE.into(), "../".into()]);
        }
        (self.folder, self.cursor) = (Some(listed), Cursor::default());
    }

    pub fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// What is selected, unless it is a folder to go into.
    pub fn path(&self) -> Option<PathBuf> {
        let (typed, is_door) = self.selected()?;
        (!is_door).then(|| expand(&typed))
    }

    /// Goes into the selected folder. False if something else is selected.
    pub fn descend(&mut self) -> bool {
        let Some((typed, true)) = self.selected() else {
            return false;
        };
        self.field = Field::with(&typed);
        self.search();
        true
    }

    pub fn draw_matches(&mut self, panel: &mut Panel) {
        panel.title("Files");
        let row = |row: usize| match self.matches[row].as_str() {
            WHOLE => " ./ (one sample a file)".into(),
            name => format!(" {name}").into(),
        };
        panel.list(&mut self.cursor, self.matches.len(), row);
    }

    /// The selected path as it would be typed, and whether it is a folder to go into.
    fn selected(&self) -> Option<(String, bool)> {
        let name = self.matches.get(self.cursor.selected)?;
        let typed = format!("{}{name}", split(self.field.text()).0);
        Some((typed, name.ends_with('/') && name != WHOLE))
    }
}

/// The folder part of a typed path, and the start of a name in it.
fn split(typed: &str) -> (&str, &str) {
    typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1))
}

/// The entries of a typed folder, sorted; folders end in `/`.
fn entries(folder: &str) -> Vec<String> {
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
