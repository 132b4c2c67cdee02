//! Writing most classes as rows of a few others.
//!
//! Shapes are taken shortest first. A class is guessed to be just the row that its shortest member
//! gives. That row derives nothing that the class does not; if it also derives each row that the
//! other members give, the two are equal. Where it does not, the class becomes *prime*, a
//! nonterminal of its own, and the pass is made again.
//!
//! A bolder guess is tried first: fold the row by the rules so far, so that `( S Op S ) Op` becomes
//! `S Op`. Such a *loose* row may derive more than its class. That does no harm for as long as it
//! only serves to show that a rule is not needed, which is so when the samples have converged.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::recognizer::{Budget, Recognizer};
use super::rows::{EMPTY, Row, Rows};
use super::shapes::{NodeId, Shapes};
use super::signs::Signs;
use crate::model::{Control, Result};

/// Rules over nodes.
pub struct Factored {
    rules: Vec<(NodeId, Row)>,
    rows: Rows,
}

impl Factored {
    pub fn heads(&self) -> impl Iterator<Item = NodeId> {
        self.rules.iter().map(|&(head, _)| head)
    }

    pub fn rules(&self) -> impl Iterator<Item = (NodeId, Signs)> {
        (self.rules.iter()).map(|&(head, body)| (head, self.rows.signs(body)))
    }
}

/// How many passes may guess. The next takes every class for prime, and cannot fail.
const GUESSING_PASSES: usize = 4;
/// With more nodes than this, that last pass parses nothing. It would spare few rules, and its
/// tables would be the largest of all.
const UNCHECKED_NODES: usize = 1_000_000;

/// Rules over nodes that have the language of the shapes, once those of single tokens are added.
/// With `hurry`, exact rows are not guessed, which saves passes and costs a few rules.
pub fn factor(shapes: &Shapes, budget: Budget, hurry: bool, control: &Control) -> Result<Factored> {
    let nodes = 0..shapes.len() as NodeId;
    let exact_passes = if hurry { 0 } else { GUESSING_PASSES };
    for (passes, may_fold) in [(GUESSING_PASSES, true), (exact_passes, false)] {
        let is_token = |node| shapes.span(node).len == 1;
        let mut is_prime = nodes.clone().map(is_token).collect_vec();
        is_prime[0] = true;
        for _ in 0..passes {
            let mut pass = Pass::new(shapes, &is_prime, may_fold, budget);
            if !pass.run(control)? {
                break;
            }
            if !pass.promote(&mut is_prime, control)? {
                return Ok(pass.finish());
            }
        }
    }
    let is_prime = nodes.map(|node| shapes.is_class(node)).collect_vec();
    let steps = if shapes.len() > UNCHECKED_NODES {
        0
    } else {
        budget.steps
    };
    let mut pass = Pass::new(shapes, &is_prime, false, Budget { steps, ..budget });
    pass.run(control)?;
    Ok(pass.finish())
}

/// A rule would have had a loose body.
struct TooLoose;

struct Pass<'a> {
    shapes: &'a Shapes,
    may_fold: bool,
    rows: Rows,
    /// The row that stands for each node; empty until its first shape is taken.
    forms: Vec<Row>,
    is_loose: Vec<bool>,
    /// The prefixes that became nonterminals, by their bodies.
    twins: FxHashMap<SmallVec<[Row; 4]>, Row>,
    checked: FxHashSet<(NodeId, Row)>,
    /// The bodies that a guess did not derive when they came. Later rules may yet help it.
    doubts: Vec<(NodeId, Row)>,
    rules: Vec<(NodeId, Row)>,
    recognizer: Recognizer,
}

impl<'a> Pass<'a> {
    fn new(shapes: &'a Shapes, is_prime: &[bool], may_fold: bool, budget: Budget) -> Self {
        let mut rows = Rows::default();
        let form = |(node, &is_prime)| match is_prime {
            true => rows.extend(EMPTY, &[node]),
            false => EMPTY,
        };
        Self {
            shapes,
            may_fold,
            forms: (0..).zip(is_prime).map(form).collect(),
            rows,
            is_loose: vec![false; is_prime.len()],
            twins: FxHashMap::default(),
            checked: FxHashSet::default(),
            doubts: Vec::new(),
            rules: Vec::new(),
            recognizer: Recognizer::new(is_prime.len(), budget),
        }
    }

