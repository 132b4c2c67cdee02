//! Why two pieces are together: the shortest chain of shared contexts between them.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lens::Moment;
use super::{Lens, Query, Shown};
use crate::grammar::{Occurrence, Piece};
use crate::model::{Control, Result, Sample};

/// Two pieces, by their text, which outlasts leaving a sample out.
pub type Pair = [String; 2];

/// The chain between two pieces. The merge log is only a spanning forest, so this is a search.
#[derive(Clone, PartialEq)]
pub struct Chain {
    /// The samples in the graph.
    pub read: usize,
    /// The two pieces.
    pub pair: Pair,
}

/// A sample cut into a piece and the two sides of its context.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// What comes before the piece.
    pub left: String,
    /// The piece.
    pub piece: String,
    /// What comes after it.
    pub right: String,
    /// The sample's index.
    pub sample: usize,
}

/// Two pieces in one context.
pub type Link = [Cut; 2];

/// See [`Chain`].
pub enum ChainView<S> {
    /// This text is in no sample read so far.
    Unknown(String),
    /// They are in different components: each one's name and first contexts.
    Apart([(String, Vec<String>); 2]),
    /// They are in one component.
    Together {
        /// Its name.
        name: String,
        /// The links from the first piece to the second.
        links: Vec<Link>,
        /// What the grammar therefore accepts, beyond the samples.
        consequences: Vec<S>,
    },
}

impl<L: Shown> Query<L> for Chain {
    type View = ChainView<L::Sample>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let moment = lens.at(self.read, control)?;
        let found = self
            .pair
            .each_ref()
            .map(|text| moment.graph.find(text).ok_or(text));
        let pieces = match found {
            [Ok(first), Ok(second)] => [first, second],
            [Err(text), _] | [_, Err(text)] => return Ok(ChainView::Unknown(text.clone())),
        };
        let components = pieces.map(|piece| moment.graph.component(piece));
        if components[0] != components[1] {
            return Ok(ChainView::Apart(pieces.map(|piece| {
                let contexts = moment.graph.occurrences(piece, 100).into_iter();
                let name = moment.name(moment.graph.component(piece));
                (name, contexts.map(|own| moment.context_text(own)).collect())
            })));
        }
        let links = shortest_chain(&moment, pieces, control)?;
        let between = links.iter().map(|link| link[1].piece);
        let oldest = moment.graph.members(pieces[0], 4);
        let related = pieces
            .into_iter()
            .chain(between)
            .chain(oldest)
            .unique()
            .collect_vec();
        Ok(ChainView::Together {
            name: moment.name(components[0]),
            consequences: consequences(&moment, &related, self.read),
            links: links
                .iter()
                .map(|link| link.map(|own| moment.cut(own)))
                .collect(),
        })
    }
}

/// Breadth first from the second piece, so that following the parents reads first to second.
fn shortest_chain<L: Shown>(
    moment: &Moment<L>,
    [first, second]: [Piece; 2],
    control: &Control,
) -> Result<Vec<[Occurrence; 2]>> {
    control.begin("searching for a chain", moment.graph.size(first));
    let mut parent: FxHashMap<Piece, [Occurrence; 2]> = FxHashMap::default();
    let mut contexts = FxHashSet::default();
    let mut queue = VecDeque::from([second]);
    while let Some(piece) = queue.pop_front().filter(|_| !parent.contains_key(&first)) {
        control.reach(parent.len())?;
        for (context, own) in moment.contexts(piece, usize::MAX) {
            if !contexts.insert(context) {
                continue;
            }
            for other in moment.graph.sharing(own, usize::MAX) {
                if other.piece != second && !parent.contains_key(&other.piece) {
                    parent.insert(other.piece, [other, own]);
                    queue.push_back(other.piece);
                }
            }
        }
    }
    let next = |link: &[Occurrence; 2]| parent.get(&link[1].piece).copied();
    Ok(std::iter::successors(parent.get(&first).copied(), next).collect())
}

/// What the grammar accepts because these pieces are together: each in the others' places. What
/// no sample even contains says most, so it comes first.
pub(super) fn consequences<L: Shown>(
    moment: &Moment<L>,
    pieces: &[Piece],
    read: usize,
) -> Vec<L::Sample> {
    let sample = |place: &Occurrence| &moment.samples[place.sample as usize];
    let texts: Vec<String> = pieces
        .iter()
        .map(|&piece| moment.graph.piece_text(piece))
        .collect();
    let places = pieces
        .iter()
        .flat_map(|&piece| moment.graph.occurrences(piece, 200));
    let places = places
        .sorted_by_key(|place| sample(place).text().len())
        .take(24);
    let made = places
        .cartesian_product(&texts)
        .filter_map(|(place, text)| L::fill(sample(&place), &moment.graph.mark(place), text));
    let made = made.sorted_by_cached_key(|made| {
        (moment.graph.find(&made.text()).is_some(), made.text().len())
    });
    super::grammar::unseen(made.collect(), &moment.samples[..read])
}

/// What becomes of two pieces if one sample is left out.
#[derive(Clone, PartialEq)]
pub struct WhatIf {
    /// The pieces.
    pub chain: Chain,
    /// The samples to leave out, one at a time.
    pub samples: [usize; 2],
}

/// See [`WhatIf`].
pub enum Outcome {
    /// This piece is in no other sample.
    Gone(String),
    /// They stay together, by way of these pieces.
    Together(Vec<String>),
    /// They fall apart: the first members and the size of each one's component.
    Apart([(Vec<String>, usize); 2]),
}

impl<L: Shown> Query<L> for WhatIf {
    type View = Vec<(usize, Outcome)>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let outcome = |sample: usize| {
            let mut lens = lens.without(self.chain.read, sample);
            let (read, pair) = (lens.samples.len(), self.chain.pair.clone());
            let outcome = match (Chain { read, pair }).answer(&mut lens, control)? {
                ChainView::Unknown(text) => Outcome::Gone(text),
                ChainView::Together { links, .. } => Outcome::Together(
                    links
                        .into_iter()
                        .skip(1)
                        .map(|[cut, _]| cut.piece)
                        .collect(),
                ),
                ChainView::Apart(_) => {
                    let graph = lens.at(read, control)?.graph;
                    Outcome::Apart(self.chain.pair.each_ref().map(|text| {
                        let piece = graph.find(text);
                        let members = piece.into_iter().flat_map(|piece| graph.members(piece, 3));
                        let members = members.map(|member| graph.piece_text(member)).collect();
                        (members, piece.map_or(0, |piece| graph.size(piece)))
                    }))
                }
            };
            Ok((sample, outcome))
        };
        self.samples
            .into_iter()
            .sorted()
            .rev()
            .dedup()
            .map(outcome)
            .collect()
    }
}
