//! Flags for how FTP gets to a file and moves it.

use std::net::IpAddr;

use anyget::ftp::FolderMethod;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Protocol options")]
pub(crate) struct FtpArgs {
    /// FTP: use active mode, and have the server connect to this IP address; - picks the local one
    #[arg(short = 'P', long, value_name = "ADDRESS", value_parser = active_address)]
    pub(crate) ftp_port: Option<ActiveAddress>,

    /// FTP: use passive mode, which undoes an earlier -P
    #[arg(long, overrides_with = "ftp_port")]
    ftp_pasv: bool,

    /// FTP: in active mode, use PORT without trying EPRT, unless on IPv6
    #[arg(long)]
    pub(crate) disable_eprt: bool,

    /// FTP: how to change to a file's folder [default: multicwd]
    ///
    /// multicwd sends a CWD for each level, singlecwd one for the whole path, and nocwd none.
    #[arg(long, value_name = "METHOD", value_parser = folder_method)]
    pub(crate) ftp_method: Option<FolderMethod>,

    /// FTP: fetch files as text, as ;type=a does
    #[arg(short = 'B', long)]
    pub(crate) use_ascii: bool,
}

/// `None` is the address of the control connection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActiveAddress(pub(crate) Option<IpAddr>);

fn active_address(text: &str) -> Result<ActiveAddress, &'static str> {
    match text {
        "-" => Ok(ActiveAddress(None)),
        _ => (text.trim_matches(['[', ']']).parse())
            .map(|address| ActiveAddress(Some(address)))
            .map_err(|_| "write - or an IP address; anyget takes no name, interface or port here"),
    }
}

fn folder_method(text: &str) -> Result<FolderMethod, &'static str> {
    match &*text.to_ascii_lowercase() {
        "multicwd" => Ok(FolderMethod::MultiCwd),
        "singlecwd" => Ok(FolderMethod::SingleCwd),
        "nocwd" => Ok(FolderMethod::NoCwd),
        _ => Err("write multicwd, singlecwd or nocwd"),
    }
}
