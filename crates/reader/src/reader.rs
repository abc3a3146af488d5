//! The reader's settings, and its loop: draw, wait for whatever happens next, and act on it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyget::newsrc::Newsrc;
use anyget::{Client, Request, Result};
use futures_util::FutureExt;
use tokio::time::{Instant, sleep, sleep_until};

use crate::app::App;
use crate::keys::{Key, KeyDecoder};
use crate::page::Page;
use crate::screen::Screen;
use crate::terminal::{Input, Terminal};
use crate::{bookmarks, draw, opening, own_pages};

/// How long the rest of a key's sequence may take.
const SEQUENCE_WAIT: Duration = Duration::from_millis(40);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// A full-screen reader for all that its client opens.
#[derive(Clone, Debug)]
pub struct Reader {
    client: Client,
    bookmarks: Option<PathBuf>,
    newsrc: Option<Newsrc>,
    has_colors: bool,
}

impl Reader {
    /// A reader with colours and no bookmarks.
    pub fn new(client: Client) -> Self {
        Self {
            client,
            bookmarks: None,
            newsrc: None,
            has_colors: true,
        }
    }

    /// Keeps bookmarks in this file, which is made with its folder when the first is added.
    #[must_use]
    pub fn with_bookmarks(mut self, file: impl Into<Option<PathBuf>>) -> Self {
        self.bookmarks = file.into();
        self
    }

    /// Shows only a group's unread articles, and marks an article once it has been opened.
    #[must_use]
    pub fn with_newsrc(mut self, newsrc: impl Into<Option<Newsrc>>) -> Self {
        self.newsrc = newsrc.into();
        self
    }

    /// Without colours, links are still underlined and the selected one is in reverse.
    #[must_use]
    pub fn with_colors(mut self, colors: bool) -> Self {
        self.has_colors = colors;
        self
    }

    /// Opens `first`, or else the start page, and runs until the person quits.
    ///
    /// Only the terminal's failures are errors. Any other is a message on the screen.
    pub async fn run(self, terminal: impl Terminal, first: Option<Request>) -> Result<()> {
        let has_colors = self.has_colors;
        let mut app = self.start(terminal).await?;
        first
            .into_iter()
            .for_each(|request| app.open_first(request));
        let (mut screen, mut decoder) = (Screen::default(), KeyDecoder::default());
        let (mut keys, mut last_input) = (VecDeque::new(), Instant::now());
        while !app.has_quit {
            app.fit_page();
            // A page that needs no waiting comes before the next key, which may be meant for it.
            let mut finished = app
                .pending
                .as_mut()
                .and_then(|pending| (&mut pending.work).now_or_never());
            if finished.is_none() {
                if let Some(key) = keys.pop_front() {
                    if key == Key::Control('l') {
                        screen.forget();
                    }
                    app.press(key);
                    continue;
                }
                let frame = draw::frame(app.page(), &app.status(), app.window, has_colors);
                app.terminal.write(&screen.update(frame))?;
                // A server that never pauses must not keep signals and timers from being seen.
                tokio::task::yield_now().await;
                let is_saving = !app.downloads.is_empty();
                let pending = app.pending.as_mut().map(|pending| &mut pending.work);
                tokio::select! {
                    input = app.terminal.next_input() => match input? {
                        Some(Input::Keys(bytes)) => {
                            keys.extend(decoder.decode(&bytes));
                            last_input = Instant::now();
                        }
                        Some(Input::Redraw) => {
                            app.window = app.terminal.size();
                            screen.forget();
                        }
                        None => break,
                    },
                    () = sleep_until(last_input + SEQUENCE_WAIT), if decoder.is_waiting() => keys.extend(decoder.give_up()),
                    Some(result) = async { Some(pending?.await) } => finished = Some(result),
                    read = app.history.current.read_more() => app.after_reading(read),
                    saved = app.downloads.next_finished() => match saved {
                        Ok(saved) => app.notice(format!("Saved {} ({} bytes)", saved.path().display(), saved.size())),
                        Err(error) => app.fail(&error),
                    },
                    () = sleep(PROGRESS_INTERVAL), if is_saving => {}
                }
            }
            if let Some(session) = finished.and_then(|result| app.finish_pending(result)) {
                match app.terminal.run_session(*session).await {
                    Ok(()) => app.notice("The session has ended"),
                    Err(error) => app.fail(&error),
                }
                app.window = app.terminal.size();
                screen.forget();
            }
        }
        Ok(())
    }

    async fn start<T: Terminal>(self, terminal: T) -> Result<App<T>> {
        let size = draw::page_size(terminal.size());
        let bookmarks = self
            .bookmarks
            .as_deref()
            .map_or(Ok(Vec::new()), bookmarks::read);
        let html = own_pages::start(bookmarks.as_deref().unwrap_or_default());
        let content = opening::lay_out(self.client.clone(), html, None, size.columns).await?;
        let mut page = Page::new(content, size);
        page.read_ready()?;
        let mut app = App::new(terminal, self.client, self.bookmarks, self.newsrc, page);
        if let Err(error) = bookmarks {
            app.fail(&error);
        }
        Ok(app)
    }
}
