//! Graphs near the members: with one piece replaced by another, or with edges rewired.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use crate::learn::guided_graphs::draft::START;
use crate::learn::guided_graphs::shape::{Cut, Item, Shape, cuts};
use crate::learn::guided_graphs::store::{Id, Store};

/// The most cuts of one member at one rank that are used.
const MOST_CUTS: usize = 400;

#[derive(Clone)]
pub struct Exchange {
    pub context: Shape,
    /// The context with the new piece in its hole.
    pub whole: Shape,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    member: &'a Shape,
    cut: Cut,
    /// Equal for cuts whose ports have the same items on either side.
    seam: u64,
}

/// Random exchanges among these members. Half are between small parts, and half between cuts
/// that look alike from their ports.
pub fn exchanges(
    store: &mut Store,
    members: &[Id],
    ranks: Range<usize>,
    tries: usize,
    keep: impl Fn(&Shape) -> bool,
) -> Vec<Exchange> {
    let members = members
        .iter()
        .map(|&member| store[member].clone())
        .collect_vec();
    let mut rng = Rng::with_seed(members.len() as u64);
    let mut found = Vec::new();
    for rank in ranks {
        let mut pieces = Vec::new();
        for member in &members {
            let mut cuts = cuts(member, rank, &mut store.work);
            rng.shuffle(&mut cuts);
            cuts.sort_by_key(|cut| cut.oddness);
            pieces.extend(cuts.into_iter().take(MOST_CUTS).map(|cut| {
                let (cut, seam) = cut.shuffled(&mut rng).aligned(member);
                Place { member, cut, seam }
            }));
        }
        let mut contexts = pieces.clone();
        pieces.sort_by_key(|place| place.cut.size() + place.cut.oddness);
        contexts.sort_by_key(|place| place.member.size() - place.cut.size() + place.cut.oddness);
        let alike = pieces.iter().copied().into_group_map_by(|place| place.seam);
        for nth in 0..tries.min(2 * pieces.len().pow(2)) {
            let outer = early(&mut rng, &contexts, 1 + 2 * (nth % 2));
            let piece = if nth % 2 == 0 {
                let inner = early(&mut rng, &alike[&outer.seam], 2);
                inner.cut.piece(inner.member)
            } else {
                let inner = early(&mut rng, &pieces, 3);
                inner.cut.shuffled(&mut rng).piece(inner.member)
            };
            let context = outer.cut.context(outer.member, START);
            found.extend(
                context
                    .filled(&piece)
                    .filter(&keep)
                    .map(|whole| Exchange { context, whole }),
            );
        }
    }
    found
}

/// The earliest of a few random places.
fn early<'a>(rng: &mut Rng, places: &[Place<'a>], draws: usize) -> Place<'a> {
    places[(0..draws).fold(places.len() - 1, |least, _| {
        least.min(rng.usize(..places.len()))
    })]
}

/// Walks at random from each graph, by letting two edges of one label exchange their heads.
/// Each vertex keeps its star, so the graphs on the way have the counts of the first.
pub fn rewirings(
    store: &Store,
    graphs: &[Id],
    steps: usize,
    keep: impl Fn(&Shape) -> bool,
) -> Vec<Shape> {
    let mut rng = Rng::with_seed(graphs.len() as u64);
    let mut found = Vec::new();
    for &graph in graphs {
        let mut shape = store[graph].clone();
        for _ in (0..steps).filter(|_| store[graph].size() > 1) {
            let (one, other) = (rng.usize(..shape.size()), rng.usize(..shape.size()));
            let first = shape.items[one];
            let second = rng
                .choice(shape.items[other].orientations().collect_vec())
                .unwrap_or(first);
            if one == other
                || !first.is_edge()
                || (first.kind, first.name) != (second.kind, second.name)
            {
                continue;
            }
            let mut next = shape.clone();
            next.items[one] =
                Item::new(first.kind, first.name, &[first.ends()[0], second.ends()[1]]);
            next.items[other] =
                Item::new(first.kind, first.name, &[second.ends()[0], first.ends()[1]]);
            if keep(&next) {
                found.push(next.clone());
                shape = next;
            }
        }
    }
    found
}
