mod driver;
mod handler;
mod machine;

use anyget_core::{Result, Session, SessionEvent};

/// The rest of a session's output, and how it ended.
async fn read_all(session: &mut Session) -> (Vec<u8>, Result<()>) {
    let mut output = Vec::new();
    loop {
        match session.next_event().await {
            Ok(Some(SessionEvent::Data(data))) => output.extend(data),
            Ok(Some(_)) => {}
            end => return (output, end.map(drop)),
        }
    }
}
