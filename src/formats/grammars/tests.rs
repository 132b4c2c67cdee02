use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::{AnyGrammar, Format, Notation, read, read_strings, trees};
use crate::formats::fuzz;
use crate::grammar::{Analysis, Language, Nonterminal, Parser, Rules};
use crate::model::{Control, Error};
use crate::strings::tests::{brute_force, random_grammar};
use crate::strings::{CharClass, StringGrammar, Symbol, Tokens};

fn grammar(text: &str) -> StringGrammar {
    read_strings("g", text, None).unwrap()
}

fn error(text: &str) -> String {
    read("g", text, None).unwrap_err().to_string()
}

fn export(text: &str, format: Format) -> String {
    grammar(text)
        .export(format)
        .unwrap_or_else(|error| error.to_string())
}

fn one_rule(body: Vec<Symbol>, tokens: Tokens) -> StringGrammar {
    let mut rules = Rules::default();
    let start = rules.declare("S");
    rules.add(start, body);
    StringGrammar { rules, tokens }
}

#[test]
fn all_of_nltks_notation_is_read() {
    let text = "# A comment \\\n  A ->'x'|\"it's\"B/C^<1>\\\n  | \n\n% start T\nT -> A 'a\\' '#' 'b \\\n c'\nA -> T";
    let expected = "# subgram 1, tokens: words\nT -> A 'a\\' '#' 'b c'\n\
                    A -> 'x' | \"it's\" B/C^<1> | | T\nB/C^<1> -> B/C^<1>\n";
    assert_eq!(export(text, Format::Text), expected);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = "# subgram 1, tokens: text\nS -> 'ab' \\\n | S S\n";
    for other in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
    ] {
        assert_eq!(
            read("g", &other, None).unwrap(),
            AnyGrammar::Strings(grammar(text))
        );
    }
}

#[test]
fn tokens_come_from_the_option_then_the_header_then_the_terminals() {
    assert_eq!(grammar("S -> 'a' 'e\u{301}\u{302}'").tokens, Tokens::Chars);
    assert_eq!(grammar("S -> 'a' 'bc'").tokens, Tokens::Words);
    let text = "# subgram 1, tokens: lexical\nS -> 'a'";
    assert_eq!(grammar(text).tokens, Tokens::Lexical);
    assert_eq!(
        read_strings("g", text, Some(Tokens::Text)).unwrap().tokens,
        Tokens::Text
    );
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, expected) in [
        ("", "g:1: there is no rule"),
        ("S -> 'a'\nT 'b'", "g:2:3: expected `->`, found '\\''"),
        ("S->'a'", "g:1:2: put a space before `->`"),
        ("S -> 'é' 'b", "g:1:10: this quote is not closed"),
        (
            "S -> 'a' \\\n  | 'b'*",
            "g:2:8: expected a name, a terminal in quotes or `|`, found '*'",
        ),
        ("S -> 'a'\n  | 'b'", "g:2:3: a line cannot start with `|`"),
        (
            "S -> 'a' # one",
            "g:1:10: a comment needs a line of its own",
        ),
        ("S -> 'a' [0.5]", "g:1:10: rules have no probabilities"),
        ("S -> [z-a]", "g:1:7: the range from 'z' to 'a' is empty"),
        ("S -> [a", "g:1:6: this bracket is not closed"),
        ("S -> $'\\u{d800}'", "g:1:8: unknown escape"),
        ("S -> a S | c", "g:1:6: a has no rule"),
        ("%begin S", "g:1:1: the only directive"),
        (
            "# subgram 2, shape: new\nS ::= a",
            "g:1: the file is in format version 2",
        ),
        (
            "# subgram 2\nS -> { a -- b }",
            "g:1: the file is in format version 2",
        ),
        (
            "\n# subgram 1, tokens: bytes\nS -> 'a'",
            "g:2: unknown tokens \"bytes\"",
        ),
    ] {
        assert!(
            error(text).starts_with(expected),
            "{text:?}: {}",
            error(text)
        );
    }
}

