//! Showing samples and rules at full size: strings as text, graphs as drawings.

use std::rc::Rc;

use ratatui::layout::{Offset, Rect, Size};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::Widget;
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::drawing::{self, Drawing, Figure, Role};
use super::theme;
use super::widgets::text::{self, Row, count, span};
use super::widgets::{Cursor, Panel};
use crate::grammar::{Language, Step};
use crate::graphs::{Cut, Graph, GraphGrammar};
use crate::model::Sample;
use crate::session::view::Shown;
use crate::strings::StringGrammar;

/// Drawings already laid out, since a layout takes milliseconds and a frame is drawn often.
#[derive(Default)]
pub struct Figures(FxHashMap<(String, Size, usize), Rc<Drawing>>);

impl Figures {
    /// The drawing of the figure that `key` describes in full.
    pub fn drawing(
        &mut self,
        key: String,
        room: Size,
        variant: usize,
        figure: impl FnOnce() -> Figure,
    ) -> Rc<Drawing> {
        if self.0.len() > 256 {
            self.0.clear();
        }
        let entry = self.0.entry((key, room, variant));
        entry
            .or_insert_with(|| Rc::new(figure().draw(room, variant)))
            .clone()
    }
}

/// How a drawing is looked at.
#[derive(Clone, Copy, Default)]
pub struct Angle {
    /// How often `v` was pressed.
    pub variant: usize,
    pub pan: Offset,
}

fn style(role: Role) -> Style {
    match role {
        Role::Vertex | Role::Light | Role::Label => theme::PLAIN,
        Role::Selected | Role::Port => theme::KEY,
        Role::Nonterminal => theme::ACCENT,
        Role::Heavy => theme::PIECE,
        Role::Attachment => theme::MUTED,
    }
}

/// Paints a drawing in a panel. The border says what is missing or out of view; false if so.
pub fn paint(panel: &mut Panel, drawing: &Drawing, angle: &mut Angle) -> bool {
    let (room, size) = (panel.inner.as_size(), drawing.size());
    angle.pan = drawing.clamp_pan(angle.pan, room);
    drawing
        .view(style)
        .pan(angle.pan)
        .render(panel.inner, panel.buffer);
    let warning = match drawing.undrawn() {
        _ if drawing.hidden_vertices() > 0 => {
            format!("! {} vertices not drawn", drawing.hidden_vertices())
        }
        [] if size.width <= room.width && size.height <= room.height => return true,
        [] => "! not all in view: z zooms, Shift-arrows pan".into(),
        edges => format!("! not drawn: {}", edges.join(", ")),
    };
    panel.footer(&warning);
    false
}

type Mark<L> = <<L as Language>::Sample as Sample>::Mark;

/// A kind of language that the explorer can put on screen.
pub trait Drawn: Shown {
    /// Fills a panel with one sample, its marked piece standing out.
    fn draw(
        panel: &mut Panel,
        figures: &mut Figures,
        sample: &Self::Sample,
        mark: &Mark<Self>,
        angle: &mut Angle,
    );

    /// Fills a panel with many samples, one of them selected; `+` marks those that are `true`.
    fn gallery(
        panel: &mut Panel,
        figures: &mut Figures,
        samples: &[(Self::Sample, bool)],
        cursor: &mut Cursor,
    );

    /// The complete text that goes beside a drawing.
    fn spelled(sample: &Self::Sample, _: &Mark<Self>, _width: usize) -> Vec<String> {
        vec![sample.text().into_owned()]
    }

    /// A rule's figure, if rules are drawn.
    fn rule_figure(&self, _: Step) -> Option<Figure> {
        None
    }

    /// The complete text that goes beside a rule's drawing.
    fn spelled_rule(&self, rule: Step) -> String {
        self.rule_text(rule.head, rule.body(self.rules()))
    }
}

