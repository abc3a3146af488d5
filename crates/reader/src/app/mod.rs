//! The reader's state, and what keys and finished transfers do to it.

mod commands;
mod navigation;
mod questions;
mod state;

pub(crate) use state::App;
