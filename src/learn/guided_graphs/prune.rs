//! Dropping the rules of a compiled draft whose graphs the other rules make too.
//!
//! That cannot be decided, so it is tested: on every known member, on a graph for each rule
//! with each choice of rules in its holes, and on a wide selection of what the draft makes.

use std::cmp::Reverse;

use itertools::Itertools;

use super::draft::{Draft, GREAT_PATIENCE, Generator, Name, Parser, Rule, START};
use super::shape::{Item, Shape};
use super::store::{Id, Store};
use crate::model::{Control, Result};

/// A larger draft is left as it is.
const MOST_RULES: usize = 160;
/// How many graphs of each size are made, and how far past the largest witness.
const WIDTH: usize = 12;
const REACH: usize = 2;
/// The most witnesses of one rule.
const MOST_FILLINGS: usize = 200;

/// The draft without the rules that this much work finds to be needless.
pub fn pruned(
    store: &mut Store,
    draft: &Draft,
    members: &[Id],
    work: usize,
    control: &Control,
) -> Result<Draft> {
    let mut draft = draft.clone();
    if draft.rules().len() > MOST_RULES {
        return Ok(draft);
    }
    let deadline = store.work + work;
    let mut tests = witnesses(store, &draft);
    let largest = tests
        .iter()
        .map(|&graph| store[graph].size())
        .max()
        .unwrap_or(0);
    let mut generator = Generator::new(&draft, WIDTH, &|_| true);
    while generator.size() < largest + REACH && store.work < deadline {
        control.check()?;
        tests.extend(generator.grow(store));
    }
    if store.work >= deadline {
        return Ok(draft);
    }
    // Each test goes with the rules that derive it. Until those are known, any rule may be one.
    let all = draft.clone();
    let tests = tests.iter().chain(members).copied().unique();
    let mut tests = tests
        .map(|graph| (graph, None))
        .sorted_by_key(|(graph, _)| store[*graph].size())
        .collect_vec();
    for rule in all
        .rules()
        .iter()
        .sorted_by_key(|rule| Reverse((rule.cost(), rule.calls().iter().max(), rule.head)))
    {
        let fewer = draft.without(rule).trimmed();
        let mut parser = Parser::new(store, &fewer, GREAT_PATIENCE);
        let mut passes = |(graph, used): &mut (Id, Option<Draft>)| {
            if used
                .as_ref()
                .is_some_and(|used| !used.rules().contains(rule))
            {
                return true;
            }
            let in_time = store.work < deadline && control.check().is_ok();
            let rules = in_time.then(|| parser.derivation(store, *graph)).flatten();
            rules
                .map(|rules| *used = Some(rules.select(&fewer)))
                .is_some()
        };
        if tests.iter_mut().all(&mut passes) {
            draft = fewer;
        }
        control.check()?;
    }
    Ok(draft)
}

/// For each rule, and for each choice of rules for its holes, a small graph that uses them so.
fn witnesses(store: &mut Store, draft: &Draft) -> Vec<Id> {
    let smallest = smallest_fragments(store, draft);
    let fragments = |name: &Name| {
        let rules = draft.rules_of(*name).iter();
        rules
            .filter_map(|rule| finished(store, rule, &smallest, None))
            .collect_vec()
    };
    let mut graphs = Vec::new();
    let mut contexts = vec![(START, Shape::of(&[], [Item::call(START, &[])]))];
    let mut next = 0;
    while let Some((head, context)) = contexts.get(next).cloned() {
        next += 1;
        for rule in draft.rules_of(head) {
            let body = context.filled(&store[rule.skeleton]);
            let fillings = rule.calls().iter().map(fragments).multi_cartesian_product();
            graphs.extend(fillings.take(MOST_FILLINGS).filter_map(|filling| {
                filling
                    .iter()
                    .try_fold(body.clone()?, |body, piece| body.filled(piece))
            }));
            for (nth, &name) in rule.calls().iter().enumerate() {
                if contexts.iter().all(|(other, _)| *other != name) {
                    let around = finished(store, rule, &smallest, Some(nth));
                    contexts.extend(
                        around
                            .and_then(|around| context.filled(&around))
                            .map(|it| (name, it)),
                    );
                }
            }
        }
    }
    graphs.into_iter().map(|graph| store.add(graph)).collect()
}

fn smallest_fragments(store: &Store, draft: &Draft) -> Vec<Option<Shape>> {
    let mut smallest: Vec<Option<Shape>> = vec![None; draft.names().into()];
    let mut shrank = true;
    while std::mem::take(&mut shrank) {
        for rule in draft.rules() {
            let Some(made) = finished(store, rule, &smallest, None) else {
                continue;
            };
            let known = &mut smallest[rule.head as usize];
            if known
                .as_ref()
                .is_none_or(|known| made.size() < known.size())
            {
                (*known, shrank) = (Some(made), true);
            }
        }
    }
    smallest
}

/// The rule's body with the smallest fragment in each hole but the one left `open`.
fn finished(
    store: &Store,
    rule: &Rule,
    smallest: &[Option<Shape>],
    open: Option<usize>,
) -> Option<Shape> {
    let body = store[rule.skeleton].clone();
    let first = body.size() - rule.calls().len();
    let mut holes = rule
        .calls()
        .iter()
        .enumerate()
        .rev()
        .filter(|(nth, _)| Some(*nth) != open);
    holes.try_fold(body, |body, (nth, &name)| {
        body.filled_at(first + nth, smallest[name as usize].as_ref()?)
    })
}
