use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::graphs::testing::{plain, random_fragment, shuffled};
use crate::graphs::{Fragment, Graph};
use crate::model::Sample;

/// A key unpacks to a renumbering of its fragment, so equal keys imply isomorphism. This checks
/// that and the converse.
fn assert_canonical(fragment: &Fragment, rng: &mut Rng) {
    let order = fragment.canonical_order();
    assert!(
        order
            .iter()
            .copied()
            .sorted()
            .eq(0..fragment.labels.len() as u32)
    );
    assert!(
        order[..fragment.rank]
            .iter()
            .copied()
            .eq(0..fragment.rank as u32)
    );
    let key = fragment.key();
    assert_eq!(key.fragment(), fragment.renumbered(&order));
    assert_eq!(shuffled(fragment, rng).key(), key, "{fragment:?}");
}

#[test]
fn renumbering_keeps_the_key() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let part = random_fragment(&mut rng, 7, 9);
        let rank = rng.usize(..=part.labels.len().min(4));
        let piece = Fragment { rank, ..part };
        let mut copies = piece.clone();
        for _ in 0..rng.u32(..3) {
            copies.attach(&piece, &Vec::from_iter(0..rank));
        }
        copies.rank = rng.usize(..=rank);
        assert_canonical(&copies, &mut rng);
    }
}

#[test]
fn regular_graphs_that_refinement_cannot_split() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1000 {
        let (size, degree) = (2 * rng.u32(2..9), rng.usize(2..5));
        let mut ends = Vec::from_iter(0..size).repeat(degree);
        rng.shuffle(&mut ends);
        assert_canonical(&plain(ends.into_iter().tuples()), &mut rng);
    }
}

#[test]
fn there_are_156_graphs_on_six_vertices() {
    let pairs = (0..6).tuple_combinations::<(u32, u32)>().collect_vec();
    let key = |edges: Vec<(u32, u32)>| {
        let mut graph = plain(edges);
        graph.labels.resize(6, Default::default());
        graph.key()
    };
    let keys: FxHashSet<_> = pairs.into_iter().powerset().map(key).collect();
    assert_eq!(keys.len(), 156);
}

#[test]
fn large_symmetric_graphs() {
    let mut rng = Rng::with_seed(3);
    let triangle = |a, b, c| [(a, b), (b, c), (c, a)];
    let graphs = [
        plain((1..10_000).map(|leaf| (0, leaf))),
        plain((1..10_000).map(|child| ((child - 1) / 2, child))),
        plain((0..10_000).map(|at| (at, (at + 1) % 10_000))),
        plain((0..3000).flat_map(|at| triangle(3 * at, 3 * at + 1, 3 * at + 2))),
        plain((0..3000).flat_map(|at| triangle(0, 2 * at + 1, 2 * at + 2))),
        plain((0..20).tuple_combinations()),
        plain(
            (0..64)
                .cartesian_product(0..6)
                .map(|(at, bit)| (at, at ^ 1 << bit)),
        ),
    ];
    for graph in graphs {
        assert_canonical(&graph, &mut rng);
    }
}

#[test]
fn the_prism_is_not_the_utility_graph() {
    let utility = plain((0..3).cartesian_product(3..6));
    let prism =
        plain((0..3).flat_map(|at| [(at, (at + 1) % 3), (at + 3, (at + 1) % 3 + 3), (at, at + 3)]));
    assert_ne!(utility.key(), prism.key());
}

#[test]
fn a_graph_key_depends_on_label_text_and_direction_alone() {
    let edge = |directed, from: &str, to: &str| {
        let mut graph = Graph::new(directed);
        let ends = (graph.add_vertex(from), graph.add_vertex(to));
        graph.add_edge(ends.0, ends.1, "");
        graph.key()
    };
    assert_eq!(edge(false, "C", "O"), edge(false, "O", "C"));
    assert_ne!(edge(true, "C", "O"), edge(true, "O", "C"));
    assert_ne!(edge(false, "C", "O"), edge(false, "C", "N"));
    assert_ne!(edge(false, "", ""), edge(true, "", ""));
}
