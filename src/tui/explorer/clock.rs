//! The position in time: the step that is wanted, the one that is shown, and play.

use std::time::{Duration, Instant};

use crate::learn::Verdict;
use crate::session::view::{Shown, Timeline};

/// Samples a second. The last is as fast as the learner goes.
const SPEEDS: [u32; 11] = [1, 2, 5, 10, 20, 50, 200, 1_000, 5_000, 20_000, u32::MAX];

/// The lines of Algorithm 2's loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    Read,
    Test,
    Graph,
    Grammar,
    Output,
}

impl Line {
    fn taken(verdict: Verdict) -> &'static [Self] {
        match verdict {
            Verdict::Parsed => &[Self::Read, Self::Test, Self::Output],
            Verdict::Rebuilt => &[
                Self::Read,
                Self::Test,
                Self::Graph,
                Self::Grammar,
                Self::Output,
            ],
        }
    }
}

pub struct Clock {
    /// The samples read at the step shown. It trails `wanted` while the learner works.
    pub step: usize,
    pub wanted: usize,
    /// When `wanted` was last out of the learner's reach.
    pub waiting_since: Instant,
    /// The step that the last restart aimed at, and the last sample, read or left out, before it.
    pub anchor: Option<(usize, usize)>,
    /// The line, when stepping by line.
    line: Option<Line>,
    seeking_rebuild: bool,
    /// While playing, when the last step was taken.
    playing: Option<Instant>,
    speed: usize,
}

impl Clock {
    /// The speed is set so that all samples would play in about a quarter of a minute.
    pub fn paused(wanted: usize, total: usize) -> Self {
        Self {
            step: 0,
            wanted,
            waiting_since: Instant::now(),
            anchor: None,
            line: None,
            seeking_rebuild: false,
            playing: None,
            speed: SPEEDS.partition_point(|&speed| (speed as usize) < total / 15),
        }
    }

    pub fn playing(total: usize) -> Self {
        Self {
            playing: Some(Instant::now()),
            ..Self::paused(total.min(1), total)
        }
    }

    /// Moves as far toward the wanted step as the learner has come, and lets it go on.
    pub fn advance<L: Shown>(&mut self, timeline: &mut Timeline<L>, total: usize, now: Instant) {
        if let Some(last) = self.playing.filter(|_| !self.is_behind()) {
            let due = now.duration_since(last).as_secs_f64() * f64::from(SPEEDS[self.speed]);
            if due >= 1.0 {
                (self.wanted, self.playing) = (self.step.saturating_add(due as usize), Some(now));
            }
        }
        if let Some(rebuild) = timeline
            .rebuild_after(self.step)
            .filter(|_| self.seeking_rebuild)
        {
            (self.wanted, self.seeking_rebuild) = (rebuild, false);
        }
        self.wanted = self.wanted.min(total);
        self.step = self.wanted.min(timeline.verdicts().len());
        if self.step == total {
            (self.playing, self.seeking_rebuild) = (None, false);
        }
        timeline.allow(self.wanted);
    }

    pub fn is_behind(&self) -> bool {
        self.step < self.wanted
    }

    pub fn next_tick(&self) -> Option<Instant> {
        let last = self.playing.filter(|_| !self.is_behind())?;
        Some(last + Duration::from_secs(1) / SPEEDS[self.speed])
    }

    /// Pauses at a step.
    pub fn go(&mut self, step: usize) {
        (self.wanted, self.line, self.waiting_since) = (step, None, Instant::now());
        (self.playing, self.seeking_rebuild) = (None, false);
    }

    pub fn seek_rebuild(&mut self) {
        self.go(usize::MAX);
        self.seeking_rebuild = true;
    }

    pub fn play(&mut self) {
        self.go(self.step + 1);
        self.playing = Some(Instant::now());
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub fn change_speed(&mut self, by: isize) {
        self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1);
    }

    pub fn speed_text(&self) -> String {
        match SPEEDS[self.speed] {
            u32::MAX => "full speed".into(),
            speed if speed >= 1000 => format!("{}k/s", speed / 1000),
            speed => format!("{speed}/s"),
        }
    }

    /// How long a question stays on screen before a teacher answers it.
    pub fn pace(&self) -> Duration {
        Duration::from_millis(u64::from(1000 / SPEEDS[self.speed]))
    }

    /// The line at which the step shown stands, unless it is before the first sample.
    pub fn line(&self, verdicts: &[Verdict]) -> Option<Line> {
        let resting = match verdicts.get(self.step.checked_sub(1)?)? {
            Verdict::Parsed => Line::Output,
            Verdict::Rebuilt => Line::Grammar,
        };
        Some(self.line.filter(|_| !self.is_behind()).unwrap_or(resting))
    }

    /// The step whose result this line has produced so far: the one shown, or the one before.
    pub fn step_of(&self, producer: Line, verdicts: &[Verdict]) -> usize {
        let pending = self.line(verdicts).is_some_and(|line| line < producer);
        self.step - usize::from(pending)
    }

    pub fn step_line(&mut self, forward: bool, verdicts: &[Verdict], total: usize) {
        let (step, line) = (self.step, self.line(verdicts));
        let taken = step.checked_sub(1).and_then(|at| verdicts.get(at));
        let mut taken = taken
            .map_or(&[][..], |&verdict| Line::taken(verdict))
            .iter()
            .copied();
        let (step, line) = match forward {
            true => match taken.find(|&next| Some(next) > line) {
                None if step < total => (step + 1, Some(Line::Read)),
                next => (step, next.or(line)),
            },
            false => match taken.rfind(|&previous| Some(previous) < line) {
                None => (step.saturating_sub(1), Some(Line::Output)),
                previous => (step, previous),
            },
        };
        self.go(step);
        self.line = line;
    }

    /// Stands at a line of the step shown.
    pub fn stand_at(&mut self, line: Line) {
        self.go(self.step);
        self.line = Some(line);
    }
}
