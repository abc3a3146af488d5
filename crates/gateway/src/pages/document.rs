//! Articles, records and foreign pages, as text with links. None of their markup comes along.

use anyget::{Error, ErrorKind, Result, View};

use super::parts::{foot_with_original, head, push_line};
use crate::links::Links;
use crate::markup::escape;

/// The most bytes of one page, which a long base URL and many links could otherwise blow up.
const MAX_LENGTH: usize = 32 << 20;

pub(crate) async fn document(mut view: View, links: &Links) -> Result<String> {
    let url = &view.metadata().url().clone();
    let title = view.title().map_or_else(|| url.readable(), str::to_owned);
    let mut html = head(&title, Some(url), links.mode);
    let mark = escape(url.fragment().unwrap_or_default());
    let (text_start, mut has_mark) = (html.len(), false);
    html += "<PRE>\n";
    while let Some(line) = view.next_line().await? {
        has_mark |= line.fragment_start().is_some();
        push_line(&mut html, &line, &mark, links);
        if html.len() > MAX_LENGTH {
            let message = format!(
                "with its links, the page would pass {} MiB",
                MAX_LENGTH >> 20
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    if has_mark {
        let link =
            format!("<P><A HREF=\"#{mark}\">Go to the place that the address names</A></P>\n");
        html.insert_str(text_start, &link);
    }
    Ok(html + "</PRE>\n" + &foot_with_original(url, links.mode))
}
