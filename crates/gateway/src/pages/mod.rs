//! The gateway's own pages, in HTML 2.0. Each takes its links from [`Links`] and escapes all text.

mod listing;
mod text;
mod threads;

use anyget::{Error, ErrorKind, Url};
use hyper::StatusCode;

pub(crate) use listing::{ListingPage, MAX_ARTICLES, MAX_HITS};
pub(crate) use text::{foreign_page, plain_text};
use threads::threads;

use crate::links::{Links, Mode, own_link};
use crate::markup::escape;
use crate::status;
use crate::visit::{QUERY_FIELD, WORDS_FIELD};

const FOOT: &str = "<HR>\n<ADDRESS>anyget gateway</ADDRESS>\n</BODY></HTML>\n";

/// The start of a page. As a site, the gateway puts its address form at the top of each.
fn head(title: &str, url: Option<&Url>, mode: Mode) -> String {
    let title = escape(title);
    let form = match mode {
        Mode::Site => address_form(url) + "<HR>\n",
        Mode::Proxy => String::new(),
    };
    format!(
        "<!DOCTYPE HTML PUBLIC \"-//IETF//DTD HTML 2.0//EN\">\n\
         <HTML><HEAD><TITLE>{title}</TITLE></HEAD><BODY>\n{form}"
    )
}

fn address_form(url: Option<&Url>) -> String {
    let url = url.map(|url| escape(url.without_password().as_str()));
    format!(
        "<FORM ACTION=\"/fetch\"><P>Address: <INPUT NAME=\"url\" SIZE=\"50\" VALUE=\"{}\">\n\
         <INPUT TYPE=\"submit\" VALUE=\"Open\"></P></FORM>\n",
        url.unwrap_or_default()
    )
}

/// A box for the words to search `url` for.
fn search_form(label: &str, url: &Url, links: &Links) -> Option<String> {
    let link = links.to(&url.with_query(None))?;
    let (action, kept) = match links.mode {
        Mode::Site => ("/fetch", Some(("url", url.as_str()))),
        Mode::Proxy => (link.as_str(), url.query().map(|query| (QUERY_FIELD, query))),
    };
    let hidden = kept.map(|(name, value)| {
        format!(
            "<INPUT TYPE=\"hidden\" NAME=\"{name}\" VALUE=\"{}\">",
            escape(value)
        )
    });
    Some(format!(
        "<FORM ACTION=\"{}\"><P>{}{}\n<INPUT NAME=\"{WORDS_FIELD}\" SIZE=\"30\">\n\
         <INPUT TYPE=\"submit\" VALUE=\"Search\"></P></FORM>\n",
        escape(action),
        hidden.unwrap_or_default(),
        escape(label),
    ))
}

/// The label, as a link if the URL is one that a browser should get.
fn anchor(label: &str, url: Option<&Url>, links: &Links) -> String {
    match url.and_then(|url| links.to(url)) {
        Some(link) => format!("<A HREF=\"{}\">{}</A>", escape(&link), escape(label)),
        None => escape(label),
    }
}

/// The foot of a page that shows something other than the resource's own bytes.
fn foot_with_original(url: &Url, mode: Mode) -> String {
    match mode {
        Mode::Site => {
            let link = escape(&own_link("/save", url));
            format!("<P><A HREF=\"{link}\">Save the original</A></P>\n{FOOT}")
        }
        Mode::Proxy => FOOT.to_owned(),
    }
}

/// The page at `/`, for a gateway that was reached at `address`.
pub(crate) fn home(address: &str) -> String {
    let head = head("anyget gateway", None, Mode::Site);
    let address = escape(address);
    format!(
        "{head}<H1>anyget gateway</H1>\n\
         <P>Type an address above, in any of these forms:</P>\n\
         <PRE>\n\
         gopher://host/             a menu\n\
         ftp://host/pub/            a folder or a file\n\
         news://host/rec.gardening  a newsgroup\n\
         wais://host/database       a database to search\n\
         z39.50s://host/database    a library catalogue\n\
         https://host/              a web page, as text with its links\n\
         </PRE>\n\
         <P>To get web pages with their images and forms, give your browser\n\
         <CODE>http://{address}/</CODE> as its proxy for HTTP, FTP, gopher, news and WAIS.</P>\n\
         {FOOT}"
    )
}

/// A page that says why there is no other.
pub(crate) fn error(status: StatusCode, error: &Error, mode: Mode) -> String {
    let title = format!(
        "{} {}",
        status.as_u16(),
        status.canonical_reason().unwrap_or("Error")
    );
    let mut page = head(&title, error.url(), mode) + &format!("<H1>{title}</H1>\n");
    if let Some(url) = error.url() {
        page += &format!("<P><CODE>{}</CODE></P>\n", escape(&url.readable()));
    }
    let advice = advice(error).map(|advice| format!("<P>{advice}</P>\n"));
    page + &explanation(error) + &advice.unwrap_or_default() + FOOT
}

fn advice(error: &Error) -> Option<&'static str> {
    Some(match error.kind() {
        _ if status::of(error) == StatusCode::UNAUTHORIZED => {
            "You can write the login into the address, as in ftp://user:password@host/."
        }
        ErrorKind::AddressRefused => {
            "Whoever runs the gateway can permit it, with --allow-target or --allow-port."
        }
        ErrorKind::TooLarge => "The gateway's /save?url= gives it as a download.",
        _ => return None,
    })
}

/// The library's hints are left out: they speak of settings that a visitor does not have.
fn explanation(error: &Error) -> String {
    let mut html = format!("<P>{}</P>\n", sentence(error.message()));
    let code = error.server_code().map(|code| code.to_string());
    let said: Vec<_> = code
        .as_deref()
        .into_iter()
        .chain(error.server_words())
        .collect();
    if !said.is_empty() {
        html += &format!(
            "<P>The server said: <SAMP>{}</SAMP></P>\n",
            escape(&said.join(" "))
        );
    }
    html
}

fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let mut sentence = format!("{}.", message.trim_end_matches('.'));
    // A host's name keeps its case.
    if first_word
        .bytes()
        .all(|b| b.is_ascii_lowercase() || b == b'\'')
    {
        sentence[..1].make_ascii_uppercase();
    }
    escape(&sentence)
}
