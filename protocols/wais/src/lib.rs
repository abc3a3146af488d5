//! The wais: handler of anyget.
