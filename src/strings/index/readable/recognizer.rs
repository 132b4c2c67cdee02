//! Whether one row of symbols derives another, under rules that come and go.

use rustc_hash::FxHashMap;

use super::signs::{Sign, Signs};

/// No longer body is folded.
const LONGEST_FOLD: usize = 16;

/// How hard to try. Missing a derivation only leaves a grammar larger.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The steps that remain. With none, no rule is kept and nothing is derived.
    pub steps: usize,
    /// Of the heads that share a body, only the first so many are tried.
    pub heads: usize,
}

#[inline]
fn bit(number: u32) -> u64 {
    1 << (number % 64)
}

/// A prefix of some bodies.
#[derive(Clone, Copy, Default)]
struct State {
    /// A bit for each sign that may follow, which saves most look-ups.
    next: u64,
    /// The starts that it has been found with at `time`. Those that are 64 apart are taken for
    /// the same.
    starts: u64,
    time: u32,
    heads: Heads,
}

/// The heads of one body, in the room of one sign, since few bodies have several: 0 for none, one
/// more than the only head, or [`SEVERAL`] and an index of [`Recognizer::several`].
type Heads = u32;

const SEVERAL: Heads = 1 << 31;

/// A chart parser over a trie of bodies, none of them empty.
pub struct Recognizer {
    pub budget: Budget,
    /// The prefix of each single sign, then the longer ones.
    states: Vec<State>,
    several: Vec<Vec<Sign>>,
    edges: FxHashMap<(u32, Sign), u32>,
    /// Counts the signs read, over all parses. Each takes some steps of the budget.
    time: u32,
    /// The prefixes that end at each place: a state, where it starts, and its next signs.
    active: Vec<(u32, u32, u64)>,
    /// The lengths of the prefixes of the source that derive the target up to each place.
    matched: Vec<u32>,
    /// Where each place's entries start in those two lists.
    bounds: Vec<(usize, usize)>,
    agenda: Vec<(Sign, u32)>,
}

impl Recognizer {
    pub fn new(signs: usize, budget: Budget) -> Self {
        Self {
            budget,
            states: vec![State::default(); if budget.steps > 0 { signs } else { 0 }],
            several: Vec::new(),
            edges: FxHashMap::default(),
            time: 0,
            active: Vec::new(),
            matched: Vec::new(),
            bounds: Vec::new(),
            agenda: Vec::new(),
        }
    }

    pub fn add(&mut self, head: Sign, body: &[Sign]) {
        if self.budget.steps == 0 {
            return;
        }
        let state = body[1..].iter().fold(body[0], |state, &sign| {
            self.states[state as usize].next |= bit(sign);
            *self.edges.entry((state, sign)).or_insert_with(|| {
                self.states.push(State::default());
                self.states.len() as u32 - 1
            })
        });
        self.restore(head, state as usize);
    }

    /// Gives a head to the body that leads to this state.
    pub fn restore(&mut self, head: Sign, state: usize) {
        let heads = &mut self.states[state].heads;
        match *heads {
            0 => *heads = head + 1,
            SEVERAL.. => self.several[(*heads - SEVERAL) as usize].push(head),
            only => {
                *heads = SEVERAL + self.several.len() as u32;
                self.several.push(vec![only - 1, head]);
            }
        }
    }

    /// Takes a rule out, and returns its state if it was in.
    pub fn remove(&mut self, head: Sign, body: &[Sign]) -> Option<usize> {
        let state = self.state(body)?;
        match &mut self.states[state].heads {
            &mut heads @ SEVERAL.. => {
                self.several[(heads - SEVERAL) as usize].retain(|other| *other != head);
            }
            heads if *heads == head + 1 => *heads = 0,
            _ => {}
        }
        Some(state)
    }

    fn state(&self, body: &[Sign]) -> Option<usize> {
        self.states.first()?;
        let step = |state, &sign| self.edges.get(&(state, sign)).copied();
        Some(body[1..].iter().try_fold(body[0], step)? as usize)
    }

