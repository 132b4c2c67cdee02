use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::testing::{plain, random_fragment};
use super::*;
use crate::model::{Control, Sample};

/// Every cut, straight from the definition.
fn cuts_by_subsets(graph: &Fragment, rank: usize) -> FxHashSet<Cut> {
    let degrees = graph.degrees();
    let isolated = degrees.iter().positions(|&degree| degree == 0).powerset();
    let sides = (0..graph.links.len())
        .powerset()
        .cartesian_product(isolated.collect_vec());
    let cuts = sides.map(|(edges, isolated)| {
        let ends = edges
            .iter()
            .flat_map(|&edge| graph.links[edge].ends())
            .counts();
        let shared = ends
            .into_iter()
            .filter(|&(vertex, count)| count < degrees[vertex]);
        let ports = shared.map(|(vertex, _)| vertex).sorted().collect();
        Cut {
            edges,
            ports,
            isolated,
        }
    });
    cuts.filter(|cut| cut.ports.len() <= rank && *cut != Cut::default())
        .collect()
}

#[test]
fn cuts_are_those_of_the_definition_and_glue_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let (graph, rank) = (random_fragment(&mut rng, 6, 6), rng.usize(..=4));
        let mut cuts = Vec::new();
        let keep = |cut: &Cut| {
            cuts.push(cut.clone());
            Ok(())
        };
        graph.for_each_cut(rank, &Control::default(), keep).unwrap();
        assert_eq!(graph.piece(&cuts[0]).key(), graph.key());
        for cut in cuts.iter().flat_map(|cut| cut.numberings().take(3)) {
            let (context, piece) = (graph.context(&cut), graph.piece(&cut));
            let glued = context.glue(&piece);
            assert_eq!(glued.key(), graph.key());
            assert_eq!(glued.piece(&context.seam(&piece)).key(), piece.key());
        }
        assert!(cuts.iter().all_unique());
        assert_eq!(FxHashSet::from_iter(cuts), cuts_by_subsets(&graph, rank));
    }
}

#[test]
fn an_oracle_gets_one_statement_a_line() {
    let mut graph = Graph::new(false);
    graph.add_vertex("C");
    graph.add_vertex("");
    graph.add_edge(0, 1, "\"];\n\\");
    let expected = "graph {\n  0 [label=\"C\"];\n  1;\n  0 -- 1 [label=\"\\\"];\\n\\\\\"];\n}\n";
    assert_eq!(graph.text(), expected);
}

/// Whether a set of edges, given as bits, splits down to single ones within this rank.
fn comes_apart(graph: &Fragment, rank: usize) -> bool {
    let ends = |set: usize| {
        let edges = graph
            .links
            .iter()
            .enumerate()
            .filter(|(edge, _)| set >> edge & 1 == 1);
        edges
            .flat_map(|(_, link)| link.ends())
            .fold(0_u32, |bits, end| bits | 1 << end)
    };
    let all = (1 << graph.links.len()) - 1;
    let mut good: Vec<usize> = Vec::new();
    let mut is_good = vec![false; all + 1];
    for set in (0..=all).filter(|&set| (ends(set) & ends(all - set)).count_ones() as usize <= rank)
    {
        if set.count_ones() <= 1
            || good
                .iter()
                .any(|&half| half & set == half && is_good[set - half])
        {
            good.push(set);
            is_good[set] = true;
        }
    }
    is_good[all]
}

#[test]
fn the_least_rank_agrees_with_brute_force() {
    let (mut rng, mut ranks) = (Rng::with_seed(2), FxHashSet::default());
    for _ in 0..150 {
        let mut pairs = (0..rng.u32(4..9)).tuple_combinations().collect_vec();
        rng.shuffle(&mut pairs);
        pairs.truncate(rng.usize(6..=12));
        let graph = plain(pairs);
        let expected = (2..=4).find(|&rank| comes_apart(&graph, rank));
        assert_eq!(
            least_rank(&graph, &Control::default()).unwrap(),
            expected,
            "{graph:?}"
        );
        ranks.insert(expected);
    }
    assert_eq!(ranks.len(), 3);
}

fn grid(rows: u32, columns: u32) -> Fragment {
    let across = (0..rows * columns)
        .filter(|at| at % columns > 0)
        .map(|at| (at - 1, at));
    plain(across.chain((columns..rows * columns).map(|at| (at - columns, at))))
}

#[test]
fn a_grid_needs_a_port_for_each_row() {
    let ranks = (1..=5).map(|rows| least_rank(&grid(rows, 20), &Control::default()).unwrap());
    assert_eq!(
        ranks.collect_vec(),
        [Some(2), Some(2), Some(3), Some(4), None]
    );
}

#[test]
fn a_refusal_says_what_would_admit_the_sample() {
    let directed = Fragment {
        directed: true,
        ..grid(1, 2)
    };
    let star = |leaves| plain((1..=leaves).map(|leaf| (0, leaf)));
    let graphs = [
        grid(2, 3),
        grid(3, 3),
        star(5),
        directed,
        grid(1, 258),
        star(17),
    ];
    let samples = graphs.map(|graph| graph.to_graph(&Alphabet::default()));
    let bounds = Bounds {
        rank: Some(2),
        degree: Some(4),
    };
    let refusals = bounds.refusals(&samples, &Control::default()).unwrap();
    let endings = [
        "use --rank 3",
        "use --degree 5",
        "two kinds apart",
        "learning is 256",
        "learning is 16",
    ];
    assert!(refusals.iter().map(|refusal| refusal.0).eq(1..=5));
    assert!(
        refusals
            .iter()
            .zip(endings)
            .all(|(refusal, ending)| refusal.1.ends_with(ending))
    );
    assert!(
        Bounds {
            rank: Some(5),
            degree: None
        }
        .check()
        .is_err()
    );
}
