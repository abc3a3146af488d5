//! A listing's view as text for a terminal, a pipe or a file.

use anyget::view::{Line, ListingLayout, Style, ViewOptions};
use anyget::{Client, Response, Result, View};

pub(super) async fn view(client: &Client, listing: Response) -> Result<View> {
    let options = ViewOptions::new().with_listing_layout(ListingLayout::Printed);
    client.view(listing, &options).await
}

/// The line with its ending, and with a terminal's codes for bold and dim if it `takes_styles`.
pub(super) fn draw(line: &Line, takes_styles: bool) -> String {
    let mut drawn = String::with_capacity(line.text().len() + 1);
    for span in line.spans() {
        let codes = [(Style::BOLD, "\x1b[1m"), (Style::DIM, "\x1b[2m")];
        let code = codes
            .into_iter()
            .find(|(style, _)| takes_styles && span.style().contains(*style));
        match code {
            Some((_, code)) => drawn.extend([code, span.text(), "\x1b[0m"]),
            None => drawn += span.text(),
        }
    }
    drawn + "\n"
}
