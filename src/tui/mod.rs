//! The explorer.

pub mod drawing;
