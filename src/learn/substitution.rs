//! Algorithms 1 and 2: learning from positive samples alone.
