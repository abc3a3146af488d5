//! The telnet: handler of anyget.
