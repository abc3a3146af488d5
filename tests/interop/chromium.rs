//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    folder: tempfile::TempDir,
}

impl Chromium {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // It takes commands on descriptor 3, and answers on 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                "exec timeout 600 chromium \"$@\" 3<&0 4>&1 1>&2",
                "sh",
            ])
            .args([
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
            ])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
            ])
            .args([
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ])
            .args(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            )
            .arg(format!(
                "--user-data-dir={}/profile",
                folder.path().display()
            ))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: None,
            calls: 0,
            folder,
        };
        browser.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": browser.folder.path()}),
        );
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": tab["targetId"], "flatten": true}),
        );
        browser.session = Some(attached["sessionId"].clone());
        browser.set_screen(640, 480, false);
        browser
    }

    pub(crate) fn set_screen(&mut self, width: u32, height: u32, mobile: bool) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    #[track_caller]
    pub(crate) fn open(&mut self, url: &str) -> &mut Self {
        self.leave_by(&format!("location.href = {}", json!(url)))
    }

    /// Puts text in the field of this name, and sends its form.
    #[track_caller]
    pub(crate) fn submit(&mut self, name: &str, text: &str) -> &mut Self {
        let field = format!("document.getElementsByName('{name}')[0]");
        self.leave_by(&format!(
            "{field}.value = {}; {field}.form.requestSubmit()",
            json!(text)
        ))
    }

    #[track_caller]
    pub(crate) fn follow(&mut self, label: &str) -> &mut Self {
        self.leave_by(&click(label))
    }

    /// Clicks a link, and gives the content of the file that must then be saved under `name`.
    #[track_caller]
    pub(crate) fn download(&mut self, label: &str, name: &str) -> Vec<u8> {
        self.evaluate(&click(label));
        let (path, start) = (self.folder.path().join(name), Instant::now());
        loop {
            match std::fs::read(&path) {
                Ok(content) if !content.is_empty() => return content,
                _ => assert!(start.elapsed() < PATIENCE, "{name} was not saved"),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn field(&mut self, name: &str) -> Value {
        self.evaluate(&format!("document.getElementsByName('{name}')[0].value"))
    }

    #[track_caller]
    pub(crate) fn shows(&mut self, text: &str) -> &mut Self {
        self.until(&format!(
            "document.body.innerText.includes({})",
            json!(text)
        ))
    }

    /// Waits until the page has scrolled, and the window's first line has this text.
    #[track_caller]
    pub(crate) fn is_scrolled_to(&mut self, text: &str) -> &mut Self {
        self.until(&format!(
            "scrollY > 100 && (() => {{
                const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
                for (let node; node = walker.nextNode();) {{
                    const at = node.data.indexOf({}), range = new Range();
                    if (at < 0) continue;
                    range.setStart(node, at);
                    range.setEnd(node, at + 1);
                    return Math.abs(range.getBoundingClientRect().top) < 8;
                }}
            }})()",
            json!(text)
        ))
    }

    pub(crate) fn evaluate(&mut self, script: &str) -> Value {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true, "userGesture": true}),
        );
        reply["result"]["value"].take()
    }

    #[track_caller]
    fn leave_by(&mut self, script: &str) -> &mut Self {
        self.evaluate(&format!("window.isOld = true; {script}"));
        self.until("!window.isOld && document.readyState == 'complete'")
    }

    #[track_caller]
    fn until(&mut self, condition: &str) -> &mut Self {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            if start.elapsed() > PATIENCE {
                let page = self
                    .evaluate("[location.href, scrollY, document.body.innerText.slice(0, 2000)]");
                panic!("never true: {condition}\n{page}");
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        self
    }

    /// The result, or null if the call failed, as one does while a page is being left.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{message}\0").as_bytes())
            .unwrap();
        loop {
            let mut reply = Vec::new();
            self.replies.read_until(0, &mut reply).unwrap();
            assert_eq!(reply.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&reply).unwrap();
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // This closes the pipe, and Chromium then ends with all its processes.
        let _ = self.process.wait();
    }
}

fn click(label: &str) -> String {
    format!(
        "[...document.links].find(link => link.innerText == {}).click()",
        json!(label)
    )
}
