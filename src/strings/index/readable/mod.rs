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
#[cfg(test)]
mod tests;
mod thin;

use std::cmp::Reverse;

use itertools::Itertools;

use self::recognizer::Budget;
use self::shapes::{Node, Shapes};
use super::graph::Graph;
use super::names::Names;
use crate::grammar::Rules;
use crate::model::{Control, Result};
use crate::strings::Symbol;

/// Each pass may parse for this many steps, and this many more for each node.
const STEPS: usize = 200_000_000;
const STEPS_PER_NODE: usize = 500;

/// With more nodes than this, speed counts for more than the last few rules...
const MANY_NODES: usize = 100_000;
/// ...and only this many heads of a body are tried.
const FEW_HEADS: usize = 8;

/// The readable rules of the samples that have been read.
pub fn rules(graph: &Graph, names: &Names, control: &Control) -> Result<Rules<Vec<Symbol>>> {
    let Some(start) = graph.start() else {
        return Ok(Rules::default());
    };
    let shapes = Shapes::new(graph, start, control)?;
    let hurry = shapes.nodes.len() > MANY_NODES;
    let budget = Budget {
        steps: STEPS + STEPS_PER_NODE * shapes.nodes.len(),
        heads: if hurry { FEW_HEADS } else { usize::MAX },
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
    let mut rules = spell(graph, names, shapes, factored, control)?;
    thin::thin(&mut rules, &graph.text, budget, control)?;
    for head in rules.nonterminals() {
        (rules.bodies_mut(head)).sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    }
    Ok(rules)
}

/// The rules with names and tokens in place of nodes, oldest nonterminal first.
fn spell(
    graph: &Graph,
    names: &Names,
    shapes: Shapes,
    factored: Vec<factor::Rule>,
    control: &Control,
) -> Result<Rules<Vec<Symbol>>> {
    let mut rules = Rules::default();
    let terminal =
        |position| Symbol::Terminal(graph.text.spelling(graph.text.at(position)).clone());
    let piece = |node: u32| match shapes.nodes.get_index(node as usize) {
        Some((Node::Class(_), &member)) => graph.component(member),
        _ => graph.substrings.piece(shapes.nodes[node as usize]),
    };
    let heads = factored.iter().map(|rule| rule.0);
    let heads = heads
        .chain(shapes.tokens.iter().map(|rule| rule.0))
        .unique();
    let mut nonterminals = vec![None; shapes.nodes.len()];
    for head in heads.sorted_by_cached_key(|&head| graph.age(piece(head))) {
        control.check()?;
        nonterminals[head as usize] = Some(rules.declare(names.name(graph, piece(head))));
    }
    let symbol = |&node: &u32| match nonterminals[node as usize] {
        Some(nonterminal) => Symbol::Nonterminal(nonterminal),
        None => terminal(shapes.nodes[node as usize].start),
    };
    let long = (factored.into_iter()).map(|(head, body)| (head, body.iter().map(symbol).collect()));
    let short = (shapes.tokens.iter()).map(|&(head, token)| (head, vec![terminal(token.start)]));
    for (head, body) in long.chain(short) {
        control.check()?;
        rules.add(nonterminals[head as usize].expect("declared above"), body);
    }
    Ok(rules)
}
