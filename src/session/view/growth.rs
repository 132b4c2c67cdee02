//! How the largest component grew, and which samples are to blame.

use itertools::Itertools;

use super::{Lens, Link, Query, Shown};
use crate::grammar::{Merge, Piece};
use crate::model::{Control, Result};

/// The largest component that these merges made, and its size.
pub(super) fn largest(merges: &[Merge]) -> Option<(Piece, usize)> {
    let size = |merge: &Merge| (merge.sizes[0] + merge.sizes[1]) as usize;
    let merge = merges.iter().max_by_key(|merge| size(merge))?;
    Some((merge.components[0], size(merge)))
}

/// The merges that grew the largest component, oldest first: at each, the larger side is "it".
fn lineage(merges: &[Merge]) -> Vec<Merge> {
    let Some((mut component, _)) = largest(merges) else {
        return Vec::new();
    };
    let mut lineage = Vec::new();
    for merge in merges.iter().rev() {
        if merge.components[0] == component {
            lineage.push(*merge);
            component = merge.components[usize::from(merge.sizes[1] > merge.sizes[0])];
        }
    }
    lineage.reverse();
    lineage
}

/// The points of the chart.
const COLUMNS: usize = 200;

/// The history of the largest component.
#[derive(Clone, PartialEq)]
pub struct Growth {
    /// The samples in the graph.
    pub read: usize,
}

/// See [`Growth`].
pub struct GrowthView<S> {
    /// The component's name.
    pub name: String,
    /// Its shortest few members.
    pub members: Vec<String>,
    /// The share of all pieces that the largest component held, column by column.
    pub shares: Vec<f64>,
    /// The samples that grew it, most first: each one's index, and the size before and after.
    pub culprits: Vec<(usize, [usize; 2])>,
    /// Some of what the grammar now accepts beyond the samples.
    pub consequences: Vec<S>,
}

impl<L: Shown> Query<L> for Growth {
    type View = GrowthView<L::Sample>;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let mut shares = Vec::new();
        let (mut seen, mut size) = (0, 1);
        for column in 1..=COLUMNS {
            let moment = lens.at((self.read * column).div_ceil(COLUMNS), control)?;
            let new = largest(&moment.graph.merges()[seen..]);
            (seen, size) = (
                moment.graph.merges().len(),
                size.max(new.map_or(0, |new| new.1)),
            );
            shares.push(size as f64 / moment.graph.piece_count().max(1) as f64);
        }
        let moment = lens.at(self.read, control)?;
        let component = largest(moment.graph.merges()).map(|(component, _)| component);
        let members = component
            .into_iter()
            .flat_map(|piece| moment.graph.members(piece, 200));
        let members = members.sorted_by_cached_key(|&m| moment.graph.piece_text(m).len());
        let members: Vec<Piece> = members.take(4).collect();
        let texts: Vec<String> = members
            .iter()
            .map(|&m| moment.graph.piece_text(m))
            .collect();
        let by_sample = lineage(moment.graph.merges())
            .into_iter()
            .chunk_by(|merge| merge.sample);
        let culprits = by_sample.into_iter().map(|(sample, merges)| {
            let sizes = merges.map(|merge| merge.sizes.map(|size| size as usize));
            let sizes: Vec<[usize; 2]> = sizes.collect();
            let after = sizes[sizes.len() - 1].iter().sum();
            (sample as usize, [sizes[0][0].max(sizes[0][1]), after])
        });
        let culprits =
            culprits.sorted_by_key(|(_, [before, after])| std::cmp::Reverse(after - before));
        Ok(GrowthView {
            name: component
                .map(|component| moment.name(component))
                .unwrap_or_default(),
            consequences: super::chain::consequences(&moment, &members, self.read),
            members: texts,
            shares,
            culprits: culprits.take(100).collect(),
        })
    }
}

/// What one sample did to the largest component.
#[derive(Clone, PartialEq)]
pub struct Joins {
    /// The samples in the graph.
    pub read: usize,
    /// The sample.
    pub sample: usize,
}

impl<L: Shown> Query<L> for Joins {
    /// The sizes of the groups that it joined, largest first, and the link between the first two.
    type View = (Vec<usize>, Option<Link>);
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let moment = lens.at(self.read, control)?;
        let mut merges = lineage(moment.graph.merges());
        merges.retain(|merge| merge.sample as usize == self.sample);
        let joined = |merge: &Merge| merge.sizes[0].min(merge.sizes[1]) as usize;
        let own = merges
            .first()
            .map(|merge| merge.sizes[0].max(merge.sizes[1]) as usize);
        let sizes = own
            .into_iter()
            .chain(merges.iter().map(joined).sorted().rev());
        let link = merges.iter().max_by_key(|merge| joined(merge));
        let link = link.and_then(|merge| moment.shared_context(merge.pieces, usize::MAX));
        Ok((
            sizes.collect(),
            link.map(|link| link.map(|own| moment.cut(own))),
        ))
    }
}

/// The size of the largest component if one sample is left out.
#[derive(Clone, PartialEq)]
pub struct LargestWithout(pub Joins);

impl<L: Shown> Query<L> for LargestWithout {
    type View = usize;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<usize> {
        let mut lens = lens.without(self.0.read, self.0.sample);
        let moment = lens.at(lens.samples.len(), control)?;
        Ok(largest(moment.graph.merges()).map_or(1, |(_, size)| size))
    }
}
