//! The readable form: a small grammar with exactly the language of Algorithm 1's.
//!
//! Four stages each keep the language: [`essential`] sets aside the classes that add nothing,
//! [`shapes`] lists how the members of the others can be cut, [`factor`] writes most of those
//! classes as rows of a few, and [`thin`] drops the rules that are still needless.

mod essential;
mod factor;
mod recognizer;
mod rows;
mod shapes;
mod signs;
#[cfg(test)]
mod tests;
mod thin;

use std::cmp::Reverse;

use itertools::Itertools;

use self::factor::Factored;
use self::recognizer::Budget;
use self::shapes::{NodeId, Shapes};
use self::signs::{Coded, Element};
use super::graph::Graph;
use super::names::Names;
use super::text::Span;
use crate::grammar::Rules;
use crate::model::{Control, Result};
use crate::strings::Symbol;

/// Each pass may parse for this many steps, and this many more for each node, up to a most.
const STEPS: usize = 200_000_000;
const STEPS_PER_NODE: usize = 500;
const MOST_STEPS: usize = 900_000_000;

/// With more nodes than this, speed counts for more than the last few rules. Only one head of a body
/// is then tried, which takes a tenth of the steps and so leaves enough for several rounds.
const MANY_NODES: usize = 100_000;

/// The readable rules of the samples that have been read.
pub fn rules(graph: &Graph, names: &Names, control: &Control) -> Result<Rules<Vec<Symbol>>> {
    let Some(start) = graph.start() else {
        return Ok(Rules::default());
    };
    let shapes = Shapes::new(graph, start, control)?;
    let hurry = shapes.len() > MANY_NODES;
    let budget = Budget {
        steps: MOST_STEPS.min(STEPS + STEPS_PER_NODE * shapes.len()),
        heads: if hurry { 1 } else { usize::MAX },
    };
    reduce(graph, names, shapes, (budget, hurry), control)
}

fn reduce(
    graph: &Graph,
    names: &Names,
    shapes: Shapes,
    (budget, hurry): (Budget, bool),
    control: &Control,
) -> Result<Rules<Vec<Symbol>>> {
    let factored = factor::factor(&shapes, budget, hurry, control)?;
    let mut coded = code(graph, names, shapes, factored, control)?;
    thin::thin(&mut coded, graph.text.debuts().len(), budget, control)?;
    spell(graph, coded, control)
}

/// The rules with named nonterminals and tokens in place of nodes, oldest nonterminal first.
fn code(
    graph: &Graph,
    names: &Names,
    mut shapes: Shapes,
    factored: Factored,
    control: &Control,
) -> Result<Rules<Coded>> {
    let classes = shapes.forget_choices();
    let piece = |node: NodeId| match classes.contains(node as usize) {
        true => graph.component(shapes.span(node)),
        false => graph.substrings.piece(shapes.span(node)),
    };
    control.begin("naming rules", 0);
    let mut counts = vec![0_u32; shapes.len()];
    for head in (factored.heads()).chain(shapes.tokens.iter().map(|rule| rule.0)) {
        counts[head as usize] += 1;
    }
    let heads = (counts.iter().positions(|&count| count > 0)).map(|head| head as NodeId);
    let (mut rules, mut nonterminals) = (Rules::default(), vec![None; shapes.len()]);
    let order = |&head: &NodeId| (graph.age(piece(head)), !classes.contains(head as usize));
    let mut last = None;
    for head in heads.sorted_by_cached_key(order) {
        control.check()?;
        let mut name = names.name(graph, piece(head));
        // A prefix may have the shape of a class's oldest member, and so the same piece.
        if last.replace(piece(head)) == Some(piece(head)) {
            name.push('_');
        }
        let nonterminal = rules.declare(name.as_str());
        (rules.bodies_mut(nonterminal)).reserve_exact(counts[head as usize] as usize);
        nonterminals[head as usize] = Some(nonterminal);
    }
    let token = |span: Span| Element::Token(graph.text.at(span.start));
    let element = |node: NodeId| match nonterminals[node as usize] {
        Some(nonterminal) => Element::Nonterminal(nonterminal),
        None => token(shapes.span(node)),
    };
    let long =
        (factored.rules()).map(|(head, body)| (head, body.into_iter().map(element).collect()));
    let short = (shapes.tokens.iter()).map(|&(head, span)| (head, Coded::from_iter([token(span)])));
    for (head, body) in long.chain(short) {
        control.check()?;
        rules.add(nonterminals[head as usize].expect("a head is named"), body);
    }
    Ok(rules)
}

/// The rules with symbols, the longest alternative first.
fn spell(graph: &Graph, mut coded: Rules<Coded>, control: &Control) -> Result<Rules<Vec<Symbol>>> {
    let symbol = |element| match element {
        Element::Nonterminal(nonterminal) => Symbol::Nonterminal(nonterminal),
        Element::Token(token) => Symbol::Terminal(graph.text.spelling(token).clone()),
    };
    let mut rules = Rules::default();
    for head in coded.nonterminals() {
        control.check()?;
        rules.declare(coded.name(head));
        let bodies = std::mem::take(coded.bodies_mut(head)).into_iter();
        let mut bodies =
            (bodies.map(|body| body.elements().map(symbol).collect_vec())).collect_vec();
        bodies.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        *rules.bodies_mut(head) = bodies;
    }
    Ok(rules)
}
