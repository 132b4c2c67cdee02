//! The one sentence on what just happened.

use ratatui::style::Style;

use super::clock::Line;
use super::follow::Alarm;
use super::layout::Tab;
use super::{Explorer, NOTICEABLE};
use crate::learn::Verdict;
use crate::model::Source;
use crate::model::wording::{count, grouped, listed, yes_or_no};
use crate::session::view::{ChangeView, Status};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::progress_text;
use crate::tui::widgets::text;

impl<L: Drawn> Explorer<L> {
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
        if self.has_obstacle() && self.tab != Tab::Learn && self.dialog.is_none() {
            return "! The learner has stopped. Press 1 to see why.".into();
        }
        if let Some(sentence) = self.caption.take() {
            return sentence;
        }
        let at_end = self.clock.step == self.total();
        match (
            &self.timeline.status,
            self.alarm().filter(|_| self.tab != Tab::Why),
        ) {
            _ if self.total() == 0 && self.dialog.is_some() => {
                "The grammar changes with each sample that you add.".into()
            }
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
                format!(
                    "! Little has merged: most {}s are still alone. Press 3 for more.",
                    L::PIECE
                )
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
        let said = yes_or_no(answer.member);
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
        if waiting > 0 {
            format!("{} put off. Enter asks again.", count(waiting, "question"))
        } else if self.timeline.ran_out {
            "--max-questions was reached: this is the best grammar so far.".into()
        } else if self.has_glaring_answer() {
            "! One answer makes the grammar much larger. Press d to see it.".into()
        } else if let Some(doubt) = &self.timeline.doubt {
            format!("! The grammar may be wrong: {doubt}.")
        } else {
            format!(
                "Learned from {} and {}. Press 2 for the grammar.",
                count(self.total(), "sample"),
                count(self.session.answers().len(), "answer")
            )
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
        let change = self.following.change.as_deref();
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
            (Line::Grammar, _, Some(change)) => what_merged::<L>(change, width),
            _ => "G is the learner's guess until a sample comes that it does not derive.".into(),
        }
    }
}

/// The longest wording that fits.
fn what_merged<L: Drawn>(change: &ChangeView, width: usize) -> String {
    let sentences = change
        .sentences
        .map(|[before, after]| format!(" {before} → {}.", count(after, "sentence")));
    let Some(join) = &change.join else {
        let new = count(change.new_pieces, &format!("new {}", L::PIECE));
        let each = if change.new_pieces == 1 { "" } else { "each " };
        return format!(
            "{new}, {each}a nonterminal of its own.{}",
            sentences.unwrap_or_default()
        );
    };
    let result = match &join.absorbed {
        Some(absorbed) => format!("{absorbed} joins {}", join.name),
        None => format!("{} grows", join.name),
    };
    let because = |fillers: &[String], context: Option<&str>, cells: usize| {
        let all = if fillers.len() > 2 { "all" } else { "both" };
        let fit = match context {
            Some("_") => format!("are {all} samples"),
            Some(context) if L::IS_TEXT => format!("{all} fit \"{context}\""),
            _ => "share a context".into(),
        };
        let quoted = fillers.iter().map(|piece| text::quote(piece, cells));
        format!(
            "{} {fit}, so {result}.",
            listed(&quoted.collect::<Vec<_>>())
        )
    };
    let (all, context) = (&join.fillers[..], join.context.as_deref());
    let two = &all[..2.min(all.len())];
    // What is left for each of two pieces, beside the words around them.
    let share = width.saturating_sub(text::width(&result) + 32) / 2;
    let wordings = [
        because(all, context, width) + &sentences.unwrap_or_default(),
        because(all, context, width),
        because(two, context, width),
        because(two, None, width),
        because(two, None, share.max(12)),
    ];
    let mut fitting = wordings
        .into_iter()
        .filter(|wording| text::width(wording) <= width);
    fitting
        .next()
        .unwrap_or_else(|| format!("{result}. Press w to see why."))
}
