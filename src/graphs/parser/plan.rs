//! A grammar as the parser runs it: each body is a chain of moves that add one edge or one call.
//!
//! `P(a, b) -> { a -- m; P(m, b) }` is one move. It takes an item of `P`, whose two open vertices
//! fill registers 0 and 1; adds an edge from a new register 2 to register 0; closes register 0;
//! and keeps registers 2 and 1 as a new item of `P`.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::chain::Chain;
use crate::grammar::{Nonterminal, Step};
use crate::graphs::{Alphabet, Call, GraphBody, GraphGrammar, LabelId, Link};
use crate::model::{Control, Error, Result};

/// The most ports that a nonterminal may have.
pub const MOST_PORTS: usize = 16;

/// What an item has recognised: nothing, a nonterminal, or part of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State(u32);

impl State {
    pub(super) const NOTHING: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A bit for each port that a piece has an edge at. Items leave out the other ports, which could
/// lie anywhere; so a nonterminal has one state for each such set.
pub(super) type Touched = u32;

#[derive(Debug)]
pub(super) struct Move {
    /// The item that is extended. Its open vertices fill the first registers.
    pub(super) left: State,
    /// The call that `left` stands for, if it is a nonterminal.
    pub(super) left_call: Option<usize>,
    pub(super) operand: Operand,
    pub(super) registers: usize,
    /// Registers that nothing later touches, with the labels that their vertices must have.
    pub(super) closes: Vec<(usize, LabelId)>,
    /// New vertices that no edge touches.
    pub(super) isolated: Vec<LabelId>,
    /// The registers that stay open.
    pub(super) keeps: Vec<usize>,
    /// The states reached, each with the rule that is then complete. Equal bodies share moves.
    pub(super) results: Vec<(State, Option<Step>)>,
}

#[derive(Debug)]
pub(super) enum Operand {
    Nothing,
    /// An edge between two registers.
    Edge(Link),
    /// The body's `nth` call: an item whose open vertices go to these registers.
    Call {
        nth: usize,
        state: State,
        registers: Vec<usize>,
    },
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) alphabet: Alphabet,
    /// By state, the number of open vertices.
    pub(super) widths: Vec<usize>,
    /// By nonterminal, its states. One that derives nothing has none.
    pub(super) states: Vec<Vec<(Touched, State)>>,
    pub(super) moves: Vec<Move>,
}

impl Plan {
    pub(super) fn new(grammar: &GraphGrammar, control: &Control) -> Result<Self> {
        let rules = &grammar.rules;
        let mut bodies: IndexMap<&GraphBody, Vec<Step>, FxBuildHasher> = IndexMap::default();
        for head in rules.nonterminals() {
            for (alternative, body) in rules.bodies(head).iter().enumerate() {
                control.check()?;
                bodies
                    .entry(body)
                    .or_default()
                    .push(Step { head, alternative });
            }
        }
        if bodies.keys().any(|body| body.rank > MOST_PORTS) {
            return Err(Error::Limit(format!(
                "a nonterminal has more than {MOST_PORTS} ports, which is the limit"
            )));
        }
        let mut plan = Self {
            widths: vec![0],
            states: vec![Vec::new(); rules.nonterminals().len()],
            ..Self::default()
        };
        plan.add_nonterminal_states(&bodies, control)?;
        for (body, steps) in &bodies {
            control.check()?;
            Chain::new(body, steps, grammar.directed, &mut plan).lay()?;
        }
        Ok(plan)
    }

    /// The state of a whole graph, unless the language is empty.
    pub(super) fn goal(&self) -> Option<State> {
        Some(self.states.get(Nonterminal::START.index())?.first()?.1)
    }

    pub(super) fn add_state(&mut self, width: usize) -> State {
        self.widths.push(width);
        State(self.widths.len() as u32 - 1)
    }

    pub(super) fn state(&self, nonterminal: Nonterminal, touched: Touched) -> Option<State> {
        let mut states = self.states[nonterminal.index()].iter();
        states.find(|state| state.0 == touched).map(|state| state.1)
    }

    fn add_nonterminal_states(
        &mut self,
        bodies: &IndexMap<&GraphBody, Vec<Step>, FxBuildHasher>,
        control: &Control,
    ) -> Result<()> {
        let mut callers = vec![Vec::new(); self.states.len()];
        for (at, body) in bodies.keys().enumerate() {
            body.calls
                .iter()
                .for_each(|call| callers[call.nonterminal.index()].push(at));
        }
        let mut pending = Vec::from_iter(0..bodies.len());
        while let Some((body, steps)) = pending.pop().and_then(|at| bodies.get_index(at)) {
            control.check()?;
            for (touched, step) in self.touched_sets(body).into_iter().cartesian_product(steps) {
                if self.state(step.head, touched).is_none() {
                    let state = self.add_state(touched.count_ones() as usize);
                    self.states[step.head.index()].push((touched, state));
                    pending.extend(&callers[step.head.index()]);
                }
            }
        }
        Ok(())
    }

    fn touched_sets(&self, body: &GraphBody) -> Vec<Touched> {
        let ends = body.edges.iter().flat_map(|edge| [edge.from, edge.to]);
        let mut sets = vec![port_bits(ends, body.rank)];
        for call in &body.calls {
            let states = self.states[call.nonterminal.index()].iter();
            let added = states.map(|&(touched, _)| port_bits(bound(call, touched), body.rank));
            let unions = added
                .cartesian_product(&sets)
                .map(|(added, set)| added | set);
            sets = unions.sorted_unstable().dedup().collect();
        }
        sets
    }
}

pub(super) fn port_bits(vertices: impl Iterator<Item = usize>, rank: usize) -> Touched {
    vertices
        .filter(|&vertex| vertex < rank)
        .fold(0, |bits, port| bits | 1 << port)
}

/// The arguments at the touched ports.
pub(super) fn bound(call: &Call, touched: Touched) -> impl Iterator<Item = usize> {
    let arguments = call.arguments.iter().enumerate();
    arguments.filter_map(move |(port, &vertex)| (touched >> port & 1 == 1).then_some(vertex))
}
