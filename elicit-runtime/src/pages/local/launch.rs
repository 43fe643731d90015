//! Starts the person's browser, with none of our standard streams.

use std::env::var_os;
use std::path::Path;

const NO_BROWSER: &str = "This call needs the person's answer on a page, and the server has no browser to open it in, so the call was stopped at that question. \
    They can set `BROWSER` to their browser's program in this server's environment, which is in their MCP client's settings. On Linux it also needs `DISPLAY` or `WAYLAND_DISPLAY` there.";

/// The error is for the model.
pub(super) async fn launch(url: String) -> Result<(), String> {
    let is_blank = var_os("BROWSER").is_some_and(|browser| browser.is_empty());
    let open = if is_blank { opener::open } else { opener::open_browser };
    let launched = tokio::task::spawn_blocking(move || has_a_screen() && open(url).is_ok());
    launched.await.unwrap_or(false).then_some(()).ok_or_else(|| NO_BROWSER.to_owned())
}

/// On a Unix with no display the system's opener starts all the same, and nobody would ever see the page.
fn has_a_screen() -> bool {
    let is_set = |name| var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_set)
        || Path::new("/proc/sys/fs/binfmt_misc/WSLInterop").exists()
}
