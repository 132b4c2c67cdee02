//! The rules for token classes and for white space.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names;
use crate::grammar::{Nonterminal, Rules};
use crate::learn::guided_strings::lexicon::{
    Comment, DIGITS, Gap, LOWER, Lexicon, Quoted, Run, Shape, UPPER, class_of,
};
use crate::learn::guided_strings::rules::Part;
use crate::strings::{CharClass, Symbol};

/// A class of at most this many characters is listed, as plain NLTK notation requires.
const MOST_LISTED: usize = 72;

type Symbols = Vec<Symbol>;
type Grammar = Rules<Symbols>;

/// Writes each token class and kind of white space once.
pub struct Terminals<'a> {
    lexicon: &'a Lexicon,
    reserved: &'a [&'a str],
    tokens: FxHashMap<Part, Symbol>,
    /// White space that may be missing, and white space that may not.
    gaps: Option<[Symbol; 2]>,
}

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

/// Declares a nonterminal whose bodies may use it.
fn define(rules: &mut Grammar, name: &str, bodies: impl FnOnce(&Symbol) -> Vec<Symbols>) -> Symbol {
    let head = rules.declare(name);
    *rules.bodies_mut(head) = bodies(&Symbol::Nonterminal(head));
    Symbol::Nonterminal(head)
}

/// Any number of an item, or none.
fn repeated(rules: &mut Grammar, name: &str, item: Symbol) -> Symbol {
    define(rules, name, |this| vec![vec![], vec![this.clone(), item]])
}

