//! The moves of one body, in an order that keeps few vertices open at a time.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::plan::{Move, Operand, Plan, State, bound, port_bits};
use crate::grammar::Step;
use crate::graphs::{Fragment, GraphBody, Link};
use crate::model::{Error, Result};

const MOST_MOVES: usize = 4_000_000;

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
pub(super) struct Chain<'a> {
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
    pub(super) fn new(
        body: &'a GraphBody,
        steps: &'a [Step],
        directed: bool,
        plan: &'a mut Plan,
    ) -> Self {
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

    pub(super) fn lay(mut self) -> Result<()> {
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
                return Err(Error::Limit(format!(
                    "the grammar takes more than {MOST_MOVES} parsing steps, which is the limit"
                )));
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
