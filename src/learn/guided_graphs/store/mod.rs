//! Each shape once, under a number, and what has been worked out about it.
//!
//! Rival grammars share most of their bodies, and graphs most of their fragments. So the ways
//! in which a body fits a fragment are found once, and parsing is mostly looking them up.

mod outline;
mod recent;

use std::ops::{Index, Range};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::outline::Outline;
use self::recent::Recent;
use super::shape::{Shape, Splits, Table};
use crate::model::Control;

/// The size of a full store, in cells of about ten bytes.
const MOST_CELLS: usize = 50_000_000;

/// A shape's number in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

#[derive(Clone, Copy)]
struct Facts {
    invariant: u64,
    outline: Outline,
}

/// The ways in which a body fits a fragment.
#[derive(Clone, Default)]
pub struct Ways {
    /// Where [`Store::piece`] has the fragment for each hole, way after way.
    pub pieces: Range<u32>,
    pub fits: bool,
    /// Whether there may be more ways, which were too many to list.
    pub cut_short: bool,
}

/// The shapes, and a count of the work done on them. Budgets count this work, never time.
#[derive(Default)]
pub struct Store {
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// By shape. Parsing mostly needs only these.
    facts: Vec<Facts>,
    ways: FxHashMap<(Id, Id), Ways>,
    pieces: Vec<Id>,
    recent: Recent,
    /// The items of all shapes together.
    items: usize,
    /// A unit is about the time it takes to look at one item.
    pub work: usize,
    /// Once this is cancelled no new ways are found, which soon ends any parse.
    pub control: Control,
}

impl Store {
    pub fn new(control: &Control) -> Self {
        Self {
            control: control.clone(),
            ..Self::default()
        }
    }

    /// Whether it takes about as much memory as the learner may use.
    pub fn is_full(&self) -> bool {
        self.items + 10 * self.shapes.len() + 3 * self.ways.len() > MOST_CELLS
    }

    /// Standardises a shape and returns its number.
    pub fn add(&mut self, mut shape: Shape) -> Id {
        if let Some(known) = self.recent.get(&shape) {
            self.work += adding_work(&shape);
            return known;
        }
        let kept = self.recent.keep(&shape);
        let invariant = shape.standardise();
        let id = self.add_standard(shape, invariant);
        self.recent.insert(kept, id);
        id
    }

    /// The number of a shape that has been standardised.
    pub fn add_standard(&mut self, mut shape: Shape, invariant: u64) -> Id {
        self.work += adding_work(&shape);
        let index = self.shapes.get_index_of(&shape).unwrap_or_else(|| {
            self.items += shape.size();
            shape.items.shrink_to_fit();
            let outline = Outline::of(&shape, std::iter::empty());
            self.facts.push(Facts { invariant, outline });
            self.shapes.insert_full(shape).0
        });
        Id(index as u32)
    }

    /// The graphs, smallest first.
    pub fn by_size(&self, graphs: impl Iterator<Item = Id>) -> Vec<Id> {
        graphs.sorted_by_key(|&graph| self[graph].size()).collect()
    }

    /// Adds a graph to some that are in that order.
    pub fn insert_by_size(&self, graphs: &mut Vec<Id>, graph: Id) {
        let at = graphs.partition_point(|&other| self[other].size() <= self[graph].size());
        graphs.insert(at, graph);
    }

    #[inline]
    pub fn outline(&self, fragment: Id) -> Outline {
        self.facts[fragment.0 as usize].outline
    }

    /// A hash on which isomorphic shapes agree.
    fn invariant(&self, shape: Id) -> u64 {
        self.facts[shape.0 as usize].invariant
    }

    pub fn piece(&self, at: u32) -> Id {
        self.pieces[at as usize]
    }

    /// The ways in which a body with this many holes fits a fragment.
    pub fn ways(&mut self, body: Id, holes: usize, host: Id) -> Ways {
        self.work += 2;
        if holes == 0 && (body == host || self.invariant(body) != self.invariant(host)) {
            return Ways {
                fits: body == host,
                ..Ways::default()
            };
        }
        if let Some(ways) = self.ways.get(&(body, host)) {
            return ways.clone();
        }
        if self[body].size() > self[host].size() {
            return Ways::default();
        }
        if self.control.check().is_err() {
            return Ways {
                cut_short: true,
                ..Ways::default()
            };
        }
        let ways = self.find_ways(body, holes, host);
        self.ways.insert((body, host), ways.clone());
        ways
    }

    fn find_ways(&mut self, body: Id, holes: usize, host: Id) -> Ways {
        let (mut found, mut items, mut work) = (Vec::new(), 0, 0);
        let splits = Splits::find(&self[body], &self[host], &mut |piece| {
            let known = self
                .recent
                .get(piece)
                .inspect(|_| work += adding_work(piece));
            found.push(known.ok_or_else(|| piece.clone()));
            items += piece.size();
        });
        // Adding a piece is charged in the place of making it.
        self.work += work + splits.work - 12 * items;
        let pieces = found
            .into_iter()
            .map(|piece| piece.unwrap_or_else(|new| self.add(new)));
        let pieces: Table<Id> = pieces.collect();
        let start = self.pieces.len() as u32;
        let mut distinct: Table<&[Id]> = pieces.chunks(holes.max(1)).collect();
        distinct.sort_unstable();
        self.pieces.extend(distinct.into_iter().dedup().flatten());
        Ways {
            pieces: start..self.pieces.len() as u32,
            fits: splits.fits,
            cut_short: !splits.is_complete(),
        }
    }
}

fn adding_work(shape: &Shape) -> usize {
    10 + shape.size() * (10 + shape.size() / 2)
}

impl Index<Id> for Store {
    type Output = Shape;

    fn index(&self, id: Id) -> &Shape {
        &self.shapes[id.0 as usize]
    }
}
