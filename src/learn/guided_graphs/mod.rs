//! The guided graph learner: the shortest grammar that fits, tested with few questions.
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `shape`, `store` | Graphs and bodies in one compact form, each kept once with what is known of it |
//! | `draft` | A grammar as the search holds it: parsing, generating and folding with it |
//! | `habits`, `spelling` | What all members have in common, and their labels |
//! | `compile` | One grammar of a draft and the habits |
//! | `search`, `inquiry` | Short drafts that derive every member and no non-member |
//! | `prune`, `writing` | The grammar that the user gets |
//! | `interview` | Questions on which the drafts differ, and then tests of the winner |
//!
//! A budget is a count of work, which decides the questions. A change to what is counted, or to
//! the order of anything, leads stored sessions to questions that they have no answers for.

mod compile;
mod draft;
mod habits;
mod inquiry;
mod interview;
mod prune;
mod search;
mod shape;
mod spelling;
mod store;
#[cfg(test)]
mod tests;
mod writing;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::compile::MOST_TRIES;
use self::habits::Detail;
use self::inquiry::{Inquiry, STEP};
use self::interview::interview;
use self::shape::{MOST_ORDER, Shape};
use self::spelling::{MOST_EDGES, Spelling};
use self::writing::{Writer, in_form};
use super::{Evidence, Learner, Settings, Teacher, Verdict};
use crate::grammar::{Form, Rules};
use crate::graphs::{Alphabet, Fragment, Graph, GraphGrammar, MOST_RANK, least_rank};
use crate::model::{Control, Error, Result, Sample};

/// Unless the settings say otherwise, no question has a vertex with more edges than this.
const DEFAULT_DEGREE: usize = 8;
/// With more stars than this, the samples have surely not shown them all.
const MOST_STARS: usize = 30;
/// The rank that the samples need is judged from this many of the smallest.
const RANKED_SAMPLES: usize = 4;
/// While samples are read one by one, only this many of those not derived start a search.
const MOST_REBUILDS: usize = 12;

/// Learns a graph grammar from samples and tens of questions.
///
/// Reading a sample asks nothing. The questions come after the last, when they can be chosen best.
pub struct GuidedGraphs {
    spelling: Spelling,
    samples: Vec<Shape>,
    non_members: Vec<Shape>,
    max_rank: usize,
    max_degree: usize,
    /// From the first sample on.
    inquiry: Option<Inquiry>,
    /// How many samples have made the grammar change.
    rebuilds: usize,
    /// Whether the questions have begun. No grammar from before that is kept for long.
    is_finishing: bool,
    /// The readable form of the inquiry's best draft, once it has been asked for.
    grammar: Option<GraphGrammar>,
}

impl GuidedGraphs {
    /// A learner that has read nothing yet. Fails if a sample or a non-member is too large.
    pub fn new(evidence: Evidence<Graph>, settings: &Settings) -> Result<Self> {
        check_sizes(&evidence)?;
        let spelling = Spelling::of(&evidence.samples);
        let samples = evidence.samples.iter().map(|sample| spelling.shape(sample));
        let samples = samples.collect::<Option<_>>().ok_or_else(|| {
            Error::Settings(
                "the samples must be all directed or all undirected, with at most 65,535 labels"
                    .into(),
            )
        })?;
        // A non-member with a label that no sample has is rejected by any grammar of the samples.
        let members: FxHashSet<_> = evidence.samples.iter().map(Sample::key).collect();
        let non_members = evidence
            .non_members
            .iter()
            .filter(|graph| !members.contains(&graph.key()));
        Ok(Self {
            samples,
            non_members: non_members
                .filter_map(|graph| spelling.shape(graph))
                .collect(),
            spelling,
            max_rank: settings.rank.unwrap_or(MOST_RANK).min(MOST_RANK),
            max_degree: settings.degree.unwrap_or(DEFAULT_DEGREE),
            inquiry: None,
            rebuilds: 0,
            is_finishing: false,
            grammar: None,
        })
    }

