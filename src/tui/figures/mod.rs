//! Showing samples and rules at full size: strings as text, graphs as drawings.

mod graphs;
mod strings;

use std::rc::Rc;

use ratatui::layout::{Offset, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Figure, Role};
use super::theme;
use super::widgets::{Cursor, Panel};
use crate::grammar::{Language, Step};
use crate::model::Sample;
use crate::model::wording::count;
use crate::session::view::Shown;

const OUT_OF_VIEW: &str = "! not all in view: z zooms, Shift-arrows pan";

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
            format!("! {} not drawn", count(drawing.hidden_vertices(), "vertex"))
        }
        [] if size.width <= room.width && size.height <= room.height => return true,
        [] => OUT_OF_VIEW.into(),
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

    /// The same with no piece marked.
    fn draw_whole(
        panel: &mut Panel,
        figures: &mut Figures,
        sample: &Self::Sample,
        angle: &mut Angle,
    ) {
        Self::draw(panel, figures, sample, &Default::default(), angle);
    }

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

    /// The two sides of a rule, as the list beside its drawing has them.
    fn rule_sides(&self, rule: Step) -> [String; 2] {
        [
            self.head_text(rule.head),
            self.body_shown(rule.body(self.rules())),
        ]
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
