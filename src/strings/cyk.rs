//! CYK for a short sentence and a very large grammar, with all ends of a symbol in one word.
//!
//! Starts are taken from right to left. A rule `head -> left right` is found from a `left` that
//! begins at the current start, and all that begins further on is known by then.

use crate::model::{Control, Result};

/// A set of places between tokens.
type Places = u128;

/// The most tokens in a sentence.
pub const LONGEST: usize = Places::BITS as usize - 1;

/// A parse is given up if it needs more sets of ends than fit in 256 MiB.
const MOST_SETS: usize = (256 << 20) / size_of::<Places>();

/// A symbol with more than this many rules for each symbol that could follow it looks those up.
const LOOK_UP_COST: usize = 12;

/// Finding a symbol costs about as much as trying this many rules.
const SYMBOL_COST: usize = 16;

/// What a left half makes with a right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Join {
    pub right: u32,
    pub head: u32,
}

/// A grammar whose bodies have two symbols.
pub trait Joins {
    /// A bound on the symbols.
    fn symbols(&self) -> usize;

    /// A right half that derives just the empty string, for rules that have no other.
    fn nothing(&self) -> Option<u32>;

    /// Whether a symbol may be the right half of a rule.
    fn is_right(&self, symbol: u32) -> bool;

    /// The rules that have this left half: some that are sorted, and the others.
    fn of(&mut self, left: u32) -> [&[Join]; 2];
}

/// A symbol at the current start.
#[derive(Clone, Copy, Debug)]
struct Cell {
    symbol: u32,
    ends: Places,
    /// The ends from which its rules are yet to be tried.
    pending: Places,
}

/// What begins at the current start.
#[derive(Debug, Default)]
struct Column {
    /// For each symbol, the index of its cell. It is true only if that cell names the symbol.
    indices: Vec<u32>,
    cells: Vec<Cell>,
    /// For each place, the cells whose first pending end it was.
    agenda: Vec<Vec<u32>>,
    /// The places where the agenda is not empty.
    due: Places,
}

impl Column {
    fn reset(&mut self, symbols: usize) {
        self.indices.resize(symbols, 0);
        self.cells.clear();
        places(std::mem::take(&mut self.due)).for_each(|place| self.agenda[place].clear());
        self.agenda.resize(LONGEST + 1, Vec::new());
    }

    fn find(&self, symbol: u32) -> Option<usize> {
        let index = self.indices[symbol as usize] as usize;
        (self.cells.get(index)?.symbol == symbol).then_some(index)
    }

    fn ends(&self, symbol: u32) -> Places {
        self.find(symbol).map_or(0, |index| self.cells[index].ends)
    }

    #[inline]
    fn add(&mut self, symbol: u32, ends: Places) {
        let index = self.find(symbol).unwrap_or_else(|| {
            self.indices[symbol as usize] = self.cells.len() as u32;
            let (ends, pending) = (0, 0);
            self.cells.push(Cell {
                symbol,
                ends,
                pending,
            });
            self.cells.len() - 1
        });
        let cell = &mut self.cells[index];
        let new = ends & !cell.ends;
        if new != 0 && cell.pending == 0 {
            self.agenda[new.trailing_zeros() as usize].push(index as u32);
            self.due |= 1 << new.trailing_zeros();
        }
        cell.ends |= new;
        cell.pending |= new;
    }

    /// A symbol and its pending ends. Short parts go first, so that few symbols come twice.
    #[inline]
    fn next(&mut self) -> Option<(u32, Places)> {
        let waiting = self.agenda.get_mut(self.due.trailing_zeros() as usize)?;
        let cell = &mut self.cells[waiting.pop()? as usize];
        if waiting.is_empty() {
            self.due &= self.due - 1;
        }
        Some((cell.symbol, std::mem::take(&mut cell.pending)))
    }
}

/// The right halves that begin after the current start.
#[derive(Debug, Default)]
struct Rights {
    /// For each symbol, where it begins, and if that is anywhere, where its row does.
    starts: Vec<Places>,
    indices: Vec<u32>,
    /// In a symbol's row, its ends for each of its starts.
    rows: Vec<Places>,
    /// The symbol of each row.
    symbols: Vec<u32>,
    /// For each place, the symbols that begin there.
    beginning: Vec<Vec<u32>>,
}

