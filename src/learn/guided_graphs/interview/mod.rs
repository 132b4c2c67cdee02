//! The interview: asking, hearing the answer, and searching again.

mod catalogue;
mod dispute;
mod exchange;
mod gaps;
mod likeness;
mod probe;
mod questions;
mod wider;

use self::questions::Interview;
use super::inquiry::{Inquiry, STEP};
use super::writing::{Writer, in_form};
use crate::graphs::GraphGrammar;
use crate::learn::Teacher;
use crate::model::Result;

/// Asks until no question is worth asking, or none can be.
pub fn interview(
    inquiry: &mut Inquiry,
    max_degree: usize,
    teacher: &mut dyn Teacher<GraphGrammar>,
) -> Result<()> {
    let control = &teacher.control().clone();
    let mut interview = Interview::new(inquiry, max_degree);
    let (mut shown, mut thought_hard) = (None, false);
    inquiry.is_hurried = true;
    loop {
        if shown.as_ref() != Some(&inquiry.best) {
            shown = Some(inquiry.best.clone());
            let mut written = None;
            teacher.show(&mut |form| {
                in_form(form, &mut written, || {
                    Writer::new(inquiry, control)?.passing()
                })
            })?;
        }
        let probe = if teacher.is_available() {
            interview.next(inquiry, control)?
        } else {
            None
        };
        let Some(probe) = probe else {
            if std::mem::replace(&mut thought_hard, true) {
                if !inquiry.has_arrears {
                    return Ok(());
                }
                inquiry.is_hurried = false;
            }
            // The longer the draft, the likelier it is that a shorter one has been missed.
            let most = interview.most_thought();
            inquiry.revise(
                (inquiry.best.cost() / 30).pow(2).clamp(1, most) * STEP,
                control,
            )?;
            continue;
        };
        let answer = teacher.ask_one(probe.question(&inquiry.store, &inquiry.spelling))?;
        let mut effort = 0;
        if interview.hear(inquiry, &probe, answer) {
            (shown, thought_hard) = (None, false);
            // Many surprises are a sign that more thought would save questions.
            effort = (1 + interview.surprises() / 6).min(4);
        }
        inquiry.revise(effort * STEP, control)?;
    }
}
