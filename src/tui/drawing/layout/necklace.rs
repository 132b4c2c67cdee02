//! Cycles strung on a line, such as a chain of triangles: a straight spine, with the rest of
//! each cycle as an arch above or below it.

use itertools::Itertools;

use super::super::geometry::point;
use super::{Part, Plan};

/// A path that leaves the spine, and either comes back to it or ends in a leaf.
struct Arch {
    /// The positions on the spine of its two ends, which are equal if it ends in a leaf.
    span: [usize; 2],
    inner: Vec<usize>,
    edges: Vec<usize>,
}

pub fn necklace(part: &Part) -> Option<Plan> {
    if part.edges.len() <= part.len() {
        return None;
    }
    let spine = spine(part)?;
    let mut plan = Plan::new(part, true);
    let mut used = vec![false; part.edges.len()];
    let links = spine.iter().tuple_windows().map(|(&left, &right)| {
        let mut edges = part.around[left].iter().copied();
        edges.find(|&edge| part.edges[edge].other(left) == right)
    });
    let links: Vec<usize> = links.collect::<Option<_>>()?;
    links.iter().for_each(|&edge| used[edge] = true);

    let mut arches = Vec::new();
    for (position, &vertex) in spine.iter().enumerate() {
        for &edge in &part.around[vertex] {
            if !used[edge] {
                let arch = follow(part, &spine, position, edge)?;
                arch.edges.iter().for_each(|&edge| used[edge] = true);
                arches.push(arch);
            }
        }
    }
    arches.sort_by_key(|arch| arch.span);
    // Cycles that share an edge are better left to the search.
    let pairs = || arches.iter().tuple_windows::<(_, _)>();
    if pairs().any(|(left, right)| right.span[0] < left.span[1])
        || spine.iter().any(|&vertex| part.degree(vertex) > 4)
    {
        return None;
    }

    for (position, (&before, &vertex)) in (1..).zip(spine.iter().tuple_windows()) {
        let closing = arches.iter().filter(|arch| arch.span[1] == position);
        let wide = closing.filter(|arch| arch.span[0] < position);
        let needs =
            wide.map(|arch| plan.places[spine[arch.span[0]]].x + 2 * arch.inner.len() as i32);
        plan.places[vertex].x = needs.fold(plan.places[before].x + 2, i32::max);
        plan.join(part, links[position - 1], before, &[]);
    }
    let mut side = -1;
    for (nth, arch) in arches.iter().enumerate() {
        let meets_last = nth > 0 && arches[nth - 1].span[1] == arch.span[0];
        side = if meets_last { -side } else { -1 };
        raise(part, &mut plan, arch, arch.span.map(|at| spine[at]), side);
    }
    Some(plan)
}

/// A shortest path between two vertices that are far apart.
fn spine(part: &Part) -> Option<Vec<usize>> {
    let far = part.farthest(0).0;
    let (mut at, length) = part.farthest(far);
    let mut distances = vec![0; part.len()];
    for (vertex, distance) in part.reach(far, None, |_| true) {
        distances[vertex] = distance;
    }
    let mut spine = vec![at];
    for left in (0..length).rev() {
        at = part.neighbours(at).find(|&next| distances[next] == left)?;
        spine.push(at);
    }
    Some(spine)
}

/// The arch that starts with this edge; `None` if it forks, or comes back to where it left.
fn follow(part: &Part, spine: &[usize], start: usize, mut edge: usize) -> Option<Arch> {
    let mut arch = Arch {
        span: [start; 2],
        inner: Vec::new(),
        edges: Vec::new(),
    };
    let mut at = spine[start];
    loop {
        arch.edges.push(edge);
        at = part.edges[edge].other(at);
        if let Some(end) = spine.iter().position(|&vertex| vertex == at) {
            arch.span[1] = end;
            return Some(arch).filter(|_| end > start);
        }
        arch.inner.push(at);
        edge = match part.around[at][..] {
            [_] => return Some(arch),
            [one, other] => one + other - edge,
            _ => return None,
        };
    }
}

/// Places an arch between two vertices of the spine, on one side of it.
fn raise(part: &Part, plan: &mut Plan, arch: &Arch, ends: [usize; 2], side: i32) {
    let [left, right] = ends.map(|end| plan.places[end].x);
    let first = (left + right) / 2 + 1 - arch.inner.len() as i32;
    for (nth, &vertex) in (0..).zip(&arch.inner) {
        plan.places[vertex] = match left == right {
            true => point(left, side * (nth + 1)),
            false => point(first + 2 * nth, side),
        };
    }
    let mut at = ends[0];
    for &edge in &arch.edges {
        let next = part.edges[edge].other(at);
        let corners = [(at, left), (next, right)].into_iter();
        let corners = corners.filter(|(vertex, _)| ends.contains(vertex));
        plan.join(
            part,
            edge,
            at,
            &corners.map(|(_, x)| point(x, side)).collect_vec(),
        );
        at = next;
    }
}
