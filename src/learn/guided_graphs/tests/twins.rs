//! What the search does its own way, against the plain way of [`crate::graphs`].

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{oracle_of, smallest};
use crate::graphs::testing::{alphabet, plain, random_graph, shuffled};
use crate::graphs::{Cut, Fragment, Graph, GraphGrammar};
use crate::learn::guided_graphs::draft::{GREAT_PATIENCE, Generator, Parser};
use crate::learn::guided_graphs::habits::Detail;
use crate::learn::guided_graphs::inquiry::Inquiry;
use crate::learn::guided_graphs::shape::{Item, Kind, Shape, cuts};
use crate::learn::guided_graphs::spelling::Spelling;
use crate::learn::guided_graphs::store::Store;
use crate::learn::guided_graphs::writing::Writer;
use crate::model::{Control, Sample};

/// Distinct graphs of every kind over two labels, all directed or all not.
fn random_graphs(seed: u64, count: usize, most: u32) -> Vec<Graph> {
    let mut rng = Rng::with_seed(seed);
    let graphs = (0..count).map(|_| random_graph(&mut rng, seed.is_multiple_of(2), most));
    graphs.unique_by(Sample::key).collect()
}

/// What is made of five members and three non-members, and the grammar of that.
fn inquire(seed: u64, graphs: &[Graph]) -> (Inquiry, GraphGrammar) {
    let (control, spelling) = (Control::default(), Spelling::of(graphs));
    let detail = [Detail::Edges, Detail::Degree, Detail::Label][seed as usize % 3];
    let mut inquiry = Inquiry::new(2, 3, detail, spelling.clone());
    for (nth, graph) in graphs.iter().enumerate().take(8) {
        inquiry.note(spelling.shape(graph).unwrap(), nth < 5);
    }
    inquiry.revise(300_000, &control).unwrap();
    let grammar = Writer::new(&inquiry, &control).unwrap().whole().unwrap();
    (inquiry, grammar)
}

#[test]
fn a_draft_and_the_habits_accept_what_their_grammar_does() {
    let mut accepted = 0;
    for seed in 0..24 {
        let graphs = random_graphs(seed, 80, 4);
        let (mut inquiry, grammar) = inquire(seed, &graphs);
        let (store, accepts) = (&mut inquiry.store, oracle_of(&grammar));
        let mut parser = Parser::new(store, &inquiry.best, GREAT_PATIENCE);
        for (nth, graph) in graphs.iter().enumerate() {
            let shape = store.add(inquiry.spelling.shape(graph).unwrap());
            let expected = inquiry.habits.allow(&store[shape]) && parser.accepts(store, shape);
            assert_eq!(accepts(graph), expected, "seed {seed}: {graph}");
            assert!(nth >= 8 || expected == (nth < 5), "seed {seed}: {graph}");
            accepted += usize::from(expected && nth >= 8);
        }
    }
    assert!(accepted > 0);
}

#[test]
fn a_wide_generator_makes_the_small_graphs_of_the_grammar_and_no_others() {
    const SIZE: usize = 4;
    let mut compared = 0;
    for seed in 0..12 {
        let (mut inquiry, grammar) = inquire(seed, &random_graphs(seed, 80, 4));
        let (store, spelling) = (&mut inquiry.store, &inquiry.spelling);
        let keep = |shape: &Shape| inquiry.habits.allow(shape);
        let made = Generator::new(&inquiry.best, 2_000, &keep).up_to(store, SIZE);
        let made = made
            .iter()
            .map(|&graph| spelling.graph(&store[graph]))
            .collect_vec();
        assert!(made.iter().all(oracle_of(&grammar)), "seed {seed}");
        let made: FxHashSet<_> = made.iter().map(Sample::key).collect();
        for graph in smallest(&grammar, 100) {
            if spelling
                .shape(&graph)
                .is_some_and(|shape| shape.size() <= SIZE)
            {
                assert!(made.contains(&graph.key()), "seed {seed}: {graph}");
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn the_standard_form_is_nearly_canonical() {
    let mut rng = Rng::with_seed(1);
    for seed in 0..2 {
        let graphs = random_graphs(seed, 1_000, 9);
        let (spelling, mut duplicates) = (Spelling::of(&graphs), 0);
        for graph in &graphs {
            let copy = shuffled(&Fragment::from_graph(graph, &mut alphabet()), &mut rng);
            let [mut one, mut other] =
                [graph, &copy.to_graph(&alphabet())].map(|graph| spelling.shape(graph).unwrap());
            assert_eq!(one.standardise(), other.standardise());
            assert_eq!(spelling.graph(&one).key(), graph.key());
            duplicates += usize::from(one != other);
        }
        assert!(100 * duplicates < graphs.len(), "{duplicates}");
    }
}

/// A graph whose items are just its edges, and the same as a shape.
fn bare_graph(rng: &mut Rng, vertices: u32, edges: usize) -> (Fragment, Shape) {
    let edge = |_| Item::new(Kind::Edge, 0, &[0; 2].map(|_| rng.u32(..vertices) as u8));
    let shape = Shape::of(&[], (0..edges).map(edge));
    (
        plain(shape.pairs().map(|(a, b)| (a.into(), b.into()))),
        shape,
    )
}

fn all_cuts(graph: &Fragment, rank: usize) -> Vec<Cut> {
    let mut all = Vec::new();
    let keep = |cut: &Cut| {
        all.extend((cut.ports.len() == rank).then(|| cut.clone()));
        Ok(())
    };
    graph.for_each_cut(rank, &Control::default(), keep).unwrap();
    all
}

#[test]
fn a_small_shape_has_the_cuts_of_its_graph() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let ((graph, shape), rank) = (bare_graph(&mut rng, 6, 6), rng.usize(1..=3));
        // The others have a port that only the piece touches.
        let shared = cuts(&shape, rank, &mut 0).into_iter().filter(|cut| {
            let context = cut.context(&shape, 0);
            let mut ports = context.calls().flat_map(Item::ends);
            ports.all(|&port| context.degrees()[port] > 1)
        });
        let found = shared.map(|cut| {
            (0..shape.size())
                .filter(|&at| cut.contains(at))
                .collect_vec()
        });
        let expected = all_cuts(&graph, rank).into_iter().map(|cut| cut.edges);
        assert_eq!(
            found.sorted().collect_vec(),
            expected.sorted().collect_vec()
        );
    }
}

#[test]
fn two_holes_fit_a_graph_at_each_of_its_cuts() {
    let mut rng = Rng::with_seed(3);
    // The larger graphs need the wider sets of items.
    for (vertices, edges, rank) in [(6, 7, 2); 100].into_iter().chain([(60, 75, 1); 5]) {
        let (graph, shape) = bare_graph(&mut rng, vertices, edges);
        let (mut store, spelling) = (Store::default(), Spelling::of(&[]));
        let host = store.add(shape);
        let body = store.add(Shape::of(&[], [Item::call(0, &[0, 1][..rank]); 2]));
        let ways = store.ways(body, 2, host);
        let found = ways.pieces.map(|at| {
            let piece = spelling.graph(&store[store.piece(at)]);
            Fragment {
                rank,
                ..Fragment::from_graph(&piece, &mut alphabet())
            }
            .key()
        });
        let cuts = all_cuts(&graph, rank);
        let expected = cuts
            .iter()
            .flat_map(Cut::numberings)
            .map(|cut| graph.piece(&cut).key());
        assert!(!ways.cut_short);
        assert_eq!(FxHashSet::from_iter(found), expected.collect());
    }
}
