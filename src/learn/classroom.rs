//! The one teacher, and the loop that feeds samples to a learner.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exhaustive::Table;
use super::{Evidence, Learner, Observer, Oracle, Question, Teacher};
use crate::grammar::{Form, Language, Parser};
use crate::model::{Answer, Answers, Control, Place, Result, Sample, Source};

/// While more stored answers than this are still to be replayed, no hypothesis is worth showing.
const WATCHED_ANSWERS: usize = 200;

type Key<L> = <<L as Language>::Sample as Sample>::Key;

/// Stands between a learner and an oracle. A sample is a yes, a known non-member is a no, and
/// no question is put twice.
pub struct Classroom<'a, L: Language> {
    evidence: Evidence<L::Sample>,
    /// How many samples there were at first. The observer hears of no others.
    reported: usize,
    /// What the evidence says. Built at the first question, which some learners never ask.
    given: OnceCell<FxHashMap<Key<L>, bool>>,
    answers: Arc<Answers<L::Sample>>,
    put_off: FxHashSet<Key<L>>,
    /// Earlier answers that the learner, retracing its steps, has yet to ask for.
    unheard: FxHashSet<Key<L>>,
    /// What the present learner has asked about.
    asked: FxHashSet<Key<L>>,
    /// A machine's yeses that a learner asked for, and chose to leave outside its grammar.
    waived: FxHashSet<Key<L>>,
    oracle: Option<&'a mut dyn Oracle<L::Sample>>,
    /// The question that tests the oracle, until it is asked, and where its sample is.
    check: Option<(Question<L::Sample>, Place)>,
    observer: Option<&'a mut dyn Observer<L>>,
    questions: usize,
    max_questions: usize,
    control: &'a Control,
}

impl<'a, L: Language> Classroom<'a, L> {
    /// A teacher with an oracle.
    pub fn new(
        evidence: &Evidence<L::Sample>,
        oracle: &'a mut dyn Oracle<L::Sample>,
        control: &'a Control,
    ) -> Self {
        Self {
            oracle: Some(oracle),
            ..Self::without_oracle(evidence, control)
        }
    }

    /// A teacher who knows only what it is told.
    pub fn without_oracle(evidence: &Evidence<L::Sample>, control: &'a Control) -> Self {
        Self {
            evidence: evidence.clone(),
            reported: evidence.samples.len(),
            given: OnceCell::new(),
            answers: Arc::default(),
            put_off: FxHashSet::default(),
            unheard: FxHashSet::default(),
            asked: FxHashSet::default(),
            waived: FxHashSet::default(),
            oracle: None,
            check: None,
            observer: None,
            questions: 0,
            max_questions: usize::MAX,
            control,
        }
    }

    /// Starts from earlier answers, and from questions that a person is not to be asked again.
    pub fn knowing(
        mut self,
        answers: Arc<Answers<L::Sample>>,
        put_off: impl IntoIterator<Item = Key<L>>,
    ) -> Self {
        self.unheard = answers.keyed().map(|(key, _)| key.clone()).collect();
        self.answers = answers;
        self.put_off = put_off.into_iter().collect();
        self
    }

    /// Reports to an observer.
    pub fn watched_by(mut self, observer: &'a mut dyn Observer<L>) -> Self {
        self.observer = Some(observer);
        self
    }

    /// Puts no more than this many questions to the oracle.
    pub fn max_questions(mut self, most: usize) -> Self {
        self.max_questions = most;
        self
    }

    /// The number of questions put to the oracle.
    pub fn questions(&self) -> usize {
        self.questions
    }

    /// The earlier answers, then the new ones.
    pub fn table(&self) -> &Arc<Answers<L::Sample>> {
        &self.answers
    }

    /// What the learner is given.
    pub fn evidence(&self) -> &Evidence<L::Sample> {
        &self.evidence
    }

