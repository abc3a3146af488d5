//! The gopher: and gophers: handler of anyget.
