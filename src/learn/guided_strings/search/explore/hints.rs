//! Ways on that no state suggests, but that formats commonly have.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::learn::guided_strings::alphabet::{LOWER, NONZERO, Sentence, Shape, Symbol, Token};
use crate::learn::guided_strings::automaton::{Label, StateId};
use crate::learn::guided_strings::search::State;
use crate::learn::guided_strings::search::notes::{Opening, Way};

/// So many marks are tried in anything that might be free text, and the rest if two of them fit.
const FIRST_MARKS: usize = 5;
/// Once a state takes this many single letters, all the others are tried.
const SEVERAL_LETTERS: usize = 4;
/// What may follow a backslash in common formats, and how many hexadecimal digits come after it.
const ESCAPES: [(&str, usize); 3] = [("\\\"'/abefnrtv0", 0), ("x", 2), ("u", 4)];

// The weights of hints as votes. A no at a like state or two outweighs a weak one.
const WEAK: f32 = 2.;
const FIRM: f32 = 20.;
const DECISIVE: f32 = 1e6;

/// A way, what must follow it, and the state that this is expected to lead to.
pub struct Hint {
    pub way: Way,
    pub tail: Sentence,
    pub goal: StateId,
    pub weight: f32,
}

impl Hint {
    fn new(token: Token, goal: StateId, weight: f32) -> Self {
        let (way, tail) = (Some(Label::Token(token)), Vec::new());
        Self {
            way,
            tail,
            goal,
            weight,
        }
    }
}

/// The alphabet's suggestions, worked out once.
#[derive(Debug, Default)]
pub struct Hints {
    kin: FxHashMap<Token, Vec<Token>>,
    free_text: Vec<Token>,
}

impl State {
    /// The hints for a state.
    pub(super) fn hints(&mut self, state: StateId) -> Vec<Hint> {
        let token = |(label, to)| match label {
            Label::Token(token) => Some((token, to)),
            Label::Call(..) => None,
        };
        let tokens = self
            .automaton
            .exits(state)
            .filter_map(|edge| token((edge.label, edge.to)))
            .collect_vec();
        let is_start = self.automaton[state].module == state;
        let starts_word = is_start
            && self
                .lexeme(state)
                .is_some_and(|open| self.alphabet.is_word(open));
        let mut hints = Vec::new();
        for &(token, to) in &tokens {
            let kin = self
                .hints
                .kin
                .entry(token)
                .or_insert_with(|| self.alphabet.kin(token));
            // What a word begins with decides its bracket.
            let kin = kin
                .iter()
                .filter(|&&other| !starts_word || self.alphabet.begin_alike(token, other));
            hints.extend(kin.map(|&other| Hint::new(other, to, WEAK)));
        }
        if self.alphabet.is_text() {
            let (way, tail) = (None, Vec::new());
            hints.extend((is_start && !starts_word).then_some(Hint {
                way,
                tail,
                goal: state,
                weight: WEAK,
            }));
            hints.extend(
                self.repetitions(state)
                    .into_iter()
                    .map(|token| Hint::new(token, state, WEAK)),
            );
            hints.extend(self.characters(state, &tokens));
        }
        hints
    }

    /// More digits, without leaving a state.
    pub(super) fn digit_hints(&mut self, state: StateId) -> [Hint; 2] {
        [Shape::Group(NONZERO), Shape::Literal("0".into())]
            .map(|shape| Hint::new(self.alphabet.intern(shape), state, 0.))
    }

    /// What might be repeated at a state: a space if that is free elsewhere, and the last character.
    fn repetitions(&mut self, state: StateId) -> Vec<Token> {
        let space = self.alphabet.literal(" ");
        let is_spaced =
            |&&other: &&StateId| self.loops_on(other, space) && self.lexeme(other).is_none();
        let is_free = self.lexeme(state).is_none()
            && self
                .automaton
                .live()
                .iter()
                .filter(is_spaced)
                .nth(1)
                .is_some();
        let mut tokens = Vec::from_iter(is_free.then_some(space));
        if let Some(last @ Symbol::Token(token)) = self.automaton[state].arrival()
            && (self.alphabet.text(token).is_none() || self.alphabet.is_blank(last))
        {
            tokens.push(token);
            if *self.alphabet.shape(token) == Shape::Group(NONZERO) {
                tokens.push(self.alphabet.literal("0"));
            }
        }
        tokens
    }

    /// The escapes after a backslash, the marks in text, or the rest of the letters.
    fn characters(&mut self, state: StateId, tokens: &[(Token, StateId)]) -> Vec<Hint> {
        let mut hints = Vec::new();
        if let Some(text) = self.escaped_text(state) {
            for (letters, digits) in ESCAPES {
                let tail = vec![Symbol::Token(self.alphabet.hex_digit()); digits];
                let letters = letters
                    .chars()
                    .map(|c| self.alphabet.literal(&String::from(c)));
                hints.extend(letters.map(|token| Hint {
                    tail: tail.clone(),
                    ..Hint::new(token, text, FIRM)
                }));
            }
        } else if self.is_in_text(state) {
            let backslash = self.alphabet.literal("\\");
            // Two backslashes fit whether or not one alone begins an escape.
            let hint = |mark| Hint {
                tail: Vec::from_iter((mark == backslash).then_some(Symbol::Token(mark))),
                ..Hint::new(mark, state, DECISIVE)
            };
            hints.extend(self.free_marks(state).into_iter().map(hint));
        } else {
            let letters = tokens
                .iter()
                .map(|&(token, to)| (self.alphabet.fellow_letters(token), to));
            let mut letters = letters.filter(|(fellows, _)| !fellows.is_empty());
            if let Some((fellows, to)) = letters.nth(SEVERAL_LETTERS - 1) {
                hints.extend(fellows.into_iter().map(|other| Hint::new(other, to, WEAK)));
            }
        }
        hints
    }

    fn free_marks(&mut self, state: StateId) -> Vec<Token> {
        if self.hints.free_text.is_empty() {
            self.hints.free_text = self.alphabet.free_text();
        }
        let (all, first) = (&self.hints.free_text, &self.hints.free_text[..FIRST_MARKS]);
        let is_refused = |&&mark: &&Token| {
            self.notes
                .is_refused(Opening::at(state, Some(Label::Token(mark))))
        };
        match first
            .iter()
            .filter(|&&mark| self.loops_on(state, mark))
            .count()
        {
            0 if first.iter().filter(is_refused).count() >= 2 => Vec::new(),
            0 | 1 => first.to_vec(),
            _ => all.clone(),
        }
    }

    fn loops_on(&self, state: StateId, token: Token) -> bool {
        self.automaton[state].next(Label::Token(token)) == Some(state)
    }

    /// Whether a state reads on through the letters of some text.
    fn is_in_text(&self, state: StateId) -> bool {
        let letter = self.alphabet.find(&Shape::Group(LOWER));
        self.lexeme(state)
            .is_some_and(|open| !self.alphabet.is_word(open))
            && letter.is_some_and(|letter| self.loops_on(state, letter))
    }

    /// The text that a state goes back to, if the state comes just after a backslash in it.
    fn escaped_text(&self, state: StateId) -> Option<StateId> {
        let backslash = self.alphabet.find(&Shape::Literal("\\".into()))?;
        let is_escape = self.automaton[state].arrival() == Some(Symbol::Token(backslash));
        let mut targets = self.automaton.exits(state).map(|edge| edge.to);
        targets.find(|&to| is_escape && to != state && self.is_in_text(to))
    }
}
