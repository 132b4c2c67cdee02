//! Saving the grammar in any notation, with a preview.

use std::io::ErrorKind;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::Dialog;
use crate::formats::grammars::Format;
use crate::model::Error;
use crate::model::wording::count;
use crate::session::view::{Export, ExportView, Fetched};
use crate::session::{Existing, save_file};
use crate::tui::action::Action;
use crate::tui::app::Input;
use crate::tui::explorer::Explorer;
use crate::tui::figures::Drawn;
use crate::tui::paths::expand;
use crate::tui::widgets::text::Row;
use crate::tui::widgets::{Cursor, Field, Panel};

#[derive(Default)]
pub struct ExportDialog {
    notation: Cursor,
    preview: Cursor,
    path: Field,
    /// Set once Enter has been pressed, until the text is ready.
    saving: Option<Existing>,
    /// Whether the user has been told that the file is there.
    warned: bool,
}

impl<L: Drawn> Explorer<L> {
    pub(in crate::tui::explorer) fn open_export(&mut self) {
        let stem = self.session.file_stem();
        self.dialog = Some(Dialog::Export(ExportDialog {
            path: Field::with(&format!("{stem}.{}", Self::extension(0))),
            ..ExportDialog::default()
        }));
    }

    /// The notations of the grammar, then the components, then the tree of what is being tried.
    fn exports(&self) -> Vec<(&'static str, Export<L>)> {
        let grammars = L::FORMATS
            .iter()
            .map(|&format| (format.name(), Export::Grammar(self.grammar(), format)));
        let components = (
            "components",
            Export::Components(self.timeline.graph(self.clock.step)),
        );
        let tree = self
            .tried()
            .map(|trial| ("parse tree", Export::Tree(trial)));
        grammars.chain([components]).chain(tree).collect()
    }

    fn extension(row: usize) -> &'static str {
        L::FORMATS.get(row).unwrap_or(&Format::Dot).extension()
    }

    pub(super) fn export_input(&mut self, mut dialog: ExportDialog, input: &Input) {
        let warned = std::mem::take(&mut dialog.warned);
        match input {
            Input::Paste(text) => dialog.path.paste(text),
            Input::Scroll(_, rows) => dialog.preview.shift(*rows),
            Input::Key(key, _) => match key.code {
                KeyCode::Esc => return,
                KeyCode::Enter => {
                    dialog.saving = Some(if warned {
                        Existing::Replace
                    } else {
                        Existing::Keep
                    })
                }
                KeyCode::PageUp => _ = dialog.preview.act(Action::PageUp),
                KeyCode::PageDown => _ = dialog.preview.act(Action::PageDown),
                KeyCode::Up | KeyCode::Down => {
                    let old = format!(".{}", Self::extension(dialog.notation.selected));
                    dialog
                        .notation
                        .shift(if key.code == KeyCode::Up { -1 } else { 1 });
                    if let Some(stem) = dialog.path.text().strip_suffix(&old) {
                        dialog.path = Field::with(&format!(
                            "{stem}.{}",
                            Self::extension(dialog.notation.selected)
                        ));
                    }
                }
                _ => _ = dialog.path.key(*key),
            },
            Input::Click(_) => {}
        }
        self.dialog = Some(Dialog::Export(dialog));
    }

    pub(super) fn draw_export(
        &mut self,
        dialog: &mut ExportDialog,
        buffer: &mut Buffer,
        body: Rect,
    ) {
        let [top, field] = Layout::vertical([Fill(1), Length(3)]).areas(body);
        let [left, right] = Layout::horizontal([Length(17), Fill(1)]).areas(top);
        let mut panel = Panel::new(buffer, left, false);
        panel.title("Notation");
        let exports = self.exports();
        panel.list(&mut dialog.notation, exports.len(), |row| {
            format!(" {}", exports[row].0).into()
        });
        let mut panel = Panel::new(buffer, field, true);
        panel.title("Save as");
        dialog.path.draw(panel.buffer, panel.padded(), true);
        let mut panel = Panel::new(buffer, right, false);
        panel.title("Preview");
        if let Some(view) = panel.explain(&self.exported(dialog)) {
            panel.footer(&count(view.lines, "line"));
            panel.end_with(&itertools::join(view.caveats.iter().take(2), "\n"));
            let rows: Vec<Row> = view
                .preview
                .iter()
                .map(|line| line.clone().into())
                .collect();
            panel.scroll(&mut dialog.preview, &rows);
        }
        self.caption = Some("All of these are of the step shown.".into());
    }

    fn exported(&mut self, dialog: &ExportDialog) -> Fetched<ExportView> {
        let (_, export) = self.exports().swap_remove(dialog.notation.selected);
        self.viewer.get(export)
    }

    /// Writes the file, if Enter was pressed and the text is ready. Says whether it tried.
    pub(in crate::tui::explorer) fn finish_export(&mut self) -> bool {
        let is_due = |dialog: &mut _| {
            matches!(
                dialog,
                Dialog::Export(ExportDialog {
                    saving: Some(_),
                    ..
                })
            )
        };
        let Some(Dialog::Export(mut dialog)) = self.dialog.take_if(is_due) else {
            return false;
        };
        let fetched = self.exported(&dialog);
        let due = dialog
            .saving
            .take_if(|_| !matches!(fetched, Fetched::Working(_)));
        if let Some((existing, view)) = due.zip(fetched.ready()) {
            let path = expand(dialog.path.text().trim());
            let name = path.display();
            self.reply = Some(match save_file(&path, view.text.as_bytes(), existing) {
                Ok(()) => {
                    self.say(format!("Saved {name}."));
                    return true;
                }
                Err(Error::Io { source, .. }) if source.kind() == ErrorKind::AlreadyExists => {
                    dialog.warned = true;
                    Err(format!("{name} exists. Enter again replaces it."))
                }
                Err(error) => Err(error.to_string()),
            });
        }
        self.dialog = Some(Dialog::Export(dialog));
        due.is_some()
    }
}