#[test]
fn any_terminal_and_class_is_read_as_it_was_written() {
    let chars = "a05.'\"\\[]^-$#| \t\n\r\0\x1b\u{301}é\u{d7ff}\u{e000}\u{2028}\u{10ffff}"
        .chars()
        .collect_vec();
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let count = rng.usize(..4);
        let mut pick = || chars[rng.usize(..chars.len())];
        let text: String = (0..count).map(|_| pick()).collect();
        let class = CharClass::new((0..count).map(|_| pick()..=pick()));
        let body = vec![
            Symbol::Terminal(text.into()),
            Symbol::Class(Arc::new(class)),
        ];
        let written = one_rule(body, Tokens::Text);
        let text = written.export(Format::Text).unwrap();
        assert!(!text.contains(['\x1b', '\r', '\0']));
        assert_eq!(grammar(&text), written, "{text}");
    }
}

#[test]
fn random_grammars_keep_their_language_in_a_file() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let mut written = random_grammar(&mut rng);
        written.rules.prune();
        for head in written.rules.nonterminals() {
            written
                .rules
                .rename(head, ["N", "N2", "a b", "-", ""][rng.usize(..5)]);
        }
        for format in [Format::Text, Format::Raw, Format::Nltk] {
            let again = grammar(&written.export(format).unwrap());
            assert_eq!(brute_force(&again, 4, 1), brute_force(&written, 4, 1));
        }
    }
}

#[test]
fn long_lists_are_wrapped() {
    let text = format!(
        "Word -> {}",
        (0..500).map(|n| format!("'w{n}'")).join(" | ")
    );
    let wrapped = export(&text, Format::Text);
    assert!(wrapped.lines().all(|line| line.len() <= 100));
    assert_eq!(grammar(&wrapped), grammar(&text));
    assert_eq!(export(&text, Format::Raw).lines().count(), 501);
}

#[test]
fn graph_grammars_are_told_apart_and_read_again() {
    let long = (0..30)
        .map(|n| format!("{{ a -- b [label=\"x {n}\"] }}"))
        .join(" | ");
    let text = format!("S ->\n {{ a -- b; P(a, b) }}\nP(a, b) -> {long} | {{ a -- m; P(m, b) }}");
    let AnyGrammar::Graphs(mut graphs) = read("g", &text, None).unwrap() else {
        panic!("read as strings");
    };
    for format in [Format::Text, Format::Raw] {
        let again = read("g", &graphs.export(format).unwrap(), None).unwrap();
        assert_eq!(again, AnyGrammar::Graphs(graphs.clone()));
    }
    let refusal = graphs.export(Format::Lark).unwrap_err().to_string();
    assert!(refusal.ends_with("choose from text, raw, latex, json, dot"));
    graphs.rules = Rules::default();
    assert_eq!(
        graphs.export(Format::Text).unwrap(),
        "# subgram 1\nS -> { S() }\n"
    );
}

#[test]
fn what_a_notation_cannot_express_is_named() {
    let words = "S -> \"it's\" '\"x\"' '->' '#' '|'";
    assert!(export(words, Format::Nltk).ends_with(&format!("{words}\n")));
    for (text, format, expected) in [
        (
            r#"S -> $'it\'s"x"'"#,
            Format::Nltk,
            r#"nltk cannot express the terminal $'it\'s"x"'"#,
        ),
        (
            r"S -> $'\n'",
            Format::Nltk,
            r"nltk cannot express the terminal $'\n'",
        ),
        (
            r"S -> $'\u{0}'",
            Format::Gbnf,
            r"gbnf cannot express the terminal $'\u{0}'",
        ),
        (
            "S -> S",
            Format::Lark,
            "lark cannot express a grammar that derives nothing",
        ),
    ] {
        assert!(
            export(text, format).starts_with(expected),
            "{}",
            export(text, format)
        );
    }
}