    /// False if the guesses were too loose to go on.
    fn run(&mut self, control: &Control) -> Result<bool> {
        let agenda = &self.shapes.agenda;
        control.begin("factoring rules", agenda.len());
        for (done, &(node, shape)) in agenda.iter().enumerate() {
            control.reach(done)?;
            if self.take(node, shape).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn finish(self) -> Factored {
        let Self {
            rules, mut rows, ..
        } = self;
        rows.freeze();
        Factored { rules, rows }
    }

    /// Makes each class prime whose guess failed, and tells whether there was one.
    fn promote(&mut self, is_prime: &mut [bool], control: &Control) -> Result<bool> {
        let mut has_failed = false;
        for &(class, body) in &self.doubts {
            control.check()?;
            let rows = || [self.forms[class as usize], body].map(|row| self.rows.signs(row));
            if !is_prime[class as usize] {
                let [form, body] = rows();
                is_prime[class as usize] = !self.recognizer.derives(&form, &body);
                has_failed |= is_prime[class as usize];
            }
        }
        Ok(has_failed)
    }

    /// Sees to it that a node's form derives a shape.
    fn take(&mut self, node: NodeId, shape: NodeId) -> Result<(), TooLoose> {
        let pairs = self.shapes.pairs(shape);
        let is_loose = pairs
            .iter()
            .flatten()
            .any(|&half| self.is_loose[half as usize]);
        let halves = pairs
            .iter()
            .map(|pair| pair.map(|half| self.forms[half as usize]));
        let mut bodies = halves
            .map(|[left, right]| self.rows.join(left, right))
            .collect::<SmallVec<[Row; 8]>>();
        bodies.sort_unstable();
        bodies.dedup();
        let form = self.forms[node as usize];
        if form == EMPTY {
            self.is_loose[node as usize] = is_loose;
            self.forms[node as usize] = self.choose_form(node, node == shape, &bodies)?;
            return Ok(());
        }
        bodies.retain(|&mut body| body != form && self.checked.insert((node, body)));
        for (body, signs) in self.shortest_first(&bodies) {
            let source = self.rows.signs(form);
            if self.recognizer.derives(&source, &signs) {
                continue;
            }
            match source[..] == [node] {
                true if is_loose => return Err(TooLoose),
                true => self.add(node, body, &signs),
                false => self.doubts.push((node, body)),
            }
        }
        Ok(())
    }

    /// A row that derives all the bodies or, if there is none, a new nonterminal.
    fn choose_form(
        &mut self,
        node: NodeId,
        is_prefix: bool,
        bodies: &[Row],
    ) -> Result<Row, TooLoose> {
        if bodies.len() == 1 && (is_prefix || !self.may_fold) {
            return Ok(bodies[0]);
        }
        let mut best: Vec<(Row, Signs)> = Vec::new();
        for (body, signs) in self.shortest_first(bodies) {
            if !(best.iter()).any(|(_, other)| self.recognizer.derives(other, &signs)) {
                best.push((body, signs));
            }
        }
        if self.may_fold {
            let folded = self.recognizer.fold(&best[0].1);
            let is_new = folded != best[0].1;
            if is_new
                && best[1..]
                    .iter()
                    .all(|(_, signs)| self.recognizer.derives(&folded, signs))
            {
                self.is_loose[node as usize] = true;
                return Ok(self.rows.extend(EMPTY, &folded));
            }
        }
        if let [(only, _)] = best[..] {
            return Ok(only);
        }
        if self.is_loose[node as usize] {
            return Err(TooLoose);
        }
        let own = self.rows.extend(EMPTY, &[node]);
        let key = || best.iter().map(|&(body, _)| body).collect();
        let twin = if is_prefix {
            *self.twins.entry(key()).or_insert(own)
        } else {
            own
        };
        if twin == own {
            (best.iter()).for_each(|(body, signs)| self.add(node, *body, signs));
        }
        Ok(twin)
    }

    fn shortest_first(&self, bodies: &[Row]) -> Vec<(Row, Signs)> {
        let spelled = bodies.iter().map(|&body| (body, self.rows.signs(body)));
        spelled.sorted_by_key(|(_, signs)| signs.len()).collect()
    }

    fn add(&mut self, head: NodeId, body: Row, signs: &Signs) {
        self.recognizer.add(head, signs);
        self.rules.push((head, body));
    }
}
