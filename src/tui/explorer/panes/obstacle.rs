//! Why the learner cannot go on, and the one key that clears the way.

use ratatui::layout::{Constraint, Layout};

use super::PaneState;
use crate::session::Change;
use crate::session::view::{Answerer, Status};
use crate::tui::action::Action;
use crate::tui::explorer::Explorer;
use crate::tui::explorer::layout::Pane;
use crate::tui::figures::Drawn;

use crate::model::wording::{count, yes_or_no};
use crate::tui::widgets::text::Row;
use crate::tui::widgets::{Keys, Panel};

impl<L: Drawn> Explorer<L> {
    pub(in crate::tui::explorer) fn has_obstacle(&self) -> bool {
        matches!(
            self.timeline.status,
            Status::Refused(_) | Status::Contradicted(_) | Status::Disputed(_) | Status::Failed(_)
        )
    }

    pub(super) fn draw_obstacle(&mut self, panel: &mut Panel, state: &mut PaneState) {
        let (caption, choices, sample): (_, Vec<String>, _) = match &self.timeline.status {
            Status::Refused(refusals) => {
                panel.title(&format!(
                    "{} beyond the learner's limits",
                    count(refusals.len(), "sample")
                ));
                let samples = self.run.samples();
                let reasons = refusals
                    .iter()
                    .take(500)
                    .map(|(at, why)| format!("{}: {why}", samples.origin(*at).place()));
                self.caption = Some("Enter goes on without them; u brings them back.".into());
                return panel.scroll_prose(&mut state.cursor, &itertools::join(reasons, "\n"));
            }
            Status::Failed(error) => {
                panel.title("The learner has stopped");
                self.caption = Some("Every sample and answer is kept.".into());
                return panel.scroll_prose(&mut state.cursor, error);
            }
            Status::Contradicted(found) => {
                panel.title("These contradict each other: which stands?");
                let yes = format!("It is a member: it is {}", found.yes.describe(true));
                let no = format!("It is no member: it is {}", found.no.describe(false));
                (
                    "The other one is withdrawn; u brings it back.",
                    vec![yes, no],
                    Some(&found.sample),
                )
            }
            Status::Disputed(answers) => {
                panel.title(&format!(
                    "The helper disagrees with {} of yours",
                    count(answers.len(), "answer")
                ));

                let rows = answers.iter().map(|answer| {
                    format!(
                        "You said {}, it says {}: {}",
                        yes_or_no(answer.member),
                        yes_or_no(!answer.member),
                        L::brief(&answer.sample)
                    )
                });
                let sample = answers
                    .get(state.cursor.selected)
                    .map(|answer| &answer.sample);
                (
                    "Enter withdraws these answers and hands over. Esc keeps them.",
                    rows.collect(),
                    sample,
                )
            }
            _ => return,
        };
        let [list, drawing] = Layout::vertical([
            Constraint::Length(choices.len().min(6) as u16),
            Constraint::Fill(1),
        ])
        .areas(panel.inner);
        panel.inner = list;
        panel.list(&mut state.cursor, choices.len(), |row| {
            Row::from(format!(" {}", choices[row]))
        });
        panel.inner = drawing;
        if let Some(sample) = sample {
            L::draw_whole(panel, &mut self.figures, sample, &mut state.angle);
        }
        self.caption = Some(caption.into());
    }

    pub(in crate::tui::explorer) fn obstacle_keys(&self) -> Keys {
        match self.timeline.status {
            Status::Refused(_) => vec![
                ("Enter", "leave them out"),
                ("l", "settings"),
                ("↑↓", "scroll"),
                ("q", "quit"),
            ],
            Status::Failed(_) => vec![
                ("Enter", "try again"),
                ("l", "settings"),
                ("u", "undo"),
                ("h", "hand over"),
                ("q", "quit"),
            ],
            _ => vec![
                ("↑↓", "choose"),
                ("Enter", "go on"),
                ("u", "undo"),
                ("q", "quit"),
            ],
        }
    }

    pub(super) fn act_on_obstacle(&mut self, action: Action) -> bool {
        if action != Action::Enter {
            return false;
        }
        let chosen = self
            .panes
            .remove(&Pane::Obstacle)
            .unwrap_or_default()
            .cursor
            .selected;
        let changes = match &self.timeline.status {
            Status::Refused(refusals) => vec![Change::LeaveOut(
                refusals.iter().map(|(at, _)| *at).collect(),
            )],
            Status::Contradicted(found) => vec![found.settle(chosen == 0)],
            Status::Disputed(answers) => answers
                .iter()
                .map(|answer| Change::Retract(answer.sample.clone()))
                .collect(),
            _ => Vec::new(),
        };
        if let (Status::Disputed(_), Answerer::Untested(spec)) =
            (&self.timeline.status, &self.answerer)
        {
            self.answerer = Answerer::Trusted(spec.clone());
        }
        if changes.is_empty() {
            self.restart();
        }
        for change in changes {
            self.change(change);
        }
        true
    }
}
