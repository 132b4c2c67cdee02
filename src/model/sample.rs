//! The one idea behind strings and graphs: a sample splits into a piece and a context.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;

/// A string or a graph.
pub trait Sample: Clone + Debug + Send + Sync + 'static {
    /// The canonical form: equal exactly for equal strings, or isomorphic graphs.
    type Key: Clone + Debug + Eq + Hash + Send + Sync;
    /// Where a piece lies in a sample; the rest is its context. The default marks nothing.
    type Mark: Clone + Debug + Default + PartialEq + Send + Sync;

    /// The sample's canonical form.
    fn key(&self) -> Self::Key;

    /// The exact text that an oracle gets and a journal keeps.
    fn text(&self) -> Cow<'_, str>;
}
