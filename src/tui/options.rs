//! The settings as rows of choices, and back.

use super::widgets::{Choice, Choices};
use crate::graphs::{MOST_DEGREE, MOST_RANK};
use crate::learn::{Algorithm, Order, Settings};
use crate::strings::Tokens;

const LEARNER: &str = "Learner";
const TOKENS: &str = "Split by";
const ORDER: &str = "Order";
const RANK: &str = "Rank";
const DEGREE: &str = "Degree";

/// Each with whether it is a batch, its name, and what it does.
const LEARNERS: [(Algorithm, bool, &str, &str); 4] = [
    (
        Algorithm::Substitution,
        false,
        "Algorithm 2",
        "Samples alone. The grammar is rebuilt when it misses one.",
    ),
    (
        Algorithm::Substitution,
        true,
        "Algorithm 1",
        "Samples alone. Each step builds the grammar of all samples so far.",
    ),
    (
        Algorithm::Guided,
        false,
        "guided",
        "Asks a few yes/no questions, and accepts no known non-member.",
    ),
    (
        Algorithm::Exhaustive,
        false,
        "exhaustive",
        "The paper's learner. It may ask thousands of questions: h hands them over.",
    ),
];
const SPLITS: [(Tokens, &str); 4] = [
    (Tokens::Words, "words"),
    (Tokens::Chars, "characters"),
    (Tokens::Lexical, "lexical"),
    (Tokens::Text, "learned"),
];
const ORDERS: [(Order, &str); 3] = [
    (Order::File, "as in file"),
    (Order::Shortest, "shortest"),
    (Order::Shuffled, "shuffled"),
];

pub fn learner(settings: &Settings, is_text: bool) -> Choice {
    let offered = &LEARNERS[..if is_text { 3 } else { 4 }];
    let batch = settings.batch && settings.learner == Some(Algorithm::Substitution);
    let chosen = offered
        .iter()
        .position(|row| (Some(row.0), row.1) == (settings.learner, batch));
    Choice::new(
        LEARNER,
        offered.iter().map(|row| row.2),
        chosen.unwrap_or(0),
    )
}

pub fn about_learner(choices: &Choices) -> &'static str {
    LEARNERS[choices.chosen(LEARNER).unwrap_or(0)].3
}

/// How samples are split or bounded, and their order.
pub fn reading(settings: &Settings, is_text: bool) -> Vec<Choice> {
    let mut rows = match is_text {
        true => vec![pick(TOKENS, &SPLITS, settings.tokens)],
        false => vec![
            number(RANK, "as needed", MOST_RANK, settings.rank),
            number(DEGREE, "as needed", MOST_DEGREE, settings.degree),
        ],
    };
    rows.push(pick(ORDER, &ORDERS, Some(settings.order)));
    rows
}

/// A number from 1, or the default.
pub fn number(label: &'static str, default: &str, most: usize, chosen: Option<usize>) -> Choice {
    let numbers = (1..=most).map(|number| number.to_string());
    let chosen = chosen.filter(|&chosen| chosen <= most).unwrap_or(0);
    Choice::new(
        label,
        std::iter::once(default.to_owned()).chain(numbers),
        chosen,
    )
}

fn pick<T: Copy + PartialEq>(
    label: &'static str,
    options: &[(T, &str)],
    chosen: Option<T>,
) -> Choice {
    let chosen = options.iter().position(|(value, _)| Some(*value) == chosen);
    Choice::new(
        label,
        options.iter().map(|(_, name)| *name),
        chosen.unwrap_or(0),
    )
}

/// The settings with what the user changed. The rest stay as they were, defaults included.
pub fn apply(choices: &Choices, settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    if let Some(at) = choices.changed(LEARNER) {
        (settings.learner, settings.batch) = (Some(LEARNERS[at].0), LEARNERS[at].1);
    }
    if let Some(at) = choices.changed(TOKENS) {
        settings.tokens = Some(SPLITS[at].0);
    }
    if let Some(at) = choices.changed(ORDER) {
        settings.order = ORDERS[at].0;
    }
    for (label, bound) in [(RANK, &mut settings.rank), (DEGREE, &mut settings.degree)] {
        if let Some(at) = choices.changed(label) {
            *bound = Some(at).filter(|&at| at > 0);
        }
    }
    settings
}
