//! Which two pieces best explain a nonterminal, or the acceptance of a sample.

use super::lens::Moment;
use super::{Lens, Pair, Query, Shown, Source, TreeNode, Trial};
use crate::grammar::Piece;
use crate::model::{Control, Result};

/// What is to be explained.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// The nonterminal with this name, by its latest merge; or else the piece with this text, by
    /// what joins it to the first member of its component.
    Nonterminal(String),
    /// This typed sample, by a substitution that its derivation relies on.
    Sample(String),
}

/// The two pieces for a subject.
#[derive(Clone, PartialEq)]
pub struct PairOf {
    /// The samples in the graph.
    pub read: usize,
    /// The subject.
    pub subject: Subject,
}

impl<L: Shown> Query<L> for PairOf {
    type View = Option<Pair>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Option<Pair>> {
        match &self.subject {
            Subject::Nonterminal(name) => {
                let moment = lens.at(self.read, control)?;
                let piece = moment.named(name).or_else(|| moment.graph.find(name));
                Ok(piece.map(|piece| match moment.graph.component(piece) {
                    first if first == piece => latest_merge(&moment, first),
                    first => [piece, first].map(|piece| moment.graph.piece_text(piece)),
                }))
            }
            Subject::Sample(text) => {
                let (source, text) = (Source::Substitution(self.read), text.clone());
                let trial = Trial {
                    source,
                    text,
                    nth: 0,
                }
                .answer(lens, control)?;
                let moment = lens.at(self.read, control)?;
                let tokens = moment.graph.rules_of(&[], 0);
                let mut bottom_up = (0..trial.tree.len()).rev();
                Ok(bottom_up.find_map(|at| substitution(&moment, &tokens, &trial.tree, at)))
            }
        }
    }
}

/// A piece that has never merged is paired with itself.
fn latest_merge<L: Shown>(moment: &Moment<L>, component: Piece) -> Pair {
    let mut merges = moment.graph.merges().iter().rev();
    let merge = merges.find(|merge| moment.graph.component(merge.components[0]) == component);
    let pieces = merge.map_or([component; 2], |merge| merge.components);
    pieces.map(|piece| moment.graph.piece_text(piece))
}

/// If a node spells something that is no member of its own component, then its rule came from a
/// member `u v`, and one of its children has put another piece in the place of `u` or `v`.
fn substitution<L: Shown>(
    moment: &Moment<L>,
    grammar: &L,
    tree: &[TreeNode],
    at: usize,
) -> Option<Pair> {
    let below =
        |at: usize| (at + 1..tree.len()).take_while(move |&next| tree[next].depth > tree[at].depth);
    let spelled = |at: usize| {
        let leaves = below(at).filter(|&next| tree[next].terminal);
        grammar.spell(
            &leaves
                .map(|leaf| tree[leaf].label.as_str())
                .collect::<Vec<_>>(),
        )
    };
    let component_of = |text: &str| {
        moment
            .graph
            .find(text)
            .map(|piece| moment.graph.component(piece))
    };
    let own = moment
        .named(&tree[at].label)
        .filter(|_| !tree[at].terminal)?;
    let children: Vec<usize> = below(at)
        .filter(|&next| tree[next].depth == tree[at].depth + 1)
        .collect();
    let &[left, right] = &children[..] else {
        return None;
    };
    if component_of(&spelled(at)?) == Some(own) {
        return None;
    }
    let used = [spelled(left)?, spelled(right)?];
    let wanted = used.each_ref().map(|text| component_of(text));
    let members = moment.graph.members(own, 2000).into_iter();
    let splits = members.flat_map(|member| grammar.splits(&moment.graph.piece_text(member)));
    let fitting = splits.filter(|seen| seen.each_ref().map(|text| component_of(text)) == wanted);
    let seen = fitting.min_by_key(|seen| seen[0] != used[0] && seen[1] != used[1])?;
    seen.into_iter()
        .zip(used)
        .find(|(seen, used)| seen != used)
        .map(Into::into)
}
