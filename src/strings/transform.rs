//! Other rules for the same language, for tools that take only some shapes of grammar.

use indexmap::IndexMap;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{StringGrammar, Symbol};
use crate::grammar::{Body, Nonterminal, Rules};
use crate::model::{Error, Result};

/// A body with more nullable symbols than this is cut in two, since each doubles it.
const MOST_OPTIONAL: usize = 3;

/// The most rules that removing left recursion may add.
const MOST_ADDED_RULES: usize = 2_000_000;

impl StringGrammar {
    /// The same grammar with each terminal split into its tokens, and with only those characters in
    /// each class that can be a token.
    pub(crate) fn by_tokens(&self) -> Self {
        let mut split = self.clone();
        split.rules.rewrite(|symbol, body| match symbol {
            Symbol::Terminal(text) => {
                body.extend(
                    self.tokens
                        .split(&text)
                        .map(|token| Symbol::Terminal(token.into())),
                );
            }
            Symbol::Class(class) => body.push(Symbol::Class(class.tokens(self.tokens).into())),
            Symbol::Nonterminal(_) => body.push(symbol),
        });
        split
    }
}

fn as_nonterminal(symbol: &Symbol) -> Option<Nonterminal> {
    match symbol {
        Symbol::Nonterminal(used) => Some(*used),
        _ => None,
    }
}

impl Rules<Vec<Symbol>> {
    /// Makes each body anew: `push` is given each old symbol, and the new body so far.
    pub(crate) fn rewrite(&mut self, push: impl Fn(Symbol, &mut Vec<Symbol>)) {
        for head in self.nonterminals() {
            for body in self.bodies_mut(head) {
                for symbol in std::mem::take(body) {
                    push(symbol, body);
                }
            }
        }
    }

    /// For each nonterminal, whether it derives the empty string. No terminal may be empty.
    pub(super) fn nullable(&self) -> Vec<bool> {
        self.deriving(|body| body.nonterminals().count() == body.len())
    }

    /// Afterwards only the start can derive the empty string, and then no body uses it. No terminal
    /// may be empty.
    pub(crate) fn remove_empty_rules(&mut self) {
        let mut nullable = self.nullable();
        let mut head = Nonterminal::START;
        while head.index() < nullable.len() {
            for mut body in std::mem::take(self.bodies_mut(head)) {
                let is_optional = |symbol: &Symbol| {
                    as_nonterminal(symbol).is_some_and(|used| nullable[used.index()])
                };
                let mut optional = body.iter().positions(is_optional).collect_vec();
                if optional.len() > MOST_OPTIONAL {
                    optional.truncate(MOST_OPTIONAL);
                    let cut = optional[MOST_OPTIONAL - 1];
                    let tail = body.split_off(cut);
                    let empty = tail.iter().all(is_optional);
                    optional.retain(|&at| at < cut || empty);
                    nullable.push(empty);
                    let helper = self.declare(format!("{}_Tail", self.name(head)));
                    self.add(helper, tail);
                    body.push(Symbol::Nonterminal(helper));
                }
                for omitted in optional.into_iter().powerset() {
                    let kept = (0..body.len()).filter(|at| !omitted.contains(at));
                    let variant = kept.map(|at| body[at].clone()).collect_vec();
                    if !variant.is_empty() && variant != [Symbol::Nonterminal(head)] {
                        self.add(head, variant);
                    }
                }
            }
            head.0 += 1;
        }
        if nullable.first() == Some(&true) {
            self.add_empty_string();
        }
        self.prune();
        self.dedup();
    }

    /// Moves the start's rules to a new nonterminal, and lets the start be that or nothing.
    fn add_empty_string(&mut self) {
        let start = Nonterminal::START;
        let inner = self.declare(format!("{}_Some", self.name(start)));
        self.redirect(|used| if used == start { inner } else { used });
        let optional = vec![vec![Symbol::Nonterminal(inner)], Vec::new()];
        *self.bodies_mut(inner) = std::mem::replace(self.bodies_mut(start), optional);
    }

    /// The groups of nonterminals that lead to each other through the symbols that `lead` picks.
    fn cycles(&self, lead: impl Fn(&[Symbol]) -> Option<&Symbol>) -> Vec<Vec<Nonterminal>> {
        let edges =
            (self.iter()).filter_map(|(head, body)| Some((head.0, as_nonterminal(lead(body)?)?.0)));
        let graph = DiGraph::<(), ()>::from_edges(edges);
        let nonterminal = |node: &NodeIndex| Nonterminal(node.index() as u32);
        let groups = kosaraju_scc(&graph).into_iter();
        groups
            .filter(|group| group.len() > 1 || graph.contains_edge(group[0], group[0]))
            .map(|group| group.iter().map(nonterminal).sorted().collect())
            .collect()
    }

