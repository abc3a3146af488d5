//! What each element means to a reader of text, from 1991's to today's.

/// A kind of element. Those that are read alike share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Element {
    /// Part of a line. Unknown elements are this too.
    #[default]
    Inline,
    Anchor,
    Image,
    LineBreak,
    Rule,
    Frame,
    Base,
    Meta,
    /// Has no content, and shows nothing.
    Void,
    /// Holds markup that is never shown as text.
    Unseen,
    Input,
    Select,
    SelectOption,
    /// A `<meter>` or `<progress>`.
    Gauge,
    /// Holds code, in which nothing is markup.
    Script,
    Title,
    TextArea,
    /// Preformatted, and nothing in it is markup.
    Example,
    /// As `Example`, to the end of the document.
    PlainText,
    Preformatted,
    Block,
    Paragraph,
    /// With its level, from 1.
    Heading(u8),
    Quote,
    List,
    NumberedList,
    Item,
    Definitions,
    Term,
    Definition,
    Table,
    /// A `<thead>`, `<tbody>` or `<tfoot>`, which only bounds the cells that span rows.
    RowGroup,
    Row,
    Cell,
}

impl Element {
    /// The kind of the element with this name, which is in lower case.
    pub(super) fn named(name: &[u8]) -> Self {
        match name {
            b"a" => Self::Anchor,
            b"img" | b"image" => Self::Image,
            b"br" => Self::LineBreak,
            b"hr" => Self::Rule,
            b"frame" => Self::Frame,
            b"base" => Self::Base,
            b"meta" => Self::Meta,
            b"area" | b"basefont" | b"bgsound" | b"col" | b"embed" | b"isindex" | b"keygen"
            | b"link" | b"nextid" | b"param" | b"source" | b"track" | b"wbr" => Self::Void,
            b"annotation" | b"annotation-xml" | b"audio" | b"datalist" | b"mphantom" | b"rp"
            | b"template" | b"video" => Self::Unseen,
            b"input" => Self::Input,
            b"select" => Self::Select,
            b"option" => Self::SelectOption,
            b"meter" | b"progress" => Self::Gauge,
            b"iframe" | b"noembed" | b"script" | b"style" => Self::Script,
            b"title" => Self::Title,
            b"textarea" => Self::TextArea,
            b"xmp" => Self::Example,
            b"plaintext" => Self::PlainText,
            b"listing" | b"pre" => Self::Preformatted,
            b"address" | b"article" | b"aside" | b"caption" | b"center" | b"details"
            | b"dialog" | b"div" | b"fieldset" | b"figcaption" | b"figure" | b"footer"
            | b"form" | b"header" | b"hgroup" | b"legend" | b"main" | b"nav" | b"noframes"
            | b"search" | b"section" | b"summary" => Self::Block,
            b"p" => Self::Paragraph,
            [b'h', level @ b'1'..=b'6'] => Self::Heading(level - b'0'),
            b"blockquote" => Self::Quote,
            b"dir" | b"menu" | b"ul" => Self::List,
            b"ol" => Self::NumberedList,
            b"li" => Self::Item,
            b"dl" => Self::Definitions,
            b"dt" => Self::Term,
            b"dd" => Self::Definition,
            b"table" => Self::Table,
            b"tbody" | b"tfoot" | b"thead" => Self::RowGroup,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
            _ => Self::Inline,
        }
    }

    /// Whether it has neither content nor an end tag.
    pub(super) fn is_void(self) -> bool {
        use Element::*;
        matches!(
            self,
            Image | LineBreak | Rule | Frame | Base | Meta | Void | Input
        )
    }

    /// Whether its text stands apart from the text around it.
    pub(crate) fn is_block(self) -> bool {
        use Element::*;
        !matches!(
            self,
            Inline
                | Anchor
                | Image
                | LineBreak
                | Base
                | Meta
                | Void
                | Unseen
                | Script
                | Title
                | Input
                | Select
                | SelectOption
                | Gauge
                | RowGroup
        )
    }
}
