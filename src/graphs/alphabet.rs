//! Labels as small numbers, so that fragments are cheap to copy and compare.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Label;

/// A label's number in an [`Alphabet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LabelId(pub u32);

impl LabelId {
    /// No label, in every alphabet.
    pub const NONE: Self = Self(0);
}

/// The labels of vertices and edges, numbered in the order met.
#[derive(Clone, Debug)]
pub struct Alphabet(IndexSet<Label, FxBuildHasher>);

impl Default for Alphabet {
    fn default() -> Self {
        Self(IndexSet::from_iter([Label::default()]))
    }
}

impl Alphabet {
    /// The label's number, which is new if the label is.
    pub fn intern(&mut self, label: &Label) -> LabelId {
        self.get(label)
            .unwrap_or_else(|| LabelId(self.0.insert_full(label.clone()).0 as u32))
    }

    /// The label's number, if it has one.
    pub fn get(&self, label: &str) -> Option<LabelId> {
        self.0.get_index_of(label).map(|at| LabelId(at as u32))
    }

    /// The label with this number.
    pub fn label(&self, id: LabelId) -> &Label {
        &self.0[id.0 as usize]
    }
}
