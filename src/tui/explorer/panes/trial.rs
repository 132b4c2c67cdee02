//! The Try tab: a field, a verdict at each key, the parse tree, and earlier tries.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};

use super::PaneState;
use crate::grammar::TreeCount;
use crate::model::wording::grouped;
use crate::session::view::{Fetched, Since, SinceView, Trial, TrialView, Verdicts};
use crate::tui::app::Input;
use crate::tui::explorer::layout::{Pane, Tab};
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{self, Row, span};
use crate::tui::widgets::{Field, Panel, outline, tree_rows};

#[derive(Default)]
pub struct Tries {
    field: Field,
    /// Newest first.
    kept: Vec<String>,
    /// The kept try that the arrows have brought back.
    recalled: Option<usize>,
    nth: usize,
    trees: usize,
}

impl Tries {
    pub fn page(&mut self, by: isize) {
        self.nth = self
            .nth
            .saturating_add_signed(by)
            .min(self.trees.saturating_sub(1));
    }

    fn set(&mut self, text: &str) {
        (self.field, self.nth) = (Field::with(text), 0);
    }

    fn recall(&mut self, which: Option<usize>) {
        self.recalled = which.filter(|&at| at < self.kept.len());
        self.set(
            &self
                .recalled
                .map(|at| self.kept[at].clone())
                .unwrap_or_default(),
        );
    }

    fn keep(&mut self) {
        let text = self.field.text().to_owned();
        self.kept.retain(|kept| *kept != text);
        self.kept.splice(..0, (!text.is_empty()).then_some(text));
        self.kept.truncate(50);
        self.recall(None);
    }
}

impl<L: Drawn> Explorer<L> {
    pub(in crate::tui::explorer) fn try_out(&mut self, text: &str) {
        self.tries.set(text);
        self.show(Tab::Try, Some(Pane::Tree));
    }

