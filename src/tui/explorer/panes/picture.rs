//! The selected component, drawn as a graph.

use petgraph::graph::UnGraph;

use super::PaneState;
use crate::model::wording::{count, grouped};
use crate::session::view::{Member, Neighbourhood, NeighbourhoodView};
use crate::tui::drawing::Figure;
use crate::tui::explorer::layout::Pane;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::{Drawn, paint};
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_picture(&mut self, panel: &mut Panel, state: &mut PaneState) {
        if matches!(self.selected, Selected::Answer(_))
            || self.focused() == Pane::Samples && !L::IS_TEXT
        {
            return self.draw_specimen(panel, state);
        }
        let Some((component, name)) = self.learn.component.clone() else {
            return panel.title("Links");
        };
        panel.title(&name);
        if panel.focused {
            self.selected = Selected::Rule(name, None);
        }
        let query = Neighbourhood {
            read: self.graph_change().read,
            component,
            centre: state.cursor.selected,
        };
        if !L::IS_TEXT {
            return self.draw_member(panel, state, Member(query));
        }
        let Some(view) = self.fetch(panel, query).filter(|view| view.size > 0) else {
            return;
        };
        state.cursor.window(view.size.min(1000), 1);
        let members = view.graph.node_count();
        let whole = (view.size == members).then_some(None);
        let stars = (3..members.min(5)).rev().map(Some);
        let mut attempts = whole.into_iter().chain(stars);
        if !attempts.any(|neighbours| self.try_drawing(panel, state, &view, neighbours)) {
            list(panel, &view);
        }
    }

    /// Draws the whole component, or its centre with so many neighbours, if that fits.
    fn try_drawing(
        &mut self,
        panel: &mut Panel,
        state: &mut PaneState,
        view: &NeighbourhoodView,
        neighbours: Option<usize>,
    ) -> bool {
        let (graph, room) = (part(view, neighbours), panel.inner.as_size());
        let is_wide = |caption: &String| 2 * text::width(caption) + 4 > room.width.into();
        if panel.inner.is_empty() || graph.node_weights().any(is_wide) {
            return false;
        }
        let centre = match neighbours {
            Some(_) => Some(0),
            None => panel.focused.then_some(view.centre.index()),
        };
        let (key, make) = (format!("{graph:?}{centre:?}"), || {
            Figure::links(&graph, centre)
        });
        let drawing = self.figures.drawing(key, room, state.angle.variant, make);
        let fits = drawing.size().width <= room.width && drawing.size().height <= room.height;
        if !fits || !drawing.undrawn().is_empty() {
            return false;
        }
        paint(panel, &drawing, &mut state.angle);
        panel.note(&match view.size - graph.node_count() {
            0 => count(graph.edge_count(), "link"),
            more => format!("+{} more", grouped(more)),
        });
        match view
            .newest
            .as_deref()
            .filter(|_| graph.edge_weights().any(|heavy| *heavy))
        {
            Some("_") => panel.footer("heavy: whole samples"),
            Some(context) => panel.footer(&format!("heavy: {context}")),
            None => {}
        }
        true
    }

    /// A fragment is best seen where it lies in its sample.
    fn draw_member(&mut self, panel: &mut Panel, state: &mut PaneState, query: Member) {
        if let Some(Some((size, read, mark))) = self.fetch(panel, query).as_deref() {
            state.cursor.window(*size, 1);
            panel.note(&format!(
                "member {} of {}",
                state.cursor.selected + 1,
                grouped(*size)
            ));
            L::draw(
                panel,
                &mut self.figures,
                &self.run.evidence().samples[*read],
                mark,
                &mut state.angle,
            );
        }
    }
}

/// The whole graph, or its centre with some neighbours.
fn part(view: &NeighbourhoodView, neighbours: Option<usize>) -> UnGraph<String, bool> {
    let Some(most) = neighbours else {
        return view.graph.clone();
    };
    let mut star = UnGraph::default();
    let centre = star.add_node(view.graph[view.centre].clone());
    for (neighbour, heavy) in links(view).take(most) {
        let neighbour = star.add_node(neighbour.clone());
        star.add_edge(centre, neighbour, heavy);
    }
    star
}

/// The centre's neighbours, oldest first.
fn links(view: &NeighbourhoodView) -> impl Iterator<Item = (&String, bool)> {
    view.graph.node_indices().filter_map(|node| {
        let edge = view.graph.find_edge(view.centre, node)?;
        Some((&view.graph[node], view.graph[edge]))
    })
}

/// For members too long or too many to draw.
fn list(panel: &mut Panel, view: &NeighbourhoodView) {
    let room = usize::from(panel.inner.height).saturating_sub(1);
    let neighbours: Vec<(&String, bool)> = links(view).take(room).collect();
    let mut rows: Vec<Row> =
        vec![span(format!("[{}]", view.graph[view.centre]), theme::STRONG).into()];
    for (at, (text, heavy)) in neighbours.iter().enumerate() {
        let branch = [[" ├─", " ┝━"], [" └─", " ┕━"]][usize::from(at + 1 == neighbours.len())];
        let style = if *heavy { theme::PIECE } else { theme::PLAIN };
        rows.push(Row::from(vec![
            span(branch[usize::from(*heavy)], style),
            format!("[{text}]").into(),
        ]));
    }
    panel.rows(&rows);
    if view.size > rows.len() {
        panel.note(&format!("+{} more", grouped(view.size - rows.len())));
    }
}
