//! The protocol itself, over bytes.

use anyget_core::SessionSide::{Client, Server};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::machine::{Event, Identity, Machine};
use crate::wire::{MAX_SUBNEGOTIATION, TooLong};

fn machine() -> Machine {
    Machine::new(Identity {
        user: Some(b"ann".to_vec()),
        terminal_type: "VT100".into(),
    })
}

/// What the machine answers to `input`.
fn answer(machine: &mut Machine, input: &[u8]) -> Vec<u8> {
    machine.receive(input).unwrap();
    std::mem::take(&mut machine.outgoing)
}

/// The output and the changes of echo.
fn heard(input: &[u8]) -> Vec<Event> {
    let mut machine = machine();
    machine.receive(input).unwrap();
    (machine.events).retain(|event| !matches!(event, Event::Negotiated(_)));
    machine.events.into()
}

fn data(bytes: &[u8]) -> Event {
    Event::Data(bytes.to_vec())
}

#[test]
fn nothing_is_sent_unasked() {
    let mut machine = machine();
    machine.resize(100, 40);
    assert_eq!(answer(&mut machine, b"220 mail.example ready\r\n"), b"");
}

#[test]
fn only_a_change_of_state_is_answered() {
    let mut machine = machine();
    assert_eq!(answer(&mut machine, b"\xff\xfe\x03\xff\xfc\x03"), b"");
    assert_eq!(
        answer(&mut machine, b"\xff\xfd\x03\xff\xfb\x03"),
        b"\xff\xfb\x03\xff\xfd\x03"
    );
    assert_eq!(answer(&mut machine, b"\xff\xfd\x03\xff\xfb\x03"), b"");
    assert_eq!(
        answer(&mut machine, b"\xff\xfe\x03\xff\xfc\x03"),
        b"\xff\xfc\x03\xff\xfe\x03"
    );
    assert_eq!(answer(&mut machine, b"\xff\xfe\x03\xff\xfc\x03"), b"");
}

#[test]
fn unknown_options_are_refused_and_so_is_echoing_for_the_server() {
    assert_eq!(
        answer(
            &mut machine(),
            b"\xff\xfd\x63\xff\xfb\x25\xff\xfd\x01\xff\xfb\x18"
        ),
        b"\xff\xfc\x63\xff\xfe\x25\xff\xfc\x01\xff\xfe\x18"
    );
}

#[test]
fn changes_of_echo_are_heard_in_their_place() {
    assert_eq!(
        heard(b"Password:\xff\xfb\x01\xff\xfb\x01*\xff\xfc\x01\xff\xfc\x01ok"),
        [
            data(b"Password:"),
            Event::Echo(true),
            data(b"*"),
            Event::Echo(false),
            data(b"ok")
        ]
    );
}

#[test]
fn framing_is_taken_off_the_data() {
    assert_eq!(
        heard(b"a\xff\xffb\r\0c\r\n\0\xff\xf1\xff\xf9d"),
        [data(b"a\xffb\rc\r\n\0d")]
    );
    assert_eq!(heard(b"\xff\xfb\x00a\r\0\xff\xff"), [data(b"a\r\0\xff")]);
}

#[test]
fn enter_is_cr_lf_however_it_is_typed() {
    let mut machine = machine();
    machine.send(b"a\rb\nc\r");
    machine.send(b"\n\n\xff");
    assert_eq!(machine.outgoing, b"a\r\nb\r\nc\r\n\r\n\xff\xff");
}

#[test]
fn binary_mode_sends_line_ends_as_they_are() {
    let mut machine = machine();
    assert_eq!(answer(&mut machine, b"\xff\xfd\x00"), b"\xff\xfb\x00");
    machine.send(b"a\rb\nc\r\n\xff");
    assert_eq!(machine.outgoing, b"a\rb\nc\r\n\xff\xff");
}

#[test]
fn a_request_for_binary_is_sent_once_and_its_answer_is_not_answered() {
    let mut machine = machine();
    for side in [Client, Server, Client, Server] {
        machine.request_binary(side, true);
    }
    machine.send(b"\n");
    assert_eq!(answer(&mut machine, b""), b"\xff\xfb\0\xff\xfd\0\r\n");
    assert_eq!(answer(&mut machine, b"\xff\xfd\0\xff\xfc\0a\r\0"), b"");
    assert_eq!(machine.events.pop_back(), Some(data(b"a\r")));
    machine.send(b"\n");
    assert_eq!(machine.outgoing, b"\n");
}

