//! The file: handler of anyget.
