//! Making members of a grammar's language, each once up to isomorphism.

mod random;
mod shortest;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Alphabet, Call, Fragment, FragmentKey, Graph, GraphGrammar};
use crate::grammar::Sampling;
use crate::model::{Control, Error, Result};

/// The most vertices and edges in one generated graph.
const MOST_IN_ONE: usize = 1_000_000;
/// The most vertices and edges in all the generated graphs.
const MOST_IN_ALL: usize = 20_000_000;

type Members = IndexSet<FragmentKey, FxBuildHasher>;

pub(super) fn generate(
    grammar: &GraphGrammar,
    count: usize,
    sampling: Sampling,
    control: &Control,
) -> Result<Vec<Graph>> {
    let mut grammar = grammar.clone();
    grammar.drop_void_calls();
    if grammar.rules.is_empty() {
        return Ok(Vec::new());
    }
    control.begin("generating graphs", count);
    let mut alphabet = Alphabet::default();
    let mut members = match sampling {
        Sampling::Random(seed) => random::draw(
            &Recipes::new(&grammar, &mut alphabet),
            grammar.endless(),
            count,
            seed,
            control,
        )?,
        Sampling::Shortest => Members::default(),
    };
    // Random draws give up once they only repeat; what they missed is among the smallest.
    if members.len() < count {
        let recipes = Recipes::new(&grammar.binarised(), &mut alphabet);
        members.extend(shortest::list(&recipes, count, control)?);
    }
    let graph = |key: &FragmentKey| {
        control
            .check()
            .map(|()| key.fragment().in_reading_order().to_graph(&alphabet))
    };
    members.iter().take(count).map(graph).collect()
}

/// A rule, ready to be used.
struct Recipe {
    head: usize,
    skeleton: Fragment,
    calls: Vec<Call>,
}

impl Recipe {
    fn callees(&self) -> impl Iterator<Item = usize> {
        self.calls.iter().map(|call| call.nonterminal.index())
    }

    /// The least cost of a derivation that starts with this rule, which itself costs `own`.
    fn total(&self, own: usize, least: &[usize]) -> usize {
        self.callees()
            .fold(own, |sum, callee| sum.saturating_add(least[callee]))
    }
}

/// The rules of a pruned grammar.
struct Recipes {
    rules: Vec<Recipe>,
    nonterminals: usize,
    directed: bool,
}

impl Recipes {
    fn new(grammar: &GraphGrammar, alphabet: &mut Alphabet) -> Self {
        let rules = grammar.rules.iter().map(|(head, body)| Recipe {
            head: head.index(),
            skeleton: Fragment::from_body(body, grammar.directed, alphabet),
            calls: body.calls.clone(),
        });
        Self {
            rules: rules.collect(),
            nonterminals: grammar.rules.nonterminals().len(),
            directed: grammar.directed,
        }
    }

    /// By nonterminal, the least cost of a derivation.
    fn least(&self, cost: impl Fn(&Recipe) -> usize, control: &Control) -> Result<Vec<usize>> {
        let mut least = vec![usize::MAX; self.nonterminals];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            control.check()?;
            for rule in self.rules.iter().rev() {
                let total = rule.total(cost(rule), &least);
                changed |= total < least[rule.head];
                least[rule.head] = total.min(least[rule.head]);
            }
        }
        Ok(least)
    }
}

/// Counts vertices and edges against a limit.
struct Allowance(usize);

impl Allowance {
    fn spend(&mut self, fragment: &Fragment) -> Result<()> {
        let size = fragment.labels.len() + fragment.links.len();
        check_size(size)?;
        // A small fragment still takes a place in a table.
        self.0 = self.0.checked_sub(size.max(16)).ok_or_else(|| {
            Error::Limit(format!(
                "the graphs to generate pass the limit of {MOST_IN_ALL} vertices and edges in all: lower --count"
            ))
        })?;
        Ok(())
    }
}

fn check_size(size: usize) -> Result<()> {
    if size > MOST_IN_ONE {
        return Err(Error::Limit(format!(
            "the next graph of this grammar passes the limit of {MOST_IN_ONE} vertices and edges"
        )));
    }
    Ok(())
}
