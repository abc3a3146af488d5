//! The commands that change a writable FTP mock.

use std::io;

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::listing::{quoted, time_value};
use super::refusal::{PAST_THE_END, refusal};
use super::session::Session;
use crate::content::Upload;
use crate::text::{lossy, split_at_byte};

impl Session<'_> {
    /// `renamed` is the path of an `RNFR` that came just before.
    pub(super) async fn change(
        &mut self,
        verb: &str,
        argument: &[u8],
        renamed: Option<Vec<u8>>,
    ) -> io::Result<()> {
        let path = self.path(argument);
        let done = |()| b"250 Done".to_vec();
        let outcome = match verb {
            "STOU" => return self.store_unique(argument).await,
            _ if argument.is_empty() => Ok("501 A name is missing".into()),
            "STOR" | "APPE" => return self.store(&path, verb == "APPE", b"Send the file").await,
            "DELE" => self.tree.lock().remove_file(&path).map(done),
            "RMD" | "XRMD" => self.tree.lock().remove_directory(&path).map(done),
            "MKD" | "XMKD" => (self.tree.lock().make_directory(&path))
                .map(|()| [b"257 ", &quoted(&path)[..], b" was made"].concat()),
            "RNFR" if self.tree.find(&path).is_none() => Err(io::ErrorKind::NotFound.into()),
            "RNFR" => {
                self.renamed = Some(path);
                Ok("350 Send RNTO".into())
            }
            "RNTO" => match renamed {
                Some(from) => self.tree.lock().rename(&from, &path).map(done),
                None => Ok("503 Send RNFR first".into()),
            },
            _ => self.set_modified(argument),
        };
        let reply = outcome.unwrap_or_else(|error| refusal(&error).into());
        self.client.send_line(reply).await
    }

    fn set_modified(&self, argument: &[u8]) -> io::Result<Vec<u8>> {
        let (time, name) = split_at_byte(argument, b' ');
        let time = DateTime::strptime("%Y%m%d%H%M%S", lossy(split_at_byte(time, b'.').0));
        let Ok(time) = time.and_then(|time| Offset::UTC.to_timestamp(time)) else {
            return Ok("501 MFMT wants YYYYMMDDHHMMSS and a name".into());
        };
        self.tree.lock().set_modified(&self.path(name), time)?;
        Ok([
            format!("213 Modify={}; ", time_value(time)).as_bytes(),
            name,
        ]
        .concat())
    }

    async fn store_unique(&mut self, wanted: &[u8]) -> io::Result<()> {
        let stem = if wanted.is_empty() { b"upload" } else { wanted };
        // Other sessions' files appear only when they end, so the session's number keeps them apart.
        let mut numbered = (1..).map(|count| {
            let ending = format!(".{}.{count}", self.client.number);
            [stem, ending.as_bytes()].concat()
        });
        let is_free = |name: &Vec<u8>| self.tree.find(&self.path(name)).is_none();
        let name = numbered.find(is_free).unwrap_or_default();
        self.restart = 0;
        let notice = [b"FILE: ", &name[..]].concat();
        self.store(&self.path(&name), false, &notice).await
    }

    async fn store(&mut self, path: &[u8], appends: bool, notice: &[u8]) -> io::Result<()> {
        let restart = std::mem::take(&mut self.restart);
        let earlier = {
            let tree = self.tree.lock();
            tree.check_parent(path).and(tree.check_store(path))
        };
        let quota = &self.client.shared.quota;
        let upload = match earlier {
            Ok(Some(file)) if appends => Upload::after(&file, file.size, quota),
            Ok(Some(file)) if restart <= file.size => Upload::after(&file, restart, quota),
            Ok(None) if appends || restart == 0 => Ok(Upload::new(quota)),
            Ok(_) => return self.client.send_line(PAST_THE_END).await,
            Err(error) => Err(error),
        };
        match upload {
            Ok(upload) => {
                let opening = [b"150 ", notice, b"\r\n"].concat();
                self.receive_file(path, upload, &opening).await
            }
            Err(error) => self.client.send_line(refusal(&error)).await,
        }
    }
}
