//! Merging the options of a command line into a session.

use serde::Serialize;

use super::{Change, Kind, Session};
use crate::learn::{Algorithm, Order, Settings};
use crate::model::{Error, Result, Source};
use crate::strings::Tokens;

/// The settings that a user asked for. `None` leaves a setting as it is.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// For [`Settings::learner`].
    pub learner: Option<Algorithm>,
    /// For [`Settings::tokens`].
    pub tokens: Option<Tokens>,
    /// For [`Settings::batch`].
    pub batch: Option<bool>,
    /// For [`Settings::rank`].
    pub rank: Option<usize>,
    /// For [`Settings::degree`].
    pub degree: Option<usize>,
    /// For [`Settings::order`].
    pub order: Option<Order>,
    /// For [`Settings::seed`].
    pub seed: Option<u64>,
}

impl Choices {
    /// The settings with these choices in the place of theirs.
    pub fn over(&self, old: &Settings) -> Settings {
        Settings {
            learner: self.learner.or(old.learner),
            tokens: self.tokens.or(old.tokens),
            batch: self.batch.unwrap_or(old.batch),
            rank: self.rank.or(old.rank),
            degree: self.degree.or(old.degree),
            order: self.order.unwrap_or(old.order),
            seed: self.seed.unwrap_or(old.seed),
        }
    }
}

impl<L: Kind> Session<L> {
    /// Fails if a choice conflicts with a session that has begun.
    pub fn check_choices(&self, choices: &Choices) -> Result<()> {
        if self.samples().is_empty() {
            return Ok(());
        }
        let (run, chosen) = (self.run(), self.settings());
        let answered = !self.answers().is_empty();
        let learner = chosen.learner.or(answered.then(|| self.algorithm()));
        agree("learner", choices.learner, learner)?;
        agree("tokens", choices.tokens, run.settings().tokens)?;
        agree("batch", choices.batch, Some(chosen.batch))?;
        agree("rank", choices.rank, chosen.rank)?;
        agree("degree", choices.degree, chosen.degree)?;
        agree("order", choices.order, Some(chosen.order))?;
        let shuffled = chosen.order == Order::Shuffled;
        agree("seed", choices.seed, shuffled.then_some(chosen.seed))
    }

    /// Records the defaults that depend on who will answer, so that they hold when someone else
    /// goes on: the guided learner, and for a machine the exact text in place of tokens.
    pub fn expect_answers(&mut self, from: Source) -> Result<()> {
        let mut settings = self.settings().clone();
        if from != Source::Person || L::ASKS_PERSON {
            settings.learner.get_or_insert(Algorithm::Guided);
        }
        let fresh = self.answers().is_empty();
        if fresh && from != Source::Person && settings.learner == Some(Algorithm::Guided) {
            settings.tokens = settings.tokens.or(L::ORACLE_TOKENS);
        }
        self.record(Change::Settings(settings))
    }
}

fn agree<T: PartialEq + Serialize>(option: &str, new: Option<T>, old: Option<T>) -> Result<()> {
    let Some((new, old)) = new.zip(old).filter(|(new, old)| new != old) else {
        return Ok(());
    };
    let [new, old] = [new, old].map(|value| serde_json::json!(value).to_string().replace('"', ""));
    Err(Error::Settings(format!(
        "--{option} ({new}) conflicts with the session, which has {old}: leave the option out, \
         or add --change-settings to change the session and keep its answers"
    )))
}
