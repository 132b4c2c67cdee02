//! The search for rules: widen to take in a member, narrow to shut out a non-member, and look
//! for more of both.

mod audit;
mod edits;
mod explore;
mod facts;
mod narrow;
mod repair;
mod revise;
mod share;
mod spaces;
mod widen;

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::export::Sources;
use super::lexicon::Lexicon;
use super::record::{Record, Tutor};
use super::rules::{Chart, Hypothesis, Link, Part, Sentence, Tree};
use crate::learn::Question;
use crate::model::Result;
use audit::Coverage;
use edits::Taste;
use facts::Facts;
use revise::Guide;

/// Steps of parsing after which the remaining samples are listed, not generalised: so many, and
/// some more for each token of the samples, up to a limit.
const MOST_WORK: (u64, u64, u64) = (60_000_000, 30_000, 600_000_000);
/// The questions of one search are at most this many, and some more for each token of the samples.
const MOST_QUESTIONS: (usize, usize) = (2_000, 5);

/// Where questions are cheap, so many audit each new sample's rules before more is built on them.
const SPOT_CHECKS: usize = 3;

/// What the search knows, and what it has yet to do.
#[derive(Debug)]
pub struct State {
    lexicon: Lexicon,
    rules: Hypothesis,
    samples: Vec<Sentence>,
    facts: Facts,
    chart: Chart,
    coverage: Coverage,
    /// Members that the rules may not derive yet; the last is next.
    agenda: Vec<Sentence>,
    /// Links that were refused or cut.
    banned: FxHashSet<Link>,
    /// Links that would add nothing, for as long as none is cut.
    needless: FxHashSet<Link>,
    /// Links left untested because a similar one was refused.
    doubted: FxHashSet<Link>,
    /// Members that no reasonable edit could take in.
    abandoned: FxHashSet<Sentence>,
    /// Earlier rules that answer for the oracle while the samples are learned again.
    guide: Option<Guide>,
    taste: Taste,
    repairs: usize,
    asked: usize,
    most_questions: usize,
    most_work: u64,
    rng: Rng,
}

impl State {
    /// The start of a search.
    pub fn new(lexicon: Lexicon, samples: Vec<Sentence>, non_members: Vec<Sentence>) -> Self {
        let tokens: usize = samples.iter().map(Vec::len).sum();
        Self {
            rules: Hypothesis::new(lexicon.len()),
            facts: Facts::new(&samples, non_members),
            lexicon,
            samples,
            chart: Chart::default(),
            coverage: Coverage::default(),
            agenda: Vec::new(),
            banned: FxHashSet::default(),
            needless: FxHashSet::default(),
            doubted: FxHashSet::default(),
            abandoned: FxHashSet::default(),
            guide: None,
            taste: Taste::default(),
            repairs: 0,
            asked: 0,
            most_questions: MOST_QUESTIONS.0 + MOST_QUESTIONS.1 * tokens,
            most_work: (MOST_WORK.0 + MOST_WORK.1 * tokens as u64).min(MOST_WORK.2),
            rng: Rng::with_seed(0),
        }
    }

    /// Samples are best learned in order of this.
    pub fn difficulty(&self, index: usize) -> (bool, usize) {
        let sample = &self.samples[index];
        (self.lexicon.is_open_line(sample), sample.len())
    }

    /// What a grammar is made from.
    pub fn sources<'a>(&'a self, record: &'a Record) -> Sources<'a> {
        Sources {
            lexicon: &self.lexicon,
            rules: &self.rules,
            record,
        }
    }
}

/// A sentence to ask about.
#[derive(Clone, Debug)]
struct Trial {
    sentence: Sentence,
    /// The tokens under test.
    span: Range<usize>,
    purpose: Purpose,
}

/// Why a sentence is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Simplify,
    Explain,
    Share,
    Explore,
    Audit,
    Blame,
}

