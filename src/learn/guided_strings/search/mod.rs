//! The search for an automaton: take in members, shut out non-members, and look for more of both.

mod absorb;
mod audit;
mod blame;
mod explore;
mod facts;
mod guess;
mod landing;
mod nest;
mod notes;
mod prune;
mod questions;
mod walker;

use std::cell::OnceCell;

use fastrand::Rng;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::alphabet::{Alphabet, Sentence, Symbol, Unit};
use super::automaton::{Automaton, Parser, StateId};
use super::export::Sources;
use super::record::{Record, Tutor};
use crate::model::Result;
use crate::model::wording::count;
use explore::Hints;
use facts::Facts;
use guess::Runs;
use notes::Notes;
use questions::Purpose;

/// Steps of work after which the remaining samples are listed, not generalised.
const MOST_WORK: u64 = 1_000_000_000;
/// The questions of one search are at most this many, and some more for each token of the samples.
const MOST_QUESTIONS: (usize, usize) = (6_000, 5);
/// After this many repairs the language is taken not to be context-free, or an answer to be wrong.
const MOST_REPAIRS: usize = 400;
/// The most times that exploring begins anew.
const MOST_ROUNDS: usize = 20;
/// In so many rounds, edges with one label are united. Later that would only undo repairs.
const UNITING_ROUNDS: usize = 2;
/// What is taken for a yes when no one answers, from the boldest way to learn a sample to the safest.
const BOLDNESS: [&[Purpose]; 3] = [
    &[Purpose::Simplify, Purpose::Join],
    &[Purpose::Simplify],
    &[Purpose::Join],
];

/// What the search knows.
#[derive(Debug)]
pub struct State {
    alphabet: Alphabet,
    automaton: Automaton,
    notes: Notes,
    samples: Vec<Sentence>,
    non_members: IndexSet<Vec<Unit>, FxBuildHasher>,
    facts: Facts,
    runs: OnceCell<Option<Runs>>,
    hints: Hints,
    parser: Parser,
    assumed: &'static [Purpose],
    /// Whether the samples are all in, so that states which behave alike have had their chance to differ.
    is_exploring: bool,
    /// Whether the last hypothesis was offered in vain. It is offered again before each question.
    is_unseen: bool,
    nests: usize,
    repairs: usize,
    asked: usize,
    most_questions: usize,
    work: u64,
    rng: Rng,
}

/// Samples are best learned in order of this.
fn difficulty(sample: &Sentence) -> usize {
    sample.iter().dedup().count()
}

impl State {
    /// The start of a search.
    pub fn new(alphabet: Alphabet, samples: Vec<Sentence>, record: &Record) -> Self {
        let tokens: usize = samples.iter().map(Vec::len).sum();
        let mut facts = Facts::default();
        samples.iter().for_each(|sample| facts.insert(sample, true));
        let non_members = record.non_members.iter();
        let mut non_members: IndexSet<_, _> =
            non_members.filter_map(|t| alphabet.read(t)).collect();
        // A non-member with the given tokens of a sample cannot be told from it.
        for sample in samples.iter().filter(|_| !alphabet.is_text()) {
            non_members.swap_remove(&alphabet.spell(sample, None));
        }
        Self {
            alphabet,
            automaton: Automaton::new(),
            notes: Notes::default(),
            samples,
            non_members,
            facts,
            runs: OnceCell::new(),
            hints: Hints::default(),
            parser: Parser::default(),
            assumed: &[],
            is_exploring: false,
            is_unseen: false,
            nests: 0,
            repairs: 0,
            asked: 0,
            most_questions: MOST_QUESTIONS.0 + MOST_QUESTIONS.1 * tokens,
            work: 0,
            rng: Rng::with_seed(0),
        }
    }

    /// The [`difficulty`] of a sample.
    pub fn difficulty(&self, index: usize) -> usize {
        difficulty(&self.samples[index])
    }

    /// What a grammar is made from.
    pub fn sources<'a>(&'a self, record: &'a Record) -> Sources<'a> {
        Sources {
            alphabet: &self.alphabet,
            automaton: &self.automaton,
            record,
        }
    }

    fn is_spent(&self) -> bool {
        self.work + self.parser.work() > MOST_WORK
    }

    /// Whether the text of a sentence is accepted, however it is read.
    fn covers(&mut self, sentence: &[Symbol]) -> bool {
        let units = self.alphabet.spell(sentence, None);
        self.parser.accepts(&self.automaton, &self.alphabet, &units)
    }

    /// A known non-member that is accepted, from this index on.
    fn leak(&mut self, from: usize) -> Option<usize> {
        (from..self.non_members.len()).find(|&at| {
            let units = &self.non_members[at];
            self.parser.accepts(&self.automaton, &self.alphabet, units)
                && !self.notes.exceptions.contains(units)
        })
    }

    /// The bracket of the phrase that a state is in, if that is a word or some text.
    fn lexeme(&self, state: StateId) -> Option<Symbol> {
        let open = self.automaton[self.automaton[state].module].arrival();
        open.filter(|&open| self.alphabet.is_lexical(open))
    }

