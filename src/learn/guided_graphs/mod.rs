//! The guided graph learner: the shortest grammar that fits, tested with few questions.
//!
//! [`search`] looks for short drafts that derive every member and no non-member, leaving to the
//! [`habits`] what all members have in common. [`interview`] asks about the graphs on which those
//! drafts differ, then tests the winner. [`compile`] makes one grammar of draft and habits.

mod compile;
mod cut;
mod draft;
mod fold;
mod forms;
mod generate;
mod habits;
mod inquiry;
mod interview;
mod likeness;
mod moves;
mod parse;
mod probe;
mod prune;
mod search;
mod shape;
mod spelling;
mod split;
mod store;

use itertools::Itertools;

use self::compile::compile;
use self::inquiry::Inquiry;
use self::interview::Interview;
use self::shape::{MAX_ORDER, MAX_RANK, Shape};
use self::spelling::{MAX_EDGES, Spelling};
use super::{Evidence, Learner, Settings, Teacher, Verdict};
use crate::grammar::Form;
use crate::graphs::{Alphabet, Fragment, Graph, GraphGrammar};
use crate::model::{Control, Error, Result, Sample};

/// The work of one search between two questions.
const STEP: usize = 6_000_000;
/// Unless the settings say otherwise, no question has a vertex with more edges than this.
const MAX_DEGREE: usize = 8;
/// The interview ends after this many questions, or this many answers against the grammar.
const MAX_QUESTIONS: usize = 150;
const MAX_SURPRISES: usize = 40;