impl Purpose {
    fn reason(self) -> &'static str {
        match self {
            Self::Simplify => {
                "This is a simpler form of a member that the grammar cannot derive yet. \
                 A yes lets it be learned first, one new thing at a time. \
                 A no shows that the part which was changed is needed."
            }
            Self::Explain => {
                "A member has the marked piece in a place where the grammar did not allow it. \
                 A yes supports allowing it there, whatever stands around it. \
                 A no sends the learner to a narrower rule."
            }
            Self::Share => {
                "The marked piece shares a context with another piece that may stand here. \
                 A yes lets it stand here too. A no keeps the two apart."
            }
            Self::Explore => {
                "No sample looks like this at the marked place, and the grammar rejects it. \
                 A yes widens the grammar. A no changes nothing."
            }
            Self::Audit => {
                "The grammar derives this, by combining rules in a way that no member has shown. \
                 A yes confirms them. A no makes the learner look for the rule at fault."
            }
            Self::Blame => {
                "This is a simpler form of a non-member that the grammar derives. \
                 A no means that the fault is still in it. A yes clears the rules that it uses."
            }
        }
    }
}

impl Trial {
    fn of(tree: &Tree, purpose: Purpose) -> Self {
        Self {
            sentence: tree.sentence.clone(),
            span: tree.span(),
            purpose,
        }
    }

