//! The words around the panes: the position, what just happened, the keys that work now, and help.

use ratatui::style::Style;

use super::clock::Line;
use super::layout::{Pane, Tab};
use super::panes::Why;
use super::{Explorer, NOTICEABLE};
use crate::learn::Verdict;
use crate::model::Source;
use crate::session::view::{Answerer, ChangeView, Status};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{self, count, grouped, listed};
use crate::tui::widgets::{Keys, progress_text};

/// What is wrong with the substitution graph as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    Collapsed,
    BarelyMerged,
}

impl<L: Drawn> Explorer<L> {
    pub(super) fn alarm(&self) -> Option<Alarm> {
        let change = self
            .topics
            .change
            .as_ref()
            .filter(|_| !self.timeline.asks())?;
        match (
            change.has_collapsed(),
            change.has_barely_merged(self.clock.step),
        ) {
            (true, _) => Some(Alarm::Collapsed),
            (_, true) => Some(Alarm::BarelyMerged),
            _ => None,
        }
    }

    pub(super) fn position_text(&self) -> String {
        let (step, total) = (self.clock.step, self.total());
        let state = match &self.timeline.status {
            _ if self.saving.failure.is_some() => "NOT SAVED".into(),
            _ if self.has_obstacle() => "stopped".into(),
            Status::Asking(_) | Status::Watching(_) => "asking".into(),
            Status::Stopped => "stopped".into(),
            _ if self.clock.is_playing() => self.clock.speed_text(),
            _ if self.is_learning() => "learning".into(),
            _ if step == total => "done".into(),
            _ => "paused".into(),
        };
        let shown = step.checked_sub(1).map_or(0, |read| self.number_at(read));
        let rows = self.session.samples().len();
        let noun = if rows < 100 { "sample " } else { "" };
        format!("{noun}{}/{} · {state}", grouped(shown), grouped(rows))
    }

    /// Narration is cut to one row, so that the panes do not jump; replies and errors are whole.
    pub(super) fn sentence(&mut self, width: usize) -> (String, Style) {
        match self.reply.clone() {
            Some(Ok(reply)) => return (reply, theme::ACCENT),
            Some(Err(error)) => return (error, theme::BAD),
            None => {}
        }
        let learning = self.is_learning() && self.clock.waiting_since.elapsed() > NOTICEABLE;
        let viewing = self
            .viewer
            .awaited()
            .filter(|(_, since)| since.elapsed() > NOTICEABLE);
        let progress = match viewing {
            _ if learning && !self.clock.is_playing() => Some(self.timeline.progress()),
            viewing => viewing.map(|(progress, _)| progress),
        };
        let sentence = match progress {
            Some(progress) => format!("{}  Esc stops it.", progress_text(progress)),
            None => self.narrate(width),
        };
        (text::clip(&sentence, width), theme::PLAIN)
    }

    fn narrate(&mut self, width: usize) -> String {
        if let Some(sentence) = self.topics.caption.take() {
            return sentence;
        }
        let at_end = self.clock.step == self.total();
        match (&self.timeline.status, self.alarm()) {
            _ if self.total() == 0 => "There are no samples yet. Press a to type some.".into(),
            (Status::Stopped, _) => "The learner is stopped. Space starts it again.".into(),
            (Status::Asking(_), _) if self.question().is_none() || self.tab != Tab::Learn => {
                "A question is waiting. Press 1, then End, to see it.".into()
            }
            (Status::Asking(_) | Status::Watching(_), _) => self.last_answer(),
            (Status::Learning, _) if self.question().is_some() => self.last_answer(),
            (Status::Done, _) if at_end && self.timeline.asks() => self.conclusion(),
            (_, Some(Alarm::Collapsed)) if at_end => {
                "! One component has swallowed much of the rest. Press 3 to see why.".into()
            }
            (_, Some(Alarm::BarelyMerged)) if at_end => {
                "! Little has merged, so G is not much more than the samples. Press 3 for more."
                    .into()
            }
            _ => self.narrate_line(width),
        }
    }

    fn last_answer(&self) -> String {
        let answers = self.session.answers();
        let Some(answer) = answers.iter().next_back() else {
            return "Only y and n answer. Nothing is asked twice, and u takes an answer back."
                .into();
        };
        let whose = if answer.by == Source::Person {
            "Your"
        } else {
            "The helper's"
        };
        let said = if answer.member { "yes" } else { "no" };
        format!(
            "{whose} last answer, to question {}, was {said}. Nothing is asked twice.",
            answers.len()
        )
    }