    /// Adds answers to the evidence, for a learner that would not ask for them.
    pub fn insist(&mut self, answers: &[Answer<L::Sample>]) {
        let extended = |known: &[L::Sample], member: bool| {
            let new = answers.iter().filter(|answer| answer.member == member);
            let new = new.map(|answer| &answer.sample);
            known.iter().chain(new).cloned().collect()
        };
        self.evidence = Evidence {
            samples: extended(&self.evidence.samples, true),
            non_members: extended(&self.evidence.non_members, false),
        };
        self.given.take();
        self.asked.clear();
        self.unheard = self.answers.keyed().map(|(key, _)| key.clone()).collect();
    }

    /// The answers that the learner's grammar contradicts, oldest first.
    ///
    /// The learner itself answers for what it asked of a machine: a probe of the shape of a token
    /// may get a yes that no grammar of the samples has a place for.
    pub fn contradicted_by(
        &mut self,
        learner: &mut dyn Learner<L>,
    ) -> Result<Vec<Answer<L::Sample>>> {
        let (answers, control) = (self.answers.clone(), self.control);
        let standing = |key: &Key<L>| !self.waived.contains(key) && self.given(key).is_none();
        let standing = answers
            .keyed()
            .filter(|(key, _)| standing(key))
            .collect_vec();
        let own = |key, answer: &Answer<_>| answer.by != Source::Person && self.asked.contains(key);
        if standing.iter().all(|(key, answer)| own(*key, answer)) {
            return Ok(Vec::new());
        }
        let parser = learner.grammar(Form::Readable, control)?.prepare(control)?;
        let mut wrong = Vec::new();
        control.begin("checking answers", standing.len());
        for (done, (key, answer)) in standing.into_iter().enumerate() {
            control.reach(done)?;
            if parser.accepts(&answer.sample, control)? == answer.member {
                continue;
            }
            if answer.member && own(key, answer) {
                self.waived.insert(key.clone());
            } else {
                wrong.push(answer.clone());
            }
        }
        Ok(wrong)
    }

    /// The sample loop: has the learner read every sample, then finish.
    pub fn teach(&mut self, learner: &mut dyn Learner<L>) -> Result<()> {
        let watcher = self.observer.as_ref();
        if !watcher.is_some_and(|observer| observer.wants_verdicts()) {
            return self.teach_at_once(learner);
        }
        for index in 0..self.evidence.samples.len() {
            // The learner may have reported stages of its own meanwhile.
            self.control.begin("learning", self.evidence.samples.len());
            self.control.reach(index)?;
            let verdict = learner.read(index, self)?;
            if let Some(observer) = self.observer.as_mut().filter(|_| index < self.reported) {
                observer.verdict(index, verdict, learner)?;
            }
        }
        learner.finish(self)
    }

    /// Has the learner read every sample with no verdicts, then finish.
    pub fn teach_at_once(&mut self, learner: &mut dyn Learner<L>) -> Result<()> {
        let count = self.evidence.samples.len();
        self.control.begin("learning", count);
        learner.read_all(count, self)?;
        learner.finish(self)
    }

    /// Asks a machine about a known member, to see that it speaks of this language. If one has
    /// passed this check before, today's may still be broken: it is checked too, but only if it
    /// is needed, and that does not count as a question.
    pub fn check_oracle(&mut self, member: &L::Sample, place: Place) -> Result<()> {
        if !self.can_ask() || self.asks_person() {
            return Ok(());
        }
        let question = Question::plain(member.clone());
        self.check = Some((question.clone(), place));
        if self.answers.get(&member.key()).is_none()
            && let Some(by) = self.make_check()?
        {
            self.hear(&question, Some(true), by)?;
        }
        Ok(())
    }

    /// Makes the check, if it is still due, and returns who passed it.
    fn make_check(&mut self) -> Result<Option<Source>> {
        let (Some((question, place)), Some(oracle)) = (self.check.take(), &mut self.oracle) else {
            return Ok(None);
        };
        if oracle.ask(&question, self.control)? != Some(false) {
            return Ok(Some(oracle.source()));
        }
        let mut cause = "the oracle says no to this first sample: check the oracle".to_owned();
        let remark = oracle.remark();
        if !remark.is_empty() {
            cause += &format!(", which said {remark:?}");
        }
        Err(place.error(cause))
    }

