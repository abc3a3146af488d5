//! The news:, nntp:, snews: and nntps: handler of anyget.
