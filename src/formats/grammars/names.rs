//! Names for nonterminals that a notation accepts, as near to their own as it allows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{Body, Rules};

/// Passes each name through `respell`, and numbers those that then collide.
pub fn respell<B: Body>(rules: &mut Rules<B>, respell: impl Fn(&str) -> String) {
    let wanted: Vec<String> = (rules.nonterminals())
        .map(|head| respell(rules.name(head)))
        .collect();
    let reserved: FxHashSet<&str> = wanted.iter().map(String::as_str).collect();
    let mut made = FxHashSet::default();
    let mut last_numbers: FxHashMap<&str, usize> = FxHashMap::default();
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
