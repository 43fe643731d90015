//! Starts the person's browser, with none of our standard streams, and so that it outlives this process.

use std::env::{split_paths, var_os};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// A program that has not failed by then is taken to be showing the page.
const FAILS_WITHIN: Duration = Duration::from_secs(1);

const STOPPED: &str = "This call needs the person's answer on a page, and the server could open no browser, so the call was stopped at that question.";
const ADVICE: &str = "They can set `BROWSER` to their browser's command in this server's environment, which is in their MCP client's settings. \
    On Linux, a browser also needs their `DISPLAY` and `XAUTHORITY` there, or their `WAYLAND_DISPLAY` and `XDG_RUNTIME_DIR`.";

/// Tries the commands in `BROWSER`, or else the system's. The error is for the model, and never holds the address.
pub(super) async fn launch(url: String) -> Result<(), String> {
    let listed = var_os("BROWSER").unwrap_or_default();
    let mut commands: Vec<_> =
        split_paths(&listed).filter_map(|entry| browser_command(&entry, &url)).collect();
    if commands.is_empty() && has_a_screen() {
        commands = open::commands(&url);
    }
    let mut failures = Vec::new();
    for command in commands {
        let program = PathBuf::from(command.get_program());
        let (sender, ended) = tokio::sync::oneshot::channel();
        // A browser may run for days, and the runtime would wait for a blocking task when the server exits.
        std::thread::spawn(move || sender.send(run_detached(command)));
        match tokio::time::timeout(FAILS_WITHIN, ended).await {
            Ok(Ok(Err(error))) => failures.push(format!("`{}` failed: {error}.", program.display())),
            _ => return Ok(()),
        }
    }
    let cause =
        if failures.is_empty() { "The server has no display.".to_owned() } else { failures.join(" ") };
    Err(format!("{STOPPED} {cause} {ADVICE}"))
}

/// An entry of `BROWSER` is a program's path, or a command line in which `%s` may stand for the address.
fn browser_command(entry: &Path, url: &str) -> Option<Command> {
    let line = entry.to_string_lossy().into_owned();
    let words = shlex::split(&line).filter(|_| !entry.is_file()).unwrap_or_else(|| vec![line]);
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|argument| argument.replace("%s", url)));
    command.args((!arguments.iter().any(|argument| argument.contains("%s"))).then_some(url));
    Some(command)
}

/// With no display, the system's opener would start a text browser that nobody sees.
fn has_a_screen() -> bool {
    let is_set = |name| var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || is_set("DISPLAY")
        || is_set("WAYLAND_DISPLAY")
        || is_wsl::is_wsl()
}

/// Runs a command to its end. A client that quits may kill its server's process group, or all of its descendants. So
/// the command runs in a group of its own, in the background of a shell that exits at once.
#[cfg(unix)]
#[expect(clippy::needless_pass_by_value, reason = "as on other systems")]
fn run_detached(command: Command) -> io::Result<()> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", r#"("$@" >/dev/null; echo $?) &"#, "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = shell.process_group(0).stdin(Stdio::null()).stderr(Stdio::null()).output()?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        "0" => Ok(()),
        "127" => Err(io::Error::other("there is no such program")),
        status => Err(io::Error::other(format!("exit status {status}"))),
    }
}

#[cfg(not(unix))]
fn run_detached(mut command: Command) -> io::Result<()> {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
}
