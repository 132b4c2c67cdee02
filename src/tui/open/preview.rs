//! How a file will be read: the counts, and its first samples as the learner will see them.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::formats::samples::{self, ReadOptions, SampleSet, Samples};
use crate::graphs::Graph;
use crate::learn::Settings;
use crate::model::wording::{count, grouped};
use crate::model::{Control, Result};
use crate::strings::Tokens;
use crate::tui::theme;
use crate::tui::widgets::text::{Row, span};

const SHOWN: usize = 200;

pub struct Preview {
    pub samples: Samples,
    /// The settings, with the tokens that were guessed.
    pub settings: Settings,
    pub counts: String,
    /// The sentence that explains the guess.
    pub guess: String,
    pub rows: Vec<Row>,
    /// The first graphs, for a gallery.
    pub graphs: Vec<(Graph, bool)>,
}

impl Preview {
    pub fn of(
        path: &Path,
        options: &ReadOptions,
        settings: Settings,
        control: &Control,
    ) -> Result<Self> {
        let samples = samples::read(&[path], options, control)?;
        let mut preview = Self {
            rows: remarks(&samples),
            samples,
            settings,
            counts: String::new(),
            guess: String::new(),
            graphs: Vec::new(),
        };
        preview.describe();
        if let some @ 1.. = preview.samples.unreadable().len() {
            preview.guess = format!(
                "{} cannot be read. Enter goes on without.",
                count(some, "record")
            );
        }
        Ok(preview)
    }

    fn describe(&mut self) {
        match &self.samples {
            Samples::Strings(set) => {
                let chosen = self.settings.tokens.or(set.tokens);
                let tokens = chosen.unwrap_or_else(|| Tokens::guess(&set.members));
                self.settings.tokens = Some(tokens);
                self.counts = format!("{} · {}", sizes(set), lengths(&set.members, tokens));
                self.guess = about_tokens(tokens, chosen.is_some()).into();
                let first = (1..).zip(set.members.iter().take(SHOWN));
                self.rows.extend(first.map(|(number, sample)| {
                    let text = tokens.split(sample).take(SHOWN).join("·");
                    Row::from(vec![
                        span(format!("{number:<3} "), theme::MUTED),
                        text.into(),
                    ])
                }));
            }
            Samples::Graphs(set) => {
                let most = set.members.iter().map(Graph::edge_count).max().unwrap_or(0);
                self.counts = format!("{} · at most {}", sizes(set), count(most, "edge"));
                self.guess = "These are graphs. Tab changes how they are read.".into();
                let first = set.members.iter().take(SHOWN);
                self.graphs = first.map(|graph| (graph.clone(), false)).collect();
            }
        }
    }
}

/// The records that cannot be read, then the reader's notes.
fn remarks(samples: &Samples) -> Vec<Row> {
    let unreadable = samples.unreadable().iter().take(SHOWN).map(|record| {
        let place = match record.place.line {
            Some(line) => format!("line {line}"),
            None => record.place.file.clone(),
        };
        span(format!("✗ {place}: {}", record.cause), theme::BAD)
    });
    let notes = samples.notes().iter().map(|note| span(note, theme::ACCENT));
    unreadable.chain(notes).map(Row::from).collect()
}

fn sizes<S>(set: &SampleSet<S>) -> String {
    let members = count(set.members.len(), "sample");
    match set.negatives.len() {
        0 => members,
        some => format!("{members} · {}", count(some, "non-member")),
    }
}

fn lengths(samples: &[String], tokens: Tokens) -> String {
    let symbols: FxHashSet<&str> = samples.iter().flat_map(|it| tokens.split(it)).collect();
    let longest = samples.iter().map(|it| tokens.spans(it).count()).max();
    let longest = grouped(longest.unwrap_or(0));
    format!("{} · longest {longest}", count(symbols.len(), "symbol"))
}

fn about_tokens(tokens: Tokens, is_chosen: bool) -> &'static str {
    match tokens {
        _ if is_chosen => "Tab changes how it is read.",
        Tokens::Words => "Split by words, because the samples contain spaces. Tab to change it.",
        _ => "Split by characters, because no sample has a space. Tab to change it.",
    }
}
