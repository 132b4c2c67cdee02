//! The components of a substitution graph: disjoint sets of pieces, with a history.
//!
//! Most pieces are alone in their component and take no memory. The others carry the label of
//! their group, so a look-up follows no chain. A merge relabels the smaller side and its undoing
//! labels it back, so that a step back costs what the step cost.

use std::hint::black_box;
use std::ops::{BitXor, Range};

use smallvec::{SmallVec, smallvec};

/// A distinct substring or fragment. Its number holds for as long as its first sample is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece(pub u32);

/// Two components became one, because a context was seen around a piece of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    /// The index of the sample that caused it.
    pub sample: u32,
    /// The two pieces that share the context: one from each of `components`, in that order.
    pub pieces: [Piece; 2],
    /// The components as they were, older first. The older one names the result.
    pub components: [Piece; 2],
    /// Their sizes.
    pub sizes: [u32; 2],
}

impl Merge {
    /// The side that keeps its label, then the side that is relabelled.
    fn larger_and_smaller(&self) -> (usize, usize) {
        let larger = usize::from(self.sizes[0] < self.sizes[1]);
        (larger, 1 - larger)
    }
}

/// Pieces are labelled in pages of this many, made when the first of them is merged.
const PAGE: usize = 256;

/// The label of a piece that is alone.
const ALONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Page {
    labels: [u32; PAGE],
}

/// A component of two or more pieces.
#[derive(Clone, Debug)]
struct Group {
    oldest: Piece,
    members: SmallVec<[Piece; 4]>,
}

/// A partition of all pieces, in which each starts alone. A component is known by its oldest
/// member.
///
/// ```
/// use subgram::model::{Components, Piece};
///
/// let mut components = Components::default();
/// components.join(0, [Piece(7), Piece(2)]);
/// assert_eq!(components.component(Piece(7)), Piece(2));
/// components.roll_back(0);
/// assert_eq!(components.component(Piece(7)), Piece(7));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Components {
    pages: Vec<Option<Box<Page>>>,
    page_count: usize,
    /// For each page, how many of its pieces have an older one in their component.
    followers: Vec<u16>,
    groups: Vec<Group>,
    /// The labels that merges have put out of use, latest last.
    vacated: Vec<u32>,
    merges: Vec<Merge>,
}

impl Components {
    /// Joins the components of two pieces, where a lower number means an older piece. Returns
    /// false if they were one already. Samples must come in order.
    pub fn join(&mut self, sample: u32, pieces: [Piece; 2]) -> bool {
        self.join_by(sample, pieces, |a, b| a < b)
    }

    /// Like [`join`](Self::join), for pieces whose numbers do not tell which is older.
    #[inline]
    pub fn join_by(
        &mut self,
        sample: u32,
        pieces: [Piece; 2],
        is_older: impl FnOnce(Piece, Piece) -> bool,
    ) -> bool {
        let labels = pieces.map(|piece| self.label(piece));
        if pieces[0] == pieces[1] || labels[0].is_some() && labels[0] == labels[1] {
            return false;
        }
        let components = pieces.map(|piece| self.component(piece));
        let order = if is_older(components[0], components[1]) {
            [0, 1]
        } else {
            [1, 0]
        };
        self.apply(Merge {
            sample,
            pieces: order.map(|side| pieces[side]),
            components: order.map(|side| components[side]),
            sizes: order.map(|side| self.size(pieces[side]) as u32),
        });
        true
    }

    /// Undoes the merges of every sample from index `read` on.
    pub fn roll_back(&mut self, read: usize) {
        while let Some(merge) = self.merges.pop_if(|merge| merge.sample as usize >= read) {
            self.undo(merge);
        }
    }

    /// Every merge so far, oldest first.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The oldest member of a piece's component.
    #[inline]
    pub fn component(&self, piece: Piece) -> Piece {
        self.group(piece).map_or(piece, |group| group.oldest)
    }

    /// The number of pieces in a piece's component.
    #[inline]
    pub fn size(&self, piece: Piece) -> usize {
        self.group(piece).map_or(1, |group| group.members.len())
    }

    /// The members of a piece's component, in the order in which they joined its larger part.
    pub fn members<'a>(&'a self, piece: &'a Piece) -> &'a [Piece] {
        self.group(*piece)
            .map_or(std::slice::from_ref(piece), |group| &group.members)
    }

    /// A small number for a piece's component, if it has several members. In a merge the larger
    /// side keeps its label, so tables keyed by labels stay nearly right as the graph grows.
    #[inline]
    pub fn label(&self, piece: Piece) -> Option<u32> {
        let at = piece.0 as usize;
        let label = self.pages.get(at / PAGE)?.as_ref()?.labels[at % PAGE];
        (label != ALONE).then_some(label)
    }

    /// Brings what joining these pieces will read into the cache. No branch depends on a value
    /// that is fetched, so the processor overlaps the misses.
    pub fn prefetch(&self, pieces: &[Piece]) {
        let label = |piece: &Piece| match self.pages.get(piece.0 as usize / PAGE) {
            Some(Some(page)) => page.labels[piece.0 as usize % PAGE],
            _ => ALONE,
        };
        black_box(pieces.iter().map(label).fold(0, BitXor::bitxor));
        if let Some(last) = self.groups.len().checked_sub(1) {
            let oldest = |piece| self.groups[last.min(label(piece) as usize)].oldest.0;
            black_box(pieces.iter().map(oldest).fold(0, BitXor::bitxor));
        }
    }

    /// A bound on the labels.
    pub fn label_count(&self) -> usize {
        self.groups.len()
    }

    /// The members of the component with this label; none if a merge has vacated it.
    pub fn labelled(&self, label: u32) -> &[Piece] {
        &self.groups[label as usize].members
    }

