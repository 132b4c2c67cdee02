//! Ways that the target of an edge lacks, though they mostly follow what the edge reads. Such an
//! edge needs a target of its own.

use itertools::Itertools;

use super::Prospect;
use crate::learn::guided_strings::alphabet::{NONZERO, Shape, Symbol};
use crate::learn::guided_strings::automaton::{Arc, Label, StateId};
use crate::learn::guided_strings::search::State;
use crate::learn::guided_strings::search::notes::{Opening, Way};

/// Counts against a way before anything is known.
const DOUBT: f32 = 0.5;

impl State {
    /// Such ways, with odds of at least these.
    pub(super) fn prospects_after_edges(&mut self, least: f32) -> Vec<Prospect> {
        let mut prospects = self.after_spaces();
        prospects.extend(self.after_digits());
        // The last symbol alone, and with the one before it.
        for depth in [1, 2] {
            let context =
                |(from, edge): Arc| [Some(edge.label.last()), self.automaton[from].arrival()];
            let groups = self
                .automaton
                .arcs()
                .into_group_map_by(|&arc| context(arc)[..depth].to_vec());
            for (context, arcs) in groups.into_iter().sorted_unstable() {
                self.work += arcs.len().pow(2) as u64;
                prospects.extend(self.after_context(&context, &arcs));
            }
        }
        prospects.retain(|prospect| prospect.odds >= least);
        prospects
    }

    /// The first untried one of some edges, with the odds that so many states for and against give it.
    fn first_open(
        &self,
        arcs: impl Iterator<Item = Arc> + Clone,
        way: Way,
        [ayes, noes]: [usize; 2],
    ) -> Option<Prospect> {
        let mut openings = arcs.map(|arc| Opening::after(arc, way));
        let refused = openings
            .clone()
            .filter(|&opening| self.notes.is_refused(opening));
        let odds = ayes as f32 / ((noes + refused.count()) as f32 + DOUBT);
        let opening = openings.find(|opening| !self.notes.outcomes.contains_key(opening))?;
        let donors = vec![opening.state];
        Some(Prospect {
            odds,
            opening,
            donors,
        })
    }

    fn has_way(&self, state: StateId, way: Way) -> bool {
        self.automaton.ways(state).contains(&way)
    }

    /// What may come next mostly may after a space as well.
    fn after_spaces(&self) -> Vec<Prospect> {
        let is_space = |&(from, edge): &Arc| {
            self.alphabet.is_blank(edge.label.first()) && self.lexeme(from).is_none()
        };
        let spaces = self.automaton.arcs().filter(is_space);
        let across = spaces.flat_map(|arc| self.automaton.ways(arc.0).map(move |way| (way, arc)));
        let prospect = |(way, arcs): (Way, Vec<Arc>)| {
            let lacking = arcs
                .iter()
                .copied()
                .filter(|arc| !self.has_way(arc.1.to, way));
            let having = arcs.iter().filter(|arc| self.has_way(arc.1.to, way));
            self.first_open(
                lacking,
                way,
                [having.unique_by(|arc| (arc.0, arc.1.to)).count(), 0],
            )
        };
        across
            .into_group_map()
            .into_iter()
            .sorted_unstable()
            .filter_map(prospect)
            .collect()
    }

    /// Numbers go on, whatever else is known.
    fn after_digits(&self) -> Vec<Prospect> {
        let shapes = [Shape::Group(NONZERO), Shape::Literal("0".into())];
        let [Some(digit), Some(zero)] =
            shapes.map(|shape| self.alphabet.find(&shape).map(Label::Token))
        else {
            return Vec::new();
        };
        let arcs = self
            .automaton
            .arcs()
            .filter(|&(from, edge)| edge.label == digit && !self.automaton.is_origin(from, edge));
        let openings = arcs
            .cartesian_product([digit, zero])
            .map(|(arc, label)| Opening::after(arc, Some(label)));
        let open = openings
            .filter(|o| !self.has_way(o.place(), o.way) && !self.notes.outcomes.contains_key(o));
        open.map(|opening| Prospect {
            odds: 1.,
            opening,
            donors: Vec::new(),
        })
        .collect()
    }

    /// The ways of the states whose own place comes after these symbols, tried after other such edges.
    fn after_context(&self, context: &[Option<Symbol>], arcs: &[Arc]) -> Vec<Prospect> {
        let is_home = |state: StateId| self.automaton.context(state).starts_with(context);
        let homes = arcs
            .iter()
            .map(|arc| arc.1.to)
            .filter(|&to| is_home(to))
            .unique()
            .collect_vec();
        let prospect = |way: Way| {
            let donors = homes
                .iter()
                .copied()
                .filter(|&to| self.has_way(to, way))
                .collect_vec();
            let lacking = arcs
                .iter()
                .copied()
                .filter(|arc| !is_home(arc.1.to) && !self.has_way(arc.1.to, way));
            let prospect =
                self.first_open(lacking, way, [donors.len(), homes.len() - donors.len()])?;
            Some(Prospect { donors, ..prospect })
        };
        homes
            .iter()
            .flat_map(|&to| self.automaton.ways(to))
            .unique()
            .filter_map(prospect)
            .collect()
    }
}
