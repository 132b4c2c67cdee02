//! Which samples a learner can take, given the rank, the degree and the limits.

use super::bits::Atoms;
use super::text::{direction, keyword};
use super::{Alphabet, Fragment, Graph, least_rank};
use crate::model::{Control, Error, Result};

/// The most edges and isolated vertices in a sample to learn from.
pub const MOST_ATOMS: usize = Atoms::CAPACITY;
/// The most ports that a learner gives a fragment.
pub const MOST_RANK: usize = 4;
/// The most edges at a vertex of a sample to learn from.
pub const MOST_DEGREE: usize = 16;

/// The most rules in a learned grammar, before it is simplified.
const MOST_RULES: usize = 2_000_000;

/// Fails if a learned grammar has too many rules to hold.
pub(crate) fn check_rule_count(count: usize) -> Result<()> {
    if count > MOST_RULES {
        return Err(Error::Limit(format!(
            "the grammar has more than {MOST_RULES} rules, which is the limit: lower --rank, or use fewer or smaller samples"
        )));
    }
    Ok(())
}

/// The rank and degree as they were set. One left at `None` follows the samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The most ports a fragment has.
    pub rank: Option<usize>,
    /// The most edges at a vertex.
    pub degree: Option<usize>,
}

impl Bounds {
    /// Fails if a setting is past its limit.
    pub fn check(self) -> Result<()> {
        for (name, value, most) in [
            ("rank", self.rank, MOST_RANK),
            ("degree", self.degree, MOST_DEGREE),
        ] {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return Err(Error::Limit(format!(
                    "--{name} must be from 1 to {most}, not {value}"
                )));
            }
        }
        Ok(())
    }

    /// The index of each sample that cannot be learned from, with the cause and what would admit it.
    pub fn refusals(self, samples: &[Graph], control: &Control) -> Result<Vec<(usize, String)>> {
        self.check()?;
        control.begin("checking samples", samples.len());
        let mut refusals = Vec::new();
        for (index, sample) in samples.iter().enumerate() {
            control.reach(index)?;
            let graph = Fragment::from_graph(sample, &mut Alphabet::default());
            let verdict = self.judge(&graph, samples[0].is_directed(), control)?;
            refusals.extend(verdict.err().map(|cause| (index, cause)));
        }
        Ok(refusals)
    }

    /// The rank to cut a sample at. A refusal is an error that names it.
    pub(crate) fn admit(
        self,
        index: usize,
        graph: &Fragment,
        directed: bool,
        control: &Control,
    ) -> Result<usize> {
        self.check()?;
        let verdict = self.judge(graph, directed, control)?;
        verdict.map_err(|cause| Error::Sample { index, cause })
    }

    fn judge(
        self,
        graph: &Fragment,
        directed: bool,
        control: &Control,
    ) -> Result<Result<usize, String>> {
        if let Some(cause) = self.plain_fault(graph, directed) {
            return Ok(Err(cause));
        }
        let Some(needed) = least_rank(graph, control)? else {
            return Ok(Err(format!(
                "this graph is too dense: it does not come apart at rank {MOST_RANK}, which is the limit"
            )));
        };
        Ok(match self.rank {
            Some(1) if has_rank_one(graph) => Ok(1),
            Some(rank) if rank < needed => Err(format!(
                "this graph does not come apart at rank {rank}: use --rank {needed}"
            )),
            rank => Ok(rank.unwrap_or(needed)),
        })
    }

    fn plain_fault(self, graph: &Fragment, directed: bool) -> Option<String> {
        let degrees = graph.degrees();
        let (edges, isolated) = (
            graph.links.len(),
            degrees.iter().filter(|&&degree| degree == 0).count(),
        );
        let degree = degrees.into_iter().max().unwrap_or(0);
        if graph.directed != directed {
            let (kind, keyword) = (direction(graph.directed), keyword(directed));
            Some(format!(
                "this graph is {kind}, and the first sample is not: write it as a `{keyword}`, or learn the two kinds apart"
            ))
        } else if edges + isolated > MOST_ATOMS {
            let what = if isolated > 0 {
                "edges and isolated vertices"
            } else {
                "edges"
            };
            Some(format!(
                "this graph has {} {what}, and the limit for learning is {MOST_ATOMS}",
                edges + isolated
            ))
        } else if degree > MOST_DEGREE {
            Some(format!(
                "this graph has a vertex of degree {degree}, and the limit for learning is {MOST_DEGREE}"
            ))
        } else {
            let bound = self.degree.filter(|&bound| degree > bound)?;
            Some(format!(
                "this graph has a vertex of degree {degree}, above the bound of {bound}: use --degree {degree}"
            ))
        }
    }
}

/// Whether no edge shares both its ends with other edges.
fn has_rank_one(graph: &Fragment) -> bool {
    let degrees = graph.degrees();
    graph
        .links
        .iter()
        .all(|link| link.from == link.to || link.ends().iter().any(|&end| degrees[end] == 1))
}
