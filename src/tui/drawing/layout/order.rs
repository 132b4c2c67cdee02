//! The order in which a search places vertices: it closes the shortest cycle first, and then
//! grows branches, the smallest first.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Part;

/// The placing of one vertex, with all that is the same wherever it goes.
pub struct Step {
    pub vertex: usize,
    /// Its edges to the vertices placed before, and its loops.
    pub edges: Vec<usize>,
    /// Placed vertices that it will be joined to later, each with the length of that path.
    pub ahead: Vec<(usize, i32)>,
    /// The placed vertices that still lack edges afterwards, each with how many.
    pub open: Vec<(usize, i32)>,
    /// Vertices that are now complete, each with two of its edges that should form a line.
    pub through: Vec<(usize, [usize; 2])>,
}

pub fn steps(part: &Part, start: usize) -> Vec<Step> {
    let mut placed: Vec<Option<usize>> = vec![None; part.len()];
    let mut drawn = vec![Vec::new(); part.len()];
    let mut steps = Vec::new();
    let mut next = Some(start);
    while let Some(vertex) = next {
        placed[vertex] = Some(steps.len());
        let is_placed = |vertex: usize| placed[vertex].is_some();
        let edges = (part.around[vertex].iter().copied().dedup())
            .filter(|&edge| is_placed(part.edges[edge].other(vertex)))
            .sorted_by_key(|&edge| part.edges[edge].other(vertex) == vertex)
            .collect_vec();
        let reached = part.reach(vertex, edges.first().copied(), |other| !is_placed(other));
        let ahead = (reached.into_iter())
            .filter(|&(other, length)| is_placed(other) && length > 1)
            .collect_vec();
        let is_branch = edges.len() == 1 && ahead.is_empty();
        let mut through = Vec::new();
        for &edge in &edges {
            for end in [part.edges[edge].from, part.edges[edge].to] {
                drawn[end].push(edge);
                let degree = part.degree(end);
                if drawn[end].len() == degree && (degree == 2 || degree > 2 && is_branch) {
                    through.push((end, [drawn[end][0], edge]));
                }
            }
        }
        let open = (0..part.len())
            .map(|other| (other, (part.degree(other) - drawn[other].len()) as i32))
            .filter(|&(other, missing)| is_placed(other) && missing > 0)
            .collect_vec();
        next = following(part, &placed, &open);
        steps.push(Step {
            vertex,
            edges,
            ahead,
            open,
            through,
        });
    }
    steps
}

fn following(part: &Part, placed: &[Option<usize>], open: &[(usize, i32)]) -> Option<usize> {
    /// Enough to look round a drawing of any size that fits a screen.
    const MOST_ANCHORS: usize = 12;
    let newest = open
        .iter()
        .sorted_by_key(|(anchor, _)| Reverse(placed[*anchor]));
    let ways = newest.take(MOST_ANCHORS).flat_map(|&(anchor, _)| {
        let edges = part.around[anchor].iter();
        edges.map(move |&edge| (edge, part.edges[edge].other(anchor)))
    });
    let ways = ways.filter(|&(_, vertex)| placed[vertex].is_none());
    let best = ways.unique_by(|way| way.1).min_by_key(|&(edge, vertex)| {
        let reached = part.reach(vertex, Some(edge), |other| placed[other].is_none());
        match reached.iter().find(|(other, _)| placed[*other].is_some()) {
            Some(&(_, cycle)) => (false, cycle as usize),
            None => (true, reached.len()),
        }
    });
    best.map(|(_, vertex)| vertex)
}
