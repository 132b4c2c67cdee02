use super::*;

pub const GRAPHML: &str = r#"<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="k" for="node" attr.name="kind" attr.type="string"><default>é</default></key>
  <key id="w" for="edge" attr.name="weight" attr.type="double"/>
  <graph id="G" edgedefault="undirected">
    <edge source="a" target="b"><data key="w">1.5</data></edge>
    <node id="a"><data key="k">x &amp; y</data></node>
    <node id="b"/>
  </graph>
</graphml>
"#;

pub const TU: [(&str, &str); 4] = [
    ("D_A.txt", "1, 2\n2, 1\n4, 3\n3, 4\n"),
    ("D_graph_indicator.txt", "1\n1\n2\n2\n3\n"),
    ("D_node_labels.txt", "0\n1\n0\n0\n2\n"),
    ("D_edge_labels.txt", "7\n7\n8\n8\n"),
];

/// Checks that the samples are, up to isomorphism, these graphs in DOT.
#[track_caller]
fn assert_same(samples: Result<Samples>, expected: &[&str]) {
    let Samples::Graphs(set) = samples.unwrap() else {
        panic!("strings")
    };
    let expected = expected
        .iter()
        .map(|text| dot::parse_graph("expected", text, false).unwrap());
    let keys = set.members.iter().map(Graph::key);
    assert!(
        keys.eq(expected.map(|graph| graph.key())),
        "{}",
        set.members.iter().join("")
    );
}

#[track_caller]
fn assert_reads(name: &str, text: &str, expected: &[&str]) {
    assert_same(try_read(name, text, &ReadOptions::default()), expected);
}

#[test]
fn dot_follows_graphviz() {
    let cases = [
        ("graph { a -- {b c} -- d }", "a -- b -- d; a -- c -- d"),
        ("graph { a, b -- c }", "a -- c; b -- c"),
        (
            "STRICT Graph { a -- b; b -- a [label=x] }",
            "a -- b [label=x]",
        ),
        (
            "graph { a; node [label=x] { node [label=y] b } c; a }",
            "a; b [label=y]; c [label=x]",
        ),
        (
            "graph { subgraph s { a } subgraph s { b } -- c }",
            "a -- c; b -- c",
        ),
        (
            "graph { \"a\" -- a:p:n; label=t; graph [label=t] }",
            "a -- a",
        ),
        (
            "graph { node [label=\"\\N\"] a [color=red; w=1][x=y] }",
            "a",
        ),
        (
            "graph { a [label=\"x\" + /* */ \"y\\\nz\"] # c\n }",
            "a [label=xyz]",
        ),
        (
            "digraph { edge [label=<<i>e</i>>] -.5 -> 1. }",
            "a -> b [label=\"<i>e</i>\"]",
        ),
    ];
    for (text, expected) in cases {
        assert_reads("f.dot", text, &[expected]);
    }
}

#[test]
fn any_label_survives_being_written_as_dot() {
    for label in ["\\", "\\n", "\\N", "a\"\\\"", "\n\r\t", "\\\\n", "<b>", "#"] {
        let mut graph = Graph::new(true);
        graph.add_vertex(label);
        assert_eq!(
            &**dot::parse_graph("f", &graph.text(), false)
                .unwrap()
                .label(0),
            label
        );
    }
}

#[test]
fn broken_dot_is_named_with_line_and_column() {
    assert_fails(
        "f.gv",
        "graph {\n é -> b }",
        "f.gv:2:4: expected `--` in an undirected graph",
    );
    assert_fails(
        "f.gv",
        "graph { a -- }",
        "f.gv:1:14: expected a vertex, found `}`",
    );
    assert_fails(
        "f.gv",
        "graph { a [label=\"x] }",
        "f.gv:1:18: this quote is never closed",
    );
    assert_fails("f.gv", "graph { a", "f.gv:1:10: expected `}`");
    assert_fails(
        "f.gv",
        "graph {}\ndigraph d {}",
        "f.gv:2: the graph \"d\" is directed",
    );
}

#[test]
fn a_declared_encoding_is_honoured() {
    let options = ReadOptions::default();
    let dot = b"graph { a [label=\"\xe9\"]; charset=latin1 }";
    assert_same(read_bytes("f.dot", dot, &options), &["a [label=é]"]);
    let xml = GRAPHML.replace("?>", " encoding='ISO-8859-1'?>");
    let xml = xml.chars().map(|c| c as u8).collect_vec();
    assert_same(
        read_bytes("f.graphml", &xml, &options),
        &["a [label=\"x & y\"]; b [label=é]; a -- b"],
    );
}

