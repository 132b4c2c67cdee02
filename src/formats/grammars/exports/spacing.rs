//! Spells out the spaces between tokens, for tools that read and write plain text.

use itertools::Itertools;

use super::{StringRules, inexpressible, prune};
use crate::formats::grammars::Format;
use crate::grammar::{Lists, Nonterminal};
use crate::model::Result;
use crate::strings::tokens::is_word_char;
use crate::strings::{CharClass, StringGrammar, Symbol, Tokens, spelling};

/// The rules of the exact text. Words have one space between them. Lexemes have one where they
/// could run together, and may have one elsewhere.
pub fn exact_text(grammar: &StringGrammar, format: Format) -> Result<StringRules> {
    let space = Symbol::Terminal(" ".into());
    let mut rules = terminals_apart(grammar, format)?;
    match grammar.tokens {
        Tokens::Chars | Tokens::Text => {}
        Tokens::Words => separate(&mut rules, |_, _| space.clone()),
        Tokens::Lexical => separate_lexemes(&mut rules, format, &space)?,
    }
    prune(&mut rules, format)?;
    Ok(rules)
}

/// The useful rules, with no empty terminal, and one token a terminal if spaces separate tokens.
pub fn terminals_apart(grammar: &StringGrammar, format: Format) -> Result<StringRules> {
    let mut rules = match grammar.tokens.skips_space() {
        true => grammar.by_tokens().rules,
        false => grammar.rules.clone(),
    };
    rules.rewrite(|symbol, body| match symbol {
        Symbol::Terminal(text) if text.is_empty() => {}
        other => body.push(other),
    });
    for head in rules.nonterminals() {
        let is_void = |symbol: &Symbol| matches!(symbol, Symbol::Class(class) if class.is_empty());
        rules
            .bodies_mut(head)
            .retain(|body| !body.iter().any(is_void));
    }
    prune(&mut rules, format)?;
    Ok(rules)
}

/// Puts a gap between each two symbols of a body. No symbol may then be empty.
pub fn separate(rules: &mut StringRules, gap: impl Fn(&Symbol, &Symbol) -> Symbol) {
    rules.remove_empty_rules();
    insert_gaps(rules, gap);
}

fn insert_gaps(rules: &mut StringRules, gap: impl Fn(&Symbol, &Symbol) -> Symbol) {
    for head in rules.nonterminals() {
        for body in rules.bodies_mut(head) {
            let gaps = body
                .iter()
                .tuple_windows()
                .map(|(left, right)| gap(left, right));
            *body = body.iter().cloned().interleave(gaps).collect();
        }
    }
}

fn separate_lexemes(rules: &mut StringRules, format: Format, space: &Symbol) -> Result<()> {
    for symbol in rules.iter().flat_map(|(_, body)| body) {
        if let Some(quote) = ['\'', '"'].into_iter().find(|&quote| can_be(symbol, quote)) {
            let why = "as a lexical token it must stay unclosed; choose lark, or other --tokens";
            return Err(inexpressible(
                format,
                &spelling::terminal(&quote.to_string()),
                why,
            ));
        }
    }
    rules.remove_empty_rules();
    let ends_word = Edge::new(rules, Side::Last, is_word_char);
    let begins_word = Edge::new(rules, Side::First, is_word_char);
    let ends_dot = Edge::new(rules, Side::Last, |c| c == '.');
    let begins_digit = Edge::new(rules, Side::First, |c| c.is_ascii_digit());
    let begins_wide = Edge::new(rules, Side::First, |c| !c.is_ascii());
    let ends_wide = Edge::new(rules, Side::Last, |c| !c.is_ascii());

    let optional = rules.declare("Gap");
    *rules.bodies_mut(optional) = vec![Vec::new(), vec![space.clone()]];
    insert_gaps(rules, |left, right| {
        let joins = ends_word.holds(left) && begins_word.holds(right)
            || ends_dot.holds(left) && begins_digit.holds(right)
            || ends_wide.holds(left)
            || begins_wide.holds(right);
        if joins {
            space.clone()
        } else {
            Symbol::Nonterminal(optional)
        }
    });
    Ok(())
}

fn can_be(symbol: &Symbol, c: char) -> bool {
    match symbol {
        Symbol::Nonterminal(_) => false,
        Symbol::Terminal(text) => text.chars().eq([c]),
        Symbol::Class(class) => class.contains(c),
    }
}

#[derive(Clone, Copy)]
enum Side {
    First,
    Last,
}

impl Side {
    fn of<T>(self, mut items: impl DoubleEndedIterator<Item = T>) -> Option<T> {
        match self {
            Self::First => items.next(),
            Self::Last => items.next_back(),
        }
    }
}

/// Which symbols can have some kind of character on one side.
struct Edge {
    side: Side,
    kind: fn(char) -> bool,
    nonterminals: Vec<bool>,
}

impl Edge {
    fn new(rules: &StringRules, side: Side, kind: fn(char) -> bool) -> Self {
        let count = rules.nonterminals().len();
        let mut edge = Self {
            side,
            kind,
            nonterminals: vec![false; count],
        };
        let mut pending: Vec<Nonterminal> = Vec::new();
        let mut uses = Vec::new();
        for (head, body) in rules.iter() {
            match side.of(body.iter()) {
                Some(Symbol::Nonterminal(used)) => uses.push((used.0, head)),
                Some(terminal) if edge.holds(terminal) => pending.push(head),
                _ => {}
            }
        }
        let users = Lists::group(count, uses);
        while let Some(head) = pending.pop() {
            if !std::mem::replace(&mut edge.nonterminals[head.index()], true) {
                pending.extend(&users[head.0]);
            }
        }
        edge
    }

    fn holds(&self, symbol: &Symbol) -> bool {
        let any = |class: &CharClass| class.ranges().flatten().any(self.kind);
        match symbol {
            Symbol::Nonterminal(used) => self.nonterminals[used.index()],
            Symbol::Terminal(text) => self.side.of(text.chars()).is_some_and(self.kind),
            Symbol::Class(class) => any(class),
        }
    }
}
