use fastrand::Rng;
use itertools::Itertools;

use super::read;
use crate::formats::fuzz;
use crate::formats::samples::dot::parse_graph;
use crate::grammar::{Analysis, Language, Nonterminal, Parser, Sampling, TreeCount};
use crate::graphs::testing::{random_fragment, random_grammar};
use crate::graphs::{Alphabet, GraphGrammar};
use crate::model::{Control, Sample};

const CYCLES: &str = "# subgram 1
    S -> { a -- b; P(a, b) }
    P(a, b) -> { a -- m; m -- b } | { a -- m; P(m, b) }";

fn written(grammar: &GraphGrammar) -> String {
    let rule = |(head, body)| format!("{} -> {}", grammar.head_text(head), grammar.body_text(body));
    grammar.rules.iter().map(rule).join("\n")
}

fn analyse(grammar: &str, graph: &str) -> Analysis {
    let graph = parse_graph("graph", graph, false).unwrap();
    read("g", grammar)
        .unwrap()
        .parser()
        .analyse(&graph, 0, &Control::default())
        .unwrap()
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = Rng::with_seed(1);
    let smallest = |grammar: &GraphGrammar| {
        let graphs = grammar.generate(5, Sampling::Shortest, &Control::default());
        graphs.unwrap()
    };
    for _ in 0..300 {
        let grammar = random_grammar(&mut rng);
        let again = read("g", &written(&grammar)).unwrap();
        assert_eq!(again.rules.len(), grammar.rules.len());
        for (from, to) in [(&grammar, &again), (&again, &grammar)] {
            let parser = to.parser();
            assert!(
                smallest(from)
                    .iter()
                    .all(|graph| parser.accepts(graph, &Control::default()).unwrap())
            );
        }
    }
}

#[test]
fn awkward_labels_and_names_stay_text() {
    let text = r#""my start" -> { a [label="\"}\\\n"]; b [label="node"]; a -> b [label="\\N"]; "my start"() }"#;
    let grammar = read("g", text).unwrap();
    assert_eq!(
        &*grammar.rules.bodies(Nonterminal::START)[0].labels[0],
        "\"}\\\n"
    );
    assert_eq!(written(&grammar), text);
}

#[test]
fn a_graph_on_one_line_reads_back() {
    let mut rng = Rng::with_seed(2);
    let mut alphabet = Alphabet::default();
    alphabet.intern(&"a \"b\"".into());
    for _ in 0..300 {
        let graph = random_fragment(&mut rng, 30, 12).to_graph(&alphabet);
        let again = parse_graph("g", &graph.one_line(), graph.is_directed()).unwrap();
        assert_eq!(again.key(), graph.key());
    }
    let triangle = parse_graph("g", "0 -- 1; 1 -- 2; 0 -- 2", false).unwrap();
    assert_eq!(triangle.one_line(), "a -- b -- c -- a");
}