#[test]
fn nesting_is_read_to_its_limit_and_refused_past_it() {
    let nested = |depth: usize| {
        let vertices = (0..depth).map(|at| format!(":r (v{at} / c ")).join("");
        [
            (
                "f.dot",
                format!("graph {{ {} a {} }}", "{".repeat(depth), "}".repeat(depth)),
            ),
            (
                "f.smi",
                format!("C{}{}", "(C".repeat(depth), ")C".repeat(depth)),
            ),
            (
                "f.amr",
                format!("(top / c {vertices}{})", ")".repeat(depth)),
            ),
        ]
    };
    for ((name, deep), (_, deeper)) in nested(1_000).into_iter().zip(nested(100_000)) {
        try_read(name, &deep, &ReadOptions::default()).unwrap();
        let error = try_read(name, &deeper, &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains("limit of 1000"), "{error}");
    }
    let xml = format!(
        "<graphml><graph>{}{}</graph></graphml>",
        "<a>".repeat(50_000),
        "</a>".repeat(50_000)
    );
    try_read("f.graphml", &xml, &ReadOptions::default()).unwrap();
}

#[test]
fn smiles_keeps_elements_and_bonds() {
    let cases = [
        ("C", "a"),
        ("[13CH3:1][H]", "a"),
        ("C/C=C\\C", "a -- b; b -- c [label=\"=\"]; c -- d"),
        (
            "C(Cl)#N",
            "a -- b; a -- c [label=\"#\"]; b [label=Cl]; c [label=N]",
        ),
        (
            "C=1CC1.[Fe++]",
            "a -- b -- c; c -- a [label=\"=\"]; d [label=Fe]",
        ),
        ("C%12.[C@@H]%12", "a -- b"),
        ("Sc", "a -- b; a [label=S]"),
        (
            "c1cc1c1c[nH]1",
            "a -- d; edge [label=\":\"] a -- b -- c -- a; d -- e -- f -- d; f [label=N]",
        ),
    ];
    for (smiles, expected) in cases {
        assert_reads("f.smi", smiles, &[&format!("node [label=C] {expected}")]);
    }
    for smiles in [
        "C11", "C1C1", "C1CC", "C(C", "C)", "C()", "C=", "=C", "C==C", "C..C", "[Xx]", "[C",
        "C=1CC#1", "C%1", "Na", "(C)",
    ] {
        assert_fails(
            "f.smi",
            &format!("C\n{smiles}"),
            &format!("f.smi:2: `{smiles}` is not SMILES"),
        );
    }
}

#[test]
fn molecules_keep_their_names() {
    let files = [
        ("f.smi", "SMILES Name\nC marsh gas\nO"),
        ("f.csv", "Name,smiles,x\nmarsh gas,C,a\n,O,b"),
    ];
    for (name, text) in files {
        let Ok(Samples::Graphs(set)) = try_read(name, text, &ReadOptions::default()) else {
            panic!()
        };
        assert_eq!(
            set.records().filter_map(|it| it.name).collect_vec(),
            ["marsh gas", "O"]
        );
    }
    let table = try_read(
        "f.csv",
        "who,what\nwater,O\nmethane,C",
        &from(SampleFormat::Smiles),
    );
    assert_same(table, &["a [label=O]", "a [label=C]"]);
}

#[test]
fn graph6_and_its_kin_give_the_examples_of_their_specification() {
    let shapes = ["a -- b -- c -- a", "a -- b -- c -- d -- a"];
    for end in ["\n", "\r\n"] {
        assert_reads("f.g6", &format!(">>graph6<<Bw{end}Cl"), &shapes);
        assert_fails(
            "f.g6",
            &format!(">>graph6<<Bw{end}Cl{end}C"),
            "f.g6:3: the line has 0",
        );
    }
    assert_reads("f.g6", "DQc", &["0 -- 2; 0 -- 4; 1 -- 3; 3 -- 4"]);
    assert_reads(
        "f.s6",
        ">>sparse6<<:Fa@x^",
        &["0 -- 1 -- 2 -- 0; 3; 4; 5 -- 6"],
    );
    assert_reads("f.d6", "&DI?AO?", &["0 -> 2; 0 -> 4; 3 -> 1; 3 -> 4"]);
    assert_fails(
        "f.s6",
        ":~~~~~~~~",
        "f.s6:1: 68719476735 vertices are past the limit",
    );
}

#[test]
fn graphml_takes_one_attribute_as_the_label() {
    let weighted = ReadOptions {
        column: Some("weight".to_owned()),
        ..ReadOptions::default()
    };
    let expected = "a [label=\"x & y\"]; b [label=é]; a -- b [label=1.5]";
    assert_same(try_read("f.graphml", GRAPHML, &weighted), &[expected]);
    let damaged = [
        (
            "<node id=\"b\"/>",
            "<hyperedge/>",
            "f.graphml:8: a hyperedge",
        ),
        (
            "id=\"b\"",
            "id=\"c\"",
            "f.graphml:6: no vertex has the id `b`",
        ),
        ("id=\"b\"", "id=\"a\"", "f.graphml:8: a second vertex"),
        (
            "</graph>",
            "<edge source='a' target='a' directed='true'/></graph>",
            "f.graphml:9: this graph mixes",
        ),
        ("</graph>", "", "f.graphml:10:1: this is not XML"),
    ];
    for (old, new, expected) in damaged {
        assert_fails("f.graphml", &GRAPHML.replace(old, new), expected);
    }
}

