//! The normal form: a body is one vertex, one edge, or two nonterminals and no edge.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Edge, GraphBody, GraphGrammar};
use crate::grammar::{Nonterminal, Rules};

/// How many of the calls on one vertex are considered for pairing.
const NEIGHBOURS: usize = 8;

impl GraphGrammar {
    /// A grammar of the same language in normal form. Bodies that already are stay as they are,
    /// and so does an empty one of rank 0. New nonterminals are named `N1`, `N2`, …
    pub fn normal_form(&self) -> Self {
        self.rewritten(|helpers, body| {
            if !body.is_normal() {
                helpers.replace_edges(body);
                helpers.pair_calls(body);
            }
        })
    }

    /// A grammar of the same language with at most two calls in a body.
    pub(super) fn binarised(&self) -> Self {
        self.rewritten(|helpers, body| helpers.pair_calls(body))
    }

    fn rewritten(&self, rewrite: impl Fn(&mut Helpers, &mut GraphBody)) -> Self {
        let mut helpers = Helpers {
            rules: self.rules.clone(),
            taken: self
                .rules
                .nonterminals()
                .map(|head| self.rules.name(head))
                .collect(),
            known: FxHashMap::default(),
            numbered: 0,
        };
        for head in self.rules.nonterminals() {
            let mut bodies = std::mem::take(helpers.rules.bodies_mut(head));
            bodies
                .iter_mut()
                .for_each(|body| rewrite(&mut helpers, body));
            *helpers.rules.bodies_mut(head) = bodies;
        }
        Self {
            rules: helpers.rules,
            ..*self
        }
    }
}

impl GraphBody {
    fn is_normal(&self) -> bool {
        match (&self.edges[..], self.calls.len()) {
            ([], 2) => true,
            ([], 0) => self.vertex_count() <= 1,
            ([edge], 0) => self.vertex_count() == 1 + usize::from(edge.from != edge.to),
            _ => false,
        }
    }

    /// The vertices of two calls: those that something else touches, and the others.
    fn divide(&self, pair: [usize; 2], attachments: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let [first, second] = pair.map(|nth| &self.calls[nth].arguments);
        let uses =
            |vertex| usize::from(first.contains(vertex)) + usize::from(second.contains(vertex));
        let vertices = first
            .iter()
            .chain(second.iter().filter(|vertex| !first.contains(vertex)));
        vertices.partition(|&vertex| attachments[*vertex] > uses(vertex))
    }

    /// The two calls that together need the fewest ports; equal ones, if there is a choice.
    fn closest_calls(&self, attachments: &[usize]) -> [usize; 2] {
        let mut calls_at = vec![Vec::new(); self.vertex_count()];
        for (nth, call) in self.calls.iter().enumerate() {
            call.arguments
                .iter()
                .for_each(|&vertex| calls_at[vertex].push(nth));
        }
        let sharing = calls_at
            .iter()
            .flat_map(|calls| calls.iter().take(NEIGHBOURS).tuple_combinations());
        let pairs = sharing.map(|(&first, &second)| [first, second]);
        pairs
            .min_by_key(|&pair| {
                (
                    self.divide(pair, attachments).0.len(),
                    self.calls[pair[0]] != self.calls[pair[1]],
                )
            })
            .unwrap_or([0, 1])
    }

    /// Removes new vertices that nothing touches.
    fn remove_vertices(&mut self, gone: &[usize]) {
        let ends = self
            .edges
            .iter_mut()
            .flat_map(|edge| [&mut edge.from, &mut edge.to]);
        for vertex in ends.chain(self.calls.iter_mut().flat_map(|call| &mut call.arguments)) {
            *vertex -= gone.iter().filter(|&gone| gone < vertex).count();
        }
        for vertex in gone.iter().sorted().rev() {
            self.labels.remove(vertex - self.rank);
        }
    }
}

/// The rules, with a new nonterminal for each distinct part that is moved out of a body.
struct Helpers<'a> {
    rules: Rules<GraphBody>,
    taken: FxHashSet<&'a str>,
    known: FxHashMap<GraphBody, Nonterminal>,
    numbered: usize,
}

impl Helpers<'_> {
    fn call(&mut self, body: GraphBody, arguments: Vec<usize>) -> Call {
        let body = GraphBody {
            rank: arguments.len(),
            ..body
        };
        let nonterminal = *self.known.entry(body).or_insert_with_key(|body| {
            let name = loop {
                self.numbered += 1;
                let name = format!("N{}", self.numbered);
                if !self.taken.contains(&*name) {
                    break name;
                }
            };
            let head = self.rules.declare(name);
            self.rules.add(head, body.clone());
            head
        });
        Call {
            nonterminal,
            arguments,
        }
    }

    /// Leaves only calls, and at least two.
    fn replace_edges(&mut self, body: &mut GraphBody) {
        for Edge { from, to, label } in std::mem::take(&mut body.edges) {
            let edges = vec![Edge {
                from: 0,
                to: usize::from(from != to),
                label,
            }];
            let ends = [from, to].into_iter().dedup().collect();
            body.calls.push(self.call(
                GraphBody {
                    edges,
                    ..GraphBody::default()
                },
                ends,
            ));
        }
        while body.calls.len() < 2 {
            let vertex = (0..body.vertex_count()).take(1).collect();
            body.calls.push(self.call(GraphBody::default(), vertex));
        }
    }

    fn pair_calls(&mut self, body: &mut GraphBody) {
        while body.calls.len() > 2 {
            let attachments = body.attachments();
            let pair = body.closest_calls(&attachments);
            let (ports, inner) = body.divide(pair, &attachments);
            let new: FxHashMap<_, _> = ports.iter().chain(&inner).copied().zip(0..).collect();
            let mut calls = pair.map(|nth| body.calls[nth].clone()).to_vec();
            for vertex in calls.iter_mut().flat_map(|call| &mut call.arguments) {
                *vertex = new[vertex];
            }
            let labels = inner
                .iter()
                .map(|vertex| body.labels[vertex - body.rank].clone())
                .collect();
            body.calls[pair[0]] = self.call(
                GraphBody {
                    labels,
                    calls,
                    ..GraphBody::default()
                },
                ports,
            );
            body.calls.remove(pair[1]);
            body.remove_vertices(&inner);
        }
    }
}
