//! Graphs and their rules as drawings.

use std::rc::Rc;

use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;

use super::{Angle, Drawn, Figures, paint, style};
use crate::grammar::Step;
use crate::graphs::{Cut, Graph, GraphGrammar};
use crate::model::wording::count;
use crate::tui::drawing::{self, Drawing, Figure};
use crate::tui::theme;
use crate::tui::widgets::text::{self, span};
use crate::tui::widgets::{Cursor, Panel};

impl Drawn for GraphGrammar {
    fn draw(
        panel: &mut Panel,
        figures: &mut Figures,
        sample: &Graph,
        mark: &Cut,
        angle: &mut Angle,
    ) {
        if panel.inner.is_empty() {
            return;
        }
        let figure = || Figure::graph(sample, Some(mark));
        let drawing = figures.drawing(
            format!("{}{mark:?}", sample.named_text()),
            panel.inner.as_size(),
            angle.variant,
            figure,
        );
        if paint(panel, &drawing, angle) {
            let vertices = count(sample.vertex_count(), "vertex");
            let legend = if *mark != Cut::default() && panel.inner.width >= 56 {
                "heavy: piece · "
            } else {
                ""
            };
            panel.footer(&format!(
                "{legend}{vertices} · {} · all drawn",
                count(sample.edge_count(), "edge")
            ));
        }
    }

    /// Small drawings flow like words, from the selected one if it would be out of view.
    fn gallery(
        panel: &mut Panel,
        figures: &mut Figures,
        samples: &[(Graph, bool)],
        cursor: &mut Cursor,
    ) {
        let area = panel.inner;
        cursor.window(samples.len(), 1);
        let mut placed = flow(figures, samples, 0, area);
        if placed.len() <= cursor.selected {
            placed = flow(figures, samples, cursor.selected, area);
        }
        panel.mark_more(
            placed.first().is_some_and(|first| first.0 > 0),
            placed.last().is_some_and(|last| last.0 + 1 < samples.len()),
        );
        for (at, place, drawing) in placed {
            let pointer = if at == cursor.selected && panel.focused {
                "▸"
            } else {
                " "
            };
            let marks = vec![
                span(pointer, theme::KEY),
                span(if samples[at].1 { "+" } else { " " }, theme::GOOD),
            ];
            text::put(
                panel.buffer,
                Rect::new(place.x - 2, place.y, 2, 1).intersection(area),
                0,
                &marks.into(),
            );
            drawing
                .view(style)
                .render(place.intersection(area), panel.buffer);
        }
    }

    fn spelled(sample: &Graph, mark: &Cut, width: usize) -> Vec<String> {
        drawing::graph_text(sample, Some(mark), width)
    }

    fn rule_sides(&self, rule: Step) -> [String; 2] {
        drawing::rule_sides(self, rule.head, rule.body(&self.rules))
    }

    fn rule_figure(&self, rule: Step) -> Option<Figure> {
        Some(Figure::rule(self, rule.head, rule.body(&self.rules)))
    }

    fn spelled_rule(&self, rule: Step) -> String {
        let body = rule.body(&self.rules);
        format!(
            "{}\nAdds {} and {}.\nAs a clause: {}",
            drawing::rule_text(self, rule.head, body),
            count(body.edges.len(), "edge"),
            count(body.labels.len(), "new vertex"),
            drawing::clause_text(self, rule.head, body)
        )
    }
}

/// As many small drawings as fit from the `first` on, each with its index and its place.
fn flow(
    figures: &mut Figures,
    samples: &[(Graph, bool)],
    first: usize,
    area: Rect,
) -> Vec<(usize, Rect, Rc<Drawing>)> {
    let room = Size::new(area.width.saturating_sub(3), area.height);
    let (mut x, mut y, mut bottom, mut placed) = (0, 0, 0, Vec::new());
    let rest = samples.iter().enumerate().skip(first);
    for (at, (sample, _)) in rest.take_while(|_| !area.is_empty()) {
        let key = format!("compact {sample}");
        let drawing = figures.drawing(key, room, 0, || Figure::compact(sample));
        let Size { width, height } = drawing.size();
        if x > 0 && width.saturating_add(x + 2) > area.width {
            (x, y) = (0, bottom + 1);
        }
        if height.saturating_add(y) > area.height && at > first {
            break;
        }
        let (width, height) = (width.min(room.width), height.min(room.height));
        let place = Rect::new(area.x + x + 2, area.y + y, width, height);
        placed.push((at, place, drawing));
        (x, bottom) = (x + width + 3, bottom.max(y + height));
    }
    placed
}
