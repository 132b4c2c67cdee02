//! The hypothesis: rules whose slots each hold a set of fillers.
//!
//! `S -> 'a' S 'b' | 'c'` is one rule of three slots, `{a} {c, itself} {b}`, and a start slot
//! `{c, that rule}`. There are no nonterminals, so one place can gain or lose one filler without
//! touching any other. Slots that end up with equal sets are printed as one nonterminal.

mod chart;
mod neighbours;
mod tree;

use std::cell::OnceCell;

use smallvec::SmallVec;

pub use chart::Chart;
use tree::Routes;
pub use tree::{Node, Tree};

/// A token or a rule: anything that can fill a slot. Tokens have the lowest numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(pub u32);

impl Part {
    /// As a filler it makes a slot optional; as a neighbour it is the edge of the sentence.
    pub const NOTHING: Self = Self(u32::MAX);

    /// The number as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sequence of tokens.
pub type Sentence = Vec<Part>;

/// A place in a rule. It keeps its number when the rule is edited around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u32);

impl Slot {
    /// The place of a whole sentence.
    pub const START: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A filler in a slot.
pub type Link = (Slot, Part);

#[derive(Clone, Debug)]
struct Place {
    rule: Part,
    position: usize,
    fillers: SmallVec<[Part; 8]>,
    optional: bool,
}

/// The rules learned so far. Each has at least two slots that are not optional, apart from the
/// root, which holds the start slot alone; so no rule derives the empty string, or itself.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    root: Part,
    places: Vec<Place>,
    /// By part. Tokens and dropped rules have no slots.
    bodies: Vec<SmallVec<[Slot; 6]>>,
    /// By part: the slots that it fills.
    uses: Vec<SmallVec<[Slot; 6]>>,
    routes: OnceCell<Routes>,
}

impl Hypothesis {
    /// The hypothesis that derives nothing.
    pub fn new(tokens: usize) -> Self {
        let mut hypothesis = Self {
            root: Part(tokens as u32),
            places: Vec::new(),
            bodies: vec![SmallVec::new(); tokens],
            uses: vec![SmallVec::new(); tokens],
            routes: OnceCell::new(),
        };
        let root = hypothesis.add_rule(&[]);
        hypothesis.insert_slot(root, 0);
        hypothesis
    }

    /// Whether a part is a token.
    pub fn is_token(&self, part: Part) -> bool {
        part < self.root
    }

    /// Whether a part is a rule.
    pub fn is_rule(&self, part: Part) -> bool {
        part >= self.root && part != Part::NOTHING
    }

    /// One more than the highest number of a part.
    pub fn part_count(&self) -> usize {
        self.bodies.len()
    }

    /// The rules, oldest first, without the root.
    pub fn rules(&self) -> impl DoubleEndedIterator<Item = Part> {
        let numbers = self.root.0 + 1..self.bodies.len() as u32;
        numbers
            .map(Part)
            .filter(|&rule| !self.body(rule).is_empty())
    }

    /// The start slot, then those of each rule.
    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot> {
        self.bodies[self.root.index()..].iter().flatten().copied()
    }

    /// Every filler of every slot.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.slots()
            .flat_map(|slot| self.fillers(slot).iter().map(move |&part| (slot, part)))
    }

    /// A rule's slots.
    pub fn body(&self, part: Part) -> &[Slot] {
        self.bodies.get(part.index()).map_or(&[], |body| body)
    }

    /// What may stand in a slot, oldest first.
    pub fn fillers(&self, slot: Slot) -> &[Part] {
        &self.places[slot.index()].fillers
    }

    /// A slot's fillers other than [`Part::NOTHING`].
    pub fn solid_fillers(&self, slot: Slot) -> impl Iterator<Item = Part> + Clone {
        let fillers = self.fillers(slot).iter().copied();
        fillers.filter(|&part| part != Part::NOTHING)
    }

    /// Whether a part may stand in a slot.
    pub fn holds(&self, slot: Slot, part: Part) -> bool {
        self.fillers(slot).contains(&part)
    }

    /// Whether a slot may stay empty.
    pub fn is_optional(&self, slot: Slot) -> bool {
        self.places[slot.index()].optional
    }

    /// The slots that a part fills.
    pub fn uses(&self, part: Part) -> &[Slot] {
        self.uses.get(part.index()).map_or(&[], |uses| uses)
    }

    /// The rule that a slot belongs to.
    pub fn owner(&self, slot: Slot) -> Part {
        self.places[slot.index()].rule
    }

    /// Where a slot stands in its rule.
    pub fn position(&self, slot: Slot) -> usize {
        self.places[slot.index()].position
    }

    /// Adds a rule with one slot for each of these parts. It fills no slot yet.
    pub fn add_rule(&mut self, parts: &[Part]) -> Part {
        let rule = Part(self.bodies.len() as u32);
        self.bodies.push(SmallVec::new());
        self.uses.push(SmallVec::new());
        for (position, &part) in parts.iter().enumerate() {
            let slot = self.insert_slot(rule, position);
            self.link((slot, part));
        }
        rule
    }

