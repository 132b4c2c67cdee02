//! Why two pieces are together: the chain, what follows from it, and what would break it.

use std::sync::Arc;

use super::PaneState;
use crate::model::wording::{count, grouped, listed};
use crate::session::view::{Chain, ChainView, Cut, Link, Outcome, PairOf, Subject, WhatIf};
use crate::tui::explorer::layout::Pane;
use crate::tui::explorer::tabs::Why;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

impl<L: Drawn> Explorer<L> {
    /// Settles which two pieces are meant, and asks for their chain.
    fn chain(&mut self) -> Option<Chain> {
        let read = self.graph_change().read;
        let subject = match self.why.subject.clone() {
            Why::Nonterminal(name) => Ok(Subject::Nonterminal(name)),
            Why::Accepted(text) | Why::Mistake(text) => Ok(Subject::Sample(text)),
            Why::Pair(pair) => Err(Some(pair)),
            _ => Err(None),
        };
        let latest = self
            .following
            .change
            .as_ref()
            .and_then(|change| change.join.as_ref());
        let latest = latest.map(|join| join.pair.clone());
        self.why.pair = match subject {
            Ok(subject) => (*self.viewer.get(PairOf { read, subject }).ready()?)
                .clone()
                .or(latest),
            Err(pair) => pair.or(latest),
        };
        self.why.pair.clone().map(|pair| Chain { read, pair })
    }

    fn chain_view(&mut self) -> Option<Arc<ChainView<L::Sample>>> {
        self.chain()
            .and_then(|chain| self.viewer.get(chain).ready())
    }

    pub(super) fn draw_pair(&mut self, panel: &mut Panel, _: &mut PaneState) {
        match &self.why.subject {
            Why::Accepted(text) | Why::Mistake(text) => {
                panel.title(&format!("The merge that lets in \"{text}\""))
            }
            _ => panel.title("Why are these two together?"),
        }
        let view = self.chain_view();
        let Some([first, second]) = &self.why.pair else {
            let hint =
                "Nothing has merged at this step. Press → to read on, or / to choose two pieces.";
            return panel.prose(hint, theme::MUTED);
        };
        let verdict = match view.as_deref() {
            None => String::new(),
            Some(ChainView::Unknown(text)) => {
                format!("\"{text}\" is in no sample that the graph holds at this step.")
            }
            Some(ChainView::Apart([a, b])) => {
                format!("They are not: one is in {}, the other in {}.", a.0, b.0)
            }
            Some(ChainView::Together { name, links, .. }) if links.is_empty() => {
                format!("It is in {name}. Press c to choose another.")
            }
            Some(ChainView::Together { name, links, .. }) => {
                format!("Both are in {name}, {} apart.", count(links.len(), "link"))
            }
        };
        let room = usize::from(panel.padded().width).saturating_sub(25) / 2;
        let choice = |text: &str| span(format!("‹ {} ›", text::clip(text, room)), theme::PIECE);
        let pair = Row::from(vec![
            "First ".into(),
            choice(first),
            "    Second ".into(),
            choice(second),
        ]);
        panel.rows(&[pair, verdict.into()]);
    }

    pub(super) fn draw_chain(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Shortest chain");
        let Some(view) = self.chain().and_then(|chain| self.fetch(panel, chain)) else {
            return;
        };
        let links = match &*view {
            ChainView::Together { links, .. } if !links.is_empty() => links,
            ChainView::Apart(sides) => return contexts_side_by_side(panel, state, sides),
            _ => return,
        };
        panel.footer("heavy line: the newest link");
        let age = |link: &Link| link[0].sample.max(link[1].sample);
        let newest = links.iter().map(age).max();
        let width = usize::from(panel.inner.width).saturating_sub(6);
        let node = |cut: &Cut| {
            (
                None,
                Row::from(span(format!(" [{}]", cut.piece), theme::PIECE)),
            )
        };
        let mut rows = vec![node(&links[0][0])];
        for link in links {
            let line = if Some(age(link)) == newest {
                "   ┃ "
            } else {
                "   │ "
            };
            for (cut, mut row) in link.iter().zip(self.link_rows(link, width)) {
                row.spans.insert(0, line.into());
                rows.push((Some(cut.sample), row));
            }
            rows.push(node(&link[1]));
        }
        if state.cursor.selected == 0 {
            let newest_row = rows.iter().position(|(sample, _)| *sample == newest);
            state.cursor.selected = newest_row.filter(|_| state.angle.variant == 0).unwrap_or(0);
            state.angle.variant = 1;
        }
        panel.list(&mut state.cursor, rows.len(), |row| rows[row].1.clone());
        let selected = state.cursor.selected;
        self.why.link = Some(
            links[(selected.saturating_sub(1) / 3).min(links.len() - 1)]
                .each_ref()
                .map(|cut| cut.sample),
        );
        if let Some(&index) = rows[selected]
            .0
            .and_then(|read| self.run.order().get(read))
            .filter(|_| self.focused() != Pane::Consequences)
        {
            self.selected = Selected::Sample(index);
        }
        self.caption = Some(match self.why.subject {
            Why::Mistake(_) => {
                "Marked as wrong. Enter brings in the guided learner, which will reject it.".into()
            }
            _ => in_a_sentence(links),
        });
    }

