//! What one sample gives to the contexts F and to the pieces K.

use rustc_hash::FxHashSet;

use super::at_most;
use crate::graphs::{Cut, Fragment};
use crate::model::{Control, Result};

const MOST_CUTS: usize = 1_000_000;

/// Its contexts, and the sample itself with any one vertex as its port.
pub(super) fn contexts(
    sample: &Fragment,
    rank: usize,
    control: &Control,
    mut add: impl FnMut(Fragment) -> Result<()>,
) -> Result<()> {
    check_cuts(sample, rank, control)?;
    add(Fragment::ports(sample.directed, 0))?;
    for vertex in 0..sample.labels.len() {
        add(sample.context(&Cut {
            ports: vec![vertex],
            ..Cut::default()
        }))?;
    }
    sample.for_each_cut(rank, control, |cut| {
        cut.numberings()
            .try_for_each(|cut| add(sample.context(&cut)))
    })
}

/// Its pieces, also with further ports that they do not touch, down to ports alone. Rules can make
/// such pieces, so conditions must test them: without two ports alone, ladders come to include a
/// single rung.
pub(super) fn pieces(
    sample: &Fragment,
    rank: usize,
    control: &Control,
    mut add: impl FnMut(Fragment) -> Result<()>,
) -> Result<()> {
    check_cuts(sample, rank, control)?;
    add(sample.clone())?;
    let mut add_padded = |cut: &Cut| {
        let ends = cut.edges.iter().flat_map(|&edge| sample.links[edge].ends());
        let inside: FxHashSet<usize> = ends.chain(cut.isolated.iter().copied()).collect();
        let mut spare = (0..sample.labels.len()).filter(|vertex| !inside.contains(vertex));
        let mut cut = cut.clone();
        loop {
            if cut != Cut::default() {
                cut.numberings()
                    .try_for_each(|cut| add(sample.piece(&cut)))?;
            }
            match spare.next().filter(|_| cut.ports.len() < rank) {
                Some(port) => cut.ports.push(port),
                None => return Ok(()),
            }
        }
    };
    add_padded(&Cut::default())?;
    sample.for_each_cut(rank, control, add_padded)
}

/// Counting the cuts is quick beside telling their fragments apart, so it comes first.
fn check_cuts(sample: &Fragment, rank: usize, control: &Control) -> Result<()> {
    let mut cuts = 0;
    sample.for_each_cut(rank, control, |cut| {
        cuts += Cut::numbering_count(cut.ports.len());
        at_most(cuts, MOST_CUTS, "cuts of one sample")
    })
}
