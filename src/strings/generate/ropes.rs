//! Strings as pairs of shorter ones, so that joining and comparing take constant time.

use super::Token;

/// Fingerprints are two polynomials in the tokens modulo this prime, which gives them 122 bits.
const PRIME: u64 = (1 << 61) - 1;
const BASES: [u64; 2] = [0x0A3F_19C4_77D2_5E6B, 0x1B85_E0D7_4C39_A2F1];

/// A string's number among [`Ropes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rope(u32);

impl Rope {
    pub const EMPTY: Self = Self(0);
}

/// Equal for equal strings, however they were joined.
pub type Fingerprint = [u64; 2];

#[derive(Clone, Copy, Debug)]
enum Parts {
    None,
    Token(Token),
    Pair(Rope, Rope),
}

#[derive(Debug)]
struct Node {
    parts: Parts,
    fingerprint: Fingerprint,
    /// The bases to the power of the length.
    shift: [u64; 2],
}

#[derive(Debug)]
pub struct Ropes(Vec<Node>);

/// `a * b + c` modulo [`PRIME`].
fn multiply_add(a: u64, b: u64, c: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b) + u128::from(c);
    let folded = (wide as u64 & PRIME) + (wide >> 61) as u64;
    folded.checked_sub(PRIME).unwrap_or(folded)
}

impl Ropes {
    pub fn new() -> Self {
        Self(vec![Node {
            parts: Parts::None,
            fingerprint: [0; 2],
            shift: [1; 2],
        }])
    }

    fn node(&self, rope: Rope) -> &Node {
        &self.0[rope.0 as usize]
    }

    fn push(&mut self, parts: Parts, fingerprint: Fingerprint, shift: [u64; 2]) -> Rope {
        self.0.push(Node {
            parts,
            fingerprint,
            shift,
        });
        Rope(self.0.len() as u32 - 1)
    }

    pub fn token(&mut self, token: Token) -> Rope {
        self.push(Parts::Token(token), [u64::from(token) + 1; 2], BASES)
    }

    pub fn join(&mut self, left: Rope, right: Rope) -> Rope {
        let shifts = [self.node(left).shift, self.node(right).shift];
        let shift = [0, 1].map(|lane| multiply_add(shifts[0][lane], shifts[1][lane], 0));
        self.push(
            Parts::Pair(left, right),
            self.fingerprint(&[left, right]),
            shift,
        )
    }

    /// The fingerprint of these strings one after another.
    #[inline]
    pub fn fingerprint(&self, ropes: &[Rope]) -> Fingerprint {
        ropes.iter().fold([0; 2], |before, &rope| {
            let Node {
                fingerprint, shift, ..
            } = self.node(rope);
            [0, 1].map(|lane| multiply_add(before[lane], shift[lane], fingerprint[lane]))
        })
    }

    /// The tokens of these strings one after another.
    pub fn tokens(&self, ropes: &[Rope]) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut pending: Vec<Rope> = ropes.iter().rev().copied().collect();
        while let Some(rope) = pending.pop() {
            match self.node(rope).parts {
                Parts::None => {}
                Parts::Token(token) => tokens.push(token),
                Parts::Pair(left, right) => pending.extend([right, left]),
            }
        }
        tokens
    }

    /// The memory taken.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
