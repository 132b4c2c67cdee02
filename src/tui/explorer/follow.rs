//! Following the step: the selections move to what it did, and play stops at a collapse.

use std::sync::Arc;

use super::Explorer;
use super::layout::{Pane, Tab};
use super::tabs::Why;
use crate::session::view::{Change, ChangeView};
use crate::tui::figures::Drawn;

#[derive(Default)]
pub struct Following {
    /// The latest rebuild up to the step shown.
    pub change: Option<Arc<ChangeView>>,
    /// The step and the rebuild that the selections have been moved to.
    step: Option<usize>,
    rebuild: Option<Change>,
    /// Whether play has already stopped for a collapse.
    warned: bool,
}

impl Following {
    pub fn forget_pieces(&mut self) {
        (self.change, self.rebuild) = (None, None);
    }

    /// The size of the largest component.
    pub fn largest(&self) -> usize {
        self.change.as_ref().map_or(0, |change| change.largest.0)
    }
}

/// What is wrong with the substitution graph as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    Collapsed,
    BarelyMerged,
}

impl<L: Drawn> Explorer<L> {
    /// The selections depend on the step alone, so that stepping back shows exactly what was
    /// shown before.
    pub(super) fn follow_step(&mut self) {
        let step = self.clock.step;
        if self.following.step.replace(step) != Some(step) {
            let row = step
                .checked_sub(1)
                .map_or(0, |read| self.number_at(read) - 1);
            self.cursor(Pane::Samples).centre(row);
            self.learn.walked = 0;
        }
        // A learner that asks needs no substitution graph, and that of graphs can be costly.
        if self.timeline.asks() && self.tab != Tab::Why || self.has_obstacle() {
            return;
        }
        self.follow_rebuild();
        let is_news = self.clock.is_playing() && !self.following.warned;
        if is_news && self.alarm() == Some(Alarm::Collapsed) {
            self.following.warned = true;
            let change = self.following.change.as_ref();
            self.clock.go(change.map_or(step, |change| change.read));
            self.why.subject = Why::Growth;
            self.show(Tab::Why, Some(Pane::Culprits));
        }
    }

    fn follow_rebuild(&mut self) {
        let rebuild = self.latest_rebuild();
        let fetched = self.viewer.get(rebuild.clone());
        self.following.change = fetched.latest();
        let is_due = fetched.ready().is_some() || self.clock.is_playing();
        if let Some(change) = fetched.latest().filter(|_| is_due)
            && self.following.rebuild.as_ref() != Some(&rebuild)
        {
            self.following.rebuild = fetched.ready().map(|_| rebuild);
            let row = change.join.as_ref().map_or(0, |join| join.row);
            self.cursor(Pane::Components).centre(row);
            self.panes.remove(&Pane::Picture);
        }
    }

    pub(super) fn alarm(&self) -> Option<Alarm> {
        let change = self
            .following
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
}
