//! Each shape once, under a number, and what has been worked out about it.
//!
//! Rival grammars share most of their bodies, and graphs most of their fragments. So the ways
//! in which a body fits a fragment are found once, and parsing is mostly looking them up.

use std::ops::{Index, Range};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::shape::{Item, Shape, Table};
use super::split::Splits;
use crate::model::Control;

/// The size of a full store, in cells of about ten bytes.
const MAX_CELLS: usize = 50_000_000;
const MAX_RECENT_CELLS: usize = 2_000_000;

/// A shape's number in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

/// What a fragment shows at its ports, in 16 bits for each: which items, and how many.
/// A nonterminal's outline covers those of all its fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outline(pub u64);

impl Outline {
    /// The low bits of a port count its items in unary.
    const COUNT: u64 = 0b1111;

    /// The outline of a shape whose holes hold fragments with these outlines.
    pub fn of(shape: &Shape, mut holes: impl Iterator<Item = Self>) -> Self {
        let mut ports = [(0, 0); 4];
        for item in &shape.items {
            let inside = item.is_call().then(|| holes.next().unwrap_or_default());
            for (nth, &end) in item.ends().iter().enumerate() {
                let Some((count, looks)) = ports[..shape.rank as usize].get_mut(end as usize)
                else {
                    continue;
                };
                let bits = inside.map_or_else(|| Self::alone(item, nth), |it| it.0 >> (16 * nth));
                *count += (bits & Self::COUNT).count_ones();
                *looks |= bits & 0xffff & !Self::COUNT;
            }
        }
        let packed = ports
            .iter()
            .rev()
            .map(|(count, looks)| looks | ((1 << count.min(&4)) - 1));
        Self(packed.fold(0, |all, port| all << 16 | port))
    }

    fn alone(item: &Item, nth: usize) -> u64 {
        let look = item.look(nth);
        1 | 16 << (((look >> 4) * 2 + (look & 3) + (look >> 2 & 3) * 5) % 12)
    }

    /// How much of this outline lies outside the other.
    pub fn excess(self, other: Self) -> u32 {
        (self.0 & !other.0).count_ones()
    }
}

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
    shapes: IndexMap<Shape, Facts, FxBuildHasher>,
    ways: FxHashMap<(Id, Id), Ways>,
    pieces: Vec<Id>,
    /// Shapes as they were before standardising, most of which come again. Forgetting them changes
    /// nothing but the time taken.
    recent: FxHashMap<Shape, Id>,
    recent_cells: usize,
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
        self.items + 10 * self.shapes.len() + 3 * self.ways.len() > MAX_CELLS
    }

    /// Standardises a shape and returns its number.
    pub fn add(&mut self, shape: Shape) -> Id {
        if let Some(&known) = self.recent.get(&shape) {
            self.work += adding_work(&shape);
            return known;
        }
        let mut standard = shape.clone();
        let invariant = standard.standardise();
        let id = self.add_standard(standard, invariant);
        if self.recent_cells > MAX_RECENT_CELLS {
            self.recent.clear();
            self.recent_cells = 0;
        }
        self.recent_cells += 10 + shape.size();
        self.recent.insert(shape, id);
        id
    }

    /// The number of a shape that has been standardised.
    pub fn add_standard(&mut self, mut shape: Shape, invariant: u64) -> Id {
        self.work += adding_work(&shape);
        let index = self.shapes.get_index_of(&shape).unwrap_or_else(|| {
            self.items += shape.size();
            shape.items.shrink_to_fit();
            let outline = Outline::of(&shape, std::iter::empty());
            let facts = Facts { invariant, outline };
            self.shapes.insert_full(shape, facts).0
        });
        Id(index as u32)
    }

    pub fn outline(&self, fragment: Id) -> Outline {
        self.shapes[fragment.0 as usize].outline
    }

    /// A hash on which isomorphic shapes agree.
    pub fn invariant(&self, shape: Id) -> u64 {
        self.shapes[shape.0 as usize].invariant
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
        if self[body].size() > self[host].size() {
            return Ways::default();
        }
        if let Some(ways) = self.ways.get(&(body, host)) {
            return ways.clone();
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
            found.push(known.copied().ok_or_else(|| piece.clone()));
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
        let (shape, _) = self
            .shapes
            .get_index(id.0 as usize)
            .expect("ids come from this store");
        shape
    }
}
