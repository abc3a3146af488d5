//! The ftp: and ftps: handler of anyget.
