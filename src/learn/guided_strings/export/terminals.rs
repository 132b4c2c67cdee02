//! The rules for names, numbers and classes of characters.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::classes;
use crate::grammar::{Nonterminal, Rules};
use crate::learn::guided_strings::alphabet::{Bounds, class_of};
use crate::strings::{CharClass, Symbol};

/// A class of at most this many characters is listed, as plain NLTK notation requires.
const MOST_LISTED: usize = 72;

type Symbols = Vec<Symbol>;
type Grammar = Rules<Symbols>;

fn text(text: impl AsRef<str>) -> Symbol {
    Symbol::Terminal(text.as_ref().into())
}

/// One character of a class.
pub fn one_of(class: &CharClass) -> Symbol {
    match class.ranges().flatten().exactly_one() {
        Ok(c) => text(String::from(c)),
        Err(_) => Symbol::Class(Arc::new(class.clone())),
    }
}

/// The bodies of a nonterminal for a bounded number.
pub fn number(bounds: Bounds) -> Vec<Symbols> {
    let body = |row: Vec<_>| {
        row.into_iter()
            .map(|digits| one_of(&CharClass::new([digits])))
            .collect()
    };
    bounds.rows().into_iter().map(body).collect()
}

/// The bodies of a nonterminal for one character of a class and then any number of another. No
/// name is spelled like a `reserved` word.
pub fn run(
    head: Nonterminal,
    first: &CharClass,
    rest: &CharClass,
    reserved: &[&str],
    rules: &mut Grammar,
) -> Vec<Symbols> {
    let is_name = |word: &&str| {
        let mut chars = word.chars();
        !rest.contains(' ')
            && chars.next().is_some_and(|c| first.contains(c))
            && chars.all(|c| rest.contains(c))
    };
    let reserved = reserved.iter().copied().filter(is_name).collect_vec();
    if reserved.is_empty() {
        return vec![
            vec![one_of(first)],
            vec![Symbol::Nonterminal(head), one_of(rest)],
        ];
    }
    let tail = rules.declare(format!("{}Rest", rules.name(head)));
    *rules.bodies_mut(tail) = vec![vec![], vec![Symbol::Nonterminal(tail), one_of(rest)]];
    // A name stops short of a reserved word, or goes another way than all of them at some point.
    let prefixes = reserved.iter().flat_map(|&word| {
        let ends = word.char_indices().map(|(at, _)| at).chain([word.len()]);
        ends.map(move |at| &word[..at])
    });
    let mut bodies = Vec::new();
    for prefix in prefixes.collect::<BTreeSet<_>>() {
        let taken = reserved
            .iter()
            .filter_map(|word| word.strip_prefix(prefix)?.chars().next());
        let class = if prefix.is_empty() { first } else { rest };
        let others = one_of(&class.intersection(&class_of(taken).complement()));
        let start = Vec::from_iter((!prefix.is_empty()).then(|| text(prefix)));
        bodies.push([start.clone(), vec![others, Symbol::Nonterminal(tail)]].concat());
        if !prefix.is_empty() && !reserved.contains(&prefix) {
            bodies.push(start);
        }
    }
    bodies
}

/// Replaces each class of letters, digits and a few marks by a nonterminal that lists them.
pub fn list_small_classes(rules: &mut Grammar) {
    let mut listed = FxHashMap::default();
    for head in rules.nonterminals() {
        let mut bodies = std::mem::take(rules.bodies_mut(head));
        for symbol in bodies.iter_mut().flatten() {
            if let Symbol::Class(class) = symbol
                && class.len() <= MOST_LISTED
            {
                *symbol = Symbol::Nonterminal(list(class, &mut listed, rules));
            }
        }
        *rules.bodies_mut(head) = bodies;
    }
}

fn list(
    class: &CharClass,
    listed: &mut FxHashMap<CharClass, Nonterminal>,
    rules: &mut Grammar,
) -> Nonterminal {
    if let Some(&head) = listed.get(class) {
        return head;
    }
    let head = rules.declare(classes::of_class(class));
    listed.insert(class.clone(), head);
    let mut rest = class.clone();
    for group in classes::ALPHANUMERIC.map(|group| CharClass::new([group])) {
        if group != *class && group.intersection(class) == group {
            let inner = list(&group, listed, rules);
            rules.add(head, vec![Symbol::Nonterminal(inner)]);
            rest = rest.intersection(&group.complement());
        }
    }
    for c in rest.ranges().flatten() {
        rules.add(head, vec![text(String::from(c))]);
    }
    head
}
