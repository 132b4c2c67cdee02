//! Algorithm 1 and its parser as the paper states them, and random inputs to compare on.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

/// The substitution graph of strings of ASCII letters.
#[derive(Default)]
pub struct Plain {
    /// Each substring, with the least member of its component.
    pub component: BTreeMap<String, String>,
    /// The heads of each pair of components.
    binary: BTreeMap<(String, String), BTreeSet<String>>,
    samples: Vec<String>,
}

impl Plain {
    pub fn new(samples: &[String]) -> Self {
        let mut fillers = BTreeMap::<_, Vec<&str>>::new();
        let mut component = BTreeMap::new();
        for w in samples {
            for (i, j) in spans(w.len()) {
                fillers
                    .entry((&w[..i], &w[j..]))
                    .or_default()
                    .push(&w[i..j]);
                component.insert(w[i..j].to_owned(), w[i..j].to_owned());
            }
        }
        for pair in fillers.values().flat_map(|group| group.windows(2)) {
            let (a, b) = (component[pair[0]].clone(), component[pair[1]].clone());
            let (least, other) = if a < b { (a, b) } else { (b, a) };
            let moved = component.values_mut().filter(|name| **name == other);
            moved.for_each(|name| name.clone_from(&least));
        }
        let mut binary = BTreeMap::<_, BTreeSet<_>>::new();
        for (u, head) in &component {
            for k in 1..u.len() {
                let body = (component[&u[..k]].clone(), component[&u[k..]].clone());
                binary.entry(body).or_default().insert(head.clone());
            }
        }
        Self {
            component,
            binary,
            samples: samples.to_vec(),
        }
    }

    pub fn components(&self) -> BTreeSet<BTreeSet<String>> {
        let mut members = BTreeMap::<_, BTreeSet<_>>::new();
        for (u, name) in &self.component {
            members.entry(name).or_default().insert(u.clone());
        }
        members.into_values().collect()
    }

    pub fn rule_count(&self) -> usize {
        let lexical = self.component.keys().filter(|u| u.len() == 1).count();
        lexical + self.binary.values().map(BTreeSet::len).sum::<usize>()
    }

    /// CYK.
    pub fn accepts(&self, w: &str) -> bool {
        if w.is_empty() {
            return self.samples.iter().any(String::is_empty);
        }
        let mut chart = BTreeMap::<_, BTreeSet<&String>>::new();
        for (i, j) in spans(w.len()) {
            let mut cell = BTreeSet::from_iter(self.component.get(&w[i..j]).filter(|_| j == i + 1));
            for k in i + 1..j {
                for (left, right) in itertools::iproduct!(&chart[&(i, k)], &chart[&(k, j)]) {
                    let body = (left.to_string(), right.to_string());
                    cell.extend(self.binary.get(&body).into_iter().flatten());
                }
            }
            chart.insert((i, j), cell);
        }
        let start = self.samples.iter().find_map(|w| self.component.get(w));
        start.is_some_and(|start| chart[&(0, w.len())].contains(start))
    }
}

/// The non-empty spans of a string, shortest first.
pub fn spans(len: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=len).flat_map(move |width| (0..=len - width).map(move |i| (i, i + width)))
}

/// Up to `count` samples: noise, edits of earlier samples, or sentences of a random grammar.
pub fn random_samples(rng: &mut Rng, count: usize) -> Vec<String> {
    let letters = rng.u8(2..=12);
    let word = |rng: &mut Rng, longest: usize, nonterminals: u8| -> String {
        let symbol = |rng: &mut Rng| match rng.u8(..letters + 2 * nonterminals) {
            n if n < letters => char::from(b'a' + n),
            n => char::from(b'A' + (n - letters) / 2),
        };
        (0..rng.usize(1..=longest)).map(|_| symbol(rng)).collect()
    };
    let rules: Vec<Vec<String>> = (0..3)
        .map(|_| (0..4).map(|nth| word(rng, 3, 3 * nth.min(1))).collect())
        .collect();
    let style = rng.u8(..4);
    let mut samples: Vec<String> = Vec::new();
    for _ in 0..rng.usize(1..=count) {
        let mut sample = word(rng, 7, 0);
        if style == 1 && !samples.is_empty() {
            sample.clone_from(&samples[rng.usize(..samples.len())]);
            let from = rng.usize(..=sample.len());
            let to = rng.usize(from..=sample.len().min(from + 2));
            sample.replace_range(from..to, &word(rng, 2, 0));
        } else if style > 1 {
            sample = if style == 2 { "A" } else { "ABC" }.into();
            for step in 0.. {
                let Some(at) = sample.find(char::is_uppercase) else {
                    break;
                };
                let bodies = &rules[usize::from(sample.as_bytes()[at] - b'A')];
                sample.replace_range(at..=at, &bodies[if step < 4 { rng.usize(..4) } else { 0 }]);
            }
        }
        sample.truncate(if rng.u8(..60) == 0 { 0 } else { 11 });
        samples.push(sample);
    }
    samples
}
