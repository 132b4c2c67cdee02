//! The learner of Shoudai, Matsumoto and Suzuki, "Distributional Learning of Regular Formal Graph
//! System of Bounded Degree". It asks every question that the paper does.
//!
//! It keeps contexts F and pieces K. For each new sample:
//!
//! 1. If the previous output misses any sample so far, F becomes all contexts of all samples.
//! 2. K becomes all pieces of all samples.
//! 3. It outputs the grammar of F and K.

mod classes;
mod conditions;
mod examiner;
mod fragments;
mod hypothesis;
mod scope;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use classes::Classes;
use conditions::Tests;
use examiner::{Examiner, Known};
use hypothesis::Hypothesis;
use scope::Scope;
pub use table::{Cell, Entry, Table};

use super::{Evidence, Learner, Settings, Teacher, Verdict};
use crate::grammar::{Form, Language, Nonterminal, Parser};
use crate::graphs::{Alphabet, Bounds, Fragment, Graph, GraphGrammar, GraphParser};
use crate::model::{Control, Error, Result};

/// The paper's learner.
#[derive(Debug)]
pub struct Exhaustive {
    graphs: Arc<[Graph]>,
    samples: Vec<Fragment>,
    alphabet: Arc<Alphabet>,
    bounds: Bounds,
    scope: Scope,
    known: Known,
    /// How many samples have been read.
    read: usize,
    /// How many samples F is made from.
    refreshed: usize,
    /// How many samples the contexts and the pieces in `table` come from.
    tabled: [usize; 2],
    table: Table,
    hypothesis: Hypothesis,
    parser: Option<GraphParser>,
    /// The samples read that the hypothesis does not derive.
    missed: Vec<usize>,
    /// Set once answers have run out. The last complete hypothesis then stands, with a rule of its
    /// own for each sample that it misses.
    starved: bool,
}

impl Exhaustive {
    /// A learner that has read no sample. Fails if a setting is past its limit.
    pub fn new(evidence: Evidence<Graph>, settings: &Settings) -> Result<Self> {
        let bounds = Bounds {
            rank: settings.rank,
            degree: settings.degree,
        };
        bounds.check()?;
        let mut alphabet = Alphabet::default();
        let mut compact = |graphs: &[Graph]| {
            Vec::from_iter(
                graphs
                    .iter()
                    .map(|graph| Fragment::from_graph(graph, &mut alphabet)),
            )
        };
        let (samples, non_members) = (compact(&evidence.samples), compact(&evidence.non_members));
        let noes = non_members.iter().map(|graph| (graph.key(), Cell::No));
        Ok(Self {
            known: noes
                .chain(samples.iter().map(|graph| (graph.key(), Cell::Yes)))
                .collect(),
            graphs: evidence.samples,
            samples,
            alphabet: Arc::new(alphabet),
            bounds,
            scope: Scope::default(),
            read: 0,
            refreshed: 0,
            tabled: [0, 0],
            table: Table::default(),
            hypothesis: Hypothesis::default(),
            parser: None,
            missed: Vec::new(),
            starved: false,
        })
    }

    fn is_directed(&self) -> bool {
        self.graphs.first().is_some_and(Graph::is_directed)
    }

    fn derives(&self, index: usize, control: &Control) -> Result<bool> {
        self.parser.as_ref().map_or(Ok(false), |parser| {
            parser.accepts(&self.graphs[index], control)
        })
    }

    /// Takes a sample into the scope. If that grows the table starts again, with the answers kept.
    fn admit(&mut self, index: usize, control: &Control) -> Result<()> {
        let (sample, before) = (&self.samples[index], self.scope.clone());
        let rank = self
            .bounds
            .admit(index, sample, self.is_directed(), control)?;
        self.scope.widen(sample, rank, self.bounds.degree);
        if self.scope != before {
            (self.table, self.tabled) = (Table::new(self.alphabet.clone()), [0, 0]);
        }
        Ok(())
    }

