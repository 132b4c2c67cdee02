//! Asking for one line of text, and what is done with it.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Dialog, bottom};
use crate::formats::samples::{ReadOptions, read_str};
use crate::learn::Algorithm;
use crate::model::{Control, Error, Result};
use crate::oracle::Program;
use crate::session::view::Answerer;
use crate::session::{Change, OracleSpec};
use crate::tui::app::Input;
use crate::tui::explorer::Explorer;
use crate::tui::explorer::layout::{Pane, Tab};
use crate::tui::explorer::panes::TestSet;
use crate::tui::explorer::tabs::Why;
use crate::tui::figures::{Angle, Drawn};
use crate::tui::paths::expand;
use crate::tui::widgets::{Field, Keys, Panel};

/// What the text is for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Add,
    /// A new name for the nonterminal shown with this one.
    Rename(String),
    FindSample,
    FindComponent,
    FindRule,
    /// The first or the second piece of Why.
    Choose(usize),
    HandOver(Helper),
    TestSet,
    SaveSession,
}

/// Who may take the questions over.
#[derive(Clone, Copy, PartialEq)]
pub enum Helper {
    Grammar,
    Command,
    Stream,
}

impl Helper {
    /// What is typed to choose an oracle.
    fn of(spec: &OracleSpec) -> (Self, String) {
        let kind = match spec {
            OracleSpec::Command(_) => Self::Command,
            OracleSpec::Stream(_) => Self::Stream,
            OracleSpec::Grammar(..) | OracleSpec::Text { .. } => Self::Grammar,
        };
        (kind, spec.to_string())
    }
}

pub struct Prompt<S> {
    purpose: Purpose,
    field: Field,
    /// The last well-formed graph in the field.
    typed: Option<S>,
}

impl<S> Prompt<S> {
    pub fn keys(&self) -> Keys {
        match self.purpose {
            Purpose::Add => vec![("Enter", "add it"), ("Esc", "done")],
            Purpose::HandOver(_) => vec![
                ("Enter", "hand over"),
                ("Tab", "another kind of helper"),
                ("Esc", "back"),
            ],
            Purpose::SaveSession => vec![("Enter", "save there"), ("Esc", "go on unsaved")],
            _ => vec![("Enter", "done"), ("Esc", "back")],
        }
    }
}

impl<L: Drawn> Explorer<L> {
    pub(in crate::tui::explorer) fn ask_for(&mut self, purpose: Purpose, text: &str) {
        let field = Field::with(text);
        self.dialog = Some(Dialog::Prompt(Prompt {
            purpose,
            field,
            typed: None,
        }));
    }

    /// A lesson's teacher takes over at once; any other helper must be named.
    pub(in crate::tui::explorer) fn open_hand_over(&mut self) {
        match self
            .lesson
            .as_ref()
            .and_then(|lesson| lesson.teacher.clone())
        {
            Some(part) => self.hand_to(
                OracleSpec::Text {
                    name: part.name,
                    text: part.text.into(),
                },
                true,
            ),
            None => {
                let last = self.last_helper.as_ref();
                let (kind, text) = last.map_or((Helper::Grammar, String::new()), Helper::of);
                self.ask_for(Purpose::HandOver(kind), &text);
            }
        }
    }

    fn hand_to(&mut self, helper: OracleSpec, watched: bool) {
        if !self.timeline.asks() {
            self.choose_learner(Algorithm::Guided);
        }
        self.hand_over(Answerer::Untested(helper), watched);
    }

    /// The title, and a sentence of guidance.
    fn wording(&self, purpose: &Purpose) -> (String, Option<String>) {
        let (title, hint) = match purpose {
            Purpose::Add if L::IS_TEXT => {
                return ("Add a sample: type one, or paste many lines".into(), None);
            }
            Purpose::Add => (
                "Add a graph".into(),
                "Type edges, such as a -- b -- c -- a or a -> b [label=x]; or SMILES.",
            ),
            Purpose::Rename(name) => (
                format!("Rename {name}"),
                "A letter, then letters, digits and _.",
            ),
            Purpose::FindSample => (
                "Find a sample".into(),
                "Enter selects the next sample that holds this text.",
            ),
            Purpose::FindComponent => (
                "Find a component".into(),
                "Type its name, or one of its members.",
            ),
            Purpose::FindRule => (
                "Find rules".into(),
                "Only the rules that hold this text are shown.",
            ),
            Purpose::Choose(side) => (
                format!("The {} {}", ["first", "second"][*side], L::PIECE),
                "Type any piece of a sample.",
            ),
            Purpose::HandOver(Helper::Grammar) => (
                "Hand over to a grammar file".into(),
                "It is first checked against your answers.",
            ),
            Purpose::HandOver(Helper::Command) => (
                "Hand over to a command".into(),
                "It is run with each candidate's file as its last argument. Exit 0 is yes.",
            ),
            Purpose::HandOver(Helper::Stream) => (
                "Hand over to a stream".into(),
                "It is started once, reads JSON strings and prints yes or no.",
            ),
            Purpose::TestSet => (
                "Score against".into(),
                "A grammar file, or a file of members and one of non-members. Empty: stop.",
            ),
            Purpose::SaveSession => {
                let title = format!(
                    "Not saved: {}",
                    self.saving.failure.as_deref().unwrap_or_default()
                );
                (
                    title,
                    "Everything is still in memory. Type another file for this session.",
                )
            }
        };
        (title, Some(hint.into()))
    }

