//! The parser, the generator, the normal form and simplifying, against brute force.

use fastrand::Rng;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::grammar::{Analysis, Body, Derivation, Language, Nonterminal, Parser, Rules, Sampling};
use crate::graphs::testing::{plain, random_grammar, shuffled};
use crate::graphs::{Alphabet, Call, Fragment, GraphBody, GraphGrammar, LabelId, Link};
use crate::model::{Control, Error, Sample};

const INNER_VERTICES: usize = 5;
const EDGES: usize = 4;

fn is_small(piece: &Fragment) -> bool {
    piece.labels.len() - piece.rank <= INNER_VERTICES && piece.links.len() <= EDGES
}

/// Every small member, by applying all rules to all small pieces until none is new. `None` if
/// there are too many pieces for a quick test.
fn small_members(grammar: &GraphGrammar, alphabet: &mut Alphabet) -> Option<IndexSet<Fragment>> {
    let mut pieces = vec![IndexSet::<Fragment>::new(); grammar.rules.nonterminals().len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (head, body) in grammar.rules.iter() {
            let mut made = IndexSet::from([Fragment::from_body(body, grammar.directed, alphabet)]);
            for call in &body.calls {
                let pairs = made
                    .iter()
                    .cartesian_product(&pieces[call.nonterminal.index()]);
                let filled = pairs.map(|(outer, inner)| {
                    let mut piece = outer.clone();
                    piece.attach(inner, &call.arguments);
                    piece
                });
                made = filled.filter(is_small).collect();
            }
            for piece in made.iter().filter(|piece| is_small(piece)) {
                changed |= pieces[head.index()].insert(piece.canonical());
            }
            if pieces[head.index()].len() > 60 {
                return None;
            }
        }
    }
    Some(pieces.swap_remove(0))
}

fn edited(graph: &Fragment, rng: &mut Rng) -> Fragment {
    let mut graph = graph.clone();
    if graph.labels.is_empty() || rng.u32(..6) == 0 {
        graph.labels.push(LabelId::NONE);
    }
    let size = graph.labels.len() as u32;
    let edges = graph.links.len();
    let [a, b] = [(); 2].map(|()| rng.usize(..edges.max(1)));
    match rng.u32(..4) {
        0 if edges > 0 => drop(graph.links.remove(a)),
        1 if edges > 0 => graph.links[a].to = rng.u32(..size),
        2 if edges > 0 => {
            (graph.links[a].to, graph.links[b].to) = (graph.links[b].to, graph.links[a].to)
        }
        _ => graph.links.push(Link {
            from: rng.u32(..size),
            to: rng.u32(..size),
            label: LabelId::NONE,
        }),
    }
    graph
}

fn replay(grammar: &GraphGrammar, derivation: &Derivation, alphabet: &mut Alphabet) -> Fragment {
    let calls = vec![Call {
        nonterminal: Nonterminal::START,
        arguments: Vec::new(),
    }];
    let mut body = GraphBody {
        calls,
        ..GraphBody::default()
    };
    for step in &derivation.0 {
        assert_eq!(body.calls[0].nonterminal, step.head);
        body = body.substitute(0, &grammar.rules.bodies(step.head)[step.alternative]);
    }
    assert!(body.calls.is_empty());
    Fragment::from_body(&body, grammar.directed, alphabet)
}

fn for_random_grammars(
    count: usize,
    mut test: impl FnMut(&GraphGrammar, &IndexSet<Fragment>, &mut Alphabet, &mut Rng),
) {
    let mut rng = Rng::with_seed(count as u64);
    for _ in 0..count {
        let (grammar, mut alphabet) = (random_grammar(&mut rng), Alphabet::default());
        if let Some(members) = small_members(&grammar, &mut alphabet) {
            test(&grammar, &members, &mut alphabet, &mut rng);
        }
    }
}

#[test]
fn verdicts_and_derivations_agree_with_brute_force() {
    let (control, mut verdicts) = (Control::default(), [0, 0]);
    for_random_grammars(600, |grammar, members, alphabet, rng| {
        let (parser, normal) = (grammar.parser(), grammar.normal_form().parser());
        let simple = grammar.normal_form().simplified(&control).unwrap().parser();
        let near = members.iter().flat_map(|member| {
            [
                shuffled(member, rng),
                edited(member, rng),
                edited(member, rng),
            ]
        });
        for graph in near.filter(is_small).collect_vec() {
            let (sample, expected) = (
                graph.to_graph(alphabet),
                members.contains(&graph.canonical()),
            );
            assert_eq!(
                parser.accepts(&sample, &control).unwrap(),
                expected,
                "{grammar:?} {sample}"
            );
            assert_eq!(
                normal.accepts(&sample, &control).unwrap(),
                expected,
                "{grammar:?} {sample}"
            );
            assert_eq!(
                simple.accepts(&sample, &control).unwrap(),
                expected,
                "{grammar:?} {sample}"
            );
            verdicts[usize::from(expected)] += 1;
            if rng.u32(..8) == 0 {
                match parser.analyse(&sample, rng.usize(..3), &control).unwrap() {
                    Analysis::Derived { derivation, .. } => {
                        assert_eq!(replay(grammar, &derivation, alphabet).key(), graph.key())
                    }
                    Analysis::Rejected(_) => assert!(!expected),
                }
            }
        }
    });
    assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
}

