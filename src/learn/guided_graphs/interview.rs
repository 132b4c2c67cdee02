//! Choosing the next question, and knowing when there is none left worth asking.

use std::cmp::Reverse;

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::draft::{Cost, Draft};
use super::generate::{Exchange, Generator, exchanges};
use super::habits::{Star, stars};
use super::inquiry::{Inquiry, LARGE};
use super::likeness::Likeness;
use super::parse::{PATIENCE, Parser};
use super::probe::{Probe, Purpose};
use super::shape::Shape;
use super::spelling::Spelling;
use super::store::Id;
use super::tune;
use crate::model::{Control, Result};

/// A draft that costs at most this much more than the best is a rival, and must be ruled out.
const MARGIN: Cost = 6;
const MAX_RIVALS: usize = 24;
/// How many graphs of each size are made from the best draft, and from a rival.
const WIDTH: usize = 16;
const RIVAL_WIDTH: usize = 5;
/// Questions have up to this many items more than the samples.
const REACH: usize = 4;
/// The most exchanges that are kept.
const MAX_EXCHANGES: usize = 150;

/// A question that was put.
struct Asked {
    graph: Id,
    purpose: Purpose,
    /// Whether the answer went against the grammar.
    surprise: bool,
}

pub struct Interview<'a> {
    spelling: &'a Spelling,
    max_degree: usize,
    /// The size of the largest sample.
    scale: usize,
    asked: Vec<Asked>,
    /// What each draft makes. This and the exchanges are forgotten when the habits change.
    made: FxHashMap<(Draft, usize), Vec<Id>>,
    exchanges: IndexMap<Id, Exchange, FxBuildHasher>,
}

impl<'a> Interview<'a> {
    pub fn new(inquiry: &Inquiry, spelling: &'a Spelling, max_degree: usize) -> Self {
        let sizes = inquiry
            .members
            .iter()
            .map(|&member| inquiry.store[member].size());
        Self {
            spelling,
            max_degree,
            scale: sizes.max().unwrap_or(0),
            asked: Vec::new(),
            made: FxHashMap::default(),
            exchanges: IndexMap::default(),
        }
    }

    pub fn questions(&self) -> usize {
        self.asked.len()
    }

    pub fn surprises(&self) -> usize {
        self.asked.iter().filter(|asked| asked.surprise).count()
    }

    /// Takes in the answer, if one came. Returns whether it went against the grammar.
    pub fn hear(&mut self, inquiry: &mut Inquiry, probe: &Probe, answer: Option<bool>) -> bool {
        let surprise = answer == Some(!probe.expected);
        self.asked.push(Asked {
            graph: probe.graph,
            purpose: probe.purpose,
            surprise,
        });
        if answer == Some(true) && !inquiry.habits.allow(&inquiry.store[probe.graph]) {
            self.made.clear();
        }
        if surprise {
            self.exchanges.clear();
        }
        if let Some(member) = answer {
            inquiry.hear(probe.graph, member);
        }
        surprise
    }

