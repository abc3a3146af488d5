//! Answering a Digest challenge (RFC 7616, and RFC 2069 before it).

use anyget_core::Login;
use hyper::header::HeaderValue;
use md5::Md5;
use sha2::{Digest, Sha256, Sha512_256};

use crate::challenge::Challenge;

/// The nonce count, which is always 1 because no challenge is answered twice.
const COUNT: &str = "00000001";

/// The `Authorization` for a request, or `None` if this is no Digest challenge that we can answer.
pub(crate) fn answer(
    challenge: &Challenge,
    login: &Login,
    (method, target): (&str, &str),
    client_nonce: &str,
) -> Option<HeaderValue> {
    let nonce = challenge.get("nonce").filter(|_| challenge.is("digest"))?;
    let realm = challenge.get("realm").unwrap_or_default();
    let algorithm = challenge
        .get("algorithm")
        .unwrap_or("MD5")
        .to_ascii_uppercase();
    let hash: fn(&[&[u8]]) -> String = match algorithm.trim_end_matches("-SESS") {
        "MD5" => joined_hash::<Md5>,
        "SHA-256" => joined_hash::<Sha256>,
        "SHA-512-256" => joined_hash::<Sha512_256>,
        _ => return None,
    };
    let hash_texts = |texts: &[&str]| hash(&Vec::from_iter(texts.iter().map(|it| it.as_bytes())));
    let protection = match challenge.get("qop") {
        Some(offers) => Some(["auth", "auth-int"].into_iter().find(|ours| {
            (offers.split(',')).any(|offer| offer.trim().eq_ignore_ascii_case(ours))
        })?),
        None => None,
    };

    let mut secret = hash(&[
        login.user(),
        realm.as_bytes(),
        login.password().unwrap_or_default(),
    ]);
    if algorithm.ends_with("-SESS") {
        secret = hash_texts(&[&secret, nonce, client_nonce]);
    }
    let request = match protection {
        Some("auth-int") => hash_texts(&[method, target, &hash(&[])]),
        _ => hash_texts(&[method, target]),
    };
    let response = match protection {
        Some(qop) => hash_texts(&[&secret, nonce, COUNT, client_nonce, qop, &request]),
        None => hash_texts(&[&secret, nonce, &request]),
    };

    let hides_user = (challenge.get("userhash")).is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let user = match hides_user {
        true => hash(&[login.user(), realm.as_bytes()]).into_bytes(),
        false => login.user().to_vec(),
    };
    let parameters = [
        Some(quoted("username", user)),
        Some(quoted("realm", realm)),
        Some(quoted("nonce", nonce)),
        Some(quoted("uri", target)),
        protection.map(|_| quoted("cnonce", client_nonce)),
        protection.map(|qop| format!("nc={COUNT}, qop={qop}").into()),
        Some(quoted("response", response)),
        challenge.get("opaque").map(|it| quoted("opaque", it)),
        challenge
            .get("algorithm")
            .map(|it| format!("algorithm={it}").into()),
        hides_user.then(|| b"userhash=true".into()),
    ];
    let parameters = Vec::from_iter(parameters.into_iter().flatten()).join(&b", "[..]);
    HeaderValue::from_bytes(&[b"Digest ", &parameters[..]].concat()).ok()
}

pub(crate) fn client_nonce() -> Option<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).ok().map(|()| hex(&bytes))
}

fn joined_hash<D: Digest>(parts: &[&[u8]]) -> String {
    hex(&D::digest(parts.join(&b':')))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn quoted(name: &str, value: impl AsRef<[u8]>) -> Vec<u8> {
    let mut parameter = format!("{name}=\"").into_bytes();
    for &byte in value.as_ref() {
        parameter.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
        parameter.push(byte);
    }
    parameter.push(b'"');
    parameter
}
