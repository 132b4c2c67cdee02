//! The grammar beside the components, with the rules that the step added and removed.

use super::PaneState;
use crate::model::wording::count;
use crate::session::view::{Edit, RuleChanges, RuleChangesView, RuleGroup};
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

/// A head of at most this many cells always shares its row.
const SHORT_HEAD: usize = 3;

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_changes(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Grammar");
        let after = self.grammar();
        let query = RuleChanges {
            before: match self.timeline.asks() {
                true => after.clone(),
                false => self.timeline.grammar(self.clock.step.saturating_sub(1)),
            },
            after,
            visible: self.learn.visible_components.clone(),
        };
        let Some(view) = self.fetch(panel, query) else {
            return;
        };
        label_with_counts(panel, &view);
        if view.groups.is_empty() {
            return panel.prose("No rules yet.", theme::MUTED);
        }
        let lit = self.learn.component.as_ref().map(|(_, name)| name.as_str());
        // Out of focus, one nonterminal must not push all others out of view.
        let most = if panel.focused || view.whole {
            usize::MAX
        } else {
            4
        };
        let rows: Vec<(&str, Row)> = (view.groups.iter())
            .flat_map(|group| {
                let rows = group_rows(
                    group,
                    panel.inner.width.into(),
                    most,
                    lit == Some(&group.name),
                );
                rows.into_iter().map(|row| (group.name.as_str(), row))
            })
            .collect();
        if panel.focused {
            panel.list(&mut state.cursor, rows.len(), |row| rows[row].1.clone());
            let name = rows[state.cursor.selected].0.to_owned();
            if lit != Some(&name) && !self.timeline.asks() {
                self.learn.wanted_component = Some(name.clone());
            }
            self.selected = Selected::Rule(name, None);
        } else {
            state.cursor.centre(
                rows.iter()
                    .position(|(name, _)| lit == Some(name))
                    .unwrap_or(0),
            );
            let shown = state.cursor.window(rows.len(), panel.inner.height.into());
            panel.mark_more(shown.start > 0, shown.end < rows.len());
            text::put_rows(
                panel.buffer,
                panel.inner,
                rows[shown].iter().map(|(_, row)| row),
            );
        }
    }
}

fn label_with_counts(panel: &mut Panel, view: &RuleChangesView) {
    let edits = || {
        view.groups
            .iter()
            .flat_map(|group| &group.bodies)
            .map(|(edit, _)| *edit)
    };
    let total = |edit: Edit| edits().filter(|&other| other == edit).count();
    match (total(Edit::Added), total(Edit::Removed)) {
        (0, 0) => {}
        (added, 0) => panel.note(&format!("+{added}")),
        (added, removed) => panel.note(&format!("+{added} -{removed}")),
    }
    panel.footer(&match view.whole {
        true => count(total(Edit::Kept) + total(Edit::Added), "rule"),
        false => "components in view".into(),
    });
}

/// Alternatives share a row while they fit and the same thing happened to them. A long head gets a
/// row of its own if that saves an alternative from being cut.
fn group_rows(group: &RuleGroup, width: usize, most: usize, lit: bool) -> Vec<Row> {
    let head = text::width(&group.head);
    let fits = |before: usize, body: &str| before + text::width(body) + 5 <= width;
    let mut bodies = group.bodies.iter().take(most);
    let hangs = head > SHORT_HEAD && !bodies.all(|(_, body)| fits(head, body));
    let indent = if hangs { 1 } else { head + 1 };
    let mut lines: Vec<(Edit, String)> = Vec::new();
    for (edit, body) in &group.bodies {
        match lines.last_mut() {
            Some((same, line)) if same == edit && fits(text::width(line), body) => {
                *line += &format!(" | {body}")
            }
            Some(_) => lines.push((*edit, format!("{:indent$}| {body}", ""))),
            None if hangs => {
                lines.extend([(*edit, group.head.clone()), (*edit, format!(" → {body}"))])
            }
            None => lines.push((*edit, format!("{} → {body}", group.head))),
        }
    }
    if group.more || lines.len() > most {
        lines.truncate(most.saturating_sub(1));
        lines.push((Edit::Kept, format!("{:indent$}| …", "")));
    }
    let row = |(edit, line): (Edit, String)| {
        let (mark, style) = match edit {
            Edit::Kept => (' ', theme::PLAIN),
            Edit::Added => ('+', theme::GOOD),
            Edit::Removed => ('-', theme::BAD),
        };
        let style = if lit {
            style.patch(theme::STRONG)
        } else {
            style
        };
        span(format!("{mark} {line}"), style).into()
    };
    lines.into_iter().map(row).collect()
}
