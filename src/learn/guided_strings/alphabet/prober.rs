//! Asking about samples with a few characters changed.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::learn::Question;
use crate::learn::guided_strings::record::{Record, Tutor};
use crate::model::Result;

const REASON: &str = "The marked text was put into a member, to find out what its tokens are. \
    A yes shows that any letters or digits may stand there. \
    A no shows that the member has a keyword there, or that the marked word is reserved.";

/// Asks about changed samples.
pub struct Prober<'a, 'b> {
    record: &'a mut Record,
    teacher: &'a mut Tutor<'b>,
    reason: Arc<str>,
}

impl<'a, 'b> Prober<'a, 'b> {
    pub fn new(record: &'a mut Record, teacher: &'a mut Tutor<'b>) -> Self {
        Self {
            record,
            teacher,
            reason: REASON.into(),
        }
    }

    /// Whether a member is known to be one still, with other text in place of a span.
    pub fn admits(&mut self, chars: &[char], span: Range<usize>, text: &str) -> Result<bool> {
        Ok(self.replace(chars, span, text)? == Some(true))
    }

    /// The answer to that, if there is one.
    pub fn replace(
        &mut self,
        chars: &[char],
        span: Range<usize>,
        text: &str,
    ) -> Result<Option<bool>> {
        Ok(self.replace_by_each(chars, span, &[text])?[0])
    }

    /// The answers for each of some texts.
    pub fn replace_by_each(
        &mut self,
        chars: &[char],
        span: Range<usize>,
        texts: &[impl AsRef<str>],
    ) -> Result<Vec<Option<bool>>> {
        let [before, after] = [&chars[..span.start], &chars[span.end..]].map(String::from_iter);
        let questions = texts.iter().map(AsRef::as_ref).map(|text| Question {
            mark: before.len()..before.len() + text.len(),
            sample: format!("{before}{text}{after}"),
            reason: self.reason.clone(),
        });
        self.record.ask(self.teacher, &questions.collect_vec())
    }
}
