//! Making members of a grammar's language, each once up to isomorphism.

mod random;
mod shortest;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Alphabet, Fragment, FragmentKey, Graph, GraphBody, GraphGrammar};
use crate::grammar::{Body, Nonterminal, Sampling};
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
        Sampling::Random(seed) => random::draw(&grammar, &mut alphabet, count, seed, control)?,
        Sampling::Shortest => Members::default(),
    };
    // Random draws give up once they only repeat; what they missed is among the smallest.
    if members.len() < count {
        members.extend(shortest::list(
            &grammar.binarised(),
            &mut alphabet,
            count,
            control,
        )?);
    }
    let graph = |key: &FragmentKey| {
        control
            .check()
            .map(|()| key.fragment().in_reading_order().to_graph(&alphabet))
    };
    members.iter().take(count).map(graph).collect()
}

/// A rule, ready to be used.
struct Recipe<'a> {
    head: usize,
    body: &'a GraphBody,
    skeleton: Fragment,
}

impl<'a> Recipe<'a> {
    fn all(grammar: &'a GraphGrammar, alphabet: &mut Alphabet) -> Vec<Self> {
        let recipes = grammar.rules.iter().map(|(head, body)| Self {
            head: head.index(),
            body,
            skeleton: Fragment::from_body(body, grammar.directed, alphabet),
        });
        recipes.collect()
    }

    fn callees(&self) -> impl Iterator<Item = usize> {
        self.body.nonterminals().map(Nonterminal::index)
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
