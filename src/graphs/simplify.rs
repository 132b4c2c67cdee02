//! Making a learned grammar smaller without changing its language.
//!
//! Learners state every rule that holds, and most follow from the others. To ask the parser whether
//! a body does, each of its calls is *frozen* into a vertex with an edge to each argument.

use itertools::Itertools;

use super::{Alphabet, Call, Edge, Fragment, Graph, GraphBody, GraphGrammar, GraphParser, Label};
use crate::grammar::{Body, Language, Nonterminal, Parser, Rules};
use crate::model::{Control, Error, Result};

/// Rules tested times the size of the grammar that tests them. Past this, the rest are kept.
const MOST_EFFORT: usize = 50_000_000;
/// The most rules that are each tested against all the others.
const MOST_RETESTED: usize = 300;

type Rule = (Nonterminal, GraphBody);

impl GraphGrammar {
    /// A grammar of the same language, without the rules that can be shown to follow from others,
    /// and with nonterminals inlined where that adds no rule.
    pub fn simplified(mut self, control: &Control) -> Result<Self> {
        self.rules.prune();
        self.drop_implied(control)?;
        loop {
            let before = self.rules.len();
            self.standardise(control)?;
            self.rules.tidy();
            if self.rules.len() <= MOST_RETESTED {
                self.drop_dispensable(control)?;
                self.inline_single_uses();
            }
            if self.rules.len() == before || self.rules.len() > 100 * MOST_RETESTED {
                self.standardise(control)?;
                return Ok(self);
            }
        }
    }

    /// Numbers each body's vertices canonically, so that isomorphic bodies are equal.
    fn standardise(&mut self, control: &Control) -> Result<()> {
        for head in self.rules.nonterminals() {
            for body in self.rules.bodies_mut(head) {
                control.check()?;
                *body = standard(body, self.directed);
            }
            self.rules.bodies_mut(head).sort_by_key(size);
        }
        self.rules.dedup();
        Ok(())
    }

    fn take_rules(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for head in self.rules.nonterminals() {
            rules.extend(
                self.rules
                    .bodies_mut(head)
                    .drain(..)
                    .map(|body| (head, body)),
            );
        }
        rules
    }

    fn put_rules(&mut self, rules: Vec<Rule>) {
        rules
            .into_iter()
            .for_each(|(head, body)| self.rules.add(head, body));
        self.rules.prune();
    }

    fn ranks(&self) -> Vec<usize> {
        self.rules
            .nonterminals()
            .map(|head| self.rank(head))
            .collect()
    }

    /// Takes the rules simplest first, and keeps those that the earlier ones do not derive.
    fn drop_implied(&mut self, control: &Control) -> Result<()> {
        let ranks = self.ranks();
        if ranks.len() * self.rules.len() > MOST_EFFORT {
            return Ok(());
        }
        let weights = weights(&self.rules);
        let mut rules = self.take_rules();
        rules.sort_by_cached_key(|(_, body)| {
            let calls = body
                .calls
                .iter()
                .map(|call| weights[call.nonterminal.index()]);
            (
                calls.clone().min(),
                calls.fold(size(body), usize::saturating_add),
            )
        });
        control.begin("simplifying the grammar", rules.len());
        let (mut kept, mut effort) = (Vec::new(), 0);
        let (mut prover, mut known) = (Prover::new(&kept, &ranks, self.directed), 0);
        for (done, rule) in rules.into_iter().enumerate() {
            control.reach(done)?;
            effort += ranks.len() + known;
            if effort > MOST_EFFORT || !prover.derives(rule.0, &rule.1, control)? {
                kept.push(rule);
            }
            if effort <= MOST_EFFORT && kept.len() > known + (known + ranks.len()) / 64 {
                (prover, known) = (Prover::new(&kept, &ranks, self.directed), kept.len());
            }
        }
        self.put_rules(kept);
        Ok(())
    }

    /// Drops each rule, largest first, that the others derive; or all of whose cases they derive,
    /// taking the rules of one call as the cases.
    fn drop_dispensable(&mut self, control: &Control) -> Result<()> {
        let ranks = self.ranks();
        let mut rules = self.take_rules();
        rules.sort_by_key(|(_, body)| (body.calls.len(), size(body)));
        for at in (0..rules.len()).rev() {
            let (head, body) = rules.remove(at);
            let prover = Prover::new(&rules, &ranks, self.directed);
            let mut follows = prover.derives(head, &body, control)?;
            for (nth, callee) in body.nonterminals().enumerate() {
                let mut cases = rules.iter().filter(|rule| rule.0 == callee);
                follows = follows
                    || cases.try_fold(true, |all, (_, case)| {
                        Ok::<_, Error>(
                            all && prover.derives(head, &body.substitute(nth, case), control)?,
                        )
                    })?;
            }
            if !follows {
                rules.insert(at, (head, body));
            }
        }
        self.put_rules(rules);
        Ok(())
    }

    /// Replaces the only call of a nonterminal by each of its rules.
    fn inline_single_uses(&mut self) {
        for callee in self.rules.nonterminals().skip(1) {
            let uses = self.rules.nonterminals().flat_map(|head| {
                let bodies = self.rules.bodies(head).iter().enumerate();
                bodies.flat_map(move |(at, body)| {
                    body.nonterminals()
                        .positions(move |used| used == callee)
                        .map(move |nth| (head, at, nth))
                })
            });
            if let Ok((head, at, nth)) = uses.exactly_one().map_err(drop) {
                let cases = std::mem::take(self.rules.bodies_mut(callee));
                let bodies = self.rules.bodies_mut(head);
                let outer = bodies.remove(at);
                bodies.extend(cases.iter().map(|case| outer.substitute(nth, case)));
            }
        }
        self.rules.prune();
    }
}

