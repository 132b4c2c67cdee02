mod reading;

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Offset, Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::names::graph_names;
use super::*;
use crate::formats::samples::dot::parse_graph;
use crate::graphs::{Cut, Graph};
use reading::{Reading, Seen};

const PANE: Size = Size::new(50, 11);

/// The graph without the names that the text gives its vertices.
fn graph(text: &str) -> Graph {
    let named = parse_graph("test", text, false).unwrap();
    Graph::of(named.is_directed(), named.labels().cloned(), named.edges())
}

#[track_caller]
fn assert_looks_like(drawing: &Drawing, expected: &str) {
    let expected = expected.trim_start_matches('\n').trim_end();
    assert!(drawing.to_string().trim_end() == expected, "\n{drawing}");
}

/// A tree, in a few parts, with some more edges, which may be loops or parallel.
fn random_graph(rng: &mut Rng) -> (Graph, Cut) {
    let mut graph = Graph::new(rng.bool());
    let labels = ["", "x", "猫", "long", "a\tb"];
    let (vertex_labels, edge_labels) = (rng.usize(1..=5), rng.usize(1..=5));
    let count = rng.usize(1..14);
    for vertex in 0..count {
        graph.add_vertex(labels[rng.usize(..vertex_labels)]);
        if vertex > 0 && rng.usize(..12) > 0 {
            let parent = rng.usize(..vertex).max(rng.usize(..vertex));
            graph.add_edge(parent, vertex, labels[rng.usize(..edge_labels)]);
        }
    }
    for _ in 0..rng.usize(..8).saturating_sub(2) {
        let label = labels[rng.usize(..edge_labels)];
        graph.add_edge(rng.usize(..count), rng.usize(..count), label);
    }
    let cut = Cut {
        edges: (0..graph.edge_count()).filter(|_| rng.bool()).collect(),
        ports: vec![rng.usize(..count)],
        isolated: Vec::new(),
    };
    (graph, cut)
}

/// Checks that a drawing shows exactly this graph, but for the edges that it owns up to.
fn assert_shows(drawing: &Drawing, graph: &Graph, cut: &Cut) {
    let names = graph_names(graph, &cut.ports);
    let caption = |vertex: usize| {
        let parts = [&names[vertex], &**graph.label(vertex)];
        visible(&parts.iter().filter(|part| !part.is_empty()).join(":")).into_owned()
    };
    let bare = |text: &String| text[1..text.len() - 1].trim().to_owned();
    let reading = Reading::new(drawing);
    let captions: BTreeSet<_> = reading.captions.values().map(bare).collect();
    assert_eq!(
        captions,
        (0..names.len()).map(caption).collect(),
        "\n{drawing}"
    );

    let directed = graph.is_directed();
    let ordered = |(from, to, label, arrow, heavy): Seen| match directed || from <= to {
        true => (from, to, label, arrow, heavy),
        false => (to, from, label, arrow, heavy),
    };
    let mut missing = (graph.edges().enumerate())
        .map(|(number, edge)| {
            let (label, heavy) = (
                visible(&edge.label).into_owned(),
                cut.edges.contains(&number),
            );
            let seen = ordered((caption(edge.from), caption(edge.to), label, directed, heavy));
            (seen, edge)
        })
        .collect_vec();
    for (from, to, label, arrow, heavy) in reading.edges() {
        let seen = ordered((bare(&from), bare(&to), label, arrow, heavy));
        let found = missing.iter().position(|(edge, _)| *edge == seen);
        missing.remove(found.unwrap_or_else(|| panic!("{seen:?} is no edge\n{graph}{drawing}")));
    }
    let arrow = crate::graphs::arrow(directed);
    let missing = missing
        .iter()
        .map(|(_, e)| format!("{} {arrow} {}", names[e.from], names[e.to]));
    let undrawn = drawing.undrawn().iter().cloned();
    assert_eq!(
        missing.sorted().collect_vec(),
        undrawn.sorted().collect_vec()
    );
}

