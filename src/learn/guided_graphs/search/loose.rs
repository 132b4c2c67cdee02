//! Drafts that make nearly everything, for the search to narrow down.

use itertools::Itertools;

use crate::learn::guided_graphs::draft::{Draft, Name, Rule, START};
use crate::learn::guided_graphs::shape::{Item, Shape};
use crate::learn::guided_graphs::store::Store;

/// The drafts that put these items together in any way: as trees, and in series and parallel.
pub fn loose_drafts(store: &mut Store, items: &[Item], max_rank: usize) -> Vec<Draft> {
    // Each nonterminal's number is its rank.
    const TREE: Name = 1;
    const LINK: Name = 2;
    let call = Item::call;
    let mut trees = vec![
        (START, vec![call(START, &[]), call(START, &[])]),
        (START, vec![call(TREE, &[0])]),
        (TREE, vec![call(TREE, &[0]), call(TREE, &[0])]),
    ];
    let mut links = vec![
        (TREE, vec![call(LINK, &[0, 1])]),
        (TREE, vec![call(LINK, &[0, 1]), call(LINK, &[0, 1])]),
        (LINK, vec![call(LINK, &[0, 2]), call(LINK, &[2, 1])]),
        (LINK, vec![call(LINK, &[0, 1]), call(LINK, &[0, 1])]),
        (LINK, vec![call(LINK, &[0, 1]), call(TREE, &[0])]),
        (LINK, vec![call(LINK, &[0, 1]), call(TREE, &[1])]),
    ];
    for &item in items {
        if item.ends().iter().all_equal() {
            trees.push((TREE, vec![item.moved(|_| 0)]));
            continue;
        }
        for ends in [[0, 1], [1, 0]] {
            let edge = Item::new(item.kind, item.name, &ends);
            links.push((LINK, vec![edge]));
            trees.extend([(TREE, vec![edge]), (TREE, vec![edge, call(TREE, &[1])])]);
        }
    }
    let is_plain =
        |(_, items): &&(Name, Vec<Item>)| items[0].is_call() || items[0].ends().iter().all_equal();
    links.extend(trees.iter().filter(is_plain).cloned());
    let draft = |rules: Vec<(Name, Vec<Item>)>| {
        let rule = |(head, items): (Name, _)| {
            Rule::new(store, head, Shape::of(&[0, 1][..head.into()], items))
        };
        rules.into_iter().filter_map(rule).collect()
    };
    [trees, links]
        .into_iter()
        .take(max_rank)
        .map(draft)
        .collect()
}
