//! The Grammar tab's rules, and the selected one from close up.

use std::sync::Arc;

use super::PaneState;
use crate::grammar::{Form, Step};
use crate::model::wording::{count, grouped};
use crate::session::view::{GrammarListing, Members, Phrases};
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::{Drawn, paint};
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

/// Lists of texts, each under a heading.
type Lists = Vec<(&'static str, Vec<String>)>;

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_rules(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Rules");
        panel.note(match (self.rules.form, L::IS_TEXT) {
            (Form::Readable, true) => "readable",
            (Form::Readable, false) => "folded",
            (Form::Raw, true) => "raw",
            (Form::Raw, false) => "normal form",
        });
        let (source, form, filter) = (self.grammar(), self.rules.form, self.rules.filter.clone());
        let fetched = self.viewer.get(GrammarListing {
            source,
            form,
            filter,
        });
        self.rules.rule = None;
        let Some(listing) = panel.explain(&fetched) else {
            return;
        };
        let (grammar, rows) = (&listing.grammar, &listing.rows);
        let rules = grammar.rules();
        panel.footer(&match self.rules.filter.as_str() {
            "" => count(listing.total, "rule"),
            filter => format!(
                "{} of {} hold \"{filter}\"",
                grouped(rows.len()),
                grouped(listing.total)
            ),
        });
        if let Some(name) = self
            .rules
            .wanted_rule
            .take_if(|_| fetched.ready().is_some())
        {
            match rows.iter().position(|(head, _)| rules.name(*head) == name) {
                Some(row) => state.cursor.centre(row),
                None => self.say(format!(
                    "{name} is folded into other rules here. v shows the raw grammar."
                )),
            }
        }
        if listing.total == 0 {
            let hint = match self.has_obstacle() {
                true => "No rules: the learner has stopped.",
                false => "No rules yet: the language is empty. Press → to read a sample.",
            };
            return panel.prose(hint, theme::MUTED);
        }
        let shown = state.cursor.window(rows.len(), panel.inner.height.into());
        let width = usize::from(panel.inner.width);
        let step = |&(head, alternative): &(_, usize)| Step { head, alternative };
        panel.list(&mut state.cursor, rows.len(), |row| {
            let goes_on = row > shown.start && rows[row - 1].0 == rows[row].0;
            rule_row(&**grammar, step(&rows[row]), goes_on, width)
        });
        if let Some(rule) = rows.get(state.cursor.selected).map(step) {
            self.select_rule(grammar, rule);
        }
    }

    /// A focused pane that has selected something else comes first.
    fn select_rule(&mut self, grammar: &Arc<L>, rule: Step) {
        self.rules.rule = Some((grammar.clone(), rule));
        if matches!(self.selected, Selected::Nothing) {
            let name = grammar.rules().name(rule.head);
            self.selected = Selected::Rule(name.to_owned(), Some(rule));
        }
        let caption = match self.rules.form {
            Form::Readable => "The same language as the raw grammar, in fewer rules.",
            Form::Raw => "Every rule as the learner made it.",
        };
        self.caption.get_or_insert_with(|| caption.into());
    }

    pub(super) fn draw_members(&mut self, panel: &mut Panel, state: &mut PaneState) {
        let Some((grammar, rule)) = self.rules.rule.clone() else {
            return panel.title("Members");
        };
        let name = grammar.rules().name(rule.head).to_owned();
        panel.title(&name);
        let spelled = grammar.spelled_rule(rule);
        let mut rows = text::wrap(&spelled, panel.padded().width, theme::PLAIN);
        // The rule is repeated only if the list had to cut it.
        if rows.len() == 1 {
            rows.clear();
        }
        let lists = match self.timeline.asks() {
            true => self.phrases(panel, grammar, rule),
            false => self.members(panel, name),
        };
        // Out of focus, the lists share the room.
        let room = usize::from(panel.inner.height).saturating_sub(lists.len() + rows.len());
        let share = if panel.focused {
            usize::MAX
        } else {
            (room / lists.len().max(1)).max(1)
        };
        for (heading, items) in lists {
            rows.push(span(heading, theme::STRONG).into());
            rows.extend(
                items
                    .iter()
                    .take(share)
                    .map(|item| format!(" {item}").into()),
            );
        }
        panel.scroll(&mut state.cursor, &rows);
    }

    /// The members and contexts of a component.
    fn members(&mut self, panel: &mut Panel, name: String) -> Lists {
        let read = self.timeline.graph(self.step_of(super::Line::Grammar));
        let view = self.fetch(panel, Members { read, name });
        let Some(Some(view)) = view.as_deref() else {
            return Vec::new();
        };
        panel.note(&count(view.size, "member"));
        vec![
            ("Members", view.members.clone()),
            ("Contexts", view.contexts.clone()),
        ]
    }

    /// What the head of a rule derives, for a learner whose nonterminals are no components.
    fn phrases(&mut self, panel: &mut Panel, grammar: Arc<L>, rule: Step) -> Lists {
        panel.footer("w: the answers behind it");
        let made = self.fetch(
            panel,
            Phrases {
                grammar,
                head: rule.head,
            },
        );
        Vec::from_iter(made.map(|made| ("For example", made.iter().map(L::label).collect())))
    }

    pub(super) fn draw_rule_drawing(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("The rule");
        let Some((grammar, rule)) = self.rules.rule.as_ref().filter(|_| !panel.inner.is_empty())
        else {
            return;
        };
        if let Some(figure) = grammar.rule_figure(*rule) {
            let (key, room) = (grammar.spelled_rule(*rule), panel.inner.as_size());
            let drawing = self
                .figures
                .drawing(key, room, state.angle.variant, || figure);
            if paint(panel, &drawing, &mut state.angle) {
                panel.footer("(1) port  [ ] new vertex  ┊ attachment");
            }
        }
    }

    pub(super) fn draw_rule_text(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Exactly");
        if let Some((grammar, rule)) = &self.rules.rule {
            let text = grammar.spelled_rule(*rule);
            panel.scroll_prose(&mut state.cursor, &text);
        }
    }
}

/// A rule that `goes_on` from the one above it has a bar in the place of its head.
fn rule_row<L: Drawn>(grammar: &L, rule: Step, goes_on: bool, width: usize) -> Row {
    let [head, mut body] = grammar.rule_sides(rule);
    let indent = text::width(&head).min(width / 3);
    let left = match goes_on {
        true => span(format!(" {:indent$} | ", ""), theme::MUTED),
        false => span(format!(" {head} → "), theme::ACCENT),
    };
    if left.width() + text::width(&body) >= width {
        body = grammar.body_label(rule.body(grammar.rules()));
    }
    Row::from(vec![left, body.into()])
}
