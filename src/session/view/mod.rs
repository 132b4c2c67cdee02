//! Views of a session at any step, for a screen that must never wait.
//!
//! A [`Timeline`] runs the learner on its own thread and keeps what it did. A [`Viewer`] answers
//! each pane's [`Query`] on worker threads, with just the rows that are visible.

mod chain;
mod change;
mod components;
mod export;
mod grammar;
mod growth;
mod judgement;
mod lens;
mod pair;
mod runner;
mod shown;
mod timeline;
mod trial;
mod viewer;

pub use chain::{Chain, ChainView, Cut, Link, Outcome, Pair, WhatIf};
pub use change::{Change, ChangeView, Join, PieceStory, StoryView};
pub use components::{
    ComponentList, ComponentRows, Member, Members, MembersView, Neighbourhood, NeighbourhoodView,
    Row, RowOf,
};
pub use export::{Export, ExportView};
pub use grammar::{
    Edit, GrammarListing, Listing, Phrases, RuleChanges, RuleChangesView, RuleGroup, Sentences,
};
pub use growth::{Growth, GrowthView, Joins, LargestWithout};
pub use judgement::{Behind, Scored, Snapshot, Suspects};
pub use lens::{Hypothesis, Lens, Source};
pub use pair::{PairOf, Subject};
pub use runner::Answerer;
pub use shown::{Shown, TreeNode};
pub use timeline::{Status, Timeline};
pub use trial::{Since, SinceView, Trial, TrialView, Verdicts};
pub use viewer::{Fetched, Query, Viewer, Wake};