fn tune(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Learns a graph grammar from samples and tens of questions.
///
/// Reading a sample asks nothing. The questions come after the last, when they can be chosen best.
pub struct GuidedGraphs {
    spelling: Spelling,
    samples: Vec<Shape>,
    non_members: Vec<Shape>,
    least_rank: usize,
    max_rank: usize,
    max_degree: usize,
    inquiry: Inquiry,
    /// How many samples have made the grammar change.
    rebuilds: usize,
    /// The readable form of the inquiry's best draft, once it has been asked for.
    grammar: Option<GraphGrammar>,
}

impl GuidedGraphs {
    /// A learner that has read nothing yet. Fails if a sample is past a limit or a setting.
    pub fn new(evidence: Evidence<Graph>, settings: &Settings) -> Result<Self> {
        let spelling = Spelling::of(&evidence.samples);
        let shape = |(index, sample): (usize, &Graph)| {
            spelling.shape(sample).ok_or_else(|| {
                Error::Limit(format!(
                    "sample {}: the guided learner takes graphs of up to {MAX_ORDER} vertices and \
                     {MAX_EDGES} edges; leave this one out",
                    index + 1
                ))
            })
        };
        let samples = evidence
            .samples
            .iter()
            .enumerate()
            .map(shape)
            .try_collect()?;
        let members: rustc_hash::FxHashSet<_> = evidence.samples.iter().map(Sample::key).collect();
        let non_members = evidence
            .non_members
            .iter()
            .filter(|graph| !members.contains(&graph.key()));
        let max_rank = settings.rank.unwrap_or(MAX_RANK).min(MAX_RANK);
        let mut least_rank = 0;
        for sample in evidence
            .samples
            .iter()
            .sorted_by_key(|sample| sample.edge_count())
            .take(4)
        {
            let sample = Fragment::from_graph(sample, &mut Alphabet::default());
            least_rank = least_rank.max(temp_rank(&sample));
        }
        let mut learner = Self {
            samples,
            non_members: non_members
                .filter_map(|graph| spelling.shape(graph))
                .collect(),
            spelling,
            least_rank,
            max_rank,
            max_degree: settings.degree.unwrap_or(MAX_DEGREE),
            inquiry: Inquiry::new(least_rank, max_rank),
            rebuilds: 0,
            grammar: None,
        };
        learner.restart();
        Ok(learner)
    }

    fn restart(&mut self) {
        self.inquiry = Inquiry::new(self.least_rank, self.max_rank);
        self.grammar = None;
        for shape in &self.non_members {
            self.inquiry.note(shape.clone(), false);
        }
    }

    /// Asks until no question is worth asking, or none can be.
    fn interview(
        &mut self,
        teacher: &mut dyn Teacher<GraphGrammar>,
        control: &Control,
    ) -> Result<()> {
        let (inquiry, spelling) = (&mut self.inquiry, &self.spelling);
        let mut interview = Interview::new(inquiry, spelling, self.max_degree);
        let mut shown = None;
        let mut thorough = false;
        while teacher.is_available()
            && interview.questions() < MAX_QUESTIONS
            && interview.surprises() < MAX_SURPRISES
        {
            if shown.as_ref() != Some(&inquiry.best) {
                shown = Some(inquiry.best.clone());
                teacher
                    .show(&mut |form| Ok(in_form(written(inquiry, spelling, control)?, form)))?;
                if tune("V", 0) > 0 {
                    let g = forms::debug(&inquiry.store, &inquiry.best);
                    eprintln!(
                        "  [{}] work {}M {g}",
                        inquiry.best.cost(),
                        inquiry.store.work / 1_000_000
                    );
                }
            }
            let Some(probe) = interview.next(inquiry, control)? else {
                if std::mem::replace(&mut thorough, true) {
                    break;
                }
                inquiry.revise(tune("LAST", 2) * STEP, control)?;
                continue;
            };
            let answer = teacher.ask_one(probe.question(&inquiry.store, spelling))?;
            if tune("V", 0) > 0 {
                eprintln!(
                    "{:3} {:?} {:?}{} {}",
                    interview.questions() + 1,
                    probe.purpose,
                    answer.unwrap_or(false),
                    if answer == Some(probe.expected) {
                        ""
                    } else {
                        " !"
                    },
                    forms::debug_shape(&inquiry.store[probe.graph])
                );
            }
            if interview.hear(inquiry, &probe, answer) {
                thorough = false;
                shown = None;
                inquiry.revise(tune("STEP", STEP), control)?;
            } else {
                inquiry.revise(0, control)?;
            }
        }
        Ok(())
    }
}

/// The best draft and the habits as one readable grammar.
fn written(inquiry: &mut Inquiry, spelling: &Spelling, control: &Control) -> Result<GraphGrammar> {
    let Some(mut compiled) = compile(
        &inquiry.store,
        &inquiry.best,
        &inquiry.habits,
        spelling,
        control,
    )?
    else {
        return Err(Error::Limit("too many rules".into()));
    };
    let members = inquiry.smallest_members();
    let mut store = inquiry.store.clone();
    compiled.draft = prune::pruned(&mut store, &compiled.draft, &members, control)?;
    Ok(forms::readable(&store, &compiled, spelling))
}

fn in_form(grammar: GraphGrammar, form: Form) -> GraphGrammar {
    match form {
        Form::Readable => grammar,
        Form::Raw => grammar.normal_form(),
    }
}

impl Learner<GraphGrammar> for GuidedGraphs {
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<Verdict> {
        let graph = self.inquiry.store.add(self.samples[index].clone());
        let parsed = self.inquiry.predicts(graph);
        self.inquiry.note(self.samples[index].clone(), true);
        if parsed {
            return Ok(Verdict::Parsed);
        }
        self.rebuilds += 1;
        self.grammar = None;
        self.inquiry
            .revise(STEP / self.rebuilds, teacher.control())?;
        Ok(Verdict::Rebuilt)
    }

    fn read_all(&mut self, _: usize, _: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, teacher: &mut dyn Teacher<GraphGrammar>) -> Result<()> {
        // The questions must not depend on whether the samples were read one by one.
        self.restart();
        let control = teacher.control().clone();
        control.begin("looking for a grammar", 0);
        for sample in &self.samples {
            self.inquiry.note(sample.clone(), true);
        }
        self.inquiry.revise(tune("STEP", STEP), &control)?;
        self.interview(teacher, &control)
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<GraphGrammar> {
        let grammar = match self.grammar.take() {
            Some(grammar) => grammar,
            None => written(&mut self.inquiry, &self.spelling, control)?,
        };
        Ok(in_form(self.grammar.insert(grammar).clone(), form))
    }
}
//TEMP
fn temp_rank(g: &Fragment) -> usize {
    let mut n = vec![std::collections::BTreeSet::new(); g.labels.len()];
    for l in &g.links {
        let [a, b] = l.ends();
        if a != b {
            n[a].insert(b);
            n[b].insert(a);
        }
    }
    let mut w = 2;
    while let Some(v) = (0..n.len())
        .filter(|&v| !n[v].is_empty())
        .min_by_key(|&v| n[v].len())
    {
        let s = std::mem::take(&mut n[v]);
        w = w.max(s.len());
        for &a in &s {
            n[a].remove(&v);
            n[a].extend(s.iter().filter(|&&b| b != a));
        }
    }
    w
}
