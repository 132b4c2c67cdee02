//! One file a pane, or a few panes on one subject. Drawing a pane asks for the views it needs.

mod algorithm;
mod chain;
mod changes;
mod components;
mod evidence;
mod growth;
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
use std::time::Instant;

use ratatui::layout::Rect;

use super::Explorer;
use super::clock::Line;
use super::layout::{Pane, Tab};
use super::narration::Alarm;
use crate::grammar::{Form, Piece, Step};
use crate::session::view::{Change, ChangeView, Pair, Query, Snapshot, Source};
use crate::tui::action::Action;
use crate::tui::figures::{Angle, Drawn};
use crate::tui::widgets::{Cursor, Panel};

pub use score::TestSet;

/// What any pane remembers.
#[derive(Default)]
pub struct PaneState {
    pub cursor: Cursor,
    pub angle: Angle,
}

/// What the Why tab explains.
#[derive(Clone)]
pub enum Why<L> {
    /// The latest merge, at whichever step is shown.
    Latest,
    /// The latest merge into the nonterminal with this name.
    Nonterminal(String),
    Pair(Pair),
    /// The merge that lets this text in.
    Accepted(String),
    /// The same, for text that has just been marked as wrong.
    Mistake(String),
    /// The growth of the largest component.
    Growth,
    /// The samples and answers behind a rule.
    Rule(Source<L>, Form, Step),
    /// The answers most likely to be wrong.
    Suspects,
}

/// What the panes are about, and what one pane leaves for another.
pub struct Topics<L: Drawn> {
    pub why: Why<L>,
    pub form: Form,
    pub filter: String,
    pub sample_filter: String,
    pub test_set: Option<TestSet<L>>,
    pub question_hidden: bool,
    /// When Esc was pressed with nothing left to undo but the session.
    pub leaving_at: Option<Instant>,
    pub tabs_area: Rect,
    /// A pane's own sentence for this frame.
    pub caption: Option<String>,

    /// The latest rebuild up to the step shown.
    pub change: Option<Arc<ChangeView>>,
    /// The selected sample, by its index in the session.
    pub sample: Option<usize>,
    pub component: Option<(Piece, String)>,
    /// The two pieces that Why has settled on.
    pub pair: Option<Pair>,
    /// A component, or a rule, to select as soon as its row is known.
    pub wanted_component: Option<String>,
    pub wanted_rule: Option<String>,
    /// The last well-formed graph in the field of Add.
    pub typed: Option<L::Sample>,
    pub snapshot: Option<Snapshot<L>>,
    /// The two samples of the selected link.
    link: Option<[usize; 2]>,
    rule: Option<(Arc<L>, Step)>,
    specimen: Option<L::Sample>,
    visible_components: std::ops::Range<usize>,
    /// The piece of the rebuild that the walk through Algorithm 1 has reached.
    walked: usize,
    seed: Option<u64>,
    tries: trial::Tries,
    last_question: Option<crate::learn::Question<L::Sample>>,
    followed_step: Option<usize>,
    followed_change: Option<Change>,
    warned: bool,
}

impl<L: Drawn> Default for Topics<L> {
    fn default() -> Self {
        Self {
            why: Why::Latest,
            form: Form::Readable,
            filter: String::new(),
            sample_filter: String::new(),
            test_set: None,
            question_hidden: false,
            leaving_at: None,
            tabs_area: Rect::ZERO,
            caption: None,
            change: None,
            sample: None,
            component: None,
            pair: None,
            wanted_component: None,
            wanted_rule: None,
            typed: None,
            snapshot: None,
            link: None,
            rule: None,
            specimen: None,
            visible_components: 0..0,
            walked: 0,
            seed: None,
            tries: trial::Tries::default(),
            last_question: None,
            followed_step: None,
            followed_change: None,
            warned: false,
        }
    }
}

