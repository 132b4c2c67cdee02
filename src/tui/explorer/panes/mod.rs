//! One file a pane, or a few panes on one subject. Drawing a pane asks for the views it needs.

mod algorithm;
mod chain;
mod changes;
mod components;
mod evidence;
mod growth;
mod lesson;
mod obstacle;
mod picture;
mod question;
mod rules;
mod samples;
mod score;
mod sentences;
mod table;
mod trial;

use std::sync::Arc;

use super::Explorer;
use super::clock::Line;
use super::dialogs::Purpose;
use super::layout::{Pane, Tab};
use super::tabs::Why;
use crate::grammar::Form;
use crate::session::view::{Change, Query, Source};
use crate::tui::action::Action;
use crate::tui::figures::{Angle, Drawn};
use crate::tui::widgets::{Cursor, Panel};

pub use question::Asking;
pub use score::TestSet;
pub use trial::Tries;

/// What any pane remembers.
#[derive(Default)]
pub struct PaneState {
    pub cursor: Cursor,
    pub angle: Angle,
}

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_pane(&mut self, pane: Pane, panel: &mut Panel, state: &mut PaneState) {
        let draw = match pane {
            Pane::Samples => Self::draw_samples,
            Pane::Components => Self::draw_components,
            Pane::Changes => Self::draw_changes,
            Pane::Lesson => Self::draw_lesson,
            Pane::Algorithm => Self::draw_algorithm,
            Pane::Picture => Self::draw_picture,
            Pane::Table => Self::draw_table,
            Pane::Score => Self::draw_score,
            Pane::Question => Self::draw_question,
            Pane::Exactly => Self::draw_exactly,
            Pane::Reason => Self::draw_reason,
            Pane::History => Self::draw_history,
            Pane::Obstacle => Self::draw_obstacle,
            Pane::Rules => Self::draw_rules,
            Pane::Members => Self::draw_members,
            Pane::Sentences => Self::draw_sentences,
            Pane::RuleDrawing => Self::draw_rule_drawing,
            Pane::RuleText => Self::draw_rule_text,
            Pane::Pair => Self::draw_pair,
            Pane::Chain => Self::draw_chain,
            Pane::Consequences => Self::draw_consequences,
            Pane::WhatIf => Self::draw_what_if,
            Pane::Growth => Self::draw_growth,
            Pane::Culprits => Self::draw_culprits,
            Pane::Joins => Self::draw_joins,
            Pane::Evidence => Self::draw_evidence,
            Pane::Specimen => Self::draw_specimen,
            Pane::Field => Self::draw_field,
            Pane::Tree => Self::draw_tree,
            Pane::RulesUsed => Self::draw_rules_used,
            Pane::Tried => Self::draw_tried,
        };
        draw(self, panel, state);
    }

    /// Takes an action that means something of its own here.
    pub(super) fn act_in_pane(&mut self, pane: Pane, action: Action) -> bool {
        match (self.tab, pane, action) {
            (_, Pane::Obstacle, _) => return self.act_on_obstacle(action),
            (_, Pane::Algorithm, Action::NextLine | Action::PreviousLine) if self.zoomed => {
                return self.walk(action == Action::NextLine);
            }
            (_, Pane::Sentences, Action::Generate) => {
                self.rules.seed = Some(self.rules.seed.map_or(0, |seed| seed + 1));
            }
            (_, Pane::Sentences, Action::View) => self.rules.seed = None,
            (Tab::Grammar, Pane::Rules | Pane::Members | Pane::RuleText, Action::View) => {
                let raw = self.rules.form == Form::Raw;
                self.rules.form = if raw { Form::Readable } else { Form::Raw };
            }
            (Tab::Why, _, Action::View) if pane != Pane::Specimen => {
                let growth = matches!(self.why.subject, Why::Growth);
                self.why.subject = if growth { Why::Latest } else { Why::Growth };
            }
            (Tab::Why, _, Action::Choose) => self.ask_for(Purpose::Choose(1), ""),
            (Tab::Try, _, Action::NextTree) => self.tries.page(1),
            (Tab::Try, _, Action::PreviousTree) => self.tries.page(-1),
            _ => return false,
        }
        true
    }

    pub(super) fn cursor(&mut self, pane: Pane) -> &mut Cursor {
        &mut self.panes.entry(pane).or_default().cursor
    }

    /// The view, or the last one while it is worked out. A failure is shown in the panel.
    fn fetch<Q: Query<L>>(&mut self, panel: &mut Panel, query: Q) -> Option<Arc<Q::View>> {
        panel.explain(&self.viewer.get(query))
    }

    /// The step whose result a line of Algorithm 2 has produced so far.
    fn step_of(&self, line: Line) -> usize {
        self.clock.step_of(line, self.timeline.verdicts())
    }

    /// The grammar at the position shown.
    pub(super) fn grammar(&self) -> Source<L> {
        self.timeline.grammar(self.step_of(Line::Grammar))
    }

    /// What the step shown has done to the substitution graph.
    pub(super) fn graph_change(&self) -> Change {
        Change {
            before: self.timeline.graph(self.clock.step.saturating_sub(1)),
            read: self.timeline.graph(self.step_of(Line::Graph)),
        }
    }

    pub(super) fn latest_rebuild(&self) -> Change {
        let read = self.graph_change().read;
        let before = self.timeline.graph(read.saturating_sub(1));
        Change { before, read }
    }
}
