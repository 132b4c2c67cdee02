//! Whether Algorithm 1's grammar derives a string, decided without listing the grammar.
//!
//! The rules of earlier proofs are tried first. After that a refutation, which errs only towards
//! yes, and a search for a proof, which errs only towards no, take turns with a rising limit on
//! the occurrences that they read. With no limit the search is exact, so one of them ends it.
//! Where that has proved dearer than listing the rules, they are listed after all, and parsed with.

mod chart;
mod memory;
mod parity;
mod proof;
mod refutation;
mod sentence;
mod table;
#[cfg(test)]
mod tests;
mod walk;

use smallvec::SmallVec;

use self::chart::{Chart, Reason};
use self::memory::Memory;
use self::parity::Parities;
use self::proof::{Outcome, Search};
use self::refutation::Refuter;
use self::sentence::Sentence;
use self::table::Table;
use super::graph::Graph;
use super::raw::Excerpt;
use super::text::{Span, Token};
use crate::model::{Control, Result};

/// The first limit on the occurrences of a class, and the factor by which it rises.
const FIRST_LIMIT: usize = 16;
const GROWTH: usize = 4;

/// Decides membership, and remembers what made earlier decisions quick.
#[derive(Default)]
pub struct Membership {
    memory: Memory,
    chart: Chart,
    parities: Parities,
    table: Table,
}

impl Membership {
    /// To be called before the graph goes back to its first `read` samples.
    pub fn roll_back(&mut self, read: usize) {
        self.memory.roll_back(read as u32);
        self.table.roll_back(read);
    }

    /// Whether the grammar derives a sample of the text, which is not empty.
    pub fn decide(&mut self, graph: &Graph, sample: Span, control: &Control) -> Result<bool> {
        // A token that has not been read is alone in its class, and in no sentence of the memory.
        let class = |&token| graph.class(graph.debut(token));
        let classes: SmallVec<[_; 32]> = graph.text.slice(sample).iter().map(class).collect();
        if self.memory.has_sentence(&classes) {
            return Ok(true);
        }
        let Some(sentence) = Sentence::sample(graph, sample) else {
            return Ok(false);
        };
        let read = graph.read() as u32;
        let is_derived = match self.prove(&sentence, Table::is_better, control)? {
            Outcome::Proved(item) => {
                self.remember_rules(item, read);
                true
            }
            Outcome::Exhausted => false,
            Outcome::Undecided => match self.table.derives(&sentence, control)? {
                Some(verdict) => verdict,
                // The table has given up for good, so the search will not.
                None => return self.decide(graph, sample, control),
            },
        };
        if is_derived {
            self.memory.add_sentence(&classes, read);
        }
        Ok(is_derived)
    }

    fn remember_rules(&mut self, proved: u32, read: u32) {
        for item in self.chart.proof(proved) {
            if let Reason::Aligned(member, first) = item.reason {
                let parts = self.chart.parts_of(member, first);
                let body = parts.map(|part| self.chart.items[part.item as usize].class);
                self.memory.add_rule(item.member, body, read);
            }
        }
    }

    /// Searches until the sentence is decided, or `may_stop` says so of the steps taken.
    fn prove(
        &mut self,
        sentence: &Sentence,
        may_stop: impl Fn(&mut Table, &Sentence, usize) -> bool,
        control: &Control,
    ) -> Result<Outcome> {
        let mut search = Search::new(sentence, &self.memory, &mut self.chart, control);
        if let Some(item) = search.recall()? {
            return Ok(Outcome::Proved(item));
        }
        self.parities.update(sentence.graph);
        let mut refuter = Refuter::new(sentence, &self.parities, control);
        let mut limit = FIRST_LIMIT;
        while !refuter.refutes(limit) {
            let outcome = search.run(refuter.claims(), limit / GROWTH)?;
            let steps = refuter.steps() + search.steps();
            if outcome != Outcome::Undecided || may_stop(&mut self.table, sentence, steps) {
                return Ok(outcome);
            }
            limit *= GROWTH;
        }
        Ok(Outcome::Exhausted)
    }
}

/// The raw rules of one derivation of some tokens. If there is none, rules that show a parser how
/// far they get: those of the known runs of tokens, and of a sample that begins alike.
pub fn evidence<'a>(graph: &'a Graph, tokens: &[Token], control: &Control) -> Result<Excerpt<'a>> {
    let mut excerpt = Excerpt::new(graph, graph.start().map(|start| graph.component(start)));
    // With no remembered rules, each step of a proof points into the text.
    let mut membership = Membership::default();
    let prove = |sentence| membership.prove(&sentence, |_, _, _| false, control);
    let proof = match Sentence::foreign(graph, tokens).map(prove).transpose()? {
        Some(Outcome::Proved(item)) => Some(item),
        _ => None,
    };
    let chart = &membership.chart;
    for item in proof.iter().flat_map(|&item| chart.proof(item)) {
        match item.reason {
            Reason::Literal(member) => excerpt.add_literal(member),
            Reason::Aligned(member, first) => {
                let lengths = chart.parts_of(member, first).map(|part| part.len);
                lengths.reduce(|done, len| {
                    excerpt.add_split(member.split(done + len).0, done);
                    done + len
                });
            }
            Reason::Remembered(_) => unreachable!("no rule was remembered"),
        }
    }
    if proof.is_none() {
        let known = tokens.iter().filter(|&&token| token < graph.token_count());
        known.for_each(|&token| excerpt.add_literal(graph.debut(token)));
        let read = (graph.text.originals()).take_while(|sample| sample.start < graph.horizon());
        let common = |sample: &Span| {
            let pairs = graph.text.slice(*sample).iter().zip(tokens);
            pairs.take_while(|(a, b)| a == b).count()
        };
        if let Some(nearest) = read.max_by_key(common) {
            excerpt.add_literal(nearest);
        }
    }
    excerpt.dedup();
    Ok(excerpt)
}
