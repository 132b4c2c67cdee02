//! Walks through the automaton that head for what no member has shown.

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::learn::guided_strings::alphabet::{Alphabet, LOWER, Shape, Symbol};
use crate::learn::guided_strings::automaton::{Arc, Automaton, Edge, Label, StateId, Trace};

/// Within more brackets than this, a walk takes the shortest way.
const DEEPEST: usize = 3;

/// Two things that may be right alone and wrong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// An edge, and the next; nothing for the end of the phrase.
    Then(Arc, Option<Edge>),
    /// A call, and the first edge within it; or any edge, if it is that of a word or of text.
    Within(Arc, Arc),
}

impl Turn {
    /// The edge that the turn begins with.
    pub fn arc(self) -> Arc {
        let (Self::Then(arc, _) | Self::Within(arc, _)) = self;
        arc
    }
}

/// The turns still to take, and how many of them begin with each edge.
#[derive(Default)]
pub struct OpenTurns {
    pub turns: FxHashSet<Turn>,
    counts: FxHashMap<Arc, usize>,
}

impl OpenTurns {
    /// Adds a turn.
    pub fn add(&mut self, turn: Turn) {
        *self.counts.entry(turn.arc()).or_default() += usize::from(self.turns.insert(turn));
    }

    fn strike(&mut self, turn: Turn) {
        if self.turns.remove(&turn) {
            self.counts
                .entry(turn.arc())
                .and_modify(|count| *count -= 1);
        }
    }
}

/// Where a walk is.
#[derive(Default)]
pub struct Position {
    /// The edge just taken, unless a call has just begun.
    last: Option<Arc>,
    calls: Vec<Arc>,
}

impl Position {
    /// The turns of going on from a state by an edge, or of ending the phrase there.
    pub fn turns(
        &self,
        alphabet: &Alphabet,
        state: StateId,
        way: Option<Edge>,
    ) -> impl Iterator<Item = Turn> + use<> {
        let then = self.last.map(|last| Turn::Then(last, way));
        let call = self
            .calls
            .last()
            .filter(|call| self.last.is_none() || alphabet.is_lexical(call.1.label.first()));
        then.into_iter().chain(
            call.zip(way)
                .map(|(&call, edge)| Turn::Within(call, (state, edge))),
        )
    }

    /// Goes on so.
    pub fn take(&mut self, state: StateId, way: Option<Edge>) {
        self.last = match way {
            Some(edge) if edge.label.callee().is_some() => {
                self.calls.push((state, edge));
                None
            }
            Some(edge) => Some((state, edge)),
            None => self.calls.pop(),
        };
    }
}

/// One walk.
pub struct Walker<'a> {
    automaton: &'a Automaton,
    alphabet: &'a Alphabet,
    rng: &'a mut Rng,
    position: Position,
    /// The states in which a name without letters has been written.
    named: Vec<StateId>,
}

impl<'a> Walker<'a> {
    pub fn new(automaton: &'a Automaton, alphabet: &'a Alphabet, rng: &'a mut Rng) -> Self {
        let (position, named) = Default::default();
        Self {
            automaton,
            alphabet,
            rng,
            position,
            named,
        }
    }

    /// A run of about `length` symbols that begins with an edge, or at the start. It heads for open
    /// turns and strikes them off, if there are any to go by.
    pub fn walk(
        mut self,
        first: Option<Arc>,
        length: usize,
        mut open: Option<&mut OpenTurns>,
    ) -> Trace {
        let (automaton, mut planned) = (self.automaton, first.map(|arc| arc.1));
        automaton.walk(first.map_or(StateId::START, |arc| arc.0), |trace| {
            let (state, is_late) = (
                trace.end(),
                trace.symbols.len() >= length || self.position.calls.len() > DEEPEST,
            );
            let way = planned
                .take()
                .or_else(|| self.padding(trace))
                .or_else(|| match &open {
                    _ if is_late => automaton.shortest_exit(state),
                    Some(open) => self.seek(state, open),
                    None => self.roam(state),
                });
            if let Some(open) = &mut open {
                self.position
                    .turns(self.alphabet, state, way)
                    .for_each(|turn| open.strike(turn));
            }
            self.position.take(state, way);
            way
        })
    }

    /// A random way on. The end of the whole sentence must be drawn thrice, which makes it long.
    fn roam(&mut self, state: StateId) -> Option<Edge> {
        let draws = if self.position.calls.is_empty() { 3 } else { 1 };
        (0..draws).find_map(|_| self.automaton.random_exit(state, self.rng))
    }

    /// An open turn, or the first edge towards the nearest one in this phrase, or the way out.
    fn seek(&mut self, state: StateId, open: &OpenTurns) -> Option<Edge> {
        let (automaton, position) = (self.automaton, &self.position);
        let gain = |way| {
            position
                .turns(self.alphabet, state, way)
                .filter(|turn| open.turns.contains(turn))
                .count()
        };
        let is_wanted = |arc: Arc| {
            let is_within = |&call: &Arc| open.turns.contains(&Turn::Within(call, arc));
            open.counts.get(&arc).is_some_and(|&count| count > 0)
                || position.calls.last().is_some_and(is_within)
        };
        let worth = |&edge: &Edge| 2 * gain(Some(edge)) + usize::from(is_wanted((state, edge)));
        let best = self
            .rng
            .choice(automaton.exits(state).max_set_by_key(worth));
        if automaton[state].is_final
            && gain(None) > 0
            && best.is_none_or(|edge| gain(Some(edge)) == 0)
        {
            return None;
        }
        let towards = || {
            let has_wanted = |at: StateId| automaton.exits(at).any(|edge| is_wanted((at, edge)));
            automaton
                .route(state, has_wanted)?
                .first()
                .copied()
                .filter(|edge| automaton.can_finish(edge.to))
        };
        best.filter(|edge| worth(edge) > 0)
            .or_else(towards)
            .or(automaton.shortest_exit(state))
    }

    /// A letter to add to the name being written. Names with letters are all spelled differently,
    /// and no rule could shut out a name that is defined twice.
    fn padding(&mut self, trace: &Trace) -> Option<Edge> {
        let label = Label::Token(self.alphabet.find(&Shape::Group(LOWER))?);
        let (state, last) = (trace.end(), *trace.symbols.last()?);
        let is_new = trace.states[trace.symbols.len() - 1] != state
            && last != label.first()
            && !matches!(last, Symbol::Close(_));
        if !is_new || self.automaton[state].next(label) != Some(state) {
            return None;
        }
        let is_repeat = self.named.contains(&state);
        self.named.push(state);
        is_repeat.then_some(Edge { label, to: state })
    }
}