    /// Makes these parts, one after another, a filler of a slot.
    pub fn fill(&mut self, slot: Slot, parts: &[Part]) -> Link {
        let filler = match parts {
            [] => Part::NOTHING,
            [part] => *part,
            _ => self.add_rule(parts),
        };
        self.link((slot, filler));
        (slot, filler)
    }

    /// Adds a slot with no filler to a rule.
    pub fn insert_slot(&mut self, rule: Part, position: usize) -> Slot {
        let slot = Slot(self.places.len() as u32);
        self.places.push(Place {
            rule,
            position,
            fillers: SmallVec::new(),
            optional: false,
        });
        self.bodies[rule.index()].insert(position, slot);
        self.renumber(rule);
        slot
    }

    /// Moves some slots of a rule into a new rule, which fills the slot left in their place.
    pub fn group(&mut self, rule: Part, positions: std::ops::Range<usize>) -> Link {
        let (start, inner) = (positions.start, self.add_rule(&[]));
        self.bodies[inner.index()] = self.bodies[rule.index()].drain(positions).collect();
        self.renumber(inner);
        let slot = self.insert_slot(rule, start);
        self.fill(slot, &[inner])
    }

    /// A rule like this one but for the fillers of one slot: an existing one, or else a new one.
    pub fn variant(&mut self, changed: Slot, fillers: &[Part]) -> Part {
        let body = self.body(self.owner(changed)).iter();
        let set = |&slot: &Slot| {
            if slot == changed {
                fillers
            } else {
                self.fillers(slot)
            }
            .to_vec()
        };
        let sets: Vec<Vec<Part>> = body.map(set).collect();
        let is_same = |(&slot, set): (&Slot, &Vec<Part>)| {
            self.fillers(slot).len() == set.len() && set.iter().all(|&part| self.holds(slot, part))
        };
        let is_twin = |&rule: &Part| {
            self.body(rule).len() == sets.len() && self.body(rule).iter().zip(&sets).all(is_same)
        };
        if let Some(twin) = self.rules().find(is_twin) {
            return twin;
        }
        let rule = self.add_rule(&[]);
        for (position, set) in sets.into_iter().enumerate() {
            let slot = self.insert_slot(rule, position);
            set.into_iter().for_each(|part| self.link((slot, part)));
        }
        rule
    }

    /// Lets a part stand in a slot.
    pub fn link(&mut self, (slot, part): Link) {
        if self.holds(slot, part) {
            return;
        }
        let place = &mut self.places[slot.index()];
        place.fillers.push(part);
        match self.uses.get_mut(part.index()) {
            Some(uses) => uses.push(slot),
            None => place.optional = true,
        }
        self.routes.take();
    }

    /// Takes a filler from a slot. Rules that this makes useless stay until a
    /// [`sweep`](Self::sweep).
    pub fn unlink(&mut self, (slot, part): Link) {
        let place = &mut self.places[slot.index()];
        place.fillers.retain(|filler| *filler != part);
        match self.uses.get_mut(part.index()) {
            Some(uses) => uses.retain(|used| *used != slot),
            None => place.optional = false,
        }
        self.routes.take();
    }

    /// Takes a rule from every slot that it fills.
    pub fn withdraw(&mut self, rule: Part) {
        for slot in self.uses[rule.index()].clone() {
            self.unlink((slot, rule));
        }
    }

    /// Drops the rules that no sentence uses, and the slots that are always empty.
    pub fn sweep(&mut self) {
        let useless: Vec<Part> = self.rules().filter(|&rule| !self.is_used(rule)).collect();
        for rule in useless {
            self.withdraw(rule);
            for slot in std::mem::take(&mut self.bodies[rule.index()]) {
                for part in self.places[slot.index()].fillers.clone() {
                    self.unlink((slot, part));
                }
            }
        }
        for rule in self.rules().collect::<Vec<_>>() {
            let places = &self.places;
            self.bodies[rule.index()]
                .retain(|slot| places[slot.index()].fillers[..] != [Part::NOTHING]);
            self.renumber(rule);
        }
    }

    /// Whether a slot can be the first of its rule to be filled, or the last.
    pub fn is_outermost(&self, slot: Slot, from_end: bool) -> bool {
        let (body, position) = (self.body(self.owner(slot)), self.position(slot));
        let beyond = if from_end {
            &body[position + 1..]
        } else {
            &body[..position]
        };
        beyond.iter().all(|&other| self.is_optional(other))
    }

    fn renumber(&mut self, rule: Part) {
        for (position, slot) in self.bodies[rule.index()].iter().enumerate() {
            let place = &mut self.places[slot.index()];
            (place.rule, place.position) = (rule, position);
        }
        self.routes.take();
    }
}
