//! Reading a text in every way at once, since it does not show its tokens or its brackets.

use super::{Automaton, Edge, Label, StateId, Trace};
use crate::learn::guided_strings::alphabet::{Alphabet, Shape, Symbol, Unit};

/// A state reached within a call, and how.
#[derive(Clone, Copy, Debug)]
struct Item {
    state: StateId,
    call: usize,
    /// The item that took an edge to here, and that edge.
    from: Option<(usize, Edge)>,
    /// The last item within that edge, if it is a call.
    inside: Option<usize>,
}

/// A module that was called at some position.
#[derive(Clone, Debug, Default)]
struct Call {
    callers: Vec<(usize, Edge)>,
    /// Its final items so far, each with its position.
    ends: Vec<(usize, usize)>,
}

/// An Earley parser of the automaton. One is reused for many texts, to keep its memory.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    items: Vec<Item>,
    /// By position: the items there.
    columns: Vec<Vec<usize>>,
    calls: Vec<Call>,
    /// The last position that has an item.
    reach: usize,
    work: u64,
}

/// What one parse reads.
#[derive(Clone, Copy)]
struct Input<'a> {
    automaton: &'a Automaton,
    alphabet: &'a Alphabet,
    units: &'a [Unit],
}

impl Input<'_> {
    /// The position after a symbol, if the text has it at this one.
    fn pass(&self, symbol: Symbol, at: usize) -> Option<usize> {
        match self.alphabet.written(symbol) {
            Some(token) => Some(at + self.alphabet.matches(token, &self.units[at..])?),
            None => Some(at),
        }
    }

    /// Whether an edge would begin a name that is reserved. In free text nothing is.
    fn is_barred(&self, edge: Edge, at: usize) -> bool {
        let Self { alphabet, .. } = self;
        let is_space = |next: &Edge| next.to == edge.to && alphabet.is_blank(next.label.first());
        matches!(edge.label, Label::Token(token) if matches!(alphabet.shape(token), Shape::Group(_)))
            && alphabet.is_reserved_at(self.units, at)
            && !self.automaton[edge.to].edges.iter().any(is_space)
    }
}

impl Parser {
    /// The steps taken over all texts so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether the automaton accepts a text.
    pub fn accepts(&mut self, automaton: &Automaton, alphabet: &Alphabet, units: &[Unit]) -> bool {
        let input = Input {
            automaton,
            alphabet,
            units,
        };
        self.columns
            .iter_mut()
            .take(self.reach + 1)
            .for_each(Vec::clear);
        self.columns
            .resize_with(self.columns.len().max(units.len() + 1), Vec::new);
        self.items.clear();
        self.calls.clear();
        self.reach = 0;
        self.enter(StateId::START, 0);
        let mut at = 0;
        while at <= self.reach {
            let mut done = 0;
            while let Some(&item) = self.columns[at].get(done) {
                self.advance(input, item, at);
                done += 1;
            }
            at += 1;
        }
        self.calls[0]
            .ends
            .last()
            .is_some_and(|end| end.1 == units.len())
    }

    /// One way in which the last text was accepted.
    pub fn trace(&self) -> Trace {
        let (mut steps, mut callers) = (Vec::new(), Vec::new());
        let mut next = self.calls[0].ends.last().map(|end| end.0);
        while let Some(Item {
            state,
            from,
            inside,
            ..
        }) = next.map(|item| self.items[item])
        {
            let Some((earlier, edge)) = from.or_else(|| callers.pop()) else {
                break;
            };
            steps.push(match from {
                Some(_) => (edge.label.last(), state),
                None => (edge.label.first(), state),
            });
            callers.extend(inside.and(from));
            next = inside.or(Some(earlier));
        }
        let mut trace = Trace::at(StateId::START);
        for (symbol, state) in steps.into_iter().rev() {
            trace.push(symbol, state);
        }
        trace
    }

    fn advance(&mut self, input: Input, index: usize, at: usize) {
        let Item { state, call, .. } = self.items[index];
        let state = &input.automaton[state];
        self.work += 1 + state.edges.len() as u64;
        for &edge in &state.edges {
            let Some(next) = input.pass(edge.label.first(), at) else {
                continue;
            };
            if let Some(callee) = edge.label.callee() {
                let inner = self.enter(callee, next);
                self.calls[inner].callers.push((index, edge));
                for end in self.calls[inner].ends.clone() {
                    self.leave(input, (index, edge), end);
                }
            } else if !input.is_barred(edge, at) {
                self.add(next, (index, edge), None);
            }
        }
        if state.is_final {
            self.calls[call].ends.push((index, at));
            for nth in 0..self.calls[call].callers.len() {
                self.leave(input, self.calls[call].callers[nth], (index, at));
            }
        }
    }

    /// The call of a module at a position.
    fn enter(&mut self, state: StateId, at: usize) -> usize {
        let mut items = self.columns[at].iter().map(|&item| &self.items[item]);
        if let Some(item) = items.find(|item| item.state == state && item.from.is_none()) {
            return item.call;
        }
        self.calls.push(Call::default());
        let call = self.calls.len() - 1;
        self.push(at, (state, call), None, None);
        call
    }

    fn leave(&mut self, input: Input, caller: (usize, Edge), (last, at): (usize, usize)) {
        if let Some(next) = input.pass(caller.1.label.last(), at) {
            self.add(next, caller, Some(last));
        }
    }

    fn add(&mut self, at: usize, from: (usize, Edge), inside: Option<usize>) {
        let (state, call) = (from.1.to, self.items[from.0].call);
        self.work += self.columns[at].len() as u64;
        let mut items = self.columns[at].iter().map(|&item| &self.items[item]);
        if !items.any(|item| (item.state, item.call) == (state, call)) {
            self.push(at, (state, call), Some(from), inside);
        }
    }

    fn push(
        &mut self,
        at: usize,
        (state, call): (StateId, usize),
        from: Option<(usize, Edge)>,
        inside: Option<usize>,
    ) {
        self.columns[at].push(self.items.len());
        self.items.push(Item {
            state,
            call,
            from,
            inside,
        });
        self.reach = self.reach.max(at);
    }
}
