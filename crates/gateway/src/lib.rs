//! An HTTP/1.0 gateway that serves every anyget scheme to old browsers.
