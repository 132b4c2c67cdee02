//! How much the nonterminals of a pruned grammar add: nothing, some least amount, or any.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Call, GraphBody, GraphGrammar};
use crate::grammar::{Body, Nonterminal};
use crate::model::{Control, Result};

impl GraphGrammar {
    /// Prunes, and removes the calls of nonterminals that derive only their ports, such as
    /// `V(a) -> { } | { V(a); V(a) }`.
    pub(super) fn drop_void_calls(&mut self) {
        self.rules.prune();
        let solid = self.can_use(|_, body| body.adds_something());
        for head in self.rules.nonterminals() {
            let bodies = self.rules.bodies_mut(head);
            for body in bodies.iter_mut() {
                body.calls.retain(|call| solid[call.nonterminal.index()]);
            }
            bodies.retain(|body| !body.is_just(head));
        }
        self.rules.prune();
    }

    /// By nonterminal, whether it derives pieces of any size. No call may be void.
    pub(super) fn endless(&self) -> Vec<bool> {
        let calls = self
            .rules
            .iter()
            .flat_map(|(head, body)| body.nonterminals().map(move |callee| (head.0, callee.0)));
        let mut cycle_of = vec![0; self.rules.nonterminals().len()];
        for (cycle, members) in kosaraju_scc(&DiGraph::<(), ()>::from_edges(calls))
            .into_iter()
            .enumerate()
        {
            members
                .into_iter()
                .for_each(|member| cycle_of[member.index()] = cycle);
        }
        self.can_use(|head, body| {
            let returns = body
                .nonterminals()
                .any(|callee| cycle_of[callee.index()] == cycle_of[head.index()]);
            returns && (body.adds_something() || body.calls.len() > 1)
        })
    }

    /// By nonterminal, the least that the rules of one derivation cost together.
    pub(super) fn least_costs(
        &self,
        cost: fn(&GraphBody) -> usize,
        control: &Control,
    ) -> Result<Vec<usize>> {
        let mut least = vec![usize::MAX; self.rules.nonterminals().len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            control.check()?;
            // Callees mostly come after their callers.
            for head in self.rules.nonterminals().rev() {
                for body in self.rules.bodies(head) {
                    let total = body.total(cost(body), &least);
                    changed |= total < least[head.index()];
                    least[head.index()] = total.min(least[head.index()]);
                }
            }
        }
        Ok(least)
    }

    /// By nonterminal, whether a derivation from it can use such a rule.
    fn can_use(&self, is_such: impl Fn(Nonterminal, &GraphBody) -> bool) -> Vec<bool> {
        let mut callers = vec![Vec::new(); self.rules.nonterminals().len()];
        let mut pending = Vec::new();
        for (head, body) in self.rules.iter() {
            body.nonterminals()
                .for_each(|callee| callers[callee.index()].push(head));
            pending.extend(is_such(head, body).then_some(head));
        }
        let mut can = vec![false; callers.len()];
        while let Some(head) = pending.pop() {
            can[head.index()] = true;
            pending.append(&mut callers[head.index()]);
        }
        can
    }
}

impl GraphBody {
    /// The body's `own` cost, and that of each call.
    pub(super) fn total(&self, own: usize, costs: &[usize]) -> usize {
        self.nonterminals()
            .fold(own, |sum, callee| sum.saturating_add(costs[callee.index()]))
    }

    fn adds_something(&self) -> bool {
        !self.labels.is_empty() || !self.edges.is_empty()
    }

    /// Whether it only calls this nonterminal on its own ports, in order.
    fn is_just(&self, head: Nonterminal) -> bool {
        let is_head = |call: &Call| call.nonterminal == head && call.arguments.is_sorted();
        !self.adds_something() && matches!(&self.calls[..], [call] if is_head(call))
    }
}
