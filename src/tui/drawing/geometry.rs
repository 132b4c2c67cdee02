//! Points, directions, boxes and grids, for the lattice and for cells alike.

use std::ops::Add;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    /// The number of horizontal and vertical steps to `other`.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn is_aligned(self, other: Self) -> bool {
        self.x == other.x || self.y == other.y
    }

    /// The way to another point of the same row or column.
    pub fn toward(self, other: Self) -> Side {
        match (other.x - self.x, other.y - self.y) {
            (1.., _) => Side::East,
            (..=-1, _) => Side::West,
            (_, 1..) => Side::South,
            _ => Side::North,
        }
    }

    pub fn step(self, side: Side) -> Self {
        self + match side {
            Side::North => point(0, -1),
            Side::East => point(1, 0),
            Side::South => point(0, 1),
            Side::West => point(-1, 0),
        }
    }

    pub fn neighbours(self) -> [Self; 4] {
        Side::ALL.map(|side| self.step(side))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

/// Every point of the line through `corners`, both ends included.
pub fn trace(corners: &[Point]) -> impl Iterator<Item = Point> {
    let legs = corners.windows(2).flat_map(|leg| {
        let (side, mut at) = (leg[0].toward(leg[1]), leg[0]);
        (0..leg[0].distance(leg[1])).map(move |_| {
            at = at.step(side);
            at
        })
    });
    corners.first().copied().into_iter().chain(legs)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    North,
    East,
    South,
    West,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::East | Self::West)
    }
}

/// A box that includes both its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The least box that holds the points; the origin alone if there are none.
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let min = points.next().unwrap_or_default();
        points.fold(Self { min, max: min }, Self::with)
    }

    pub fn with(self, at: Point) -> Self {
        Self {
            min: point(self.min.x.min(at.x), self.min.y.min(at.y)),
            max: point(self.max.x.max(at.x), self.max.y.max(at.y)),
        }
    }

    pub fn grown(self, by: Point) -> Self {
        Self {
            min: self.min + point(-by.x, -by.y),
            max: self.max + by,
        }
    }

    /// The width and the height.
    pub fn size(self) -> Point {
        point(self.max.x - self.min.x + 1, self.max.y - self.min.y + 1)
    }

    pub fn contains(self, at: Point) -> bool {
        (self.min.x..=self.max.x).contains(&at.x) && (self.min.y..=self.max.y).contains(&at.y)
    }

    /// The steps from a point to the nearest point of the box.
    pub fn distance(self, at: Point) -> i32 {
        at.distance(point(
            at.x.clamp(self.min.x, self.max.x),
            at.y.clamp(self.min.y, self.max.y),
        ))
    }

    /// Its points, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        let row = move |y| (self.min.x..=self.max.x).map(move |x| point(x, y));
        (self.min.y..=self.max.y).flat_map(row)
    }
}

/// A value for each point of a box.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    bounds: Bounds,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(bounds: Bounds, value: T) -> Self {
        let size = bounds.size();
        let values = vec![value; (size.x * size.y) as usize];
        Self { bounds, values }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// `None` outside the box.
    pub fn get(&self, at: Point) -> Option<T> {
        self.index(at).map(|index| self.values[index])
    }

    /// Does nothing outside the box.
    pub fn set(&mut self, at: Point, value: T) {
        if let Some(index) = self.index(at) {
            self.values[index] = value;
        }
    }

    fn index(&self, at: Point) -> Option<usize> {
        let Bounds { min, .. } = self.bounds;
        let index = (at.y - min.y) * self.bounds.size().x + at.x - min.x;
        self.bounds.contains(at).then_some(index as usize)
    }
}
