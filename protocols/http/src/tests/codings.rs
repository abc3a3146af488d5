//! Compressed content.

use anyget_core::{ByteRange, ErrorKind};
use async_compression::tokio::bufread::{BrotliEncoder, DeflateEncoder, GzipEncoder, ZlibEncoder};
use tokio::io::{AsyncRead, AsyncReadExt};

use super::*;
use crate::HttpOptions;

const TEXT: &[u8] = b"The same words, and the same words, and the same words.";

async fn packed(mut encoder: impl AsyncRead + Unpin) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).await.unwrap();
    bytes
}

async fn gzip(content: &[u8]) -> Vec<u8> {
    packed(GzipEncoder::new(content)).await
}

fn compressed() -> Request {
    Way::Reqwest
        .request("/")
        .with_options(HttpOptions::new().with_compression(true))
}

fn coded(coding: &str, content: &[u8]) -> Vec<u8> {
    reply(
        "200 OK",
        &format!("Content-Type: text/plain\r\nContent-Encoding: {coding}\r\n"),
        content,
    )
}

async fn samples() -> [(&'static str, Vec<u8>); 5] {
    [
        ("X-Gzip", gzip(TEXT).await),
        ("deflate", packed(ZlibEncoder::new(TEXT)).await),
        ("deflate", packed(DeflateEncoder::new(TEXT)).await),
        ("br", packed(BrotliEncoder::new(TEXT)).await),
        (
            "br, identity, gzip",
            gzip(&packed(BrotliEncoder::new(TEXT)).await).await,
        ),
    ]
}

#[tokio::test]
async fn every_coding_is_undone() {
    let members = [gzip(&TEXT[..9]).await, gzip(&TEXT[9..]).await, vec![0; 5]].concat();
    for (coding, content) in samples().await.into_iter().chain([("gzip", members)]) {
        let (metadata, content) = fetch(compressed(), coded(coding, &content)).await.unwrap();
        assert_eq!(
            (&content[..], metadata.size(), metadata.is_converted()),
            (TEXT, None, true),
            "{coding}"
        );
    }
    assert_eq!(
        fetch(compressed(), coded("gzip", b"")).await.unwrap().1,
        b""
    );
}

#[tokio::test]
async fn compressed_content_that_is_cut_anywhere_is_never_a_short_success() {
    for (coding, content) in samples().await {
        for length in 1..content.len() {
            match fetch(compressed(), coded(coding, &content[..length])).await {
                Ok((_, got)) => panic!("{coding} cut at {length} gave {}", got.escape_ascii()),
                Err(error) => assert_eq!(
                    error.kind(),
                    ErrorKind::CutShort,
                    "{coding} at {length}: {error}"
                ),
            }
        }
    }
}

#[tokio::test]
async fn a_coding_that_was_not_asked_for_is_kept() {
    let content = gzip(TEXT).await;
    for request in [
        Way::Reqwest.request("/a.gz"),
        compressed().with_range(ByteRange::starting_at(0)),
    ] {
        let server = replying(&[&coded("gzip", &content)]);
        let (metadata, got) = whole(open(request, &reaching(&server)).await)
            .await
            .unwrap();
        assert_eq!(
            (&got, metadata.size()),
            (&content, Some(content.len() as u64))
        );
        assert_eq!(metadata.media_type().unwrap().as_str(), "application/gzip");
        assert!(!metadata.is_converted() && !heard(&server)[0].contains("Accept-Encoding"));
    }
}

#[tokio::test]
async fn what_cannot_be_decoded_is_an_error() {
    for (coding, kind) in [
        ("gzip", ErrorKind::Protocol),
        ("zstd", ErrorKind::Protocol),
        ("gzip,gzip,gzip", ErrorKind::Limit),
    ] {
        assert_eq!(
            fetch(compressed(), coded(coding, TEXT))
                .await
                .unwrap_err()
                .kind(),
            kind,
            "{coding}"
        );
    }
}

#[tokio::test]
async fn a_bomb_comes_in_small_chunks() {
    let bomb = gzip(&gzip(&vec![0; 1 << 20]).await.repeat(256)).await;
    let server = replying(&[&coded("gzip, gzip", &bomb)]);
    let mut stream = open(compressed(), &reaching(&server))
        .await
        .unwrap()
        .into_stream()
        .unwrap();
    for _ in 0..40 {
        assert!(stream.next_chunk().await.unwrap().unwrap().len() <= 64 * 1024);
    }
}

fn transfer_coded(codings: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nTransfer-Encoding: {codings}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn chunked(content: &[u8]) -> Vec<u8> {
    let size = format!("{:x}\r\n", content.len());
    [size.as_bytes(), content, b"\r\n0\r\n\r\n"].concat()
}

#[tokio::test]
async fn a_transfer_coding_is_undone_unasked() {
    let packed = gzip(TEXT).await;
    for (codings, body) in [
        ("gzip, chunked", chunked(&packed)),
        ("gzip\r\nTransfer-Encoding: Chunked", chunked(&packed)),
        ("identity, chunked", chunked(TEXT)),
        ("x-gzip", packed.clone()),
        ("identity", TEXT.to_vec()),
    ] {
        for way in WAYS {
            let reply = transfer_coded(codings, &body);
            let (metadata, content) = fetch(way.request("/"), reply).await.unwrap();
            assert_eq!((&content[..], metadata.size()), (TEXT, None), "{codings}");
        }
    }
}

#[tokio::test]
async fn an_unknown_or_misplaced_transfer_coding_is_an_error() {
    for codings in [
        "chunked, other",
        "other, chunked",
        "chunked, chunked",
        "chunked,",
        "compress",
    ] {
        for way in WAYS {
            let reply = transfer_coded(codings, &chunked(TEXT));
            let error = fetch(way.request("/"), reply).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Protocol, "{codings}");
            assert!(error.message().contains("transfer coding"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_length_counts_beside_the_identity_coding() {
    let head = "HTTP/1.1 100 Go on\r\nContent-Length: 1\r\n\r\n\
        HTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\ncontent-length: 5\r\n\r\n";
    for way in WAYS {
        let error = fetch(way.request("/"), format!("{head}abc"))
            .await
            .unwrap_err();
        assert_eq!(
            error.message(),
            "the transfer was cut short after 3 of 5 bytes"
        );

        let stays_open = playing([answering(format!("{head}abcde")).stall()]);
        let response = open(way.request("/"), &reaching(&stays_open)).await;
        let (metadata, content) = whole(response).await.unwrap();
        assert_eq!((metadata.size(), &content[..]), (Some(5), &b"abcde"[..]));
    }
}