    /// The first symbol of an ending from a state, or else the one that follows its phrase.
    fn next_symbol(&self, state: StateId, first: Option<Symbol>) -> Option<Symbol> {
        first.or(self.automaton.after(state).first().copied())
    }
}

/// The search, with someone to ask.
pub struct Search<'a, 'b> {
    /// What is known.
    pub state: &'a mut State,
    /// The texts that the grammar must accept and reject.
    pub record: &'a mut Record,
    /// Who answers.
    pub teacher: &'a mut Tutor<'b>,
}

impl Search<'_, '_> {
    /// Learns a sample. Returns false if it was accepted already.
    pub fn learn_sample(&mut self, index: usize) -> Result<bool> {
        self.learn_and_check(self.state.samples[index].clone())
    }

    /// Looks for what the samples did not show, and for what the automaton wrongly allows.
    pub fn finish(&mut self) -> Result<()> {
        self.honour_noes()?;
        while self.find_nest_in_samples()? {}
        self.audit(false)?;
        self.state.is_exploring = true;
        self.explore_lexemes()?;
        for round in 0..MOST_ROUNDS {
            let (members, repairs) = (self.state.notes.members.len(), self.state.repairs);
            self.explore()?;
            let is_quiet = round > 0 && self.state.notes.members.len() == members;
            self.audit(is_quiet)?;
            self.honour_noes()?;
            if is_quiet && self.state.repairs == repairs || !self.can_judge() {
                break;
            }
            if round < UNITING_ROUNDS {
                self.state.automaton.unite_targets();
            }
            self.state.notes.begin_round();
        }
        self.prune()?;
        self.show()
    }

    /// Why the automaton is unlikely to be right, if it is.
    pub fn doubt(&mut self) -> Option<String> {
        let may_leak = !self.can_repair() || !self.state.notes.exceptions.is_empty();
        let state = &mut *self.state;
        if state.asked >= state.most_questions {
            return Some("the learner reached its limit of questions".into());
        } else if state.is_spent() || state.repairs >= MOST_REPAIRS {
            return Some("the learner reached its limit of work".into());
        }
        let texts = self.record.non_members.iter().filter(|_| may_leak).unique();
        let leaks = texts
            .filter_map(|text| state.alphabet.read(text))
            .filter(|units| {
                state.non_members.contains(units)
                    && state
                        .parser
                        .accepts(&state.automaton, &state.alphabet, units)
            });
        let leaks = leaks.count();
        (leaks > 0).then(|| format!("no rule explains {}", count(leaks, "non-member")))
    }

    /// Takes in a sample, and mends what that lets in before more is built on it.
    fn learn_and_check(&mut self, sample: Sentence) -> Result<bool> {
        if self.state.is_spent() {
            return Ok(true);
        }
        let is_new = self.learn(sample)?;
        if is_new {
            self.honour_noes()?;
            if self.state.alphabet.is_text() {
                self.audit(false)?;
            }
            self.show()?;
        }
        Ok(is_new)
    }

    /// Takes in a member. Returns false if it was accepted already.
    fn learn(&mut self, member: Sentence) -> Result<bool> {
        self.teacher.control().check()?;
        let is_new = !self.state.covers(&member);
        if is_new && self.can_judge() {
            self.absorb(StateId::START, &member, None)?;
        } else if is_new {
            self.absorb_unaided(&member)?;
        }
        self.state.keep(member);
        Ok(is_new)
    }

    /// Takes in a member in the boldest way that lets in no known non-member.
    fn absorb_unaided(&mut self, member: &[Symbol]) -> Result<()> {
        let snapshot = self.state.automaton.snapshot();
        self.state.work += snapshot.len() as u64;
        for assumed in BOLDNESS {
            self.state.assumed = assumed;
            let absorbed = self.absorb(StateId::START, member, None);
            self.state.assumed = &[];
            absorbed?;
            if self.state.leak(0).is_none() {
                return Ok(());
            }
            self.state.automaton.restore(&snapshot);
        }
        self.absorb(StateId::START, member, None)
    }

    /// Takes in again the members that a repair has lost, shortest first.
    fn recover(&mut self) -> Result<()> {
        let (members, automaton) = (&self.state.notes.members, &self.state.automaton);
        self.state.work += 20 * members.len() as u64;
        let lost = members
            .iter()
            .filter(|m| !automaton.accepts(StateId::START, m));
        for member in lost.cloned().sorted_by_key(Vec::len) {
            if !self.state.is_spent() {
                self.learn(member)?;
            }
        }
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        let control = self.teacher.control().clone();
        let (sources, mut is_unseen) = (self.state.sources(self.record), true);
        self.teacher.show(&mut |form| {
            is_unseen = false;
            sources.grammar(form, &control)
        })?;
        self.state.is_unseen = is_unseen;
        Ok(())
    }

    /// Whether a program answers, or no one does. With given tokens a person may be answering.
    fn are_questions_cheap(&self) -> bool {
        self.state.alphabet.is_text() || !self.can_ask()
    }
}
