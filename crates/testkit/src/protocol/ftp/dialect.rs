//! `LIST` as different systems write it.

use jiff::Timestamp;

use crate::content::{Node, default_date};

/// `ls` shows the time of day in place of the year for files newer than this.
const HALF_A_YEAR: i64 = 182 * 24 * 60 * 60;

const VMS_BLOCK_SIZE: u64 = 512;

/// The system whose listings an [`FtpMock`](crate::FtpMock) imitates. Its paths stay those of Unix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// `ls -l`.
    #[default]
    Unix,
    /// Windows's IIS.
    Dos,
    /// OpenVMS, with versions after names and sizes in blocks. Names keep their letters.
    Vms,
    /// Novell NetWare.
    Netware,
    /// D. J. Bernstein's Easily Parsed LIST Format.
    Eplf,
}

impl Dialect {
    /// The reply to `SYST`, by which clients choose how to read a listing.
    pub(super) fn system(self) -> &'static str {
        match self {
            Self::Unix | Self::Eplf => "215 UNIX Type: L8",
            Self::Dos => "215 Windows_NT",
            Self::Vms => "215 VMS",
            Self::Netware => "215 NETWARE Type: L8",
        }
    }

    pub(super) fn line(self, name: &[u8], node: &Node, is_writable: bool) -> Vec<u8> {
        let (size, modified) = match node {
            Node::File(file) => (Some(file.size), file.modified),
            Node::Directory => (None, default_date()),
        };
        let columns = match self {
            Self::Unix => {
                let mode = match (size.is_some(), is_writable) {
                    (true, false) => "-r--r--r--",
                    (true, true) => "-rw-r--r--",
                    (false, false) => "dr-xr-xr-x",
                    (false, true) => "drwxr-xr-x",
                };
                let (size, date) = (size.unwrap_or(4096), ls_date(modified));
                format!("{mode}   1 ftp      ftp      {size:>10} {date} ")
            }
            Self::Dos => {
                let size = size.map_or("<DIR>         ".to_owned(), |size| size.to_string());
                format!("{} {size:>20} ", modified.strftime("%m-%d-%y  %I:%M%p"))
            }
            Self::Netware => {
                let kind = if size.is_some() { '-' } else { 'd' };
                let rights = if is_writable { "RWCEAFMS" } else { "R----F--" };
                let (size, date) = (size.unwrap_or(512), ls_date(modified));
                format!("{kind} [{rights}] ftp {size:>22} {date} ")
            }
            Self::Eplf => match (size, modified.as_second().max(0)) {
                (Some(size), seconds) => format!("+r,s{size},m{seconds},\t"),
                (None, seconds) => format!("+/,m{seconds},\t"),
            },
            Self::Vms => return vms_line(name, size, modified),
        };
        [columns.as_bytes(), name].concat()
    }
}

fn ls_date(modified: Timestamp) -> String {
    let age = Timestamp::now().as_second() - modified.as_second();
    let format = match age {
        0..HALF_A_YEAR => "%b %e %H:%M",
        _ => "%b %e  %Y",
    };
    modified.strftime(format).to_string()
}

fn vms_line(name: &[u8], size: Option<u64>, modified: Timestamp) -> Vec<u8> {
    let ending = match size {
        None => ".DIR;1",
        Some(_) if name.contains(&b'.') => ";1",
        Some(_) => ".;1",
    };
    let name = [name, ending.as_bytes()].concat();
    let blanks = 20usize.saturating_sub(name.len());
    let blocks = size.map_or(1, |size| size.div_ceil(VMS_BLOCK_SIZE));
    let date = modified.strftime("%e-%b-%Y %H:%M:%S").to_string();
    let date = date.to_ascii_uppercase();
    let rest = format!(
        "{:blanks$} {blocks:>7}  {date}  [FTP] (RWED,RWED,RE,RE)",
        ""
    );
    [name, rest.into()].concat()
}

/// The path that a client means by names that it has from a VMS listing.
pub(super) fn from_vms(path: &[u8]) -> Vec<u8> {
    fn plain(name: &[u8]) -> &[u8] {
        let endings: [&[u8]; 5] = [b".DIR;1", b".DIR", b".;1", b";1", b"."];
        let stem = endings.iter().find_map(|ending| name.strip_suffix(*ending));
        stem.filter(|_| name != b"." && name != b"..")
            .unwrap_or(name)
    }
    Vec::from_iter(path.split(|&byte| byte == b'/').map(plain)).join(&b'/')
}
