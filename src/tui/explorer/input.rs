//! What keys and the mouse do in a session.

use std::time::{Duration, Instant};

use crossterm::event::KeyEventKind;
use ratatui::layout::{Offset, Position};

use super::dialogs::Purpose;
use super::layout::{Pane, Tab};
use super::tabs::Why;
use super::{Explorer, NOTICEABLE, Selected};
use crate::learn::Algorithm;
use crate::session::view::{Answerer, Status};
use crate::tui::action::Action;
use crate::tui::app::{Input, Next};
use crate::tui::figures::Drawn;
use crate::tui::open::Open;

impl<L: Drawn> Explorer<L> {
    /// Whether printable keys go into a field.
    pub(super) fn is_typing(&self) -> bool {
        self.dialog.is_some() || self.focused() == Pane::Field
    }

    pub(super) fn take_input(&mut self, input: Input) -> Next {
        self.reply = None;
        if self.dialog.is_some() {
            self.dialog_input(&input);
            return Next::Stay;
        }
        if self.focused() == Pane::Field && self.field_input(&input) {
            return Next::Stay;
        }
        match (&input, input.action()) {
            (Input::Click(at), _) => self.click(*at),
            (Input::Scroll(at, rows), _) => {
                if let Some((pane, _)) = self.pane_at(*at) {
                    self.cursor(pane).shift(*rows);
                }
            }
            (Input::Key(key, at), Some(action @ (Action::Answer(_) | Action::Later)))
                if key.kind == KeyEventKind::Press =>
            {
                self.guard.press(action, *at)
            }
            (_, Some(action)) => return self.act(action),
            _ => {}
        }
        Next::Stay
    }

    /// The pane under the pointer, and the row inside it.
    fn pane_at(&self, at: Position) -> Option<(Pane, Option<usize>)> {
        let (pane, area) = self.areas.iter().find(|(_, area)| area.contains(at))?;
        Some((*pane, at.y.checked_sub(area.y + 1).map(usize::from)))
    }

    fn click(&mut self, at: Position) {
        if let Some((pane, row)) = self.pane_at(at) {
            self.focus[self.tab as usize] = Some(pane);
            let cursor = self.cursor(pane);
            row.into_iter().for_each(|row| cursor.click(row));
        } else if let Some(tab) = self.tab_at(at) {
            self.open_tab(tab);
        }
    }

    fn act(&mut self, action: Action) -> Next {
        let pane = self.focused();
        if self.act_in_pane(pane, action) || self.act_on_time(action) {
            return Next::Stay;
        }
        let state = self.panes.entry(pane).or_default();
        match action {
            Action::Help => return Next::Help(self.help()),
            Action::Quit => return Next::Quit,
            Action::Open => return Next::Push(Box::new(Open::new(self.shared.clone()))),
            Action::Back => return self.back(),
            Action::Tab(number) => self.open_tab(Tab::ALL[number]),
            Action::NextPane => self.cycle_focus(1),
            Action::PreviousPane => self.cycle_focus(self.areas.len().saturating_sub(1)),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::View => state.angle.variant += 1,
            Action::Pan(x, y) => {
                state.angle.pan = Offset {
                    x: state.angle.pan.x + x,
                    y: state.angle.pan.y + y,
                };
            }
            Action::Enter => self.enter(),
            Action::Find => self.find(pane),
            Action::Why => self.explain(),
            Action::Undo | Action::Redo => self.undo(action == Action::Redo),
            Action::LeaveOut => self.leave_out(),
            Action::Refuse => self.refuse(),
            Action::Add => self.add(),
            Action::Rename => self.rename(),
            Action::Export => self.open_export(),
            Action::Learner => self.open_settings(),
            Action::HandOver => self.open_hand_over(),
            Action::Score => self.ask_for(Purpose::TestSet, ""),
            Action::Generate => self.show(Tab::Grammar, Some(Pane::Sentences)),
            Action::Doubt => {
                self.why.subject = Why::Suspects;
                self.show(Tab::Why, Some(Pane::Evidence));
            }
            _ => _ = state.cursor.act(action),
        }
        Next::Stay
    }

