//! Which panes each tab shows, and where.

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Constraint, Layout, Rect};

use super::Explorer;
use super::tabs::Why;
use crate::tui::figures::Drawn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Learn,
    Grammar,
    Why,
    Try,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Learn, Self::Grammar, Self::Why, Self::Try];

    pub fn label(self) -> &'static str {
        ["1 Learn", "2 Grammar", "3 Why", "4 Try"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pane {
    // Learn
    Samples,
    Components,
    Changes,
    Lesson,
    Algorithm,
    Picture,
    Table,
    Score,
    // Learn, while a question waits or the learner cannot start
    Question,
    Exactly,
    Reason,
    History,
    Obstacle,
    // Grammar
    Rules,
    Members,
    Sentences,
    RuleDrawing,
    RuleText,
    // Why
    Pair,
    Chain,
    Consequences,
    WhatIf,
    Growth,
    Culprits,
    Joins,
    Evidence,
    /// A drawing of what another pane has selected.
    Specimen,
    // Try
    Field,
    Tree,
    RulesUsed,
    Tried,
}

fn rows<const N: usize>(area: Rect, heights: [Constraint; N]) -> [Rect; N] {
    Layout::vertical(heights).areas(area)
}

fn columns<const N: usize>(area: Rect, widths: [u16; N]) -> [Rect; N] {
    Layout::horizontal(widths.map(Fill)).areas(area)
}

impl<L: Drawn> Explorer<L> {
    /// The panes in the order of the Tab key. The first has the focus until another is given it.
    pub(super) fn arrange(&self, body: Rect) -> Vec<(Pane, Rect)> {
        match self.tab {
            Tab::Learn if self.has_obstacle() => vec![(Pane::Obstacle, body)],
            Tab::Learn if self.question().is_some() => self.questioning(body),
            Tab::Learn => self.learn(body),
            Tab::Grammar => grammar(body, L::IS_TEXT),
            Tab::Why => self.why(body),
            Tab::Try => trial(body, L::IS_TEXT),
        }
    }

    pub(super) fn focused(&self) -> Pane {
        let mut panes = self.areas.iter().map(|(pane, _)| *pane);
        let chosen = panes
            .clone()
            .find(|pane| Some(*pane) == self.focus[self.tab as usize]);
        chosen.or(panes.next()).unwrap_or(Pane::Components)
    }

    pub(super) fn show(&mut self, tab: Tab, pane: Option<Pane>) {
        (self.tab, self.zoomed) = (tab, false);
        self.focus[tab as usize] = pane.or(self.focus[tab as usize]);
    }

    fn learn(&self, body: Rect) -> Vec<(Pane, Rect)> {
        let [left, middle, right] = columns(body, [26, 27, 27]);
        let [samples, method] = rows(left, [Fill(1), Length(9.max(body.height / 4))]);
        let [components, picture] = rows(middle, [Fill(12), Fill(9)]);
        let method_pane = match (self.test_set.is_some(), self.timeline.asks()) {
            (true, _) => Pane::Score,
            (_, true) => Pane::History,
            _ => Pane::Algorithm,
        };
        let picture_pane = match self.timeline.table {
            Some(_) => Pane::Table,
            None => Pane::Picture,
        };
        // A small window shows the first pane alone.
        let [first, second] = match self.clock.wanted == 0 && !self.lesson_text().is_empty() {
            true => [(Pane::Lesson, right), (Pane::Components, components)],
            false => [(Pane::Components, components), (Pane::Changes, right)],
        };
        vec![
            first,
            second,
            (picture_pane, picture),
            (method_pane, method),
            (Pane::Samples, samples),
        ]
    }

    fn questioning(&self, body: Rect) -> Vec<(Pane, Rect)> {
        let [top, bottom] = rows(body, [Fill(1), Max(if L::IS_TEXT { 11 } else { 8 })]);
        let [question, beside] = columns(top, [52, 28]);
        let [reason, history] = columns(bottom, [52, 28]);
        let mut panes = vec![(Pane::Question, question), (Pane::History, history)];
        match self.timeline.table {
            _ if L::IS_TEXT => panes.push((Pane::Changes, beside)),
            None => panes.push((Pane::Exactly, beside)),
            Some(_) => panes.extend(
                [Pane::Exactly, Pane::Table]
                    .into_iter()
                    .zip(rows(beside, [Fill(1); 2])),
            ),
        }
        panes.push((Pane::Reason, reason));
        panes
    }

    fn why(&self, body: Rect) -> Vec<(Pane, Rect)> {
        match self.why.subject {
            Why::Growth => {
                let [chart, culprits, joins] =
                    rows(body, [Length(8.max(body.height / 3)), Fill(1), Length(7)]);
                vec![
                    (Pane::Culprits, culprits),
                    (Pane::Joins, joins),
                    (Pane::Growth, chart),
                ]
            }
            Why::Rule(..) | Why::Suspects => {
                let [list, specimen] = columns(body, [1, 1]);
                vec![(Pane::Evidence, list), (Pane::Specimen, specimen)]
            }
            _ => {
                let [pair, middle, what_if] = rows(body, [Length(4), Fill(1), Length(5)]);
                let [chain, consequences] = columns(middle, [49, 31]);
                vec![
                    (Pane::Chain, chain),
                    (Pane::Consequences, consequences),
                    (Pane::WhatIf, what_if),
                    (Pane::Pair, pair),
                ]
            }
        }
    }
}

fn grammar(body: Rect, is_text: bool) -> Vec<(Pane, Rect)> {
    if is_text {
        let [rules, right] = columns(body, [46, 34]);
        let [members, sentences] = rows(right, [Fill(1), Fill(1)]);
        return vec![
            (Pane::Rules, rules),
            (Pane::Members, members),
            (Pane::Sentences, sentences),
        ];
    }
    let [left, right] = columns(body, [30, 50]);
    let [rules, sentences] = rows(left, [Fill(8), Fill(13)]);
    let [drawing, text] = rows(right, [Fill(1), Length(7)]);
    vec![
        (Pane::Rules, rules),
        (Pane::RuleDrawing, drawing),
        (Pane::RuleText, text),
        (Pane::Sentences, sentences),
    ]
}

fn trial(body: Rect, is_text: bool) -> Vec<(Pane, Rect)> {
    let [field, middle, tried] = rows(body, [Length(3), Fill(1), Length(5.max(body.height / 5))]);
    let [left, right] = columns(middle, [49, 31]);
    let (tree, beside) = match is_text {
        true => ((Pane::Tree, left), (Pane::RulesUsed, right)),
        false => ((Pane::Tree, right), (Pane::Specimen, left)),
    };
    vec![(Pane::Field, field), tree, beside, (Pane::Tried, tried)]
}
