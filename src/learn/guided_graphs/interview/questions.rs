//! Choosing the next question, and knowing when there is none left worth asking.

use std::cmp::Reverse;

use itertools::Itertools;

use super::catalogue::{Catalogue, REACH};
use super::dispute::most_disputed;
use super::gaps::{Gap, gaps};
use super::likeness::{Likeness, Oddity};
use super::probe::{Probe, Purpose};
use super::wider::Suspects;
use crate::learn::guided_graphs::draft::{Cost, Draft, PATIENCE, Parser};
use crate::learn::guided_graphs::habits::NewStar;
use crate::learn::guided_graphs::inquiry::{Inquiry, LARGE};
use crate::learn::guided_graphs::store::Id;
use crate::model::{Control, Result};

/// A draft that costs at most this much more than the best is a rival, and must be ruled out.
const MARGIN: Cost = 6;
const MOST_RIVALS: usize = 16;
/// A draft that costs more than this is unlikely to be the last.
const POOR: Cost = 80;
/// One that costs more than this mostly lists members. Widening it is slow, and no help.
const LISTING: Cost = 300;
/// How many graphs of each size are made from the best draft, and from a rival.
const WIDTH: usize = 16;
const RIVAL_WIDTH: usize = 5;

/// The interview ends after this many questions, or this many answers against the grammar.
const MOST_QUESTIONS: usize = 120;
const MOST_SURPRISES: usize = 30;

/// The first of these that has an open question asks it.
const PURPOSES: [Purpose; 11] = [
    Purpose::Dispute,
    Purpose::Smallest,
    Purpose::NewStar,
    Purpose::NewDegree,
    Purpose::Gap(Oddity::Slight),
    Purpose::Gap(Oddity::Count),
    Purpose::Gap(Oddity::Feature),
    Purpose::Novelty,
    Purpose::Large,
    Purpose::LoneVertex,
    Purpose::Wider,
];

/// A question that was put.
struct Asked {
    graph: Id,
    purpose: Purpose,
    /// Whether the answer went against the grammar.
    surprise: bool,
}

pub struct Interview {
    max_degree: usize,
    asked: Vec<Asked>,
    catalogue: Catalogue,
    /// The gaps of one draft.
    gaps: Vec<Gap>,
    gaps_of: Option<Draft>,
    suspects: Option<(Draft, Suspects)>,
}

impl Interview {
    pub fn new(inquiry: &Inquiry, max_degree: usize) -> Self {
        Self {
            max_degree,
            asked: Vec::new(),
            catalogue: Catalogue::new(inquiry),
            gaps: Vec::new(),
            gaps_of: None,
            suspects: None,
        }
    }