    pub(super) fn draw_prompt(
        &mut self,
        prompt: &mut Prompt<L::Sample>,
        buffer: &mut Buffer,
        body: Rect,
    ) -> Option<String> {
        let (title, mut hint) = self.wording(&prompt.purpose);
        if prompt.purpose == Purpose::Add && !L::IS_TEXT {
            let mut panel = Panel::new(buffer, bottom(body, 16), false);
            panel.inner.height = panel.inner.height.saturating_sub(2);
            panel.title("The graph");
            match L::typed(prompt.field.text()) {
                _ if prompt.field.text().is_empty() => prompt.typed = None,
                Ok(sample) => prompt.typed = Some(sample),
                Err(error) => hint = Some(error.to_string()),
            }
            if let Some(sample) = &prompt.typed {
                L::draw_whole(&mut panel, &mut self.figures, sample, &mut Angle::default());
            }
        }
        let mut panel = Panel::new(buffer, bottom(body, 3), true);
        panel.title(&title);
        prompt.field.draw(panel.buffer, panel.padded(), true);
        hint
    }

    pub(super) fn prompt_input(&mut self, mut prompt: Prompt<L::Sample>, input: &Input) {
        let mut result = Ok(true);
        match (input, &mut prompt.purpose) {
            (Input::Paste(text), Purpose::Add) if text.contains(['\n', '\r']) => {
                result = self.add_pasted(&format!("{}{text}", prompt.field.text()));
                if result.is_ok() {
                    prompt.field = Field::default();
                }
            }
            (Input::Paste(text), _) => prompt.field.paste(text),
            (Input::Key(key, _), purpose) => match (key.code, purpose) {
                (KeyCode::Esc, Purpose::FindRule) => return self.rules.filter.clear(),
                (KeyCode::Esc, _) => return,
                (KeyCode::Enter, _) => result = self.submit(&mut prompt),
                (KeyCode::Tab, Purpose::HandOver(helper)) => {
                    *helper = [Helper::Command, Helper::Stream, Helper::Grammar][*helper as usize];
                }
                _ => _ = prompt.field.key(*key),
            },
            _ => {}
        }
        if prompt.purpose == Purpose::FindRule {
            prompt.field.text().clone_into(&mut self.rules.filter);
        }
        let stays = result.unwrap_or_else(|error| {
            self.reply = Some(Err(error.to_string()));
            true
        });
        // A failed save may have opened a dialog of its own.
        if stays && self.dialog.is_none() {
            self.dialog = Some(Dialog::Prompt(prompt));
        }
    }

    fn add_pasted(&mut self, text: &str) -> Result<bool> {
        let options = ReadOptions {
            from: Some(L::FORMAT),
            ..ReadOptions::default()
        };
        let read = read_str("the pasted text", text, &options, &Control::default());
        let samples = match read.and_then(|read| read.require_readable().and(L::sample_set(read))) {
            Ok(set) => set.members,
            Err(error) => vec![L::typed(text).ok().filter(|_| !L::IS_TEXT).ok_or(error)?],
        };
        self.add_samples(samples);
        Ok(true)
    }

    /// Acts on the text, and says whether the prompt stays open.
    fn submit(&mut self, prompt: &mut Prompt<L::Sample>) -> Result<bool> {
        let text = prompt.field.text().to_owned();
        let trimmed = text.trim();
        match &prompt.purpose {
            Purpose::TestSet => {
                let words = shell_words::split(trimmed)
                    .map_err(|error| Error::Settings(error.to_string()))?;
                let files: Vec<_> = words.iter().map(|word| expand(word)).collect();
                self.test_set = (!files.is_empty()).then(|| TestSet::new(files));
                self.show(Tab::Learn, None);
            }
            _ if trimmed.is_empty() => {}
            Purpose::Add => {
                self.add_samples(vec![L::typed(&text)?]);
                prompt.field = Field::default();
                return Ok(true);
            }
            Purpose::Rename(shown) => {
                let generated = self.session.names().generated(shown).to_owned();
                return Ok(!self.change(Change::Name {
                    generated,
                    chosen: trimmed.to_owned(),
                }));
            }
            Purpose::FindSample => {
                if !self.find_sample(&text) {
                    return Err(Error::Settings(format!("No sample holds \"{text}\".")));
                }
                self.learn.sought = text;
            }
            Purpose::FindComponent => {
                self.say(format!("This is the component of \"{text}\". w shows why."));
                self.learn.wanted_component = Some(text);
            }
            Purpose::FindRule => self.show(Tab::Grammar, Some(Pane::Rules)),
            Purpose::Choose(side) => {
                let mut pair = self
                    .why
                    .pair
                    .clone()
                    .unwrap_or([text.clone(), text.clone()]);
                pair[*side] = text;
                self.why.subject = Why::Pair(pair);
            }
            &Purpose::HandOver(kind) => {
                // The same helper keeps its options, such as --oracle-stdin.
                let is_same = |last: &OracleSpec| Helper::of(last) == (kind, text.clone());
                let helper = match (self.last_helper.clone().filter(is_same), kind) {
                    (Some(last), _) => last,
                    (_, Helper::Grammar) => {
                        OracleSpec::Grammar(expand(trimmed), self.run.settings().tokens)
                    }
                    (_, Helper::Command) => OracleSpec::Command(Program::new(trimmed)?),
                    (_, Helper::Stream) => OracleSpec::Stream(Program::new(trimmed)?),
                };
                self.hand_to(helper, false);
            }
            Purpose::SaveSession => self.save_session_as(&expand(trimmed))?,
        }
        Ok(false)
    }
}
