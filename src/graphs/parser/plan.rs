//! A grammar as the parser runs it: each body is a chain of moves that add one edge or one call.
//!
//! `P(a, b) -> { a -- m; P(m, b) }` is one move. It takes an item of `P`, whose two open vertices
//! fill registers 0 and 1; adds an edge from a new register 2 to register 0; closes register 0;
//! and keeps registers 2 and 1 as a new item of `P`.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::grammar::{Nonterminal, Step};
use crate::graphs::{Alphabet, Call, Fragment, GraphBody, GraphGrammar, LabelId, Link};
use crate::model::{Control, Error, Result};

/// The most ports that a nonterminal may have.
pub const MOST_PORTS: usize = 16;
const MOST_MOVES: usize = 4_000_000;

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
            let chain = Chain::new(body, steps, grammar.directed, &mut plan);
            chain.lay().map_err(Error::Limit)?;
        }
        Ok(plan)
    }

    /// The state of a whole graph, unless the language is empty.
    pub(super) fn goal(&self) -> Option<State> {
        Some(self.states.get(Nonterminal::START.index())?.first()?.1)
    }

    fn add_state(&mut self, width: usize) -> State {
        self.widths.push(width);
        State(self.widths.len() as u32 - 1)
    }

    fn state(&self, nonterminal: Nonterminal, touched: Touched) -> Option<State> {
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

fn port_bits(vertices: impl Iterator<Item = usize>, rank: usize) -> Touched {
    vertices
        .filter(|&vertex| vertex < rank)
        .fold(0, |bits, port| bits | 1 << port)
}

/// The arguments at the touched ports.
fn bound(call: &Call, touched: Touched) -> impl Iterator<Item = usize> {
    let arguments = call.arguments.iter().enumerate();
    arguments.filter_map(move |(port, &vertex)| (touched >> port & 1 == 1).then_some(vertex))
}

/// How far the matching of a body has come.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stage {
    /// The elements still to be matched: the edges, then the calls.
    remaining: FixedBitSet,
    /// The body's vertex in each register.
    open: Vec<usize>,
    /// Vertices that have had an element matched since the last move, or that have none.
    closable: Vec<usize>,
}

/// An item that a move may start from.
#[derive(Clone)]
struct Start {
    stage: Stage,
    state: State,
    call: Option<usize>,
}

/// Lays out the moves of one body.
struct Chain<'a> {
    body: &'a GraphBody,
    steps: &'a [Step],
    skeleton: Fragment,
    /// The vertices of each element.
    elements: Vec<Vec<usize>>,
    stages: FxHashMap<Stage, State>,
    pending: Vec<Start>,
    plan: &'a mut Plan,
}

impl<'a> Chain<'a> {
    fn new(body: &'a GraphBody, steps: &'a [Step], directed: bool, plan: &'a mut Plan) -> Self {
        let edges = body
            .edges
            .iter()
            .map(|edge| [edge.from, edge.to].into_iter().dedup().collect());
        let calls = body.calls.iter().map(|call| call.arguments.clone());
        Self {
            body,
            steps,
            skeleton: Fragment::from_body(body, directed, &mut plan.alphabet),
            elements: edges.chain(calls).collect(),
            stages: FxHashMap::default(),
            pending: Vec::new(),
            plan,
        }
    }

    fn lay(mut self) -> Result<(), String> {
        let mut remaining = FixedBitSet::with_capacity(self.elements.len());
        remaining.insert_range(..);
        let closable = self
            .uses(&remaining)
            .into_iter()
            .positions(|uses| uses == 0)
            .collect();
        let stage = Stage {
            remaining,
            open: Vec::new(),
            closable,
        };
        self.pending.push(Start {
            stage,
            state: State::NOTHING,
            call: None,
        });
        while let Some(start) = self.pending.pop() {
            self.leave(&start);
            if self.plan.moves.len() > MOST_MOVES {
                return Err(format!(
                    "the grammar takes more than {MOST_MOVES} parsing steps, which is the limit"
                ));
            }
        }
        Ok(())
    }

    /// By vertex, the number of remaining elements that touch it.
    fn uses(&self, remaining: &FixedBitSet) -> Vec<usize> {
        let mut uses = vec![0; self.body.vertex_count()];
        remaining
            .ones()
            .flat_map(|element| &self.elements[element])
            .for_each(|&vertex| uses[vertex] += 1);
        uses
    }

