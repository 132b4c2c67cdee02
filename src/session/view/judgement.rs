//! Judging what was learned: the grounds of a rule, doubtful answers, and scores on a test set.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Lens, Query, Shown, Source};
use crate::formats::samples::{self, ReadOptions};
use crate::grammar::{Form, Step};
use crate::model::{Control, Result};
use crate::session::{Grounds, Run, SCORE_COUNT, Score, Scorer, Suspect};

/// A session at one moment. Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct Snapshot<L: Shown>(pub Arc<Run<L>>);

impl<L: Shown> PartialEq for Snapshot<L> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The person's answers, the one most likely to be wrong first.
#[derive(Clone, PartialEq)]
pub struct Suspects<L: Shown>(pub Snapshot<L>);

impl<L: Shown> Query<L> for Suspects<L> {
    type View = Vec<Suspect<L::Sample>>;
    const COSTLY: bool = true;

    fn answer(&self, _: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        self.0.0.suspects(control)
    }
}

/// The samples and answers behind a rule.
#[derive(Clone)]
pub struct Behind<L: Shown> {
    /// The session.
    pub snapshot: Snapshot<L>,
    /// The very grammar in which the rule was chosen: in any other, `rule` may mean nothing.
    pub grammar: Arc<L>,
    /// The rule.
    pub rule: Step,
}

impl<L: Shown> PartialEq for Behind<L> {
    fn eq(&self, other: &Self) -> bool {
        let same_grammar = Arc::ptr_eq(&self.grammar, &other.grammar);
        same_grammar && self.rule == other.rule && self.snapshot == other.snapshot
    }
}

impl<L: Shown> Query<L> for Behind<L> {
    /// The rule's text, and its grounds.
    type View = (String, Grounds<L::Sample>);
    const COSTLY: bool = true;

    fn answer(&self, _: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let grammar = &*self.grammar;
        let text = grammar.rule_text(self.rule.head, self.rule.body(grammar.rules()));
        Ok((text, self.snapshot.0.behind(grammar, self.rule, control)?))
    }
}

/// A grammar's score.
#[derive(Clone, PartialEq)]
pub struct Scored<L> {
    /// The grammar.
    pub source: Source<L>,
    /// A reference grammar or a file of members, then any files of non-members.
    pub files: Vec<PathBuf>,
}

impl<L: Shown> Query<L> for Scored<L> {
    type View = Score<L::Sample>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let grammar = lens.grammar(&self.source, Form::Readable, control)?;
        let scorer = match lens.scorer.take().filter(|(files, _)| *files == self.files) {
            Some((_, scorer)) => scorer,
            None => self.scorer(lens, control)?,
        };
        lens.scorer
            .insert((self.files.clone(), scorer))
            .1
            .score(&grammar, control)
    }
}

impl<L: Shown> Scored<L> {
    fn scorer(&self, lens: &Lens<L>, control: &Control) -> Result<Scorer<L>> {
        let mut scorer = Scorer::new(SCORE_COUNT, 0);
        for (at, path) in self.files.iter().enumerate() {
            let is_grammar = |end: &std::ffi::OsStr| {
                ["grammar", "cfg", "fgs"]
                    .iter()
                    .any(|known| end.eq_ignore_ascii_case(known))
            };
            let reference = L::open_grammar(path, lens.settings.tokens);
            if reference.is_ok() || path.extension().is_some_and(is_grammar) {
                scorer.compare_with(&reference?, control)?;
                continue;
            }
            let read = samples::read(&[path], &ReadOptions::default(), control)?;
            read.require_readable()?;
            let set = L::sample_set(read)?;
            match at {
                0 => scorer.add(set.members, set.negatives),
                _ => scorer.add([], set.into_non_members().negatives),
            }
        }
        Ok(scorer)
    }
}
