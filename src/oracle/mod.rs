//! Programs and grammars that answer membership questions.
