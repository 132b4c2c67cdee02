//! Graphs drawn in character cells.

mod visible;

pub use visible::visible;