    pub(in crate::tui::explorer) fn field_input(&mut self, input: &Input) -> bool {
        let tries = &mut self.tries;
        match input {
            Input::Paste(text) => tries.field.paste(text),
            Input::Key(key, _) => match key.code {
                KeyCode::Enter => tries.keep(),
                KeyCode::Up if tries.kept.is_empty() => {}
                KeyCode::Up => tries.recall(Some(
                    tries
                        .recalled
                        .map_or(0, |at| (at + 1).min(tries.kept.len() - 1)),
                )),
                KeyCode::Down => tries.recall(tries.recalled.and_then(|at| at.checked_sub(1))),
                KeyCode::Esc => self.focus[Tab::Try as usize] = Some(Pane::Tree),
                _ if tries.field.key(*key) => tries.nth = 0,
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    /// The text in the field or, while that is empty, the try that was kept last.
    fn tried_text(&self) -> Option<String> {
        let tries = &self.tries;
        let typed = Some(tries.field.text()).filter(|text| !text.is_empty());
        typed
            .or(tries.kept.first().map(String::as_str))
            .map(str::to_owned)
    }

    /// What is being tried, if anything.
    pub(in crate::tui::explorer) fn tried(&self) -> Option<Trial<L>> {
        let (source, text, nth) = (self.grammar(), self.tried_text()?, self.tries.nth);
        Some(Trial { source, text, nth })
    }

    fn trial(&mut self) -> Option<Fetched<TrialView<L::Sample>>> {
        self.tried().map(|trial| self.viewer.get(trial))
    }

    fn since(&mut self) -> Option<Arc<SinceView>> {
        let view = self.trial()?.ready().filter(|view| view.verdict.is_ok())?;
        let rebuilds = self
            .timeline
            .rebuilds_until(self.step_of(super::Line::Grammar));
        // Longer histories are not worth copying for every frame.
        let history =
            (rebuilds.len() <= 10_000).then(|| rebuilds.iter().rev().cloned().collect())?;
        let (text, rules) = (self.tried_text()?, view.rules.clone());
        self.viewer
            .get(Since {
                history,
                text,
                rules,
            })
            .ready()
    }

    pub(super) fn draw_field(&mut self, panel: &mut Panel, _: &mut PaneState) {
        panel.title(if L::IS_TEXT {
            "Try a sentence"
        } else {
            "Try a graph, such as a -- b -- c -- a"
        });
        let trial = self.trial();
        let view = trial.as_ref().and_then(Fetched::ready);
        let verdict = match (&trial, view.as_deref()) {
            _ if self.tries.field.text().is_empty() => span("", theme::PLAIN),
            (Some(Fetched::Failed(_)), _) | (_, None) => span("…", theme::MUTED),
            (_, Some(view)) => match (&view.verdict, view.index) {
                (Err(_), _) => span("✗ rejected", theme::BAD),
                (Ok(_), None) => span("✓ accepted · not a sample", theme::GOOD),
                (Ok(_), Some(read)) => span(
                    format!("✓ accepted · sample {}", grouped(self.number_at(read))),
                    theme::GOOD,
                ),
            },
        };
        let [field, right] = Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Length(27.min(panel.inner.width / 2)),
        ])
        .areas(panel.padded());
        self.tries.field.draw(panel.buffer, field, panel.focused);
        let padded = text::pad_left(&verdict.content, right.width.into());
        text::put(panel.buffer, right, 0, &span(padded, verdict.style).into());
        let latest = trial.as_ref().and_then(Fetched::latest);
        if latest.is_some() || trial.is_none() {
            self.specimen = latest.map(|view| view.sample.clone());
        }
        if let (Some(view), Selected::Nothing) = (&view, &self.selected) {
            self.selected = Selected::Made(view.sample.clone());
        }
        let since = self.since().and_then(|since| since.accepted);
        self.caption = Some(match since {
            Some(step) => format!(
                "Accepted since sample {}.",
                grouped(self.number_at(step - 1))
            ),
            None => "Trying never changes the grammar.".into(),
        });
    }

    pub(super) fn draw_tree(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title(if L::IS_TEXT {
            "Parse tree"
        } else {
            "Derivation"
        });
        let Some(view) = self.trial().and_then(|trial| panel.explain(&trial)) else {
            return;
        };
        let trees = match &view.verdict {
            Ok(trees) => *trees,
            Err(reason) => return panel.prose(&format!("✗ {reason}"), theme::BAD),
        };
        let (TreeCount::Exactly(known) | TreeCount::MoreThan(known)) = trees;
        self.tries.trees = usize::try_from(known).unwrap_or(usize::MAX);
        if trees != TreeCount::Exactly(1) {
            panel.note(&format!(
                "{} of {}",
                self.tries.nth + 1,
                view.counted(trees)
            ));
            panel.footer("the trees differ, the verdict does not");
        }
        let (width, height) = (panel.padded().width.into(), panel.inner.height.into());
        let drawn = (L::IS_TEXT && state.angle.variant.is_multiple_of(2))
            .then(|| tree_rows(&view.tree, width, height));
        let rows = drawn.flatten().unwrap_or_else(|| {
            let shown = state.cursor.page(view.tree.len(), height);
            panel.mark_more(shown.start > 0, shown.end < view.tree.len());
            outline(&view.tree, shown)
        });
        panel.rows(&rows);
    }

    pub(super) fn draw_rules_used(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Rules used");
        let Some(view) = self.trial().and_then(|trial| trial.latest()) else {
            return;
        };
        let since = self
            .since()
            .filter(|since| since.rules.iter().any(Option::is_some));
        if since.is_some() {
            panel.note("since sample");
        }
        let row = |(at, rule): (usize, &String)| {
            let step = since.as_ref().and_then(|since| *since.rules.get(at)?);
            let number = step
                .map(|step| format!(" {}", self.number_at(step - 1)))
                .unwrap_or_default();
            let rule = text::pad(
                rule,
                usize::from(panel.padded().width).saturating_sub(number.len()),
            );
            Row::from(vec![rule.into(), span(number, theme::MUTED)])
        };
        let rows: Vec<Row> = view.rules.iter().take(1000).enumerate().map(row).collect();
        panel.scroll(&mut state.cursor, &rows);
    }

    pub(super) fn draw_tried(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Tried before");
        let texts = self.tries.kept.clone();
        if texts.is_empty() {
            return panel.prose("Enter keeps a try here.", theme::MUTED);
        }
        panel.footer("checked again at every step");
        panel.pointer = panel.focused;
        let query = Verdicts {
            source: self.grammar(),
            texts: texts.clone(),
        };
        let verdicts = self.viewer.get(query).ready();
        let widest = texts
            .iter()
            .map(|text| text::width(text))
            .max()
            .unwrap_or(0);
        let widest = widest.min(usize::from(panel.inner.width) / 2);
        panel.list(&mut state.cursor, texts.len(), |row| {
            let (mark, remark) = match verdicts.as_ref().map(|verdicts| &verdicts[row]) {
                None => (span("·", theme::MUTED), String::new()),
                Some(Ok(trees)) => (span("✓", theme::GOOD), trees.clone()),
                Some(Err(reason)) => (span("✗", theme::BAD), reason.clone()),
            };
            Row::from(vec![
                mark,
                format!(" {}   ", text::pad(&texts[row], widest)).into(),
                span(remark, theme::MUTED),
            ])
        });
        if let Some(sample) = L::typed(&texts[state.cursor.selected])
            .ok()
            .filter(|_| panel.focused)
        {
            self.selected = Selected::Made(sample);
        }
    }
}
