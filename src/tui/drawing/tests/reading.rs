//! Reads a drawing back from its characters, as a person would.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::super::geometry::{Point, Side, point};
use super::super::{Drawing, Role};

/// An edge as seen: its ends' captions (the tail first, or else sorted), its label, whether it
/// has an arrowhead, and whether it is heavy.
pub type Seen = (String, String, String, bool, bool);

pub struct Reading<'a> {
    cells: BTreeMap<Point, (&'a str, Role)>,
    /// The text of the vertex at each of its cells.
    pub captions: BTreeMap<Point, String>,
}

fn arms(symbol: &str) -> Option<[Side; 2]> {
    use Side::{East, North, South, West};
    let kinds = [
        ("─━╴╶╸╺▶◀▷◁", [East, West]),
        ("│┃▲▼△▽", [North, South]),
        ("┌┏", [East, South]),
        ("┐┓", [West, South]),
        ("└┗", [East, North]),
        ("┘┛", [West, North]),
    ];
    let kind = kinds.into_iter().find(|(all, _)| all.contains(symbol));
    kind.map(|(_, arms)| arms)
}

fn arrow(symbol: &str) -> Option<Side> {
    let way = ["▲△", "▶▷", "▼▽", "◀◁"]
        .iter()
        .position(|all| all.contains(symbol));
    way.map(|way| Side::ALL[way])
}

impl<'a> Reading<'a> {
    pub fn new(drawing: &'a Drawing) -> Self {
        let mut cells = BTreeMap::new();
        for cell in drawing.cells() {
            for right in 0..cell.symbol.width() as i32 {
                let symbol = if right == 0 { &*cell.symbol } else { "" };
                let old = cells.insert(point(cell.x + right, cell.y), (symbol, cell.role));
                assert_eq!(old, None, "two things in one cell\n{drawing}");
            }
        }
        let mut reading = Self {
            cells,
            captions: BTreeMap::new(),
        };
        for (&at, &(_, role)) in &reading.cells {
            if matches!(role, Role::Vertex | Role::Port) {
                reading.captions.insert(at, reading.word(at).0);
            }
        }
        reading
    }

    /// Every edge, once. Panics if a line dangles, is left over, or brushes a third vertex.
    pub fn edges(&self) -> Vec<Seen> {
        let mut followed = BTreeSet::new();
        let mut edges = Vec::new();
        for &at in self.captions.keys() {
            for way in Side::ALL {
                let first = at.step(way);
                let leaves = self
                    .line(first)
                    .is_some_and(|arms| arms.contains(&way.opposite()));
                if leaves && !followed.contains(&first) {
                    edges.push(self.follow(at, way, &mut followed));
                }
            }
        }
        let mut lines = self.cells.keys().filter(|&&at| self.line(at).is_some());
        assert_eq!(
            lines.find(|at| !followed.contains(at)),
            None,
            "a stray line"
        );
        edges
    }

    fn follow(&self, mut at: Point, mut way: Side, followed: &mut BTreeSet<Point>) -> Seen {
        let start = self.captions[&at].clone();
        let (mut label, mut forward, mut heavy) = (String::new(), None, false);
        let mut touched = BTreeSet::new();
        let end = loop {
            at = at.step(way);
            if let Some(caption) = self.captions.get(&at) {
                break caption.clone();
            }
            let &(symbol, role) = self.cells.get(&at).expect("a line ends in nothing");
            if role == Role::Label {
                label = self.word(at).0;
                continue;
            }
            let arms = self.line(at).expect("a line runs into something else");
            if !arms.contains(&way.opposite()) {
                assert!(
                    way.is_horizontal() && "│┃".contains(symbol),
                    "a broken line"
                );
                continue;
            }
            followed.insert(at);
            touched.extend(
                at.neighbours()
                    .iter()
                    .filter_map(|next| self.captions.get(next)),
            );
            heavy |= role == Role::Heavy;
            forward = forward.or(arrow(symbol).map(|points| points == way));
            if arms == [Side::North, Side::South] {
                label.extend(
                    [Side::East, Side::West]
                        .iter()
                        .filter_map(|&s| self.beside(at, s)),
                );
            }
            way = arms[usize::from(arms[0] == way.opposite())];
        };
        assert!(
            touched
                .iter()
                .all(|&caption| *caption == start || *caption == end)
        );
        match forward.unwrap_or(start <= end) {
            true => (start, end, label, forward.is_some(), heavy),
            false => (end, start, label, forward.is_some(), heavy),
        }
    }

    /// The label next to an upright line. Its other side must be blank.
    fn beside(&self, at: Point, side: Side) -> Option<String> {
        let first = at.step(side);
        self.cells
            .get(&first)
            .filter(|cell| cell.1 == Role::Label)?;
        let (text, ends) = self.word(first);
        assert!(
            ends.iter().any(|end| !self.cells.contains_key(end)),
            "whose label?"
        );
        Some(text)
    }

    fn line(&self, at: Point) -> Option<[Side; 2]> {
        let &(symbol, role) = self.cells.get(&at)?;
        arms(symbol).filter(|_| matches!(role, Role::Light | Role::Heavy))
    }

    /// The run of cells with one role that holds this cell, and the cells just outside it.
    fn word(&self, at: Point) -> (String, [Point; 2]) {
        let role = |at: Point| self.cells.get(&at).map(|cell| cell.1);
        let ends = [Side::West, Side::East].map(|side| {
            let mut end = at;
            while role(end) == role(at) {
                end = end.step(side);
            }
            end
        });
        let text = (ends[0].x + 1..ends[1].x).map(|x| self.cells[&point(x, at.y)].0);
        (text.collect(), ends)
    }
}
