//! The single edits that would make the rules derive a sentence, cheapest first.
//!
//! The sentence is parsed from the outside in, leaving one hole: some slots of one rule on one
//! side, some tokens on the other. Under `'[' Number ']'`, the sentence `[1,2]` leaves the hole
//! `1,2` at the slot `Number`, and so suggests the filler `Number ',' Number`.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::learn::guided_strings::lexicon::{Lexicon, Nesting};
use crate::learn::guided_strings::rules::{Chart, Hypothesis, Link, Part, Slot};

/// How many places are searched for holes, and how many of the smallest holes become edits.
const MOST_VISITS: usize = 20_000;
const MOST_HOLES: usize = 200;

// Costs, in tenths of a symbol added to the grammar. Those below ten only break ties.
const SYMBOL: i32 = 10;
const GROUPING: i32 = 20;
const UNBALANCED: i32 = 100;
const RECURSIVE_END: i32 = -3;
const FIXED_HOST: i32 = 6;
const CONNECTIVE: i32 = 14;
const CLAUSE: i32 = -9;
const OMISSION: i32 = 4;
const MARK_AS_OPERAND: i32 = 9;
const INNER_OPTION: i32 = -2;

/// Stands for the rule that an edit makes by grouping slots.
const GROUP: Part = Part(u32::MAX - 1);

/// Some slots of a rule, and the tokens that stand where they should.
#[derive(Clone, Debug)]
pub struct Hole {
    /// The rule.
    pub rule: Part,
    /// The positions of its slots; none, if the tokens come between two slots.
    pub positions: Range<usize>,
    /// The tokens; none, if the slots are left out.
    pub span: Range<usize>,
}

/// A span of the sentence, and a part that derives it.
pub type Piece = (Part, Range<usize>);

/// A hole, and the pieces of the filler that closes it.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Where the filler goes.
    pub hole: Hole,
    /// What it is made of.
    pub pieces: Vec<Piece>,
    /// How much it adds to the grammar, and how unnatural it is.
    pub cost: i32,
}

impl Edit {
    /// Makes the edit, and returns the new link.
    pub fn apply(&self, rules: &mut Hypothesis) -> Link {
        let Hole {
            rule, positions, ..
        } = self.hole.clone();
        let (slot, group) = match positions.len() {
            0 => {
                let slot = rules.insert_slot(rule, positions.start);
                rules.fill(slot, &[])
            }
            1 => (rules.body(rule)[positions.start], Part::NOTHING),
            _ => rules.group(rule, positions),
        };
        let part = |(part, _): &Piece| if *part == GROUP { group } else { *part };
        rules.fill(slot, &self.pieces.iter().map(part).collect_vec())
    }
}

/// What is added to the cost of some edits, to try another style of grammar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taste {
    /// For a new optional slot.
    pub option: i32,
    /// For a new rule anywhere but in the start slot.
    pub nesting: i32,
}

/// Finds the edits for one sentence.
pub struct Editor<'a> {
    rules: &'a Hypothesis,
    lexicon: &'a Lexicon,
    taste: Taste,
    length: usize,
    nesting: Nesting,
    /// By position: the parts that start there, each with its end.
    starting: Vec<Vec<(Part, usize)>>,
    /// By position: the parts that end there, each with its start.
    ending: Vec<Vec<(Part, usize)>>,
}

impl<'a> Editor<'a> {
    /// `chart` is that of the sentence.
    pub fn new(
        rules: &'a Hypothesis,
        lexicon: &'a Lexicon,
        sentence: &[Part],
        chart: &Chart,
        taste: Taste,
    ) -> Self {
        let root = rules.owner(Slot::START);
        let found = |end| chart.ending_at(end).filter(|(part, _)| *part != root);
        let ending = (0..=sentence.len()).map(|end| found(end).collect_vec());
        let ending = ending.collect_vec();
        let mut starting = vec![Vec::new(); ending.len()];
        for (end, found) in ending.iter().enumerate() {
            for &(part, start) in found {
                starting[start].push((part, end));
            }
        }
        Self {
            rules,
            lexicon,
            taste,
            length: sentence.len(),
            nesting: lexicon.nesting(sentence),
            starting,
            ending,
        }
    }

    /// The edits, cheapest first, and the work that finding them took.
    pub fn edits(&self) -> (Vec<Edit>, usize) {
        let (mut holes, work) = self.holes();
        let whole = holes.swap_remove(0);
        holes.sort_by_key(|hole| (!self.nesting.is_balanced(&hole.span), hole.span.len()));
        holes.truncate(MOST_HOLES);
        holes.push(whole);
        let edit = |hole: Hole| {
            let pieces = self.pieces(&hole, hole.span.clone(), usize::MAX);
            self.price(hole, pieces)
        };
        let edits = holes.into_iter().map(edit);
        (edits.sorted_by_key(|edit| edit.cost).collect(), work)
    }

