//! How many edges the grammar can put at a vertex, inside an item and outside it.
//!
//! Under `S -> { P(a, b) }` and `P(a, b) -> { a -- b } | { a -- m; P(m, b) }`, nothing outside `P`
//! ever touches `b`. So an item of `P` whose second vertex still lacks an edge is useless, and
//! dropping those makes a path linear to parse instead of quadratic.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::plan::{Move, Operand, Plan};
use crate::graphs::LabelId;
use crate::model::{Control, Result};

/// A set of numbers of edges. The last bit stands for all larger numbers too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts(u64);

impl Counts {
    const ZERO: Self = Self(1);
    const ONE: Self = Self(2);
    const MANY: usize = 63;

    pub(super) fn contains(self, count: usize) -> bool {
        self.0 >> count.min(Self::MANY) & 1 == 1
    }

    fn members(self) -> impl Iterator<Item = usize> {
        (0..64 - self.0.leading_zeros() as usize).filter(move |&count| self.contains(count))
    }

    /// Every sum of a number from each.
    fn plus(self, other: Self) -> Self {
        let sums = self
            .members()
            .fold(0, |sums, count| sums | u128::from(other.0) << count);
        Self(sums as u64 | u64::from(sums >> 64 != 0) << Self::MANY)
    }

    /// Adds the other's members, and says whether any was new.
    fn absorb(&mut self, other: Self) -> bool {
        let before = self.0;
        self.0 |= other.0;
        self.0 != before
    }

    /// Such as `1, 2 or 4`.
    pub(super) fn text(self) -> String {
        let mut words = self
            .members()
            .take(9)
            .map(|count| count.to_string())
            .collect_vec();
        let last = words.pop().unwrap_or_default();
        match words.len() {
            0 => last,
            8 => format!("{}, …", words.join(", ")),
            _ => format!("{} or {last}", words.join(", ")),
        }
    }
}

#[derive(Debug)]
pub(super) struct Degrees {
    /// By state and open vertex, the edges that the rest of a derivation can add. `None` for a
    /// state that no derivation uses.
    pub(super) outside: Vec<Option<Vec<Counts>>>,
    /// By label, the edges that a vertex can end up with.
    pub(super) finished: BTreeMap<LabelId, Counts>,
}

impl Degrees {
    pub(super) fn new(plan: &Plan, control: &Control) -> Result<Self> {
        let inside = inside(plan, control)?;
        let mut producers = vec![Vec::new(); plan.widths.len()];
        for step in &plan.moves {
            step.results
                .iter()
                .for_each(|result| producers[result.0.index()].push(step));
        }
        let mut degrees = Self {
            outside: vec![None; plan.widths.len()],
            finished: BTreeMap::new(),
        };
        let mut pending = Vec::from_iter(plan.goal());
        pending
            .iter()
            .for_each(|goal| degrees.outside[goal.index()] = Some(Vec::new()));
        while let Some(state) = pending.pop() {
            let kept = degrees.outside[state.index()].clone().unwrap_or_default();
            for step in &producers[state.index()] {
                control.check()?;
                let (left, right) = sides(step, &inside);
                degrees.finish(step, &left, &right);
                let mut later = vec![Counts::ZERO; step.registers];
                step.keeps
                    .iter()
                    .zip(&kept)
                    .for_each(|(&register, &counts)| later[register] = counts);
                let around = (0..plan.widths[step.left.index()]).map(|r| later[r].plus(right[r]));
                if widen(&mut degrees.outside[step.left.index()], around) {
                    pending.push(step.left);
                }
                if let Operand::Call {
                    state, registers, ..
                } = &step.operand
                {
                    let around = registers.iter().map(|&r| later[r].plus(left[r]));
                    if widen(&mut degrees.outside[state.index()], around) {
                        pending.push(*state);
                    }
                }
            }
        }
        Ok(degrees)
    }

    fn finish(&mut self, step: &Move, left: &[Counts], right: &[Counts]) {
        let closed = step
            .closes
            .iter()
            .map(|&(r, label)| (label, left[r].plus(right[r])));
        for (label, counts) in
            closed.chain(step.isolated.iter().map(|&label| (label, Counts::ZERO)))
        {
            self.finished.entry(label).or_default().absorb(counts);
        }
    }
}

/// Adds to a state's sets, and says whether they grew or are its first.
fn widen(sets: &mut Option<Vec<Counts>>, more: impl Iterator<Item = Counts>) -> bool {
    match sets {
        Some(sets) => sets
            .iter_mut()
            .zip(more)
            .fold(false, |grew, (set, more)| set.absorb(more) | grew),
        None => sets.replace(more.collect()).is_none(),
    }
}

/// By state and open vertex, the edges that an item can have.
fn inside(plan: &Plan, control: &Control) -> Result<Vec<Vec<Counts>>> {
    let mut inside = plan
        .widths
        .iter()
        .map(|&width| vec![Counts::default(); width])
        .collect_vec();
    let mut consumers = vec![Vec::new(); inside.len()];
    for step in &plan.moves {
        consumers[step.left.index()].push(step);
        if let Operand::Call { state, .. } = step.operand {
            consumers[state.index()].push(step);
        }
    }
    let mut pending = plan.moves.iter().rev().collect_vec();
    while let Some(step) = pending.pop() {
        control.check()?;
        let (left, right) = sides(step, &inside);
        for (state, _) in &step.results {
            let kept = inside[state.index()].iter_mut().zip(&step.keeps);
            if kept.fold(false, |grew, (set, &r)| {
                set.absorb(left[r].plus(right[r])) | grew
            }) {
                pending.extend(&consumers[state.index()]);
            }
        }
    }
    Ok(inside)
}

/// By register, the edges that come from a move's left item, and from its operand.
fn sides(step: &Move, inside: &[Vec<Counts>]) -> (Vec<Counts>, Vec<Counts>) {
    let mut left = inside[step.left.index()].clone();
    left.resize(step.registers, Counts::ZERO);
    let mut right = vec![Counts::ZERO; step.registers];
    match &step.operand {
        Operand::Nothing => {}
        Operand::Edge(link) => link
            .ends()
            .into_iter()
            .for_each(|end| right[end] = Counts::ONE),
        Operand::Call {
            state, registers, ..
        } => {
            let pairs = registers.iter().zip(&inside[state.index()]);
            pairs.for_each(|(&register, &counts)| right[register] = counts);
        }
    }
    (left, right)
}
