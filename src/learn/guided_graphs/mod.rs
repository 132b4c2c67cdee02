//! The guided learner of graph grammars.
