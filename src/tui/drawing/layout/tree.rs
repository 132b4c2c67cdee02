//! Trees in layers, each parent midway above its children (Reingold and Tilford, 1981).

use itertools::Itertools;

use super::super::geometry::point;
use super::{Part, Plan};

/// The leftmost and rightmost column that a subtree takes in each of its layers, from its root.
type Contour = Vec<(i32, i32)>;

/// The half columns between neighbours in a layer.
const APART: i32 = 2;

pub fn layers(part: &Part) -> Option<Plan> {
    if !is_tree(part) {
        return None;
    }
    let root = source(part).unwrap_or_else(|| centre(part));
    let order = part.reach(root, None, |_| true);
    let mut plan = Plan::new(part, true);
    for &(vertex, depth) in &order {
        plan.places[vertex].y = depth;
    }
    let children = (0..part.len()).map(|vertex| {
        let below =
            |edge: &usize| plan.places[part.edges[*edge].other(vertex)].y > plan.places[vertex].y;
        part.around[vertex].iter().copied().filter(below).collect()
    });
    let children: Vec<Vec<usize>> = children.collect();

    let mut contours = vec![Contour::new(); part.len()];
    let mut offsets = vec![Vec::new(); part.len()];
    for &(vertex, _) in order.iter().rev() {
        let below = (children[vertex].iter()).map(|&e| &contours[part.edges[e].other(vertex)]);
        (contours[vertex], offsets[vertex]) = pack(&below.collect_vec());
    }
    for &(vertex, _) in &order {
        let (parent, last) = (
            plan.places[vertex],
            children[vertex].len().saturating_sub(1),
        );
        for (nth, (&edge, &offset)) in children[vertex].iter().zip(&offsets[vertex]).enumerate() {
            plan.places[part.edges[edge].other(vertex)].x = parent.x + offset;
            // A vertex has three sides for its children. The painter finds a way to any others.
            if nth == 0 || nth == last || offset == 0 {
                plan.join(part, edge, vertex, &[parent + point(offset, 0)]);
            }
        }
    }
    Some(plan)
}

/// Whether it is a tree whose arrows all lead away from a root with several children. That can
/// also be a path, but is better seen as a tree.
pub fn forks_from_root(part: &Part) -> bool {
    let unlabelled = part.edges.iter().all(|edge| edge.width == 0);
    unlabelled && is_tree(part) && source(part).is_some_and(|root| part.degree(root) > 1)
}

fn is_tree(part: &Part) -> bool {
    part.edges.len() + 1 == part.len() && part.reach(0, None, |_| true).len() == part.len()
}

/// The one vertex that no arrow enters.
fn source(part: &Part) -> Option<usize> {
    let enters = |vertex, edge: usize| part.edges[edge].to == vertex;
    let sources = (0..part.len()).filter(|&v| !part.around[v].iter().any(|&e| enters(v, e)));
    sources.exactly_one().ok().filter(|_| part.is_directed())
}

/// The root that gives the fewest layers, among those whose children each get a side.
fn centre(part: &Part) -> usize {
    let badness = |&vertex: &usize| (part.degree(vertex) == 4, part.farthest(vertex).1);
    (0..part.len()).min_by_key(badness).unwrap_or(0)
}

/// Sets subtrees as close as they go under one parent. Returns the contour of the whole, and
/// each child's offset from the parent.
fn pack(subtrees: &[&Contour]) -> (Contour, Vec<i32>) {
    let (mut below, mut offsets) = (Contour::new(), Vec::new());
    for &subtree in subtrees {
        let needs = (below.iter().zip(subtree)).map(|(left, right)| left.1 - right.0 + APART);
        let mut offset = needs.max().unwrap_or(0);
        if subtrees.len() == 2 {
            offset += offset % 2;
        }
        for (depth, &(left, right)) in subtree.iter().enumerate() {
            match below.get_mut(depth) {
                Some(layer) => layer.1 = right + offset,
                None => below.push((left + offset, right + offset)),
            }
        }
        offsets.push(offset);
    }
    let middle = match offsets[..] {
        [] => return (vec![(0, 0)], offsets),
        [first, second] => (first + second) / 2,
        _ => offsets[offsets.len() / 2],
    };
    // The lines to the outer children run in the parent's own layer.
    let layers = std::iter::once(below[0]).chain(below.iter().copied());
    (
        layers.map(|(l, r)| (l - middle, r - middle)).collect(),
        offsets.iter().map(|offset| offset - middle).collect(),
    )
}
