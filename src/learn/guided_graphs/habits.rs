//! What all known members have in common, and any other member is taken to share.
//!
//! A draft only has to be right about graphs that keep these habits, which lets it be short:
//! "any tree" and the stars of degree 1, 2 and 3 together describe the trees of degree at most 3.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::shape::{Item, Kind, Links, Shape, Table, Vertex, mix};
use crate::graphs::MOST_RANK;

/// A star with more parts than this is not taken apart.
const MOST_PARTS: usize = 4096;

/// How much of a vertex the habits look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Its label, and the labels and directions of its edges.
    Edges,
    /// Its label and its degree.
    Degree,
    /// Its label alone.
    Label,
}

/// A vertex's label with the labels and directions of its edges, as a hash that adds up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Star {
    pub degree: usize,
    tags: usize,
    hash: u64,
}

impl Star {
    fn of(item: &Item, nth: usize, detail: Detail) -> Self {
        match detail {
            Detail::Degree if item.is_edge() => {
                return Self {
                    degree: 1,
                    ..Self::default()
                };
            }
            Detail::Label if item.is_edge() => return Self::default(),
            _ => {}
        }
        Self {
            degree: item.is_edge().into(),
            tags: (item.kind == Kind::Tag).into(),
            hash: mix(item.look(nth).into()),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            degree: self.degree + other.degree,
            tags: self.tags + other.tags,
            hash: self.hash.wrapping_add(other.hash),
        }
    }
}

/// The stars of a shape's vertices, leaving its holes out.
pub fn stars(shape: &Shape, detail: Detail) -> Table<Star> {
    let mut stars = shape.table(Star::default());
    for item in shape.items.iter().filter(|item| !item.is_call()) {
        for (nth, &end) in item.ends().iter().enumerate() {
            stars[end as usize] = stars[end as usize].plus(Star::of(item, nth, detail));
        }
    }
    stars
}

/// A star that no member has.
pub struct NewStar {
    pub star: Star,
    /// Whether it is a known star with one more edge.
    pub extends: bool,
    /// The pairs of its items that meet at no vertex of a member.
    pub new_pairs: Vec<Star>,
}

impl NewStar {
    /// Whether a refusal of this star makes the other unlikely too.
    pub fn speaks_against(&self, other: &Self) -> bool {
        let shares = |pair| other.new_pairs.contains(pair);
        self.star == other.star || !self.new_pairs.is_empty() && self.new_pairs.iter().all(shares)
    }
}

/// All that the habits need to know of a fragment to judge a graph that holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Boundary {
    stars: [Star; MOST_RANK],
    /// For each port, the first port that a path joins it to.
    linked: [Vertex; MOST_RANK],
    /// A bit for each pair of ports that an edge joins.
    adjacent: u16,
}

#[derive(Clone)]
pub struct Habits {
    detail: Detail,
    stars: FxHashSet<Star>,
    /// Every part of a star, unless some star has too many.
    parts: Option<FxHashSet<Star>>,
    degree: usize,
    simple: bool,
    connected: bool,
    acyclic: bool,
    loopless: bool,
}

