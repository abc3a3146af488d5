//! Checking content against a digest that the caller expects.

use std::fs::File;
use std::io::{self, Read};
use std::str::FromStr;

use sha2::digest::DynDigest;

use crate::{ByteStream, Bytes, Error, ErrorKind, Result, Source, async_trait};

type Hasher = Box<dyn DynDigest + Send>;
type Algorithm = (&'static str, fn() -> Hasher);

const ALGORITHMS: [Algorithm; 4] = [
    ("sha256", || Box::new(sha2::Sha256::default())),
    ("sha512", || Box::new(sha2::Sha512::default())),
    ("sha1", || Box::new(sha1::Sha1::default())),
    ("md5", || Box::new(md5::Md5::default())),
];

const READ_SIZE: usize = 256 * 1024;

/// The digest that some content must have, read from `ALGORITHM:HEX`.
///
/// The algorithms are `sha256`, `sha512`, `sha1` and `md5`. A mismatch is [`ErrorKind::Checksum`].
///
/// ```
/// use anyget::{ByteStream, Checksum};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> anyget::Result<()> {
/// let checksum: Checksum = "md5:900150983cd24fb0d6963f7d28e17f72".parse()?;
/// assert!(checksum.checked(ByteStream::from_bytes("abc")).into_bytes(9).await.is_ok());
/// assert!(checksum.checked(ByteStream::from_bytes("abd")).into_bytes(9).await.is_err());
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Checksum {
    algorithm: Algorithm,
    /// In lower case.
    hex: String,
}

impl Checksum {
    /// The same bytes, with an error in place of their end if they have another digest.
    pub fn checked(&self, stream: ByteStream) -> ByteStream {
        ByteStream::new(Checking {
            stream,
            hasher: Some(self.algorithm.1()),
            expected: self.clone(),
        })
    }

    /// Reads the rest of a file. The inner result is the verdict.
    pub(crate) fn check_file(&self, mut file: &File) -> io::Result<Result<()>> {
        let (mut hasher, mut buffer) = (self.algorithm.1(), vec![0; READ_SIZE]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(self.compare(hasher)),
                count => hasher.update(&buffer[..count]),
            }
        }
    }

    fn compare(&self, hasher: Hasher) -> Result<()> {
        let digest = hasher.finalize();
        let found: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        if found == self.hex {
            return Ok(());
        }
        let message = format!(
            "the content's {} is {found}, and not {}",
            self.algorithm.0, self.hex
        );
        Err(Error::new(ErrorKind::Checksum, message).with_hint("check the URL and the checksum"))
    }
}

impl FromStr for Checksum {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (name, hex) = text.split_once([':', '=']).unwrap_or_default();
        let Some(algorithm) = ALGORITHMS
            .into_iter()
            .find(|it| it.0 == name.replace('-', ""))
        else {
            return Err(
                Error::new(ErrorKind::Usage, "the checksum names no known algorithm")
                    .with_hint("write sha256:HEX, sha512:HEX, sha1:HEX or md5:HEX"),
            );
        };
        let digits = 2 * algorithm.1().output_size();
        if hex.len() != digits || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            let message = format!("a checksum of {name} has {digits} hexadecimal digits");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let hex = hex.to_owned();
        Ok(Self { algorithm, hex })
    }
}

struct Checking {
    stream: ByteStream,
    hasher: Option<Hasher>,
    expected: Checksum,
}

#[async_trait]
impl Source for Checking {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let chunk = self.stream.next_chunk().await?;
        if let (Some(chunk), Some(hasher)) = (&chunk, &mut self.hasher) {
            hasher.update(chunk);
        } else if let Some(hasher) = self.hasher.take() {
            self.expected.compare(hasher)?;
        }
        Ok(chunk)
    }
}
