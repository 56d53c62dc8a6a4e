//! Times whole processes side by side, and prints the tables of docs/performance.md: `cargo bench`.
//!
//! Needs Linux with Node, npm, pip, micromamba, osmium, taskset and GNU time. The baselines are installed into target/baselines.

mod arranging;
mod chat;
mod emails;
mod filling;
mod inputs;
mod keystroke;
mod maps;
mod measure;
mod rows;
mod streets;
mod timetables;

use std::path::Path;

use anyhow::{Result, ensure};
use inputs::Inputs;
use measure::{Call, Measured, side_by_side};

const OITIN: &str = env!("CARGO_BIN_EXE_oitin");
const KDLJS: &str = "if (require('kdljs').parse(require('fs').readFileSync(process.argv[1], 'utf8')).errors.length) process.exit(2)";
const JS_TIKTOKEN: &str = "const { Tiktoken } = require('js-tiktoken/lite'), tokenizer = new Tiktoken(require('js-tiktoken/ranks/cl100k_base'));
    for (const path of process.argv.slice(1)) console.log(tokenizer.encode(require('fs').readFileSync(path, 'utf8')).length)";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    // The bare parse is a process of its own, like the others: this program, called again.
    if let [_, flag, path] = &arguments[..]
        && flag == "--kdl-parse"
    {
        ensure!(
            kdl::KdlDocument::parse_v2(&std::fs::read_to_string(path)?)
                .is_ok_and(|document| std::mem::ManuallyDrop::new(document).nodes().len() == 1)
        );
        return Ok(());
    }
    if let [_, flag, feed] = &arguments[..]
        && flag == "--every-hour"
    {
        return timetables::every_hour(feed);
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/baselines");
    std::fs::create_dir_all(&folder)?;
    std::env::set_current_dir(&folder)?;
    // `cargo bench -- locate` prints one table.
    let wanted = arguments.iter().skip(1).find(|argument| !argument.starts_with("--"));
    let is_wanted = |table: &str| wanted.is_none_or(|wanted| wanted == table);
    let inputs = Inputs::write()?;
    if is_wanted("baselines") {
        install_baselines(&folder)?;
        against_baselines(&inputs)?;
    }
    if is_wanted("scaling") {
        scaling(&inputs)?;
    }
    if is_wanted("merge") {
        merging()?;
    }
    if is_wanted("arrange") {
        arranging::measure()?;
    }
    if is_wanted("fill") {
        filling::measure()?;
    }
    if is_wanted("chat") {
        chat::measure()?;
    }
    if is_wanted("editor") {
        editing(inputs.with_hours[0])?;
    }
    if is_wanted("locate") {
        maps::measure(&maps::MAPS)?;
    }
    if wanted.is_some_and(|wanted| wanted == "large") {
        maps::measure(&maps::LARGE)?;
    }
    if is_wanted("timetables") {
        timetables::measure()?;
    }
    if is_wanted("streets") {
        streets::measure()?;
    }
    Ok(())
}

fn merging() -> Result<()> {
    let emails = emails::write(500)?;
    let call = |count: usize| {
        let paths = emails[..count].iter().map(String::as_str);
        Call::new(&[OITIN, "merge", "--diff", emails::TRIP].into_iter().chain(paths).collect::<Vec<_>>(), 0)
    };
    let measured = side_by_side(&[call(50), call(500)])?;
    println!("\n| 50 emails | 500 emails | Ratio |\n|---|---|---|");
    println!("| {} | {} | {:.1}× |", measured[0], measured[1], measured[1].seconds / measured[0].seconds);

    println!("\n| Sheet | 100 rows | 1,000 rows | Ratio |\n|---|---|---|---|");
    let [small, large] = [rows::write(OITIN, 100)?, rows::write(OITIN, 1000)?];
    for (name, (small, large)) in rows::CASES.iter().zip(small.iter().zip(&large)) {
        let call = |[trip, sheet]: &[String; 2]| Call::new(&[OITIN, "merge", "--diff", trip, sheet], 0);
        let measured = side_by_side(&[call(small), call(large)])?;
        let ratio = measured[1].seconds / measured[0].seconds;
        println!("| {name} | {} | {} | {ratio:.1}× |", measured[0], measured[1]);
    }
    Ok(())
}

fn editing(path: &str) -> Result<()> {
    let times = keystroke::measure(OITIN, path)?;
    let process = &side_by_side(&[Call::new(&[OITIN, "validate", path], 0)])?[0];
    println!("\n| Keystrokes | Median | Slowest | `validate`, as a process |\n|---|---|---|---|");
    let count = times.len();
    println!("| {count} | {:.1} ms | {:.1} ms | {process} |", times[count / 2], times[count - 1]);
    Ok(())
}