    fn act_on_time(&mut self, action: Action) -> bool {
        let (step, total) = (self.clock.step, self.total());
        match action {
            Action::Left => self.clock.go(step.saturating_sub(1)),
            // Keys may come faster than a learner that asks nothing, and none is to be lost.
            Action::Right if !self.timeline.asks() && !self.clock.is_playing() => {
                self.clock.go(self.clock.wanted + 1);
            }
            Action::Right => self.clock.go(step + 1),
            Action::First => self.clock.go(0),
            Action::Last => {
                self.clock.go(total);
                self.timeline.pace(Duration::ZERO);
            }
            Action::NextRebuild => self.clock.seek_rebuild(),
            Action::PreviousRebuild => {
                let earlier = self.timeline.rebuilds_until(step.saturating_sub(1)).last();
                self.clock.go(earlier.map_or(0, |(step, _)| *step));
            }
            Action::PreviousLine | Action::NextLine if !self.timeline.asks() => {
                self.clock
                    .step_line(action == Action::NextLine, self.timeline.verdicts(), total);
            }
            Action::Play if self.clock.is_playing() && self.question().is_none() => {
                self.clock.go(step)
            }
            Action::Play => {
                if step == total && matches!(self.timeline.status, Status::Done) {
                    self.clock.step = 0;
                }
                if self.tab == Tab::Why && matches!(self.why.subject, Why::Growth) {
                    self.show(Tab::Learn, None);
                }
                self.clock.play();
            }
            Action::Slower | Action::Faster => {
                self.clock
                    .change_speed(if action == Action::Faster { 1 } else { -1 });
                if matches!(self.timeline.status, Status::Watching(_)) {
                    self.timeline.pace(self.clock.pace());
                }
                self.say(format!("Samples play at {}.", self.clock.speed_text()));
            }
            _ => return false,
        }
        if matches!(action, Action::Right | Action::Last | Action::Play) {
            self.asking.hidden = false;
            if matches!(self.timeline.status, Status::Stopped) {
                self.restart();
            }
        }
        true
    }

    fn open_tab(&mut self, tab: Tab) {
        if tab == Tab::Why && self.tab != Tab::Why && !matches!(self.why.subject, Why::Pair(_)) {
            self.why.subject = if self.alarm().is_some() {
                Why::Growth
            } else {
                Why::Latest
            };
        }
        self.show(tab, (tab == Tab::Try).then_some(Pane::Field));
    }

    fn cycle_focus(&mut self, by: usize) {
        let focused = self.focused();
        if let Some(at) = self.areas.iter().position(|(pane, _)| *pane == focused) {
            self.focus[self.tab as usize] = Some(self.areas[(at + by) % self.areas.len()].0);
        }
    }

    /// Esc undoes the innermost thing: work in progress, a zoom, a tab, and at last the session.
    fn back(&mut self) -> Next {
        let slow_view = self
            .viewer
            .awaited()
            .is_some_and(|(_, since)| since.elapsed() > NOTICEABLE);
        let at_work = self.is_learning() || matches!(self.timeline.status, Status::Watching(_));
        let disputed = matches!(
            self.timeline.status,
            Status::Disputed(_) | Status::Failed(_)
        );
        if (at_work || disputed) && !matches!(self.answerer, Answerer::Person) {
            self.hand_over(Answerer::Person, false);
            self.say("The questions are yours again.");
        } else if at_work || slow_view || self.clock.is_playing() && self.question().is_none() {
            if at_work && self.timeline.asks() {
                self.timeline.stop();
            }
            if slow_view {
                self.viewer.stop();
            }
            self.clock.go(self.clock.step);
        } else if self.zoomed {
            self.zoomed = false;
        } else if self.viewer.retry() {
        } else if self.tab == Tab::Grammar && !self.rules.filter.is_empty() {
            self.rules.filter.clear();
        } else if self.tab != Tab::Learn {
            self.show(Tab::Learn, None);
        } else if self.question().is_some() {
            self.asking.hidden = true;
        } else if self.leaving_at.is_some_and(|at| at.elapsed().as_secs() < 3) {
            return Next::Back;
        } else {
            self.leaving_at = Some(Instant::now());
            self.say("Esc again leaves for the start screen.");
        }
        Next::Stay
    }

