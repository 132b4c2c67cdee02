//! A finished drawing.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use ratatui::layout::Size;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::geometry::{Bounds, Point, point};

/// What a cell is part of, for a theme to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A vertex.
    Vertex,
    /// The highlighted vertex.
    Selected,
    /// A port.
    Port,
    /// A nonterminal's box.
    Nonterminal,
    /// An ordinary edge, or a rule's arrow.
    Light,
    /// An edge of the piece.
    Heavy,
    /// The line from a nonterminal to one of its vertices.
    Attachment,
    /// An edge's label.
    Label,
}

/// One grapheme of a drawing. A wide one also covers the cell to its right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The column, from 0.
    pub x: i32,
    /// The row, from 0.
    pub y: i32,
    /// The grapheme.
    pub symbol: Cow<'static, str>,
    /// What it is part of.
    pub role: Role,
}

/// A figure in cells. It prints as plain text, and [`view`](Self::view) makes a widget of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Drawing {
    cells: Vec<Cell>,
    pub(super) extent: Point,
    /// The centre of each vertex that is drawn, by its number in the figure.
    pub(super) centres: Vec<(usize, Point)>,
    pub(super) undrawn: Vec<String>,
    pub(super) hidden_vertices: usize,
}

impl Drawing {
    /// The cells that are not blank.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The room that it takes, which can be more than it was given.
    pub fn size(&self) -> Size {
        let clamp = |length: i32| u16::try_from(length).unwrap_or(u16::MAX);
        Size::new(clamp(self.extent.x), clamp(self.extent.y))
    }

    /// The edges that are missing from it, each as in `a -- b`.
    pub fn undrawn(&self) -> &[String] {
        &self.undrawn
    }

    /// How many vertices of a very large figure are missing from it.
    pub fn hidden_vertices(&self) -> usize {
        self.hidden_vertices
    }

    pub(super) fn put(&mut self, at: Point, symbol: impl Into<Cow<'static, str>>, role: Role) {
        self.cells.push(Cell {
            x: at.x,
            y: at.y,
            symbol: symbol.into(),
            role,
        });
    }

    pub(super) fn write(&mut self, mut at: Point, text: &str, role: Role) {
        for grapheme in text.graphemes(true) {
            self.put(at, grapheme.to_owned(), role);
            at.x += grapheme.width() as i32;
        }
    }

    /// Moves the top left corner to the origin, and measures the drawing.
    pub(super) fn trimmed(mut self) -> Self {
        if !self.cells.is_empty() {
            let bounds = Bounds::of(self.cells.iter().flat_map(|cell| {
                [0, cell.symbol.width() as i32 - 1].map(|right| point(cell.x + right, cell.y))
            }));
            self.shift(point(-bounds.min.x, -bounds.min.y));
            self.extent = bounds.size();
        }
        self
    }

    /// Adds another drawing, with its top left corner here.
    pub(super) fn paste(&mut self, mut other: Self, at: Point) {
        other.shift(at);
        let corner = at + other.extent;
        self.extent = point(self.extent.x.max(corner.x), self.extent.y.max(corner.y));
        self.cells.append(&mut other.cells);
        self.centres.append(&mut other.centres);
        self.undrawn.append(&mut other.undrawn);
        self.hidden_vertices += other.hidden_vertices;
    }

    /// How far it sticks out of `room`, in columns; a row counts as two.
    pub(super) fn overflow(&self, room: Point) -> i32 {
        (self.extent.x - room.x).max(0) + 2 * (self.extent.y - room.y).max(0)
    }

    fn shift(&mut self, by: Point) {
        for cell in &mut self.cells {
            cell.x += by.x;
            cell.y += by.y;
        }
        for (_, centre) in &mut self.centres {
            *centre = *centre + by;
        }
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut at = Point::default();
        for cell in self.cells.iter().sorted_by_key(|cell| (cell.y, cell.x)) {
            while at.y < cell.y {
                writeln!(f)?;
                at = point(0, at.y + 1);
            }
            let blank = (cell.x - at.x).max(0) as usize;
            write!(f, "{:blank$}{}", "", cell.symbol)?;
            at.x = cell.x + cell.symbol.width() as i32;
        }
        writeln!(f)
    }
}