fn install_baselines(folder: &Path) -> Result<()> {
    let root = folder.to_string_lossy();
    let installs = [
        ("node_modules/js-tiktoken", ["npm", "install", "--prefix", &root, "kdljs@0.3", "js-tiktoken@1"]),
        ("bin/kdlfmt", ["cargo", "install", "--root", &root, "--locked", "kdlfmt"]),
    ];
    for (_, call) in installs.iter().filter(|(installed, _)| !folder.join(installed).exists()) {
        ensure!(
            std::process::Command::new(call[0]).args(&call[1..]).status()?.success(),
            "{} could not install a baseline",
            call[0]
        );
    }
    Ok(())
}

fn against_baselines(inputs: &Inputs) -> Result<()> {
    let this = std::env::current_exe()?.to_string_lossy().into_owned();
    println!("| Work | oitin | Peer | Its time and memory | Its time over oitin's |\n|---|---|---|---|---|");
    let compare = |work: &str, ours: Call, baselines: Vec<(&str, Call)>| {
        let (names, calls): (Vec<_>, Vec<_>) = baselines.into_iter().unzip();
        let measured = side_by_side(&[vec![ours], calls].concat())?;
        for (name, theirs) in names.iter().zip(&measured[1..]) {
            println!(
                "| {work} | {} | {name} | {theirs} | {:.2}× |",
                measured[0],
                theirs.seconds / measured[0].seconds
            );
        }
        anyhow::Ok(())
    };
    for (index, (size, path)) in [("11 KB", inputs.small), ("1 MB", inputs.clean[0])].into_iter().enumerate()
    {
        let parsers = vec![
            ("kdljs", Call::new(&["node", "-e", KDLJS, path], 0)),
            ("kdl crate", Call::new(&[&this, "--kdl-parse", path], 0)),
        ];
        let validate = Call::new(&[OITIN, "validate", "--strict", inputs.with_hours[index]], 0);
        compare(&format!("`validate`, {size}"), validate, parsers)?;
        // kdlfmt has a layout of its own, so it finds that the file would change.
        let kdlfmt = Call::new(&["bin/kdlfmt", "check", "--kdl-version", "v2", path], 1);
        compare(
            &format!("`fmt --check`, {size}"),
            Call::new(&[OITIN, "fmt", "--check", path], 0),
            vec![("kdlfmt", kdlfmt)],
        )?;
    }
    let js_tiktoken = Call::new(&[&["node", "-e", JS_TIKTOKEN][..], &inputs.forms].concat(), 0);
    compare(
        "`tokens`, 11 KB",
        Call::new(&[OITIN, "tokens", inputs.small], 0),
        vec![("js-tiktoken", js_tiktoken)],
    )?;
    let on_cores = |cores: &str| Call::new(&["taskset", "-c", cores, OITIN, "validate", inputs.folder], 0);
    compare("`validate`, 1,000 files, two cores", on_cores("0,1"), vec![("one core", on_cores("0"))])?;
    compare(
        "Starting, with `--version`",
        Call::new(&[OITIN, "--version"], 0),
        vec![("kdlfmt", Call::new(&["bin/kdlfmt", "--version"], 0))],
    )
}

fn scaling(inputs: &Inputs) -> Result<()> {
    println!(
        "\n| Command | Clean, 1 MB | 10 MB | Ratio | A finding on every line, 1 MB | 10 MB | Ratio |\n|---|---|---|---|---|---|---|"
    );
    // Each with its exit status on the faulty file, whose slips all have fixes.
    let checks = [
        ("validate", 1),
        ("validate --format json", 1),
        ("validate --fix --diff", 1),
        ("fmt --check", 1),
        ("show", 0),
    ];
    let conversions = ["kdl", "json", "ics", "html"].map(|target| (format!("convert --to {target}"), 0));
    for (command, status) in
        checks.into_iter().map(|(command, status)| (command.to_owned(), status)).chain(conversions)
    {
        let cells = |paths: [&str; 2], status: i32| {
            let call = |path| {
                Call::new(
                    &[OITIN].into_iter().chain(command.split(' ')).chain([path]).collect::<Vec<_>>(),
                    status,
                )
            };
            let measured: Vec<Measured> = side_by_side(&paths.map(call))?;
            anyhow::Ok(format!(
                "{} | {} | {:.1}×",
                measured[0],
                measured[1],
                measured[1].seconds / measured[0].seconds
            ))
        };
        println!("| `{command}` | {} | {} |", cells(inputs.clean, 0)?, cells(inputs.faulty, status)?);
    }
    Ok(())
}
