//! The parts that need no terminal. The command's tests drive the whole reader in one.

use anyget::{Charset, Client, MediaType, Metadata, Url, WindowSize};
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::draw::{self, Status};
use crate::keys::{Key, KeyDecoder};
use crate::opening::{self, Html};
use crate::page::Page;
use crate::prompt::Prompt;
use crate::rows;
use crate::screen::Screen;

#[test]
fn keys_are_the_same_however_their_bytes_are_split() {
    let bytes = "\x1b[A\x1bOB\x1b[6~\x1b[1;5C\x1b[99~한\x7f\x15\x1b\x1b[Z\r".as_bytes();
    let expected = [
        Key::Up,
        Key::Down,
        Key::PageDown,
        Key::Right,
        Key::Char('한'),
        Key::Backspace,
        Key::Control('u'),
        Key::Escape,
        Key::BackTab,
        Key::Enter,
    ];
    for size in 1..=bytes.len() {
        let mut decoder = KeyDecoder::default();
        let keys: Vec<_> = bytes
            .chunks(size)
            .flat_map(|piece| decoder.decode(piece))
            .collect();
        assert_eq!(keys, expected);
    }
}

#[test]
fn escape_alone_is_a_key_after_a_pause() {
    let mut decoder = KeyDecoder::default();
    assert_eq!(decoder.decode(b"\xffa\x1b"), [Key::Char('a')]);
    assert_eq!(decoder.give_up(), Some(Key::Escape));
    assert!(!decoder.is_waiting());
}

#[test]
fn rows_end_at_words_and_never_within_a_letter() {
    let cut = |text: &'static str, width, keeps_words| -> Vec<_> {
        rows::cut(text, width, keeps_words)
            .into_iter()
            .map(|row| &text[row])
            .collect()
    };
    assert_eq!(
        cut("high water at noon", 10, true),
        ["high water ", "at noon"]
    );
    assert_eq!(
        cut("high tide at noon", 11, false),
        ["high tide a", "t noon"]
    );
    assert_eq!(
        cut("a한글e\u{301}e\u{301}", 4, true),
        ["a한", "글e\u{301}e\u{301}"]
    );
    assert_eq!(cut("", 4, true), [""]);
}

#[test]
fn a_prompt_is_edited_by_character() {
    let mut prompt = Prompt::new("Go to", "ftp://h/é/old");
    for key in [
        Key::Control('w'),
        Key::Left,
        Key::Backspace,
        Key::Char('한'),
        Key::Home,
        Key::Delete,
    ] {
        prompt.edit(key);
    }
    assert_eq!(prompt.shown(), ["", "tp://h/한/"]);
}

fn page_of(content: String, media_type: MediaType, window: WindowSize) -> Page {
    let url = Url::parse("http://h.example/#:~:text=a").unwrap();
    let metadata = Metadata::new(&url)
        .with_media_type(media_type)
        .with_charset(Charset::UTF_8);
    let (html, size) = (
        Html {
            metadata,
            bytes: content.into(),
        },
        draw::page_size(window),
    );
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap();
    runtime.block_on(async {
        let content = opening::lay_out(Client::new(), html, None, size.columns)
            .await
            .unwrap();
        let mut page = Page::new(content, size);
        while page.is_arriving() {
            page.read_more().await.unwrap();
        }
        page
    })
}

const PIECES: &str = "(a|İ|word | |\n|\t|한글|שלום|e\u{301}|👩‍🚀|\u{202e}|\u{9b}|\x1b\\[1;31m|\x1b\\[9C|\x1b\\]0;x|\
    http://h\\.example/a |<a href=b>|</a>|<pre>|</pre>|<p>|<td>|<tr>|<table>|<img src=c>){0,60}";

proptest! {
    #[test]
    fn any_page_at_any_size_is_drawn_within_the_screen_and_as_text(
        content in PIECES,
        is_html: bool,
        (columns, rows) in (0..30u16, 0..8u16),
        moves in prop::collection::vec(0..11u8, 0..20),
    ) {
        let window = WindowSize::new(columns, rows);
        let mut page = page_of(content, if is_html { MediaType::HTML } else { MediaType::TEXT }, window);
        let mut screen = Screen::default();
        for step in moves {
            let viewport = &mut page.viewport;
            match step {
                0 | 1 => viewport.next_link(step == 0),
                2 | 3 => viewport.previous_link(step == 2),
                4 => viewport.screen_down(),
                5 => viewport.screen_up(),
                6 => viewport.go_to_end(),
                7 => viewport.scroll_down(1),
                _ => _ = viewport.find(["i", "글", "D "][usize::from(step - 8)]),
            }
            for row in viewport.visible_rows() {
                let text = viewport.lines[row.line].text()[row.bytes].trim_end();
                prop_assert!(text.width() <= usize::from(columns).max(2), "{text:?}");
            }
            let prompt = Prompt::new("한", "\x1b]0;x");
            let status = [Status::Error("\x1b]0;x 한글"), Status::Prompt(&prompt)];
            let frame = draw::frame(&page, &status[usize::from(step % 2)], window, true);
            let sent = String::from_utf8(screen.update(frame)).unwrap();
            prop_assert!(!sent.replace("\x1b[", "").contains(char::is_control), "{sent:?}");
        }
    }
}
