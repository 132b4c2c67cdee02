use super::*;

pub const CONLLU: &str = "\
# sent_id = s1
1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_
1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_
2\tle\tle\tDET\t_\t_\t3\tdet\t_\t_
3\tcafé\tcafé\tNOUN\t_\t_\t0\troot\t_\t_
3.1\tva\taller\tVERB\t_\t_\t_\t_\t3:x\t_

1\t1 000\t1000\tNUM\t_\t_\t0\troot\t_\t_
";

#[track_caller]
fn strings(name: &str, text: &str) -> Vec<String> {
    texts(&try_read(name, text, &ReadOptions::default()).unwrap())
}

fn column(column: &str) -> ReadOptions {
    ReadOptions {
        column: Some(column.to_owned()),
        ..ReadOptions::default()
    }
}

#[test]
fn lines_are_composed_and_json_is_exact() {
    assert_eq!(strings("f", "e\u{301} \n\n# x"), ["é ", "# x"]);
    assert_eq!(strings("f.jsonl", "\"e\u{301} \"\n\"\""), ["e\u{301} ", ""]);
    assert_fails(
        "f.jsonl",
        "\"a\"\n{}\n\"b",
        "f.jsonl:2: expected one JSON string",
    );
}

#[test]
fn the_empty_string_and_non_members_are_kept() {
    assert_eq!(
        strings("f.abbadingo", "3 2\n1 0\n1 1 0\n0 1 1"),
        ["", "0", "-1"]
    );
    assert_eq!(strings("f.adl", "# c\n+\n- a  b"), ["", "-a b"]);
    assert_eq!(strings("f.adl", "? a\n? b"), ["a", "b"]);
    assert_fails(
        "f.adl",
        "+ a\n? b",
        "f.adl:2: this string is marked as neither",
    );
    assert_fails(
        "f.abd",
        "3 2\n1 1 0",
        "f.abd:1: the header promises 3 strings, but the file has 1",
    );
    assert_fails("f.abd", "1 2\n1 2 0", "f.abd:2: the length is given as 2");
}

#[test]
fn conllu_gives_words_tags_or_any_column() {
    assert_eq!(strings("f.conllu", CONLLU), ["de le café", "1_000"]);
    let tags = try_read("f", CONLLU, &from(SampleFormat::ConlluTags)).unwrap();
    assert_eq!(texts(&tags), ["ADP DET NOUN", "NUM"]);
    let lemmas = try_read("f.conllu", CONLLU, &column("lemma")).unwrap();
    assert_eq!(texts(&lemmas), ["de le café", "1000"]);
    assert_fails(
        "f.conllu",
        &CONLLU.replace("\n\n", "\n"),
        "f.conllu:7: expected the ID 4",
    );
    assert_fails(
        "f.conllu",
        &CONLLU.replace('\t', " "),
        "f.conllu:2: expected 10 fields",
    );
}

#[test]
fn tables_as_spreadsheets_save_them_read_alike() {
    let tables = [
        "id,phrase,score\n1,\"a, b\",0.5\n2,c,1",
        "id;phrase;score\n1;a, b;0,5\n2;c;1",
        "sep=|\nid|phrase|score\n1|a, b|0.5\n2|c|1",
        "id\tphrase\tscore\n1\ta, b\t0.5\n2\tc\t1",
        "Report of May\n\nid,phrase,score\n1,\"a, b\",0.5\n,,\n2,c,1",
        "Report,,\n,,\nnr,phrase,score\n1,\"a, b\",0.5\n2,c,1",
        ",phrase,,\n1,\"a, b\",,\n2, c ,,",
        "1,\"a, b\",0.5\n2,c,1",
        "Report\n\ntext\n\"a, b\"\nc",
        "# exported today\n# by me\ntext\n\"a, b\"\nc",
        "Details,,Values\nid,text,n\n1,\"a, b\",2\n2,c,3",
        "id,text\n1,\"a, b\"\nid,text\n2,c",
    ];
    for table in tables {
        assert_eq!(strings("f.csv", table), ["a, b", "c"], "{table}");
    }
}

#[test]
fn a_column_goes_by_name_or_number() {
    let table = "left,Right\na,b\nc,d\n";
    for wanted in ["right", "2"] {
        assert_eq!(
            texts(&try_read("f.csv", table, &column(wanted)).unwrap()),
            ["b", "d"]
        );
    }
    let all = ReadOptions {
        header: Some(false),
        ..column("1")
    };
    assert_eq!(
        texts(&try_read("f.csv", table, &all).unwrap()),
        ["left", "a", "c"]
    );
    let error = try_read("f.csv", table, &column("3"))
        .unwrap_err()
        .to_string();
    assert!(error.ends_with("1 `left`, 2 `Right`"), "{error}");
    assert_fails("f.csv", table, "f.csv:1: it is not clear which column");
}

#[test]
fn a_guessed_header_is_noted() {
    let samples = try_read("f.csv", "ab\naabb\n", &ReadOptions::default()).unwrap();
    assert!(samples.notes()[0].starts_with("f.csv:1: `ab` is read as a heading"));
    assert_eq!(
        strings("f.tsv", "the cat sleeps\t1\n\"so\" it, is\t2"),
        ["the cat sleeps", "\"so\" it, is"]
    );
}

#[test]
fn no_row_is_lost_in_silence() {
    assert_fails(
        "f.csv",
        "id,text\n1,a\n\n2,\"b\n3,c",
        "f.csv:4: a quote that opens",
    );
    assert_fails(
        "f.csv",
        "id,text\n1,a\n2,b,c\n3,d",
        "f.csv:3: this row has 3 cells",
    );
    assert_fails(
        "f.csv",
        "id,text\n1,a\n2,\n3,d",
        "f.csv:3: the cell in column 2 is empty",
    );
    assert_fails("f.csv", "text\na, b\nc, d", "f.csv:2: this row has 2 cells");
}

#[test]
fn a_markdown_fence_around_a_table_is_passed_over() {
    for table in ["text\nab\ncd", "text,n\nab,1\ncd,2"] {
        let text = format!("\n```csv\n{table}\n```\n");
        let read = try_read("t.csv", &text, &ReadOptions::default()).unwrap();
        assert_eq!(texts(&read), ["ab", "cd"]);
        assert_eq!(read.notes().len(), 1);
        assert!(matches!(read, Samples::Strings(set) if set.member(0).place().line == Some(4)));
    }
}
