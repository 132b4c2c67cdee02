//! Graphs drawn in character cells.
