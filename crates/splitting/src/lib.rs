//! Values and periods of take-and-break, all-but and infinite subtraction games.
