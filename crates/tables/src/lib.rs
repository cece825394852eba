//! Parquet and text tables.