#[test]
fn a_class_too_large_to_list_is_narrowed_with_a_caveat() {
    let quoted = grammar("# subgram 1, tokens: text\nS -> '\"' [^\"] [a-z] '\"'");
    let nltk = grammar(&quoted.export(Format::Nltk).unwrap()).parser();
    let accepts = |text: &str| nltk.accepts(&text.into(), &Control::default()).unwrap();
    let texts = ["\"éz\"", "\"'a\"", "\"\"a\"", "\"猫a\"", "\"\na\""];
    assert_eq!(texts.map(accepts), [true, true, false, false, false]);
    assert!(
        quoted
            .export(Format::Fuzzingbook)
            .unwrap()
            .contains("\"é\"")
    );
    for (format, kept) in [(Format::Nltk, 254), (Format::Fuzzingbook, 256)] {
        let caveat = quoted.caveats(format).into_iter().exactly_one().unwrap();
        assert!(caveat.contains(&format!("{kept} of the 1,112,063 characters in [^\"]")));
    }
    assert!(quoted.caveats(Format::Lark).is_empty());
}

#[test]
fn nltk_gets_the_rules_that_hold_no_line_break() {
    let spaced = grammar(r"S -> 'a' | ' ' S | $'\n' S");
    assert!(
        spaced
            .export(Format::Nltk)
            .unwrap()
            .ends_with("S -> 'a' | ' ' S\n")
    );
    assert_eq!(spaced.caveats(Format::Nltk).len(), 1);
    assert!(grammar("S -> 'a'").caveats(Format::Nltk).is_empty());
}

#[test]
fn exports_spell_out_the_spaces_between_words() {
    let text = "S -> S 'and' Pet | Pet\nPet -> Size 'cat'\nSize -> 'big' |";
    let gbnf = "root ::= s\ns ::= pet s-rest\npet ::= size \" \" \"cat\" | \"cat\"\nsize ::= \"big\"\n\
                s-rest ::= \" \" \"and\" \" \" pet s-rest | \"\"\n";
    assert_eq!(export(text, Format::Gbnf), gbnf);
    assert!(export(text, Format::Lark).contains("pet: size _SPACE \"cat\" | \"cat\"\n"));
    assert!(export(text, Format::Ebnf).contains("Pet ::= Size ' ' 'cat' | 'cat'\n"));
    assert!(export(text, Format::Fuzzingbook).contains(r#""<Pet>": ["<Size> cat", "cat"]"#));
}

#[test]
fn a_derivation_is_outlined_and_drawn() {
    let pairs = grammar("S -> 'a' S B | 'c'\nB -> '&'");
    let analysis = pairs
        .parser()
        .analyse(&"ac&".to_owned(), 0, &Control::default());
    let Ok(Analysis::Derived { derivation, .. }) = analysis else {
        panic!("rejected");
    };
    assert_eq!(derivation.0[0].head, Nonterminal::START);
    assert_eq!(
        trees::outline(&pairs, &derivation),
        "S -> 'a' S B\n  S -> 'c'\n  B -> '&'\n"
    );
    let dot = trees::dot(&pairs, &derivation);
    assert!(
        dot.contains("4 [label=\"B\"];\n  0 -> 4;\n  5 [label=\"&amp;\", shape=box];\n  4 -> 5;")
    );
}

#[test]
fn damaged_files_are_read_or_refused() {
    let text =
        "# subgram 1, tokens: text\n%start S\nS -> 'é' S \"b\" \\\n | $'\\u{1b}\\'' [^a-z\\]] |\n";
    fuzz::run("string grammar", 5000, |rng| {
        match read("g", &fuzz::damage(text, text, rng), None) {
            Ok(AnyGrammar::Strings(read)) => {
                let text = read.export(Format::Text).unwrap();
                assert_eq!(grammar(&text).export(Format::Text).unwrap(), text);
                let format = StringGrammar::FORMATS[rng.usize(..StringGrammar::FORMATS.len())];
                assert!(matches!(
                    read.export(format),
                    Ok(_) | Err(Error::Settings(_))
                ));
            }
            Ok(AnyGrammar::Graphs(_)) => {}
            Err(error) => assert!(error.to_string().starts_with("g:")),
        }
    });
}
