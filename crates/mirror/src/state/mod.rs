//! What a mirror remembers, in SQLite: the URLs of this run, and what every run has saved.

mod columns;
mod database;
mod resources;
mod visits;

pub(crate) use database::State;
pub(crate) use resources::{Kind, Resource, SavedFile};
pub(crate) use visits::{Ancestor, Role, Status, Visit};
