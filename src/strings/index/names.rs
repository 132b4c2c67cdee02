//! Naming a nonterminal after a substring: `The`, `Cat`, `TheCat`, and `TheCat_41` for a long one.
//!
//! Each token has a stem of its own, with a capital first and nowhere else. A row of stems can
//! therefore be read in one way only, and no two substrings have one name.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Graph;
use super::text::{Text, Token};
use crate::model::Piece;
use crate::strings::spelling::starts_name;

/// The name of the component that holds the samples.
pub const START: &str = "S";
/// The name of the start that is added for an empty sample.
pub const OUTER_START: &str = "Start";

/// A stem keeps this many characters of its token.
const STEM_LENGTH: usize = 12;
/// A name spells out its tokens if they are no more than this many...
const SPELLED_TOKENS: usize = 3;
/// ...or if it then has no more than this many bytes.
const SPELLED_LENGTH: usize = 12;

const MARKS: &str = "\0nul \ttab \nnewline \rreturn !bang \"quote #hash $dollar %percent &amp \
    'tick (open )close *star +plus ,comma -minus .dot /slash :colon ;semi <less =equal >greater \
    ?query @at [lbracket \\backslash ]rbracket ^caret _under `grave {lbrace |bar }rbrace ~tilde \
    0zero 1one 2two 3three 4four 5five 6six 7seven 8eight 9nine";

/// The stem of each token. It depends on earlier tokens alone, so more samples never change it.
pub struct Names(IndexSet<String, FxBuildHasher>);

impl Names {
    pub fn new(text: &Text) -> Self {
        let mut stems = IndexSet::default();
        let mut clashes = FxHashMap::<String, usize>::default();
        for token in 0..text.debuts().len() as Token {
            let wanted = stem(text.spelling(token));
            let mut stem = wanted.clone();
            while stem == START || stem == OUTER_START || stems.contains(&stem) {
                let number = clashes.entry(wanted.clone()).or_insert(1);
                *number += 1;
                stem = format!("{wanted}{number}");
            }
            stems.insert(stem);
        }
        Self(stems)
    }

    pub fn name(&self, graph: &Graph, piece: Piece) -> String {
        let span = graph.substrings.span(piece);
        if Some(span) == graph.text.originals().next() {
            return START.into();
        }
        let tokens = graph.text.slice(span).iter();
        let stems = tokens.map(|&token| self.0[token as usize].as_str());
        let spelled = stems.clone().take(SPELLED_LENGTH + 1).map(str::len);
        let mut name = String::with_capacity(2 * STEM_LENGTH);
        if stems.len() <= SPELLED_TOKENS || spelled.sum::<usize>() <= SPELLED_LENGTH {
            name.extend(stems);
            return name;
        }
        name.extend(stems.take(2));
        let _ = write!(name, "_{}", piece.0);
        name
    }

    pub fn piece(&self, graph: &Graph, name: &str) -> Option<Piece> {
        let piece = if name == START {
            graph.substrings.piece(graph.start()?)
        } else if let Some((_, number)) = name.split_once('_') {
            Piece(number.parse().ok()?)
        } else {
            let mut tokens = Vec::new();
            let mut rest = name;
            while let Some(at) = rest.rfind(char::is_uppercase) {
                tokens.push(self.0.get_index_of(&rest[at..])? as Token);
                rest = &rest[..at];
            }
            tokens.reverse();
            graph.find(&tokens)?
        };
        (piece.0 < graph.piece_count() && self.name(graph, piece) == name).then_some(piece)
    }
}

/// A capital, then lower-case letters and digits.
fn stem(token: &str) -> String {
    let lower = token.chars().flat_map(char::to_lowercase);
    let mut word: String = lower.filter(|&c| is_letter(c)).take(STEM_LENGTH).collect();
    if word.is_empty() || token.len() == 1 && !token.starts_with(char::is_alphabetic) {
        word = token.chars().take(2).map(mark_name).collect();
    }
    let mut letters = word.chars();
    let first = letters.next().unwrap_or_default();
    match first.to_uppercase().next().filter(|c| c.is_uppercase()) {
        Some(capital) => format!("{capital}{}", letters.as_str()),
        None if first.is_numeric() => format!("N{word}"),
        None => format!("W{word}"),
    }
}

/// Whether a stem may hold this after its capital.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !c.is_uppercase() && starts_name(c)
}

fn mark_name(mark: char) -> String {
    match MARKS.split(' ').find_map(|entry| entry.strip_prefix(mark)) {
        Some(name) => name.into(),
        None if mark == ' ' => "space".into(),
        None => format!("u{:x}", u32::from(mark)),
    }
}
