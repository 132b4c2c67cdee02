//! What holds for every reader. The files beside this one test each against its specification.

mod fuzz;
mod graphs;
mod strings;

use std::fs;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::graphs::Graph;
use crate::model::Sample;

/// A small, valid file of each format that has one.
const FILES: [(SampleFormat, &str); 16] = [
    (SampleFormat::Lines, "café au lait\n# no comment\n"),
    (SampleFormat::Jsonl, "\"\"\n\"a\\nb\"\n"),
    (
        SampleFormat::Csv,
        "id,text,n\n1,\"é, \"\"b\"\"\",2.5\n2,c d,3\n",
    ),
    (
        SampleFormat::Tsv,
        "name\tSMILES\néthanol\tCCO\nsalt\t[Na+].[Cl-]\n",
    ),
    (SampleFormat::Conllu, strings::CONLLU),
    (SampleFormat::ConlluTags, strings::CONLLU),
    (SampleFormat::Abbadingo, "3 2\n1 0\n1 1 0\n0 1 1\n"),
    (SampleFormat::Stamina, "# made up\n+\n+ é b\n- b\n"),
    (
        SampleFormat::Dot,
        "strict digraph g {\n  node [label=\"é\"]\n  a:n -> {b c} [label=<<b>x</b>>] /* c */\n  subgraph s { -1.5 }\n}\n",
    ),
    (
        SampleFormat::Smiles,
        "CC(=O)[O-] acétate\nc1ccccc1C%10CC%10\n",
    ),
    (SampleFormat::Graph6, ">>graph6<<Bw\nCl\n:Fa@x^\n"),
    (SampleFormat::Graphml, graphs::GRAPHML),
    (SampleFormat::Edges, "a b é\nb c {'label': 'x'}\nd\n"),
    (SampleFormat::Arcs, "source,target\n1,2\n2,1\n"),
    (SampleFormat::ConlluTrees, strings::CONLLU),
    (
        SampleFormat::Penman,
        "# ::id 1\n(w / want-01~e.2\n  :ARG0 (b / boy :name \"René\")\n  :ARG1-of (g / go :ARG0 b))\n\n(a / b)\n",
    ),
];

fn from(format: SampleFormat) -> ReadOptions {
    ReadOptions {
        from: Some(format),
        ..ReadOptions::default()
    }
}

fn try_read(name: &str, text: &str, options: &ReadOptions) -> Result<Samples> {
    let samples = read_str(name, text, options, &Control::default())?;
    samples.require_readable().map(|()| samples)
}

fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Samples> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    read(&[folder.path().join(name)], options, &Control::default())
}

fn read_path(path: &Path) -> Result<Samples> {
    read(&[path], &ReadOptions::default(), &Control::default())
}

/// Each record's text, with `-` before a non-member's.
fn texts(samples: &Samples) -> Vec<String> {
    fn of<S: Sample>(set: &SampleSet<S>) -> Vec<String> {
        let sign = |member| if member { "" } else { "-" };
        let records = set.records();
        records
            .map(|it| format!("{}{}", sign(it.member), it.sample.text()))
            .collect()
    }
    match samples {
        Samples::Strings(set) => of(set),
        Samples::Graphs(set) => of(set),
    }
}

#[track_caller]
fn assert_fails(name: &str, text: &str, expected: &str) {
    let error = try_read(name, text, &ReadOptions::default())
        .unwrap_err()
        .to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn files_as_people_save_them_read_alike() {
    for (format, text) in FILES {
        let clean = try_read("clean", text, &from(format)).unwrap();
        let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let variants: [Vec<u8>; 8] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n{text}\n \n").into(),
            text.nfd().collect::<String>().into(),
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for (number, bytes) in variants.iter().enumerate() {
            let saved = read_bytes("saved", bytes, &from(format)).unwrap();
            assert_eq!(texts(&saved), texts(&clean), "{format}, variant {number}");
            assert_eq!(saved.unreadable(), []);
        }
    }
}

#[test]
fn formats_go_by_name_and_by_extension_in_any_case() {
    for &format in SampleFormat::ALL {
        assert_eq!(format.name().to_uppercase().parse(), Ok(format));
    }
    assert_eq!("sparse6".parse(), Ok(SampleFormat::Graph6));
    assert_eq!(
        SampleFormat::guess(Path::new("A.Smi")),
        Some(SampleFormat::Smiles)
    );
    assert_eq!(SampleFormat::guess(Path::new("a.txt")), None);
}

#[test]
fn what_is_not_text_is_named_with_its_line() {
    let fault = |bytes: &[u8]| {
        read_bytes("f", bytes, &ReadOptions::default())
            .unwrap_err()
            .to_string()
    };
    assert!(fault(b"a\rb\r\0").contains("f:3: a NUL byte"));
    assert!(fault(b"a\ncaf\xe9").contains("f:2: this is not UTF-8"));
    assert!(fault(b" \n\n").contains("f: it is empty"));
    let latin = ReadOptions {
        encoding: "latin-1".parse().ok(),
        ..ReadOptions::default()
    };
    assert_eq!(
        texts(&read_bytes("f", b"caf\xe9", &latin).unwrap()),
        ["café"]
    );
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(text::MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(
        text::read_text(file.path(), None),
        Err(Error::Limit(_))
    ));
}

#[test]
fn a_folder_gives_exact_strings_and_one_kind() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let read = || read_path(folder.path());
    write("b.csv", " e\u{301}\r\n");
    write("a", "");
    write(".hidden", "x");
    let samples = read().unwrap();
    assert_eq!(texts(&samples), ["", " e\u{301}\r\n"]);
    assert!(
        samples
            .notes()
            .iter()
            .exactly_one()
            .unwrap()
            .contains(".hidden")
    );
    write("c.GV", "\ngraph { a }");
    let error = read().unwrap_err().to_string();
    assert!(
        error.contains("c.GV:2: this is a graph, but the sample at"),
        "{error}"
    );
}

#[test]
fn records_of_several_files_keep_their_order_and_places() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("a.adl", "- x\n+ y\n"), ("b.adl", "+ z\n\n- w\n+ v\n")].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let samples = read(&paths, &ReadOptions::default(), &Control::default()).unwrap();
    assert_eq!(texts(&samples), ["-x", "y", "z", "-w", "v"]);
    let Samples::Strings(set) = samples else {
        panic!()
    };
    assert_eq!(
        set.negative(1).place(),
        Place::line(file_name(&paths[1]), 3)
    );
}

#[test]
fn reading_stops_when_cancelled() {
    let control = Control::default();
    control.cancel();
    for (format, text) in FILES {
        let result = read_str("f", text, &from(format), &control);
        assert!(matches!(result, Err(Error::Interrupted)), "{format}");
    }
}
