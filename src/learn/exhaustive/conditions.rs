//! The rule tests: which rules of the paper's Table 1 are present.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::classes::{Class, Classes};
use super::examiner::Examiner;
use super::hypothesis::{Binary, Hypothesis, Terminal};
use super::{Cell, Table, at_most};
use crate::graphs::joint::Joint;
use crate::graphs::{Fragment, FragmentKey, check_rule_count};
use crate::model::{Control, Result};

const MOST_JOINTS: usize = 2_000_000;
const MOST_CANDIDATES: usize = 200_000_000;
/// The bytes that remembered rows may take before they are forgotten.
const MEMORY: usize = 256 << 20;

/// What is known about one piece, by row.
struct Column {
    settled: FixedBitSet,
    yes: FixedBitSet,
}

pub(super) struct Tests<'a, 'b> {
    table: &'a Table,
    classes: &'a Classes,
    examiner: &'a mut Examiner<'b>,
    control: Control,
    /// By row, the degree of each port.
    port_degrees: Vec<Vec<usize>>,
    /// Many pairs of pieces make the same piece.
    columns: FxHashMap<FragmentKey, Column>,
    binaries: Vec<Binary>,
}

impl<'a, 'b> Tests<'a, 'b> {
    pub(super) fn new(
        table: &'a Table,
        classes: &'a Classes,
        examiner: &'a mut Examiner<'b>,
    ) -> Self {
        let contexts = (0..table.context_count()).map(|row| &table.context(row).fragment);
        Self {
            table,
            classes,
            control: examiner.control(),
            examiner,
            port_degrees: contexts
                .map(|context| context.degrees()[..context.rank].to_vec())
                .collect(),
            columns: FxHashMap::default(),
            binaries: Vec::new(),
        }
    }

    pub(super) fn terminals(&mut self) -> Result<Vec<Terminal>> {
        let rows = Vec::from_iter(0..self.table.context_count());
        let mut terminals = Vec::new();
        for piece in self.examiner.scope.terminals() {
            self.control.check()?;
            let body = if piece.links.is_empty() {
                "a single vertex"
            } else {
                "one edge"
            };
            let reason = |row| {
                let (name, origin) = (Table::context_name(row), self.table.context(row).origin());
                format!(
                    "The context {name} is {origin}. The piece is {body}.\n\
                     Yes: {name} gets a rule that makes this piece.\nNo: it does not."
                )
            };
            let cells = self.examiner.takes(self.table, &rows, &piece, reason)?;
            let heads = cells
                .into_iter()
                .positions(|cell| cell == Cell::Yes)
                .collect();
            terminals.push(Terminal { piece, heads });
        }
        Ok(terminals)
    }

    /// Tests every two classes, joined in every way, in every context.
    pub(super) fn all_binaries(mut self) -> Result<Vec<Binary>> {
        let classes = &self.classes.chosen;
        let pairs =
            || (0..classes.len()).flat_map(|right| (0..=right).map(move |left| [left, right]));
        let joints = self.joints()?;
        let joints_of = |pair: [usize; 2]| &joints[&pair.map(|class| classes[class].rank())];
        at_most(
            pairs().map(|pair| joints_of(pair).len()).sum(),
            MOST_CANDIDATES,
            "rules to test",
        )?;
        let by_rank =
            (0..self.table.context_count()).into_group_map_by(|&row| self.port_degrees[row].len());
        self.control.begin("testing rules", pairs().count());
        for (done, pair) in pairs().enumerate() {
            self.control.reach(done)?;
            for joint in joints_of(pair) {
                self.test(
                    pair,
                    joint,
                    by_rank.get(&joint.rank()).map_or(&[], Vec::as_slice),
                )?;
            }
        }
        Ok(self.binaries)
    }

    /// With the same contexts, more pieces only remove rules: tests just those that there were.
    pub(super) fn surviving_binaries(mut self, earlier: &Hypothesis) -> Result<Vec<Binary>> {
        let mut heirs = vec![Vec::new(); earlier.classes.chosen.len()];
        for (heir, class) in self.classes.chosen.iter().enumerate() {
            earlier.classes.of_row[class.rows[0]]
                .into_iter()
                .for_each(|old| heirs[old].push(heir));
        }
        self.control.begin("testing rules", earlier.binaries.len());
        for (done, rule) in earlier.binaries.iter().enumerate() {
            self.control.reach(done)?;
            let [left, right] = rule.classes;
            for (&first, &second) in iproduct!(&heirs[left], &heirs[right]) {
                if left != right || first <= second {
                    self.test([first, second], &rule.joint, &rule.heads)?;
                }
            }
        }
        Ok(self.binaries)
    }

