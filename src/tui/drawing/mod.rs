//! Graphs drawn in character cells.
//!
//! A [`Figure`] says what to draw. Each of its connected parts gets several plans on a coarse
//! lattice (`layout`); each plan is spaced out and inked in cells (`paint`); and the first
//! picture without a flaw, or else the least flawed, is the [`Drawing`].
//!
//! Lines never join: every line is one edge, from a vertex to a vertex, and it keeps clear of
//! all others. Where two cross, the horizontal one is broken, as in `─╴│╶─`.
//!
//! ```
//! use ratatui::layout::Size;
//! use subgram::formats::samples::dot::parse_graph;
//! use subgram::tui::drawing::Figure;
//!
//! let path = parse_graph("example", "p -> q [label=a]", true)?;
//! let drawing = Figure::graph(&path, None).draw(Size::new(50, 11), 0);
//! assert_eq!(drawing.to_string(), "[p]──a─▶[q]\n");
//! # Ok::<(), subgram::Error>(())
//! ```

mod choice;
mod figure;
mod geometry;
mod layout;
mod molecule;
mod names;
mod paint;
mod part;
mod picture;
mod rule;
#[cfg(test)]
mod tests;
mod visible;
mod widget;

pub use figure::Figure;
pub(crate) use names::{clause_text, rule_sides};
pub use names::{graph_text, rule_text};
pub use picture::{Cell, Drawing, Role};
pub use visible::visible;
pub use widget::DrawingView;
