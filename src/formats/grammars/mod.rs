//! Grammar files, and exports to other notations.
