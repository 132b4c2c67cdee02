//! Naming nonterminals after what they derive, and putting them in reading order.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::grammar::{Body, Nonterminal, Rules};
use crate::learn::guided_strings::lexicon::{DIGITS, LOWER, Run, UPPER};
use crate::strings::{CharClass, StringGrammar, Symbol, Tokens};

type Symbols = Vec<Symbol>;

/// The names of white space, which says nothing about what a rule is.
const LAYOUT: [&str; 3] = ["Ws", "Space", "Blank"];

/// The name of a class of tokens.
pub fn of_run(run: &Run) -> &'static str {
    let has = |c| run.rest.contains(c);
    match (has('z') || has('Z'), has('f') || has('F'), has('0')) {
        (true, ..) if has(' ') => "Text",
        (true, ..) if run.first.contains('0') => "Word",
        (true, ..) if !run.first.contains('z') => "CapitalName",
        (true, ..) => "Name",
        (_, true, _) => "HexNumber",
        (_, _, true) if run.first.contains('0') => "Number",
        (_, _, true) => "Integer",
        _ if has(' ') => "Spaces",
        _ => "Run",
    }
}

/// The name of a class of characters, if it is made of whole groups of them or is short.
pub fn of_class(class: &CharClass) -> Option<&'static str> {
    let groups = [LOWER, UPPER, DIGITS].map(|group| group.class());
    let [lower, upper, digits] = groups.each_ref().map(|g| g.intersection(class) == *g);
    let others =
        class.len() - 26 * usize::from(lower) - 26 * usize::from(upper) - 10 * usize::from(digits);
    let is_all = |test: fn(&char) -> bool| class.ranges().flatten().all(|c| test(&c));
    Some(match (lower || upper, digits) {
        (true, _) if others > 0 && class.contains(' ') => "TextChar",
        (true, _) if others > 0 => "NameChar",
        (true, true) => "Alnum",
        (true, false) if lower && upper => "Alpha",
        (true, false) if lower => "Letter",
        (true, false) => "Capital",
        (false, true) if others == 0 => "Digit",
        _ if is_all(char::is_ascii_digit) => "NonZero",
        (false, true) if is_all(char::is_ascii_hexdigit) => "HexDigit",
        _ if class.contains('\\') => "Escaped",
        _ if is_all(char::is_ascii_lowercase) => "OtherLetter",
        _ => "OtherChar",
    })
}

/// The same grammar without needless nonterminals, from the start downwards and the token classes
/// last, and with a distinct name for each.
pub fn arrange(mut grammar: StringGrammar) -> StringGrammar {
    let rules = &mut grammar.rules;
    rules.join_twins();
    inline_unnamed(rules);
    let mut order = reading_order(rules);
    order.sort_by_key(|&head| !rules.name(head).is_empty());
    for &head in order.iter().skip(1).rev() {
        if rules.name(head).is_empty() {
            rules.rename(head, describe(rules, head, grammar.tokens));
        }
    }
    let mut arranged = Rules::default();
    let (mut numbers, mut counts) = (FxHashMap::default(), FxHashMap::<&str, usize>::default());
    for (at, &head) in order.iter().enumerate() {
        let name = if at == 0 { "S" } else { rules.name(head) };
        let count = counts.entry(name).and_modify(|n| *n += 1).or_insert(1);
        let suffix = if *count == 1 {
            String::new()
        } else {
            count.to_string()
        };
        numbers.insert(head, arranged.declare(format!("{name}{suffix}")));
    }
    for &head in &order {
        for body in rules.bodies(head) {
            let mut body = join_terminals(body, grammar.tokens);
            body.renumber(|old| numbers[&old]);
            arranged.add(numbers[&head], body);
        }
    }
    grammar.rules = arranged;
    grammar
}

/// Replaces each unnamed nonterminal that is used once and has one body, or is itself a whole body.
fn inline_unnamed(rules: &mut Rules<Symbols>) {
    let uses = rules
        .iter()
        .flat_map(|(_, body)| body.nonterminals())
        .counts();
    for head in rules.nonterminals() {
        let mut pending = std::mem::take(rules.bodies_mut(head));
        pending.reverse();
        while let Some(body) = pending.pop() {
            let is_needless = |used: Nonterminal| {
                let is_whole = body.len() == 1 && rules.bodies(used).iter().any(|b| b.len() > 1);
                used != head
                    && uses[&used] == 1
                    && rules.name(used).is_empty()
                    && (is_whole || rules.bodies(used).len() == 1)
            };
            let needless = body.nonterminals().find_position(|&used| is_needless(used));
            match needless {
                Some((nth, used)) => {
                    let inner = rules.bodies(used).iter().rev();
                    pending.extend(inner.map(|inner| body.substitute(nth, inner)));
                }
                None => rules.add(head, body),
            }
        }
    }
}