#[test]
fn an_edge_list_is_one_graph() {
    assert_reads(
        "f.edges",
        "# c\n% c\n1 2 {}\n\n2 3 x\n4",
        &["a -- b; b -- c [label=x]; d"],
    );
    assert_reads("f.arcs", "From;To\nNew York;Rome", &["a -> b"]);
    assert_fails("f.el", "a,\"b\nc\"", "f.el:1: a quote is not closed");
    assert_fails("f.el", "1 2\n1 2 3 4", "f.el:2: expected two vertices");
}

#[test]
fn quotes_and_dictionaries_in_an_edge_list_hold_together() {
    for text in [
        "\"Rome, NY\",b\nb,c,x",
        "\"Rome, NY\" b\nb c x",
        "5\" b\nb c x",
        "a\tb\t{}\nb\tc\t{'weight': 1, 'label': 'x'}",
        "a,{b},{}\n{b},c,{'label': 'x'}",
        "% made up\nfrom to label\na b\nb c x",
    ] {
        assert_reads("f.edges", text, &["a -- b; b -- c [label=x]"]);
    }
}

#[test]
fn a_graph_past_the_limit_is_refused_in_any_format() {
    let vertices = (0..=source::MAX_GRAPH).join(" ");
    let expected = "f.dot:2: past the limit of 1000000 vertices or edges";
    assert_fails("f.dot", &format!("\ngraph {{ {vertices} }}"), expected);
}

#[test]
fn a_tu_label_may_start_like_a_comment() {
    let folder = tempfile::tempdir().unwrap();
    let labels = ("D_edge_labels.txt", "#\n#\n # x\n# x\n");
    for (name, text) in [TU[0], TU[1], labels] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let expected = ["a -- b [label=\"#\"]", "a -- b [label=\"# x\"]", "a"];
    assert_same(read_path(folder.path()), &expected);
}

#[test]
fn a_tu_folder_is_found_by_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    let read = || read_path(folder.path());
    TU.into_iter().for_each(|(name, text)| write(name, text));
    let expected = [
        "a [label=0]; b [label=1]; a -- b [label=7]",
        "node [label=0] a -- b [label=8]",
        "a [label=2]",
    ];
    assert_same(read(), &expected);
    write("D_edge_labels.txt", "7\n7\n8\n9\n");
    assert!(texts(&read().unwrap())[0].starts_with("digraph"));
    write("D_node_labels.txt", "0\n");
    assert!(
        read()
            .unwrap_err()
            .to_string()
            .ends_with("it has 1 label for 5 vertices")
    );
    write("D_A.txt", "1, 2\n2, 3\n");
    assert!(
        read()
            .unwrap_err()
            .to_string()
            .contains("D_A.txt:2: expected two vertices")
    );
}

#[test]
fn conllu_gives_trees() {
    let trees = |text: &str| try_read("f", text, &from(SampleFormat::ConlluTrees));
    let first =
        "a [label=ADP]; d [label=DET]; n [label=NOUN]; n -> a [label=case]; n -> d [label=det]";
    assert_same(
        trees(strings::CONLLU),
        &[first, "digraph { a [label=NUM] }"],
    );
    for (head, cause) in [
        ("9", "is no word"),
        ("1", "closes a cycle"),
        ("0", "makes a second root"),
    ] {
        let error =
            trees(&strings::CONLLU.replace("3\tcase", &format!("{head}\tcase"))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn penman_has_inverses_constants_and_shared_variables() {
    let text = "(w / want~e.1 :ARG1 g :ARG0-of (g / go :n \"a (b)\" :polarity -) :consist-of w)";
    let expected = "w [label=want]; g [label=go]; n [label=\"a (b)\"]; p [label=\"-\"]
        w -> g [label=ARG1]; g -> w [label=ARG0]; g -> n [label=n]; g -> p [label=polarity]
        w -> w [label=\"consist-of\"]";
    assert_reads("f.amr", text, &[expected]);

    let broken = "(a / x\n  :r (b / y)\n\n(c / z)\n\n(d / x :r)\n\n(e / y)\n(f / z";
    let samples = read_str(
        "f.amr",
        broken,
        &ReadOptions::default(),
        &Control::default(),
    )
    .unwrap();
    let lines = samples.unreadable().iter().filter_map(|it| it.place.line);
    assert_eq!((samples.len(), lines.collect_vec()), (2, vec![4, 6, 9]));
}

#[test]
fn the_header_of_an_edge_list_says_where_its_columns_are() {
    let read = |text: &str| texts(&try_read("g.arcs", text, &ReadOptions::default()).unwrap());
    let plain = read("a b x\nb c y\n");
    for text in [
        "source,target,kind\na,b,x\nb,c,y\n",
        "Label,Target,Id,Source\nx,b,1,a\ny,c,2,b\n",
        "sep=;\nMay 2020;;\nfrom;to;label\na;b;x\nb;c;y\n",
        "```\na b x\nb c y\n```",
    ] {
        assert_eq!(read(text), plain, "{text}");
    }
    assert_eq!(read("a b\nfrom to\n"), read("a b\nc d\n"));
}