    /// The element to match next: one that is attached to the open vertices and leaves the fewest
    /// open. A fresh start is best made from a call, which has fewer matches than an edge; but
    /// one with no ports says nothing about where the rest lies.
    fn next_element(&self, stage: &Stage) -> Option<usize> {
        let uses = self.uses(&stage.remaining);
        stage.remaining.ones().min_by_key(|&element| {
            let vertices = &self.elements[element];
            let is_call = element >= self.body.edges.len();
            let newest = stage
                .open
                .iter()
                .rposition(|vertex| vertices.contains(vertex));
            let opened = vertices
                .iter()
                .filter(|vertex| !stage.open.contains(vertex));
            let closed = vertices
                .iter()
                .filter(|&&v| v >= self.body.rank && uses[v] == 1);
            let growth = opened.count() as isize - closed.count() as isize;
            let detached = newest.is_none().then_some((vertices.is_empty(), !is_call));
            (detached, growth, is_call, Reverse(newest))
        })
    }

    fn leave(&mut self, start: &Start) {
        let mut stage = start.stage.clone();
        let Some(element) = self.next_element(&stage) else {
            return self.add_move(start, Operand::Nothing, stage);
        };
        stage.remaining.remove(element);
        stage.closable.extend(&self.elements[element]);
        let Some(nth) = element.checked_sub(self.body.edges.len()) else {
            let link = self.skeleton.links[element];
            let [from, to] = link.ends().map(|vertex| stage.register(vertex) as u32);
            return self.add_move(start, Operand::Edge(Link { from, to, ..link }), stage);
        };
        let call = &self.body.calls[nth];
        for (touched, state) in self.plan.states[call.nonterminal.index()].clone() {
            let mut stage = stage.clone();
            let registers = bound(call, touched)
                .map(|vertex| stage.register(vertex))
                .collect();
            match start.state {
                State::NOTHING => self.pending.push(Start {
                    stage,
                    state,
                    call: Some(nth),
                }),
                _ => self.add_move(
                    start,
                    Operand::Call {
                        nth,
                        state,
                        registers,
                    },
                    stage,
                ),
            }
        }
    }

    fn add_move(&mut self, start: &Start, operand: Operand, mut stage: Stage) {
        let (uses, rank) = (self.uses(&stage.remaining), self.body.rank);
        let is_done = |&vertex: &usize| vertex >= rank && uses[vertex] == 0;
        let (mut closes, mut isolated) = (Vec::new(), Vec::new());
        for vertex in stage
            .closable
            .drain(..)
            .filter(is_done)
            .sorted_unstable()
            .dedup()
        {
            let label = self.skeleton.labels[vertex];
            match stage.open.iter().position(|&open| open == vertex) {
                Some(register) => closes.push((register, label)),
                None => isolated.push(label),
            }
        }
        let registers = stage.open.len();
        let mut keeps = stage
            .open
            .iter()
            .positions(|vertex| !is_done(vertex))
            .collect_vec();
        if stage.remaining.is_clear() {
            keeps.sort_by_key(|&register| stage.open[register]);
        }
        stage.open = keeps.iter().map(|&register| stage.open[register]).collect();
        let results = self.results(stage);
        let (left, left_call) = (start.state, start.call);
        self.plan.moves.push(Move {
            left,
            left_call,
            operand,
            registers,
            closes,
            isolated,
            keeps,
            results,
        });
    }

    fn results(&mut self, stage: Stage) -> Vec<(State, Option<Step>)> {
        if stage.remaining.is_clear() {
            let touched = port_bits(stage.open.into_iter(), self.body.rank);
            let result = |step: &Step| Some((self.plan.state(step.head, touched)?, Some(*step)));
            return self.steps.iter().filter_map(result).collect();
        }
        let state = *self.stages.entry(stage).or_insert_with_key(|stage| {
            let state = self.plan.add_state(stage.open.len());
            self.pending.push(Start {
                stage: stage.clone(),
                state,
                call: None,
            });
            state
        });
        vec![(state, None)]
    }
}

impl Stage {
    /// The register of a vertex, which is new if the vertex is not open yet.
    fn register(&mut self, vertex: usize) -> usize {
        self.open
            .iter()
            .position(|&open| open == vertex)
            .unwrap_or_else(|| {
                self.open.push(vertex);
                self.open.len() - 1
            })
    }
}
