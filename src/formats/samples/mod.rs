//! Readers of samples.
