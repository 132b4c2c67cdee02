//! The learner against grammars as oracles.

mod twins;

use itertools::Itertools;

use super::GuidedGraphs;
use crate::formats::graph_grammar;
use crate::formats::samples::dot::parse_graph;
use crate::grammar::{Form, Language, Parser, Sampling};
use crate::graphs::{Alphabet, Fragment, Graph, GraphGrammar};
use crate::learn::{Classroom, Evidence, Learner, Observer, Oracle, Question, Settings};
use crate::model::{Control, Error, Result, Sample, Source};

const CYCLES: &str = "S -> { a -- b; P(a, b) }
    P(a, b) -> { a -- m; m -- b } | { a -- m; P(m, b) }";
const LADDERS: &str = "S -> { a -- b; L(a, b) }
    L(a, b) -> { a -- c; b -- d; c -- d } | { a -- c; b -- d; c -- d; L(c, d) }";
const GRIDS: &str = "S -> { a -- b; b -- c; G(a, b, c) }
    G(a, b, c) -> { a -- x; b -- y; c -- z; x -- y; y -- z }
        | { a -- x; b -- y; c -- z; x -- y; y -- z; G(x, y, z) }";
const ANBN: &str = "S -> { N(x, y) }
    N(x, y) -> { x -> m [label=a]; m -> y [label=b] }
        | { x -> u [label=a]; N(u, v); v -> y [label=b] }";
const TREES: &str = "S -> { T(a) }  T(a) -> { a -- b } | { a -- b; T(b) } | { a -- b; T(b); T(b) }";

/// An oracle that keeps its questions, and gives the wrong answer to one of them.
struct Recorder<'a> {
    is_member: &'a dyn Fn(&Graph) -> bool,
    lie: Option<usize>,
    asked: Vec<(Question<Graph>, bool)>,
}

impl Oracle<Graph> for Recorder<'_> {
    fn ask(&mut self, question: &Question<Graph>, _: &Control) -> Result<Option<bool>> {
        let answer = (self.is_member)(&question.sample) != (self.lie == Some(self.asked.len()));
        self.asked.push((question.clone(), answer));
        Ok(Some(answer))
    }

    fn source(&self) -> Source {
        Source::Program
    }
}

/// Watches every sample and every hypothesis, as the explorer does.
#[derive(Default)]
struct Watcher(Vec<GraphGrammar>);

impl Observer<GraphGrammar> for Watcher {
    fn wants_verdicts(&self) -> bool {
        true
    }

    fn hypothesis(&mut self, make: &mut dyn FnMut(Form) -> Result<GraphGrammar>) -> Result<()> {
        self.0.push(make(Form::Readable)?);
        Ok(())
    }
}

#[derive(Default)]
struct Lesson<'a> {
    samples: Vec<Graph>,
    non_members: Vec<Graph>,
    lie: Option<usize>,
    max_questions: Option<usize>,
    watcher: Option<&'a mut Watcher>,
}

impl Lesson<'_> {
    fn of(samples: Vec<Graph>) -> Self {
        Self {
            samples,
            ..Self::default()
        }
    }

    /// The grammar and the questions. Both forms must agree with all that the learner was told.
    fn learn(self, is_member: &dyn Fn(&Graph) -> bool) -> (GraphGrammar, Vec<Question<Graph>>) {
        let control = Control::default();
        let evidence = Evidence {
            samples: self.samples.into(),
            non_members: self.non_members.into(),
        };
        let mut oracle = Recorder {
            is_member,
            lie: self.lie,
            asked: Vec::new(),
        };
        let mut learner = GuidedGraphs::new(evidence.clone(), &Settings::default()).unwrap();
        let mut classroom = Classroom::new(&evidence, &mut oracle, &control)
            .max_questions(self.max_questions.unwrap_or(usize::MAX));
        if let Some(watcher) = self.watcher {
            classroom = classroom.watched_by(watcher);
        }
        classroom.teach(&mut learner).unwrap();
        for form in [Form::Readable, Form::Raw] {
            let accepts = oracle_of(&learner.grammar(form, &control).unwrap());
            assert!(evidence.samples.iter().all(&accepts));
            assert!(!evidence.non_members.iter().any(&accepts));
            for (question, answer) in &oracle.asked {
                assert_eq!(accepts(&question.sample), *answer, "{}", question.sample);
            }
        }
        let questions = oracle.asked.into_iter().map(|(question, _)| question);
        (
            learner.grammar(Form::Readable, &control).unwrap(),
            questions.collect(),
        )
    }
}

fn grammar(text: &str) -> GraphGrammar {
    graph_grammar::read("target", text).unwrap()
}

fn graphs(texts: &[&str]) -> Vec<Graph> {
    texts
        .iter()
        .map(|text| parse_graph("sample", text, false).unwrap())
        .collect()
}

fn oracle_of(grammar: &GraphGrammar) -> impl Fn(&Graph) -> bool + use<> {
    let parser = grammar.parser();
    move |graph| parser.accepts(graph, &Control::default()).unwrap()
}

fn smallest(grammar: &GraphGrammar, count: usize) -> Vec<Graph> {
    grammar
        .generate(count, Sampling::Shortest, &Control::default())
        .unwrap()
}

fn assert_same_language(learned: &GraphGrammar, target: &GraphGrammar) {
    for (one, other) in [(learned, target), (target, learned)] {
        let accepts = oracle_of(other);
        for graph in smallest(one, 12) {
            assert!(accepts(&graph), "only one of the grammars makes {graph}");
        }
    }
}

/// Learns a grammar from its smallest graphs, and returns the numbers of rules and questions.
fn relearn(target: &str, samples: usize) -> (usize, usize) {
    let target = grammar(target);
    let (learned, questions) = Lesson::of(smallest(&target, samples)).learn(&oracle_of(&target));
    assert_same_language(&learned, &target);
    (learned.rules.len(), questions.len())
}

