//! Graphs that the best draft rejects and that may be members all the same.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::exchange::{Exchange, exchanges, rewirings};
use super::likeness::{Likeness, Oddity};
use crate::learn::guided_graphs::draft::{Generator, PATIENCE, Parser};
use crate::learn::guided_graphs::inquiry::Inquiry;
use crate::learn::guided_graphs::shape::{Item, Shape};
use crate::learn::guided_graphs::store::Id;
use crate::model::{Control, Result};

/// How many exchanges are made at each rank.
const TRIES: usize = 500;
/// How many of the draft's graphs are rewired, and how often that is tried on each.
const WALKS: usize = 16;
const STEPS: usize = 30;
/// How many of the smallest graphs of any build are made for each size, and the work allowed.
const LOOSE_WIDTH: usize = 48;
const LOOSE_WORK: usize = 700_000;
/// The work allowed for finding the slight gaps. Other kinds get a part of it.
const SIFTING_WORK: usize = 2_000_000;
/// The most gaps of each oddity that are kept.
const MOST_GAPS: usize = 30;

pub struct Gap {
    pub graph: Id,
    pub oddity: Oddity,
    /// What sets it apart from the members.
    pub faults: Vec<u64>,
    /// The lower, the likelier it is a member and the easier to judge.
    pub doubt: usize,
    pub exchange: Option<Exchange>,
}

impl Gap {
    fn new(graph: Id, exchange: Option<Exchange>, inquiry: &Inquiry, likeness: &Likeness) -> Self {
        let shape = &inquiry.store[graph];
        let (oddity, faults) = likeness.compare(shape);
        let strangeness = match oddity {
            Oddity::Slight => faults.len() / 2,
            // A new star is likelier than a new bond or structure.
            Oddity::Feature if inquiry.habits.allow(shape) => 12 * faults.len(),
            Oddity::Feature => 8 * faults.len(),
            Oddity::Count => 4 * faults.len(),
        };
        let doubt = shape.size() + strangeness;
        Self {
            graph,
            oddity,
            faults,
            doubt,
            exchange,
        }
    }
}

type Neighbours = IndexMap<Id, Option<Exchange>, FxBuildHasher>;

/// Exchanges among the members and what the best draft makes, and rewirings of those.
pub fn gaps(
    inquiry: &mut Inquiry,
    expected: &[Id],
    likeness: &Likeness,
    largest: usize,
    control: &Control,
) -> Result<Vec<Gap>> {
    let found = neighbours(inquiry, expected, largest).into_iter();
    let open = found.filter(|(graph, _)| !inquiry.is_known(*graph) && !expected.contains(graph));
    let gaps = open.map(|(graph, exchange)| Gap::new(graph, exchange, inquiry, likeness));
    // The draft makes most small graphs that look right, so each size gets its turn.
    let mut turns = FxHashMap::default();
    let gaps = gaps.sorted_by_key(|gap| gap.doubt).map(|gap| {
        let size = inquiry.store[gap.graph].size();
        let turn = turns.entry((gap.oddity, size)).or_insert(0);
        *turn += 1;
        ((gap.oddity, 3 * *turn + size), gap)
    });
    let gaps = gaps.sorted_by_key(|(order, _)| *order).map(|(_, gap)| gap);
    rejected(inquiry, gaps, control)
}

/// Graphs near the members, each with the exchange that made it, if one did.
fn neighbours(inquiry: &mut Inquiry, expected: &[Id], largest: usize) -> Neighbours {
    let mut sources = inquiry.smallest_members();
    sources.truncate(6);
    sources.extend(expected.iter().step_by(expected.len() / 3 + 1).skip(1));
    let (ranks, habits) = (0..inquiry.least_rank.max(2) + 1, &inquiry.habits);
    let keep = |shape: &Shape| {
        shape.size() <= largest
            && (habits.has_lone_vertex() || shape.items.iter().any(Item::is_edge))
            && habits.nearly_allow(shape, habits.degree())
            && inquiry.spelling.is_proper(shape)
    };
    let mut found = Neighbours::default();
    for exchange in exchanges(&mut inquiry.store, &sources, ranks, TRIES, keep) {
        found
            .entry(inquiry.store.add(exchange.whole.clone()))
            .or_insert(Some(exchange));
    }
    let walks = expected
        .iter()
        .rev()
        .step_by(expected.len() / WALKS + 1)
        .chain(&sources);
    let walks = walks
        .copied()
        .filter(|&graph| inquiry.store[graph].size() <= largest)
        .collect_vec();
    for shape in rewirings(&inquiry.store, &walks, STEPS, |shape| {
        inquiry.habits.allow(shape)
    }) {
        found.entry(inquiry.store.add(shape)).or_default();
    }
    for graph in smallest_allowed(inquiry, largest) {
        found.entry(graph).or_default();
    }
    found
}

/// The first of each oddity that the best draft or the habits reject.
fn rejected(
    inquiry: &mut Inquiry,
    gaps: impl Iterator<Item = Gap>,
    control: &Control,
) -> Result<Vec<Gap>> {
    let mut parser = Parser::new(&mut inquiry.store, &inquiry.best, PATIENCE);
    let mut kept = Vec::new();
    for (oddity, gaps) in &gaps.chunk_by(|gap| gap.oddity) {
        control.check()?;
        let store = &mut inquiry.store;
        let deadline = store.work + SIFTING_WORK / if oddity == Oddity::Slight { 1 } else { 4 };
        let rejected = |gap: &Gap| {
            oddity == Oddity::Feature && !inquiry.habits.allow(&store[gap.graph])
                || store.work < deadline && parser.rejects(store, gap.graph)
        };
        kept.extend(gaps.filter(rejected).take(MOST_GAPS));
    }
    Ok(kept)
}

/// The smallest graphs that keep the habits, which random exchanges may well pass by.
fn smallest_allowed(inquiry: &mut Inquiry, largest: usize) -> Vec<Id> {
    let loose = inquiry.loose_drafts().pop().unwrap_or_default();
    let Inquiry { store, habits, .. } = inquiry;
    let keep = |shape: &Shape| habits.allow(shape);
    let mut generator = Generator::new(&loose, LOOSE_WIDTH, &keep);
    let (deadline, mut graphs) = (store.work + LOOSE_WORK, Vec::new());
    while generator.size() < largest && store.work < deadline {
        graphs.extend(generator.grow(store));
    }
    graphs
}
