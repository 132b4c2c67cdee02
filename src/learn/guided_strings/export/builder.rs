//! From expressions to rules: each choice and each repetition becomes a nonterminal.

use std::cmp::Reverse;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::expression::{Expression, Expressions, Node};
use super::graph::{Definitions, definitions};
use super::names::Namer;
use super::{Sources, terminals};
use crate::grammar::{Nonterminal, Rules};
use crate::learn::guided_strings::automaton::StateId;
use crate::model::{Control, Result};
use crate::strings::{StringGrammar, Symbol};

/// Among more expressions than this, one is not looked for within another.
const MOST_COMPARED: usize = 2_000;

type Symbols = Vec<Symbol>;

/// The automaton as a grammar whose start is used in no body.
pub fn build(sources: &Sources, control: &Control) -> Result<StringGrammar> {
    let mut rules = Rules::default();
    let start = rules.declare("S");
    if sources.automaton.can_finish(StateId::START) {
        let mut all = Expressions::new();
        let definitions = definitions(sources, &mut all, control)?;
        let mut builder = Builder {
            reserved: sources.alphabet.reserved().collect(),
            is_text: sources.alphabet.is_text(),
            all,
            definitions,
            phrases: Vec::new(),
            uses: FxHashMap::default(),
            heads: FxHashMap::default(),
            pending: VecDeque::new(),
            rules,
        };
        builder.add_all(start, control)?;
        rules = builder.rules;
    }
    let tokens = sources.alphabet.tokens();
    Ok(StringGrammar { rules, tokens })
}

struct Builder<'a> {
    reserved: Vec<&'a str>,
    is_text: bool,
    all: Expressions,
    definitions: Definitions,
    /// The sequences and choices that stand by themselves somewhere, longest first.
    phrases: Vec<Expression>,
    /// How often each expression would be written.
    uses: FxHashMap<Expression, usize>,
    heads: FxHashMap<Expression, Nonterminal>,
    pending: VecDeque<(Nonterminal, Expression)>,
    rules: Rules<Symbols>,
}

