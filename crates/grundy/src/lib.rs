//! Grundy values, proved periods, strategies, tables and figures for impartial games.
