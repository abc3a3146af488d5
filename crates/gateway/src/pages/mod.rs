//! The gateway's own pages, in HTML 2.0.

mod document;
mod listing;
mod navigation;
mod parts;

use anyget::{Error, ErrorKind, Remedy, Url};
use hyper::StatusCode;

pub(crate) use document::DocumentPage;
pub(crate) use listing::ListingPage;
pub(crate) use navigation::Navigation;
use parts::{FOOT, explanation, head};

use crate::links::Mode;
use crate::markup::escape;
use crate::status;

/// What fits the pages to a narrow screen. They read well without it.
pub(crate) const STYLE: &str = "\
body { overflow-wrap: anywhere }
pre { white-space: pre-wrap }
input { max-width: 100%; box-sizing: border-box }
pre strong { background: yellow; color: black }
@media (max-width: 30em) { ul, ol { padding-left: 1.5em } }
";

/// A front end's names for the settings that remedies call for, such as its flags.
pub(crate) type SettingNames = fn(Remedy) -> Option<&'static str>;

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

/// A page that says why there is no other. Its address box keeps what was `typed`.
pub(crate) fn error(
    status: StatusCode,
    error: &Error,
    typed: Option<&str>,
    mode: Mode,
    names: SettingNames,
) -> String {
    let title = format!(
        "{} {}",
        status.as_u16(),
        status.canonical_reason().unwrap_or("Error")
    );
    let mut page =
        head(&title, typed.or(error.url().map(Url::as_str)), mode) + &format!("<H1>{title}</H1>\n");
    if let Some(url) = error.url() {
        page += &format!("<P><CODE>{}</CODE></P>\n", escape(&url.readable()));
    }
    let advice = advice(error, names).map(|advice| format!("<P>{}</P>\n", escape(&advice)));
    page + &explanation(error) + &advice.unwrap_or_default() + FOOT
}

fn advice(error: &Error, names: SettingNames) -> Option<String> {
    let for_operator = |what: &str, remedy| {
        let name = names(remedy).map(|name| format!(" ({name})"));
        format!(
            "Whoever runs the gateway can {what}{}.",
            name.unwrap_or_default()
        )
    };
    Some(match (error.kind(), error.remedy()) {
        _ if status::of(error) == StatusCode::UNAUTHORIZED => {
            "You can write the login into the address, as in ftp://user:password@host/.".into()
        }
        (ErrorKind::AddressRefused, _) => for_operator("permit it", Remedy::AllowTarget),
        (_, Some(remedy @ Remedy::AllowVisitors)) => for_operator("serve its network", remedy),
        (_, Some(remedy @ Remedy::AddHostName)) => for_operator("give it that name", remedy),
        (ErrorKind::TooLarge, _) | (_, Some(Remedy::Save | Remedy::ReadRaw)) => {
            "The gateway's /save?url= gives it as a download.".into()
        }
        _ => return None,
    })
}