    /// The edit with each of its longer pieces in turn broken up, which allows less.
    pub fn narrower(&self, edit: &Edit) -> Vec<Edit> {
        let long = edit.pieces.iter().positions(|(_, span)| span.len() > 1);
        long.map(|at| {
            let (mut pieces, span) = (edit.pieces.clone(), edit.pieces[at].1.clone());
            pieces.splice(
                at..=at,
                self.pieces(&edit.hole, span.clone(), span.len() - 1),
            );
            self.price(edit.hole.clone(), pieces)
        })
        .collect()
    }

    /// Every hole; the first is the whole sentence at the start slot.
    fn holes(&self) -> (Vec<Hole>, usize) {
        let mut holes = vec![Hole {
            rule: self.rules.owner(Slot::START),
            positions: 0..1,
            span: 0..self.length,
        }];
        let (mut visited, mut next) = (FxHashSet::default(), 0);
        while next < holes.len() && visited.len() < MOST_VISITS {
            let Hole {
                rule,
                positions,
                span,
            } = holes[next].clone();
            next += 1;
            if let [slot] = self.rules.body(rule)[positions] {
                for inner in self.rules.solid_fillers(slot) {
                    if self.rules.is_rule(inner) && visited.insert((inner, span.clone())) {
                        self.add_holes(inner, &span, &mut holes);
                    }
                }
            }
        }
        let work = 20 * (visited.len() + holes.len());
        (holes, work)
    }

    fn add_holes(&self, rule: Part, span: &Range<usize>, holes: &mut Vec<Hole>) {
        let body = self.rules.body(rule);
        let prefixes = self.reach(body.iter(), span.start, span, &self.starting);
        let suffixes = self.reach(body.iter().rev(), span.end, span, &self.ending);
        for (&(before, start), &(after, end)) in prefixes.iter().cartesian_product(&suffixes) {
            let hole = Hole {
                rule,
                positions: before..body.len() - after,
                span: start..end,
            };
            if before + after <= body.len() && start <= end && self.keeps_shape(&hole) {
                holes.push(hole);
            }
        }
    }

