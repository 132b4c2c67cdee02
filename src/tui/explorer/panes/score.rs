//! Precision and recall against a test set, charted as samples stream.

use std::path::PathBuf;
use std::sync::Arc;

use super::PaneState;
use crate::session::Score;
use crate::session::view::{Fetched, Scored, Source};
use crate::tui::explorer::Explorer;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{Row, span};
use crate::tui::widgets::{Panel, bar_rows};

/// The most steps that are scored for the chart.
const POINTS: usize = 24;

type Point<L, S> = (Source<L>, Arc<Score<S>>);

/// The files to score against, and the scores so far.
pub struct TestSet<L: Drawn> {
    files: Vec<PathBuf>,
    scores: Vec<Point<L, L::Sample>>,
}

impl<L: Drawn> TestSet<L> {
    pub fn new(files: Vec<PathBuf>) -> Self {
        Self {
            files,
            scores: Vec::new(),
        }
    }

    pub fn forget_scores(&mut self) {
        self.scores.clear();
    }

    fn score(&self, source: &Source<L>) -> Option<&Score<L::Sample>> {
        self.scores
            .iter()
            .find(|(scored, _)| scored == source)
            .map(|(_, score)| &**score)
    }
}

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_score(&mut self, panel: &mut Panel, _: &mut PaneState) {
        panel.title("Score");
        let (total, now) = (self.total(), self.grammar());
        let steps = (1..=POINTS).map(|point| (total * point).div_ceil(POINTS));
        let steps = steps.take_while(|&step| step <= self.clock.step);
        let mut sources: Vec<Source<L>> = steps.map(|step| self.timeline.grammar(step)).collect();
        let points = sources.len();
        sources.push(now);
        let Some(test) = &mut self.test_set else {
            return;
        };
        // One grammar at a time, oldest first, so that fast play cancels none.
        while let Some(source) = sources.iter().find(|source| test.score(source).is_none()) {
            let query = Scored {
                source: source.clone(),
                files: test.files.clone(),
            };
            match self.viewer.get_quietly(query) {
                Fetched::Ready(score) => test.scores.push((source.clone(), score)),
                Fetched::Failed(reason) => return panel.prose(&reason, theme::BAD),
                Fetched::Working(_) => break,
            }
        }
        test.scores.retain(|(scored, _)| sources.contains(scored));
        let scores: Vec<_> = sources
            .iter()
            .map_while(|source| test.score(source))
            .collect();
        let Some(latest) = scores.last() else {
            return panel.prose("…", theme::MUTED);
        };
        let (width, height) = (
            usize::from(panel.padded().width),
            usize::from(panel.inner.height),
        );
        let mut rows = Vec::new();
        for (at, name) in ["recall", "precision"].into_iter().enumerate() {
            let share = |score: &Score<L::Sample>| [score.recall, score.precision][at];
            // With members alone, nothing could count against precision.
            let is_known = name == "recall" || latest.generated || latest.rejected.total > 0;
            let Some(ratio) = share(latest).ratio().filter(|_| is_known) else {
                rows.push(span(format!("{name} unknown"), theme::MUTED).into());
                continue;
            };
            rows.push(Row::from(format!("{name} {ratio:.3}")));
            let charted = &scores[..points.min(scores.len())];
            let column = |x: usize| {
                charted
                    .get(x * POINTS / width)
                    .and_then(|score| share(score).ratio())
            };
            let shares: Vec<f64> = (0..width).map(|x| column(x).unwrap_or(0.0)).collect();
            let bars = bar_rows(&shares, (height / 2).saturating_sub(1));
            rows.extend(
                bars.into_iter()
                    .map(|bar| Row::from(span(bar, theme::ACCENT))),
            );
        }
        panel.rows(&rows);
        panel.footer("over all samples");
    }
}