    /// How many components have an oldest member that is numbered below `piece`.
    pub fn rank(&self, piece: Piece) -> usize {
        let page = piece.0 as usize / PAGE;
        let before = self.followers.iter().take(page);
        let followers: usize = before.map(|&count| usize::from(count)).sum();
        page * PAGE - followers + self.among((page * PAGE) as u32..piece.0).count()
    }

    /// The component of this [`rank`](Self::rank). The caller knows how many there are.
    pub fn select(&self, mut rank: usize) -> Piece {
        let mut first = 0;
        for &followers in &self.followers {
            let Some(rest) = rank.checked_sub(PAGE - usize::from(followers)) else {
                break;
            };
            (rank, first) = (rest, first + PAGE as u32);
        }
        let found = self.among(first..u32::MAX).nth(rank);
        found.unwrap_or(Piece(u32::MAX))
    }

    /// The components whose oldest member has one of these numbers.
    pub fn among(&self, numbers: Range<u32>) -> impl Iterator<Item = Piece> {
        numbers
            .map(Piece)
            .filter(|&piece| self.component(piece) == piece)
    }

    /// Roughly the bytes in use, for a caller that keeps a cap on memory.
    pub fn memory(&self) -> usize {
        self.page_count * size_of::<Page>()
            + self.groups.len() * size_of::<Group>()
            + self.merges.len() * (size_of::<Merge>() + size_of::<Piece>())
    }

    #[inline]
    fn group(&self, piece: Piece) -> Option<&Group> {
        Some(&self.groups[self.label(piece)? as usize])
    }

    fn set_label(&mut self, piece: Piece, label: u32) {
        let at = piece.0 as usize;
        if self.pages.len() <= at / PAGE {
            self.pages.resize(at / PAGE + 1, None);
            self.followers.resize(at / PAGE + 1, 0);
        }
        let page = self.pages[at / PAGE].get_or_insert_with(|| {
            self.page_count += 1;
            Box::new(Page {
                labels: [ALONE; PAGE],
            })
        });
        page.labels[at % PAGE] = label;
    }

    fn apply(&mut self, merge: Merge) {
        let (larger, smaller) = merge.larger_and_smaller();
        let (host, guest) = (merge.components[larger], merge.components[smaller]);
        let label = self.label(host).unwrap_or_else(|| self.found(host));
        let moved = match self.label(guest) {
            Some(vacated) => {
                self.vacated.push(vacated);
                std::mem::take(&mut self.groups[vacated as usize].members)
            }
            None => smallvec![guest],
        };
        moved.iter().for_each(|&piece| self.set_label(piece, label));
        let group = &mut self.groups[label as usize];
        group.members.extend_from_slice(&moved);
        group.oldest = merge.components[0];
        self.followers[merge.components[1].0 as usize / PAGE] += 1;
        self.merges.push(merge);
    }

    /// Starts a group, and returns its label.
    fn found(&mut self, piece: Piece) -> u32 {
        let label = self.groups.len() as u32;
        self.groups.push(Group {
            oldest: piece,
            members: smallvec![piece],
        });
        self.set_label(piece, label);
        label
    }

    fn undo(&mut self, merge: Merge) {
        let (larger, smaller) = merge.larger_and_smaller();
        let host = merge.components[larger];
        let label = self.label(host).expect("a merged piece has a label");
        let group = &mut self.groups[label as usize];
        group.oldest = host;
        let moved: SmallVec<_> = group
            .members
            .drain(merge.sizes[larger] as usize..)
            .collect();
        if merge.sizes[smaller] == 1 {
            self.set_label(moved[0], ALONE);
        } else {
            let label = self.vacated.pop().expect("the merge vacated a label");
            moved.iter().for_each(|&piece| self.set_label(piece, label));
            self.groups[label as usize].members = moved;
        }
        if merge.sizes[larger] == 1 {
            self.groups.pop();
            self.set_label(host, ALONE);
        }
        self.followers[merge.components[1].0 as usize / PAGE] -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: u32 = 700;

    /// Each piece's oldest companion, by relabelling a whole table at each join.
    fn plain(joins: &[[Piece; 2]]) -> Vec<Piece> {
        let mut table: Vec<Piece> = (0..PIECES).map(Piece).collect();
        for pair in joins {
            let [a, b] = pair.map(|piece| table[piece.0 as usize]);
            let younger = table.iter_mut().filter(|entry| **entry == a.max(b));
            younger.for_each(|entry| *entry = a.min(b));
        }
        table
    }

    #[test]
    fn joins_and_roll_backs_agree_with_a_plain_table() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut components, mut joins) = (Components::default(), Vec::new());
        for _ in 0..30 {
            for _ in 0..rng.usize(..300) {
                let pieces = [(); 2].map(|()| Piece(rng.u32(..PIECES)));
                components.join(joins.len() as u32, pieces);
                joins.push(pieces);
            }
            joins.truncate(rng.usize(joins.len() / 2..=joins.len()));
            components.roll_back(joins.len());

            let table = plain(&joins);
            let mut rank = 0;
            for (piece, &oldest) in (0..).map(Piece).zip(&table) {
                assert_eq!(components.component(piece), oldest);
                let size = table.iter().filter(|&&other| other == oldest).count();
                assert_eq!(components.size(piece), size);
                assert!(components.members(&oldest).contains(&piece));
                assert_eq!(components.rank(piece), rank);
                if piece == oldest {
                    assert_eq!(components.select(rank), piece);
                    rank += 1;
                }
            }
            assert_eq!(components.merges().len(), PIECES as usize - rank);
        }
    }
}