#[test]
fn short_grammars_come_from_few_questions() {
    for (target, samples, most_rules, most_questions) in [
        (CYCLES, 2, 3, 5),
        (LADDERS, 3, 3, 9),
        (ANBN, 3, 4, 14),
        (TREES, 6, 6, 11),
    ] {
        let (rules, questions) = relearn(target, samples);
        assert!(
            rules <= most_rules && questions <= most_questions,
            "{rules}, {questions}: {target}"
        );
    }
}

#[test]
fn grids_are_learned_at_rank_three() {
    assert_eq!(relearn(GRIDS, 3).0, 3);
}

#[test]
fn loops_parallel_edges_and_components_are_ordinary() {
    relearn(
        "S -> { a -- a; P(a) }  P(a) -> { a -- b } | { a -- b; P(b) }",
        3,
    );
    relearn(
        "S -> { D(a) }  D(a) -> { a -- b; a -- b } | { a -- b; a -- b; D(b) }",
        3,
    );
    relearn("S -> { a [label=x] } | { a [label=x]; b -- c; S() }", 3);
}

/// The numbers are OEIS A000602.
#[test]
fn the_alkanes_are_counted_right() {
    let is_alkane = |graph: &Graph| {
        let degree = Fragment::from_graph(graph, &mut Alphabet::default()).degree();
        let edges = graph.edges().map(|edge| (edge.from as u32, edge.to as u32));
        let skeleton = petgraph::graph::UnGraph::<(), ()>::from_edges(edges);
        degree <= 4
            && graph.edge_count() + 1 == graph.vertex_count()
            && !petgraph::algo::is_cyclic_undirected(&skeleton)
    };
    let skeletons = [
        "a -- b",
        "a -- b -- c -- d",
        "a -- b -- c; b -- d",
        "a -- b -- c -- d; b -- e; b -- f",
    ];
    let samples = skeletons.map(|edges| format!("node [label=C]; {edges}"));
    let samples = graphs(&samples.iter().map(String::as_str).collect_vec());
    let (learned, _) = Lesson::of(samples).learn(&is_alkane);
    let table = [1, 1, 1, 2, 3, 5, 9, 18, 35, 75, 159, 355];
    let counts = smallest(&learned, table.iter().sum::<usize>() + 1)
        .iter()
        .map(Graph::vertex_count)
        .counts();
    assert_eq!(
        (1..=12).map(|carbons| counts[&carbons]).collect_vec(),
        table
    );
}

#[test]
fn a_sample_beyond_the_default_degree_does_not_end_the_search_for_stars() {
    let star =
        |leaves: usize| graphs(&[&format!("hub -- {{ {} }}", (0..leaves).join(" "))]).remove(0);
    let is_star =
        |graph: &Graph| graph.edge_count() > 0 && graph.key() == star(graph.edge_count()).key();
    let (learned, _) = Lesson::of([2, 3, 4, 10].map(star).into()).learn(&is_star);
    assert!((1..=10).map(star).all(|star| oracle_of(&learned)(&star)));
}

#[test]
fn watching_changes_no_question() {
    let target = grammar(ANBN);
    let texts = |watcher| {
        let lesson = Lesson {
            watcher,
            ..Lesson::of(smallest(&target, 3))
        };
        let (_, questions) = lesson.learn(&oracle_of(&target));
        questions
            .iter()
            .map(|question| question.sample.text().into_owned())
            .collect_vec()
    };
    let mut watcher = Watcher::default();
    assert_eq!(texts(Some(&mut watcher)), texts(None));
    assert_same_language(watcher.0.last().unwrap(), &target);
}

#[test]
fn a_mark_cuts_its_graph_at_its_ports() {
    let target = grammar(LADDERS);
    let (_, questions) = Lesson::of(smallest(&target, 3)).learn(&oracle_of(&target));
    let marked = questions
        .iter()
        .filter(|question| !question.mark.edges.is_empty())
        .collect_vec();
    assert!(!marked.is_empty());
    for Question { sample, mark, .. } in marked {
        let whole = Fragment::from_graph(sample, &mut Alphabet::default());
        assert_eq!(
            whole.context(mark).glue(&whole.piece(mark)).key(),
            whole.key()
        );
    }
}

#[test]
fn with_no_answers_it_generalises_as_far_as_the_non_members_let_it() {
    let cycles = smallest(&grammar(CYCLES), 8);
    let (even, odd): (Vec<_>, _) = cycles
        .into_iter()
        .partition(|graph| graph.edge_count() % 2 == 0);
    let lesson = Lesson {
        non_members: odd[..2].into(),
        max_questions: Some(0),
        ..Lesson::of(even[..2].into())
    };
    let accepts = oracle_of(&lesson.learn(&|_| unreachable!()).0);
    assert!(even.iter().all(&accepts) && !odd.iter().any(&accepts));
}

#[test]
fn one_wrong_answer_does_not_make_it_ask_forever() {
    let target = grammar(CYCLES);
    for lie in 0..2 {
        let lesson = Lesson {
            lie: Some(lie),
            ..Lesson::of(smallest(&target, 2))
        };
        assert!(lesson.learn(&oracle_of(&target)).1.len() < 30);
    }
}

#[test]
fn a_sample_past_the_limit_is_refused_by_number() {
    let long = (0..300).join(" -- ");
    let evidence = Evidence {
        samples: graphs(&["a -- b", &long]).into(),
        non_members: [].into(),
    };
    let refusal = GuidedGraphs::new(evidence, &Settings::default()).err();
    assert!(matches!(refusal, Some(Error::Sample { index: 1, .. })));
}
