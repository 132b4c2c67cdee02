//! The steps from one draft to the next.

use itertools::Itertools;

use crate::learn::guided_graphs::draft::{
    Chart, Draft, Goal, Name, PATIENCE, Parser, Rule, refolded,
};
use crate::learn::guided_graphs::shape::{Cut, Shape, cuts};
use crate::learn::guided_graphs::store::{Id, Store};

/// How many goals get a rule, for an old nonterminal and for a new one.
const OLD_GOALS: usize = 8;
const NEW_GOALS: usize = 2;
/// The most pieces of one draft that are handed to a nonterminal.
const MOST_HANDOVERS: usize = 24;
/// A body with this many items may hold a repetition.
const LONG_BODY: usize = 6;

/// A piece of a rule's body.
#[derive(Clone, Copy)]
pub struct Site {
    rule: Rule,
    cut: Cut,
}

impl Site {
    /// The draft with the piece made a rule of `name`, which takes its place.
    fn handed_to(&self, store: &mut Store, draft: &Draft, name: Name) -> Option<Draft> {
        let body = self.rule.body(store);
        let context = Rule::new(store, self.rule.head, self.cut.context(&body, name))?;
        let piece = Rule::new(store, name, self.cut.piece(&body))?;
        Some(draft.without(&self.rule).with([context, piece]))
    }
}

/// Where a new nonterminal of this rank could go, the likeliest place first.
pub fn sites(store: &mut Store, draft: &Draft, rank: usize) -> Vec<Site> {
    let mut sites = Vec::new();
    for &rule in draft.rules() {
        let body = rule.body(store);
        let alike = body.views(3);
        let distinct = cuts(&body, rank, &mut store.work)
            .into_iter()
            .unique_by(|cut| cut.print(&body, &alike));
        sites.extend(distinct.map(|cut| Site { rule, cut }));
    }
    // A large piece is easy to find again in another graph, and a small one may repeat.
    sites.sort_by_key(|site| {
        let (inside, all) = (site.cut.size(), store[site.rule.skeleton].size());
        (site.cut.oddness, inside.min(all - inside))
    });
    sites
}

/// Drafts with one more rule, which derive the graph.
pub fn covers(store: &mut Store, draft: &Draft, graph: Id) -> Vec<Draft> {
    let mut goals = nearest_goals(store, draft, graph, OLD_GOALS, |_| true);
    goals.push(Goal::whole(graph));
    goals
        .into_iter()
        .unique()
        .flat_map(|goal| meeting(store, draft, goal))
        .collect()
}

/// Drafts in which the site has become a nonterminal, with a second rule that derives a graph.
pub fn inventions(store: &mut Store, draft: &Draft, site: Site, graphs: &[Id]) -> Vec<Draft> {
    let new = draft.names();
    let Some(split) = site.handed_to(store, draft, new) else {
        return Vec::new();
    };
    let everywhere = (site.cut.size() > 1).then(|| refolded(store, split.clone()));
    let mut drafts = Vec::new();
    for split in [split].into_iter().chain(everywhere).dedup() {
        for &graph in graphs {
            for goal in nearest_goals(store, &split, graph, NEW_GOALS, |name| name == new) {
                drafts.extend(meeting(store, &split, goal));
            }
        }
    }
    drafts
}

/// Drafts in which the site has become the core of a repetition within its own rule.
pub fn repetitions(store: &mut Store, draft: &Draft, site: Site) -> Vec<Draft> {
    let (new, body) = (draft.names(), site.rule.body(store));
    if body.size() < LONG_BODY || 3 * site.cut.size() > body.size() {
        return Vec::new();
    }
    let Some(core) = Rule::new(store, new, site.cut.piece(&body)) else {
        return Vec::new();
    };
    let context = site.cut.context(&body, new);
    let wraps = |cut: &Cut| {
        cut.contains(context.size() - 1) && cut.size() > 1 && 2 * cut.size() <= context.size() + 2
    };
    let around = cuts(&context, site.cut.rank(), &mut store.work)
        .into_iter()
        .filter(wraps);
    let nearest = around
        .sorted_by_key(|cut| 2 * cut.oddness + cut.size())
        .take(5);
    let mut drafts = Vec::new();
    for cut in nearest.flat_map(Cut::orders) {
        let Some(step) = Rule::new(store, new, cut.piece(&context)) else {
            continue;
        };
        let pump = Draft::from_iter([core, step]);
        let rolled = Chart::new(store, &pump, &body).shortest(store, site.rule.head);
        if rolled
            .is_some_and(|rolled| rolled.cost() + step.cost() + core.cost() <= site.rule.cost() + 8)
        {
            drafts.push(refolded(store, draft.with([core, step])));
        }
    }
    drafts
}

/// Drafts that make more than this one, or less, with no new nonterminal.
pub fn variations(store: &mut Store, draft: &Draft) -> Vec<Draft> {
    let mut drafts = draft
        .rules()
        .iter()
        .map(|rule| draft.without(rule))
        .collect_vec();
    drafts.push(refolded(store, draft.clone()));
    for rule in draft.rules() {
        drafts.extend(foldings(store, draft, rule));
        let others = draft.without(rule);
        for (nth, &name) in rule.calls().iter().enumerate() {
            for inner in draft.rules_of(name) {
                drafts.extend(
                    rule.unfolded(store, nth, inner)
                        .map(|rule| others.with([rule])),
                );
            }
        }
    }
    drafts.extend(handovers(store, draft));
    drafts.extend(merges(store, draft));
    drafts
}

