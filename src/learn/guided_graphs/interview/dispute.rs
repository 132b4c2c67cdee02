//! Finding the graph whose answer tells most drafts apart.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::learn::guided_graphs::draft::{Cost, Draft, PATIENCE, Parser};
use crate::learn::guided_graphs::store::{Id, Store};
use crate::model::{Control, Result};

/// Only this many of the smallest graphs are put to the drafts.
const MOST_GRAPHS: usize = 120;

/// The graph on which most rivals differ from the best draft, for its size. A rival counts for
/// less the more it costs, and rivals that always agree count once.
pub fn most_disputed(
    store: &mut Store,
    best: &Draft,
    rivals: &[(Cost, Draft)],
    graphs: Vec<Id>,
    control: &Control,
) -> Result<Option<Id>> {
    let mut graphs = store.by_size(graphs.into_iter().unique());
    graphs.truncate(MOST_GRAPHS);
    let expected = verdicts(store, best, &graphs);
    let mut dissent = vec![0; graphs.len()];
    let mut heard = Vec::new();
    for (extra, rival) in rivals {
        control.check()?;
        let opinion = verdicts(store, rival, &graphs);
        if !heard.contains(&opinion) {
            let differs = |(own, other): (&Option<bool>, &Option<bool>)| {
                own.is_some_and(|own| *other == Some(!own))
            };
            for at in opinion.iter().zip(&expected).positions(differs) {
                dissent[at] += 100_000 / (4 + extra);
            }
            heard.push(opinion);
        }
    }
    let worth = |&at: &usize| (dissent[at] / (2 + store[graphs[at]].size()), Reverse(at));
    let disputed = (0..graphs.len()).filter(|&at| dissent[at] > 0);
    Ok(disputed.max_by_key(worth).map(|at| graphs[at]))
}

/// Whether the draft derives each graph, where that can be told in time.
fn verdicts(store: &mut Store, draft: &Draft, graphs: &[Id]) -> Vec<Option<bool>> {
    let mut parser = Parser::new(store, draft, PATIENCE);
    let verdict = |&graph: &Id| {
        let accepted = parser.accepts(store, graph);
        (accepted || parser.is_sure()).then_some(accepted)
    };
    graphs.iter().map(verdict).collect()
}
