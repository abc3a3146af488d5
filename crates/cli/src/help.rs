//! The help that fits one screen, and the way to the rest.

use std::process::ExitCode;

use anyget::Result;

use crate::output::Output;

const ONE_SCREEN: &str = "\
Usage: anyget [OPTIONS] URL...
Opens file, ftp, gopher, news, telnet, wais, z39.50 and http URLs.

  anyget --browse gopher://gopher.example/        read, and follow links
  anyget 'http://www.example/manual.html#HDR 2'   start at an anchor
  anyget wais://wais.example/books --search tides
  anyget -O -C - ftp://ftp.example/pub/big.iso    save, or go on saving
  anyget --mirror ftp://ftp.example/pub/          copy a tree, or update it

  -o FILE, -O, --output-dir DIR   Save as FILE, under the URL's name, into DIR
  --json, -l, --urls              A listing as JSON Lines, as names, as URLs
  --text, --links, --raw          Readable text; a page's links; exact bytes
  -u USER:PASSWORD, -n            Log in; take logins from .netrc
  -I, -v, -s                      Metadata only; trace the wire; say nothing

  anyget demo          Open one URL of every scheme, with no network
  anyget url ...       Parse, normalize, resolve, encode, decode, check, expand
  anyget mock DIR      Serve a folder over every protocol, to test any client
  anyget gateway       Serve every scheme to old browsers
  anyget completions SHELL, anyget man

Every flag, and the exit codes: anyget --help all
";

pub(crate) const EXIT_CODES: &str = "\
Exit codes (with several URLs, that of the first to fail):
   1 unknown or forbidden scheme      22 HTTP error status     52 empty reply
   2 usage                            23 can't write           56 connection broke
   3 bad URL                          28 timeout               60 certificate
 5/6 proxy/host not found             33 can't do the range    63 too large
   7 can't connect                    35 TLS                   67 login
   8 reply not understood, or a limit 37 can't read a file     78 not found
   9 access denied                    47 too many redirects   120 `url check` warns
  18 cut short                        58 our own certificate  121 wrong checksum";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Depth {
    #[value(hide = true)]
    Short,
    All,
}

pub(crate) fn print(depth: Depth, mut definition: clap::Command) -> Result<ExitCode> {
    Output::stdout().write(match depth {
        Depth::Short => ONE_SCREEN.to_owned(),
        Depth::All => definition.render_long_help().to_string(),
    })?;
    Ok(ExitCode::SUCCESS)
}
