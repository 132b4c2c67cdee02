//! Samples and answers under scrutiny: those behind a rule, or the answers most likely to be wrong.

use std::sync::Arc;

use super::PaneState;
use super::question::verdict;
use crate::learn::Algorithm;
use crate::model::{Answer, Source};
use crate::session::view::{Behind, Snapshot, Suspects};
use crate::tui::explorer::tabs::Why;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{Row, span};

/// A row of the list: what it is, and a sentence about it.
type Item<S> = (Row, Selected<S>, String);

impl<L: Drawn> Explorer<L> {
    /// The session as it stands, which changes with each answer.
    fn snapshot(&mut self) -> Snapshot<L> {
        let answers = self.session.answers().len();
        let current = self
            .why
            .snapshot
            .take()
            .filter(|old| old.0.answers().len() == answers);
        let current = current.unwrap_or_else(|| Snapshot(Arc::new(self.session.run())));
        self.why.snapshot.insert(current).clone()
    }

    /// Whether one answer makes the grammar so much larger that the user should be told unasked.
    pub(in crate::tui::explorer) fn has_glaring_answer(&mut self) -> bool {
        let fallible = self
            .session
            .answers()
            .iter()
            .any(|answer| answer.by == Source::Person);
        if !fallible || self.run.algorithm() != Algorithm::Guided {
            return false;
        }
        let query = Suspects(self.snapshot());
        let suspects = self.viewer.get_quietly(query).ready();
        suspects.is_some_and(|suspects| suspects.first().is_some_and(|first| first.glaring))
    }

    pub(super) fn draw_evidence(&mut self, panel: &mut Panel, state: &mut PaneState) {
        self.specimen = None;
        let Some(items) = self.evidence(panel) else {
            return;
        };
        panel.list(&mut state.cursor, items.len(), |row| items[row].0.clone());
        let Some((_, selected, sentence)) = items.into_iter().nth(state.cursor.selected) else {
            return panel.prose("There are none.", theme::MUTED);
        };
        self.specimen = match &selected {
            Selected::Sample(index) => Some(self.session.samples().sample(*index).clone()),
            Selected::Answer(sample) => Some(sample.clone()),
            _ => None,
        };
        (self.selected, self.caption) = (selected, Some(sentence));
    }

    fn evidence(&mut self, panel: &mut Panel) -> Option<Vec<Item<L::Sample>>> {
        let snapshot = self.snapshot();
        let answer = |answer: &Answer<L::Sample>, sentence: String| {
            let row = Row::from(vec![
                verdict(answer),
                format!("  {}", L::label(&answer.sample)).into(),
            ]);
            (row, Selected::Answer(answer.sample.clone()), sentence)
        };
        let Why::Rule(grammar, rule) = self.why.subject.clone() else {
            panel.title("Your answers, most doubtful first");
            let suspects = self.fetch(panel, Suspects(snapshot))?;
            return Some(
                suspects
                    .iter()
                    .map(|suspect| answer(&suspect.answer, suspect.reason.clone()))
                    .collect(),
            );
        };
        panel.title("Behind the rule");
        let view = self.fetch(
            panel,
            Behind {
                snapshot,
                grammar,
                rule,
            },
        )?;
        let (text, grounds) = &*view;
        panel.footer(text);
        let samples = grounds.samples.iter().map(|&index| {
            let number = span(format!(" {:>3}", self.number_of(index)), theme::MUTED);
            let row = Row::from(vec![
                number,
                format!("  {}", L::label(self.session.samples().sample(index))).into(),
            ]);
            (
                row,
                Selected::Sample(index),
                "This sample's derivation uses the rule.".into(),
            )
        });
        let answers = grounds.answers.iter().map(|given| match given.member {
            true => answer(
                given,
                "This yes has a derivation that uses the rule.".into(),
            ),
            false => answer(given, "This no keeps the rule from being wider.".into()),
        });
        Some(samples.chain(answers).collect())
    }

    pub(super) fn draw_specimen(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title(&format!("The {}", L::NOUN));
        if let Some(sample) = &self.specimen {
            L::draw_whole(panel, &mut self.figures, sample, &mut state.angle);
        }
    }
}