#[test]
fn generated_graphs_agree_with_brute_force() {
    const COUNT: usize = 20;
    let control = Control::default();
    for_random_grammars(200, |grammar, members, alphabet, rng| {
        let [shortest, random] = [Sampling::Shortest, Sampling::Random(rng.u64(..))]
            .map(|sampling| grammar.generate(COUNT, sampling, &control).unwrap());
        assert_eq!(shortest.len(), random.len());
        assert!(shortest.is_sorted_by_key(|graph| graph.edge_count()));
        assert!(random.iter().map(Sample::key).all_unique());
        let mut canonical = |graph| Fragment::from_graph(graph, alphabet).canonical();
        let listed: IndexSet<_> = shortest.iter().map(&mut canonical).collect();
        assert_eq!(listed.len(), shortest.len());
        let all = shortest.iter().chain(&random).map(canonical);
        assert!(all.filter(is_small).all(|graph| members.contains(&graph)));
        let last = shortest
            .get(COUNT - 1)
            .map_or(usize::MAX, |graph| graph.edge_count());
        assert!(
            members
                .iter()
                .all(|member| member.links.len() >= last || listed.contains(member))
        );
    });
}

#[test]
fn the_normal_form_has_two_calls_or_at_most_an_edge() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let normal = random_grammar(&mut rng).normal_form();
        for (_, body) in normal.rules.iter() {
            assert!(matches!(
                (body.edges.len(), body.calls.len()),
                (0, 2) | (0 | 1, 0)
            ));
        }
        assert_eq!(normal.normal_form(), normal);
    }
}

/// `S -> { part } | { part; S }`, or with ports on vertex 0, `T(a) -> { } | { part; T(a) }`.
fn repeating(part: &Fragment, rank: usize) -> GraphGrammar {
    let mut rules = Rules::default();
    let (start, more) = (rules.declare("S"), rules.declare("T"));
    let calls = vec![Call {
        nonterminal: more,
        arguments: (0..rank).collect(),
    }];
    let part = Fragment {
        rank,
        ..part.clone()
    }
    .to_body(&Alphabet::default());
    rules.add(
        start,
        GraphBody {
            labels: vec!["".into(); rank],
            calls: calls.clone(),
            ..GraphBody::default()
        },
    );
    rules.add(
        more,
        GraphBody {
            rank,
            ..GraphBody::default()
        },
    );
    rules.add(more, GraphBody { calls, ..part });
    GraphGrammar {
        rules,
        directed: false,
    }
}

fn accepts(grammar: &GraphGrammar, graph: &Fragment) -> Result<bool, Error> {
    grammar
        .parser()
        .accepts(&graph.to_graph(&Alphabet::default()), &Control::default())
}

#[test]
fn a_cover_is_not_taken_for_the_graph() {
    let cycle =
        |first: u32, size: u32| (0..size).map(move |at| (first + at, first + (at + 1) % size));
    let triangles = plain((0..2000).flat_map(|at| cycle(3 * at, 3)));
    let [of_triangles, of_hexagons] = [3, 6].map(|size| repeating(&plain(cycle(0, size)), 0));
    assert!(accepts(&of_triangles, &triangles).unwrap());
    assert!(!accepts(&of_hexagons, &triangles).unwrap());
    assert!(!accepts(&of_hexagons, &plain(cycle(0, 3))).unwrap());
    assert!(!accepts(&of_triangles, &plain(cycle(0, 6))).unwrap());
}

#[test]
fn a_high_degree_is_a_limit_only_if_the_grammar_allows_it() {
    let star = |leaves| plain((1..=leaves).map(|leaf| (0, leaf)));
    let (stars, edges) = (repeating(&star(1), 1), repeating(&star(1), 0));
    assert!(accepts(&stars, &star(40)).unwrap());
    assert!(matches!(accepts(&stars, &star(41)), Err(Error::Limit(_))));
    assert!(!accepts(&edges, &star(10_000)).unwrap());
}