    /// An inquiry that knows the non-members and the first `count` samples.
    fn open(&self, count: usize, detail: Detail, control: &Control) -> Result<Inquiry> {
        let mut rank = 0;
        for sample in self
            .samples
            .iter()
            .sorted_by_key(|sample| sample.size())
            .take(RANKED_SAMPLES)
        {
            let sample =
                Fragment::from_graph(&self.spelling.graph(sample), &mut Alphabet::default());
            rank = rank.max(least_rank(&sample, control)?.unwrap_or(MOST_RANK));
        }
        let mut inquiry = Inquiry::new(
            rank.min(self.max_rank),
            self.max_rank,
            detail,
            self.spelling.clone(),
        );
        let non_members = self.non_members.iter().map(|shape| (shape, false));
        for (shape, member) in self.samples[..count]
            .iter()
            .map(|shape| (shape, true))
            .chain(non_members)
        {
            control.check()?;
            inquiry.note(shape.clone(), member);
        }
        Ok(inquiry)
    }

    /// A first draft for all samples, with habits in as much detail as a grammar can hold.
    fn first_guess(&self, control: &Control) -> Result<Inquiry> {
        for detail in [Detail::Edges, Detail::Degree, Detail::Label] {
            let mut inquiry = self.open(self.samples.len(), detail, control)?;
            if inquiry.habits.variety() > MOST_STARS && detail != Detail::Label {
                continue;
            }
            inquiry.revise(STEP, control)?;
            if inquiry.is_overwhelmed {
                break;
            }
            if inquiry
                .compile(&inquiry.best, MOST_TRIES, control)?
                .is_some()
            {
                return Ok(inquiry);
            }
        }
        Err(Error::Limit(
            "these samples are too many or too varied for the guided learner; give it the \
             smallest few dozen, or fewer different labels"
                .into(),
        ))
    }
}

fn check_sizes(evidence: &Evidence<Graph>) -> Result<()> {
    let too_large = |graphs: &[Graph]| graphs.iter().position(|graph| !Spelling::fits(graph));
    let cause = format!(
        "the guided learner takes graphs of up to {MOST_ORDER} vertices and {MOST_EDGES} edges; \
         leave this one out"
    );
    match (
        too_large(&evidence.samples),
        too_large(&evidence.non_members),
    ) {
        (Some(index), _) => Err(Error::Sample { index, cause }),
        (_, Some(index)) => Err(Error::Limit(format!("non-member {}: {cause}", index + 1))),
        (None, None) => Ok(()),
    }
}

impl Learner<GraphGrammar> for GuidedGraphs {
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<Verdict> {
        let inquiry = match self.inquiry.take() {
            Some(inquiry) => inquiry,
            None => self.open(index, Detail::Edges, teacher.control())?,
        };
        let inquiry = self.inquiry.insert(inquiry);
        let graph = inquiry.store.add(self.samples[index].clone());
        let parsed = !inquiry.store.is_full() && inquiry.predicts(graph);
        inquiry.note(self.samples[index].clone(), true);
        if parsed {
            return Ok(Verdict::Parsed);
        }
        self.rebuilds += 1;
        self.grammar = None;
        if self.rebuilds <= MOST_REBUILDS {
            inquiry.revise(STEP / self.rebuilds, teacher.control())?;
        } else {
            inquiry.list(graph);
        }
        Ok(Verdict::Rebuilt)
    }

    fn read_all(&mut self, _: usize, _: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        teacher.control().begin("looking for a grammar", 0);
        // It starts afresh: the questions must not depend on whether samples were read one by one.
        let inquiry = self.first_guess(teacher.control())?;
        let inquiry = self.inquiry.insert(inquiry);
        (self.grammar, self.is_finishing) = (None, true);
        interview(inquiry, self.max_degree, teacher)
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<GraphGrammar> {
        in_form(form, &mut self.grammar, || match &self.inquiry {
            Some(inquiry) if self.is_finishing => Writer::new(inquiry, control)?.lasting(),
            Some(inquiry) => Writer::new(inquiry, control)?.passing(),
            None => Ok(GraphGrammar {
                rules: Rules::default(),
                directed: self.spelling.directed,
            }),
        })
    }
}
