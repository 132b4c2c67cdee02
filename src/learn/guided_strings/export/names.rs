//! Naming nonterminals after what they derive.

use itertools::Itertools;

use super::classes::{of_class, of_run};
use super::expression::{Expression, Expressions, Node};
use super::graph::Definitions;
use crate::learn::guided_strings::alphabet::class_of;
use crate::strings::CharClass;

/// The nonterminal of the samples that the automaton does not accept.
pub const UNLEARNED: &str = "Unlearned";
/// How far into an expression a name looks.
const DEEPEST: usize = 5;
/// How the names of tokens and of their parts end.
const LEXICAL: &str = "Name Rest Word Text Number Integer Digits Digit NonZero Char Chars Alnum Alpha \
    Letter Capital String Ws Space Blank Comment Escape Escaped Sign Fraction Exponent";
const MARKS: &str = ".Dot ,Comma :Colon ;Semicolon =Equals +Plus -Minus *Star /Slash \\Escape #Hash @At \
    $Dollar %Percent &And |Bar ^Caret ~Tilde !Bang ?Query _Sub <Less >Greater 'Quote";

/// Whether a name is that of a token, or of a part of one.
pub fn is_lexical(name: &str) -> bool {
    let is_part = |word: &str| {
        name.strip_prefix(word)
            .is_some_and(|rest| rest.contains("to") || rest.starts_with("But"))
    };
    let ends = |word: &str| name.strip_suffix(word).is_some_and(|start| start.len() < 8);
    LEXICAL.split_whitespace().any(ends)
        || ["Number", "Digit", "Letter", "Capital"]
            .into_iter()
            .any(is_part)
}

/// Letters only, so that no name can be taken for another with a number after it.
fn capitalised(word: &str) -> Option<String> {
    let mut letters = word.chars().filter(char::is_ascii_alphabetic);
    let first = letters.next()?.to_ascii_uppercase();
    Some(
        [first]
            .into_iter()
            .chain(letters.map(|c| c.to_ascii_lowercase()))
            .collect(),
    )
}

/// Looks into expressions.
pub struct Namer<'a> {
    pub all: &'a Expressions,
    pub definitions: &'a Definitions,
    /// Whether the grammar describes exact text.
    pub is_text: bool,
}