#[test]
fn a_change_of_mind_waits_for_the_answer_to_the_first_request() {
    let mut machine = machine();
    machine.request_binary(Server, true);
    machine.request_binary(Server, false);
    assert_eq!(answer(&mut machine, b""), b"\xff\xfd\0");
    assert_eq!(answer(&mut machine, b"\xff\xfb\0\r\0"), b"\xff\xfe\0");
    assert_eq!(machine.events.pop_back(), Some(data(b"\r\0")));
    machine.request_binary(Server, true);
    assert_eq!(answer(&mut machine, b"\xff\xfc\0\r\0"), b"\xff\xfd\0");
    assert_eq!(machine.events.pop_back(), Some(data(b"\r")));
    assert_eq!(answer(&mut machine, b"\xff\xfb\0"), b"");
}

#[test]
fn the_window_is_sent_when_agreed_and_when_it_changes() {
    let mut machine = machine();
    assert_eq!(
        answer(&mut machine, b"\xff\xfd\x1f"),
        b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0"
    );
    machine.resize(255, 300);
    machine.resize(255, 300);
    assert_eq!(
        answer(&mut machine, b""),
        b"\xff\xfa\x1f\0\xff\xff\x01\x2c\xff\xf0"
    );
    answer(&mut machine, b"\xff\xfe\x1f");
    machine.resize(40, 25);
    assert_eq!(machine.outgoing, b"");
}

#[test]
fn questions_are_answered_only_once_their_option_is_agreed() {
    let questions = b"\xff\xfa\x18\x01\xff\xf0\xff\xfa\x27\x01\xff\xf0";
    let mut machine = machine();
    assert_eq!(answer(&mut machine, questions), b"");
    answer(&mut machine, b"\xff\xfd\x18\xff\xfd\x27");
    assert_eq!(
        answer(&mut machine, questions),
        b"\xff\xfa\x18\0VT100\xff\xf0\xff\xfa\x27\0\0USER\x01ann\xff\xf0"
    );
}

#[test]
fn another_command_ends_an_unclosed_subnegotiation() {
    assert_eq!(
        heard(b"\xff\xfa\x18\x01\xff\xfb\x01hi"),
        [Event::Echo(true), data(b"hi")]
    );
    assert_eq!(heard(b"\xff\xfa\xff\xf0hi"), [data(b"hi")]);
}

#[test]
fn a_subnegotiation_has_a_limit() {
    let mut machine = machine();
    machine.receive(b"\xff\xfa\x18").unwrap();
    assert_eq!(machine.receive(&vec![b'x'; MAX_SUBNEGOTIATION]), Ok(()));
    assert_eq!(machine.receive(b"x"), Err(TooLong));
}

/// Bytes among which commands are common.
fn telnet_bytes() -> impl Strategy<Value = Vec<u8>> {
    let meaningful =
        prop::sample::select(&b"\0\x01\x02\x03\x18\x1f\x27\r\n\xf0\xfa\xfb\xfc\xfd\xfe"[..]);
    prop::collection::vec(
        prop_oneof![2 => Just(255), 4 => meaningful, 1 => any::<u8>()],
        0..200,
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(854), failure_persistence: None, ..Config::default() })]

    #[test]
    fn where_the_input_is_split_changes_nothing(input in telnet_bytes(), piece in 1..8usize) {
        let (mut whole, mut split) = (machine(), machine());
        whole.receive(&input).unwrap();
        input.chunks(piece).for_each(|piece| split.receive(piece).unwrap());
        prop_assert_eq!(whole.outgoing, split.outgoing);
        prop_assert_eq!(whole.events, split.events);
    }

    #[test]
    fn a_server_that_acknowledges_everything_starts_no_loop(
        requests in prop::collection::vec((251..=254u8, 0..45u8), 1..50),
    ) {
        let mut machine = machine();
        for (verb, option) in requests {
            if let [_, ours, ..] = answer(&mut machine, &[255, verb, option])[..] {
                // WILL and DO acknowledge each other, as do WONT and DONT.
                let theirs = if ours < 253 { ours + 2 } else { ours - 2 };
                prop_assert_eq!(answer(&mut machine, &[255, theirs, option]), b"");
            }
        }
    }

    #[test]
    fn any_bytes_survive_binary_mode(typed in telnet_bytes()) {
        let mut sender = machine();
        sender.receive(b"\xff\xfd\x00").unwrap();
        sender.send(&[b">", &typed[..]].concat());
        prop_assert_eq!(heard(&sender.outgoing), [data(&[b">", &typed[..]].concat())]);
    }
}