    /// How far these slots match from a position: each number of slots, with where they stop.
    fn reach<'s>(
        &self,
        slots: impl Iterator<Item = &'s Slot>,
        from: usize,
        within: &Range<usize>,
        table: &[Vec<(Part, usize)>],
    ) -> Vec<(usize, usize)> {
        let (mut reached, mut level) = (vec![(0, from)], 0..1);
        for (count, &slot) in slots.enumerate() {
            for index in level.clone() {
                let at = reached[index].1;
                let matches = table[at].iter().filter(|(p, _)| self.rules.holds(slot, *p));
                let stay = self.rules.is_optional(slot).then_some(at);
                for stop in matches.map(|found| found.1).chain(stay) {
                    let inside = (within.start..=within.end).contains(&stop);
                    if inside && !reached[level.end..].contains(&(count + 1, stop)) {
                        reached.push((count + 1, stop));
                    }
                }
            }
            level = level.end..reached.len();
        }
        reached
    }

    /// Whether closing a hole leaves each rule with two slots that are not optional.
    fn keeps_shape(&self, hole: &Hole) -> bool {
        let body = self.rules.body(hole.rule);
        let needed = |slots: &[Slot]| {
            slots
                .iter()
                .filter(|&&s| !self.rules.is_optional(s))
                .count()
        };
        let inside = needed(&body[hole.positions.clone()]);
        let outside = needed(body) - inside;
        match (hole.positions.len(), hole.span.is_empty()) {
            (0, empty) => !empty,
            (1, false) => true,
            (1, true) => outside >= 2,
            (_, empty) => inside >= 2 && outside > usize::from(empty),
        }
    }

    /// The fewest pieces of at most `longest` tokens that make up a span. Among equals, those
    /// that the hole's slot already holds are preferred.
    fn pieces(&self, hole: &Hole, span: Range<usize>, longest: usize) -> Vec<Piece> {
        let slots = &self.rules.body(hole.rule)[hole.positions.clone()];
        let mut best = vec![(0, Part::NOTHING, span.end); span.len() + 1];
        for start in span.clone().rev() {
            let mut grouped = Vec::new();
            if slots.len() > 1 {
                grouped = self.reach(slots.iter(), start, &span, &self.starting);
            }
            let grouped = grouped.iter().filter(|(count, _)| *count == slots.len());
            let options = grouped.map(|&(_, end)| (GROUP, end));
            let options = options.chain(self.starting[start].iter().copied());
            let priced = options
                .filter(|&(_, end)| end <= span.end && end - start <= longest)
                .map(|(part, end)| {
                    let own = i32::from(self.is_own(slots, part));
                    (best[end - span.start].0 + 100 - own, part, end)
                });
            best[start - span.start] = priced.min_by_key(|o| o.0).unwrap_or(best[span.len()]);
        }
        let (mut pieces, mut at) = (Vec::new(), span.start);
        while at < span.end {
            let (_, part, end) = best[at - span.start];
            pieces.push((part, at..end));
            at = end;
        }
        pieces
    }

    fn is_own(&self, slots: &[Slot], part: Part) -> bool {
        part == GROUP || matches!(slots, &[slot] if self.rules.holds(slot, part))
    }

    fn price(&self, hole: Hole, pieces: Vec<Piece>) -> Edit {
        let body = self.rules.body(hole.rule);
        let slots = &body[hole.positions.clone()];
        let mut cost = SYMBOL * pieces.len().max(1) as i32;
        cost += match slots.len() {
            0 => SYMBOL + self.taste.option + self.price_option(&hole, &pieces),
            1 if pieces.len() > 1 && slots != [Slot::START] => self.taste.nesting,
            1 => 0,
            _ => GROUPING,
        };
        if !self.nesting.is_balanced(&hole.span) {
            cost += UNBALANCED;
        }
        let is_open = |at: usize| body.get(at).is_some_and(|&slot| !self.is_fixed(slot));
        let flanks = [hole.positions.start.wrapping_sub(1), hole.positions.end].map(is_open);
        if let ([(part, _)], &[slot]) = (&pieces[..], slots)
            && self.is_literal(*part)
            && self.lexicon.is_operator(*part)
            && self.rules.uses(*part).is_empty()
            && slot != Slot::START
            && !self.is_fixed(slot)
        {
            cost += MARK_AS_OPERAND;
        }
        if pieces.is_empty() {
            cost += OMISSION + if flanks == [true; 2] { CONNECTIVE } else { 0 };
        }
        if let [first, .., last] = &pieces[..] {
            let own = [first, last]
                .into_iter()
                .filter(|piece| self.is_own(slots, piece.0));
            let is_fixed = matches!(slots, &[slot] if self.is_fixed(slot));
            cost += own.count() as i32 * if is_fixed { FIXED_HOST } else { RECURSIVE_END };
            // What stands between operands connects them, and is seldom a phrase of its own.
            let is_phrase = pieces.iter().any(|piece| !self.is_literal(piece.0));
            let ends = [(slots.first(), first.0), (slots.last(), last.0)];
            for (open, (inner, end)) in flanks.into_iter().zip(ends) {
                let dangles = self.is_literal(end) && self.lexicon.is_operator(end);
                if is_phrase && open && inner.is_some_and(|&slot| dangles || self.is_fixed(slot)) {
                    cost += CONNECTIVE;
                }
            }
        }
        Edit { hole, pieces, cost }
    }

    /// A new optional slot is natural inside a rule, and as a last clause of one that starts with a
    /// keyword.
    fn price_option(&self, hole: &Hole, pieces: &[Piece]) -> i32 {
        let body = self.rules.body(hole.rule);
        let is_keyword = |part| {
            self.lexicon.is_learned() && self.is_literal(part) && !self.lexicon.is_mark(part)
        };
        let is_statement = self.rules.solid_fillers(body[0]).all(is_keyword);
        match hole.positions.start {
            0 => 0,
            at if is_statement
                && body[at..].iter().all(|&slot| self.rules.is_optional(slot))
                && pieces.first().is_some_and(|piece| is_keyword(piece.0)) =>
            {
                CLAUSE
            }
            inner
                if inner < body.len()
                    && self.is_fixed(body[inner - 1])
                    && self.is_fixed(body[inner]) =>
            {
                3 * INNER_OPTION
            }
            inner if inner < body.len() => INNER_OPTION,
            _ => 0,
        }
    }

    fn is_literal(&self, part: Part) -> bool {
        self.rules.is_token(part) && !self.lexicon.is_class(part)
    }

    /// Whether a slot of a rule holds only marks, or one keyword. Such a slot is the frame of its
    /// rule, and seldom the place where the language varies.
    fn is_fixed(&self, slot: Slot) -> bool {
        let is_mark = |part| self.rules.is_token(part) && self.lexicon.is_mark(part);
        slot != Slot::START
            && (self.rules.solid_fillers(slot).all(is_mark)
                || matches!(self.rules.fillers(slot), &[only] if self.is_literal(only)))
    }
}
