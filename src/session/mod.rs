//! A session: what came from outside, and what is derived from it.
