//! Trying a sample against the grammar of a step.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Lens, Query, Shown, Source, TreeNode};
use crate::grammar::{Analysis, Form, Parser, TreeCount};
use crate::model::wording::inflect;
use crate::model::{Control, Result, Sample};

/// The verdict on typed text, with its `nth` derivation.
#[derive(Clone, PartialEq)]
pub struct Trial<L> {
    /// The grammar.
    pub source: Source<L>,
    /// The sample as typed.
    pub text: String,
    /// The derivation to build, counted from 0.
    pub nth: usize,
}

/// See [`Trial`].
pub struct TrialView<S> {
    /// The sample.
    pub sample: S,
    /// Its index, if it is one of the session's.
    pub index: Option<usize>,
    /// How many derivations it has, or why it has none.
    pub verdict: Result<TreeCount, String>,
    /// Whether the grammar is too large to count them all, so that there may be more.
    pub partial: bool,
    /// The derivation.
    pub tree: Vec<TreeNode>,
    /// The rules that it uses.
    pub rules: Vec<String>,
}

impl<S> TrialView<S> {
    /// A number of its trees, in words.
    pub fn counted(&self, trees: TreeCount) -> String {
        match trees {
            TreeCount::Exactly(count) if self.partial => format!("at least {count}"),
            _ => trees.to_string(),
        }
    }
}

impl<L: Shown> Query<L> for Trial<L> {
    type View = TrialView<L::Sample>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let sample = L::typed(&self.text)?;
        let grammar = grammar_for(lens, &self.source, &sample, control)?;
        let key = sample.key();
        let mut view = TrialView {
            index: lens.samples.iter().position(|known| known.key() == key),
            verdict: Err(String::new()),
            partial: lens.small_grammar(&self.source, control)?.is_none(),
            tree: Vec::new(),
            rules: Vec::new(),
            sample,
        };
        match grammar
            .prepare(control)?
            .analyse(&view.sample, self.nth, control)?
        {
            Analysis::Rejected(reason) => view.verdict = Err(reason),
            Analysis::Derived { derivation, trees } => {
                let used = derivation
                    .0
                    .iter()
                    .map(|step| (step.head, step.alternative));
                let text = |(head, at): (_, usize)| {
                    grammar.rule_text(head, &grammar.rules().bodies(head)[at])
                };
                view.rules = used.unique().map(text).collect();
                view.tree = grammar.tree(&derivation, &view.sample);
                view.verdict = Ok(trees);
            }
        }
        Ok(view)
    }
}

pub(super) fn grammar_for<L: Shown>(
    lens: &mut Lens<L>,
    source: &Source<L>,
    sample: &L::Sample,
    control: &Control,
) -> Result<Arc<L>> {
    match (lens.small_grammar(source, control)?, source) {
        (None, Source::Substitution(read)) => {
            let moment = lens.at(*read, control)?;
            let grammar = moment.graph.rules_for(sample, control)?;
            Ok(Arc::new(moment.renamed(grammar)))
        }
        (Some(grammar), _) => Ok(grammar),
        (None, _) => lens.grammar(source, Form::Readable, control),
    }
}

/// The verdicts on earlier tries.
#[derive(Clone, PartialEq)]
pub struct Verdicts<L> {
    /// The grammar.
    pub source: Source<L>,
    /// The samples as typed.
    pub texts: Vec<String>,
}

impl<L: Shown> Query<L> for Verdicts<L> {
    /// For each, its trees in words, or why it has none.
    type View = Vec<Result<String, String>>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let verdict = |text: &String| {
            let (source, text) = (self.source.clone(), text.clone());
            let view = Trial {
                source,
                text,
                nth: 0,
            }
            .answer(lens, control)?;
            let in_words = |trees| {
                let noun = inflect("tree", trees != TreeCount::Exactly(1));
                format!("{} {noun}", view.counted(trees))
            };
            Ok(view.verdict.clone().map(in_words))
        };
        self.texts.iter().map(verdict).collect()
    }
}

/// Since which step a sample has been accepted, and each of some rules has been there.
#[derive(Clone, PartialEq)]
pub struct Since<L> {
    /// The steps that changed the grammar, each with its grammar, latest first.
    pub history: Vec<(usize, Source<L>)>,
    /// The sample as typed.
    pub text: String,
    /// The rules.
    pub rules: Vec<String>,
}

/// See [`Since`].
pub struct SinceView {
    /// The step since which the sample has been accepted.
    pub accepted: Option<usize>,
    /// The same for each rule; `None` if the grammars are too large to list.
    pub rules: Vec<Option<usize>>,
}

impl<L: Shown> Query<L> for Since<L> {
    type View = SinceView;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<SinceView> {
        let sample = L::typed(&self.text)?;
        // Algorithm 2's language only grows, so a bisection finds the step.
        let (mut accepting, mut unknown) = (0, self.history.len());
        while accepting < unknown {
            let probe = match self.history[accepting].1 {
                Source::Substitution(_) => usize::midpoint(accepting, unknown),
                Source::Learned(_) => accepting,
            };
            let grammar = grammar_for(lens, &self.history[probe].1, &sample, control)?;
            match grammar.prepare(control)?.accepts(&sample, control)? {
                true => accepting = probe + 1,
                false => unknown = probe,
            }
        }
        let mut view = SinceView {
            accepted: self.history[..accepting].last().map(|(step, _)| *step),
            rules: vec![None; self.rules.len()],
        };
        let mut present: Vec<usize> = (0..self.rules.len()).collect();
        for (step, source) in &self.history {
            let grammar = lens.small_grammar(source, control)?;
            let Some(grammar) = grammar.filter(|_| !present.is_empty()) else {
                break;
            };
            let rules = grammar.rules().iter();
            let rules: FxHashSet<String> = rules.map(|(h, b)| grammar.rule_text(h, b)).collect();
            present.retain(|&at| rules.contains(&self.rules[at]));
            present.iter().for_each(|&at| view.rules[at] = Some(*step));
        }
        Ok(view)
    }
}
