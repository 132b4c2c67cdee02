//! The substring index: the substitution graph of strings, without storing a substring.
