//! Item types: the character that says what a menu line or a URL leads to.

use anyget_core::MediaType;

/// An item type of RFC 1436, of Gopher+, or of common use since.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ItemType(pub(crate) u8);

/// How the items of a type are fetched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Menu,
    /// A menu that needs words.
    Search,
    /// Lines, which may end in a lone dot.
    Text,
    /// Bytes, until the server closes.
    Binary,
    /// A conversation, in another protocol.
    Session,
    Info,
    Error,
}

impl ItemType {
    pub(crate) const MENU: Self = Self(b'1');
    pub(crate) const PHONE_BOOK: Self = Self(b'2');
    pub(crate) const SEARCH: Self = Self(b'7');
    pub(crate) const TN3270: Self = Self(b'T');
    pub(crate) const HTML: Self = Self(b'h');
    /// An item whose selector is a URL.
    pub(crate) const WEB: Self = Self(b'w');
    /// Another server's copy of the item above, whose type it shares.
    pub(crate) const MIRROR: Self = Self(b'+');

    pub(crate) fn class(self) -> Class {
        match self.0 {
            b'1' => Class::Menu,
            b'7' => Class::Search,
            b'0' | b'4' | b'6' | b'M' | b'c' | b'h' => Class::Text,
            b'2' | b'8' | b'T' => Class::Session,
            b'i' => Class::Info,
            b'3' => Class::Error,
            _ => Class::Binary,
        }
    }

    /// The media type of a document: what the item type settles, else what the selector suggests.
    pub(crate) fn media_type(self, selector: &[u8]) -> Option<MediaType> {
        Some(MediaType::from_static(match self.0 {
            b'0' | b'3' | b'6' | b'i' => "text/plain",
            b'4' => "application/mac-binhex40",
            b'M' => "message/rfc822",
            b'c' => "text/calendar",
            b'g' => "image/gif",
            b'h' => "text/html",
            _ if self.class() == Class::Binary => return MediaType::from_file_name(selector),
            _ => return None,
        }))
    }

    /// The value of the `gopher_type` attribute.
    pub(crate) fn label(self) -> String {
        char::from(self.0).into()
    }
}