    /// By the ranks of two classes, the ways to join them.
    fn joints(&self) -> Result<FxHashMap<[usize; 2], Vec<Arc<Joint>>>> {
        let scope = self.examiner.scope;
        let labels = Vec::from_iter(scope.vertex_labels.iter().copied());
        let ranks = self
            .classes
            .chosen
            .iter()
            .map(Class::rank)
            .unique()
            .collect_vec();
        let (mut joints, mut count) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for (&left, &right) in iproduct!(&ranks, &ranks) {
            let list = joints.entry([left, right]).or_default();
            for meeting in Joint::meetings(left, right) {
                for joint in meeting.closings(scope.rank, &labels) {
                    self.control.check()?;
                    count += 1;
                    at_most(count, MOST_JOINTS, "ways to join two pieces")?;
                    list.push(Arc::new(joint));
                }
            }
        }
        Ok(joints)
    }

    /// Keeps the rule for those of `heads` that take every piece of one class joined to every piece
    /// of the other. For each head the condition ends at its first no.
    fn test(&mut self, pair: [usize; 2], joint: &Arc<Joint>, heads: &[usize]) -> Result<()> {
        let [left, right] = pair.map(|class| &self.classes.chosen[class]);
        let mut heads = self.within_degree(joint, [left, right], heads);
        for (&first, &second) in iproduct!(&left.columns, &right.columns) {
            if heads.is_empty() || self.examiner.starved {
                return Ok(());
            }
            self.control.check()?;
            let piece = joint.combine(
                &self.table.piece(first).fragment,
                &self.table.piece(second).fragment,
            );
            let table = self.table;
            self.keep_takers(&piece, &mut heads, |head| {
                reason(table, head, [left, right], [first, second])
            })?;
        }
        if !heads.is_empty() {
            heads.shrink_to_fit();
            self.binaries.push(Binary {
                classes: pair,
                joint: joint.clone(),
                heads,
            });
        }
        check_rule_count(self.binaries.len())
    }

    /// The heads for which no two pieces pass the degree bound, which is known without asking.
    fn within_degree(&self, joint: &Joint, classes: [&Class; 2], heads: &[usize]) -> Vec<usize> {
        let (sums, bound) = (
            joint.sums(&classes[0].degrees, &classes[1].degrees),
            self.examiner.scope.degree,
        );
        if sums.iter().any(|&sum| sum > bound) {
            return Vec::new();
        }
        let room = joint
            .open_seats()
            .map(|seat| bound - sums[seat])
            .collect_vec();
        let fits = |head: &usize| {
            self.port_degrees[*head]
                .iter()
                .zip(&room)
                .all(|(degree, room)| degree <= room)
        };
        heads.iter().copied().filter(fits).collect()
    }

    fn keep_takers(
        &mut self,
        piece: &Fragment,
        heads: &mut Vec<usize>,
        reason: impl Fn(usize) -> String,
    ) -> Result<()> {
        let rows = self.table.context_count();
        if self.columns.len() * (200 + rows / 4) > MEMORY {
            self.columns.clear();
        }
        let blank = || FixedBitSet::with_capacity(rows);
        let column = self.columns.entry(piece.key()).or_insert_with(|| Column {
            settled: blank(),
            yes: blank(),
        });
        let unsettled = heads
            .iter()
            .copied()
            .filter(|&head| !column.settled.put(head))
            .collect_vec();
        let cells = self.examiner.takes(self.table, &unsettled, piece, reason)?;
        for (head, cell) in unsettled.into_iter().zip(cells) {
            column.yes.set(head, cell == Cell::Yes);
        }
        heads.retain(|&head| column.yes[head]);
        Ok(())
    }
}

fn reason(table: &Table, head: usize, classes: [&Class; 2], columns: [usize; 2]) -> String {
    let (name, origin) = (Table::context_name(head), table.context(head).origin());
    let [left, right] = classes.map(|class| Table::context_name(class.rows[0]));
    let [first, second] = columns.map(Table::piece_name);
    format!(
        "This tests a rule {name} → {left} {right}. The context {name} is {origin}. \
         The piece is {first}, which {left} takes, joined to {second}, which {right} takes.\n\
         Yes: the rule stands, unless another pair fails.\nNo: the rule is dropped."
    )
}
