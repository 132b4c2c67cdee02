//! What the pictures for Graphviz share.

use crate::graphs::quoted;
use crate::strings::spelling::printable;

/// A DOT string that Graphviz draws as this very text: it would expand `&amp;`, for one.
pub fn label(text: &str) -> String {
    quoted(&printable(text).replace('&', "&amp;"))
}
