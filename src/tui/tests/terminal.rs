//! No input makes the program panic, so this test runs itself in a pseudo-terminal, and does.

use std::io::Read;
use std::sync::mpsc;
use std::{env, thread};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::tui::terminal::Guard;

const INSIDE: &str = "SUBGRAM_TEST_PANICS";

#[test]
fn a_panic_of_a_worker_restores_the_terminal_and_ends_the_program() {
    if env::var_os(INSIDE).is_some() {
        let (sender, _messages) = mpsc::channel();
        let _guard = Guard::take(&sender).unwrap();
        let _ = thread::spawn(|| panic!("on purpose")).join();
        return;
    }
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let modes = || pty.master.get_termios().unwrap().local_flags;
    let before = modes();
    let mut command = CommandBuilder::new(env::current_exe().unwrap());
    command.args(["a_panic_of_a_worker", "--nocapture"]);
    command.env(INSIDE, "1");
    command.env("RUST_BACKTRACE", "0");
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let mut output = Vec::new();
    let _ = pty
        .master
        .try_clone_reader()
        .unwrap()
        .read_to_end(&mut output);
    assert_eq!(child.wait().unwrap().exit_code(), 2);
    assert_eq!(modes(), before);

    assert!(
        String::from_utf8_lossy(&output).contains("\x1b[?1049h"),
        "it was never taken"
    );
    let mut parser = vt100::Parser::new(24, 80, 0);
    parser.process(&output);
    let screen = parser.screen();
    assert!(screen.contents().contains("on purpose"));
    assert!(!screen.alternate_screen() && !screen.bracketed_paste());
    assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}
