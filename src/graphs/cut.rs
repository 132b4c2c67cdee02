//! Splitting a graph into a piece and its context.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Fragment, LabelId};
use crate::model::{Control, Error, Result};

/// The most parts that may hang on one set of ports: each subset of them is a piece.
const MOST_BRIDGES: usize = 40;

/// Where a piece lies in a graph. The rest is its context.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cut {
    /// The piece's edges, ascending.
    pub edges: Vec<usize>,
    /// The vertices that the two sides share: port 1, port 2, …
    pub ports: Vec<usize>,
    /// The piece's vertices that no edge touches, ports aside.
    pub isolated: Vec<usize>,
}

impl Cut {
    /// The number of ways to number this many ports.
    pub(crate) fn numbering_count(ports: usize) -> usize {
        (1..=ports).product()
    }

    /// The same piece under each numbering of its ports, this one first.
    pub fn numberings(&self) -> impl Iterator<Item = Self> {
        let orders = self.ports.iter().copied().permutations(self.ports.len());
        orders.map(|ports| Self {
            ports,
            ..self.clone()
        })
    }
}

/// A part that no cut at the chosen ports divides: an edge between ports, or a component of the
/// graph without the ports, with its edges to them.
#[derive(Clone, Default)]
struct Bridge {
    edges: Vec<usize>,
    isolated: Option<usize>,
    /// A bit for each port that it touches.
    ports: u32,
}

impl Fragment {
    /// The piece that a cut takes from this whole graph.
    pub fn piece(&self, cut: &Cut) -> Self {
        let mut piece = self.side(&cut.ports, cut.edges.iter().copied(), &cut.isolated);
        piece.labels[..piece.rank].fill(LabelId::NONE);
        piece
    }

    /// The context that a cut leaves of this whole graph.
    pub fn context(&self, cut: &Cut) -> Self {
        let edges = (0..self.links.len()).filter(|edge| cut.edges.binary_search(edge).is_err());
        let isolated = self.degrees().into_iter().positions(|degree| degree == 0);
        let left = isolated.filter(|vertex| !cut.isolated.contains(vertex));
        self.side(&cut.ports, edges, &left.collect_vec())
    }

    /// The cut that takes a piece back out of this context once they are [glued](Self::glue).
    pub fn seam(&self, piece: &Self) -> Cut {
        let inner = &piece.degrees()[piece.rank..];
        let isolated = inner.iter().positions(|&degree| degree == 0);
        Cut {
            edges: (self.links.len()..).take(piece.links.len()).collect(),
            ports: (0..self.rank).collect(),
            isolated: isolated.map(|new| self.labels.len() + new).collect(),
        }
    }

    fn side(
        &self,
        ports: &[usize],
        edges: impl Iterator<Item = usize>,
        isolated: &[usize],
    ) -> Self {
        const ABSENT: u32 = u32::MAX;
        let mut links: Vec<_> = edges.map(|edge| self.links[edge]).collect();
        let mut labels = Vec::with_capacity(self.labels.len());
        let mut new = vec![ABSENT; self.labels.len()];
        let ends = links.iter().flat_map(|link| link.ends());
        for vertex in ports.iter().chain(isolated).copied().chain(ends) {
            if new[vertex] == ABSENT {
                new[vertex] = labels.len() as u32;
                labels.push(self.labels[vertex]);
            }
        }
        for link in &mut links {
            *link = link.moved(|vertex| new[vertex]);
        }
        Self {
            directed: self.directed,
            rank: ports.len(),
            labels,
            links,
        }
    }

    /// Visits each way to cut this whole graph at up to `rank` vertices that both sides touch,
    /// connected or not. Ports are ascending; see [`Cut::numberings`]. The whole graph is a piece,
    /// and comes first; the empty piece is left out.
    pub fn for_each_cut(
        &self,
        rank: usize,
        control: &Control,
        mut visit: impl FnMut(&Cut) -> Result<()>,
    ) -> Result<()> {
        let shareable = self
            .degrees()
            .into_iter()
            .positions(|degree| degree > 1)
            .collect_vec();
        let mut cut = Cut::default();
        for ports in (0..=rank).flat_map(|count| shareable.iter().copied().combinations(count)) {
            let bridges = self.bridges(&ports)?;
            let all_ports = (1 << ports.len()) - 1;
            cut.ports = ports;
            for chosen in (1..1u64 << bridges.len()).rev() {
                control.check()?;
                let side = |inside: u64| {
                    let numbered = bridges.iter().enumerate();
                    numbered.filter_map(move |(at, bridge)| {
                        (chosen >> at & 1 == inside).then_some(bridge)
                    })
                };
                let touched = |inside| side(inside).fold(0, |ports, bridge| ports | bridge.ports);
                if touched(1) & touched(0) == all_ports {
                    cut.edges.clear();
                    cut.edges.extend(side(1).flat_map(|bridge| &bridge.edges));
                    cut.edges.sort_unstable();
                    cut.isolated = side(1).filter_map(|bridge| bridge.isolated).collect();
                    visit(&cut)?;
                }
            }
        }
        Ok(())
    }

    fn bridges(&self, ports: &[usize]) -> Result<Vec<Bridge>> {
        let size = self.labels.len();
        let mut port_bit = vec![0; size];
        for (at, &port) in ports.iter().enumerate() {
            port_bit[port] = 1 << at;
        }
        let mut components = UnionFind::new(size);
        for [from, to] in self.links.iter().map(|link| link.ends()) {
            if port_bit[from] | port_bit[to] == 0 {
                components.union(from, to);
            }
        }
        let mut bridges: Vec<Bridge> = Vec::new();
        let mut bridge_of = vec![None; size];
        for (edge, link) in self.links.iter().enumerate() {
            let [from, to] = link.ends();
            let at = match [from, to].into_iter().find(|&end| port_bit[end] == 0) {
                Some(inner) => *bridge_of[components.find_mut(inner)].get_or_insert(bridges.len()),
                None => bridges.len(),
            };
            if at == bridges.len() {
                bridges.push(Bridge::default());
            }
            bridges[at].edges.push(edge);
            bridges[at].ports |= port_bit[from] | port_bit[to];
        }
        let untouched =
            |&vertex: &usize| port_bit[vertex] == 0 && bridge_of[components.find(vertex)].is_none();
        bridges.extend((0..size).filter(untouched).map(|vertex| Bridge {
            isolated: Some(vertex),
            ..Bridge::default()
        }));
        if bridges.len() > MOST_BRIDGES {
            return Err(Error::Limit(format!(
                "a graph falls into {} parts at {} ports, and the limit is {MOST_BRIDGES}: \
                 use samples with fewer components, or lower --rank",
                bridges.len(),
                ports.len()
            )));
        }
        Ok(bridges)
    }
}