impl Namer<'_> {
    /// Whether an expression is nothing but white space and comments.
    pub fn is_blank(&self, expression: Expression) -> bool {
        match &self.all[expression] {
            Node::Text(text) => text.trim().is_empty(),
            &Node::Star(item) | &Node::List(item, Expression::EMPTY) => self.is_layout(item),
            Node::Choice(some) => some.iter().all(|&one| {
                one == Expression::EMPTY || self.text(one).is_some_and(|t| t.trim().is_empty())
            }),
            _ => false,
        }
    }

    fn is_layout(&self, item: Expression) -> bool {
        let alternatives = self.all.alternatives(item);
        let is_space =
            |&one: &Expression| self.text(one).is_some_and(|text| text.trim().is_empty());
        alternatives.iter().any(is_space)
            && alternatives
                .iter()
                .all(|one| is_space(one) || self.is_comment(*one))
    }

    fn is_comment(&self, expression: Expression) -> bool {
        let parts = self.all.parts(expression);
        let is_free = |&part: &Expression| self.name_within(part, 2) == "Chars";
        self.is_text
            && self
                .text(parts.first().copied().unwrap_or(expression))
                .is_some_and(|t| "#;/%-".contains(t))
            && parts.iter().any(is_free)
    }

    /// Whether an expression is a sequence that a person would take for one token.
    pub fn is_token(&self, expression: Expression) -> bool {
        self.token_name(expression).is_some()
    }

    fn token_name(&self, expression: Expression) -> Option<&'static str> {
        let Node::Sequence(parts) = &self.all[expression] else {
            return None;
        };
        let quote =
            |part: Option<&Expression>| self.text(*part?).filter(|text| "\"'`".contains(text));
        let (first, last) = (quote(parts.first()), quote(parts.last()));
        if self.is_text && first.is_some() && first == last && parts.len() > 2 {
            return Some("String");
        }
        let starts_number = |&part: &Expression| self.digits(part, 3) == Some(true);
        let is_number = self.digits(expression, 4) == Some(true)
            && parts.iter().take(2).any(starts_number)
            && self.text(parts[0]).is_none();
        is_number
            .then_some("Number")
            .or(self.is_comment(expression).then_some("Comment"))
    }

    /// If an expression has only what numbers are written with, whether it has digits.
    fn digits(&self, expression: Expression, depth: usize) -> Option<bool> {
        let is_numeric = |class: &CharClass| class.ranges().flatten().all(|c| c.is_ascii_digit());
        match &self.all[expression] {
            Node::Text(text) => "0.+-eE".contains(&text[..]).then_some(text == "0"),
            Node::Class(class) | Node::Run(_, class) => is_numeric(class).then_some(true),
            Node::Rule(_) | Node::List(..) | Node::Number(_) => None,
            _ => {
                let (mut children, depth) = (
                    self.all.children(expression).into_iter(),
                    depth.checked_sub(1)?,
                );
                children.try_fold(false, |any, child| Some(self.digits(child, depth)? || any))
            }
        }
    }

    fn text(&self, expression: Expression) -> Option<&str> {
        match &self.all[expression] {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The letter or digit that an expression is.
    fn character(&self, expression: Expression) -> Option<char> {
        let only = self.text(expression)?.chars().exactly_one().ok();
        only.filter(char::is_ascii_alphanumeric)
    }

    /// The parts of a sequence, without white space.
    fn solid(&self, expression: Expression) -> Vec<Expression> {
        let parts = self.all.parts(expression).into_iter();
        parts.filter(|&part| !self.is_blank(part)).collect()
    }

    /// The text of an expression that has no other, apart from white space.
    fn fixed(&self, expression: Expression) -> Option<String> {
        self.solid(expression)
            .into_iter()
            .map(|part| self.text(part))
            .collect()
    }

    /// Whether an expression is one of a few fixed texts.
    fn is_operator(&self, expression: Expression, depth: usize) -> bool {
        match &self.all[expression] {
            Node::Text(_) => true,
            Node::Sequence(some) | Node::Choice(some) => {
                depth > 0
                    && some
                        .iter()
                        .all(|&one| self.is_blank(one) || self.is_operator(one, depth - 1))
            }
            _ => false,
        }
    }

    /// A name for an expression. Another may get the same.
    pub fn name(&self, expression: Expression) -> String {
        self.name_within(expression, DEEPEST)
    }

    fn name_within(&self, expression: Expression, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return "Item".into();
        };
        let name = |inner| self.name_within(inner, depth);
        match &self.all[expression] {
            Node::Rule(number) => name(self.definitions[number]),
            Node::Text(text) => {
                let mark = MARKS
                    .split_whitespace()
                    .find_map(|mark| mark.strip_prefix(text));
                capitalised(text)
                    .or(mark.map(String::from))
                    .unwrap_or("Mark".into())
            }
            Node::Class(class) => of_class(class),
            Node::Number(bounds) => format!("Number{}to{}", bounds.least, bounds.most),
            Node::Run(first, rest) => of_run(first, rest).into(),
            Node::Star(_) if self.is_blank(expression) => "Ws".into(),
            Node::List(..) if self.is_blank(expression) => "Space".into(),
            &Node::Star(item) if name(item).ends_with("Char") => "Chars".into(),
            &Node::Star(item) | &Node::List(item, Expression::EMPTY) => {
                let item = name(item);
                match item.ends_with(|c: char| c == 's' || !c.is_ascii_lowercase()) {
                    true => item + "List",
                    false => item + "s",
                }
            }
            &Node::List(item, separator) => match self.fixed(separator).as_deref() {
                Some("," | ";" | "") => name(item) + "List",
                Some("." | "/" | "-" | "::") => name(item) + "Path",
                _ => "Expression".into(),
            },
            Node::Choice(some) => self.name_choice(some, depth),
            Node::Sequence(_) => match self.token_name(expression) {
                Some(token) => token.into(),
                None => self.name_sequence(&self.solid(expression), depth),
            },
        }
    }

    fn name_choice(&self, some: &[Expression], depth: usize) -> String {
        let is_all = |test: &dyn Fn(Expression) -> bool| {
            some.iter()
                .all(|&one| one == Expression::EMPTY || test(one))
        };
        let keyword = |one: Expression| capitalised(self.text(*self.solid(one).first()?)?);
        let is_clause = |&&one: &&Expression| self.solid(one).len() > 1 && keyword(one).is_some();
        let is_char =
            |one: &Expression| matches!(&self.all[*one], Node::Class(class) if class.contains(' '));
        let names = some
            .iter()
            .filter(|&&one| one != Expression::EMPTY)
            .map(|&one| self.name_within(one, depth));
        let name = match names.dedup().exactly_one() {
            _ if some.len() > 2 && is_all(&|one| self.is_blank(one))
                || is_all(&|one| self.text(one).is_some_and(|t| t.trim().is_empty())) =>
            {
                "Blank".into()
            }
            Ok(name) if name != "Mark" => name,
            _ if self.is_text && is_all(&|one| self.character(one).is_some()) => of_class(
                &class_of(some.iter().filter_map(|&one| self.character(one))),
            ),
            _ if some.iter().any(is_char) => "Char".into(),
            _ if is_all(&|one| self.digits(one, 2) == Some(true)) => "Integer".into(),
            _ if is_all(&|one| matches!(self.text(one), Some("+" | "-"))) => "Sign".into(),
            _ if is_all(&|one| self.fixed(one).is_some() && keyword(one).is_some()) => {
                let first = some
                    .iter()
                    .find_map(|&one| keyword(one))
                    .unwrap_or_default();
                if self.is_text {
                    "Keyword".into()
                } else {
                    first
                }
            }
            _ if !self.is_text && some.iter().any(|&one| keyword(one).is_some()) => "Phrase".into(),
            _ if is_all(&|one| self.is_operator(one, 3)) => "Operator".into(),
            _ if !self.is_text => "Phrase".into(),
            _ if some.iter().filter(is_clause).count() > 1 => "Statement".into(),
            _ => "Value".into(),
        };
        if some.contains(&Expression::EMPTY) {
            format!("Opt{name}")
        } else {
            name
        }
    }

    fn name_sequence(&self, parts: &[Expression], depth: usize) -> String {
        let name = |inner| self.name_within(inner, depth);
        let texts = parts.iter().map(|&part| self.text(part)).collect_vec();
        let is_optional = |&part: &Expression| {
            matches!(&self.all[part], Node::Star(_))
                || self.all.alternatives(part).contains(&Expression::EMPTY)
        };
        let core = parts
            .iter()
            .copied()
            .filter(|part| !is_optional(part))
            .collect_vec();
        match (&texts[..], parts) {
            (_, []) => "Space".into(),
            (_, &[only]) => name(only),
            _ if !self.is_text => "Phrase".into(),
            ([Some("."), None], _) if name(parts[1]) == "Digits" => "Fraction".into(),
            (_, [first, .., last])
                if name(*last) == "Digits"
                    && self.digits(*first, 2) == Some(false)
                    && parts.len() > 2 =>
            {
                "Exponent".into()
            }
            ([Some("\\"), ..], _) if texts[1].is_none() => "Escape".into(),
            ([Some("("), .., Some(")")], _) => "Group".into(),
            ([Some("["), .., Some("]")], _) => "Array".into(),
            ([Some("{"), .., Some("}")], _) => "Block".into(),
            ([Some("<"), .., Some(">")] | [Some("<"), None, ..], _) => "Element".into(),
            _ if texts.iter().all(Option::is_some) => texts
                .iter()
                .flatten()
                .find_map(|t| capitalised(t))
                .unwrap_or("Operator".into()),
            ([Some(word), ..] | [Some("\\"), Some(word), ..], _) if capitalised(word).is_some() => {
                capitalised(word).unwrap_or_default() + "Clause"
            }
            ([None, Some("("), .., Some(")")], _) => "Call".into(),
            ([None, Some(":" | "="), ..], _) => "Pair".into(),
            ([Some(_), ..], [mark, .., last]) => name(*mark) + &name(*last),
            _ => match core[..] {
                [only] if parts[0] != only && matches!(self.all[parts[0]], Node::Star(_)) => {
                    match name(only) {
                        inner
                            if inner == "Value"
                                && self.solid(self.all.children(parts[0])[0]).len() > 1
                                && name(parts[0]).starts_with("Statement") =>
                        {
                            "Statement".into()
                        }
                        _ => "Term".into(),
                    }
                }
                [_] => "Term".into(),
                [_, operator, _] if self.is_operator(operator, 3) => "Relation".into(),
                _ => "Item".into(),
            },
        }
    }
}