    pub fn next(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Probe>> {
        for purpose in [
            Purpose::Dispute,
            Purpose::Smallest,
            Purpose::NewStar,
            Purpose::NewDegree,
            Purpose::Gap,
            Purpose::Novelty,
            Purpose::Large,
            Purpose::LoneVertex,
        ] {
            control.check()?;
            let graph = match purpose {
                Purpose::Dispute => self.dispute(inquiry, control)?,
                Purpose::Smallest => self.smallest(inquiry),
                Purpose::NewStar | Purpose::NewDegree => self.new_star(inquiry, purpose),
                Purpose::Gap => self.gap(inquiry),
                Purpose::Novelty => self.novelty(inquiry),
                Purpose::Large => self.large(inquiry),
                Purpose::LoneVertex => self.lone_vertex(inquiry),
            };
            if let Some(graph) = graph {
                let exchange = self.exchanges.get(&graph).cloned();
                return Ok(Some(Probe {
                    graph,
                    purpose,
                    expected: inquiry.predicts(graph),
                    exchange,
                }));
            }
        }
        Ok(None)
    }

    fn is_open(&self, inquiry: &Inquiry, graph: Id) -> bool {
        !inquiry.is_known(graph) && self.asked.iter().all(|asked| asked.graph != graph)
    }

    /// The questions since the last one that went against the grammar.
    fn streak(&self) -> impl Iterator<Item = &Asked> {
        self.asked.iter().rev().take_while(|asked| !asked.surprise)
    }

    fn in_streak(&self, purpose: Purpose) -> usize {
        self.streak()
            .filter(|asked| asked.purpose == purpose)
            .count()
    }

    fn generate(
        &self,
        inquiry: &mut Inquiry,
        draft: &Draft,
        width: usize,
        degree: Option<usize>,
    ) -> Vec<Id> {
        let habits = &inquiry.habits;
        let keep = |shape: &Shape| {
            degree.map_or_else(
                || habits.allow(shape),
                |degree| habits.nearly_allow(shape, degree),
            )
        };
        let mut generator = Generator::new(draft, width, &keep);
        let mut made = Vec::new();
        // A language with few graphs is followed further, to have some that are not samples.
        while generator.size() < self.scale.min(LARGE - REACH) + REACH
            || made.len() < 8 && generator.size() < 2 * self.scale.min(LARGE) + REACH
        {
            made.extend(generator.grow(&mut inquiry.store));
        }
        made
    }

    /// The graphs of a draft that are yet to be asked about, smallest first.
    fn open_graphs(&mut self, inquiry: &mut Inquiry, draft: &Draft, width: usize) -> Vec<Id> {
        let key = (draft.clone(), width);
        if !self.made.contains_key(&key) {
            let made = self.generate(inquiry, draft, width, None);
            self.made.insert(key.clone(), made);
        }
        self.made[&key]
            .iter()
            .copied()
            .filter(|&graph| self.is_open(inquiry, graph))
            .collect()
    }

    fn expected_graphs(&mut self, inquiry: &mut Inquiry) -> Vec<Id> {
        let best = inquiry.best.clone();
        self.open_graphs(inquiry, &best, WIDTH)
    }

    /// Exchanges among the smallest members and a few larger graphs of the best draft.
    fn find_exchanges(&mut self, inquiry: &mut Inquiry) {
        let expected = self.expected_graphs(inquiry);
        let mut sources = inquiry.smallest_members();
        sources.truncate(6);
        sources.extend(expected.iter().step_by(expected.len() / 3 + 1).skip(1));
        let (habits, most) = (&inquiry.habits, self.scale.min(LARGE) + REACH);
        let keep = |shape: &Shape| {
            shape.size() <= most
                && habits.nearly_allow(shape, habits.degree())
                && self.spelling.is_proper(shape)
        };
        let found = exchanges(
            &mut inquiry.store,
            &sources,
            0..3,
            tune("TRIES", 1200),
            keep,
        );
        let known = inquiry
            .members
            .iter()
            .chain(&expected)
            .map(|&graph| &inquiry.store[graph]);
        let likeness = Likeness::of(known);
        let ranked = found
            .into_iter()
            .map(|exchange| (likeness.distance(&exchange.whole), exchange));
        let mut kept = FxHashMap::default();
        for (distance, exchange) in
            ranked.sorted_by_key(|(distance, exchange)| distance + exchange.whole.size())
        {
            // The unlikely ones must not fill the list, however small they are.
            let alike = kept.entry(distance.min(Likeness::FAR)).or_insert(0);
            if self.exchanges.len() < MAX_EXCHANGES && *alike < MAX_EXCHANGES / 3 {
                let graph = inquiry.store.add(exchange.whole.clone());
                if let Entry::Vacant(entry) = self.exchanges.entry(graph) {
                    entry.insert(exchange);
                    *alike += 1;
                }
            }
        }
    }

    /// The small graph on which most rivals differ from the best draft.
    fn dispute(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Id>> {
        let rivals = inquiry.rivals(tune("MARGIN", MARGIN), tune("RIVALS", MAX_RIVALS), control)?;
        let mut graphs = self.expected_graphs(inquiry);
        for (_, rival) in &rivals {
            control.check()?;
            graphs.extend(self.open_graphs(inquiry, rival, RIVAL_WIDTH));
        }
        graphs.extend(self.exchanges.keys().filter(|&&graph| {
            self.is_open(inquiry, graph) && inquiry.habits.allow(&inquiry.store[graph])
        }));
        let graphs = graphs
            .into_iter()
            .unique()
            .sorted_by_key(|&graph| inquiry.store[graph].size())
            .take(tune("POOL", 120))
            .collect_vec();
        let store = &mut inquiry.store;
        let mut verdicts = |draft| -> Result<_> {
            let mut parser = Parser::new(store, draft, PATIENCE);
            control.check()?;
            let verdict = |&graph: &Id| {
                let accepted = parser.accepts(store, graph);
                (accepted || parser.is_sure()).then_some(accepted)
            };
            Ok(graphs.iter().map(verdict).collect_vec())
        };
        let expected = verdicts(&inquiry.best)?;
        let opinions: Vec<_> = rivals
            .iter()
            .map(|(extra, rival)| Ok((*extra, verdicts(rival)?)))
            .collect::<Result<_>>()?;
        let mut dissent = vec![0; graphs.len()];
        for (extra, opinion) in opinions.iter().unique_by(|(_, opinion)| opinion) {
            for at in (0..graphs.len())
                .filter(|&at| opinion[at].zip(expected[at]).is_some_and(|(a, b)| a != b))
            {
                dissent[at] += 100_000 / (4 + extra);
            }
        }
        let worth = |&at: &usize| (dissent[at] / (2 + store[graphs[at]].size()), Reverse(at));
        Ok((0..graphs.len())
            .filter(|&at| dissent[at] > 0)
            .max_by_key(worth)
            .map(|at| graphs[at]))
    }

    fn smallest(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let confirmed = self.streak().any(|asked| {
            inquiry.members.contains(&asked.graph) || asked.purpose == Purpose::Smallest
        });
        (!confirmed).then(|| self.expected_graphs(inquiry).first().copied())?
    }

    /// The smallest graph that the best draft would make if one more star were allowed.
    fn new_star(&mut self, inquiry: &mut Inquiry, purpose: Purpose) -> Option<Id> {
        let degree = inquiry.habits.degree() + usize::from(purpose == Purpose::NewDegree);
        let new_star = |inquiry: &Inquiry, graph: Id| -> Option<Star> {
            let star = stars(&inquiry.store[graph])
                .into_iter()
                .find(|star| !inquiry.habits.knows(star))?;
            (purpose == Purpose::NewStar || star.degree == degree).then_some(star)
        };
        // A refusal speaks against the star only while the draft makes the graph that had it.
        let best = inquiry.best.clone();
        let mut parser = Parser::new(&mut inquiry.store, &best, PATIENCE);
        let tried = self.asked.iter().filter(|asked| asked.purpose == purpose);
        let (granted, refused): (Vec<&Asked>, Vec<_>) = tried.partition(|asked| asked.surprise);
        let standing = refused
            .iter()
            .filter(|asked| parser.accepts(&mut inquiry.store, asked.graph))
            .collect_vec();
        let standing: FxHashSet<Star> = standing
            .iter()
            .filter_map(|asked| new_star(inquiry, asked.graph))
            .collect();
        let quota = if purpose == Purpose::NewStar {
            4 + 2 * granted.len()
        } else {
            1
        };
        if degree > self.max_degree || standing.len() >= quota || refused.len() >= 3 * quota {
            return None;
        }
        self.generate(inquiry, &best, WIDTH, Some(degree))
            .into_iter()
            .find(|&graph| {
                self.is_open(inquiry, graph)
                    && self.spelling.is_proper(&inquiry.store[graph])
                    && new_star(inquiry, graph)
                        .is_some_and(|star| star.degree > 0 && !standing.contains(&star))
            })
    }

    /// A small exchange that the best draft does not make, and that is unlike earlier refusals.
    fn gap(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let gaps = self
            .asked
            .iter()
            .filter(|asked| asked.purpose == Purpose::Gap);
        let refused = gaps.rev().take_while(|asked| !asked.surprise).count();
        let quota = if inquiry.best.is_recursive() {
            tune("GAPS", 2) + inquiry.best.cost() / 40 + self.surprises() / 3
        } else {
            12
        };
        if refused >= quota.min(12) {
            return None;
        }
        if self.exchanges.is_empty() {
            self.find_exchanges(inquiry);
        }
        let expected = self.expected_graphs(inquiry);
        let likeness = Likeness::of(
            inquiry
                .members
                .iter()
                .chain(&expected)
                .map(|&graph| &inquiry.store[graph]),
        );
        let faults = inquiry
            .non_members
            .iter()
            .map(|&graph| likeness.faults(&inquiry.store[graph]))
            .collect_vec();
        let open = self
            .exchanges
            .keys()
            .copied()
            .filter(|&graph| self.is_open(inquiry, graph));
        let ranked = open.sorted_by_cached_key(|&graph| {
            let shape = &inquiry.store[graph];
            let own = likeness.faults(shape);
            let shared = faults
                .iter()
                .filter(|faults| faults.iter().all(|fault| own.contains(fault)));
            let suspicion: usize = shared
                .map(|faults| if faults.is_empty() { 1 } else { 4 })
                .sum();
            shape.size()
                + likeness.distance(shape)
                + suspicion
                + 4 * usize::from(!inquiry.habits.allow(shape))
        });
        let best = inquiry.best.clone();
        let mut parser = Parser::new(&mut inquiry.store, &best, PATIENCE);
        let patient = !best.is_recursive() || self.surprises() > 2;
        ranked.into_iter().find(|&graph| {
            (patient || inquiry.habits.allow(&inquiry.store[graph]))
                && parser.rejects(&mut inquiry.store, graph)
        })
    }

    /// The graph of the best draft that shows the most new surroundings for its size.
    fn novelty(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        if self.in_streak(Purpose::Novelty) >= tune("NOVEL", 3) + self.surprises() / 3 {
            return None;
        }
        let familiar = Likeness::of(inquiry.members.iter().map(|&graph| &inquiry.store[graph]));
        let graphs = self.expected_graphs(inquiry).into_iter().map(|graph| {
            let shape = &inquiry.store[graph];
            (
                1000 * familiar.new_views(shape).len() / (4 + shape.size()),
                graph,
            )
        });
        graphs
            .filter(|(news, _)| *news > 0)
            .min_by_key(|(news, _)| Reverse(*news))
            .map(|(_, graph)| graph)
    }

    fn large(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let graphs = self.expected_graphs(inquiry);
        let quota = if graphs.len() > 3 * REACH { 2 } else { 1 };
        let near = |graph: &Id| inquiry.store[*graph].size() <= self.scale + REACH;
        let largest = graphs
            .iter()
            .copied()
            .rfind(near)
            .or(graphs.first().copied());
        largest.filter(|_| self.in_streak(Purpose::Large) < quota)
    }

    fn lone_vertex(&self, inquiry: &mut Inquiry) -> Option<Id> {
        let graph = inquiry.store.add(self.spelling.lone_vertex());
        (inquiry.habits.is_acyclic() && self.is_open(inquiry, graph)).then_some(graph)
    }
}