    /// Brings F and K up to date, and says whether each grew.
    fn gather(&mut self, control: &Control) -> Result<[bool; 2]> {
        let (table, rank) = (&mut self.table, self.scope.rank);
        let before = [table.context_count(), table.piece_count()];
        for index in self.tabled[0]..self.refreshed {
            let sample = &self.samples[index];
            fragments::contexts(sample, rank, control, table.context_adder(index, sample))?;
        }
        for index in self.tabled[1]..self.read {
            let sample = &self.samples[index];
            fragments::pieces(sample, rank, control, table.piece_adder(index, sample))?;
        }
        self.tabled = [self.refreshed, self.read];
        Ok([
            table.context_count() > before[0],
            table.piece_count() > before[1],
        ])
    }

    fn rebuild(&mut self, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        let control = &teacher.control().clone();
        let [new_contexts, new_pieces] = self.gather(control)?;
        if !new_contexts && !new_pieces {
            return Ok(());
        }
        let mut examiner = Examiner {
            scope: &self.scope,
            known: &mut self.known,
            teacher,
            starved: false,
        };
        self.table.fill(&mut examiner)?;
        let classes = Classes::new(&self.table, control)?;
        let mut tests = Tests::new(&self.table, &classes, &mut examiner);
        let terminals = tests.terminals()?;
        let binaries = match new_contexts {
            true => tests.all_binaries()?,
            false => tests.surviving_binaries(&self.hypothesis)?,
        };
        self.starved = examiner.starved;
        if !self.starved {
            self.hypothesis = Hypothesis {
                table: self.table.clone(),
                classes,
                terminals,
                binaries,
            };
            self.find_missed(control)?;
        }
        teacher.show(&mut |form| self.grammar(form, control))
    }

    fn find_missed(&mut self, control: &Control) -> Result<()> {
        let (rules, directed) = (self.hypothesis.compact(control)?, self.is_directed());
        self.parser = Some(GraphGrammar { rules, directed }.prepare(control)?);
        self.missed.clear();
        control.begin("parsing the samples", self.read);
        for index in 0..self.read {
            control.reach(index)?;
            if !self.derives(index, control)? {
                self.missed.push(index);
            }
        }
        Ok(())
    }
}

impl Learner<GraphGrammar> for Exhaustive {
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<Verdict> {
        self.admit(index, teacher.control())?;
        self.read = index + 1;
        let derived = self.derives(index, teacher.control())?;
        self.missed.extend((!derived).then_some(index));
        if !self.missed.is_empty() {
            self.refreshed = self.read;
        }
        if !self.starved {
            self.rebuild(teacher)?;
        }
        Ok(if derived {
            Verdict::Parsed
        } else {
            Verdict::Rebuilt
        })
    }

    /// The last sample's pieces may have cost the grammar a sample: F is refreshed once more.
    fn finish(&mut self, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        if self.missed.is_empty() || self.starved {
            return Ok(());
        }
        self.refreshed = self.read;
        self.rebuild(teacher)
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<GraphGrammar> {
        let mut rules = match form {
            Form::Raw => self.hypothesis.raw(control)?,
            Form::Readable => self.hypothesis.compact(control)?,
        };
        for &index in self.missed.iter().filter(|_| self.starved) {
            if rules.is_empty() {
                rules.declare(Table::context_name(0));
            }
            rules.add(
                Nonterminal::START,
                self.samples[index].to_body(&self.alphabet),
            );
        }
        let grammar = GraphGrammar {
            rules,
            directed: self.is_directed(),
        };
        match form {
            Form::Raw => Ok(grammar),
            Form::Readable => grammar.simplified(control),
        }
    }

    fn missed(&self) -> &[usize] {
        if self.starved { &[] } else { &self.missed }
    }
}

/// Fails if a count is past its limit.
fn at_most(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most {
        return Err(Error::Limit(format!(
            "the exhaustive learner needs more than {most} {what}, which is the limit: \
             lower --rank or --degree, use fewer or smaller samples, or use --learner guided"
        )));
    }
    Ok(())
}
