//! The text of Algorithm 2 with its current line and, zoomed, Algorithm 1 piece by piece.

use super::PaneState;
use crate::learn::Verdict;
use crate::model::wording::{grouped, listed};
use crate::session::view::{PieceStory, StoryView};
use crate::tui::explorer::Explorer;
use crate::tui::explorer::clock::Line;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

const ALGORITHM_2: [(Option<Line>, &str); 7] = [
    (None, "G ← empty language"),
    (None, "loop"),
    (Some(Line::Read), "  read next sample s"),
    (Some(Line::Test), "  if s ∉ L(G)"),
    (Some(Line::Graph), "    build graph SG"),
    (Some(Line::Grammar), "    build G from SG"),
    (Some(Line::Output), "  output G"),
];

fn marked(current: bool, text: String) -> Row {
    match current {
        true => span(format!("▶ {text}"), theme::KEY).into(),
        false => format!("  {text}").into(),
    }
}

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_algorithm(&mut self, panel: &mut Panel, _: &mut PaneState) {
        let batch = self.run.settings().batch;
        panel.title(if batch {
            "Algorithm 1 each step"
        } else {
            "Algorithm 2"
        });
        let line = self.clock.line(self.timeline.verdicts());
        let verdict = self.timeline.verdicts()[..self.clock.step].last();
        let outcome = match verdict.filter(|_| line >= Some(Line::Test)) {
            Some(Verdict::Rebuilt) => "true",
            Some(Verdict::Parsed) => "false",
            None => "",
        };
        let row = |(at, &(own, text)): (usize, &(Option<Line>, &str))| {
            let text = match own {
                Some(Line::Test) if batch => "  always".into(),
                Some(Line::Test) => format!("{text:<16}{outcome:>5}"),
                _ => text.into(),
            };
            marked(own == line && (at == 0 || own.is_some()), text)
        };
        let mut rows: Vec<Row> = ALGORITHM_2.iter().enumerate().map(row).collect();
        if self.zoomed && panel.focused {
            rows.push(Row::default());
            rows.extend(self.algorithm_1(line));
        }
        text::put_rows(panel.buffer, panel.inner, &rows);
    }

    /// The new pieces of the step shown, if it rebuilt.
    fn pieces_to_walk(&self) -> usize {
        let rebuilt = self.graph_change() == self.latest_rebuild();
        let change = self.following.change.as_ref().filter(|_| rebuilt);
        change.map_or(0, |change| change.new_pieces)
    }

    fn algorithm_1(&mut self, line: Option<Line>) -> Vec<Row> {
        let (piece, pieces) = (L::PIECE, self.pieces_to_walk());
        let (linking, writing) = (line == Some(Line::Graph), line == Some(Line::Grammar));
        let rule = match L::IS_TEXT {
            true => "for each split u = v w, add [u] → [v] [w]; for a token, [u] → u",
            false => "for each way to glue u from v and w, add [u] → [v] [w]; for an edge, [u] → u",
        };
        let mut rows = vec![
            span("  Algorithm 1", theme::STRONG).into(),
            marked(
                linking,
                format!("for each {piece} u, link u with every {piece} that shares a context"),
            ),
            marked(writing, rule.into()),
            Row::default(),
        ];
        if pieces == 0 || !(linking || writing) {
            let hint = "  Step with , and . into a rebuild, to walk through its new pieces.";
            rows.push(span(hint, theme::MUTED).into());
            return rows;
        }
        let nth = self.learn.walked.min(pieces - 1);
        let change = self.latest_rebuild();
        if let Some(story) = self.viewer.get(PieceStory { change, nth }).latest() {
            rows.push(Row::from(vec![
                span(
                    format!(
                        "  New {piece} {} of {}:  u = ",
                        grouped(nth + 1),
                        grouped(pieces)
                    ),
                    theme::PLAIN,
                ),
                span(story.text.clone(), theme::PIECE),
            ]));
            rows.extend(
                story_rows(&story, linking)
                    .into_iter()
                    .map(|row| format!("    {row}").into()),
            );
        }
        rows
    }

    /// Walks through the pieces of a line. False at either end, where the line itself steps.
    pub(super) fn walk(&mut self, forward: bool) -> bool {
        let line = self.clock.line(self.timeline.verdicts());
        let (walked, last) = (self.learn.walked, self.pieces_to_walk().saturating_sub(1));
        let within = match line {
            Some(line @ (Line::Graph | Line::Grammar))
                if walked != if forward { last } else { 0 } =>
            {
                line
            }
            _ => {
                self.learn.walked = if forward { 0 } else { last };
                return false;
            }
        };
        self.learn.walked = if forward { walked + 1 } else { walked - 1 };
        self.clock.stand_at(within);
        true
    }
}

fn story_rows(story: &StoryView, linking: bool) -> Vec<String> {
    if !linking {
        let heading = format!("[u] is {}, and gives:", story.name);
        return std::iter::once(heading)
            .chain(story.rules.iter().map(|rule| format!("  {rule}")))
            .collect();
    }
    let row = |(context, others): &(String, Vec<String>)| match others[..] {
        [] => format!("in \"{context}\": alone"),
        _ => format!("in \"{context}\": linked with {}", listed(others)),
    };
    story.contexts.iter().map(row).collect()
}
