//! What one rebuild did: in a sentence, and piece by piece as Algorithm 1 goes through it.

use super::lens::{Counts, Moment};
use super::{Lens, Pair, Query, Shown, Source};
use crate::grammar::{Merge, Piece, Sampling};
use crate::model::{Control, Result};

/// Enough occurrences to find a link's context, few enough for every step of fast play.
const OCCURRENCES: usize = 256;

/// The change from the graph of `before` samples to that of `read`.
#[derive(Clone, PartialEq)]
pub struct Change {
    /// The samples in the earlier graph.
    pub before: usize,
    /// The samples in the later one.
    pub read: usize,
}

/// See [`Change`].
#[derive(Default)]
pub struct ChangeView {
    /// The samples in the graph.
    pub read: usize,
    /// All pieces.
    pub pieces: usize,
    /// Those that are new.
    pub new_pieces: usize,
    /// All components.
    pub components: usize,
    /// The new merges.
    pub merges: usize,
    /// The size of the largest component, and whether it is the start.
    pub largest: (usize, bool),
    /// The merge that says most.
    pub join: Option<Join>,
    /// The sentences before and after, if both languages are small.
    pub sentences: Option<[usize; 2]>,
}

/// One merge, in words.
pub struct Join {
    /// The oldest member of each of the two components.
    pub pair: Pair,
    /// The row of the resulting component.
    pub row: usize,
    /// Its name.
    pub name: String,
    /// The name that was lost, if both components were there before.
    pub absorbed: Option<String>,
    /// The shared context.
    pub context: Option<String>,
    /// The newest piece seen in it, then the first few others.
    pub fillers: Vec<String>,
}

impl ChangeView {
    /// Whether one component has swallowed so much that the language is surely too large. The
    /// start is allowed more, since it rightly holds every sample.
    pub fn has_collapsed(&self) -> bool {
        let (size, is_start) = self.largest;
        let percent = if is_start { 60 } else { 40 };
        self.pieces >= 150 && 100 * size >= percent * self.pieces
    }

    /// Whether nearly every piece is still alone, after enough samples to expect better.
    pub fn has_barely_merged(&self, read: usize) -> bool {
        read >= 50 && 4 * self.components >= 3 * self.pieces
    }
}

impl<L: Shown> Query<L> for Change {
    type View = ChangeView;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<ChangeView> {
        let earlier = lens.at(self.before, control)?.counts();
        let sentences_before = sentence_count(lens, self.before, control)?;
        let sentences = sentence_count(lens, self.read, control)?;
        let mut moment = lens.at(self.read, control)?;
        let now = moment.counts();
        let largest = super::growth::largest(moment.graph.merges());
        Ok(ChangeView {
            read: self.read,
            pieces: now.pieces,
            new_pieces: now.pieces - earlier.pieces,
            components: now.pieces - now.merges,
            merges: now.merges - earlier.merges,
            largest: largest.map_or((1, false), |(component, size)| {
                (size, moment.graph.row(component) == 0)
            }),
            join: telling_merge(&moment, earlier).map(|merge| join(&mut moment, merge, earlier)),
            sentences: sentences_before.zip(sentences).map(Into::into),
        })
    }
}

fn sentence_count<L: Shown>(
    lens: &mut Lens<L>,
    read: usize,
    control: &Control,
) -> Result<Option<usize>> {
    const MOST: usize = 100;
    let small = L::IS_TEXT.then(|| lens.small_grammar(&Source::Substitution(read), control));
    let Some(grammar) = small.transpose()?.flatten() else {
        return Ok(None);
    };
    let found = grammar.generate(MOST, Sampling::Shortest, control)?.len();
    Ok(Some(found).filter(|&found| found < MOST))
}

fn is_old(piece: Piece, earlier: Counts) -> bool {
    (piece.0 as usize) < earlier.pieces
}

/// A merge of two old components says more than one that adds a new piece, and one of short
/// pieces more than one of long.
fn telling_merge<L: Shown>(moment: &Moment<L>, earlier: Counts) -> Option<Merge> {
    let length = |piece: Piece| moment.graph.piece_text(piece).len();
    let latest = moment.merges_since(earlier).iter().rev().take(200);
    latest.copied().min_by_key(|merge| {
        let [a, b] = merge.pieces;
        (!is_old(merge.components[1], earlier), length(a) + length(b))
    })
}

fn join<L: Shown>(moment: &mut Moment<L>, merge: Merge, earlier: Counts) -> Join {
    let component = moment.graph.component(merge.components[0]);
    let shared = moment.shared_context(merge.pieces, OCCURRENCES);
    let fillers = match shared {
        Some(pair) => {
            let newest = std::cmp::max_by_key(pair[0], pair[1], |cut| cut.sample);
            let others = moment.graph.sharing(newest, 3).into_iter();
            std::iter::once(newest)
                .chain(others)
                .map(|cut| cut.piece)
                .collect()
        }
        None => merge.pieces.to_vec(),
    };
    let absorbed = merge.components[1];
    Join {
        pair: merge.components.map(|piece| moment.graph.piece_text(piece)),
        row: moment.graph.row(component),
        name: moment.name(component),
        absorbed: is_old(absorbed, earlier).then(|| moment.name(absorbed)),
        context: shared.map(|pair| moment.context_text(pair[0])),
        fillers: fillers
            .into_iter()
            .map(|piece| moment.graph.piece_text(piece))
            .collect(),
    }
}

/// The part that the `nth` new piece of a rebuild plays in Algorithm 1.
#[derive(Clone, PartialEq)]
pub struct PieceStory {
    /// The rebuild.
    pub change: Change,
    /// The piece, counted from 0.
    pub nth: usize,
}

/// See [`PieceStory`].
#[derive(Default)]
pub struct StoryView {
    /// The piece.
    pub text: String,
    /// Its first contexts, each with the other pieces seen there.
    pub contexts: Vec<(String, Vec<String>)>,
    /// Its component's name.
    pub name: String,
    /// The first rules of that component.
    pub rules: Vec<String>,
}

impl<L: Shown> Query<L> for PieceStory {
    type View = StoryView;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<StoryView> {
        let first = lens.at(self.change.before, control)?.graph.piece_count();
        let moment = lens.at(self.change.read, control)?;
        if first + self.nth >= moment.graph.piece_count() {
            return Ok(StoryView::default());
        }
        let piece = Piece((first + self.nth) as u32);
        let (text, component) = (
            moment.graph.piece_text(piece),
            moment.graph.component(piece),
        );
        let contexts = moment.graph.occurrences(piece, 6).into_iter().map(|own| {
            let others = moment.graph.sharing(own, 4).into_iter();
            let others = others.map(|other| moment.graph.piece_text(other.piece));
            (moment.context_text(own), others.collect())
        });
        let contexts = contexts.collect();
        let grammar = moment.graph.rules_of(&[component], 12);
        let grammar = moment.renamed(grammar);
        let rules = grammar.rules().iter();
        Ok(StoryView {
            text,
            contexts,
            name: moment.name(component),
            rules: rules
                .map(|(head, body)| grammar.rule_text(head, body))
                .collect(),
        })
    }
}