    fn conclusion(&mut self) -> String {
        if let Some(&read) = self
            .timeline
            .missed
            .first()
            .filter(|&&read| read < self.total())
        {
            return format!(
                "! The grammar misses sample {}. Add more samples like it (a).",
                self.number_at(read)
            );
        }
        let waiting = self.session.put_off().len();
        match waiting {
            0 if self.has_glaring_answer() => {
                "! One answer makes the grammar much larger. Press d to see it.".into()
            }
            0 => format!(
                "Learned from {} and {}. Press 2 for the grammar.",
                count(self.total(), "sample"),
                count(self.session.answers().len(), "answer")
            ),
            _ => format!("{} put off. Enter asks again.", count(waiting, "question")),
        }
    }

    fn narrate_line(&self, width: usize) -> String {
        let verdicts = self.timeline.verdicts();
        let Some(line) = self.clock.line(verdicts) else {
            return "G is the grammar of the empty language. Press → to read the first sample."
                .into();
        };
        let read = self.clock.step - 1;
        let sample = L::brief(&self.run.evidence().samples[read]);
        let sample = match L::IS_TEXT {
            true => format!(
                "\"{}\"",
                text::clip(&sample, width.saturating_sub(50).max(12))
            ),
            false => "the new graph".into(),
        };
        let change = self.topics.change.as_deref();
        match (line, verdicts[read], change) {
            (Line::Read, ..) => format!("Read sample {}: {sample}.", grouped(self.number_at(read))),
            (Line::Test, Verdict::Rebuilt, _) => {
                format!("G does not derive {sample}, so it must be rebuilt.")
            }
            (_, Verdict::Parsed, _) => {
                format!("G already derives {sample}, so nothing changes.")
            }
            _ if self.timeline.asks() => format!("G now derives {sample} too."),
            (Line::Graph, _, Some(change)) => format!(
                "The graph gains {} and {}, and has {}.",
                count(change.new_pieces, &format!("new {}", L::PIECE)),
                count(change.merges, "merge"),
                count(change.components, "component")
            ),
            (Line::Grammar, _, Some(change)) => what_merged(change, L::PIECE, width),
            _ => "G is the learner's guess until a sample comes that it does not derive.".into(),
        }
    }

