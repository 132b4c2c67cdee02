//! The guided learner of string grammars.