    fn enter(&mut self) {
        let waiting =
            matches!(self.timeline.status, Status::Done) && self.session.put_off().len() > 0;
        match self.selected.clone() {
            _ if self.tab == Tab::Why && matches!(self.why.subject, Why::Mistake(_)) => {
                self.choose_learner(Algorithm::Guided);
                self.clock.go(self.total());
                self.show(Tab::Learn, None);
            }
            _ if waiting && self.tab == Tab::Learn => self.ask_again_what_was_put_off(),
            Selected::Sample(index) => {
                if let Some(read) = self.run.order().iter().position(|&other| other == index) {
                    self.clock.go(read + 1);
                    self.show(Tab::Learn, None);
                }
            }
            Selected::Made(sample) | Selected::NonMember(sample) => {
                self.try_out(&L::brief(&sample))
            }
            Selected::Answer(_) if self.tab == Tab::Why => self.undo(false),
            Selected::Answer(sample) if self.question().is_none() => {
                self.try_out(&L::brief(&sample))
            }
            Selected::Rule(name, None) => {
                self.rules.wanted_rule = Some(name);
                self.show(Tab::Grammar, Some(Pane::Rules));
            }
            _ => {}
        }
    }

    fn find(&mut self, pane: Pane) {
        match (self.tab, pane) {
            (Tab::Grammar, _) => self.ask_for(Purpose::FindRule, &self.rules.filter.clone()),
            (Tab::Why, _) => self.ask_for(Purpose::Choose(0), ""),
            (Tab::Try, _) => self.show(Tab::Try, Some(Pane::Field)),
            (_, Pane::Samples) => self.ask_for(Purpose::FindSample, &self.learn.sought.clone()),
            _ => self.ask_for(Purpose::FindComponent, ""),
        }
    }

    fn explain(&mut self) {
        self.why.subject = match self.selected.clone() {
            Selected::Rule(_, Some(_)) if self.timeline.asks() || !L::IS_TEXT => {
                let chosen = self.rules.rule.clone();
                chosen.map_or(Why::Latest, |(grammar, rule)| Why::Rule(grammar, rule))
            }
            Selected::Rule(name, None) => {
                let row = self.cursor(Pane::Components).selected;
                let found = self
                    .learn
                    .found_component
                    .take()
                    .filter(|found| found.0 == row);
                Why::Nonterminal(found.map_or(name, |found| found.1))
            }
            Selected::Rule(name, _) => Why::Nonterminal(name),
            Selected::Made(sample) if self.tab != Tab::Why => {
                Why::Accepted(L::brief(&sample).into_owned())
            }
            Selected::Sample(_)
                if matches!(self.why.subject, Why::Growth) && self.tab == Tab::Why =>
            {
                self.why.pair.clone().map_or(Why::Latest, Why::Pair)
            }
            Selected::Sample(_) if self.tab == Tab::Learn => {
                self.enter();
                Why::Latest
            }
            _ => Why::Latest,
        };
        self.panes.remove(&Pane::Chain);
        self.show(Tab::Why, Some(Pane::Chain));
    }

    fn add(&mut self) {
        match self.selected.clone() {
            Selected::Made(sample) if self.tab == Tab::Try => {
                self.say("It is a sample now. u takes it back.");
                self.add_samples(vec![sample]);
            }
            _ => self.ask_for(Purpose::Add, ""),
        }
    }

    fn rename(&mut self) {
        let name = match (&self.selected, &self.learn.component) {
            (Selected::Rule(name, _), _) => name.clone(),
            (_, Some((_, name))) if self.tab == Tab::Learn => name.clone(),
            _ => return self.say("Select a component or a rule first."),
        };
        self.ask_for(Purpose::Rename(name), "");
    }
}
