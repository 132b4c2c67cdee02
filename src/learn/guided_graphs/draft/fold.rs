//! Shortening a body: finding the parts of it that a draft derives, and putting holes there.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::Draft;
use super::rule::{Name, Rule, item_cost};
use crate::graphs::Bits;
use crate::learn::guided_graphs::shape::{Item, NONE, Shape, Table, Vertex};
use crate::learn::guided_graphs::store::Store;

const MOST_SPANS: usize = 300;
const MOST_WORK: usize = 30_000;
/// How many of the best spans are tried together.
const COMBINED: usize = 14;
/// How many foldings are kept with one hole, with two, and so on.
const KEPT: [usize; 4] = [3, 3, 2, 1];

/// Some items of the host. One with more than a set holds is left as it is.
type Items = Bits<1>;

/// Some items of the host, and the one item that can stand for them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    item: Item,
    covers: Items,
}

/// Disjoint spans, and the cost that folding them saves.
#[derive(Clone, Default)]
struct Choice {
    spans: SmallVec<[Span; 4]>,
    covers: Items,
    gain: isize,
}

/// Every part of a host that a draft derives, found from the bottom up.
pub struct Chart<'a> {
    host: &'a Shape,
    /// For each vertex, the items at it.
    incident: Table<Items>,
    /// The host's own items, then what has been derived.
    spans: Vec<Span>,
    own: usize,
    work: usize,
}

impl<'a> Chart<'a> {
    pub fn new(store: &mut Store, draft: &Draft, host: &'a Shape) -> Self {
        let mut chart = Self {
            host,
            incident: Table::new(),
            spans: Vec::new(),
            own: 0,
            work: 40,
        };
        if host.size() > Items::CAPACITY {
            return chart;
        }
        chart.incident = host.incident();
        for (index, item) in host.items.iter().enumerate() {
            let covers = Items::one(index);
            chart
                .spans
                .extend(item.orientations().map(|item| Span { item, covers }));
        }
        chart.own = chart.spans.len();
        let small = draft
            .rules()
            .iter()
            .filter(|rule| store[rule.skeleton].size() <= host.size());
        let bodies = small
            .map(|rule| (rule.head, rule.body(store)))
            .collect_vec();
        let mut old = 0;
        while old < chart.spans.len() {
            let known = chart.spans.len();
            for (head, body) in bodies
                .iter()
                .filter(|(_, b)| old == 0 || b.calls().count() > 0)
            {
                let mut join = Join {
                    head: *head,
                    body,
                    image: &mut body.table(NONE),
                    old,
                    known,
                };
                chart.extend(&mut join, 0, Items::EMPTY, false);
            }
            old = known;
        }
        store.work += chart.work;
        chart
    }

    /// Matches the body's items from `next` on. Only a match with a `fresh` span is news.
    fn extend(&mut self, join: &mut Join, next: usize, covers: Items, fresh: bool) {
        let Some(wanted) = join.body.items.get(next) else {
            return self.record(join, covers);
        };
        if self.work > MOST_WORK || self.spans.len() > MOST_SPANS {
            return;
        }
        let end = if wanted.is_call() {
            join.known
        } else {
            self.own
        };
        let start = if !fresh && next + 1 == join.body.size() {
            join.old
        } else {
            0
        };
        self.work += 2 + end.saturating_sub(start) / 2;
        let pattern = wanted.pattern(|vertex| join.image[vertex as usize]);
        for index in start..end {
            let span = self.spans[index];
            if !pattern.admits(span.item) || covers.meets(span.covers) {
                continue;
            }
            if join.place(wanted, &span.item, self.host.rank) {
                self.extend(
                    join,
                    next + 1,
                    covers | span.covers,
                    fresh || index >= join.old,
                );
            }
            for (nth, &vertex) in wanted.ends().iter().enumerate() {
                join.image[vertex as usize] = pattern.end(nth);
            }
        }
    }

    /// Whether these are all the items at a vertex.
    fn encloses(&self, covers: Items, vertex: Vertex) -> bool {
        self.incident[vertex as usize].is_within(covers)
    }

    fn record(&mut self, join: &Join, covers: Items) {
        let (ports, inner) = join.image.split_at(join.body.rank as usize);
        let span = Span {
            item: Item::call(join.head, ports),
            covers,
        };
        self.work += 3;
        if inner.iter().all(|&on| self.encloses(covers, on)) {
            self.work += self.spans.len() / 4;
            if !self.spans.contains(&span) {
                self.spans.push(span);
            }
        }
    }

    fn is_whole(&self, span: &Span) -> bool {
        span.covers.len() == self.host.size()
    }

