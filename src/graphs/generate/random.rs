//! Random members. Each draw picks a size, and spends it on rules chosen at random.
//!
//! Sizes come from a window that widens after a repeat and narrows after a new graph, so a rich
//! language gives small graphs and a thin one gives graphs as large as it must.

use fastrand::Rng;

use super::{Allowance, MOST_IN_ALL, Members, Recipe, check_size};
use crate::graphs::{Alphabet, Fragment, GraphBody, GraphGrammar};
use crate::model::{Control, Result};

/// The repeats in a row after which the language is taken to be used up.
const PATIENCE: usize = 200;
/// The narrowest window: about twenty edges, and room for the largest rule up to a point.
const WINDOW: usize = 60;
const LARGEST_RULE: usize = 5_000;

/// A rule as the draw sees it.
struct Choice<'a> {
    rule: &'a Recipe<'a>,
    /// What it costs beyond the cheapest rule of its head.
    extra: usize,
    /// Whether it calls a nonterminal that can grow without end.
    grows: bool,
}

struct Sampler<'a> {
    /// By nonterminal, cheapest first.
    choices: Vec<Vec<Choice<'a>>>,
    /// By nonterminal, whether it can grow without end.
    endless: Vec<bool>,
    directed: bool,
    rng: Rng,
}

/// Up to `count` members: fewer if draws keep repeating.
pub(super) fn draw(
    grammar: &GraphGrammar,
    alphabet: &mut Alphabet,
    count: usize,
    seed: u64,
    control: &Control,
) -> Result<Members> {
    let recipes = Recipe::all(grammar, alphabet);
    let mut sampler = Sampler::new(grammar, &recipes, seed, control)?;
    let extras = sampler.choices.iter().flatten().map(|choice| choice.extra);
    let narrowest = WINDOW + 2 * extras.max().unwrap_or(0).min(LARGEST_RULE);
    let (mut window, mut repeats) = (narrowest, 0);
    let (mut members, mut allowance) = (Members::default(), Allowance(MOST_IN_ALL));
    while members.len() < count && repeats < PATIENCE {
        control.reach(members.len())?;
        let graph = sampler.graph(window);
        if members.insert(graph.key()) {
            allowance.spend(&graph)?;
            (window, repeats) = (narrowest.max(window - 2), 0);
        } else {
            repeats += 1;
            window += 2 + repeats;
        }
    }
    Ok(members)
}

/// Each use of a rule costs something, so that the cheapest rules always end a derivation.
fn cost(body: &GraphBody) -> usize {
    1 + body.labels.len() + body.edges.len()
}

impl<'a> Sampler<'a> {
    fn new(
        grammar: &GraphGrammar,
        recipes: &'a [Recipe],
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let (least, endless) = (grammar.least_costs(cost, control)?, grammar.endless());
        check_size(least[0] / 2)?;
        let mut choices = Vec::from_iter(least.iter().map(|_| Vec::new()));
        for rule in recipes {
            let extra = rule.body.total(cost(rule.body), &least) - least[rule.head];
            let grows = rule.callees().any(|callee| endless[callee]);
            choices[rule.head].push(Choice { rule, extra, grows });
        }
        choices
            .iter_mut()
            .for_each(|choices| choices.sort_by_key(|choice| choice.extra));
        Ok(Self {
            choices,
            endless,
            directed: grammar.directed,
            rng: Rng::with_seed(seed),
        })
    }

    fn graph(&mut self, window: usize) -> Fragment {
        let mut spare = self.rng.usize(..=window);
        let mut graph = Fragment::ports(self.directed, 0);
        let mut holes = vec![(0, Vec::new())];
        let mut growing = usize::from(self.endless[0]);
        while !holes.is_empty() {
            let (head, mut vertices) = holes.swap_remove(self.rng.usize(..holes.len()));
            growing -= usize::from(self.endless[head]);
            let (rule, extra) = self.choose(head, spare, growing == 0);
            spare -= extra;
            let first_new = graph.labels.len();
            graph.attach(&rule.skeleton, &vertices);
            vertices.extend(first_new..graph.labels.len());
            for (call, callee) in rule.body.calls.iter().zip(rule.callees()) {
                growing += usize::from(self.endless[callee]);
                holes.push((
                    callee,
                    call.arguments.iter().map(|&at| vertices[at]).collect(),
                ));
            }
        }
        graph
    }

    /// An affordable rule. The last hole that can grow does so, lest the size go unspent.
    fn choose(&mut self, head: usize, spare: usize, is_last: bool) -> (&'a Recipe<'a>, usize) {
        let choices = &self.choices[head];
        let affordable = &choices[..choices.partition_point(|choice| choice.extra <= spare)];
        // Now and then it ends all the same: a costly last rule would never be used otherwise.
        let must_grow =
            is_last && self.rng.usize(..=spare) > 0 && affordable.iter().any(|choice| choice.grows);
        loop {
            let choice = &affordable[self.rng.usize(..affordable.len())];
            if choice.grows || !must_grow {
                return (choice.rule, choice.extra);
            }
        }
    }
}