impl Drawn for StringGrammar {
    /// Quotes show where the string begins and ends, since a space at either end may be the point.
    fn draw(
        panel: &mut Panel,
        _: &mut Figures,
        sample: &String,
        mark: &Mark<Self>,
        angle: &mut Angle,
    ) {
        let piece = theme::PIECE.add_modifier(Modifier::UNDERLINED);
        let graphemes = sample.grapheme_indices(true);
        let cells = graphemes.map(|(at, text)| {
            span(
                text,
                if mark.contains(&at) {
                    piece
                } else {
                    theme::STRONG
                },
            )
        });
        let quote = |mark: &str| [span(mark, theme::MUTED)];
        let width = usize::from(panel.padded().width);
        let mut rows = vec![Row::default()];
        for cell in quote("“").into_iter().chain(cells).chain(quote("”")) {
            let last = rows.len() - 1;
            let full = text::row_width(&rows[last]) + text::width(&cell.content) > width;
            let broken = rows[last]
                .spans
                .last()
                .is_some_and(|last| last.content.ends_with('\n'));
            match full || broken {
                true => rows.push(cell.into()),
                false => rows[last].spans.push(cell),
            }
        }
        let (height, widest) = (
            usize::from(panel.inner.height),
            rows.iter().map(text::row_width).max(),
        );
        let hidden = rows.len().saturating_sub(height);
        angle.pan.y = angle.pan.y.clamp(0, hidden as i32);
        let margin = ratatui::layout::Margin::new(
            (width.saturating_sub(widest.unwrap_or(0)) / 2) as u16,
            (height.saturating_sub(rows.len()) / 2) as u16,
        );
        let area = panel.padded().inner(margin);
        text::put_rows(panel.buffer, area, &rows[angle.pan.y as usize..]);
        panel.footer(match (hidden, sample.is_empty(), mark.is_empty()) {
            (1.., ..) => "! not all in view: z zooms, Shift-arrows pan",
            (_, true, _) => "the empty string",
            (.., false) => "underlined: what is being tested",
            _ => "",
        });
    }

    fn gallery(
        panel: &mut Panel,
        _: &mut Figures,
        samples: &[(String, bool)],
        cursor: &mut Cursor,
    ) {
        panel.list(cursor, samples.len(), |row| {
            let (sample, is_new) = &samples[row];
            let text = if sample.is_empty() {
                span("(empty)", theme::MUTED)
            } else {
                span(sample, theme::PLAIN)
            };
            Row::from(vec![
                span(if *is_new { "+ " } else { "  " }, theme::GOOD),
                text,
            ])
        });
    }
}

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
        let cut = Some(mark).filter(|cut| **cut != Cut::default());
        let figure = || Figure::graph(sample, cut);
        let drawing = figures.drawing(
            format!("{sample}{cut:?}"),
            panel.inner.as_size(),
            angle.variant,
            figure,
        );
        if paint(panel, &drawing, angle) {
            let vertices = match sample.vertex_count() {
                1 => "1 vertex".into(),
                many => format!("{many} vertices"),
            };
            let legend = if cut.is_some() && panel.inner.width >= 56 {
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
        let room = Size::new(area.width.saturating_sub(3), area.height);
        let mut place_from = |first: usize| {
            let (mut x, mut y, mut bottom, mut placed) = (0, 0, 0, Vec::new());
            for (at, (sample, _)) in samples
                .iter()
                .enumerate()
                .skip(first)
                .take_while(|_| !area.is_empty())
            {
                let drawing = figures.drawing(format!("compact {sample}"), room, 0, || {
                    Figure::compact(sample)
                });
                let Size { width, height } = drawing.size();
                if x > 0 && width.saturating_add(x + 2) > area.width {
                    (x, y) = (0, bottom + 1);
                }
                if height.saturating_add(y) > area.height && at > first {
                    break;
                }
                let (width, height) = (width.min(room.width), height.min(room.height));
                placed.push((
                    at,
                    Rect::new(area.x + x + 2, area.y + y, width, height),
                    drawing,
                ));
                (x, bottom) = (x + width + 3, bottom.max(y + height));
            }
            placed
        };
        let mut placed = place_from(0);
        if placed.len() <= cursor.selected {
            placed = place_from(cursor.selected);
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
        drawing::graph_text(
            sample,
            Some(mark).filter(|cut| **cut != Cut::default()),
            width,
        )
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
            match body.labels.len() {
                1 => "1 new vertex".into(),
                many => format!("{many} new vertices"),
            },
            self.clause_text(rule.head, body)
        )
    }
}
