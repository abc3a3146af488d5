//! Flags that check or report on each URL given. A mirror and the reader take none of them.

use std::path::PathBuf;

use anyget::Checksum;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "For scripts")]
pub(crate) struct ScriptArgs {
    /// After each URL print FORMAT or the text of @FILE, with variables such as %{http_code}
    #[arg(short, long, value_name = "FORMAT")]
    pub(crate) write_out: Option<String>,

    /// Write the status line and headers of each HTTP reply to FILE; - is standard output
    #[arg(short = 'D', long, value_name = "FILE")]
    pub(crate) dump_header: Option<PathBuf>,

    /// Put the status line and headers of each HTTP reply before the content; with -I, print only them
    #[arg(short = 'i', long, visible_alias = "include")]
    pub(crate) show_headers: bool,

    /// Output the body of an HTTP error, and then exit with code 22
    #[arg(long, overrides_with_all = ["fail", "no_fail"])]
    pub(crate) fail_with_body: bool,

    /// Output the body of an HTTP error as the content, and exit with code 0
    #[arg(long, overrides_with = "fail")]
    pub(crate) no_fail: bool,

    /// Do not follow an HTTP redirect; output its body instead
    #[arg(long, overrides_with_all = ["location", "location_trusted"])]
    pub(crate) no_location: bool,

    /// Stop at the first URL that fails
    #[arg(long)]
    pub(crate) fail_early: bool,

    /// Fetch only if the ETag is not the one in FILE, or if there is no such file
    #[arg(long, value_name = "FILE")]
    pub(crate) etag_compare: Option<PathBuf>,

    /// Once the download is whole, write its ETag to FILE
    #[arg(long, value_name = "FILE")]
    pub(crate) etag_save: Option<PathBuf>,

    /// Skip a URL whose output file already exists
    #[arg(long)]
    pub(crate) skip_existing: bool,

    /// Delete the partial file after a failure
    #[arg(long)]
    pub(crate) remove_on_error: bool,

    /// Verify the download against this sha256, sha512, sha1 or md5 digest
    ///
    /// On a mismatch the exit code is 121, and the file is not saved under its name.
    #[arg(long, value_name = "ALGORITHM:HEX", conflicts_with_all = ["head", "show_headers", "text", "charset"])]
    pub(crate) checksum: Option<Checksum>,
}

impl ScriptArgs {
    pub(crate) fn wants_error_pages(&self) -> bool {
        self.fail_with_body || self.no_fail
    }

    pub(crate) fn has_reports(&self) -> bool {
        self.write_out.is_some() || self.dump_header.is_some()
    }

    /// A flag that is given and describes one resource.
    pub(crate) fn flag_for_one_url(&self) -> Option<&'static str> {
        (self.checksum.as_ref().map(|_| "--checksum"))
            .or(self.etag_compare.as_ref().map(|_| "--etag-compare"))
            .or(self.etag_save.as_ref().map(|_| "--etag-save"))
    }
}
