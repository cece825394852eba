//! Positions, strategies and P-position tables.