    pub(super) fn keys(&self) -> Keys {
        if let Some(keys) = self.dialog_keys() {
            return keys;
        }
        let watching = !matches!(self.answerer, Answerer::Person);
        match (self.tab, self.focused(), &self.topics.why) {
            (_, Pane::Obstacle, _) => self.obstacle_keys(),
            (Tab::Learn, ..) if self.question().is_some() && watching => {
                vec![
                    ("Esc", "take the questions back"),
                    ("- +", "speed"),
                    ("End", "finish"),
                    ("2", "grammar"),
                ]
            }
            (Tab::Learn, Pane::History, _) if self.question().is_some() => {
                vec![
                    ("↑↓", "earlier questions"),
                    ("u", "withdraw"),
                    ("d", "find a wrong answer"),
                    ("Tab", "next pane"),
                ]
            }
            (Tab::Learn, ..) if self.question().is_some() => {
                let mut keys = vec![
                    ("y", "yes"),
                    ("n", "no"),
                    ("s", "later"),
                    ("u", "undo"),
                    ("h", "hand over"),
                ];
                keys.extend((!L::IS_TEXT).then_some(("v", "layout")));
                keys.extend([("z", "zoom"), ("Tab", "history"), ("Esc", "components")]);
                keys
            }
            (Tab::Learn, Pane::Samples, _) => vec![
                ("←→", "sample"),
                ("Enter", "go to it"),
                ("x", "leave out"),
                ("a", "add"),
                ("/", "find"),
                ("u", "undo"),
                ("Space", "play"),
            ],
            (Tab::Learn, ..) if self.timeline.asks() => vec![
                ("←→", "sample"),
                ("End", "learn all"),
                ("h", "hand over"),
                ("a", "add"),
                ("l", "learner"),
                ("e", "export"),
                ("d", "doubt"),
                ("t", "score"),
                ("q", "quit"),
            ],
            (Tab::Learn, ..) => vec![
                ("←→", "sample"),
                (", .", "line"),
                ("Space", "play"),
                ("w", "why"),
                ("a", "add"),
                ("z", "zoom"),
                ("e", "export"),
                ("< >", "rebuild"),
                ("l", "learner"),
                ("r", "rename"),
                ("t", "score"),
                ("Tab", "next pane"),
                ("q", "quit"),
            ],
            (Tab::Grammar, Pane::Sentences, _) => vec![
                ("↑↓", "choose"),
                ("g", "random ones"),
                ("v", "shortest"),
                ("!", "wrong"),
                ("Enter", "try it"),
                ("w", "why"),
            ],
            (Tab::Grammar, ..) => vec![
                ("↑↓", "rule"),
                (
                    "v",
                    if L::IS_TEXT {
                        "raw form"
                    } else {
                        "normal form"
                    },
                ),
                ("/", "find"),
                ("w", "why"),
                ("e", "export"),
                ("r", "rename"),
                ("g", "generate"),
            ],
            (Tab::Why, _, Why::Growth) => vec![
                ("Enter", "go to sample"),
                ("w", "why"),
                ("x", "leave out"),
                ("Space", "carry on"),
                ("Esc", "back"),
            ],
            (Tab::Why, _, Why::Rule(..) | Why::Suspects) => vec![
                ("↑↓", "choose"),
                ("Enter", "ask it again, or go to the sample"),
                ("Esc", "back"),
            ],
            (Tab::Why, _, Why::Mistake(_)) => vec![
                ("Enter", "use the guided learner"),
                ("x", "leave out"),
                ("u", "unmark"),
                ("Esc", "back"),
            ],
            (Tab::Why, ..) => vec![
                ("↑↓", "link"),
                ("Enter", "go to sample"),
                ("c", "other string"),
                ("x", "leave out"),
                ("Esc", "back"),
                ("/", "first string"),
                ("v", "growth"),
            ],
            (Tab::Try, Pane::Field, _) => vec![
                ("Enter", "keep"),
                ("↑↓", "earlier tries"),
                ("Tab", "to the tree"),
                ("Esc", "leave the field"),
            ],
            (Tab::Try, ..) => vec![
                ("[ ]", "other trees"),
                ("a", "add it"),
                ("!", "wrong"),
                ("w", "why"),
                ("/", "type"),
                ("g", "generate"),
                ("v", "outline"),
            ],
        }
    }

    pub(super) fn help(&self) -> &'static str {
        match self.tab {
            Tab::Learn if self.question().is_some() => {
                include_str!("../../../assets/help/question.txt")
            }
            Tab::Learn => include_str!("../../../assets/help/learn.txt"),
            Tab::Grammar => include_str!("../../../assets/help/grammar.txt"),
            Tab::Why => include_str!("../../../assets/help/why.txt"),
            Tab::Try => include_str!("../../../assets/help/try.txt"),
        }
    }
}

/// The longest wording that fits.
fn what_merged(change: &ChangeView, piece: &str, width: usize) -> String {
    let sentences = change
        .sentences
        .map(|[before, after]| format!(" {before} → {}.", count(after, "sentence")));
    let Some(join) = &change.join else {
        let new = count(change.new_pieces, &format!("new {piece}"));
        return format!(
            "{new}, each a nonterminal of its own.{}",
            sentences.unwrap_or_default()
        );
    };
    let result = match &join.absorbed {
        Some(absorbed) => format!("{absorbed} joins {}", join.name),
        None => format!("{} grows", join.name),
    };
    let reason = |fillers: &[String]| {
        let all = if fillers.len() > 2 { "all" } else { "both" };
        let fit = match join.context.as_deref() {
            Some("_") => format!("are {all} samples"),
            Some(context) if piece == "substring" => format!("{all} fit \"{context}\""),
            _ => "share a context".into(),
        };
        let fillers: Vec<String> = fillers
            .iter()
            .map(|piece| text::quote(piece, width))
            .collect();
        format!("{} {fit}, so {result}.", listed(&fillers))
    };
    let wordings = [
        reason(&join.fillers) + &sentences.unwrap_or_default(),
        reason(&join.fillers),
        reason(&join.fillers[..2.min(join.fillers.len())]),
    ];
    let fitting = wordings
        .into_iter()
        .find(|wording| text::width(wording) <= width);
    fitting.unwrap_or_else(|| {
        format!(
            "{}, among them: {result}. Press w to see why.",
            count(change.merges, "merge")
        )
    })
}