/// Drafts that make all that this one does, and likely more. The smallest changes come first.
pub fn widenings(store: &mut Store, draft: &Draft) -> Vec<Draft> {
    let mut drafts = merges(store, draft);
    for rule in draft.rules() {
        drafts.extend(foldings(store, draft, rule));
        for body in siblings(&rule.body(store)) {
            drafts.extend(Rule::new(store, rule.head, body).map(|like| draft.with([like])));
        }
    }
    drafts.extend(handovers(store, draft));
    let tidy = drafts
        .iter()
        .filter_map(|wider| wider.tidied(store))
        .filter(|wider| wider != draft);
    tidy.unique().collect()
}

/// Drafts in which the rule has holes for parts that the draft derives.
fn foldings(store: &mut Store, draft: &Draft, rule: &Rule) -> Vec<Draft> {
    let (body, others) = (rule.body(store), draft.without(rule));
    let folded = Chart::new(store, draft, &body).foldings(store, rule.head);
    Vec::from_iter(folded.into_iter().map(|folded| others.with([folded])))
}

/// The same body with two ports exchanged, or without a hole that nothing hangs on.
fn siblings(body: &Shape) -> Vec<Shape> {
    let mut bodies = Vec::new();
    for (one, other) in (0..body.rank.into()).tuple_combinations() {
        let mut ports = body.ports().to_vec();
        ports.swap(one, other);
        bodies.push(Shape::of(&ports, body.items.clone()));
    }
    let degrees = body.degrees();
    for at in body.items.iter().positions(|item| item.is_call()) {
        let mut bare = body.clone();
        let hole = bare.items.remove(at);
        if hole.ends().iter().all(|&end| degrees[end] > 1) && bare.size() > 0 {
            bodies.push(bare);
        }
    }
    bodies
}

/// Drafts in which a piece of a body is one more alternative of a nonterminal.
fn handovers(store: &mut Store, draft: &Draft) -> Vec<Draft> {
    let parser = Parser::new(store, draft, PATIENCE);
    let mut ranked = Vec::new();
    for name in 1..draft.names() {
        let rank = draft.rank(store, name).into();
        for site in sites(store, draft, rank)
            .into_iter()
            .take(4 * MOST_HANDOVERS)
        {
            let body = site.rule.body(store);
            for cut in site.cut.orders() {
                store.work += 30;
                let piece = cut.piece(&body);
                let trivial = piece.size() == 1 && piece.items[0].is_call();
                let strangeness = parser.strangeness_of(name, &piece) as usize;
                let score = 2 * strangeness + 2 * cut.oddness + cut.size().min(5);
                ranked.extend((!trivial).then_some((score, name, Site { cut, ..site })));
            }
        }
    }
    ranked.sort_by_key(|(score, ..)| *score);
    let handed = ranked
        .into_iter()
        .take(MOST_HANDOVERS)
        .filter_map(|(_, name, site)| {
            let handed = site.handed_to(store, draft, name)?;
            Some(refolded(store, handed))
        });
    handed.collect()
}

/// Drafts in which two nonterminals are one, under each pairing of their ports.
fn merges(store: &mut Store, draft: &Draft) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for (kept, gone) in (1..draft.names()).tuple_combinations() {
        let rank = draft.rank(store, kept);
        if rank != draft.rank(store, gone) {
            continue;
        }
        for order in (0..rank).permutations(rank.into()) {
            let rules = draft.rules().iter().map(|rule| {
                let mut body = rule.body(store);
                for call in body
                    .items
                    .iter_mut()
                    .filter(|it| it.is_call() && it.name == gone)
                {
                    let (old, mut ports) = (*call, order.iter());
                    *call =
                        old.moved(|end| ports.next().map_or(end, |&at| old.ends()[at as usize]));
                }
                if rule.head == gone {
                    body = Shape::of(&order, body.items);
                }
                let rule = Rule::new(store, rule.head, body)?;
                Some(rule.renamed(|name| if name == gone { kept } else { name }))
            });
            let merged: Option<Draft> = rules.collect();
            drafts.extend(merged.map(|merged| refolded(store, merged)));
        }
    }
    drafts
}

/// The smallest goals that look most like what their nonterminal makes already.
fn nearest_goals(
    store: &mut Store,
    draft: &Draft,
    graph: Id,
    count: usize,
    wanted: impl Fn(Name) -> bool,
) -> Vec<Goal> {
    let mut parser = Parser::new(store, draft, PATIENCE);
    let mut goals = parser.goals(store, graph);
    goals.retain(|goal| wanted(goal.name));
    store.work += 5 * goals.len();
    goals.sort_by_cached_key(|&goal| {
        let fragment = &store[goal.fragment];
        let parts = fragment.component_count();
        let at_ports: u32 = store.outline(goal.fragment).0.count_ones();
        (
            fragment.size() + parser.strangeness(store, goal) as usize + parts,
            at_ports,
        )
    });
    goals.truncate(count);
    goals
}

/// Drafts with one more rule, by which the goal's nonterminal derives its fragment.
fn meeting(store: &mut Store, draft: &Draft, goal: Goal) -> Vec<Draft> {
    let fragment = store[goal.fragment].clone();
    let mut rules = Chart::new(store, draft, &fragment).foldings(store, goal.name);
    rules.extend(Rule::new(store, goal.name, fragment));
    rules.into_iter().map(|rule| draft.with([rule])).collect()
}
