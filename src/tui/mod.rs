//! The explorer.

mod action;
mod answer_guard;
mod app;
pub mod drawing;
mod explorer;
mod figures;
mod help;
mod inbox;
mod launch;
mod lesson;
mod open;
mod options;
mod paths;
mod start;
mod task;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

use launch::Shared;
pub use launch::{Launch, explore, require_terminal};
