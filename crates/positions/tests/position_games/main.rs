//! Every shortcut against a plain search, and against published figures.

mod answers;
mod closed_forms;
mod fuzz;
mod input;
mod lines;
mod misere;
mod negabinary;
mod periods;
mod plain;
mod published;
mod search;
mod tables;
mod windows;
