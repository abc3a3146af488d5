//! The library's remedies, in the terms of the command line.

use anyget::{Error, Remedy};

/// The error as one line, whose hint ends with the flags that follow it.
pub(crate) fn with_flags(error: &Error) -> String {
    match (error.remedy(), error.remedy().and_then(flags)) {
        (Some(Remedy::Save), Some(flags)) => format!("{error} with {flags}"),
        (_, Some(flags)) => format!("{error} ({flags})"),
        (_, None) => error.to_string(),
    }
}

pub(crate) fn flags(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::GiveLogin => "-u USER:PASSWORD, or netrc",
        Remedy::GiveAccount => "--ftp-account",
        Remedy::GiveToken => "--oauth2-bearer",
        Remedy::KeepCookies => "-b ''",
        Remedy::UseDigest => "--digest -u USER:PASSWORD",
        Remedy::GiveCertificate => "--cert",
        Remedy::RequireTls => "--ssl-reqd",
        Remedy::AllowCleartext => "leave out --ssl-reqd",
        Remedy::TrustCertificate => "--cacert",
        Remedy::AllowScheme => "--proto",
        Remedy::AllowRedirectScheme => "--proto-redir",
        Remedy::AllowHttp09 => "--http0.9",
        Remedy::DisableEpsv => "--disable-epsv",
        Remedy::TrustPasvAddress => "--no-ftp-skip-pasv-ip",
        Remedy::DisableCompression => "leave out --compressed",
        Remedy::RaiseMaxSize => "--max-filesize",
        Remedy::RaiseMaxRedirects => "--max-redirs",
        Remedy::RaiseOpenFileLimit => "ulimit -n",
        Remedy::CreateFolders => "--create-dirs",
        Remedy::IgnoreRobots => "--no-robots",
        Remedy::ReadRaw => "--raw",
        Remedy::Save => "-O or -o FILE, without --text",
        Remedy::AllowVisitors => "--allow 192.168.1.0/24",
        Remedy::AllowTarget => "--allow-target or --allow-port",
        Remedy::AddHostName => "--host-name",
        Remedy::ListenElsewhere => "--listen",
        _ => return None,
    })
}