    fn join_unit_cycles(&mut self) {
        let mut leaders = self.nonterminals().collect_vec();
        for cycle in self.cycles(|body| body.iter().exactly_one().ok()) {
            for &member in &cycle[1..] {
                leaders[member.index()] = cycle[0];
                let bodies = std::mem::take(self.bodies_mut(member));
                self.bodies_mut(cycle[0]).extend(bodies);
            }
        }
        self.redirect(|used| leaders[used.index()]);
        for head in self.nonterminals() {
            self.bodies_mut(head)
                .retain(|body| *body != [Symbol::Nonterminal(head)]);
        }
    }

    /// Afterwards no nonterminal derives a string of symbols that begins with itself.
    pub(crate) fn remove_left_recursion(&mut self) -> Result<()> {
        if !self.may_be_left_recursive() {
            return Ok(());
        }
        self.remove_empty_rules();
        self.join_unit_cycles();
        let cycles = self.cycles(<[Symbol]>::first);
        let mut allowance = MOST_ADDED_RULES;
        for cycle in &cycles {
            let corners = self.take_corners(cycle);
            allowance = allowance
                .checked_sub(cycle.len() * corners.len())
                .ok_or_else(|| {
                    Error::Limit(format!(
                        "removing left recursion passes the limit of {MOST_ADDED_RULES} rules: \
                     learn from fewer samples, or choose another --format"
                    ))
                })?;
            for &goal in cycle {
                self.add_climbs(goal, cycle, &corners);
            }
        }
        self.prune();
        self.dedup();
        Ok(())
    }

    fn may_be_left_recursive(&self) -> bool {
        let nullable = self.nullable();
        let hides_more = |body: &Vec<Symbol>| {
            let first = body.first().and_then(as_nonterminal);
            body.len() > 1 && first.is_some_and(|first| nullable[first.index()])
        };
        self.iter().any(|(_, body)| hides_more(body)) || !self.cycles(<[Symbol]>::first).is_empty()
    }

    /// Takes away the rules of a left-recursive group, each split after its first symbol if that
    /// is in the group. Where several goals will copy them, like rules become one.
    fn take_corners(&mut self, cycle: &[Nonterminal]) -> Vec<Corner> {
        let mut corners = Vec::new();
        for &head in cycle {
            let mut rests: IndexMap<Option<Nonterminal>, Vec<Vec<Symbol>>> = IndexMap::new();
            for mut body in std::mem::take(self.bodies_mut(head)) {
                let first = body.first().and_then(as_nonterminal);
                let first = first.filter(|first| cycle.binary_search(first).is_ok());
                body.drain(..usize::from(first.is_some()));
                rests.entry(first).or_default().push(body);
            }
            for (first, mut rests) in rests {
                if rests.len() > 1 && (cycle.len() > 1 || first.is_none()) {
                    let suffix = if first.is_some() { "Step" } else { "Base" };
                    let helper = self.declare(format!("{}_{suffix}", self.name(head)));
                    *self.bodies_mut(helper) =
                        rests.extract_if(.., |rest| !rest.is_empty()).collect();
                    rests.push(vec![Symbol::Nonterminal(helper)]);
                }
                corners.extend(rests.into_iter().map(|rest| Corner { head, first, rest }));
            }
        }
        corners
    }

    /// The left-corner transform: the goal is any rule that begins outside the group, and then a
    /// climb from that rule's head up to the goal.
    fn add_climbs(&mut self, goal: Nonterminal, cycle: &[Nonterminal], corners: &[Corner]) {
        let mut climbs = FxHashMap::default();
        for &from in cycle {
            let after = if from == goal {
                "Rest"
            } else {
                self.name(from)
            };
            climbs.insert(from, self.declare(format!("{}_{after}", self.name(goal))));
        }
        for Corner { head, first, rest } in corners {
            let body = [rest, &[Symbol::Nonterminal(climbs[head])][..]].concat();
            self.add(first.map_or(goal, |first| climbs[&first]), body);
        }
        self.add(climbs[&goal], Vec::new());
    }
}

/// The rule `head -> first rest`.
struct Corner {
    head: Nonterminal,
    first: Option<Nonterminal>,
    rest: Vec<Symbol>,
}
