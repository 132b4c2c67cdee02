use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{FragmentIndex, Listing};
use crate::grammar::{Form, Language, Parser, Sampling, SubstitutionGraph};
use crate::graphs::testing::{alphabet, plain, random_graph};
use crate::graphs::{Fragment, Graph, GraphGrammar};
use crate::model::{Control, Error, Piece};

fn random_samples(rng: &mut Rng) -> Arc<[Graph]> {
    let directed = rng.bool();
    (0..8).map(|_| random_graph(rng, directed, 4)).collect()
}

fn accepts(grammar: &GraphGrammar, graph: &Graph) -> bool {
    grammar
        .parser()
        .accepts(graph, &Control::default())
        .unwrap()
}

/// The numbers of pieces and of components, straight from the definition.
fn plain_counts(samples: &[Graph], rank: usize) -> (usize, usize) {
    let (mut pieces, mut contexts, mut sets) = (
        FxHashMap::default(),
        FxHashMap::default(),
        UnionFind::<usize>::new_empty(),
    );
    for sample in samples {
        let graph = Fragment::from_graph(sample, &mut alphabet());
        let visit = |cut: &crate::graphs::Cut| {
            for cut in cut.numberings() {
                let piece = *pieces
                    .entry(graph.piece(&cut).key())
                    .or_insert_with(|| sets.new_set());
                sets.union(
                    piece,
                    *contexts.entry(graph.context(&cut).key()).or_insert(piece),
                );
            }
            Ok(())
        };
        graph
            .for_each_cut(rank, &Control::default(), visit)
            .unwrap();
    }
    (
        pieces.len(),
        sets.into_labeling().into_iter().unique().count(),
    )
}

#[test]
fn any_walk_through_time_agrees_with_the_definition_and_the_parser() {
    let (mut rng, control, mut verdicts) = (Rng::with_seed(1), Control::default(), [0, 0]);
    for _ in 0..12 {
        let (mut samples, rank) = (
            random_samples(&mut rng).to_vec(),
            2 + usize::from(rng.u32(..4) == 0),
        );
        let mut index = FragmentIndex::new(samples.clone().into(), Some(rank));
        index.seek(samples.len(), &control).unwrap();
        let readable = index.grammar(Form::Readable, &control).unwrap();
        let made = readable.generate(30, Sampling::Shortest, &control).unwrap();
        samples.extend(
            made.into_iter()
                .filter(|graph| graph.vertex_count() + graph.edge_count() < 10),
        );
        let mut index = FragmentIndex::new(samples.clone().into(), Some(rank));
        for read in [5, 3, 8] {
            index.seek(read, &control).unwrap();
            assert_eq!(
                (index.piece_count(), index.component_count()),
                plain_counts(&samples[..read], rank)
            );
            let [raw, readable] = [Form::Raw, Form::Readable]
                .map(|form| index.grammar(form, &control).unwrap().parser());
            for (at, sample) in samples.iter().enumerate() {
                let derived = index.derives(at, &control).unwrap();
                assert_eq!(raw.accepts(sample, &control).unwrap(), derived);
                assert_eq!(readable.accepts(sample, &control).unwrap(), derived);
                verdicts[usize::from(derived)] += usize::from(at >= read);
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn the_pieces_that_a_recognition_names_derive_the_graph() {
    let cycle = |size| plain((0..size).map(|at| (at, (at + 1) % size))).to_graph(&alphabet());
    let (mut index, control) = (
        FragmentIndex::new([4, 6].map(cycle).into(), None),
        Control::default(),
    );
    index.seek(2, &control).unwrap();
    for size in 3..12 {
        let recognition = index.recognise(&cycle(size), &control).unwrap();
        let grammar = Listing::new(&index, index.start())
            .restricted(&recognition.pieces, &control)
            .unwrap();
        assert_eq!(recognition.derived, accepts(&grammar, &cycle(size)));
        assert_eq!(recognition.derived, size % 2 == 0);
    }
}

#[test]
fn names_texts_and_marks_lead_back_to_their_pieces() {
    let samples = random_samples(&mut Rng::with_seed(2));
    let mut index = FragmentIndex::new(samples.clone(), None);
    index.seek(5, &Control::default()).unwrap();
    let components = index.components(0..usize::MAX);
    assert_eq!(components.len(), index.component_count());
    assert_eq!(index.components(2..4), components[2..4]);
    assert_eq!(index.named("P0").or(index.named("P99999")), None);
    let excerpt = index.rules_of(&components[1..3], 2);
    assert!(
        excerpt
            .rules
            .nonterminals()
            .take(2)
            .all(|head| (1..=2).contains(&excerpt.rules.bodies(head).len()))
    );
    for piece in (0..index.piece_count() as u32).map(Piece) {
        assert_eq!(index.named(&index.name(piece)), Some(piece));
        assert_eq!(index.find(&index.piece_text(piece)), Some(piece));
        for occurrence in index.occurrences(piece, 9) {
            let graph =
                Fragment::from_graph(&samples[occurrence.sample as usize], &mut index.alphabet);
            assert_eq!(
                index.store.find(&graph.piece(&index.mark(occurrence))),
                Some(piece)
            );
            let others = index.sharing(occurrence, 9);
            assert!(
                others
                    .iter()
                    .all(|other| index.component(other.piece) == index.component(piece))
            );
        }
    }
}

#[test]
fn too_many_cuts_say_what_to_lower() {
    let matching = plain((0..30).map(|at| (2 * at, 2 * at + 1))).to_graph(&alphabet());
    let outcome = FragmentIndex::new([matching].into(), None).seek(1, &Control::default());
    assert!(
        matches!(outcome, Err(Error::Sample { index: 0, cause }) if cause.contains("fewer components"))
    );
}

#[test]
fn too_many_fragments_are_refused_before_any_is_read_and_name_the_sample_that_raised_the_rank() {
    let cycle = |size| plain((0..size).map(|at| (at, (at + 1) % size)));
    let clique = plain((0..5).tuple_combinations());
    let samples = (20..30).map(cycle).chain([clique]);
    let mut index = FragmentIndex::new(samples.map(|g| g.to_graph(&alphabet())).collect(), None);
    let outcome = index.seek(11, &Control::default());
    assert!(
        matches!(outcome, Err(Error::Sample { index: 10, cause }) if cause.contains("1000 MB"))
    );
    assert_eq!(index.piece_count(), 0);
}

#[test]
fn a_piece_that_does_not_come_apart_is_in_neither_form() {
    // Cut at 0 and 3, the diamond needs rank 3. Its context, two tails, can be replaced as a whole.
    let diamond = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)];
    let square = [(0, 1), (0, 2), (1, 3), (2, 3)];
    let (tails, bridge) = ([(0, 4), (3, 5)], [(0, 4), (4, 3)]);
    let graph = |parts: [&[_]; 2]| plain(parts.concat()).to_graph(&alphabet());
    let samples = [
        [&diamond[..], &tails],
        [&square, &tails],
        [&square, &bridge],
    ];
    let (mut index, control) = (
        FragmentIndex::new(samples.map(graph).into(), None),
        Control::default(),
    );
    index.seek(3, &control).unwrap();
    for form in [Form::Raw, Form::Readable] {
        let grammar = index.grammar(form, &control).unwrap();
        assert!(!accepts(&grammar, &graph([&diamond, &bridge])), "{form:?}");
    }
}
