//! Says in one line why a sample is rejected.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::StringParser;
use super::chart::{Chart, Mode};
use super::tables::START;
use crate::model::wording::joined;
use crate::model::{Control, Result};
use crate::strings::Tokens;
use crate::strings::flat::SymbolId;

/// The most terminals or phrases that a reason lists.
const MOST_LISTED: usize = 5;

/// A longer sentence is not explained by its phrases, which would not fit on a line.
const LONGEST_SENTENCE: usize = 16;

/// The most characters of a token that a reason shows.
const LONGEST_TOKEN: usize = 40;

pub fn unknown(token: &str) -> String {
    format!("{} is in no rule", quoted(token))
}

fn quoted(token: &str) -> String {
    match token.char_indices().nth(LONGEST_TOKEN) {
        Some((cut, _)) => format!("{:?}…", &token[..cut]),
        None => format!("{token:?}"),
    }
}

impl StringParser {
    /// Why the sample in the chart is rejected, though the grammar has all its tokens.
    pub(super) fn reason(
        &self,
        sample: &str,
        chart: &mut Chart,
        control: &Control,
    ) -> Result<String> {
        let tokens = self.tokens.split(sample).collect_vec();
        let mode = Mode {
            shortcuts: true,
            open_end: true,
            ..Mode::default()
        };
        chart.parse(&self.tables, mode, control)?;
        let stop = chart.reached;
        if self.tokens == Tokens::Words
            && stop < tokens.len()
            && tokens.len() <= LONGEST_SENTENCE
            && let Some(phrases) = self.phrases(&tokens, chart, control)?
        {
            return Ok(format!("no rule joins {phrases}"));
        }
        chart.input.truncate(stop);
        let may_end = chart.parse(&self.tables, mode, control)?;
        let Some(expected) = self.expected(chart, may_end) else {
            return Ok("the grammar derives nothing".to_owned());
        };
        Ok(match tokens.get(stop) {
            Some(token) => {
                format!(
                    "stops at token {}, {}: expected {expected}",
                    stop + 1,
                    quoted(token)
                )
            }
            None => format!("ends too early: expected {expected}"),
        })
    }

    /// What may follow the input of the chart.
    fn expected(&self, chart: &Chart, may_end: bool) -> Option<String> {
        let tables = &self.tables;
        let position = chart.input.len();
        let mut wanted = FixedBitSet::with_capacity(tables.symbols());
        wanted.extend(chart.sets.expected(position).map(|symbol| symbol as usize));
        let begins_wanted = |terminal: SymbolId| {
            let mut starts = tables.starts[terminal].iter();
            starts.any(|start| chart.sets.is_predicted(tables, start.head, position))
        };
        let terminals = (tables.nonterminals as SymbolId..tables.symbols() as SymbolId)
            .filter(|&terminal| wanted[terminal as usize] || begins_wanted(terminal))
            .collect_vec();
        let shown = match terminals.len() {
            count if count > MOST_LISTED => MOST_LISTED - 1,
            count => count,
        };
        let mut listed = (terminals[..shown].iter())
            .map(|&terminal| tables.alphabet.spell(terminal))
            .collect_vec();
        listed
            .extend((shown < terminals.len()).then(|| format!("{} more", terminals.len() - shown)));
        listed.extend(may_end.then(|| "the end".to_owned()));
        (!listed.is_empty()).then(|| joined(&listed, "or"))
    }

    /// The fewest constituents that cover the sentence, if a few do.
    fn phrases(
        &self,
        tokens: &[&str],
        chart: &mut Chart,
        control: &Control,
    ) -> Result<Option<String>> {
        let mode = Mode {
            bottom_up: true,
            record: true,
            ..Mode::default()
        };
        chart.parse(&self.tables, mode, control)?;
        // For each position, the best cover before it: its size, and its last phrase's head and start.
        let mut covers = vec![Some((0, START, 0))];
        for end in 1..=tokens.len() {
            let phrases = (chart.sets.constituents(end))
                .flat_map(|(head, origins)| origins.below(end).map(move |start| (head, start)));
            let best = phrases
                .filter_map(|(head, start)| Some((covers[start]?.0 + 1, head, start)))
                .min();
            covers.push(best);
        }
        let mut phrases = Vec::new();
        let mut end = tokens.len();
        while let Some((1.., head, start)) = covers[end] {
            let name = &self.names[head as usize];
            phrases.push(format!("{name}({})", tokens[start..end].join(" ")));
            end = start;
        }
        let useful = (2..MOST_LISTED).contains(&phrases.len());
        Ok(useful.then(|| phrases.iter().rev().join(" ")))
    }
}
