use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::testing::random_fragment;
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
