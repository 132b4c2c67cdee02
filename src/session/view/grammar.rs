//! The grammar of a step: what changed in it, all its rules, and its sentences.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Lens, Query, Shown, Source};
use crate::grammar::{Form, Nonterminal, Piece, Sampling};
use crate::model::{Control, Result, Sample};

/// The rules of one grammar against those of an earlier one. For a large grammar, only the rules
/// of the components on screen.
#[derive(Clone, PartialEq)]
pub struct RuleChanges<L> {
    /// The earlier grammar.
    pub before: Source<L>,
    /// The later one.
    pub after: Source<L>,
    /// The rows of the components on screen.
    pub visible: Range<usize>,
}

/// What happened to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Nothing.
    Kept,
    /// It is new.
    Added,
    /// It is gone.
    Removed,
}

/// The rules of one nonterminal.
pub struct RuleGroup {
    /// Its name.
    pub name: String,
    /// Its left side.
    pub head: String,
    /// Its right sides.
    pub bodies: Vec<(Edit, String)>,
    /// Whether it has more than these.
    pub more: bool,
}

/// See [`RuleChanges`].
#[derive(Default)]
pub struct RuleChangesView {
    /// The rules that stand, then those that are gone.
    pub groups: Vec<RuleGroup>,
    /// Whether these are all the rules.
    pub whole: bool,
}

const MOST_BODIES: usize = 60;

impl<L: Shown> Query<L> for RuleChanges<L> {
    type View = RuleChangesView;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<RuleChangesView> {
        if let Some(after) = lens.small_grammar(&self.after, control)? {
            let before = lens.small_grammar(&self.before, control)?;
            let groups = compare(before.as_deref().unwrap_or(&after), &after, usize::MAX);
            return Ok(RuleChangesView {
                groups,
                whole: true,
            });
        }
        let (&Source::Substitution(before), &Source::Substitution(read)) =
            (&self.before, &self.after)
        else {
            return Ok(RuleChangesView::default());
        };
        let moment = lens.at(read, control)?;
        let count = moment.graph.component_count();
        let rows = self.visible.start.min(count)..self.visible.end.min(count);
        let visible = moment.graph.components(rows);
        let after = moment.graph.rules_of(&visible, MOST_BODIES);
        let after = moment.renamed(after);
        let moment = lens.at(before, control)?;
        let known = |piece: &Piece| (piece.0 as usize) < moment.graph.piece_count();
        let known: Vec<Piece> = visible.into_iter().filter(known).collect();
        let before = moment.graph.rules_of(&known, MOST_BODIES);
        Ok(RuleChangesView {
            groups: compare(&moment.renamed(before), &after, MOST_BODIES),
            whole: false,
        })
    }
}

/// A nonterminal with `limit` rules may have more, so nothing is known to have come or gone.
fn compare<L: Shown>(before: &L, after: &L, limit: usize) -> Vec<RuleGroup> {
    let groups = |grammar: &L| -> IndexMap<String, RuleGroup> {
        let rules = grammar.rules();
        let heads = rules
            .nonterminals()
            .filter(|&head| !rules.bodies(head).is_empty());
        let group = |head: Nonterminal| {
            let bodies = rules.bodies(head).iter();
            let group = RuleGroup {
                name: rules.name(head).to_owned(),
                head: grammar.head_text(head),
                more: bodies.len() >= limit,
                bodies: bodies
                    .map(|body| (Edit::Kept, grammar.body_shown(body)))
                    .collect(),
            };
            (group.name.clone(), group)
        };
        heads.map(group).collect()
    };
    let mark = |groups: &mut IndexMap<_, RuleGroup>, others: &IndexMap<_, RuleGroup>, edit| {
        for (name, group) in groups {
            let other: Option<&RuleGroup> = others.get::<String>(name);
            let bodies = other.iter().flat_map(|other| &other.bodies);
            let theirs: FxHashSet<&String> = bodies.map(|(_, text)| text).collect();
            for (own, text) in &mut group.bodies {
                if !theirs.contains(text) && !other.is_some_and(|other| other.more) {
                    *own = edit;
                }
            }
        }
    };
    let (mut before, mut after) = (groups(before), groups(after));
    mark(&mut after, &before, Edit::Added);
    mark(&mut before, &after, Edit::Removed);
    let gone = before.into_values().filter_map(|mut group| {
        group.bodies.retain(|(edit, _)| *edit == Edit::Removed);
        group.more = false;
        Some(group).filter(|group| !group.bodies.is_empty())
    });
    after.into_values().chain(gone).collect()
}