impl<'a> Terminals<'a> {
    pub fn new(lexicon: &'a Lexicon, reserved: &'a [&'a str]) -> Self {
        Self {
            lexicon,
            reserved,
            tokens: FxHashMap::default(),
            gaps: None,
        }
    }

    /// The symbol for a token.
    pub fn token(&mut self, token: Part, rules: &mut Grammar) -> Symbol {
        let symbol = self
            .tokens
            .entry(token)
            .or_insert_with(|| match self.lexicon.shape(token) {
                Shape::Literal(literal) => text(literal),
                Shape::Run(run) => define_run(run, self.reserved, rules),
                Shape::Quoted(quoted) => define_quoted(quoted, rules),
            });
        symbol.clone()
    }

    /// The symbol for a gap, unless it is closed.
    pub fn gap(&mut self, gap: Gap, rules: &mut Grammar) -> Option<Symbol> {
        let layout = self.lexicon.layout().filter(|_| gap != Gap::Closed)?;
        let gaps = self.gaps.get_or_insert_with(|| {
            let mut blanks = layout
                .blanks
                .iter()
                .map(|&c| text(String::from(c)))
                .collect_vec();
            for comment in &layout.comments {
                let body = comment_body(comment, rules)
                    .into_iter()
                    .chain([text(&comment.close)]);
                blanks.push(define(rules, "Comment", |_| vec![body.collect()]));
            }
            let blank = match &blanks[..] {
                [only] => only.clone(),
                _ => define(rules, "Blank", |_| {
                    blanks.into_iter().map(|b| vec![b]).collect()
                }),
            };
            if !layout.repeats {
                return [
                    define(rules, "Ws", |_| vec![vec![], vec![blank.clone()]]),
                    blank,
                ];
            }
            let optional = repeated(rules, "Ws", blank.clone());
            let required = define(rules, "Space", |_| vec![vec![blank, optional.clone()]]);
            [optional, required]
        });
        Some(gaps[usize::from(gap == Gap::Required)].clone())
    }

    /// The symbol for a comment that the end of the text closes, if the samples have one.
    pub fn last_comment(&self, rules: &mut Grammar) -> Option<Symbol> {
        let layout = self.lexicon.layout().filter(|layout| layout.open_ended)?;
        let comments = layout
            .comments
            .iter()
            .filter(|comment| comment.close == "\n");
        let mut bodies = vec![Vec::new()];
        bodies.extend(comments.map(|comment| comment_body(comment, rules)));
        Some(define(rules, "LastComment", |_| bodies))
    }
}

/// A comment up to its closing marks. Its text lacks the last of those, so it cannot end early.
fn comment_body(comment: &Comment, rules: &mut Grammar) -> Symbols {
    let (first, last) = (comment.close.chars().next(), comment.close.chars().last());
    let without = |chars: &[Option<char>]| {
        one_of(
            &(comment.inside).intersection(&class_of(chars.iter().flatten().copied()).complement()),
        )
    };
    let inside = define(rules, "CommentText", |this| {
        let mut bodies = vec![vec![], vec![this.clone(), without(&[first])]];
        if let Some(first) = first.filter(|_| comment.close.len() > 1) {
            let harmless = without(&[Some(first), comment.close.chars().nth(1), last]);
            bodies.push(vec![this.clone(), text(String::from(first)), harmless]);
        }
        bodies
    });
    vec![text(&comment.open), inside]
}

fn define_run(run: &Run, reserved: &[&str], rules: &mut Grammar) -> Symbol {
    let (name, first, rest) = (names::of_run(run), one_of(&run.first), one_of(&run.rest));
    let reserved = reserved
        .iter()
        .filter(|word| run.length(word) == word.len())
        .collect_vec();
    if run.rest.is_empty() {
        return first;
    }
    if run.zero {
        let digits = repeated(rules, "Digits", rest);
        return define(rules, name, |_| vec![vec![text("0")], vec![first, digits]]);
    }
    if reserved.is_empty() {
        return define(rules, name, |this| {
            vec![vec![first], vec![this.clone(), rest]]
        });
    }
    // A name stops short of a reserved word, or goes another way than all of them at some point.
    let ends = |word: &'_ str| {
        word.char_indices()
            .map(|(at, _)| at)
            .chain([word.len()])
            .collect_vec()
    };
    let prefixes = reserved
        .iter()
        .flat_map(|word| ends(word).into_iter().map(|at| &word[..at]));
    let tail = repeated(rules, &format!("{name}Rest"), rest);
    let mut bodies = Vec::new();
    for prefix in prefixes.collect::<BTreeSet<_>>() {
        let taken = reserved
            .iter()
            .filter_map(|word| word.strip_prefix(prefix)?.chars().next());
        let class = if prefix.is_empty() {
            &run.first
        } else {
            &run.rest
        };
        let others = one_of(&class.intersection(&class_of(taken).complement()));
        let start = Vec::from_iter((!prefix.is_empty()).then(|| text(prefix)));
        bodies.push([start.clone(), vec![others, tail.clone()]].concat());
        if !prefix.is_empty() && !reserved.contains(&&prefix) {
            bodies.push(start);
        }
    }
    define(rules, name, |_| bodies)
}

fn define_quoted(quoted: &Quoted, rules: &mut Grammar) -> Symbol {
    let mut character = one_of(&quoted.plain);
    if !quoted.escapes.is_empty() {
        let escapes = quoted
            .escapes
            .iter()
            .map(|escape| escape.iter().map(one_of).collect());
        let escape = define(rules, "Escape", |_| escapes.collect());
        character = define(rules, "Char", |_| vec![vec![character], vec![escape]]);
    }
    let quote = text(String::from(quoted.quote));
    let mut body = vec![quote.clone(), repeated(rules, "Chars", character.clone())];
    body.extend((!quoted.may_be_empty).then_some(character));
    body.push(quote);
    define(rules, "String", |_| vec![body])
}

/// Replaces each class of letters, digits and a few marks by a nonterminal that lists them.
pub fn list_small_classes(rules: &mut Grammar) {
    let mut listed = FxHashMap::default();
    for head in rules.nonterminals() {
        let mut bodies = std::mem::take(rules.bodies_mut(head));
        for symbol in bodies.iter_mut().flatten() {
            if let Symbol::Class(class) = symbol
                && class.len() <= MOST_LISTED
                && names::of_class(class).is_some()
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
    let head = rules.declare(names::of_class(class).unwrap_or_default());
    listed.insert(class.clone(), head);
    let mut rest = class.clone();
    for group in [LOWER, UPPER, DIGITS].map(|group| group.class()) {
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
