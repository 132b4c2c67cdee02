//! The notation of graph grammars.