/// All the rules of a grammar that hold some text.
#[derive(Clone, PartialEq)]
pub struct GrammarListing<L> {
    /// The grammar.
    pub source: Source<L>,
    /// Its form.
    pub form: Form,
    /// The text to find, whatever its case; empty for all rules.
    pub filter: String,
}

/// See [`GrammarListing`].
pub struct Listing<L> {
    /// The grammar.
    pub grammar: Arc<L>,
    /// The number of its rules.
    pub total: usize,
    /// The rules found, each as its head and the index of its body.
    pub rows: Vec<(Nonterminal, usize)>,
}

impl<L: Shown> Query<L> for GrammarListing<L> {
    type View = Listing<L>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Listing<L>> {
        let grammar = lens.grammar(&self.source, self.form, control)?;
        let (rules, filter) = (grammar.rules(), self.filter.to_lowercase());
        let mut rows = Vec::new();
        control.begin("searching the rules", rules.nonterminals().len());
        for head in rules.nonterminals() {
            for (at, body) in rules.bodies(head).iter().enumerate() {
                control.reach(head.index())?;
                if filter.is_empty()
                    || grammar
                        .rule_text(head, body)
                        .to_lowercase()
                        .contains(&filter)
                {
                    rows.push((head, at));
                }
            }
        }
        Ok(Listing {
            total: rules.len(),
            grammar,
            rows,
        })
    }
}

/// Members of a grammar's language.
#[derive(Clone, PartialEq)]
pub struct Sentences<L> {
    /// The grammar.
    pub source: Source<L>,
    /// Which members.
    pub sampling: Sampling,
    /// How many at most.
    pub count: usize,
}

impl<L: Shown> Query<L> for Sentences<L> {
    /// Each member, and whether it is new: not among the samples.
    type View = Vec<(L::Sample, bool)>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let grammar = lens.grammar(&self.source, Form::Readable, control)?;
        let made = grammar.generate(self.count, self.sampling, control)?;
        let new: FxHashSet<_> = unseen(made.clone(), &lens.samples)
            .iter()
            .map(Sample::key)
            .collect();
        let marked = made.into_iter().map(|sample| {
            let is_new = new.contains(&sample.key());
            (sample, is_new)
        });
        Ok(marked.collect())
    }
}

/// Some of what one nonterminal derives, the shortest first. It must have no ports.
#[derive(Clone)]
pub struct Phrases<L> {
    /// The grammar.
    pub grammar: Arc<L>,
    /// The nonterminal.
    pub head: Nonterminal,
}

impl<L> PartialEq for Phrases<L> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.grammar, &other.grammar) && self.head == other.head
    }
}

impl<L: Shown> Query<L> for Phrases<L> {
    type View = Vec<L::Sample>;
    const COSTLY: bool = true;

    fn answer(&self, _: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        const SHORTEST: usize = 3;
        const RANDOM: usize = 30;
        let (mut grammar, start) = (L::clone(&self.grammar), Nonterminal::START);
        let rules = grammar.rules_mut();
        // The start and the nonterminal change places.
        let own = rules.bodies(self.head).to_vec();
        *rules.bodies_mut(self.head) = std::mem::replace(rules.bodies_mut(start), own);
        rules.redirect(|used| match used {
            _ if used == start => self.head,
            _ if used == self.head => start,
            _ => used,
        });
        // The shortest alone are often all of one kind, such as single digits.
        let shortest = grammar.generate(SHORTEST, Sampling::Shortest, control)?;
        let random = grammar.generate(RANDOM, Sampling::Random(0), control)?;
        let random = random.into_iter().sorted_by_key(|made| made.text().len());
        Ok(shortest
            .into_iter()
            .chain(random)
            .unique_by(Sample::key)
            .collect())
    }
}

/// Those of a few samples that are not among many.
pub(super) fn unseen<S: Sample>(few: Vec<S>, many: &[S]) -> Vec<S> {
    let mut unseen: IndexMap<S::Key, S> = few.into_iter().map(|s| (s.key(), s)).collect();
    for sample in many {
        unseen.shift_remove(&sample.key());
    }
    unseen.into_values().collect()
}