/// Breadth first from the start, or from what it merely stands for.
fn reading_order(rules: &Rules<Symbols>) -> Vec<Nonterminal> {
    let mut order = indexmap::IndexSet::new();
    order.extend(
        rules
            .nonterminals()
            .next()
            .map(|start| match rules.bodies(start) {
                [only] => match only[..] {
                    [Symbol::Nonterminal(inner)] if rules.name(inner).is_empty() => inner,
                    _ => start,
                },
                _ => start,
            }),
    );
    let mut next = 0;
    while let Some(&head) = order.get_index(next) {
        order.extend(rules.bodies(head).iter().flat_map(Body::nonterminals));
        next += 1;
    }
    order.into_iter().collect()
}

/// In exact text, `'<' '/'` is `'</'`.
fn join_terminals(body: &[Symbol], tokens: Tokens) -> Symbols {
    let join = |left, right| match (&left, &right) {
        (Symbol::Terminal(a), Symbol::Terminal(b)) if tokens == Tokens::Text => {
            Ok(Symbol::Terminal(format!("{a}{b}").into()))
        }
        _ => Err((left, right)),
    };
    body.iter().cloned().coalesce(join).collect()
}

/// A symbol as a name sees it.
#[derive(Clone, Copy, PartialEq)]
enum Look<'a> {
    Word(&'a str),
    Mark(&'a str),
    Itself,
    Other(&'a str),
}

fn describe(rules: &Rules<Symbols>, head: Nonterminal, tokens: Tokens) -> String {
    let look = |symbol| look(rules, head, symbol);
    let bodies = rules.bodies(head).iter();
    let bodies = bodies
        .map(|body| body.iter().filter_map(look).collect_vec())
        .collect_vec();
    let all = |test: fn(&[Look]) -> bool| bodies.iter().all(|body| test(body));
    let first_word = bodies.iter().flatten().find_map(|look| match look {
        Look::Word(word) => Some(capitalised(word)),
        _ => None,
    });
    if let [filled, empty] = &bodies[..]
        && empty.is_empty()
    {
        let inner = filled.iter().find_map(|look| match look {
            Look::Other(name) if !name.is_empty() => Some(name.to_string()),
            _ => None,
        });
        return format!("Opt{}", first_word.or(inner).unwrap_or("Mark".into()));
    }
    if let Some(name) = bodies.iter().find_map(|body| list_name(body)) {
        return name.into();
    }
    let is_keyed = |body: &&Vec<Look>| matches!(body[..], [Look::Word(_), _, ..]);
    let keyed = bodies.iter().filter(is_keyed).count();
    match first_word {
        _ if all(|body| matches!(body, [Look::Mark("+" | "-")])) => "Sign".into(),
        _ if all(|body| body.iter().all(|look| matches!(look, Look::Mark(_)))) => "Operator".into(),
        Some(word) if all(|body| matches!(body, [Look::Word(_)])) => word,
        _ if matches!(tokens, Tokens::Words | Tokens::Chars) => "Phrase".into(),
        Some(word) if keyed == bodies.len() && keyed <= 2 => word + "Clause",
        _ if keyed >= 2 => "Statement".into(),
        _ if all(|body| matches!(body, [Look::Mark("<"), ..])) => "Element".into(),
        _ if all(|body| matches!(body, [Look::Mark("(" | "[" | "{"), ..])) => "Group".into(),
        _ if all(|body| matches!(body, [.., Look::Other(_), Look::Mark(":" | "="), _])) => {
            "Pair".into()
        }
        _ if bodies
            .iter()
            .any(|body| matches!(body[..], [Look::Other(_)])) =>
        {
            "Value".into()
        }
        _ => "Item".into(),
    }
}

fn look<'a>(rules: &'a Rules<Symbols>, head: Nonterminal, symbol: &'a Symbol) -> Option<Look<'a>> {
    match symbol {
        Symbol::Terminal(text) if text.trim().is_empty() => None,
        Symbol::Terminal(text) if text.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            Some(Look::Word(text))
        }
        Symbol::Terminal(text) if !text.contains(char::is_alphanumeric) => Some(Look::Mark(text)),
        Symbol::Nonterminal(used) if *used == head => Some(Look::Itself),
        Symbol::Nonterminal(used) if LAYOUT.contains(&rules.name(*used)) => None,
        Symbol::Nonterminal(used) => Some(Look::Other(rules.name(*used))),
        _ => Some(Look::Other("")),
    }
}

/// The name of something that has this body, if the body joins two of its kind.
fn list_name(body: &[Look]) -> Option<&'static str> {
    match body {
        [Look::Other(_), joint @ .., Look::Itself]
        | [Look::Itself, joint @ .., Look::Other(_) | Look::Itself] => match joint {
            [] => Some("Sequence"),
            [Look::Mark("," | ";")] => Some("List"),
            [_] => Some("Expression"),
            _ => None,
        },
        _ => None,
    }
}

/// Letters only, so that no name can be taken for another with a number after it.
fn capitalised(word: &str) -> String {
    let mut letters = word.chars().filter(char::is_ascii_alphabetic);
    let first = letters.next().map(|c| c.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}