    /// A row that derives this one, made by putting heads for bodies from left to right.
    pub fn fold(&self, row: &[Sign]) -> Signs {
        let mut folded = Signs::new();
        for &sign in row {
            folded.push(sign);
            while let Some((from, head)) = self.last_body(&folded) {
                folded.truncate(from);
                folded.push(head);
            }
        }
        folded
    }

    /// Where a body of several signs starts that ends the row, and its head.
    fn last_body(&self, row: &[Sign]) -> Option<(usize, Sign)> {
        (row.len().saturating_sub(LONGEST_FOLD)..row.len() - 1).find_map(|from| {
            let head = match self.states[self.state(&row[from..])?].heads {
                heads @ SEVERAL.. => *self.several[(heads - SEVERAL) as usize].first()?,
                heads => heads.checked_sub(1)?,
            };
            Some((from, head))
        })
    }

    /// True only if `source` derives `target`.
    pub fn derives(&mut self, source: &[Sign], target: &[Sign]) -> bool {
        if source.len() >= target.len() || self.budget.steps == 0 {
            return source == target;
        }
        // Long rows mostly differ in a short stretch, which is worth a try on its own.
        let left = common(source.iter(), target.iter()).min(source.len() - 1);
        let (middle, rest) = (&source[left..], &target[left..]);
        let right = common(middle.iter().rev(), rest.iter().rev()).min(middle.len() - 1);
        let stretch = (&middle[..middle.len() - right], &rest[..rest.len() - right]);
        left + right > 0 && self.parse(stretch.0, stretch.1) || self.parse(source, target)
    }

    fn parse(&mut self, source: &[Sign], target: &[Sign]) -> bool {
        self.active.clear();
        self.matched.clear();
        self.matched.push(0);
        self.bounds.clear();
        self.bounds.extend([(0, 0), (0, 1)]);
        for (place, &sign) in (0..).zip(target) {
            self.read(source, sign, place);
            let (before, after) = (
                self.bounds[place as usize + 1],
                (self.active.len(), self.matched.len()),
            );
            // Every sign is a part of some body, or of the source.
            if after == before || self.budget.steps == 0 {
                return false;
            }
            self.bounds.push(after);
        }
        self.matched[self.bounds[target.len()].1..].contains(&(source.len() as u32))
    }

    /// Finds all that ends with the sign at `place`.
    fn read(&mut self, source: &[Sign], sign: Sign, place: u32) {
        self.time += 1;
        self.agenda.push((sign, place));
        let own = self.matched.len();
        while let Some((sign, from)) = self.agenda.pop() {
            if !self.reach(sign, from) {
                continue;
            }
            let (first, end) = (self.bounds[from as usize], self.bounds[from as usize + 1]);
            self.budget.steps = self.budget.steps.saturating_sub(4 + end.0 - first.0);
            for nth in first.1..end.1 {
                let len = self.matched[nth];
                let is_next = source.get(len as usize) == Some(&sign);
                if is_next && !self.matched[own..].contains(&(len + 1)) {
                    self.matched.push(len + 1);
                }
            }
            for nth in first.0..end.0 {
                let (state, from, next) = self.active[nth];
                if next & bit(sign) != 0
                    && let Some(&state) = self.edges.get(&(state, sign))
                {
                    self.reach(state, from);
                }
            }
        }
    }

    /// Notes that a prefix derives the target from `from` to here, and tells whether that is new.
    #[inline]
    fn reach(&mut self, number: u32, from: u32) -> bool {
        let state = &mut self.states[number as usize];
        let known = if state.time == self.time {
            state.starts
        } else {
            0
        };
        (state.time, state.starts) = (self.time, known | bit(from));
        if state.starts == known {
            return false;
        }
        if state.next != 0 {
            self.active.push((number, from, state.next));
        }
        match state.heads {
            0 => {}
            heads @ SEVERAL.. => {
                let heads = self.several[(heads - SEVERAL) as usize].iter();
                (self.agenda).extend(heads.take(self.budget.heads).map(|&head| (head, from)));
            }
            only => self.agenda.push((only - 1, from)),
        }
        true
    }
}

fn common<'a>(a: impl Iterator<Item = &'a Sign>, b: impl Iterator<Item = &'a Sign>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}
