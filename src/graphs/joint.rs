//! The ways to put two pieces together, which are the bodies of binary rules.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Alphabet, Call, Fragment, GraphBody, LabelId};
use crate::grammar::Nonterminal;

/// A few vertices, or a few port numbers.
pub(crate) type Ports = SmallVec<[u16; 8]>;

/// Each way to number the ports of a fragment, the present one first. The order is that of
/// [`Cut::numberings`](super::Cut::numberings).
pub(crate) fn numberings(rank: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..rank).permutations(rank)
}

/// Where each of these ports stands in another numbering of them.
pub(super) fn order_of(ports: &[u16], other: &[u16]) -> impl Iterator<Item = usize> {
    ports
        .iter()
        .filter_map(|port| other.iter().position(|other| other == port))
}

/// Two pieces with some of their ports identified.
///
/// Its *seats* are the left piece's ports, then the right piece's other ports. Each either takes
/// a label, or is a port of the result, in the order of the seats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Joint {
    left_rank: u16,
    /// The seat of each port of the right piece.
    right: Ports,
    /// By seat: its label, or `None` for a port.
    seats: SmallVec<[Option<LabelId>; 8]>,
}

impl Joint {
    /// The joint of two pieces of one graph, given their port vertices; and its port vertices.
    pub(super) fn between(
        left: &[u16],
        right: &[u16],
        label: impl Fn(u16) -> Option<LabelId>,
    ) -> (Self, Ports) {
        let mut vertices = Ports::from_slice(left);
        let mut seat = |vertex: &u16| {
            let known = vertices.iter().position(|seated| seated == vertex);
            known.unwrap_or_else(|| {
                vertices.push(*vertex);
                vertices.len() - 1
            }) as u16
        };
        let right = right.iter().map(&mut seat).collect();
        let seats = vertices.iter().map(|&vertex| label(vertex)).collect();
        vertices.retain(|vertex| label(*vertex).is_none());
        (
            Self {
                left_rank: left.len() as u16,
                right,
                seats,
            },
            vertices,
        )
    }

    /// Every way to identify ports of pieces of these ranks, with all seats still ports.
    pub(crate) fn meetings(left_rank: usize, right_rank: usize) -> impl Iterator<Item = Self> {
        let left = Ports::from_iter(0..left_rank as u16);
        let picks = (0..(left_rank + right_rank) as u16).permutations(right_rank);
        picks
            .map(move |right| Self::between(&left, &right, |_| None).0)
            .unique()
    }

    /// Every way to give labels to seats so that at most `rank` ports are left.
    pub(crate) fn closings(&self, rank: usize, labels: &[LabelId]) -> impl Iterator<Item = Self> {
        let fates = [None]
            .into_iter()
            .chain(labels.iter().copied().map(Some))
            .collect_vec();
        let all = self
            .seats
            .iter()
            .map(|_| fates.clone())
            .multi_cartesian_product();
        all.map(|seats| Self {
            seats: seats.into(),
            ..self.clone()
        })
        .filter(move |joint| joint.rank() <= rank)
    }

    /// The number of ports of the result.
    pub(crate) fn rank(&self) -> usize {
        self.seats.iter().filter(|seat| seat.is_none()).count()
    }

    /// By seat, the sum of two pieces' numbers for their ports.
    pub(crate) fn sums(&self, left: &[usize], right: &[usize]) -> SmallVec<[usize; 8]> {
        let mut sums = SmallVec::from_slice(left);
        sums.resize(self.seats.len(), 0);
        self.right
            .iter()
            .zip(right)
            .for_each(|(&seat, number)| sums[usize::from(seat)] += number);
        sums
    }

    /// The seats that are ports of the result.
    pub(crate) fn open_seats(&self) -> impl Iterator<Item = usize> {
        self.seats.iter().positions(Option::is_none)
    }

    /// The seats alone as a piece whose port `i` is the result's port `order[i]`; and where the two
    /// pieces go in it.
    fn frame(
        &self,
        order: impl Iterator<Item = usize>,
        directed: bool,
    ) -> (Fragment, [Vec<usize>; 2]) {
        let open: SmallVec<[usize; 8]> = self.open_seats().collect();
        let mut frame = Fragment::ports(directed, open.len());
        let mut vertex_of = vec![0; self.seats.len()];
        order
            .enumerate()
            .for_each(|(port, old)| vertex_of[open[old]] = port);
        for (seat, label) in self.seats.iter().enumerate() {
            if let Some(label) = *label {
                vertex_of[seat] = frame.labels.len();
                frame.labels.push(label);
            }
        }
        let right = self
            .right
            .iter()
            .map(|&seat| vertex_of[usize::from(seat)])
            .collect();
        vertex_of.truncate(self.left_rank.into());
        (frame, [vertex_of, right])
    }

    /// The piece that two pieces make.
    pub(crate) fn combine(&self, left: &Fragment, right: &Fragment) -> Fragment {
        let (mut piece, places) = self.frame(0..self.rank(), left.directed);
        piece.attach(left, &places[0]);
        piece.attach(right, &places[1]);
        piece
    }

    /// The body that calls two nonterminals so, with the result's ports in this order.
    pub(crate) fn body(
        &self,
        callees: [Nonterminal; 2],
        order: &[usize],
        alphabet: &Alphabet,
    ) -> GraphBody {
        let (frame, places) = self.frame(order.iter().copied(), false);
        let calls = callees
            .into_iter()
            .zip(places)
            .map(|(nonterminal, arguments)| Call {
                nonterminal,
                arguments,
            });
        GraphBody {
            calls: calls.collect(),
            ..frame.to_body(alphabet)
        }
    }
}
