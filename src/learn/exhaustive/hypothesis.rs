//! The grammar of F and K.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::Table;
use super::classes::Classes;
use crate::grammar::{Nonterminal, Rules};
use crate::graphs::joint::{Joint, numberings};
use crate::graphs::{Fragment, GraphBody, check_rule_count};
use crate::model::{Control, Result};

/// One vertex or one edge, and the rows that take it.
#[derive(Debug)]
pub(super) struct Terminal {
    pub(super) piece: Fragment,
    pub(super) heads: Vec<usize>,
}

/// Two classes joined in one way, and the rows for which that is a rule.
#[derive(Debug)]
pub(super) struct Binary {
    pub(super) classes: [usize; 2],
    pub(super) joint: Arc<Joint>,
    pub(super) heads: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Hypothesis {
    pub(super) table: Table,
    pub(super) classes: Classes,
    pub(super) terminals: Vec<Terminal>,
    pub(super) binaries: Vec<Binary>,
}

impl Hypothesis {
    /// The rules as the paper states them, with a nonterminal for each context.
    pub(super) fn raw(&self, control: &Control) -> Result<Rules<GraphBody>> {
        let rows = 0..self.table.context_count();
        self.rules(
            rows,
            |row| vec![row],
            |class| self.classes.chosen[class].rows.clone(),
            control,
        )
    }

    /// The same language with the start, and one nonterminal for each class. Wherever one context
    /// of a class can be called so can the others, so they may as well share their rules.
    pub(super) fn compact(&self, control: &Control) -> Result<Rules<GraphBody>> {
        let rows = self
            .classes
            .chosen
            .iter()
            .map(|class| class.rows[class.rows.len() - 1]);
        let heads = |row: usize| {
            let class = self.classes.of_row[row].map(|class| class + 1);
            class.into_iter().chain((row == 0).then_some(0)).collect()
        };
        self.rules(
            [0].into_iter().chain(rows),
            heads,
            |class| vec![class + 1],
            control,
        )
    }

    /// Declares a nonterminal named after each of `rows`. `heads` gives those that get a row's
    /// rules, and `callees` those that stand for a class.
    fn rules(
        &self,
        rows: impl Iterator<Item = usize>,
        heads: impl Fn(usize) -> Vec<usize>,
        callees: impl Fn(usize) -> Vec<usize>,
        control: &Control,
    ) -> Result<Rules<GraphBody>> {
        let (mut rules, alphabet) = (Rules::default(), self.table.alphabet());
        let nonterminal = |number: usize| Nonterminal(number as u32);
        for (at, row) in rows.enumerate() {
            rules.declare(if at > 0 && row == 0 {
                "F0".into()
            } else {
                Table::context_name(row)
            });
        }
        for rule in &self.terminals {
            for head in rule.heads.iter().flat_map(|&row| heads(row)).unique() {
                rules.add(nonterminal(head), rule.piece.to_body(alphabet));
            }
        }
        let mut count = 0;
        for rule in &self.binaries {
            let [lefts, rights] = rule.classes.map(&callees);
            for (nth, order) in numberings(rule.joint.rank()).enumerate() {
                let turned = rule
                    .heads
                    .iter()
                    .flat_map(|&row| heads(self.classes.orbits[row][nth]));
                for (head, &left, &right) in iproduct!(turned.unique(), &lefts, &rights) {
                    rules.add(
                        nonterminal(head),
                        rule.joint
                            .body([left, right].map(nonterminal), &order, alphabet),
                    );
                    count += 1;
                    check_rule_count(count)?;
                }
            }
            control.check()?;
        }
        rules.prune();
        Ok(rules)
    }
}
