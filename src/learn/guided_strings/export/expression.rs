//! Regular expressions over tokens and rules. Equal expressions have one number, so that what the
//! automaton repeats is written once.

use std::ops::Index;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::learn::guided_strings::alphabet::Bounds;
use crate::strings::CharClass;

/// How many levels of common beginnings and endings are taken out of alternatives.
const DEEPEST: usize = 6;

/// The number of an expression. Its parts have lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expression(u32);

impl Expression {
    /// The empty string.
    pub const EMPTY: Self = Self(0);
}

/// The outermost operation of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A fixed text.
    Text(String),
    /// One character of a class.
    Class(CharClass),
    /// A character of one class, then any number of another: a name or a number.
    Run(CharClass, CharClass),
    /// A number within bounds.
    Number(Bounds),
    /// What may follow the node of the graph with this number.
    Rule(usize),
    /// None, or two or more, one after another.
    Sequence(Vec<Expression>),
    /// Any of two or more, sorted.
    Choice(Vec<Expression>),
    /// Any number of one.
    Star(Expression),
    /// One or more of the first, with the second between them.
    List(Expression, Expression),
}

/// Every expression made so far.
pub struct Expressions(IndexSet<Node, FxBuildHasher>);

impl Index<Expression> for Expressions {
    type Output = Node;

    fn index(&self, expression: Expression) -> &Node {
        &self.0[expression.0 as usize]
    }
}

impl Expressions {
    pub fn new() -> Self {
        Self(IndexSet::from_iter([Node::Sequence(Vec::new())]))
    }

    /// The expression with this node, as it is.
    pub fn add(&mut self, node: Node) -> Expression {
        Expression(self.0.insert_full(node).0 as u32)
    }

    /// The parts of a sequence, or else the expression alone.
    pub fn parts(&self, expression: Expression) -> Vec<Expression> {
        match &self[expression] {
            Node::Sequence(parts) => parts.clone(),
            _ => vec![expression],
        }
    }

    /// The alternatives of a choice, or else the expression alone.
    pub fn alternatives(&self, expression: Expression) -> Vec<Expression> {
        match &self[expression] {
            Node::Choice(alternatives) => alternatives.clone(),
            _ => vec![expression],
        }
    }

    /// The expressions directly within one.
    pub fn children(&self, expression: Expression) -> Vec<Expression> {
        match &self[expression] {
            Node::Sequence(children) | Node::Choice(children) => children.clone(),
            &Node::Star(item) => vec![item],
            &Node::List(item, separator) => vec![item, separator],
            _ => Vec::new(),
        }
    }

    /// The characters that an expression stands for, if it is one character.
    fn class(&self, expression: Expression) -> Option<CharClass> {
        match &self[expression] {
            Node::Class(class) => Some(class.clone()),
            Node::Text(text) => text
                .chars()
                .exactly_one()
                .ok()
                .map(|c| CharClass::new([c..=c])),
            _ => None,
        }
    }

    /// Any number of an item.
    pub fn star(&mut self, item: Expression) -> Expression {
        let bare = |one| match self[one] {
            Node::Star(inner) | Node::List(inner, Expression::EMPTY) => inner,
            _ => one,
        };
        let solid = self
            .alternatives(item)
            .into_iter()
            .filter(|&one| one != Expression::EMPTY);
        let solid = solid.map(bare).collect_vec();
        if solid.is_empty() {
            return Expression::EMPTY;
        }
        let item = self.choice(solid);
        self.add(Node::Star(item))
    }

    /// One or more of an item, with a separator between them.
    pub fn list(&mut self, item: Expression, separator: Expression) -> Expression {
        match (&self[item], separator) {
            (Node::Class(class), Expression::EMPTY) => {
                self.add(Node::Run(class.clone(), class.clone()))
            }
            (Node::Star(_), Expression::EMPTY) => item,
            _ if item == Expression::EMPTY => self.star(separator),
            _ => self.add(Node::List(item, separator)),
        }
    }

    /// Some expressions, one after another.
    pub fn sequence(&mut self, expressions: impl IntoIterator<Item = Expression>) -> Expression {
        let mut parts = Vec::new();
        for part in expressions
            .into_iter()
            .flat_map(|one| self.parts(one))
            .collect_vec()
        {
            self.append(&mut parts, part);
        }
        match parts[..] {
            [only] => only,
            _ => self.add(Node::Sequence(parts)),
        }
    }