    /// The two samples of a link, one above the other, with bars around the pieces.
    pub(super) fn link_rows(&self, link: &Link, width: usize) -> [Row; 2] {
        let number = |cut: &Cut| {
            self.run
                .order()
                .get(cut.sample)
                .map_or(0, |_| self.number_at(cut.sample))
        };
        let numbers = link
            .each_ref()
            .map(|cut| format!("  sample {}", grouped(number(cut))));
        let numbers_width = numbers.iter().map(String::len).max().unwrap_or(0);
        let room = width.saturating_sub(numbers_width + 6);
        let (left, right) = (link[0].left.trim_end(), link[0].right.trim_start());
        let sides = text::width(left) + text::width(right);
        let piece = link
            .iter()
            .map(|cut| text::width(&cut.piece))
            .max()
            .unwrap_or(0);
        let piece = piece.min(room.saturating_sub(sides).max(room * 3 / 5));
        let spare = room - piece;
        let left_width =
            text::width(left).min(spare.saturating_sub(text::width(right)).max(spare / 2));
        let right_width = text::width(right).min(spare - left_width);
        [0, 1].map(|side| {
            Row::from(vec![
                format!("{} │ ", text::pad_left(left, left_width)).into(),
                span(text::pad(&link[side].piece, piece), theme::PIECE),
                format!(" │ {}", text::pad(right, right_width)).into(),
                span(numbers[side].clone(), theme::MUTED),
            ])
        })
    }

    pub(super) fn draw_consequences(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("So G also accepts");
        if self.timeline.asks() {
            let note = "This learner merges only what your answers allow. For the grounds of its \
                        rules, press 2, then w.";
            return panel.prose(note, theme::MUTED);
        }
        let view = self.chain_view();
        let Some(ChainView::Together { consequences, .. }) = view.as_deref() else {
            return;
        };
        if consequences.is_empty() {
            return panel.prose("Nothing new comes of this link alone.", theme::MUTED);
        }
        panel.note(&grouped(consequences.len()));
        let note = "G was given none of these. If one is wrong, the target is not substitutable, \
                    or a sample is mistaken.";
        panel.end_with(note);
        panel.pointer = panel.focused;
        panel.list(&mut state.cursor, consequences.len(), |row| {
            format!(" {}", L::brief(&consequences[row])).into()
        });
        if panel.focused {
            self.selected = Selected::Made(consequences[state.cursor.selected].clone());
        }
    }

    pub(super) fn draw_what_if(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("What if");
        let together = match self.chain_view().as_deref() {
            Some(ChainView::Together { links, .. }) => !links.is_empty(),
            _ => false,
        };
        let Some((chain, samples)) = self
            .chain()
            .zip(self.why.link)
            .filter(|(chain, samples)| together && samples.iter().all(|&at| at < chain.read))
        else {
            return;
        };
        let Some(outcomes) = self.fetch(panel, WhatIf { chain, samples }) else {
            return;
        };
        let sentence = |(read, outcome): &(usize, Outcome)| {
            let outcome = match outcome {
                Outcome::Gone(text) => format!("\"{text}\" is in no sample"),
                Outcome::Together(between) if between.is_empty() => {
                    "they still share a context".into()
                }
                Outcome::Together(between) => {
                    let between: Vec<_> = between.iter().map(|it| text::quote(it, 30)).collect();
                    format!("they stay together, by way of {}", listed(&between))
                }
                Outcome::Apart(sides) => format!(
                    "they fall apart, into {}",
                    listed(&sides.each_ref().map(set))
                ),
            };
            format!(
                "Without sample {}, {outcome}.",
                grouped(self.number_at(*read))
            )
        };
        let sentences = itertools::join(outcomes.iter().map(sentence), "\n");
        panel.scroll_prose(&mut state.cursor, &sentences);
    }
}

/// What a chain of one link or more says of its two ends.
fn in_a_sentence(links: &[Link]) -> String {
    let name = |cut: &Cut| text::quote(&cut.piece, 20);
    let ends = format!(
        "{} and {}",
        name(&links[0][0]),
        name(&links[links.len() - 1][1])
    );
    match links {
        [_] => format!("{ends} share a context."),
        [[_, between], _] => format!(
            "{ends} never share a context. Each shares one with {}.",
            name(between)
        ),
        _ => format!("{ends} never share a context, but each link does."),
    }
}

/// `{cat, dog}`, or `{cat, dog, fox and 4 more}`.
fn set((members, size): &(Vec<String>, usize)) -> String {
    let members: Vec<String> = members
        .iter()
        .map(|member| text::clip(member, 20))
        .collect();
    match size - members.len() {
        0 => format!("{{{}}}", members.join(", ")),
        more => format!("{{{} and {} more}}", members.join(", "), grouped(more)),
    }
}

fn contexts_side_by_side(
    panel: &mut Panel,
    state: &mut PaneState,
    [first, second]: &[(String, Vec<String>); 2],
) {
    panel.title("Their contexts");
    let half = usize::from(panel.padded().width).saturating_sub(3) / 2;
    let row = |at: usize| {
        let cell =
            |contexts: &[String]| around_the_gap(contexts.get(at).map_or("", String::as_str), half);
        Row::from(format!("{} │ {}", cell(&first.1), cell(&second.1)))
    };
    let rows: Vec<Row> = (0..first.1.len().max(second.1.len())).map(row).collect();
    panel.scroll(&mut state.cursor, &rows);
}

/// A context in exactly `cells`, cut so that its `_` stays in view.
fn around_the_gap(context: &str, cells: usize) -> String {
    let (left, right) = context.split_at(context.find('_').unwrap_or(0));
    let room = cells.saturating_sub(text::width(right)).max(cells / 2);
    let left = text::pad_left(left, text::width(left).min(room));
    text::pad(&(left + right), cells)
}
