//! The keys that work now, most useful first, and the help for the tab.

use super::Explorer;
use super::layout::{Pane, Tab};
use super::tabs::Why;
use crate::session::view::{Answerer, Status};
use crate::tui::figures::Drawn;
use crate::tui::widgets::Keys;

impl<L: Drawn> Explorer<L> {
    #[rustfmt::skip]
    pub(super) fn keys(&self) -> Keys {
        if let Some(keys) = self.dialog_keys() {
            return keys;
        }
        let asking = self.question().is_some();
        let watching = !matches!(self.answerer, Answerer::Person);
        match (self.tab, self.focused(), &self.why.subject) {
            (_, Pane::Obstacle, _) => self.obstacle_keys(),
            (Tab::Learn, ..) if asking && watching => vec![
                ("Esc", "take the questions back"), ("- +", "speed"), ("End", "finish"),
                ("2", "grammar"),
            ],
            (Tab::Learn, Pane::History, _) if asking => vec![
                ("↑↓", "earlier questions"), ("u", "withdraw"), ("d", "find a wrong answer"),
                ("Tab", "next pane"),
            ],
            (Tab::Learn, ..) if asking => {
                let mut keys = vec![
                    ("y", "yes"), ("n", "no"), ("s", "later"), ("u", "undo"), ("h", "hand over"),
                ];
                keys.extend((!L::IS_TEXT).then_some(("v", "layout")));
                keys.extend([("z", "zoom"), ("Tab", "history"), ("Esc", "components")]);
                keys
            }
            (Tab::Learn, Pane::Samples, _) => vec![
                ("←→", "sample"), ("Enter", "go to it"), ("x", "leave out"), ("a", "add"),
                ("/", "find"), ("u", "undo"), ("Space", "play"),
            ],
            (Tab::Learn, ..) => self.stepping_keys(),
            (Tab::Grammar, Pane::Sentences, _) => vec![
                ("↑↓", "choose"), ("g", "random ones"), ("v", "shortest"), ("!", "wrong"),
                ("Enter", "try it"), ("w", "why"),
            ],
            (Tab::Grammar, ..) => vec![
                ("↑↓", "rule"), ("v", if L::IS_TEXT { "raw form" } else { "normal form" }),
                ("/", "find"), ("w", "why"), ("e", "export"), ("r", "rename"), ("g", "generate"),
            ],
            (Tab::Why, _, Why::Growth) => vec![
                ("Enter", "go to sample"), ("w", "why"), ("x", "leave out"),
                ("Space", "carry on"), ("Esc", "back"),
            ],
            (Tab::Why, _, Why::Rule(..) | Why::Suspects) => vec![
                ("↑↓", "choose"), ("Enter", "ask it again, or go to the sample"), ("Esc", "back"),
            ],
            (Tab::Why, _, Why::Mistake(_)) => vec![
                ("Enter", "use the guided learner"), ("x", "leave out"), ("u", "unmark"),
                ("Esc", "back"),
            ],
            (Tab::Why, ..) => vec![
                ("↑↓", "link"), ("Enter", "go to sample"), ("c", "other piece"),
                ("x", "leave out"), ("Esc", "back"), ("/", "first piece"), ("v", "growth"),
            ],
            (Tab::Try, Pane::Field, _) => vec![
                ("Enter", "keep"), ("↑↓", "earlier tries"), ("Tab", "to the tree"),
                ("Esc", "leave the field"),
            ],
            (Tab::Try, ..) => vec![
                ("[ ]", "other trees"), ("a", "add it"), ("!", "wrong"), ("w", "why"),
                ("/", "type"), ("g", "generate"), ("v", "outline"),
            ],
        }
    }

    #[rustfmt::skip]
    fn stepping_keys(&self) -> Keys {
        let is_done = self.clock.step == self.total() && matches!(self.timeline.status, Status::Done);
        let mut keys = match self.timeline.asks() {
            true if is_done => vec![
                ("←→", "sample"), ("4", "try it"), ("a", "add"), ("e", "export"), ("d", "doubt"),
                ("l", "learner"), ("t", "score"), ("q", "quit"),
            ],
            true => vec![
                ("←→", "sample"), ("End", "learn all"), ("h", "hand over"), ("a", "add"),
                ("l", "learner"), ("e", "export"), ("d", "doubt"), ("t", "score"), ("q", "quit"),
            ],
            false => vec![
                ("←→", "sample"), (", .", "line"), ("Space", "play"), ("w", "why"), ("a", "add"),
                ("z", "zoom"), ("e", "export"), ("< >", "rebuild"), ("l", "learner"),
                ("r", "rename"), ("t", "score"), ("Tab", "next pane"), ("q", "quit"),
            ],
        };
        if is_done && self.lesson.is_some() {
            keys.insert(1, ("Esc", "more lessons"));
        }
        keys
    }

    pub(super) fn help(&self) -> &'static str {
        match self.tab {
            Tab::Learn if self.question().is_some() => {
                include_str!("../../../assets/help/question.txt")
            }
            Tab::Learn if self.timeline.asks() => include_str!("../../../assets/help/guided.txt"),
            Tab::Learn => include_str!("../../../assets/help/learn.txt"),
            Tab::Grammar => include_str!("../../../assets/help/grammar.txt"),
            Tab::Why => include_str!("../../../assets/help/why.txt"),
            Tab::Try => include_str!("../../../assets/help/try.txt"),
        }
    }
}
