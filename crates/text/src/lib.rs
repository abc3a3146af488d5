//! Anchors, charsets and HTML to text, over bytes that arrive in pieces.
