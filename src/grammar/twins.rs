//! Finding the nonterminals whose rules are the same once they are joined, by partition refinement.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Body, Lists, Nonterminal, Rules};
use crate::model::{Control, Result};

/// A number for a body's build, then one for each nonterminal that it uses.
type Outline = SmallVec<[u32; 4]>;

/// For each nonterminal, the first of its twins.
pub(super) fn leaders<B: Body>(rules: &Rules<B>, control: &Control) -> Result<Vec<Nonterminal>> {
    let (outlines, users) = outlines(rules, control)?;
    let mut groups = vec![0; outlines.len()];
    let mut sizes = vec![outlines.len()];
    // Only a nonterminal that uses one which has changed its group can leave its own.
    let mut unsettled = Vec::from_iter(0..outlines.len() as u32);
    while !unsettled.is_empty() {
        let mut alike = IndexMap::<_, Vec<u32>, FxBuildHasher>::default();
        for head in unsettled.drain(..) {
            control.check()?;
            let group = groups[head as usize];
            if sizes[group as usize] > 1 {
                let key = (group, signature(&outlines[head as usize], &groups));
                alike.entry(key).or_default().push(head);
            }
        }
        // If all members are unsettled, the largest part comes last and stays.
        for ((group, _), heads) in alike.into_iter().sorted_by_key(|(_, heads)| heads.len()) {
            if sizes[group as usize] > heads.len() {
                sizes[group as usize] -= heads.len();
                for &head in &heads {
                    groups[head as usize] = sizes.len() as u32;
                    unsettled.extend(&users[head]);
                }
                sizes.push(heads.len());
            }
        }
        unsettled.sort_unstable();
        unsettled.dedup();
    }
    let mut firsts = vec![None; sizes.len()];
    let first = |(head, group): (_, u32)| *firsts[group as usize].get_or_insert(head);
    Ok(rules.nonterminals().zip(groups).map(first).collect())
}

/// For each nonterminal, the outlines of its rules, and the nonterminals that use it.
fn outlines<B: Body>(
    rules: &Rules<B>,
    control: &Control,
) -> Result<(Vec<Vec<Outline>>, Lists<u32>)> {
    let (mut builds, mut uses) = (FxHashMap::default(), Vec::new());
    let mut outlines = vec![Vec::new(); rules.nonterminals().len()];
    for (head, body) in rules.iter() {
        control.check()?;
        let (mut build, next) = (body.clone(), builds.len() as u32);
        build.renumber(|_| Nonterminal::START);
        let mut outline = Outline::from_elem(*builds.entry(build).or_insert(next), 1);
        outline.extend(body.nonterminals().map(|used| used.0));
        uses.extend(outline[1..].iter().map(|&used| (used, head.0)));
        outlines[head.index()].push(outline);
    }
    let users = Lists::group(outlines.len(), uses);
    Ok((outlines, users))
}

/// The distinct outlines, with groups in place of nonterminals.
fn signature(outlines: &[Outline], groups: &[u32]) -> Vec<Outline> {
    let mut signature = outlines.to_vec();
    for used in signature.iter_mut().flat_map(|outline| &mut outline[1..]) {
        *used = groups[*used as usize];
    }
    signature.sort_unstable();
    signature.dedup();
    signature
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// A mark, and the nonterminals that follow it.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Marked(bool, Vec<Nonterminal>);

    impl Body for Marked {
        fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
            self.1.iter().copied()
        }

        fn size(&self) -> usize {
            self.1.len()
        }

        fn renumber(&mut self, new: impl Fn(Nonterminal) -> Nonterminal) {
            self.1.iter_mut().for_each(|used| *used = new(*used));
        }

        fn substitute(&self, _: usize, _: &Self) -> Self {
            unreachable!("twins are found without it")
        }
    }

    /// Compares every two nonterminals, round after round.
    fn plain(rules: &Rules<Marked>) -> Vec<Nonterminal> {
        let heads = rules.nonterminals();
        let mut leaders = vec![Nonterminal::START; heads.len()];
        for _ in heads.clone() {
            let mut joined = rules.clone();
            joined.redirect(|used| leaders[used.index()]);
            let bodies = |head| BTreeSet::from_iter(joined.bodies(head));
            let first = |head| heads.clone().find(|&other| bodies(other) == bodies(head));
            leaders = heads.clone().filter_map(first).collect();
        }
        leaders
    }

    #[test]
    fn the_twins_are_those_of_plain_refinement() {
        let (mut rng, mut twins) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..500 {
            let (mut rules, count) = (Rules::default(), rng.u32(1..12));
            for _ in 0..count {
                let head = rules.declare("");
                for _ in 0..rng.usize(1..3) {
                    let uses = (0..rng.usize(..2)).map(|_| Nonterminal(rng.u32(..count)));
                    let uses = uses.collect();
                    rules.add(head, Marked(rng.u8(..4) == 0, uses));
                }
            }
            let found = leaders(&rules, &Control::default()).unwrap();
            assert_eq!(found, plain(&rules), "{rules:?}");
            twins += found.iter().duplicates().count();
        }
        assert!(twins > 200, "{twins}");
    }
}
