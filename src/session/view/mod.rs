//! What the explorer shows of a session.
