use itertools::Itertools;

use super::{Cell, Exhaustive, Table};
use crate::formats::graph_grammar;
use crate::formats::samples::dot::parse_graph;
use crate::grammar::{Form, Language, Parser, Sampling};
use crate::graphs::{Alphabet, Fragment, Graph, GraphGrammar};
use crate::learn::{Classroom, Evidence, Learner, Observer, Settings};
use crate::model::{Control, Result, Sample};

const PATHS: &str = "S -> { a -- b; P(b) }  P(a) -> { } | { a -- b; P(b) }";
const PATH_SAMPLES: &[&str] = &["0 -- 1", "0 -- 1 -- 2", "0 -- 1 -- 2 -- 3"];

/// What one run gave.
struct Run {
    learner: Exhaustive,
    asked: Vec<Graph>,
    tables: Vec<Table>,
}

impl Observer<GraphGrammar> for Vec<Table> {
    fn table(&mut self, table: &Table) -> Result<()> {
        self.push(table.clone());
        Ok(())
    }
}

fn run(target: &GraphGrammar, samples: &[&str], most_questions: usize) -> Run {
    let samples = samples
        .iter()
        .map(|text| parse_graph("sample", text, false).unwrap());
    let evidence = Evidence {
        samples: samples.collect(),
        non_members: [].into(),
    };
    let (control, parser, mut asked, mut tables) =
        (Control::default(), target.parser(), Vec::new(), Vec::new());
    let mut oracle = |graph: &Graph| {
        asked.push(graph.clone());
        parser.accepts(graph, &Control::default()).unwrap()
    };
    let mut learner = Exhaustive::new(evidence.clone(), &Settings::default()).unwrap();
    let classroom = Classroom::new(&evidence, &mut oracle, &control).max_questions(most_questions);
    classroom
        .watched_by(&mut tables)
        .teach(&mut learner)
        .unwrap();
    Run {
        learner,
        asked,
        tables,
    }
}

fn grammar(text: &str) -> GraphGrammar {
    graph_grammar::read("target", text).unwrap()
}

fn includes(outer: &GraphGrammar, inner: &GraphGrammar) -> bool {
    let (parser, control) = (outer.parser(), Control::default());
    let members = inner.generate(8, Sampling::Shortest, &control).unwrap();
    members
        .iter()
        .all(|member| parser.accepts(member, &control).unwrap())
}

fn assert_learns(target: &str, samples: &[&str]) {
    let target = grammar(target);
    let mut learner = run(&target, samples, usize::MAX).learner;
    assert!(learner.missed().is_empty());
    for form in [Form::Raw, Form::Readable] {
        let learned = learner.grammar(form, &Control::default()).unwrap();
        assert!(
            includes(&learned, &target) && includes(&target, &learned),
            "{form:?}"
        );
        assert!(form == Form::Readable || learned.normal_form() == learned);
    }
}

#[test]
fn paths_do_not_include_a_lone_vertex() {
    assert_learns(PATHS, PATH_SAMPLES);
}

#[test]
fn ladders_do_not_include_a_single_rung() {
    let target = "S -> { a -- b -- d; a -- c; L(c, d) }  L(a, b) -> { a -- b } | { d -- b -- a -- c; L(c, d) }";
    let samples = [
        "0 -- 1 -- 2 -- 3 -- 0",
        "0 -- 1 -- 2 -- 3 -- 4 -- 5 -- 0; 1 -- 4",
        "0 -- 1 -- 2 -- 3 -- 4 -- 5 -- 6 -- 7 -- 0; 1 -- 6; 2 -- 5",
    ];
    assert_learns(target, &samples);
}

#[test]
fn even_cycles() {
    let target =
        "S -> { a -- b; P(a, b) }  P(a, b) -> { a -- c -- d -- b } | { a -- c -- d; P(d, b) }";
    assert_learns(
        target,
        &["0 -- 1 -- 2 -- 3 -- 0", "0 -- 1 -- 2 -- 3 -- 4 -- 5 -- 0"],
    );
}

#[test]
fn labelled_vertices_and_directed_edges() {
    let target = "S -> { a [label=O]; b [label=C]; a -> b; P(b) }  P(a) -> { } | { b [label=C]; a -> b; P(b) }";
    let samples = [
        "node [label=C]; o [label=O]; o -> 1",
        "node [label=C]; o [label=O]; o -> 1 -> 2 -> 3",
    ];
    assert_learns(target, &samples);
}

#[test]
fn several_components_loops_and_lone_vertices() {
    assert_learns(
        "S -> { a } | { a -- a; S }",
        &["a", "a; b -- b", "a; b -- b; c -- c"],
    );
}

#[test]
fn nothing_is_asked_twice_or_outside_the_scope() {
    let asked = run(&grammar(PATHS), PATH_SAMPLES, usize::MAX).asked;
    assert!(asked.iter().map(Sample::key).all_unique());
    for graph in asked
        .iter()
        .map(|graph| Fragment::from_graph(graph, &mut Alphabet::default()))
    {
        assert!(graph.degree() <= 2 && !graph.has_loop() && !graph.has_parallel_edges());
    }
}

#[test]
fn the_table_is_shown_open_and_ends_with_the_oracles_answers() {
    let (target, control) = (grammar(PATHS), Control::default());
    let tables = run(&target, PATH_SAMPLES, usize::MAX).tables;
    let cells =
        |table: &Table| (0..table.context_count()).cartesian_product(0..table.piece_count());
    for table in &tables {
        let open = cells(table)
            .filter(|&(row, column)| table.row(row)[column] == Cell::Open)
            .collect_vec();
        assert_eq!(table.open_cells(), open.len());
        assert_eq!(table.current(), open.first().copied());
    }
    assert!(tables.iter().any(|table| table.open_cells() > 1));
    let last = tables.last().unwrap();
    for (row, column) in cells(last) {
        let member = last
            .glued(row, column)
            .map(|(graph, _)| target.parser().accepts(&graph, &control).unwrap());
        match last.row(row)[column] {
            Cell::Unfit => assert_eq!(member, None),
            cell => assert_eq!(member, Some(cell == Cell::Yes)),
        }
    }
}

#[test]
fn when_questions_run_out_every_sample_is_still_derived() {
    let control = Control::default();
    for most in [0, 1, 5, 10] {
        let mut learner = run(&grammar(PATHS), PATH_SAMPLES, most).learner;
        let parser = learner.grammar(Form::Readable, &control).unwrap().parser();
        assert!(
            learner
                .graphs
                .iter()
                .all(|sample| parser.accepts(sample, &control).unwrap())
        );
    }
}
