//! `--control`: reading and changing the mocks over HTTP.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget::url::percent;
use anyget::{Error, ErrorKind, Result};
use anyget_testkit::{FolderMocks, HttpMock, Received, Reply, Rule, Setup};
use serde_json::{Map, Value, json};

use super::faults::FaultArgs;
use super::servers::Servers;
use super::transcript;

/// About how many bytes of requests are kept between resets.
const MAX_LOG_MIB: usize = 32;
const REQUEST_OVERHEAD: usize = 200;

const MAX_JSON_SIZE: u64 = 1 << 20;

const ROUTES: &str =
    "GET /requests, GET /requests/N/body, POST /faults, GET and PUT /files/PATH, and POST /reset";

/// A reply, or a status and what was wrong.
type Outcome = Result<Reply, (u16, String)>;

#[derive(Default)]
pub(super) struct RequestLog(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    requests: Vec<(String, Received)>,
    size: usize,
}

impl RequestLog {
    pub(super) fn add(&self, scheme: &str, received: &Received) {
        let mut kept = self.kept();
        let size = REQUEST_OVERHEAD + received.text().len() + received.bytes().len();
        kept.size = kept.size.saturating_add(size);
        if kept.size <= MAX_LOG_MIB << 20 {
            kept.requests.push((scheme.to_owned(), received.clone()));
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn all(&self) -> Outcome {
        let kept = self.kept();
        if kept.size > MAX_LOG_MIB << 20 {
            let advice = "POST /reset more often, or use --transcript";
            return Err((
                507,
                format!("more than {MAX_LOG_MIB} MiB of requests came: {advice}"),
            ));
        }
        let objects = kept
            .requests
            .iter()
            .map(|it| transcript::object(&it.0, &it.1));
        Ok(json_reply(200, &objects.collect()))
    }

    fn body(&self, position: &str) -> Outcome {
        let kept = self.kept();
        let found = position
            .parse()
            .ok()
            .and_then(|it: usize| kept.requests.get(it));
        let absent = || {
            format!(
                "there is no request {position}: they count from 0, and {} came",
                kept.requests.len()
            )
        };
        Ok(bytes_reply(found.ok_or_else(|| (404, absent()))?.1.body()))
    }
}

pub(super) fn start(servers: &Arc<Servers>, log: Arc<RequestLog>) -> Result<HttpMock> {
    let mock = HttpMock::start_with(Setup::new()).map_err(|error| {
        Error::from_io(ErrorKind::Connect, "can't serve the control URL", error)
    })?;
    let (servers, port) = (Arc::clone(servers), mock.port());
    let answer = move |request: &Received| {
        let outcome = check_caller(request, port).and_then(|()| route(request, &servers, &log));
        outcome.unwrap_or_else(|(status, error)| json_reply(status, &json!({"error": error})))
    };
    mock.watch(|_| {}).rule(Rule::prefix("").reply_with(answer));
    Ok(mock)
}

/// A web page in the tester's browser can reach loopback too, and must not steer the mocks.
fn check_caller(request: &Received, port: u16) -> Result<(), (u16, String)> {
    let is_ours = |host: &str| {
        let name = host.strip_suffix(&format!(":{port}")).unwrap_or(host);
        name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
    };
    if request.header("origin").is_some() {
        Err((403, "a request with an Origin header is refused".into()))
    } else if !request.header("host").is_none_or(is_ours) {
        Err((403, format!("the Host header must be 127.0.0.1:{port}")))
    } else {
        Ok(())
    }
}

fn route(request: &Received, servers: &Servers, log: &RequestLog) -> Outcome {
    let mut words = request.line().split(' ');
    let (method, target) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    let path = target.split('?').next().unwrap_or_default();
    let position = path
        .strip_prefix("/requests/")
        .and_then(|it| it.strip_suffix("/body"));
    let file = path.strip_prefix("/files/");
    let no_route = |status| {
        Err((
            status,
            format!("there is no {method} {path}: the routes are {ROUTES}"),
        ))
    };
    match (method, path, position, file) {
        ("GET", "/requests", ..) => log.all(),
        ("GET", _, Some(position), _) => log.body(position),
        ("POST", "/faults", ..) => add_faults(request, servers),
        ("POST", "/reset", ..) => {
            *log.kept() = Kept::default();
            let reset = servers.reset().map(|()| Reply::new(204));
            reset.map_err(|error| (500, format!("can't listen again: {error}")))
        }
        ("GET", .., Some(file)) => {
            let content = folder(servers)?.read_file(percent::decode(file));
            (content.map(bytes_reply)).ok_or((404, format!("there is no file /{file}")))
        }
        ("PUT", .., Some(file)) => write_file(folder(servers)?, file, request),
        (_, "/requests" | "/faults" | "/reset", ..) | (.., Some(_), _) | (.., Some(_)) => {
            no_route(405)
        }
        _ => no_route(404),
    }
}

fn folder(servers: &Servers) -> Result<&FolderMocks, (u16, String)> {
    (servers.folder()).ok_or((404, "a recording has no files to read or set".into()))
}

fn write_file(mocks: &FolderMocks, path: &str, request: &Received) -> Outcome {
    let written = match path.ends_with('/') {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => mocks.write_file(percent::decode(path), request.body()),
    };
    written.map(|()| Reply::new(204)).map_err(|error| {
        let status = match error.kind() {
            io::ErrorKind::QuotaExceeded => 413,
            io::ErrorKind::InvalidFilename => 400,
            _ => 409,
        };
        (status, format!("can't set the file /{path}: {error}"))
    })
}

fn add_faults(request: &Received, servers: &Servers) -> Outcome {
    if request.body_size() > MAX_JSON_SIZE {
        return Err((413, "a fault's JSON may have 1 MiB".into()));
    }
    let mut keys: Map<String, Value> = serde_json::from_slice(&request.body())
        .map_err(|error| (400, format!("the body is no JSON object: {error}")))?;
    let served = Vec::from_iter(servers.urls().into_iter().map(|it| it.0));
    let schemes = match keys.shift_remove("scheme") {
        None => served,
        Some(Value::String(scheme)) if served.contains(&scheme) => vec![scheme],
        Some(other) => {
            return Err((
                400,
                format!(
                    "\"scheme\" is {other}, and the schemes are {}",
                    served.join(", ")
                ),
            ));
        }
    };
    for fault in FaultArgs::from_json(&keys).map_err(|error| (400, error))? {
        for scheme in &schemes {
            servers.fault(scheme, fault.clone());
        }
    }
    Ok(Reply::new(204))
}

fn json_reply(status: u16, value: &Value) -> Reply {
    let reply = Reply::new(status).header("Content-Type", "application/json");
    reply.body(format!("{value}\n"))
}

fn bytes_reply(content: Vec<u8>) -> Reply {
    let reply = Reply::new(200).header("Content-Type", "application/octet-stream");
    reply.body(content)
}
