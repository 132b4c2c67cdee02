//! Sets of input positions, 64 to a word.

/// A set of positions where items began: the words of a bit set, from word number `block` on.
#[derive(Clone, Copy, Debug)]
pub struct Origins<'a> {
    pub block: usize,
    pub words: &'a [u64],
}

/// A position's word number, and its bit in that word.
#[inline]
pub fn locate(position: usize) -> (usize, u64) {
    (position / 64, 1 << (position % 64))
}

/// The positions in one word, highest first.
#[inline]
pub fn positions(block: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = word.checked_ilog2()?;
        word ^= 1 << bit;
        Some(block * 64 + bit as usize)
    })
}

impl<'a> Origins<'a> {
    /// The positions in one word.
    #[inline]
    pub fn word(block: usize, word: &'a u64) -> Self {
        let words = std::slice::from_ref(word);
        Self { block, words }
    }

    pub fn contains(self, position: usize) -> bool {
        let (block, bit) = locate(position);
        let word = block
            .checked_sub(self.block)
            .and_then(|at| self.words.get(at));
        word.is_some_and(|word| word & bit != 0)
    }

    /// The only position, if there is just one.
    #[inline]
    pub fn only(self) -> Option<usize> {
        match self.words {
            [word] if word.is_power_of_two() => positions(self.block, *word).next(),
            _ => None,
        }
    }

    /// The parts between words that are zero.
    #[inline]
    pub fn runs(self) -> impl Iterator<Item = Self> {
        let mut next = self.block;
        self.words
            .split(|&word| word == 0)
            .filter_map(move |words| {
                let block = next;
                next += words.len() + 1;
                (!words.is_empty()).then_some(Self { block, words })
            })
    }

    /// The positions below `end`, highest first.
    pub fn below(self, end: usize) -> impl Iterator<Item = usize> {
        let (last, bit) = locate(end);
        let blocks = self.block..(last + 1).min(self.block + self.words.len());
        blocks.rev().flat_map(move |block| {
            let mask = if block == last { bit - 1 } else { u64::MAX };
            positions(block, self.words[block - self.block] & mask)
        })
    }
}

/// The sets of origins that grow while one position is processed, each under a slot number.
#[derive(Debug, Default)]
pub struct Rows {
    /// For each slot, its row's number plus 1, or 0.
    numbers: Vec<u32>,
    rows: Vec<Row>,
    /// The rows, `width` words each. All else is zero.
    words: Vec<u64>,
    width: usize,
}

#[derive(Debug)]
struct Row {
    slot: u32,
    /// The words that are not known to be zero.
    low: usize,
    high: usize,
}

impl Rows {
    /// Prepares for slots below `slots`, and positions up to `length`.
    pub fn reset(&mut self, slots: usize, length: usize) {
        if self.numbers.len() < slots {
            // Zeroed pages cost nothing until they are used.
            self.numbers = vec![0; slots];
        }
        self.width = length / 64 + 1;
    }

    /// The words of a slot's row that `origins` covers, to be joined with it.
    #[inline]
    fn window(&mut self, slot: u32, origins: Origins) -> &mut [u64] {
        let (low, high) = (origins.block, origins.block + origins.words.len());
        let number = &mut self.numbers[slot as usize];
        if *number == 0 {
            self.rows.push(Row { slot, low, high });
            *number = self.rows.len() as u32;
            if self.words.len() < self.rows.len() * self.width {
                self.words.resize(self.rows.len() * self.width, 0);
            }
        }
        let index = *number as usize - 1;
        let row = &mut self.rows[index];
        (row.low, row.high) = (row.low.min(low), row.high.max(high));
        &mut self.words[index * self.width..][low..high]
    }

    /// Adds origins to a slot's row.
    #[inline]
    pub fn add(&mut self, slot: u32, origins: Origins) {
        for (word, added) in self.window(slot, origins).iter_mut().zip(origins.words) {
            *word |= added;
        }
    }

    /// Adds origins to a slot's row, and reports each word of those that are new.
    #[inline]
    pub fn add_new(&mut self, slot: u32, origins: Origins, mut report: impl FnMut(usize, u64)) {
        let window = self.window(slot, origins);
        // Nearly always nothing is new, and this loop, having no branch, runs on vectors.
        let pairs = window.iter().zip(origins.words);
        if pairs.fold(0, |new, (word, added)| new | added & !word) == 0 {
            return;
        }
        for (block, (word, added)) in (origins.block..).zip(window.iter_mut().zip(origins.words)) {
            if added & !*word != 0 {
                report(block, added & !*word);
                *word |= added;
            }
        }
    }

    /// Hands over each row, and empties it.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(u32, Origins)) {
        for (index, row) in self.rows.drain(..).enumerate() {
            let words = &mut self.words[index * self.width..][row.low..row.high];
            take(
                row.slot,
                Origins {
                    block: row.low,
                    words,
                },
            );
            match words {
                [word] => *word = 0,
                _ => words.fill(0),
            }
            self.numbers[row.slot as usize] = 0;
        }
    }

    /// The memory taken.
    pub fn bytes(&self) -> usize {
        self.rows.len() * self.width * size_of::<u64>()
    }
}