    /// A sentence with one span replaced.
    fn splice(sentence: &[Part], span: Range<usize>, piece: &[Part], purpose: Purpose) -> Self {
        Self {
            sentence: [&sentence[..span.start], piece, &sentence[span.end..]].concat(),
            span: span.start..span.start + piece.len(),
            purpose,
        }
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
    /// Learns a sample. Returns false if the rules derived it already.
    pub fn learn_sample(&mut self, index: usize) -> Result<bool> {
        let sample = self.state.samples[index].clone();
        if self.is_spent() {
            return Ok(true);
        }
        let new = !self.derives(&sample)?;
        if new {
            self.learn(sample.clone())?;
        }
        if self.can_judge() {
            self.cover(&sample)?;
        }
        let is_cheap = self.state.lexicon.is_learned() || !self.can_ask();
        if new && is_cheap && !self.state.is_tangled() {
            self.audit_within(SPOT_CHECKS)?;
        }
        Ok(new)
    }

    /// Looks for what the samples did not show, and for what the rules wrongly allow.
    pub fn finish(&mut self) -> Result<()> {
        self.prune()?;
        self.revise()?;
        let rules = self.state.rules.part_count();
        self.explore()?;
        self.verify()?;
        let is_changed = self.state.rules.part_count() > rules || self.state.repairs > 0;
        let is_repaired = self.state.repairs > 0;
        if is_changed && (self.revise()? || is_repaired) {
            if is_repaired && self.state.lexicon.is_learned() {
                self.explore()?;
            }
            self.verify()?;
        }
        self.probe_spaces()?;
        self.show()
    }

    fn verify(&mut self) -> Result<()> {
        if self.can_judge() {
            self.audit()?;
        }
        self.honour_texts()?;
        self.prune()
    }

    /// Makes the rules derive a member, then mends whatever that breaks.
    fn learn(&mut self, member: Sentence) -> Result<()> {
        let lexicon = &mut self.state.lexicon;
        lexicon.allows_open_line = lexicon.is_open_line(&member);
        self.state.agenda.push(member);
        self.settle()?;
        self.state.lexicon.allows_open_line = false;
        Ok(())
    }

    fn settle(&mut self) -> Result<()> {
        while let Some(member) = self.state.agenda.pop().filter(|_| !self.is_spent()) {
            let is_wanted = self.state.facts.get(&member) != Some(false)
                && !self.state.abandoned.contains(&member)
                && (!self.state.is_tangled() || self.state.facts.is_sample(&member));
            if is_wanted && !self.derives(&member)? {
                self.widen(member)?;
                self.honour_noes()?;
                self.share()?;
                self.honour_noes()?;
                self.show()?;
            }
        }
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        if self.state.guide.is_some() {
            return Ok(());
        }
        let control = self.teacher.control().clone();
        let sources = self.state.sources(self.record);
        self.teacher
            .show(&mut |form| sources.grammar(form, &control))
    }

    fn is_spent(&self) -> bool {
        self.state.chart.work() > self.state.most_work
    }

    fn can_ask(&self) -> bool {
        self.teacher.is_available()
            && self.state.asked < self.state.most_questions
            && !self.is_spent()
    }

    fn derives(&mut self, sentence: &[Part]) -> Result<bool> {
        let State { chart, rules, .. } = &mut *self.state;
        chart.parse(rules, sentence, &[], self.teacher.control())
    }

    /// Whether the text of a sentence is derived, if need be by reading `'0'` as a number or
    /// `'do'` as a name or `# a = 1` as a comment.
    fn covers(&mut self, sentence: &[Part]) -> Result<bool> {
        let state = &mut *self.state;
        let (readings, control) = (state.lexicon.readings(), self.teacher.control());
        let is_derived = state
            .chart
            .parse(&state.rules, sentence, readings, control)?;
        if is_derived || !state.lexicon.has_free_text() {
            return Ok(is_derived);
        }
        let (text, _) = state.lexicon.spell(sentence, 0..0, 0);
        let lattice = state.lexicon.lattice(&text);
        state
            .chart
            .parse_lattice(&state.rules, text.len(), lattice, control)
    }

    fn tree(&mut self, sentence: &[Part]) -> Result<Option<Tree>> {
        self.derives(sentence)?;
        Ok(self.state.chart.tree(&self.state.rules))
    }

    fn ask_one(&mut self, trial: Trial) -> Result<Option<bool>> {
        Ok(self.ask(&[trial])?[0])
    }

    /// The answers, known or new. With no one to ask they are guessed, where the samples allow.
    fn ask(&mut self, trials: &[Trial]) -> Result<Vec<Option<bool>>> {
        match self.state.guide {
            Some(_) => self.ask_guide(trials),
            None => self.ask_teacher(trials),
        }
    }

    fn ask_teacher(&mut self, trials: &[Trial]) -> Result<Vec<Option<bool>>> {
        if !self.can_ask() {
            let facts = &mut self.state.facts;
            return Ok(trials.iter().map(|t| facts.guess(&t.sentence)).collect());
        }
        let facts = &self.state.facts;
        let open = trials
            .iter()
            .filter(|trial| facts.get(&trial.sentence).is_none())
            .unique_by(|trial| &trial.sentence)
            .collect_vec();
        self.consult(open)?;
        let facts = &self.state.facts;
        Ok(trials.iter().map(|t| facts.get(&t.sentence)).collect())
    }

    /// A sentence is a member if each way of spelling the tokens under test is.
    fn consult(&mut self, mut open: Vec<&Trial>) -> Result<()> {
        let mut spelling = 0;
        while !open.is_empty() {
            let questions = open
                .iter()
                .map(|t| self.question(t, spelling))
                .collect_vec();
            self.state.asked += questions.len();
            let answers = self.record.ask(self.teacher, &questions)?;
            spelling += 1;
            for (trial, answer) in std::mem::take(&mut open).into_iter().zip(answers) {
                let tested = match trial.purpose {
                    Purpose::Audit | Purpose::Blame => &[],
                    Purpose::Share if trial.span.len() > 1 => &[],
                    Purpose::Share | Purpose::Explain => &trial.sentence[trial.span.clone()],
                    Purpose::Simplify | Purpose::Explore => &trial.sentence[..],
                };
                match answer {
                    Some(true) if spelling < self.state.lexicon.variety(tested) => open.push(trial),
                    Some(member) => self.state.facts.insert(trial.sentence.clone(), member),
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn question(&self, trial: &Trial, spelling: usize) -> Question<String> {
        let lexicon = &self.state.lexicon;
        let Range { start, end } = trial.span;
        // Where something was cut out, the tokens that now meet are marked.
        let margin = usize::from(start == end);
        let span = start.saturating_sub(margin)..(end + margin).min(trial.sentence.len());
        let (sample, mark) = lexicon.spell(&trial.sentence, span, spelling);
        Question {
            sample,
            mark,
            reason: trial.purpose.reason().into(),
        }
    }
}