    fn can_ask(&self) -> bool {
        self.oracle.is_some() && self.questions < self.max_questions
    }

    fn asks_person(&self) -> bool {
        let oracle = self.oracle.as_ref();
        oracle.is_some_and(|oracle| oracle.source() == Source::Person)
    }

    fn given(&self, key: &Key<L>) -> Option<bool> {
        let given = self.given.get_or_init(|| {
            let noes = self.evidence.non_members.iter().map(|no| (no.key(), false));
            let yeses = self.evidence.samples.iter().map(|yes| (yes.key(), true));
            noes.chain(yeses).collect()
        });
        given.get(key).copied()
    }

    fn known(&self, key: &Key<L>) -> Option<bool> {
        let answered = || self.answers.get(key).map(|answer| answer.member);
        self.given(key).or_else(answered)
    }

    /// Whether a question has no answer and is not waiting. What a person put off is still worth
    /// asking of a program.
    fn is_open(&self, key: &Key<L>) -> bool {
        let waits = self.put_off.contains(key) && (self.asks_person() || !self.can_ask());
        self.known(key).is_none() && !waits
    }

    fn keep(&mut self, answer: Answer<L::Sample>) -> Result<()> {
        if let Some(observer) = &mut self.observer {
            observer.answer(&answer)?;
        }
        Arc::make_mut(&mut self.answers).insert(answer);
        Ok(())
    }

    fn hear(
        &mut self,
        question: &Question<L::Sample>,
        member: Option<bool>,
        by: Source,
    ) -> Result<()> {
        self.questions += 1;
        let sample = question.sample.clone();
        if let Some(member) = member {
            return self.keep(Answer { sample, member, by });
        }
        self.put_off.insert(sample.key());
        let observer = self.observer.as_mut();
        observer.map_or(Ok(()), |observer| observer.put_off(question))
    }

    fn consult(&mut self, questions: &[&Question<L::Sample>]) -> Result<()> {
        if questions.is_empty() {
            return Ok(());
        }
        self.make_check()?;
        let Some(oracle) = self.oracle.take() else {
            return Ok(());
        };
        let result = oracle.ask_all(questions, self.control, &mut |at, member, by| {
            self.hear(questions[at], member, by)
        });
        self.oracle = Some(oracle);
        result
    }
}

impl<L: Language> Teacher<L> for Classroom<'_, L> {
    fn ask(&mut self, questions: &[Question<L::Sample>]) -> Result<Vec<Option<bool>>> {
        self.control.check()?;
        let keys = questions.iter().map(|q| q.sample.key()).collect_vec();
        let mut open = (0..keys.len())
            .filter(|&at| self.is_open(&keys[at]))
            .unique_by(|&at| &keys[at])
            .map(|at| &questions[at])
            .collect_vec();
        for key in &keys {
            self.unheard.remove(key);
        }
        if !open.is_empty() {
            // The learner has left the path that earlier answers took, or come to its end.
            self.unheard.clear();
            open.truncate(self.max_questions.saturating_sub(self.questions));
            self.consult(&open)?;
        }
        let answers = keys.iter().map(|key| self.known(key)).collect();
        self.asked.extend(keys);
        Ok(answers)
    }

    fn is_available(&self) -> bool {
        // With no oracle, stored answers must still lead the learner the way it went before.
        self.can_ask() || self.unheard.iter().any(|key| self.given(key).is_none())
    }

    fn show(&mut self, hypothesis: &mut dyn FnMut(Form) -> Result<L>) -> Result<()> {
        let is_recent = self.unheard.len() <= WATCHED_ANSWERS;
        let observer = self.observer.as_mut().filter(|_| is_recent);
        observer.map_or(Ok(()), |observer| observer.hypothesis(hypothesis))
    }

    fn show_table(&mut self, table: &Table) -> Result<()> {
        let observer = self.observer.as_mut();
        observer.map_or(Ok(()), |observer| observer.table(table))
    }

    fn control(&self) -> &Control {
        self.control
    }
}