impl<L: Drawn> Topics<L> {
    /// Pieces are numbered afresh when the samples change.
    pub fn forget_pieces(&mut self) {
        (self.change, self.component, self.followed_change) = (None, None, None);
        self.test_set.iter_mut().for_each(TestSet::forget_scores);
    }

    /// Keeps Why on the same two pieces, whatever merges come and go.
    pub fn pin_pair(&mut self) {
        if let (
            Some(pair),
            Why::Latest | Why::Nonterminal(_) | Why::Accepted(_) | Why::Mistake(_),
        ) = (&self.pair, &self.why)
        {
            self.why = Why::Pair(pair.clone());
        }
    }
}

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_pane(&mut self, pane: Pane, panel: &mut Panel, state: &mut PaneState) {
        let draw = match pane {
            Pane::Samples => Self::draw_samples,
            Pane::Components => Self::draw_components,
            Pane::Changes => Self::draw_changes,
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
                self.topics.seed = Some(self.topics.seed.map_or(0, |seed| seed + 1));
            }
            (_, Pane::Sentences, Action::View) => self.topics.seed = None,
            (Tab::Grammar, Pane::Rules | Pane::Members | Pane::RuleText, Action::View) => {
                let raw = self.topics.form == Form::Raw;
                self.topics.form = if raw { Form::Readable } else { Form::Raw };
            }
            (Tab::Why, _, Action::View) if pane != Pane::Specimen => {
                let growth = matches!(self.topics.why, Why::Growth);
                self.topics.why = if growth { Why::Latest } else { Why::Growth };
            }
            (Tab::Why, _, Action::Choose) => self.ask_for(super::dialogs::Purpose::Choose(1), ""),
            (Tab::Try, _, Action::NextTree) => self.topics.tries.page(1),
            (Tab::Try, _, Action::PreviousTree) => self.topics.tries.page(-1),
            _ => return false,
        }
        true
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
    fn graph_change(&self) -> Change {
        Change {
            before: self.timeline.graph(self.clock.step.saturating_sub(1)),
            read: self.timeline.graph(self.step_of(Line::Graph)),
        }
    }

    fn latest_rebuild(&self) -> Change {
        let read = self.graph_change().read;
        let before = self.timeline.graph(read.saturating_sub(1));
        Change { before, read }
    }

    /// Moves the selections to what a step did. They depend on the step alone, so that stepping
    /// back shows exactly what was shown before.
    pub(super) fn follow_step(&mut self) {
        let step = self.clock.step;
        self.topics.caption = None;
        if self.topics.followed_step.replace(step) != Some(step) {
            let row = step
                .checked_sub(1)
                .map_or(0, |read| self.number_at(read) - 1);
            self.panes
                .entry(Pane::Samples)
                .or_default()
                .cursor
                .centre(row);
            self.topics.walked = 0;
        }
        // A learner that asks needs no substitution graph, and that of graphs can be costly.
        if self.timeline.asks() && self.tab != Tab::Why || self.has_obstacle() {
            return;
        }
        let rebuild = self.latest_rebuild();
        let fetched = self.viewer.get(rebuild.clone());
        self.topics.change = fetched.latest();
        let is_due = fetched.ready().is_some() || self.clock.is_playing();
        if let Some(change) = fetched.latest().filter(|_| is_due)
            && self.topics.followed_change.as_ref() != Some(&rebuild)
        {
            self.topics.followed_change = fetched.ready().map(|_| rebuild);
            let row = change.join.as_ref().map_or(0, |join| join.row);
            self.panes
                .entry(Pane::Components)
                .or_default()
                .cursor
                .centre(row);
            self.panes.remove(&Pane::Picture);
        }
        if self.clock.is_playing() && !self.topics.warned && self.alarm() == Some(Alarm::Collapsed)
        {
            self.topics.warned = true;
            self.clock.go(self
                .topics
                .change
                .as_ref()
                .map_or(step, |change| change.read));
            self.topics.why = Why::Growth;
            self.show(Tab::Why, Some(Pane::Culprits));
        }
    }
}
