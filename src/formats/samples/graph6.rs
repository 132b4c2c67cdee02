//! McKay's graph6, sparse6 and digraph6: a graph a line, six bits a character. The first
//! character tells which. (petgraph reads only the first, and panics on a damaged line.)

use itertools::iproduct;

use super::source::{MAX_GRAPH, too_large};
use super::{SampleSet, Source};
use crate::graphs::{Graph, Label};
use crate::model::Result;

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
/// A line up to this long serves as its graph's name.
const LONGEST_NAME: usize = 60;

pub(super) fn read(source: &Source) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    for line in source.statements() {
        let (number, line) = line?;
        let bare = HEADERS.iter().find_map(|header| line.strip_prefix(header));
        let line = bare.unwrap_or(line);
        if !line.is_empty() {
            let name = Some(line).filter(|line| line.len() <= LONGEST_NAME);
            set.push_parsed(number, name, parse(line))?;
        }
    }
    Ok(set)
}

fn parse(line: &str) -> Result<Graph, String> {
    let kind = line.as_bytes()[0];
    if kind == b';' {
        return Err("incremental sparse6 is not read; convert it with `copyg -s`".to_owned());
    }
    let body = line.strip_prefix([':', '&']).unwrap_or(line);
    if let Some(odd) = body.chars().find(|c| !('?'..='~').contains(c)) {
        return Err(format!(
            "{odd:?} cannot be in graph6, which uses `?` to `~`"
        ));
    }
    let (count, data) =
        order(body.as_bytes()).ok_or("the line ends within the number of vertices")?;
    if count > MAX_GRAPH {
        return Err(format!(
            "{count} vertices are past the limit of {MAX_GRAPH} in one graph"
        ));
    }
    let mut graph = Graph::new(kind == b'&');
    for _ in 0..count {
        graph.add_vertex(Label::default());
    }
    let pairs: Box<dyn Iterator<Item = (usize, usize)>> = match kind {
        b':' => Box::new(sparse(count, data)),
        b'&' => Box::new(dense(
            count,
            count * count,
            iproduct!(0..count, 0..count),
            data,
        )?),
        _ => {
            let triangle = (0..count).flat_map(|to| (0..to).map(move |from| (from, to)));
            Box::new(dense(
                count,
                count * count.saturating_sub(1) / 2,
                triangle,
                data,
            )?)
        }
    };
    for (from, to) in pairs {
        if graph.edge_count() == MAX_GRAPH {
            return Err(too_large());
        }
        graph.add_edge(from, to, Label::default());
    }
    Ok(graph)
}

/// The number of vertices, and what follows it.
fn order(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = match bytes {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
        [b'~', rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    Some((number(&mut bits(digits), 6 * digits.len())?, rest))
}

fn bits(bytes: &[u8]) -> impl Iterator<Item = bool> {
    (bytes.iter()).flat_map(|byte| (0..6).rev().map(move |bit| (byte - b'?') >> bit & 1 == 1))
}

fn number(bits: &mut impl Iterator<Item = bool>, length: usize) -> Option<usize> {
    (0..length).try_fold(0usize, |sum, _| {
        Some(sum.saturating_mul(2) | usize::from(bits.next()?))
    })
}

/// The pairs whose bit is set, of `length` in all.
fn dense(
    count: usize,
    length: usize,
    pairs: impl Iterator<Item = (usize, usize)>,
    data: &[u8],
) -> Result<impl Iterator<Item = (usize, usize)>, String> {
    let (expected, found) = (length.div_ceil(6), data.len());
    if expected != found {
        return Err(format!(
            "the line has {found} characters of edges, where {count} vertices need {expected}"
        ));
    }
    Ok(pairs
        .zip(bits(data))
        .filter_map(|(pair, set)| set.then_some(pair)))
}

/// Each entry is a bit that moves on to the next vertex, and a number: a later vertex to jump
/// to, or an earlier one to join.
fn sparse(count: usize, data: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let length = (usize::BITS - count.saturating_sub(1).leading_zeros()) as usize;
    let (mut bits, mut vertex) = (bits(data), 0);
    std::iter::from_fn(move || {
        loop {
            vertex += usize::from(bits.next()?);
            let other = number(&mut bits, length).filter(|_| vertex < count)?;
            if other <= vertex {
                return Some((other, vertex));
            }
            vertex = other;
        }
    })
}
