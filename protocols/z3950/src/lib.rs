//! The z39.50r: and z39.50s: handler of anyget.
