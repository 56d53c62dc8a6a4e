//! Printing the page to PDF with a browser that is installed already.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};
use wait_timeout::ChildExt;

const BROWSERS: [&str; 12] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-pdf-header-footer";
const PATIENCE: Duration = Duration::from_secs(120);

fn browser() -> Result<PathBuf> {
    if let Some(name) = env::var_os("OITIN_BROWSER").filter(|name| !name.is_empty()) {
        return which::which(&name).with_context(|| format!("cannot run OITIN_BROWSER, {}", name.display()));
    }
    BROWSERS.iter().find_map(|name| which::which(name).ok()).context(
        "a PDF needs Chrome, Chromium or Edge; install one, name it in OITIN_BROWSER, or write trip.html and print that from any browser",
    )
}

pub fn print(html: &str) -> Result<Vec<u8>> {
    let browser = browser()?;
    // A snap has a temporary folder of its own. Of ours it sees only the home folder, without its hidden files.
    for parent in std::iter::once(env::temp_dir()).chain(env::home_dir().filter(|home| home.is_dir())) {
        let folder = tempfile::Builder::new().prefix("oitin-").tempdir_in(parent)?;
        if let Some(pdf) = print_in(folder.path(), &browser, html)? {
            return Ok(pdf);
        }
    }
    bail!(
        "{} made no PDF; write trip.html and print that, or name another browser in OITIN_BROWSER",
        browser.display()
    )
}

fn print_in(folder: &Path, browser: &Path, html: &str) -> Result<Option<Vec<u8>>> {
    let [page, pdf, profile] = ["trip.html", "trip.pdf", "profile"].map(|name| folder.join(name));
    fs::write(&page, html)?;
    let mut command = Command::new(browser);
    command.args(FLAGS.split(' '));
    // Chromium will not start as root with its sandbox. The page is ours, and has no script.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(&page)?) == 0 {
        command.arg("--no-sandbox");
    }
    let address =
        url::Url::from_file_path(&page).map_err(|()| anyhow!("{} has no address", page.display()))?;
    command.args([
        format!("--user-data-dir={}", profile.display()),
        format!("--print-to-pdf={}", pdf.display()),
        address.into(),
    ]);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot run {}", browser.display()))?;
    if child.wait_timeout(PATIENCE)?.is_none() {
        child.kill()?;
        bail!("{} did not finish the PDF in two minutes", browser.display());
    }
    Ok(fs::read(&pdf).ok())
}
