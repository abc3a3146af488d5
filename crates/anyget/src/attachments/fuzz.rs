//! The entry point of the fuzz target.

use super::spool::{Spool, joined_crc};
use super::unpacker::Unpacker;

/// Unpacks the bytes as a mailbox, whole and in small chunks. Both must give the same files.
pub fn mailbox(bytes: &[u8]) {
    let bytes = [b"From poster\n", bytes].concat();
    assert_eq!(files_in(&bytes, bytes.len()), files_in(&bytes, 7));
}

fn files_in(bytes: &[u8], chunk_size: usize) -> Vec<(Option<String>, Result<u32, String>)> {
    let spool = Spool::new(&std::env::temp_dir(), Some(1 << 20)).unwrap();
    let mut unpacker = Unpacker::new(spool, None);
    bytes
        .chunks(chunk_size)
        .for_each(|chunk| unpacker.push(chunk).unwrap());
    unpacker.end_article().unwrap();
    unpacker.end();
    let mut files = Vec::new();
    while let Some(file) = unpacker.next_file() {
        for data in file.content.iter().flatten() {
            let mut stored = Vec::new();
            let keep = |bytes: &[u8]| {
                stored.extend_from_slice(bytes);
                Ok(())
            };
            data.read(keep).unwrap();
            assert_eq!(
                (stored.len() as u64, crc32fast::hash(&stored)),
                data.fingerprint()
            );
        }
        let content = file.content.map(|parts| joined_crc(&parts));
        files.push((file.name, content.map_err(|flaw| flaw.reason)));
    }
    files.sort();
    files
}