fn size(body: &GraphBody) -> usize {
    body.labels.len() + body.edges.len() + body.calls.len()
}

/// By nonterminal, about the size of its smallest derivation: enough to order rules by.
fn weights(rules: &Rules<GraphBody>) -> Vec<usize> {
    let mut weights = vec![usize::MAX; rules.nonterminals().len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (head, body) in rules.iter() {
            let weight = body.nonterminals().fold(size(body), |sum, callee| {
                sum.saturating_add(weights[callee.index()])
            });
            changed |= weight < weights[head.index()];
            weights[head.index()] = weight.min(weights[head.index()]);
        }
    }
    weights
}

/// The body with its own labels marked, so that none is mistaken for that of a frozen call.
fn marked(body: &GraphBody) -> GraphBody {
    let mut body = body.clone();
    for label in body
        .labels
        .iter_mut()
        .chain(body.edges.iter_mut().map(|edge| &mut edge.label))
    {
        *label = format!("={label}").into();
    }
    body
}

/// Adds a vertex with this label, and an edge from it to each argument.
fn add_star(body: &mut GraphBody, label: &str, arguments: &[usize]) {
    let from = body.vertex_count();
    body.labels.push(label.into());
    let spoke = |(port, &to)| Edge {
        from,
        to,
        label: Label::from(format!("{label}.{port}")),
    };
    body.edges.extend(arguments.iter().enumerate().map(spoke));
}

fn frozen(body: &GraphBody) -> GraphBody {
    let mut frozen = marked(body);
    for call in std::mem::take(&mut frozen.calls) {
        add_star(
            &mut frozen,
            &format!("call {}", call.nonterminal.0),
            &call.arguments,
        );
    }
    frozen
}

/// Turns ports into vertices, and marks them as those of `head`.
fn capped(mut body: GraphBody, head: Nonterminal) -> GraphBody {
    let ports = Vec::from_iter(0..std::mem::take(&mut body.rank));
    body.labels
        .splice(..0, ports.iter().map(|_| Label::default()));
    add_star(&mut body, &format!("head {}", head.0), &ports);
    body
}

fn standard(body: &GraphBody, directed: bool) -> GraphBody {
    let (frozen, mut alphabet) = (frozen(body), Alphabet::default());
    let labels = frozen
        .labels
        .iter()
        .chain(frozen.edges.iter().map(|edge| &edge.label));
    for label in labels.sorted_unstable() {
        alphabet.intern(label);
    }
    let fragment = Fragment::from_body(&frozen, directed, &mut alphabet);
    let canonical = fragment.canonical_order();
    let order = fragment.renumbered(&canonical).reading_order().into_iter();
    let order = order
        .map(|at| canonical[at as usize] as usize)
        .filter(|&vertex| vertex < body.vertex_count());
    renumbered(body, &order.collect_vec(), directed)
}

fn renumbered(body: &GraphBody, order: &[usize], directed: bool) -> GraphBody {
    let mut new = vec![0; order.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(at, &vertex)| new[vertex] = at);
    let edges = body.edges.iter().map(|edge| {
        let (from, to) = (new[edge.from], new[edge.to]);
        let (from, to) = if directed {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        };
        Edge {
            from,
            to,
            label: edge.label.clone(),
        }
    });
    let calls = body.calls.iter().map(|call| Call {
        arguments: call.arguments.iter().map(|&vertex| new[vertex]).collect(),
        ..*call
    });
    GraphBody {
        rank: body.rank,
        labels: order[body.rank..]
            .iter()
            .map(|vertex| body.labels[vertex - body.rank].clone())
            .collect(),
        edges: edges.sorted().collect(),
        calls: calls.sorted().collect(),
    }
}

/// Decides whether some rules derive a body, calls and all.
struct Prover {
    parser: GraphParser,
    directed: bool,
}

impl Prover {
    fn new(known: &[Rule], ranks: &[usize], directed: bool) -> Self {
        let shifted = |nonterminal: Nonterminal| Nonterminal(nonterminal.0 + 1);
        let mut rules = Rules::default();
        let start = rules.declare("");
        for (nonterminal, &rank) in (0..).map(Nonterminal).zip(ranks) {
            let calls = vec![Call {
                nonterminal,
                arguments: (0..rank).collect(),
            }];
            let mut call = GraphBody {
                rank,
                calls,
                ..GraphBody::default()
            };
            let head = rules.declare("");
            rules.add(head, frozen(&call));
            call.renumber(shifted);
            rules.add(start, capped(call, nonterminal));
        }
        for (head, body) in known {
            let mut body = marked(body);
            body.renumber(shifted);
            rules.add(shifted(*head), body);
        }
        Self {
            parser: GraphGrammar { rules, directed }.parser(),
            directed,
        }
    }

    fn derives(&self, head: Nonterminal, body: &GraphBody, control: &Control) -> Result<bool> {
        let (body, mut graph) = (capped(frozen(body), head), Graph::new(self.directed));
        for label in body.labels {
            graph.add_vertex(label);
        }
        body.edges
            .into_iter()
            .for_each(|edge| graph.add_edge(edge.from, edge.to, edge.label));
        match self.parser.accepts(&graph, control) {
            // Keeping a rule is always safe.
            Err(Error::Limit(_)) => Ok(false),
            verdict => verdict,
        }
    }
}
