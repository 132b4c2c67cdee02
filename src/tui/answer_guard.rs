//! Tells a meant answer from typing ahead and from a held key.
//!
//! Most terminals send a held key as more presses: one, a pause, then a fast run. So a press close
//! behind the last is a repeat, and one that could be the first of a run waits to see what follows.

use std::time::{Duration, Instant};

/// Keys repeat faster than this, and nobody judges a question as fast.
const REPEAT: Duration = Duration::from_millis(100);
/// Presses closer than this were typed ahead together; no key repeats so fast.
const BURST: Duration = Duration::from_millis(8);
/// No keyboard waits longer before it starts to repeat.
const REPEAT_DELAY: Duration = Duration::from_millis(750);

pub struct AnswerGuard<T> {
    drawn: Option<Instant>,
    last: Option<(T, Instant)>,
    waiting: Option<(T, Instant)>,
}

impl<T> Default for AnswerGuard<T> {
    fn default() -> Self {
        Self {
            drawn: None,
            last: None,
            waiting: None,
        }
    }
}

impl<T: Copy + PartialEq> AnswerGuard<T> {
    /// The question is on screen. Only the first call after [`hide`](Self::hide) counts.
    pub fn show(&mut self, now: Instant) {
        self.drawn.get_or_insert(now);
    }

    /// The question has left the screen.
    pub fn hide(&mut self) {
        (self.drawn, self.waiting) = (None, None);
    }

    /// Takes a press made at this time. The answer comes out of [`take`](Self::take).
    pub fn press(&mut self, key: T, at: Instant) {
        let same = self.last.replace((key, at)).filter(|last| last.0 == key);
        let gap = same.map_or(Duration::MAX, |last| at.duration_since(last.1));
        if self.drawn.is_none_or(|drawn| at < drawn) || gap < BURST {
            return;
        }
        self.waiting = match gap {
            _ if gap < REPEAT => None,
            _ if gap < REPEAT_DELAY => Some((key, at + REPEAT)),
            _ => Some((key, at)),
        };
    }

    /// When a waiting press will be known to be meant.
    pub fn due(&self) -> Option<Instant> {
        self.waiting.map(|(_, due)| due)
    }

    /// The press that is now known to be meant.
    pub fn take(&mut self, now: Instant) -> Option<T> {
        self.waiting
            .take_if(|(_, due)| *due <= now)
            .map(|(key, _)| key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers given by presses of one key at these milliseconds, if each question is drawn
    /// a millisecond after the last answer.
    fn answers(presses: &[u64]) -> usize {
        let (start, mut guard, mut given) = (Instant::now(), AnswerGuard::default(), 0);
        for tick in 0..3000 {
            let now = start + Duration::from_millis(tick);
            guard.show(now);
            if presses.contains(&tick) {
                guard.press('y', now);
            }
            if guard.take(now).is_some() {
                given += 1;
                guard.hide();
            }
        }
        given
    }

    #[test]
    fn a_held_key_answers_once() {
        assert_eq!(answers(&[10, 510, 543, 576, 609, 642]), 1);
        assert_eq!(answers(&[10, 260, 350, 440, 530]), 1);
    }

    #[test]
    fn typing_ahead_answers_once() {
        assert_eq!(answers(&[10, 12, 14]), 1);
    }

    #[test]
    fn quick_separate_presses_all_count() {
        assert_eq!(answers(&[10, 300, 600, 2000]), 4);
    }
}
