//! Asking what may stand at one place of a member.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::learn::Question;
use crate::learn::guided_strings::record::{Record, Tutor};
use crate::model::{Control, Result};

const REASON: &str = "The marked text was put into a member, to find out what its tokens are. \
    A yes lets the token at this place, or the white space, hold such characters. \
    A no rules them out.";

/// A member with a span cut out.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Place<'a> {
    /// The place of a span of bytes.
    pub fn new(text: &'a str, span: Range<usize>) -> Self {
        Self {
            before: &text[..span.start],
            after: &text[span.end..],
        }
    }

    /// Whether the place has text on both sides.
    pub fn is_inner(&self) -> bool {
        !self.before.is_empty() && !self.after.is_empty()
    }
}

/// Puts probes to the teacher. A probe that gets no answer counts as refused.
pub struct Prober<'a, 'b> {
    record: &'a mut Record,
    teacher: &'a mut Tutor<'b>,
    reason: Arc<str>,
}

impl<'a, 'b> Prober<'a, 'b> {
    /// A prober whose noes go on record.
    pub fn new(record: &'a mut Record, teacher: &'a mut Tutor<'b>) -> Self {
        Self {
            record,
            teacher,
            reason: REASON.into(),
        }
    }

    /// Cancellation and progress.
    pub fn control(&self) -> &Control {
        self.teacher.control()
    }

    /// Whether each text may stand at its place, asked together.
    pub fn ask<'p, T: AsRef<str>>(
        &mut self,
        probes: impl IntoIterator<Item = (Place<'p>, T)>,
    ) -> Result<Vec<bool>> {
        let question = |(place, probe): (Place, T)| Question {
            sample: [place.before, probe.as_ref(), place.after].concat(),
            mark: place.before.len()..place.before.len() + probe.as_ref().len(),
            reason: self.reason.clone(),
        };
        let questions = probes.into_iter().map(question).collect_vec();
        let answers = self.record.ask(self.teacher, &questions)?;
        Ok(answers.into_iter().map(|a| a == Some(true)).collect())
    }

    /// Whether a text may stand at a place.
    pub fn fits(&mut self, place: Place, probe: impl AsRef<str>) -> Result<bool> {
        Ok(self.ask([(place, probe)])?[0])
    }

    /// Whether all these texts may. Stops at the first that may not.
    pub fn all_fit(
        &mut self,
        place: Place,
        probes: impl IntoIterator<Item = String>,
    ) -> Result<bool> {
        for probe in probes {
            if !self.fits(place, probe)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether there are places, and a text may stand at each. Stops at the first where it may not.
    pub fn fits_everywhere(&mut self, places: &[Place], probe: &str) -> Result<bool> {
        for &place in places {
            if !self.fits(place, probe)? {
                return Ok(false);
            }
        }
        Ok(!places.is_empty())
    }

    /// The items whose probes may stand at a place, asked together.
    pub fn select<T>(
        &mut self,
        place: Place,
        items: impl IntoIterator<Item = T>,
        probe: impl Fn(&T) -> String,
    ) -> Result<Vec<T>> {
        let items = items.into_iter().collect_vec();
        let answers = self.ask(items.iter().map(|item| (place, probe(item))))?;
        let fitting = items.into_iter().zip(answers).filter(|(_, fits)| *fits);
        Ok(fitting.map(|(item, _)| item).collect())
    }
}