#[test]
fn the_names_of_vertices_are_shown_and_mean_nothing() {
    let plain = parse_graph("g", "0 -- 1 -- 2", false).unwrap();
    let named = plain.clone().with_names(&["New York", "7", "node"]);
    assert_eq!(named.one_line(), r#""New York" -- 7 -- "node""#);
    assert_eq!((named.key(), named.text()), (plain.key(), plain.text()));
    assert_eq!(
        parse_graph("g", &named.named_text(), false).unwrap().text(),
        plain.text()
    );
    let analysis = read("g", CYCLES)
        .unwrap()
        .parser()
        .analyse(&named, 0, &Control::default());
    assert!(
        matches!(analysis, Ok(Analysis::Rejected(why)) if why.starts_with("vertex New York has"))
    );
    for names in [
        ["0", "1", "2"],
        ["a", "b", "c\\"],
        ["a", "b", "c\nd"],
        ["a", "b", ""],
    ] {
        assert!(plain.clone().with_names(&names).names().is_none());
    }
}

#[test]
fn a_lone_vertex_is_not_written_as_a_call() {
    let grammar = read("g", "S -> { x; a() }  a -> { y }").unwrap();
    assert_eq!(read("g", &written(&grammar)).unwrap(), grammar);
}

#[test]
fn a_lone_name_is_a_call_if_it_has_a_rule() {
    let grammar = read("g", "S -> { x; S } | {}").unwrap();
    assert_eq!(written(&grammar), "S -> { a; S() }\nS -> { }");
}

#[test]
fn faults_have_a_line_a_column_and_a_cause() {
    let cases = [
        ("", "g:1:1: expected a rule"),
        ("S(a) -> {}", "g:1:1: the first rule's head is the start"),
        ("S = {}", "g:1:3: expected `->`, found `=`"),
        ("S -> { a -- }", "g:1:13: expected a vertex, found `}`"),
        (
            "S -> { a -- b",
            "g:1:14: expected a vertex, a nonterminal or `}`",
        ),
        ("S -> { P(a) }", "g:1:8: `P` has no rule"),
        (
            "S -> { P(a) }\nP(a, b) -> {}",
            "g:1:8: `P` has rank 2 in its first rule, but rank 1",
        ),
        ("S -> {}\nS(a) -> {}", "g:2:1: `S` has rank 0"),
        ("S -> { P(a, a) }", "g:1:13: this vertex is repeated"),
        ("S -> { P(a b) }", "g:1:12: expected `,` or `)`"),
        (
            "S -> {}\nP(a) -> { a [label=C] }",
            "g:2:11: a port can have no label",
        ),
        ("S -> { a -- b -> c }", "g:1:15: a grammar cannot mix"),
        (
            "S -> { node [label=C] }",
            "g:1:8: a body can have no defaults",
        ),
    ];
    for (text, start) in cases {
        let message = read("g", text).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn damaged_grammars_never_panic() {
    let triangle = parse_graph("g", "a -- b -- c -- a", false).unwrap();
    let other = "T -> { x [label=C]; x -> y [label=\"=\"]; T; P(y, x) } | { }";
    let mut accepted = 0;
    let cases = fuzz::run("graph grammar", 3000, |rng| {
        if let Ok(grammar) = read("g", &fuzz::damage(CYCLES, other, rng)) {
            let verdict = grammar.parser().accepts(&triangle, &Control::default());
            accepted += u64::from(verdict.unwrap());
        }
    });
    assert!((1..cases).contains(&accepted));
}

#[test]
fn a_rule_as_a_clause() {
    let grammar = read("g", CYCLES).unwrap();
    let clauses = grammar
        .rules
        .iter()
        .map(|(head, body)| grammar.clause_text(head, body));
    let expected = [
        "S({ a -- b; x1(a, b) }) ← P(x1)",
        "P(⟨a, b⟩ { a -- c; c -- b }) ←",
        "P(⟨a, b⟩ { a -- c; x1(c, b) }) ← P(x1)",
    ];
    assert_eq!(clauses.collect_vec(), expected);
}

#[test]
fn a_no_says_why() {
    let cases = [
        (
            "a -> b",
            "the graph is directed, and the grammar's graphs are undirected",
        ),
        (
            "0 -- 1 [label=x]",
            "no rule makes an edge labelled \"x\", as between vertices 0 and 1",
        ),
        (
            "0 [label=C]",
            "no rule makes a vertex labelled \"C\", as vertex 0 is",
        ),
        (
            "0 -- 1",
            "vertex 0 has 1 edge, and the grammar gives a vertex with no label 2",
        ),
        ("a -- b -- a", "no rule fits any part of the graph"),
        (
            "a -- b -- c -- a; x -- y -- z -- x",
            "the graph has 2 components, and the grammar's graphs are connected",
        ),
    ];
    for (graph, reason) in cases {
        assert_eq!(analyse(CYCLES, graph), Analysis::Rejected(reason.into()));
    }
    let trees = "S -> { T(a) }  T(a) -> { } | { a -- b; T(a); T(b) }";
    let reason = "the graph has a cycle, and the grammar's graphs have none";
    assert_eq!(
        analyse(trees, "a -- b -- c -- a"),
        Analysis::Rejected(reason.into())
    );
    let pairs = "S -> { P(a) }  P(a) -> { } | { a -> b -> c; P(c) }";
    let reason =
        "the largest part that fits is P at vertex 1, with 2 of the 3 edges; no rule completes it";
    assert_eq!(
        analyse(pairs, "0 -> 1 -> 2 -> 3"),
        Analysis::Rejected(reason.into())
    );
}

#[test]
fn derivations_are_counted_apart_from_symmetry() {
    let trees = |grammar, graph| match analyse(grammar, graph) {
        Analysis::Derived { trees, .. } => trees,
        Analysis::Rejected(reason) => panic!("{reason}"),
    };
    let halves = "S -> { N(a, b) }  N(a, b) -> { a -> b } | { N(a, m); N(m, b) }";
    assert_eq!(
        trees(CYCLES, "a -- b -- c -- d -- a"),
        TreeCount::Exactly(1)
    );
    assert_eq!(
        trees(halves, "0 -> 1 -> 2 -> 3 -> 4 -> 5"),
        TreeCount::Exactly(14)
    );
    assert_eq!(trees("S -> { S } | { a }", "a"), TreeCount::MoreThan(100));
}

#[test]
fn rules_that_add_nothing_are_simplified_away_and_do_not_stunt_random_graphs() {
    let text =
        "S -> { E(a, b); P(b) }  E(a, b) -> { a -- b } | { E(b, a) }  V(a) -> { } | { V(a); V(a) }
                P(a) -> { V(a) } | { V(a); P(a) } | { E(a, b); P(b) }";
    let (paths, control) = (read("g", text).unwrap(), Control::default());
    let random = paths.generate(50, Sampling::Random(1), &control).unwrap();
    assert!(random.iter().any(|path| path.edge_count() > 50));
    let simple = "S -> { a -- b; P(b) }\nP(a) -> { }\nP(a) -> { a -- b; P(b) }";
    assert_eq!(written(&paths.simplified(&control).unwrap()), simple);
}

#[test]
fn the_alkanes_are_counted_as_in_oeis_a000602() {
    let text = "S -> { c [label=C]; B(c); B(c); B(c); B(c) }
                B(a) -> { } | { c [label=C]; a -- c; B(c); B(c); B(c) }";
    let alkanes = read("g", text)
        .unwrap()
        .generate(665, Sampling::Shortest, &Control::default());
    let sizes = alkanes
        .unwrap()
        .iter()
        .map(|graph| graph.vertex_count())
        .collect_vec();
    let counts = sizes
        .into_iter()
        .dedup_with_count()
        .map(|(count, _)| count)
        .collect_vec();
    assert_eq!(counts, [1, 1, 1, 2, 3, 5, 9, 18, 35, 75, 159, 355, 1]);
}
