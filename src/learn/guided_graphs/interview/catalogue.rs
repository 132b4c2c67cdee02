//! The graphs of each draft that are of a size to ask about.

use rustc_hash::FxHashMap;

use crate::learn::guided_graphs::draft::{Draft, Generator};
use crate::learn::guided_graphs::inquiry::{Inquiry, LARGE};
use crate::learn::guided_graphs::shape::Shape;
use crate::learn::guided_graphs::store::Id;

/// Questions have up to this many items more than the samples.
pub const REACH: usize = 4;

pub struct Catalogue {
    /// The size of the largest sample.
    pub scale: usize,
    /// By draft and width.
    made: FxHashMap<(Draft, usize), Vec<Id>>,
}

impl Catalogue {
    pub fn new(inquiry: &Inquiry) -> Self {
        let sizes = (inquiry.members.iter()).map(|&member| inquiry.store[member].size());
        Self {
            scale: sizes.max().unwrap_or(0),
            made: FxHashMap::default(),
        }
    }

    /// To be called when the habits change.
    pub fn forget(&mut self) {
        self.made.clear();
    }

    /// Up to `width` graphs of each size. With a `degree`, they may have one new star up to it.
    pub fn generate(
        &self,
        inquiry: &mut Inquiry,
        draft: &Draft,
        width: usize,
        degree: Option<usize>,
    ) -> Vec<Id> {
        let habits = &inquiry.habits;
        let keep = |shape: &Shape| {
            degree.map_or_else(
                || habits.allow(shape),
                |degree| habits.nearly_allow(shape, degree),
            )
        };
        let mut generator = Generator::new(draft, width, &keep);
        let mut made = Vec::new();
        // A language with few graphs is followed further, to have some that are not samples.
        while generator.size() < self.scale.min(LARGE - REACH) + REACH
            || made.len() < 8 && generator.size() < 2 * self.scale.min(LARGE) + REACH
        {
            made.extend(generator.grow(&mut inquiry.store));
        }
        made
    }

    /// The graphs of a draft, smallest first.
    pub fn made(&mut self, inquiry: &mut Inquiry, draft: &Draft, width: usize) -> Vec<Id> {
        let key = (draft.clone(), width);
        if !self.made.contains_key(&key) {
            let made = self.generate(inquiry, draft, width, None);
            self.made.insert(key.clone(), made);
        }
        self.made[&key].clone()
    }
}
