//! Finding where white space may stand, once the rules are known.

use itertools::Itertools;

use super::{Search, State};
use crate::learn::guided_strings::lexicon::{Joint, Place, Prober};
use crate::learn::guided_strings::rules::{Slot, Tree};
use crate::model::Result;

impl Search<'_, '_> {
    /// Notes the joints at which samples have white space, then tries a space at all the others.
    pub(super) fn probe_spaces(&mut self) -> Result<()> {
        if !self.state.lexicon.has_layout() || !self.teacher.is_available() || self.is_spent() {
            return Ok(());
        }
        for index in 0..self.state.samples.len() {
            if let Some(tree) = self.tree(&self.state.samples[index].clone())? {
                self.state.lexicon.note_joints(index, joints(&tree));
            }
        }
        let bases = self.state.bases();
        let State { lexicon, .. } = &mut *self.state;
        let all = bases
            .iter()
            .flat_map(|tree| joints(tree).into_iter().map(move |found| (tree, found)));
        let spell = |(tree, (joint, at)): (&Tree, (Joint, usize))| {
            let (text, span) = lexicon.spell(&tree.sentence, at..at, 0);
            let (_, next) = lexicon.spell(&tree.sentence, at..at + 1, 0);
            let span = span.start..next.start;
            (joint, text, span)
        };
        let texts = all
            .unique_by(|(_, (joint, _))| *joint)
            .map(spell)
            .collect_vec();
        let places = texts
            .iter()
            .map(|(joint, text, span)| (*joint, Place::new(text, span.clone())));
        lexicon.probe_layout(
            &places.collect_vec(),
            &mut Prober::new(self.record, self.teacher),
        )
    }
}

/// Each joint of a derivation, with its position in the sentence.
fn joints(tree: &Tree) -> Vec<(Joint, usize)> {
    let mut earlier: Vec<Option<Slot>> = vec![None; tree.nodes.len()];
    let mut joints = vec![
        ((None, Some(Slot::START)), 0),
        ((Some(Slot::START), None), tree.sentence.len()),
    ];
    for node in tree.nodes.iter().filter(|node| !node.span.is_empty()) {
        if let Some(before) = node
            .parent
            .and_then(|parent| earlier[parent].replace(node.slot))
        {
            joints.push(((Some(before), Some(node.slot)), node.span.start));
        }
    }
    joints
}
