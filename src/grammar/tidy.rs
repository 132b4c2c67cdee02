//! Making a grammar smaller without changing its language.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Body, Lists, Nonterminal, Rules, twins};
use crate::model::{Control, Result};

/// A nonterminal that is used twice stays if its one body is larger than this:
/// otherwise `A -> B B`, `B -> C C`, … would double the grammar at each step.
const MOST_COPIED: usize = 32;

impl<B: Body> Rules<B> {
    /// Prunes, inlines and joins twins until the grammar shrinks no more. If interrupted, it
    /// still has its language.
    pub fn tidy(&mut self, control: &Control) -> Result<()> {
        loop {
            let before = self.len();
            self.join_twins_under(control)?;
            self.inline(control)?;
            if self.len() == before {
                return Ok(());
            }
        }
    }

    /// The nonterminals that have no rule.
    pub fn undefined(&self) -> impl Iterator<Item = Nonterminal> {
        self.nonterminals()
            .filter(|&head| self.bodies(head).is_empty())
    }

    /// For each nonterminal, whether it has a finished derivation that uses only admitted bodies.
    pub fn deriving(&self, admit: impl Fn(&B) -> bool) -> Vec<bool> {
        let mut derives = vec![false; self.nonterminals().len()];
        for head in self.bottom_up(admit) {
            derives[head.index()] = true;
        }
        derives
    }

    /// Drops the rules and nonterminals that no derivation from the start can use.
    pub fn prune(&mut self) {
        let productive = self.deriving(|_| true);
        if productive.contains(&false) {
            for head in self.nonterminals() {
                self.bodies_mut(head)
                    .retain(|body| body.nonterminals().all(|used| productive[used.index()]));
            }
        }
        let mut reached = vec![false; productive.len()];
        let mut pending =
            Vec::from_iter((productive.first() == Some(&true)).then_some(Nonterminal::START));
        while let Some(head) = pending.pop() {
            if !std::mem::replace(&mut reached[head.index()], true) {
                let used = self.bodies(head).iter().flat_map(Body::nonterminals);
                pending.extend(used.filter(|used| !reached[used.index()]));
            }
        }
        if reached.contains(&false) {
            self.retain(&reached);
        }
    }

    /// Drops each rule that repeats an earlier one.
    pub fn dedup(&mut self) {
        for head in self.nonterminals() {
            let bodies = self.bodies_mut(head);
            if bodies.len() > 1 {
                let mut seen = FxHashSet::default();
                let mut first = bodies.iter().map(|body| seen.insert(body)).collect_vec();
                first.reverse();
                bodies.retain(|_| first.pop() == Some(true));
            }
        }
    }

    /// Prunes, and replaces each nonterminal that has one rule by that rule's body.
    pub fn inline(&mut self, control: &Control) -> Result<()> {
        self.prune();
        control.check()?;
        let count = self.nonterminals().len();
        let mut uses = vec![0_usize; count];
        for used in self.iter().flat_map(|(_, body)| body.nonterminals()) {
            uses[used.index()] += 1;
        }
        let single = |head| head != Nonterminal::START && self.bodies(head).len() == 1;
        let mut order = self.bottom_up(|_| true);
        order.retain(|&head| single(head));

        let mut inlined = vec![false; count];
        for head in order {
            control.check()?;
            self.expand(head, &inlined);
            let small = self.bodies(head)[0].size() <= MOST_COPIED;
            inlined[head.index()] = small || uses[head.index()] == 1;
        }
        for head in self.nonterminals() {
            control.check()?;
            self.expand(head, &inlined);
        }
        if inlined.contains(&true) {
            self.prune();
        }
        control.check()?;
        self.dedup();
        Ok(())
    }

    /// Prunes, and joins nonterminals whose rules are the same once they are joined, as in
    /// `A -> 'a' A | 'b'` and `B -> 'a' B | 'b'`. The first of each group keeps its name.
    pub fn join_twins(&mut self) {
        // Only a cancellation could fail this, and nobody else holds the control.
        let _ = self.join_twins_under(&Control::default());
    }

    /// Like [`join_twins`](Self::join_twins), with cancellation.
    pub(crate) fn join_twins_under(&mut self, control: &Control) -> Result<()> {
        self.prune();
        let leaders = twins::leaders(self, control)?;
        if !leaders.iter().copied().eq(self.nonterminals()) {
            self.redirect(|used| leaders[used.index()]);
            self.prune();
        }
        control.check()?;
        self.dedup();
        Ok(())
    }

    /// Puts the rules of the first nonterminal that is used just once in the place of that use.
    /// Returns whether there was one. The rules must have been pruned.
    pub(crate) fn unfold_one(&mut self) -> bool {
        let mut uses = vec![Vec::new(); self.nonterminals().len()];
        for head in self.nonterminals() {
            for (at, body) in self.bodies(head).iter().enumerate() {
                for (nth, used) in body.nonterminals().enumerate() {
                    uses[used.index()].push((head, at, nth));
                }
            }
        }
        let mut others = self.nonterminals().zip(uses).skip(1);
        let Some((used, uses)) = others.find(|(_, uses)| uses.len() == 1) else {
            return false;
        };
        let (head, at, nth) = uses[0];
        let outer = self.bodies_mut(head).remove(at);
        for inner in std::mem::take(self.bodies_mut(used)) {
            self.add(head, outer.substitute(nth, &inner));
        }
        true
    }

    /// Puts the bodies of the inlined nonterminals into the rules of `head`.
    fn expand(&mut self, head: Nonterminal, inlined: &[bool]) {
        let mut bodies = std::mem::take(self.bodies_mut(head));
        for body in &mut bodies {
            let uses = body.nonterminals().enumerate();
            let uses = uses.filter(|(_, used)| inlined[used.index()]).collect_vec();
            for &(nth, used) in uses.iter().rev() {
                *body = body.substitute(nth, &self.bodies(used)[0]);
            }
        }
        *self.bodies_mut(head) = bodies;
    }

    /// The nonterminals that derive something by admitted rules, each after all that one of its
    /// rules uses.
    fn bottom_up(&self, admit: impl Fn(&B) -> bool) -> Vec<Nonterminal> {
        let count = self.nonterminals().len();
        let (mut heads, mut missing, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for (head, body) in self.iter().filter(|(_, body)| admit(body)) {
            let before = uses.len();
            uses.extend(body.nonterminals().map(|used| (used.0, heads.len() as u32)));
            missing.push(uses.len() - before);
            heads.push(head);
        }
        let users = Lists::group(count, uses);
        let mut ready = missing.iter().positions(|&left| left == 0).collect_vec();
        let mut seen = vec![false; count];
        let mut order = Vec::new();
        while let Some(rule) = ready.pop() {
            let head = heads[rule];
            if std::mem::replace(&mut seen[head.index()], true) {
                continue;
            }
            order.push(head);
            for &user in &users[head.0] {
                missing[user as usize] -= 1;
                if missing[user as usize] == 0 {
                    ready.push(user as usize);
                }
            }
        }
        order
    }
}