    /// The most steps of search when no question is left. Each takes longer on large samples.
    pub fn most_thought(&self) -> usize {
        match self.catalogue.scale {
            _ if self.asked.is_empty() => 3,
            ..=LARGE => 20,
            _ => 10,
        }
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
            self.catalogue.forget();
        }
        if surprise {
            self.gaps_of = None;
        }
        if let Some(member) = answer {
            inquiry.hear(probe.graph, member);
        }
        surprise
    }

    /// The next question, or `None` if there is none worth asking about the best draft.
    pub fn next(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Probe>> {
        if self.asked.len() >= MOST_QUESTIONS
            || self.surprises() >= MOST_SURPRISES
            || inquiry.store.is_full()
        {
            return Ok(None);
        }
        // While the best draft is long, a small member helps more than a test of the draft does.
        let is_poor = inquiry.best.cost() > POOR;
        let urgent = is_poor.then_some(Purpose::Gap(Oddity::Slight));
        for purpose in urgent.into_iter().chain(PURPOSES) {
            control.check()?;
            let graph = match purpose {
                Purpose::Dispute => self.dispute(inquiry, control)?,
                Purpose::Smallest => self.smallest(inquiry),
                Purpose::NewStar | Purpose::NewDegree => self.new_star(inquiry, purpose),
                Purpose::Gap(oddity) => self.gap(inquiry, oddity, control)?,
                Purpose::Wider => self.wider(inquiry, control)?,
                Purpose::Novelty => self.novelty(inquiry),
                Purpose::Large => self.large(inquiry),
                Purpose::LoneVertex => self.lone_vertex(inquiry),
            };
            if let Some(graph) = graph {
                let exchange = self
                    .gaps
                    .iter()
                    .find(|gap| gap.graph == graph)
                    .and_then(|gap| gap.exchange.clone());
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

    /// The graphs of the best draft, smallest first.
    fn best_graphs(&mut self, inquiry: &mut Inquiry) -> Vec<Id> {
        self.catalogue.made(inquiry, &inquiry.best.clone(), WIDTH)
    }

    /// Those of them that are yet to be asked about.
    fn expected_graphs(&mut self, inquiry: &mut Inquiry) -> Vec<Id> {
        let mut graphs = self.best_graphs(inquiry);
        graphs.retain(|&graph| self.is_open(inquiry, graph));
        graphs
    }

    /// The small graph on which most rivals differ from the best draft.
    fn dispute(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Id>> {
        let rivals = inquiry.rivals(MARGIN, MOST_RIVALS, control)?;
        let mut graphs = self.best_graphs(inquiry);
        for (_, rival) in &rivals {
            control.check()?;
            graphs.extend(self.catalogue.made(inquiry, rival, RIVAL_WIDTH));
        }
        graphs.retain(|&graph| self.is_open(inquiry, graph));
        most_disputed(&mut inquiry.store, &inquiry.best, &rivals, graphs, control)
    }

    /// The smallest new graph of the best draft, unless a yes has supported that draft already.
    fn smallest(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let confirmed = self.confirmations(inquiry) + self.in_streak(Purpose::Smallest) > 0;
        (!confirmed).then(|| self.expected_graphs(inquiry).first().copied())?
    }

    /// The smallest graph that the best draft would make if one more star were allowed.
    fn new_star(&mut self, inquiry: &mut Inquiry, purpose: Purpose) -> Option<Id> {
        let degree = inquiry.habits.degree() + usize::from(purpose == Purpose::NewDegree);
        // A refusal speaks against the star only while the draft makes the graph that had it.
        let best = inquiry.best.clone();
        let mut parser = Parser::new(&mut inquiry.store, &best, PATIENCE);
        let tried = self.asked.iter().filter(|asked| asked.purpose == purpose);
        let (granted, mut refused): (Vec<&Asked>, Vec<_>) = tried.partition(|asked| asked.surprise);
        let quota = match purpose {
            Purpose::NewStar => 4 + 2 * granted.len(),
            _ => (inquiry.habits.variety() / 2).clamp(1, 4),
        };
        if degree > self.max_degree.max(inquiry.habits.degree()) || refused.len() >= 3 * quota {
            return None;
        }
        refused.retain(|asked| parser.accepts(&mut inquiry.store, asked.graph));
        if refused.len() >= quota {
            return None;
        }
        let width = WIDTH.max(4 * inquiry.habits.variety().min(12));
        let graphs = self.catalogue.generate(inquiry, &best, width, Some(degree));
        let new_star = |graph: Id| inquiry.habits.new_star(&inquiry.store[graph]);
        let refused = refused
            .iter()
            .filter_map(|asked| new_star(asked.graph))
            .collect_vec();
        let is_wanted = |new: &NewStar| {
            (purpose == Purpose::NewStar || new.star.degree == degree && new.extends)
                && new.star.degree > 0
                && !refused.iter().any(|refused| refused.speaks_against(new))
        };
        let open = graphs.into_iter().filter(|&graph| {
            self.is_open(inquiry, graph) && inquiry.spelling.is_proper(&inquiry.store[graph])
        });
        let wanted = open.filter_map(|graph| Some((new_star(graph).filter(is_wanted)?, graph)));
        wanted
            .min_by_key(|(new, _)| new.new_pairs.len())
            .map(|(_, graph)| graph)
    }

    /// How many noes in a row end the questions about one kind of gap.
    fn gap_quota(&self, inquiry: &Inquiry, oddity: Oddity, is_rich: bool) -> usize {
        let unease = self.surprises() / 3 + inquiry.best.cost() / 50;
        let quota = match oddity {
            _ if !inquiry.best.is_recursive() => 6,
            Oddity::Slight if is_rich => 5 + unease,
            Oddity::Slight => 2 + unease,
            Oddity::Count => 1 + 2 * usize::from(is_rich) + unease / 2,
            Oddity::Feature => {
                usize::from(is_rich) * (inquiry.habits.variety().min(9) + 1) / 3 + unease / 2
            }
        };
        quota.min(8)
    }

    /// A small graph that the best draft does not make, and that is unlike earlier refusals.
    fn gap(
        &mut self,
        inquiry: &mut Inquiry,
        oddity: Oddity,
        control: &Control,
    ) -> Result<Option<Id>> {
        let tried = self
            .asked
            .iter()
            .filter(|asked| asked.purpose == Purpose::Gap(oddity));
        // Refusals from before the last surprise say less about the present draft.
        let lately = tried.rev().take_while(|asked| !asked.surprise).count();
        let refused = self.in_streak(Purpose::Gap(oddity)).max(lately / 2);
        let expected = self.best_graphs(inquiry);
        let is_rich = self.is_rich(inquiry);
        if refused >= self.gap_quota(inquiry, oddity, is_rich) {
            return Ok(None);
        }
        let likeness = Likeness::of(
            inquiry
                .members
                .iter()
                .chain(&expected)
                .map(|&graph| &inquiry.store[graph]),
        );
        if self.gaps_of.as_ref() != Some(&inquiry.best) {
            let largest = self.catalogue.scale.min(LARGE) + REACH;
            self.gaps = gaps(inquiry, &expected, &likeness, largest, control)?;
            self.gaps_of = Some(inquiry.best.clone());
        }
        let refusals = inquiry
            .non_members
            .iter()
            .map(|&graph| likeness.compare(&inquiry.store[graph]));
        let refusals = refusals
            .filter(|refusal| refusal.0 == oddity)
            .map(|(_, faults)| faults)
            .collect_vec();
        let suspicion = |gap: &Gap| {
            let shared = refusals
                .iter()
                .filter(|faults| faults.iter().all(|fault| gap.faults.contains(fault)));
            shared
                .map(|faults| if faults.is_empty() { 1 } else { 4 })
                .sum::<usize>()
        };
        let open = self
            .gaps
            .iter()
            .filter(|gap| gap.oddity == oddity && self.is_open(inquiry, gap.graph));
        let open = open.filter(|gap| {
            oddity == Oddity::Slight || !inquiry.best.is_recursive() || suspicion(gap) == 0
        });
        Ok(open
            .min_by_key(|gap| gap.doubt + suspicion(gap))
            .map(|gap| gap.graph))
    }

    /// A graph that only a wider draft makes.
    fn wider(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Id>> {
        let quota = if self.is_rich(inquiry) { 6 } else { 1 };
        if self.in_streak(Purpose::Wider) >= quota || inquiry.best.cost() > LISTING {
            return Ok(None);
        }
        let mut suspects = match self.suspects.take() {
            Some((of, suspects)) if of == inquiry.best => suspects,
            _ => Suspects::of(inquiry, control)?,
        };
        let mut graph = suspects.next_graph(inquiry, control)?;
        while graph.is_some_and(|graph| !self.is_open(inquiry, graph)) {
            graph = suspects.next_graph(inquiry, control)?;
        }
        self.suspects = Some((inquiry.best.clone(), suspects));
        Ok(graph)
    }

    /// Whether the best draft makes two graphs of one size. If not, there is little to get wrong.
    fn is_rich(&mut self, inquiry: &mut Inquiry) -> bool {
        let made = self.best_graphs(inquiry);
        !made
            .iter()
            .map(|&graph| inquiry.store[graph].size())
            .all_unique()
    }

    /// The yeses since the last surprise.
    fn confirmations(&self, inquiry: &Inquiry) -> usize {
        self.streak()
            .filter(|asked| inquiry.members.contains(&asked.graph))
            .count()
    }

    /// The graph of the best draft that shows the most new surroundings for its size.
    fn novelty(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let unease = self.surprises() / 3;
        if self.in_streak(Purpose::Novelty) >= 3 + unease
            || self.confirmations(inquiry) >= 5 + 2 * unease
        {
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

    /// The largest graph of the best draft that is not far larger than the samples.
    fn large(&mut self, inquiry: &mut Inquiry) -> Option<Id> {
        let graphs = self.expected_graphs(inquiry);
        let quota = 1 + usize::from(self.is_rich(inquiry) && self.confirmations(inquiry) < 5);
        let near = |graph: &Id| inquiry.store[*graph].size() <= self.catalogue.scale + REACH;
        let largest = graphs
            .iter()
            .copied()
            .rfind(near)
            .or(graphs.first().copied());
        largest.filter(|_| self.in_streak(Purpose::Large) < quota)
    }

    fn lone_vertex(&self, inquiry: &mut Inquiry) -> Option<Id> {
        let graph = inquiry.store.add(inquiry.spelling.lone_vertex());
        (inquiry.habits.is_acyclic() && self.is_open(inquiry, graph)).then_some(graph)
    }
}
