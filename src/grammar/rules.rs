//! Named nonterminals and their alternatives, whatever a rule's body is made of.

use std::fmt::Debug;
use std::hash::Hash;

/// A nonterminal's number within one grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nonterminal(pub u32);

impl Nonterminal {
    /// The first nonterminal of a grammar is its start.
    pub const START: Self = Self(0);

    /// The number as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The right side of a rule: a sequence of symbols, or a graph with holes.
pub trait Body: Clone + Debug + Eq + Hash + Send + Sync {
    /// The nonterminals that the body uses, in order, with repeats.
    fn nonterminals(&self) -> impl Iterator<Item = Nonterminal>;

    /// The number of symbols, or of edges and holes.
    fn size(&self) -> usize;

    /// Replaces each nonterminal by another.
    fn renumber(&mut self, new: impl Fn(Nonterminal) -> Nonterminal);

    /// This body with its `nth` use of a nonterminal replaced by `inner`.
    fn substitute(&self, nth: usize, inner: &Self) -> Self;
}

/// The rules of a grammar, grouped by head. With no nonterminal, the language is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules<B> {
    names: Vec<String>,
    bodies: Vec<Vec<B>>,
}

impl<B> Default for Rules<B> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            bodies: Vec::new(),
        }
    }
}

impl<B: Body> Rules<B> {
    /// Adds a nonterminal that has no rules yet. The caller keeps names distinct.
    pub fn declare(&mut self, name: impl Into<String>) -> Nonterminal {
        self.names.push(name.into());
        self.bodies.push(Vec::new());
        Nonterminal(self.names.len() as u32 - 1)
    }

    /// Adds the rule `head -> body`.
    pub fn add(&mut self, head: Nonterminal, body: B) {
        self.bodies[head.index()].push(body);
    }

    /// The nonterminals, the start first.
    pub fn nonterminals(
        &self,
    ) -> impl DoubleEndedIterator<Item = Nonterminal> + ExactSizeIterator + Clone + use<B> {
        (0..self.names.len() as u32).map(Nonterminal)
    }

    /// A nonterminal's name.
    pub fn name(&self, nonterminal: Nonterminal) -> &str {
        &self.names[nonterminal.index()]
    }

    /// Gives a nonterminal another name.
    pub fn rename(&mut self, nonterminal: Nonterminal, name: impl Into<String>) {
        self.names[nonterminal.index()] = name.into();
    }

    /// A nonterminal's alternatives.
    pub fn bodies(&self, head: Nonterminal) -> &[B] {
        &self.bodies[head.index()]
    }

    /// A nonterminal's alternatives, to edit.
    pub fn bodies_mut(&mut self, head: Nonterminal) -> &mut Vec<B> {
        &mut self.bodies[head.index()]
    }

    /// Every rule, as its head and body.
    pub fn iter(&self) -> impl Iterator<Item = (Nonterminal, &B)> {
        self.nonterminals()
            .flat_map(|head| self.bodies(head).iter().map(move |body| (head, body)))
    }

    /// Keeps the marked nonterminals, in order. Their rules must use no others.
    pub(super) fn retain(&mut self, keep: &[bool]) {
        let old = std::mem::take(self);
        let mut numbers = Vec::with_capacity(keep.len());
        for ((name, bodies), &kept) in old.names.into_iter().zip(old.bodies).zip(keep) {
            numbers.push(Nonterminal(self.names.len() as u32));
            if kept {
                self.names.push(name);
                self.bodies.push(bodies);
            }
        }
        self.redirect(|used| numbers[used.index()]);
    }

    /// Replaces each nonterminal in each body by another.
    pub fn redirect(&mut self, new: impl Fn(Nonterminal) -> Nonterminal) {
        for body in self.bodies.iter_mut().flatten() {
            body.renumber(&new);
        }
    }

    /// The number of rules.
    pub fn len(&self) -> usize {
        self.bodies.iter().map(Vec::len).sum()
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.bodies.iter().all(Vec::is_empty)
    }
}
