//! The parts that screens are made of. None of them knows what is being learned.

mod charts;
mod choices;
mod cursor;
mod field;
mod frame;
mod panel;
pub mod text;
mod tree;

pub use charts::{bar_rows, chart, progress_text};
pub use choices::{Choice, Choices};
pub use cursor::Cursor;
pub use field::Field;
pub use frame::{Chrome, Keys};
pub use panel::Panel;
pub use tree::{outline, tree_rows};
