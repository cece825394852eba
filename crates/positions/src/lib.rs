//! Positions, strategies, search and P-position tables.
