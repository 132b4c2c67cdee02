//! Names for nonterminals that a notation accepts, as near to their own as it allows.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::grammar::{Body, Rules};

/// Passes each name through `respell`, and numbers those that then collide or are `taken`.
pub fn respell<B: Body>(rules: &mut Rules<B>, taken: &[&str], respell: impl Fn(&str) -> String) {
    let wanted: Vec<String> = (rules.nonterminals())
        .map(|head| respell(rules.name(head)))
        .collect();
    let reserved: FxHashSet<&str> = wanted.iter().map(String::as_str).collect();
    let mut made = FxHashSet::default();
    let mut last_numbers: FxHashMap<&str, usize> = taken.iter().map(|&name| (name, 1)).collect();
    for (head, stem) in rules.nonterminals().zip(&wanted) {
        let number = last_numbers.entry(stem).or_insert(0);
        *number += 1;
        let mut name = stem.clone();
        if *number > 1 {
            name = format!("{stem}{number}");
            while reserved.contains(&*name) || !made.insert(name.clone()) {
                *number += 1;
                name = format!("{stem}{number}");
            }
        }
        rules.rename(head, name);
    }
}

/// `TheCat` as `the_cat`, in ASCII letters, digits and `filler`.
pub fn lower_case(name: &str, filler: char) -> String {
    let mut spaced = String::new();
    for c in name.nfd().filter(|&c| !is_combining_mark(c)) {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(filler);
        }
        spaced.push(c);
    }
    let (allowed, letter) = (|c: char| c.is_ascii_alphanumeric(), char::is_alphabetic);
    restrict(&spaced.to_lowercase(), allowed, filler, letter, 'n')
}

/// The name with `filler` for each character that is not allowed, and `initial` before it if it
/// does not start well.
pub fn restrict(
    name: &str,
    allowed: impl Fn(char) -> bool,
    filler: char,
    starts_well: impl Fn(char) -> bool,
    initial: char,
) -> String {
    let mut name: String = name
        .chars()
        .map(|c| if allowed(c) { c } else { filler })
        .collect();
    if !name.starts_with(starts_well) {
        name.insert(0, initial);
    }
    name
}