impl Habits {
    /// The habits of no member, which allow nothing.
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            stars: FxHashSet::default(),
            parts: Some(FxHashSet::default()),
            degree: 0,
            simple: true,
            connected: true,
            acyclic: true,
            loopless: true,
        }
    }

    /// The largest degree in a member.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// How many stars the members have.
    pub fn variety(&self) -> usize {
        self.stars.len()
    }

    pub fn has_lone_vertex(&self) -> bool {
        self.stars.iter().any(|star| star.degree == 0)
    }

    pub fn is_acyclic(&self) -> bool {
        self.acyclic
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    fn knows(&self, star: &Star) -> bool {
        self.stars.contains(star)
    }

    /// The shape's first star that no member has.
    pub fn new_star(&self, shape: &Shape) -> Option<NewStar> {
        let (vertex, star) = stars(shape, self.detail)
            .into_iter()
            .find_position(|star| !self.knows(star))?;
        let rays = rays(shape, vertex as Vertex, self.detail).collect_vec();
        let extends =
            |ray: &Star| ray.tags == 0 && self.stars.iter().any(|known| known.plus(*ray) == star);
        let pairs = rays
            .iter()
            .tuple_combinations()
            .map(|(one, other)| one.plus(*other));
        let new_pairs = pairs.filter(|pair| !self.is_part(pair)).unique().collect();
        Some(NewStar {
            star,
            extends: rays.iter().any(extends),
            new_pairs,
        })
    }

    fn is_part(&self, star: &Star) -> bool {
        match &self.parts {
            Some(parts) => parts.contains(star),
            None => star.degree <= self.degree && star.tags <= 1,
        }
    }

    /// Gives up the habits that a new member breaks.
    pub fn admit(&mut self, member: &Shape) {
        if self.allow(member) {
            return;
        }
        let (links, acyclic) = linked(member);
        self.simple &= is_simple(member);
        self.loopless &= !has_loop(member);
        self.acyclic &= acyclic;
        self.connected &= hangs_together(member, &links);
        for (vertex, star) in stars(member, self.detail).into_iter().enumerate() {
            self.degree = self.degree.max(star.degree);
            if self.stars.insert(star) {
                self.parts = self
                    .parts
                    .take()
                    .zip(parts(member, vertex as Vertex, self.detail))
                    .map(|(mut parts, more)| {
                        parts.extend(more);
                        parts
                    });
            }
        }
    }

    /// Whether the shape keeps the habits, or may once its holes and ports are glued.
    pub fn allow(&self, shape: &Shape) -> bool {
        let fits = |(star, open)| {
            if open {
                self.is_part(&star)
            } else {
                self.knows(&star)
            }
        };
        stars_and_openness(shape, self.detail).all(fits) && self.allow_structure(shape)
    }

    /// Like [`allow`](Self::allow), but one new star of at most this degree may occur.
    pub fn nearly_allow(&self, shape: &Shape, degree: usize) -> bool {
        let mut new = None;
        let fits = |(star, open): (Star, bool)| {
            let possible = star.degree <= degree && star.tags <= 1;
            possible && (open || self.knows(&star) || *new.get_or_insert(star) == star)
        };
        stars_and_openness(shape, self.detail).all(fits) && self.allow_structure(shape)
    }

    /// Whether the shape keeps all habits but the stars.
    fn allow_structure(&self, shape: &Shape) -> bool {
        let (links, acyclic) = linked(shape);
        let has_holes = shape.calls().next().is_some();
        (acyclic || !self.acyclic)
            && (!self.connected || has_holes || hangs_together(shape, &links))
            && (!self.loopless || !has_loop(shape))
            && (!self.simple || acyclic || is_simple(shape))
    }

    pub fn boundary(&self, fragment: &Shape) -> Boundary {
        let (stars, (links, _)) = (stars(fragment, self.detail), linked(fragment));
        let mut boundary = Boundary::default();
        for &port in fragment.ports() {
            boundary.stars[port as usize] = stars[port as usize];
            if self.connected || self.acyclic {
                boundary.linked[port as usize] = links.root(port);
            }
        }
        for (low, high) in fragment
            .pairs()
            .filter(|pair| self.simple && pair.1 < fragment.rank)
        {
            boundary.adjacent |= 1 << (4 * low + high);
        }
        boundary
    }
}

/// Each vertex's star, and whether more can come to it.
fn stars_and_openness(shape: &Shape, detail: Detail) -> impl Iterator<Item = (Star, bool)> {
    let mut open = shape.table(false);
    for &vertex in shape.calls().flat_map(Item::ends).chain(shape.ports()) {
        open[vertex as usize] = true;
    }
    stars(shape, detail).into_iter().zip(open)
}

/// What each item at a vertex adds to its star.
fn rays(shape: &Shape, vertex: Vertex, detail: Detail) -> impl Iterator<Item = Star> {
    shape.items.iter().flat_map(move |item| {
        let here = item.ends().iter().positions(move |&end| end == vertex);
        here.map(move |nth| Star::of(item, nth, detail))
    })
}

fn parts(shape: &Shape, vertex: Vertex, detail: Detail) -> Option<Vec<Star>> {
    rays(shape, vertex, detail).try_fold(vec![Star::default()], |parts, ray| {
        let grown = parts.iter().map(|part| part.plus(ray));
        let parts = parts.iter().copied().chain(grown).unique().collect_vec();
        (parts.len() <= MOST_PARTS).then_some(parts)
    })
}

fn has_loop(shape: &Shape) -> bool {
    shape.pairs().any(|(low, high)| low == high)
}

fn is_simple(shape: &Shape) -> bool {
    let mut pairs: Table<_> = shape.pairs().collect();
    pairs.sort_unstable();
    pairs.windows(2).all(|two| two[0] != two[1])
}

/// Which vertices are joined by paths, and whether no edge closes a cycle.
fn linked(shape: &Shape) -> (Links, bool) {
    let mut links = Links::new();
    let closing = shape
        .pairs()
        .filter(|&(low, high)| !links.join(low, high))
        .count();
    (links, closing == 0)
}

/// Whether each vertex has a path to a port or, with no ports, to all others.
fn hangs_together(shape: &Shape, links: &Links) -> bool {
    (0..shape.order).all(|vertex| links.root(vertex) < shape.rank.max(1))
}