    /// Whether the nonterminal derives the whole host.
    pub fn derives(&self, head: Name) -> bool {
        let wanted = Item::call(head, self.host.ports());
        self.spans[self.own..]
            .iter()
            .any(|span| span.item == wanted && self.is_whole(span))
    }

    fn gain(&self, span: &Span) -> isize {
        let is_inner = |vertex: &Vertex| self.encloses(span.covers, *vertex);
        let closed = (0..self.host.order).filter(is_inner).count();
        let kept = span.item.ends().iter().copied().filter(is_inner).count();
        let items = self.host.select(span.covers).map(|item| item_cost(&item));
        let saved = items.sum::<usize>() + closed - kept;
        saved as isize - item_cost(&span.item) as isize
    }

    /// Sets of disjoint spans that may be folded in a rule for `head`, the best first.
    fn choices(&self, head: Name) -> Vec<Choice> {
        let circular = |span: &Span| {
            self.is_whole(span) && (span.item.name == head || span.item.ends().is_empty())
        };
        let spans = self.spans[self.own..].iter().filter(|span| !circular(span));
        let ranked = spans
            .map(|span| (self.gain(span), *span))
            .sorted_by_key(|it| Reverse(it.0));
        let mut choices = vec![Choice::default()];
        for (nth, (gain, span)) in ranked.enumerate().take(4 * COMBINED) {
            // The lesser spans only round off the best choices.
            for base in 0..choices.len().min(if nth < COMBINED { 60 } else { 6 }) {
                let choice = &choices[base];
                if !choice.covers.meets(span.covers) && choice.spans.len() < KEPT.len() {
                    let mut choice = choice.clone();
                    choice.spans.push(span);
                    choice.covers = choice.covers | span.covers;
                    choice.gain += gain;
                    choices.push(choice);
                }
            }
        }
        choices.remove(0);
        choices.sort_by_key(|choice| Reverse(choice.gain));
        choices
    }

    fn folded(&self, store: &mut Store, head: Name, choice: &Choice) -> Option<Rule> {
        let rest = self
            .host
            .select(Items::below(self.host.size()) - choice.covers);
        let items = rest.chain(choice.spans.iter().map(|span| span.item));
        Rule::new(store, head, Shape::of(self.host.ports(), items))
    }

    /// The shortest rules for `head` that derive the host, with few holes and with many.
    pub fn foldings(&self, store: &mut Store, head: Name) -> Vec<Rule> {
        let mut rules = Vec::new();
        let mut room = KEPT.map(|kept| (kept, 2 * kept));
        for choice in self.choices(head) {
            store.work += 5;
            let (kept, tries) = &mut room[choice.spans.len() - 1];
            if *kept > 0 && *tries > 0 {
                *tries -= 1;
                if let Some(rule) = self
                    .folded(store, head, &choice)
                    .filter(|r| !rules.contains(r))
                {
                    *kept -= 1;
                    rules.push(rule);
                }
            }
        }
        rules
    }

    /// The shortest rule for `head` that derives the host, if that saves anything.
    pub fn shortest(&self, store: &mut Store, head: Name) -> Option<Rule> {
        let best = self
            .choices(head)
            .into_iter()
            .next()
            .filter(|choice| choice.gain > 0)?;
        self.folded(store, head, &best)
    }
}

/// One body being matched. Spans before `old` were all tried in an earlier round.
struct Join<'a> {
    head: Name,
    body: &'a Shape,
    image: &'a mut [Vertex],
    old: usize,
    known: usize,
}

impl Join<'_> {
    /// Puts the ends of an item of the body on those of a span, if they fit there.
    fn place(&mut self, wanted: &Item, item: &Item, host_rank: u8) -> bool {
        wanted.ends().iter().zip(item.ends()).all(|(&vertex, &on)| {
            let inner_on_port = vertex >= self.body.rank && on < host_rank;
            if self.image[vertex as usize] == NONE && !inner_on_port && !self.image.contains(&on) {
                self.image[vertex as usize] = on;
            }
            self.image[vertex as usize] == on
        })
    }
}

/// Shortens each rule with the help of the others, and drops those that they derive.
/// The language can only grow.
pub fn refolded(store: &mut Store, mut draft: Draft) -> Draft {
    for rule in draft
        .rules()
        .iter()
        .copied()
        .sorted_by_key(|rule| Reverse(rule.cost()))
    {
        let (others, body) = (draft.without(&rule), rule.body(store));
        if body.size() < 2 {
            continue;
        }
        let chart = Chart::new(store, &others, &body);
        if chart.derives(rule.head) {
            draft = others;
        } else if let Some(shorter) = chart.shortest(store, rule.head) {
            draft = others.with([shorter]);
        }
    }
    draft
}