impl Builder<'_> {
    fn add_all(&mut self, start: Nonterminal, control: &Control) -> Result<()> {
        let whole = self.all.add(Node::Rule(1));
        self.count_uses(whole);
        if self.uses.len() <= MOST_COMPARED {
            let phrases = self.uses.keys().copied().filter(|&one| self.is_phrase(one));
            self.phrases = phrases
                .sorted_by_key(|&one| (Reverse(self.all.children(one).len()), one))
                .collect();
            self.count_uses(whole);
        }
        let body = vec![self.nonterminal(self.resolve(whole))];
        self.rules.add(start, body);
        while let Some((head, expression)) = self.pending.pop_front() {
            control.check()?;
            *self.rules.bodies_mut(head) = self.bodies(head, expression);
        }
        Ok(())
    }

    fn resolve(&self, mut expression: Expression) -> Expression {
        while let Node::Rule(number) = &self.all[expression] {
            expression = self.definitions[number];
        }
        expression
    }

    fn count_uses(&mut self, whole: Expression) {
        self.uses.clear();
        let mut open = vec![whole];
        while let Some(next) = open.pop() {
            let next = self.resolve(next);
            let count = self.uses.entry(next).or_default();
            *count += 1;
            if *count == 1 {
                open.extend(self.children(next));
                if let Node::List(item, _) = self.all[next] {
                    open.push(item);
                }
            }
        }
    }

    /// Whether an expression says enough to be worth a name where it is part of another.
    fn is_phrase(&self, expression: Expression) -> bool {
        let children = self.all.children(expression);
        let is_solid =
            |&&child: &&Expression| !self.namer().is_blank(child) && child != Expression::EMPTY;
        let is_open = |&child: &Expression| !matches!(self.all[child], Node::Text(_));
        let solid = children.iter().filter(is_solid).collect_vec();
        match self.all[expression] {
            Node::Sequence(_) => solid.len() > 1 && solid.into_iter().any(is_open),
            Node::Choice(_) => solid.len() > 1 && solid.len() == children.len(),
            _ => false,
        }
    }

    /// The children of an expression, with those that make up a phrase taken together.
    fn children(&self, expression: Expression) -> Vec<Expression> {
        let mut children = self.all.children(expression);
        for &phrase in self.phrases.iter().filter(|&&phrase| phrase != expression) {
            match (&self.all[expression], &self.all[phrase]) {
                (Node::Sequence(_), Node::Sequence(inner)) => {
                    while let Some(at) = children
                        .windows(inner.len())
                        .position(|window| window == inner)
                    {
                        children.splice(at..at + inner.len(), [phrase]);
                    }
                }
                (Node::Choice(_), Node::Choice(inner))
                    if inner.iter().all(|one| children.contains(one)) =>
                {
                    children.retain(|child| !inner.contains(child));
                    children.insert(0, phrase);
                }
                _ => {}
            }
        }
        children
    }

    fn namer(&self) -> Namer<'_> {
        Namer {
            all: &self.all,
            definitions: &self.definitions,
            is_text: self.is_text,
        }
    }

    fn is_single_use(&self, expression: Expression) -> bool {
        self.uses.get(&expression).is_none_or(|&count| count == 1)
            && !self.namer().is_token(expression)
    }

    /// The bodies of a nonterminal. A repetition at either end of it becomes recursion.
    fn bodies(&mut self, head: Nonterminal, expression: Expression) -> Vec<Symbols> {
        let this = || vec![Symbol::Nonterminal(head)];
        let children = self.children(expression);
        let repeated = |part: Option<&Expression>| match self.all[*part?] {
            Node::Star(item)
                if !self.namer().is_blank(item)
                    && self.is_single_use(*part?)
                    && !self.namer().is_token(expression) =>
            {
                Some(item)
            }
            _ => None,
        };
        let (leading, trailing) = (repeated(children.first()), repeated(children.last()));
        let (once, before, after) = match (self.all[expression].clone(), leading, trailing) {
            (Node::Run(first, rest), ..) => {
                return terminals::run(head, &first, &rest, &self.reserved, &mut self.rules);
            }
            (Node::Number(bounds), ..) => return terminals::number(bounds),
            (Node::Star(item), ..) => (vec![Vec::new()], Vec::new(), vec![self.symbols(item)]),
            (Node::List(item, separator), ..) => {
                let (item, separator) = (self.symbols(item), self.symbols(separator));
                (
                    vec![item.clone()],
                    Vec::new(),
                    vec![[separator, item].concat()],
                )
            }
            (Node::Sequence(_), Some(item), _) => {
                (self.rows(&children[1..]), self.spread(item), Vec::new())
            }
            (Node::Sequence(_), _, Some(item)) => (
                self.rows(&children[..children.len() - 1]),
                Vec::new(),
                self.spread(item),
            ),
            (Node::Sequence(_), ..) => return self.rows(&children),
            (Node::Choice(_), ..) => {
                return children
                    .into_iter()
                    .flat_map(|child| self.spread(child))
                    .collect();
            }
            _ => return vec![self.symbols(expression)],
        };
        let before = before.into_iter().map(|body| [body, this()].concat());
        let after = after.into_iter().map(|body| [this(), body].concat());
        once.into_iter().chain(before).chain(after).collect()
    }

    /// An expression as alternatives, unless it has a name of its own.
    fn spread(&mut self, expression: Expression) -> Vec<Symbols> {
        let expression = self.resolve(expression);
        let children = self.children(expression);
        match self.all[expression] {
            Node::Choice(_) if self.is_single_use(expression) => children
                .into_iter()
                .flat_map(|child| self.spread_sequence(child))
                .collect(),
            _ => self.spread_sequence(expression),
        }
    }

    fn spread_sequence(&mut self, expression: Expression) -> Vec<Symbols> {
        match self.all[expression] {
            Node::Sequence(_) if self.is_inline(expression) => {
                let parts = self.flatten(&[expression]);
                self.with_option(&parts)
            }
            _ => vec![self.symbols(expression)],
        }
    }

    /// Some parts, one after another, as alternatives.
    fn rows(&mut self, parts: &[Expression]) -> Vec<Symbols> {
        match self.flatten(parts)[..] {
            [only] => self.spread(only),
            ref parts => self.with_option(parts),
        }
    }

    /// A single optional part is written as two alternatives, if the rest is short.
    fn with_option(&mut self, parts: &[Expression]) -> Vec<Symbols> {
        let option =
            |(at, &part): (usize, &Expression)| match (&self.all[part], &self.children(part)[..]) {
                (Node::Choice(_), &[Expression::EMPTY, filled] | &[filled, Expression::EMPTY]) => {
                    Some((at, filled))
                }
                _ => None,
            };
        let only = parts
            .iter()
            .enumerate()
            .filter_map(option)
            .exactly_one()
            .ok();
        let mut row = |parts: &[Expression]| {
            parts
                .iter()
                .flat_map(|&part| self.symbols(part))
                .collect_vec()
        };
        match only.filter(|_| parts.len() <= 5) {
            Some((at, filled)) => {
                let (before, after) = (row(&parts[..at]), row(&parts[at + 1..]));
                vec![
                    [&before[..], &after].concat(),
                    [before, row(&[filled]), after].concat(),
                ]
            }
            None => vec![row(parts)],
        }
    }

    fn is_inline(&self, sequence: Expression) -> bool {
        let is_fixed = |&part: &Expression| matches!(self.all[part], Node::Text(_));
        let parts = self.all.children(sequence);
        let is_open_ended = |part: Option<&Expression>| matches!(part.map(|&p| &self.all[p]), Some(&Node::Star(item)) if !self.namer().is_blank(item));
        parts.iter().all(is_fixed)
            || (self.is_single_use(sequence)
                || !self.is_phrase(sequence) && !self.namer().is_token(sequence))
                && !is_open_ended(parts.first())
    }

    /// Some parts, with the sequences that need no name replaced by their own.
    fn flatten(&self, parts: &[Expression]) -> Vec<Expression> {
        let (mut flat, mut open) = (Vec::new(), parts.iter().rev().copied().collect_vec());
        while let Some(part) = open.pop().map(|part| self.resolve(part)) {
            match self.all[part] {
                Node::Sequence(_) if self.is_inline(part) => {
                    open.extend(self.children(part).into_iter().rev())
                }
                _ => flat.push(part),
            }
        }
        flat
    }

    fn symbols(&mut self, expression: Expression) -> Symbols {
        let parts = self.flatten(&[expression]);
        let mut symbols = Vec::new();
        for part in parts {
            symbols.push(match &self.all[part] {
                Node::Text(text) => Symbol::Terminal(text.as_str().into()),
                Node::Class(class) => terminals::one_of(class),
                _ => self.nonterminal(part),
            });
        }
        symbols
    }

    fn nonterminal(&mut self, expression: Expression) -> Symbol {
        if !self.heads.contains_key(&expression) {
            let head = self.rules.declare(self.namer().name(expression));
            self.heads.insert(expression, head);
            self.pending.push_back((head, expression));
        }
        Symbol::Nonterminal(self.heads[&expression])
    }
}
