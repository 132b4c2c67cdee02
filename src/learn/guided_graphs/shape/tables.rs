//! Tables by vertex that stay off the heap.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

/// A vertex's number. The ports come first.
pub type Vertex = u8;
/// One value for each vertex or item of a shape.
pub type Table<T> = SmallVec<[T; 32]>;

/// Stands for no vertex.
pub const NONE: Vertex = Vertex::MAX;

/// A value for every vertex that a shape could have. Inner loops use it, as it needs no checks.
pub struct ByVertex<T>(pub [T; 256]);

impl<T: Copy> ByVertex<T> {
    #[inline]
    pub fn all(value: T) -> Self {
        Self([value; 256])
    }
}

impl<T> Index<Vertex> for ByVertex<T> {
    type Output = T;

    #[inline]
    fn index(&self, vertex: Vertex) -> &T {
        &self.0[usize::from(vertex)]
    }
}

impl<T> IndexMut<Vertex> for ByVertex<T> {
    #[inline]
    fn index_mut(&mut self, vertex: Vertex) -> &mut T {
        &mut self.0[usize::from(vertex)]
    }
}

/// A union-find that, unlike petgraph's, needs no allocation. It holds how far each vertex is above
/// its parent.
pub struct Links(ByVertex<u8>);

impl Links {
    #[inline]
    pub fn new() -> Self {
        Self(ByVertex::all(0))
    }

    /// The lowest vertex that is joined to this one.
    #[inline]
    pub fn root(&self, mut vertex: Vertex) -> Vertex {
        while self.0[vertex] > 0 {
            vertex -= self.0[vertex];
        }
        vertex
    }

    /// Returns whether the two were apart.
    #[inline]
    pub fn join(&mut self, one: Vertex, other: Vertex) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.abs_diff(other);
        one != other
    }
}
