//! The grundy command.
