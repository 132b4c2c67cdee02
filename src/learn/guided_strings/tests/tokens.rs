//! Finding the tokens of exact text.

use super::*;

#[test]
fn finds_the_tokens_of_json() {
    let outcome = learn(&evidence(&JSON, &[]), None, usize::MAX, is_json);
    let accepts = judge(&outcome.grammar);
    let member = "\t{\"é 猫\\n\\u00Ff\" :[-0.05 ,[{}],\"\"],\r\n\"b\":{\"c\":null}} ";
    assert!(accepts(member));
    for wrong in ["01", "[1,]", "- 1", "\"\\q\"", "\"a\nb\"", "{1:2}", "nul"] {
        assert!(!accepts(wrong), "{wrong}");
    }
    let made = members(&outcome.grammar, 200, Sampling::Random(1));
    assert_eq!(made.iter().find(|text| !is_json(text)), None);
}

#[test]
fn finds_keywords_comments_and_needed_spaces() {
    let target = r"# subgram 1, tokens: text
        S -> W Item W | W Item W ';' S
        Item -> 'let' B W Name W '=' W Digits | 'show' B W Name
        Name -> [a-z] | Name [a-z]
        Digits -> [0-9] | Digits [0-9]
        W -> | W B
        B -> ' ' | [\n] | '#' Text [\n]
        Text -> | Text [ -~]";
    let target = read_strings("target", target, None).unwrap();
    let samples = [
        "show x",
        "let n = 1",
        "let ab=20; show ab",
        "show a; # why not\nshow b;\nshow c",
    ];
    let outcome = learn(&evidence(&samples, &[]), None, usize::MAX, judge(&target));
    assert_same_language(&outcome.grammar, &target);
}

/// Learns a target of exact text from these samples, in at most so many questions.
fn assert_learns_text(target: &str, samples: &[&str], most: usize) -> StringGrammar {
    let target = read_strings("target", target, Some(Tokens::Text)).unwrap();
    let outcome = learn(&evidence(samples, &[]), None, most, judge(&target));
    assert_same_language(&outcome.grammar, &target);
    assert_eq!(outcome.doubt, None);
    outcome.grammar
}

#[test]
fn finds_words_over_part_of_the_alphabet() {
    let moves = "S -> Move | S ' ' Move
        Move -> Square | [KQRBN] Square | [KQRBNa-h] 'x' Square | 'O-O'
        Square -> [a-h] [1-8]";
    let samples = [
        "e4",
        "e4 e5",
        "Nf3 Nc6",
        "Bxc6",
        "exd5",
        "O-O",
        "Qh5 Ke7 Rxa8",
    ];
    assert_learns_text(moves, &samples, 600);
    assert_learns_text("S -> [ACGT] | S [ACGT]", &["ACGT", "GGA", "C"], 300);
}

#[test]
fn a_letter_is_not_hexadecimal_because_one_other_fits() {
    let stages = "S -> N | N [abc] N\n N -> [0-9] | N [0-9]";
    assert_learns_text(stages, &["1", "10a1", "2b2", "3c4"], 400);
}

#[test]
fn finds_the_bounds_of_numbers() {
    let times = "S -> Hour ':' [0-5] [0-9] | S '+' Byte
        Hour -> [01] [0-9] | '2' [0-3]
        Byte -> [0-9] | [1-9] [0-9] | '1' [0-9] [0-9] | '2' [0-4] [0-9] | '25' [0-5]";
    let grammar = assert_learns_text(times, &["09:30", "14:05+7", "21:17+128+60"], 300);
    let rules = &grammar.rules;
    assert!(
        rules
            .nonterminals()
            .any(|head| rules.name(head) == "Number0to255")
    );
}

#[test]
fn finds_reserved_words_though_every_name_in_the_samples_is_one_letter() {
    let is_member = |text: &str| {
        let is_name = |word: &str| {
            !["", "not"].contains(&word) && word.bytes().all(|c| c.is_ascii_lowercase())
        };
        is_name(text.trim_start_matches("not "))
    };
    let outcome = learn(
        &evidence(&["a", "not b", "not not c"], &[]),
        None,
        500,
        is_member,
    );
    let accepts = judge(&outcome.grammar);
    assert!(accepts("not note") && !accepts("not not") && !accepts("not"));
}