    /// Where a repeated part ends like what comes before it, the two are a list.
    fn append(&mut self, parts: &mut Vec<Expression>, part: Expression) {
        let (&Node::Star(item), Some(&last)) = (&self[part], parts.last()) else {
            return parts.push(part);
        };
        if last == part || self[last] == Node::List(item, Expression::EMPTY) {
            return;
        }
        if let (Node::Class(first), Node::Class(rest)) = (&self[last], &self[item])
            && !first.intersection(rest).is_empty()
        {
            let run = self.add(Node::Run(first.clone(), rest.clone()));
            parts.pop();
            return parts.push(run);
        }
        let repeated = self.parts(item);
        let alike = parts
            .iter()
            .rev()
            .zip(repeated.iter().rev())
            .take_while(|(a, b)| a == b);
        let (separator, item) = repeated.split_at(repeated.len() - alike.count());
        if item.iter().all(|&one| matches!(self[one], Node::Star(_))) {
            return parts.push(part);
        }
        parts.truncate(parts.len() - item.len());
        let [item, separator] = [item, separator].map(|some| self.sequence(some.iter().copied()));
        parts.push(self.list(item, separator));
    }

    /// Any of some expressions, of which there is at least one.
    pub fn choice(&mut self, expressions: impl IntoIterator<Item = Expression>) -> Expression {
        self.factored(expressions.into_iter().collect(), DEEPEST)
    }

    fn factored(&mut self, expressions: Vec<Expression>, depth: usize) -> Expression {
        let mut all = expressions
            .into_iter()
            .flat_map(|one| self.alternatives(one))
            .sorted()
            .dedup()
            .collect_vec();
        if depth > 0 && all.len() > 1 {
            for from_end in [true, false] {
                all = self.join_alike(all, from_end, depth - 1);
            }
        }
        self.join_classes(&mut all);
        if all.contains(&Expression::EMPTY) {
            self.absorb_empty(&mut all);
        }
        all.sort_unstable();
        all.dedup();
        match all[..] {
            [only] => only,
            _ => self.add(Node::Choice(all)),
        }
    }

    /// `a b | a c` is `a (b | c)`, and likewise from the end.
    fn join_alike(
        &mut self,
        all: Vec<Expression>,
        from_end: bool,
        depth: usize,
    ) -> Vec<Expression> {
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for one in all {
            let mut parts = self.parts(one);
            if from_end {
                parts.reverse();
            }
            // Brackets stay with their partners.
            let is_bracket = |part: &Expression| matches!(&self[*part], Node::Text(text) if "()[]{}\"'".contains(&text[..]));
            let key = parts
                .first()
                .copied()
                .filter(|part| !is_bracket(part))
                .ok_or(one);
            groups.entry(key).or_default().push((one, parts));
        }
        let mut joined = Vec::new();
        for group in groups.into_values() {
            let (first, model) = &group[0];
            if group.len() == 1 {
                joined.push(*first);
                continue;
            }
            let is_common = |&(at, part): &(usize, &Expression)| {
                group.iter().all(|(_, parts)| parts.get(at) == Some(part))
                    && !matches!(&self[*part], Node::Text(text) if at > 0 && "()[]{}\"'".contains(&text[..]))
            };
            let length = model.iter().enumerate().take_while(is_common).count();
            let mut oriented = |parts: &[Expression]| match from_end {
                true => self.sequence(parts.iter().rev().copied()),
                false => self.sequence(parts.iter().copied()),
            };
            let common = oriented(&model[..length]);
            let rests = group
                .iter()
                .map(|(_, parts)| oriented(&parts[length..]))
                .collect();
            let rest = self.factored(rests, depth);
            joined.push(self.sequence(if from_end {
                [rest, common]
            } else {
                [common, rest]
            }));
        }
        joined
    }

    /// If one alternative is a class, all single characters join it.
    fn join_classes(&mut self, all: &mut Vec<Expression>) {
        if all.iter().any(|&one| matches!(self[one], Node::Class(_))) {
            let classes = all.iter().filter_map(|&one| self.class(one)).collect_vec();
            all.retain(|&one| self.class(one).is_none());
            all.push(self.add(Node::Class(CharClass::new(
                classes.iter().flat_map(CharClass::ranges),
            ))));
        }
    }

    /// One or more, or none, is any number.
    fn absorb_empty(&mut self, all: &mut Vec<Expression>) {
        for at in 0..all.len() {
            let item = match self[all[at]].clone() {
                Node::Star(item) | Node::List(item, Expression::EMPTY) => item,
                Node::Run(first, rest) if first == rest && all.len() == 2 => {
                    self.add(Node::Class(rest))
                }
                _ => continue,
            };
            all[at] = self.add(Node::Star(item));
            return all.retain(|&one| one != Expression::EMPTY);
        }
    }
}
