//! What no substitution can change: whether certain tokens, taken together, occur an even number
//! of times.
//!
//! Take the brackets of arithmetic, or a verb and the preposition that it demands. If a set of
//! tokens has the same parity in every sample, then it has the same parity in two pieces that
//! share a context, and so in all that one class derives. These sets are the solutions of a linear
//! system over GF(2) with an equation for each sample. Each token gets 64 bits, one for each of 64
//! random solutions, so that the exclusive or over a string tests them all at once.

use smallvec::{SmallVec, smallvec};

use crate::strings::index::graph::Graph;
use crate::strings::index::text::Token;

/// The elimination may take this many steps for each token read. Past that it gives up, and every
/// string has the same parity.
const WORK_PER_TOKEN: usize = 16;
const FIRST_WORK: usize = 10_000;

/// The parities that the samples keep. After a step back they are those of more samples, which
/// are fewer and still true.
pub struct Parities {
    /// How many samples have given their equation.
    read: usize,
    bits: Vec<u64>,
    /// Each token, as a sum of the tokens that are still free.
    sums: Vec<SmallVec<[Token; 4]>>,
    /// For each free token, the tokens whose sums have held it.
    users: Vec<SmallVec<[Token; 4]>>,
    /// The steps that remain; none once they have run out.
    work: Option<usize>,
    rng: fastrand::Rng,
}

impl Default for Parities {
    fn default() -> Self {
        Self {
            read: 0,
            bits: Vec::new(),
            sums: Vec::new(),
            users: Vec::new(),
            work: Some(FIRST_WORK),
            rng: fastrand::Rng::with_seed(0),
        }
    }
}

impl Parities {
    /// Equal for all strings that one class derives.
    #[inline]
    pub fn of(&self, tokens: &[Token]) -> u64 {
        let bits = |token: Token| self.bits.get(token as usize).copied().unwrap_or(0);
        tokens.iter().fold(0, |sum, &token| sum ^ bits(token))
    }

    /// Takes in the samples that the graph has read.
    pub fn update(&mut self, graph: &Graph) {
        let (Some(start), Some(_)) = (graph.start(), self.work) else {
            return;
        };
        for token in self.bits.len() as Token..graph.token_count() {
            self.bits.push(self.rng.u64(..));
            self.sums.push(smallvec![token]);
            self.users.push(smallvec![token]);
        }
        while self.read < graph.read() && self.work.is_some() {
            let sample = graph.text.samples()[self.read];
            self.read += 1;
            self.work = (self.work).map(|work| work + WORK_PER_TOKEN * sample.len as usize);
            let tokens = [start, sample].map(|span| graph.text.slice(span));
            let difference = self.of(tokens[0]) ^ self.of(tokens[1]);
            if difference != 0 && sample.len > 0 {
                let equation = sum(tokens.concat().iter().flat_map(|&t| &self.sums[t as usize]));
                self.eliminate(&equation, difference);
            }
        }
        if self.work.is_none() {
            (self.bits, self.sums, self.users) = Default::default();
        }
    }

    /// Makes a sum of free tokens zero, by writing its least used one as the sum of the others.
    fn eliminate(&mut self, equation: &[Token], bits: u64) {
        let least_used = |&&token: &&Token| self.users[token as usize].len();
        let Some(&pivot) = equation.iter().rev().min_by_key(least_used) else {
            return;
        };
        for user in std::mem::take(&mut self.users[pivot as usize]) {
            let old = &self.sums[user as usize];
            if old.contains(&pivot) {
                self.work =
                    (self.work).and_then(|work| work.checked_sub(old.len() + equation.len()));
                if self.work.is_none() {
                    return;
                }
                for &free in equation
                    .iter()
                    .filter(|free| old.binary_search(free).is_err())
                {
                    self.users[free as usize].push(user);
                }
                self.sums[user as usize] = sum(old.iter().chain(equation));
                self.bits[user as usize] ^= bits;
            }
        }
    }
}

/// The tokens that come an odd number of times, in order.
fn sum<'a>(tokens: impl Iterator<Item = &'a Token>) -> SmallVec<[Token; 4]> {
    let mut all: SmallVec<[Token; 32]> = tokens.copied().collect();
    all.sort_unstable();
    let odd = all.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1);
    odd.map(|run| run[0]).collect()
}