impl Rights {
    fn reset(&mut self, symbols: usize, length: usize) {
        (self.symbols.drain(..)).for_each(|symbol| self.starts[symbol as usize] = 0);
        self.rows.clear();
        self.starts.resize(symbols, 0);
        self.indices.resize(symbols, 0);
        self.beginning.iter_mut().for_each(Vec::clear);
        self.beginning.resize(length + 1, Vec::new());
    }

    fn add(&mut self, symbol: u32, start: usize, ends: Places) {
        let at = symbol as usize;
        if self.starts[at] == 0 {
            // Starts only fall, so the row need not reach past this one.
            self.indices[at] = self.rows.len() as u32;
            self.rows.resize(self.rows.len() + start + 1, 0);
            self.symbols.push(symbol);
        }
        self.starts[at] |= 1 << start;
        self.rows[self.indices[at] as usize + start] = ends;
        self.beginning[start].push(symbol);
    }

    /// Where a symbol ends if it begins at one of these places.
    #[inline]
    fn ends(&self, symbol: u32, starts: Places) -> Places {
        let row = self.indices[symbol as usize] as usize;
        places(starts & self.starts[symbol as usize])
            .fold(0, |ends, start| ends | self.rows[row + start])
    }
}

#[inline]
fn places(mut set: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The tables of a parse, which serve any number of sentences.
#[derive(Debug, Default)]
pub struct Cyk {
    column: Column,
    rights: Rights,
    steps: usize,
}

impl Cyk {
    /// Whether `goal` derives a sentence of 1 to [`LONGEST`] tokens, each given as its symbols.
    /// None if that takes too much memory.
    pub fn derives<'a>(
        &mut self,
        joins: &mut impl Joins,
        goal: u32,
        sentence: impl DoubleEndedIterator<Item = &'a [u32]> + ExactSizeIterator,
        control: &Control,
    ) -> Result<Option<bool>> {
        let length = sentence.len();
        self.column.reset(joins.symbols());
        self.rights.reset(joins.symbols(), length);
        self.steps = 0;
        if let Some(nothing) = joins.nothing() {
            (1..=length)
                .rev()
                .for_each(|place| self.rights.add(nothing, place, 1 << place));
        }
        for (start, symbols) in sentence.enumerate().rev() {
            for Cell { symbol, ends, .. } in self.column.cells.drain(..) {
                if joins.is_right(symbol) {
                    self.rights.add(symbol, start + 1, ends);
                }
                if self.rights.rows.len() > MOST_SETS {
                    return Ok(None);
                }
            }
            (symbols.iter()).for_each(|&symbol| self.column.add(symbol, 2 << start));
            while let Some((left, ends)) = self.column.next() {
                control.check()?;
                self.join(joins.of(left), ends);
                if start == 0 && self.column.ends(goal) >> length == 1 {
                    return Ok(Some(true));
                }
            }
        }
        Ok(Some(false))
    }

    /// The work of the last parse, in rules tried.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Applies the rules of a left half that has these ends.
    #[inline]
    fn join(&mut self, [mut sorted, others]: [&[Join]; 2], ends: Places) {
        let (column, rights) = (&mut self.column, &self.rights);
        let followers = || {
            places(ends)
                .map(|end| rights.beginning[end].len())
                .sum::<usize>()
        };
        if sorted.len() > LOOK_UP_COST && sorted.len() > LOOK_UP_COST * followers() {
            for end in places(ends) {
                for &right in &rights.beginning[end] {
                    let from = sorted.partition_point(|join| join.right < right);
                    for join in sorted[from..].iter().take_while(|join| join.right == right) {
                        column.add(join.head, rights.ends(right, 1 << end));
                    }
                }
            }
            sorted = &[];
        }
        self.steps += SYMBOL_COST + sorted.len() + others.len();
        for joins in [sorted, others] {
            for join in joins {
                if rights.starts[join.right as usize] & ends != 0 {
                    column.add(join.head, rights.ends(join.right, ends));
                }
            }
        }
    }
}