#[test]
fn the_cells_show_exactly_the_graph() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (graph, cut) = random_graph(&mut rng);
        let size = Size::new(rng.u16(14..120), rng.u16(..40));
        let variant = rng.usize(..12).saturating_sub(8);
        let drawing = Figure::graph(&graph, Some(&cut)).draw(size, variant);
        println!("seed {seed}\n{drawing}");
        assert_shows(&drawing, &graph, &cut);
        let degrees = graph.edges().flat_map(|edge| [edge.from, edge.to]).counts();
        let is_crowded = degrees.values().any(|&degree| degree > 8);
        assert!(drawing.undrawn().is_empty() || is_crowded);
    }
}

#[test]
fn dense_graphs_are_drawn_whole() {
    for count in [5, 6, 7] {
        let edges = (0..count)
            .tuple_combinations()
            .map(|(a, b)| format!("{a} -- {b}"));
        let complete = graph(&edges.collect_vec().join(";"));
        let drawing = Figure::graph(&complete, None).draw(Size::new(100, 40), 0);
        assert_shows(&drawing, &complete, &Cut::default());
        assert!(drawing.undrawn().is_empty() && !drawing.to_string().contains('┼'));
    }
}

#[test]
fn a_huge_graph_owns_up_to_what_is_missing() {
    let path = graph(&(0..=1_000).join(" -- "));
    let drawing = Figure::graph(&path, None).draw(PANE, 0);
    assert_eq!(
        (drawing.hidden_vertices(), drawing.undrawn().len()),
        (801, 801)
    );
}

#[test]
fn a_ladder_is_a_ladder_with_its_piece_heavy() {
    let ladder = graph("a--b; c--d; e--f; a--c; b--d; c--e; d--f");
    let cut = Cut {
        edges: vec![2, 5, 6],
        ports: vec![2, 3],
        isolated: Vec::new(),
    };
    assert_looks_like(
        &Figure::graph(&ladder, Some(&cut)).draw(PANE, 0),
        "
[a]─────(1)━━━━━[c]
 │       │       ┃
 │       │       ┃
[b]─────(2)━━━━━[d]",
    );
    assert_eq!(
        graph_text(&ladder, Some(&cut), 18).join("\n"),
        "graph {\n  // context\n  a -- b; 1 -- 2\n  a -- 1; b -- 2\n  \
         // piece\n  c -- d; 1 -- c\n  2 -- d\n}"
    );
}

#[test]
fn vertices_keep_their_own_names_unless_a_port_takes_one() {
    let cut = Cut {
        edges: vec![1],
        ports: vec![1],
        isolated: Vec::new(),
    };
    for (names, cut, drawn) in [
        (["x", "hub", "1"], None, "[x]─────[hub]─────[1]"),
        (["x", "hub", "y"], Some(&cut), "[x]─────(1)━━━━━[y]"),
        (["x", "hub", "1"], Some(&cut), "[a]─────(1)━━━━━[b]"),
    ] {
        let path = graph("0 -- 1 -- 2").with_names(&names);
        assert_looks_like(&Figure::graph(&path, cut).draw(PANE, 0), drawn);
    }
}

#[test]
fn a_rule_and_its_clause_name_each_vertex_alike() {
    let text = "S -> { P(a, b) }  P(a, b) -> { a -- m; P(m, b) }";
    let grammar = crate::formats::graph_grammar::read("test", text).unwrap();
    let (head, body) = grammar.rules.iter().last().unwrap();
    assert_eq!(
        rule_text(&grammar, head, body),
        "P(1, 2) → { 1 -- a; P(a, 2) }"
    );
    assert_eq!(
        clause_text(&grammar, head, body),
        "P(⟨1, 2⟩ { 1 -- a; x1(a, 2) }) ← P(x1)"
    );
}

