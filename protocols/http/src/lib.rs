//! The http: and https: handler of anyget.
