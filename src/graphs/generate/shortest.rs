//! All members in order of edges, built bottom up from the distinct pieces of each nonterminal.
//!
//! Level `n` holds the pieces that are first needed in a graph of `n` edges. A level can be vast,
//! or endless if rules add isolated vertices, so its rules take turns.

use std::collections::BTreeMap;

use super::{Allowance, MOST_IN_ALL, Members, Recipe, check_size};
use crate::graphs::{Alphabet, FragmentKey, GraphBody, GraphGrammar};
use crate::model::{Control, Result};

/// About how many pieces a rule makes in one turn.
const TURN: usize = 64;

/// One rule with a number of edges for each of its calls, of which there are at most two.
struct Task<'a> {
    rule: &'a Recipe<'a>,
    edges: usize,
    shares: [usize; 2],
    /// Every pair of pieces below these two indices has been used.
    done: [usize; 2],
}

struct Table<'a> {
    recipes: &'a [Recipe<'a>],
    /// By nonterminal, the fewest edges in a piece.
    inside: Vec<usize>,
    /// By nonterminal, the fewest edges in a context.
    outside: Vec<usize>,
    /// By nonterminal and number of edges.
    pieces: Vec<BTreeMap<usize, Members>>,
    found: usize,
    allowance: Allowance,
}

/// At least the first `count` members, or all that there are.
pub(super) fn list(
    grammar: &GraphGrammar,
    alphabet: &mut Alphabet,
    count: usize,
    control: &Control,
) -> Result<impl Iterator<Item = FragmentKey> + use<>> {
    let recipes = &Recipe::all(grammar, alphabet);
    let inside = grammar.least_costs(own_edges, control)?;
    let mut table = Table {
        recipes,
        outside: outside(recipes, &inside, control)?,
        pieces: vec![BTreeMap::new(); inside.len()],
        inside,
        found: 0,
        // Packed pieces take far less room than the graphs that are handed out.
        allowance: Allowance(8 * MOST_IN_ALL),
    };
    let mut level = table.inside[0];
    while table.found < count && level <= table.horizon() {
        check_size(level)?;
        table.fill(level, count, control)?;
        level += 1;
    }
    let mut allowance = Allowance(MOST_IN_ALL);
    let members = table.pieces.swap_remove(0);
    members
        .values()
        .flatten()
        .take(count)
        .try_for_each(|key| allowance.spend(&key.fragment()))?;
    Ok(members.into_values().flatten())
}

fn own_edges(body: &GraphBody) -> usize {
    body.edges.len()
}

fn outside(recipes: &[Recipe], inside: &[usize], control: &Control) -> Result<Vec<usize>> {
    let mut outside = vec![usize::MAX; inside.len()];
    outside[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        control.check()?;
        for rule in recipes {
            let whole =
                outside[rule.head].saturating_add(rule.body.total(own_edges(rule.body), inside));
            for callee in rule.callees().filter(|_| whole < usize::MAX) {
                changed |= whole - inside[callee] < outside[callee];
                outside[callee] = outside[callee].min(whole - inside[callee]);
            }
        }
    }
    Ok(outside)
}

impl<'a> Table<'a> {
    /// The last level at which the pieces so far can make a new one.
    fn horizon(&self) -> usize {
        let largest = self.pieces.iter().zip(&self.inside);
        let largest =
            Vec::from_iter(largest.map(|(pieces, least)| *pieces.keys().last().unwrap_or(least)));
        let level = |rule: &Recipe| {
            self.outside[rule.head].saturating_add(rule.body.total(own_edges(rule.body), &largest))
        };
        self.recipes.iter().map(level).max().unwrap_or(0)
    }

    fn fill(&mut self, level: usize, count: usize, control: &Control) -> Result<()> {
        let mut tasks =
            Vec::from_iter(self.recipes.iter().flat_map(|rule| self.tasks(rule, level)));
        let mut busy = true;
        while std::mem::take(&mut busy) && self.found < count {
            for task in &mut tasks {
                busy |= self.take_turn(task, control)?;
            }
        }
        Ok(())
    }

    fn tasks(&self, rule: &'a Recipe<'a>, level: usize) -> Vec<Task<'a>> {
        let edges = level.checked_sub(self.outside[rule.head]);
        let Some((edges, rest)) =
            edges.and_then(|edges| Some((edges, edges.checked_sub(own_edges(rule.body))?)))
        else {
            return Vec::new();
        };
        let firsts = match Vec::from_iter(rule.callees())[..] {
            [] if rest > 0 => Vec::new(),
            [] | [_] => vec![rest],
            [first, ..] => {
                let newest = level.saturating_sub(self.outside[first]);
                let older = self.pieces[first].range(..newest).map(|(&edges, _)| edges);
                older
                    .chain([newest])
                    .filter(|&edges| edges <= rest)
                    .collect()
            }
        };
        let task = |first| Task {
            rule,
            edges,
            shares: [first, rest - first],
            done: [0, 0],
        };
        // Two equal calls can trade their pieces.
        let is_mirror = |first: &usize| {
            rule.body.calls.len() == 2
                && rule.body.calls[0] == rule.body.calls[1]
                && 2 * first > rest
        };
        firsts
            .into_iter()
            .filter(|first| !is_mirror(first))
            .map(task)
            .collect()
    }

    /// The number of ways to fill a call. One that the rule lacks is filled in one way.
    fn available(&self, task: &Task, nth: usize) -> usize {
        let pieces = |callee: usize| {
            self.pieces[callee]
                .get(&task.shares[nth])
                .map_or(0, Members::len)
        };
        task.rule.callees().nth(nth).map_or(1, pieces)
    }

    /// Widens the task's rectangle of used pairs. Says whether there was room to.
    fn take_turn(&mut self, task: &mut Task, control: &Control) -> Result<bool> {
        let mut work = 0;
        while work < TURN {
            let open = (0..2).filter(|&side| task.done[side] < self.available(task, side));
            let Some(side) = open.min_by_key(|&side| task.done[side]) else {
                break;
            };
            for other in 0..task.done[1 - side] {
                let mut pair = task.done;
                pair[1 - side] = other;
                self.make(task, pair)?;
                control.reach(self.found)?;
            }
            work += 1 + task.done[1 - side];
            task.done[side] += 1;
        }
        Ok(work > 0)
    }

    fn make(&mut self, task: &Task, pair: [usize; 2]) -> Result<()> {
        let mut piece = task.rule.skeleton.clone();
        for (nth, call) in task.rule.body.calls.iter().enumerate() {
            let inner = &self.pieces[call.nonterminal.index()][&task.shares[nth]][pair[nth]];
            piece.attach(&inner.fragment(), &call.arguments);
        }
        if self.pieces[task.rule.head]
            .entry(task.edges)
            .or_default()
            .insert(piece.key())
        {
            self.found += usize::from(task.rule.head == 0);
            self.allowance.spend(&piece)?;
        }
        Ok(())
    }
}
