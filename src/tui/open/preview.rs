//! How a file will be read: the counts, and its first samples as the learner will see them.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::formats::samples::{self, ReadOptions, Samples};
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
        mut settings: Settings,
        control: &Control,
    ) -> Result<Self> {
        let samples = samples::read(&[path], options, control)?;
        let unreadable = samples.unreadable().iter().take(SHOWN).map(|record| {
            let line = record
                .place
                .line
                .map_or(record.place.file.clone(), |line| format!("line {line}"));
            Row::from(span(format!("✗ {line}: {}", record.cause), theme::BAD))
        });
        let notes = samples
            .notes()
            .iter()
            .map(|note| Row::from(span(note, theme::ACCENT)));
        let mut rows: Vec<Row> = unreadable.chain(notes).collect();
        let mut graphs = Vec::new();
        let (counts, guess, texts): (_, _, Vec<String>) = match &samples {
            Samples::Strings(set) => {
                let chosen = settings.tokens.or(set.tokens);
                let tokens = *settings
                    .tokens
                    .insert(chosen.unwrap_or_else(|| Tokens::guess(&set.members)));
                let symbols: FxHashSet<&str> = set
                    .members
                    .iter()
                    .flat_map(|sample| tokens.split(sample))
                    .collect();
                let longest = set
                    .members
                    .iter()
                    .map(|sample| tokens.spans(sample).count())
                    .max();
                let guess = match (chosen, tokens) {
                    (Some(_), _) => "Tab changes how it is read.",
                    (_, Tokens::Words) => {
                        "Split by words, because the samples contain spaces. Tab to change it."
                    }
                    _ => "Split by characters, because no sample has a space. Tab to change it.",
                };
                let counts = format!(
                    "{} · longest {}",
                    count(symbols.len(), "symbol"),
                    grouped(longest.unwrap_or(0))
                );
                let texts = set
                    .members
                    .iter()
                    .take(SHOWN)
                    .map(|sample| tokens.split(sample).take(SHOWN).join("·"));
                (counts, guess, texts.collect())
            }
            Samples::Graphs(set) => {
                let most = set
                    .members
                    .iter()
                    .map(|graph| graph.edge_count())
                    .max()
                    .unwrap_or(0);
                graphs.extend(
                    set.members
                        .iter()
                        .take(SHOWN)
                        .map(|graph| (graph.clone(), false)),
                );
                (
                    format!("at most {}", count(most, "edge")),
                    "These are graphs. Tab changes how they are read.",
                    Vec::new(),
                )
            }
        };
        let (members, non_members) = match &samples {
            Samples::Strings(set) => (set.members.len(), set.negatives.len()),
            Samples::Graphs(set) => (set.members.len(), set.negatives.len()),
        };
        let numbered = |(at, text): (usize, String)| {
            Row::from(vec![
                span(format!("{:<3} ", at + 1), theme::MUTED),
                text.into(),
            ])
        };
        rows.extend(texts.into_iter().enumerate().map(numbered));
        let non_members = (non_members > 0).then(|| count(non_members, "non-member"));
        Ok(Self {
            counts: [Some(count(members, "sample")), non_members, Some(counts)]
                .into_iter()
                .flatten()
                .join(" · "),
            guess: match samples.unreadable().len() {
                0 => guess.into(),
                some => format!(
                    "{} cannot be read. Enter goes on without.",
                    count(some, "record")
                ),
            },
            samples,
            settings,
            rows,
            graphs,
        })
    }
}
