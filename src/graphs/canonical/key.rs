//! Canonical forms packed small, to serve as keys of tables.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::graphs::{Alphabet, Fragment, Graph, Label, LabelId, Link};

/// Equal exactly for isomorphic fragments over one [`Alphabet`]. A small fragment takes a byte
/// for a vertex and three for an edge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FragmentKey(SmallVec<[u8; 32]>);

impl Fragment {
    /// The packed canonical form.
    pub fn key(&self) -> FragmentKey {
        let Self {
            directed,
            rank,
            labels,
            links,
        } = self.canonical();
        let mut key = FragmentKey(SmallVec::with_capacity(2 + labels.len() + 3 * links.len()));
        key.push(2 * rank as u32 + u32::from(directed));
        key.push(labels.len() as u32);
        labels.iter().for_each(|label| key.push(label.0));
        for link in links {
            [link.from, link.to, link.label.0]
                .into_iter()
                .for_each(|number| key.push(number));
        }
        key
    }
}

impl FragmentKey {
    /// The canonical fragment.
    pub fn fragment(&self) -> Fragment {
        let mut numbers = self.numbers();
        let (head, size) = numbers.next_tuple().unwrap_or_default();
        let mut fragment = Fragment {
            directed: head % 2 == 1,
            rank: head as usize / 2,
            labels: Vec::with_capacity(size as usize),
            links: Vec::with_capacity(self.0.len() / 3),
        };
        fragment
            .labels
            .extend(numbers.by_ref().take(size as usize).map(LabelId));
        let link = |(from, to, label)| Link {
            from,
            to,
            label: LabelId(label),
        };
        fragment.links.extend(numbers.tuples().map(link));
        fragment
    }

    /// Seven bits to a byte, low bits first; the eighth says that more follow.
    fn push(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        let join = |high: u32, byte: &u8| high << 7 | u32::from(byte & 0x7f);
        let groups = self.0.split_inclusive(|&byte| byte < 0x80);
        groups.map(move |group| group.iter().rev().fold(0, join))
    }
}

/// Equal exactly for isomorphic graphs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GraphKey {
    labels: Box<[Label]>,
    shape: FragmentKey,
}

impl GraphKey {
    pub(in crate::graphs) fn new(graph: &Graph) -> Self {
        let on_vertices = graph.labels().cloned();
        let on_edges = graph.edges().map(|edge| edge.label);
        let labels: Box<[Label]> = on_vertices
            .chain(on_edges)
            .sorted_unstable()
            .dedup()
            .collect();
        let mut alphabet = Alphabet::default();
        for label in &labels {
            alphabet.intern(label);
        }
        let shape = Fragment::from_graph(graph, &mut alphabet).key();
        Self { labels, shape }
    }
}
