//! Mirrors of the kit's mocks, and of handlers that say whatever a test needs.

mod deleting;
mod endless;
mod lab;
mod links;
mod listings;
mod names;
mod robots;
mod state;
mod web;
