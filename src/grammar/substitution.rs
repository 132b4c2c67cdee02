//! The substitution graph: pieces of samples, joined when they share a context.
//!
//! From `a`, `ab` and `abb`, the pieces `b` and `bb` share the context `a _`, so they lie in one
//! component. Each component is a nonterminal of Algorithm 1's grammar.

use std::ops::Range;

use super::{Form, Language};
use crate::model::{Control, Result, Sample};
pub use crate::model::{Merge, Piece};

/// One place where a piece is cut out of a sample; what remains is a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    /// The piece.
    pub piece: Piece,
    /// The sample's index. A repeated sample counts where it first came.
    pub sample: u32,
    /// Which of the sample's cuts this is, in the graph's own numbering.
    pub cut: u32,
}

/// The substitution graph of the first few samples of a list, and Algorithm 1's grammar of it.
///
/// Pieces are ordered by age: by their first sample, then the whole sample first, then smallest
/// first. A component is known by its oldest member.
pub trait SubstitutionGraph<L: Language>: Send {
    /// Moves forward or back to the graph of the first `read` samples. If interrupted, the graph
    /// is left whole at some other number of samples. On the way forward it reports that number
    /// as its progress.
    fn seek(&mut self, read: usize, control: &Control) -> Result<()>;

    /// The number of distinct pieces.
    fn piece_count(&self) -> usize;

    /// Every merge so far, oldest first. There is one component fewer for each.
    fn merges(&self) -> &[Merge];

    /// The number of components.
    fn component_count(&self) -> usize {
        self.piece_count() - self.merges().len()
    }

    /// These rows of the list of components, oldest first. Costs little more than the rows.
    fn components(&mut self, rows: Range<usize>) -> Vec<Piece>;

    /// A component's row in that list.
    fn row(&mut self, component: Piece) -> usize;

    /// The component that holds a piece.
    fn component(&self, piece: Piece) -> Piece;

    /// The number of pieces in a piece's component.
    fn size(&self, piece: Piece) -> usize;

    /// The oldest `limit` members of a piece's component, oldest first.
    fn members(&self, piece: Piece, limit: usize) -> Vec<Piece>;

    /// The name of the nonterminal whose oldest member this is; `S` for the start. No other piece
    /// ever has this name.
    fn name(&self, piece: Piece) -> String;

    /// The piece that has this [`name`](Self::name).
    fn named(&self, name: &str) -> Option<Piece>;

    /// The piece on one line: a substring, or a fragment in the notation of a rule's body.
    fn piece_text(&self, piece: Piece) -> String;

    /// The piece that [`piece_text`](Self::piece_text) shows so.
    fn find(&self, text: &str) -> Option<Piece>;

    /// The piece's first `limit` occurrences, earliest first.
    fn occurrences(&self, piece: Piece, limit: usize) -> Vec<Occurrence>;

    /// The first `limit` other occurrences that have this one's context, earliest first.
    fn sharing(&self, occurrence: Occurrence, limit: usize) -> Vec<Occurrence>;

    /// Where an occurrence lies in its sample.
    fn mark(&self, occurrence: Occurrence) -> <L::Sample as Sample>::Mark;

    /// Whether the grammar derives the sample at this index of the list, read or not.
    fn derives(&mut self, index: usize, control: &Control) -> Result<bool>;

    /// The index of the last sample that no grammar of earlier ones can derive because it holds
    /// something new, such as a token, if that is cheap to tell.
    fn last_novelty(&self) -> Option<usize> {
        None
    }

    /// The whole grammar.
    fn grammar(&mut self, form: Form, control: &Control) -> Result<L>;

    /// Up to `limit` raw rules of each of these components, which are its first nonterminals.
    fn rules_of(&mut self, components: &[Piece], limit: usize) -> L;

    /// A part of the raw grammar that derives this sample if the whole does, for a grammar too
    /// large to list.
    fn rules_for(&mut self, sample: &L::Sample, control: &Control) -> Result<L>;
}