#[test]
fn a_molecule_needs_no_carbon_and_its_text_states_each_element_once() {
    let dioxide = graph(r#"node [label=O] a; s [label=S]; a -- s -- b [label="="]"#);
    assert_looks_like(&Figure::graph(&dioxide, None).draw(PANE, 0), "O═══S═══O");
    assert_eq!(
        graph_text(&dioxide, None, 44)[2],
        "  a, c [label=O]; b [label=S]"
    );
}

#[test]
fn grids_are_grids_however_they_are_numbered() {
    let mut rng = Rng::with_seed(1);
    for (rows, columns) in [(2, 2), (2, 9), (3, 3), (3, 6), (4, 5), (5, 7)] {
        let mut names = (0..rows * columns).collect_vec();
        rng.shuffle(&mut names);
        let across = (0..names.len())
            .filter(|at| at % columns > 0)
            .map(|at| (at - 1, at));
        let down = (columns..names.len()).map(|at| (at - columns, at));
        let edges = across
            .chain(down)
            .map(|(a, b)| format!("{} -- {}", names[a], names[b]));
        let mut edges = edges.collect_vec();
        rng.shuffle(&mut edges);
        let drawing = Figure::compact(&graph(&edges.join(";"))).draw(PANE, 0);
        let lines = [
            vec!["[ ]"; columns].join("─"),
            vec![" │ "; columns].join(" "),
        ];
        let lines = lines.iter().map(|line| line.trim_end()).cycle();
        assert_looks_like(&drawing, &lines.take(2 * rows - 1).join("\n"));
    }
}

#[test]
fn the_usual_shapes() {
    let shapes = [
        (
            "a -- b -- c -- d -- e -- f -- g -- h -- i",
            Size::new(24, 5),
        ),
        (
            "edge [label=a] a -> b -> c -> d; edge [label=b] d -> e -> f -> g",
            Size::new(30, 5),
        ),
        ("a -- b -- c -- a", PANE),
        ("a -- b -- c -- d -- e -- f -- g -- h -- a", PANE),
        ("a -> b -> d; a -> c; b -> e", PANE),
        ("a -- b -- c -- a; c -- d -- e -- c; e -- f -- g -- e", PANE),
        ("a -> b -> c -> d -> e; b -> d; a -> f -> e", PANE),
        ("a -> a [label=x]; a -> b [label=猫]; b -> a; c", PANE),
        (
            "node [label=C] a -- b -- c; b -- o [label=\"=\"]; c -- n [label=\"#\"]; o [label=O]; n [label=N]",
            PANE,
        ),
        ("{a b c} -- {d e f}", PANE),
    ];
    let drawn = shapes.map(|(text, size)| Figure::graph(&graph(text), None).draw(size, 0));
    insta::assert_snapshot!(drawn.iter().join("\n"));
}

#[test]
fn rules_keep_their_ports_in_place() {
    let text = "S -> { L(a, b) }
        L(a, b) -> { a -- b } | { a -- b; a -- c; b -- d; L(c, d) } | { L(a, m); L(m, b) }
        G(a, b, c) -> { a -- x; b -- y; c -- z; x -- y -- z; G(x, y, z) }";
    let grammar = crate::formats::graph_grammar::read("test", text).unwrap();
    let mut drawn = grammar.rules.iter().map(|(head, body)| {
        let drawing = Figure::rule(&grammar, head, body).draw(PANE, 0);
        assert_eq!(drawing.overflow(geometry::point(50, 11)), 0);
        format!("{}\n{drawing}", rule_text(&grammar, head, body))
    });
    insta::assert_snapshot!(drawn.join("\n"));
}

#[test]
fn the_text_reads_back_as_the_graph() {
    use crate::model::Sample;
    for seed in 0..100 {
        let (whole, cut) = random_graph(&mut Rng::with_seed(seed));
        let text = graph_text(&whole, Some(&cut), 26).join("\n");
        assert_eq!(graph(&text.replace('⇥', "\t")).key(), whole.key(), "{text}");
    }
}

#[test]
fn the_widget_stays_inside_any_area() {
    let wide = graph("a [label=猫猫]; a -- b -- c -- a");
    for (width, height, pan) in itertools::iproduct!([0, 1, 6, 40], [0, 1, 9], [-9, 3, 99]) {
        let area = Rect::new(2, 2, width, height);
        let drawing = Figure::graph(&wide, None).draw(area.as_size(), 0);
        let mut buffer = Buffer::empty(Rect::new(0, 0, 50, 15));
        let view = drawing
            .view(|_| Style::new())
            .pan(Offset { x: pan, y: pan });
        view.render(area, &mut buffer);
        let inked = buffer
            .area
            .positions()
            .filter(|&at| buffer[at].symbol() != " ");
        let inked = inked.collect_vec();
        assert!(inked.iter().all(|&at| area.contains(at)));
        assert!((width, height) != (40, 9) || inked.len() == drawing.cells().len());
    }
}
