//! The manual is run: every rule's examples, every console block in the docs, and the generated files in spec/.
//!
//! `UPDATE_SPEC=1 cargo test` rewrites the generated files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use oitin_engine::{Group, Rule};

use crate::without_gaps;
use crate::{Folder, NAME, in_repository, run_in};

#[path = "../library/invariants.rs"]
#[allow(dead_code)]
mod invariants;

/// A page's bad and good example.
fn examples(rule: &Rule) -> [String; 2] {
    let page = rule.page();
    let blocks: Vec<String> =
        page.split("```kdl\n").skip(1).map(|block| completed(block.split("```").next().unwrap())).collect();
    blocks.try_into().unwrap()
}

/// Puts an example in an itinerary, with a stop or a day if it shows none.
fn completed(example: &str) -> String {
    if example.contains("itinerary") {
        return example.to_owned();
    }
    let nodes = example.lines().filter(|line| !line.starts_with("day ")).flat_map(|line| line.split("; "));
    let defined: Vec<(&str, &str)> = nodes
        .filter_map(|node| node.split_once(' '))
        .map(|(kind, rest)| (kind, rest.split(' ').next().unwrap().trim_matches('"')))
        .collect();
    let of_kind = |wanted: &'static str| defined.iter().filter(move |(kind, _)| *kind == wanted);
    let listed = if of_kind("route").count() > 0 { "route" } else { "stop" };
    let items: String =
        of_kind(listed).map(|(kind, id)| format!("item type=\"{kind}\" ref=\"{id}\"; ")).collect();
    let stop =
        if of_kind("stop").count() == 0 { "stop \"any\" { name \"Any\"; goal \"Any\"; }\n" } else { "" };
    let day = if example.lines().any(|line| line.starts_with("day ")) {
        String::new()
    } else {
        format!("day date=\"2027-04-16\" {{ {items}}}\n")
    };
    format!("itinerary \"Example\" {{ tz \"Europe/Lisbon\"; cur \"EUR\"\n{example}{stop}{day}}}\n")
}

/// The report of one rule, and of any other `format` rule, on an example.
fn report(rule: &Rule, text: &str) -> String {
    let folder = Folder::with(&[(NAME, text), ("oitin.toml", "[policy]\nmax_stops = 0")]);
    let earlier =
        r#"itinerary P { stop serralves Serralves See hours="Sa-Th 10:00-18:00"; day "2027-04-16"; }"#;
    std::fs::write(folder.path("earlier.txt"), earlier).unwrap();
    if rule.name() == "two-trips-under-way" {
        let other = r#"itinerary Other status=in-progress { stop a A Go; day "2027-01-05" { stop a; }; }"#;
        std::fs::write(folder.path("z.oitinerary.kdl"), other).unwrap();
    }
    let others: Vec<&str> = oitin_engine::rules()
        .filter(|other| *other != rule && other.group() != Group::Format)
        .filter(|other| (rule.name(), other.name()) != ("weakened", "closed"))
        .map(Rule::name)
        .collect();
    let own_flags = match rule.name() {
        "not-portable" => " --portable",
        "weakened" => " --since earlier.txt",
        _ => "",
    };
    let flags = format!("--today=2027-01-05 --allow {}{own_flags}", others.join(","));
    let out = folder.run(&format!("validate {flags}")).out;
    without_gaps(&out).replace("2 files", "1 file")
}

#[test]
fn each_rule_finds_its_bad_example_and_passes_its_good_one() {
    for rule in oitin_engine::rules() {
        let [bad, good] = examples(rule);
        assert_eq!(report(rule, &good), "Checked 1 file: 0 errors, 0 warnings.\n", "{rule:?}");
        let found = report(rule, &bad);
        assert!(
            found.starts_with(&format!("{}[{}]", rule.severity().name(), rule.name())),
            "{rule:?}: {found}"
        );
        insta::with_settings!({snapshot_path => in_repository("fixtures/rules"), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(rule.name(), found);
        });
        for text in [bad, good] {
            invariants::fixing(&text);
            invariants::formatting(&text);
        }
    }
}

fn files_below(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = entries.flat_map(|path| {
        if path.is_dir() { files_below(path.to_str().unwrap(), extension) } else { vec![path] }
    });
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

#[test]
fn fixes_converge_and_add_no_error_on_every_fixture() {
    let paths = [files_below("fixtures", "kdl"), files_below("examples", "kdl")].concat();
    assert!(paths.len() >= 7);
    for text in paths.iter().map(|path| std::fs::read_to_string(path).unwrap()) {
        invariants::reading(&text);
        invariants::fixing(&text);
        invariants::formatting(&text);
    }
}

#[test]
fn the_examples_are_clean_and_laid_out() {
    let run = |arguments: &[&str]| run_in(&in_repository(""), arguments, "");
    assert_eq!(
        without_gaps(&run(&["validate", "--strict", "examples"]).out),
        "Checked 4 files: 0 errors, 0 warnings.\n"
    );
    assert_eq!(run(&["fmt", "--check", "examples"]).status, 0);
}

/// In a console block, `$ oitin …` is followed by what it prints. A line of `…` stands for any number of lines.
#[test]
fn every_console_block_in_the_docs_is_true() {
    let mut commands = 0;
    for path in
        [files_below("docs", "md"), files_below("spec", "md"), vec![in_repository("README.md")]].concat()
    {
        let page = std::fs::read_to_string(&path).unwrap();
        // The tutorial's steps write, and each builds on the last.
        let [reply, email] = ["reply.txt", "hotel.eml"]
            .map(|it| std::fs::read_to_string(in_repository("fixtures/tutorial").join(it)).unwrap());
        let copy = Folder::with(&[("paris.oitinerary.kdl", &reply), ("hotel.eml", &email)]);
        let folder = if path.ends_with("tutorial.md") { copy.path("") } else { in_repository("") };
        let blocks = page.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap());
        for (command, expected) in blocks
            .flat_map(|block| block.split("$ oitin ").skip(1))
            .map(|call| call.split_once('\n').unwrap())
        {
            let pieces = command.split('\'').enumerate();
            let words =
                pieces.flat_map(
                    |(index, it)| if index % 2 == 1 { vec![it] } else { it.split_whitespace().collect() },
                );
            let done = run_in(&folder, &words.collect::<Vec<_>>(), "");
            let printed = (done.err + &done.out).replace("\r\n", "\n");
            let parts: Vec<&str> = expected.split("…\n").collect();
            let rest = parts[1..]
                .iter()
                .fold(printed.strip_prefix(parts[0]), |rest, part| Some(rest?.split_once(part)?.1));
            assert!(
                rest.is_some_and(|rest| rest.is_empty() || expected.ends_with("…\n")),
                "{}: oitin {command} prints\n{printed}",
                path.display()
            );
            commands += 1;
        }
    }
    assert!(commands > 5);
}

fn rules_page() -> String {
    let mut page = "# Rules\n\n<!-- Generated from the rules' doc comments by `UPDATE_SPEC=1 cargo test`. -->\n\n\
        `oitin explain` lists the rules, and `oitin explain RULE` prints its page.\n\n\
        Arithmetic that cannot hold is an error; a guess never is. A value that\n\
        has an error counts as unknown to the other rules, so one mistake gives one finding.\n\n\
        The `quality` rules make checks of the format's own advice for generated itineraries. The thresholds, and the\n\
        `schedule`, `world` and `policy` groups, are oitin's. The examples are parts of an itinerary in Lisbon's zone.\n"
        .to_owned();
    for group in Group::ALL {
        page += &format!("\n## The {} rules\n", group.name());
        for rule in oitin_engine::rules().filter(|rule| rule.group() == *group) {
            let text = rule.page().replace("```\nGood", "```\n\nGood");
            page += &format!("\n### {}\n\n*{}:* {text}", rule.name(), rule.severity().name());
        }
    }
    page
}

#[test]
fn the_generated_files_in_spec_are_current() {
    for (name, content) in [
        ("rules.md", rules_page()),
        ("itinerary.schema.json", oitin_engine::schema(true)),
        ("bookings.schema.json", oitin_engine::schema(false)),
    ] {
        let path = in_repository("spec").join(name);
        if std::env::var_os("UPDATE_SPEC").is_some() {
            std::fs::write(&path, &content).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == content,
            "spec/{name} is out of date; run UPDATE_SPEC=1 cargo test"
        );
    }
}

#[test]
fn no_module_of_the_core_imports_against_the_order_in_the_architecture_page() {
    let page = std::fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let table = page.split("### The core").nth(1).unwrap().split("\n#").next().unwrap();
    let layers: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let root = in_repository("agent-format/core/src");
    for path in
        files_below("agent-format/core/src", "rs").into_iter().filter(|path| !path.ends_with("lib.rs"))
    {
        let module = path
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let allowed = &layers[..=layers.iter().position(|layer| *layer == module).unwrap()];
        let source = std::fs::read_to_string(&path).unwrap();
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        for used in code.flat_map(|line| line.split("crate::").skip(1)) {
            assert!(
                allowed.iter().any(|layer| used.starts_with(layer)),
                "{} uses crate::{used}",
                path.display()
            );
        }
    }
}

/// The files of `folder` that the file at `path` imports from, by `super::` or by the folder's own path.
fn imported_neighbours(path: &Path, folder: &Path) -> Vec<PathBuf> {
    let source = std::fs::read_to_string(path).unwrap();
    let code = source.split("#[cfg(test)]").next().unwrap();
    let mut found = Vec::new();
    for import in code.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        let own = if path.ends_with("mod.rs") {
            path.parent().unwrap().to_owned()
        } else {
            path.with_extension("")
        };
        let mut module =
            if import.starts_with("crate::") { folder.parent().unwrap().to_owned() } else { own };
        let (stem, names) =
            import.split_once('{').or_else(|| import.rsplit_once("::")).unwrap_or((import, ""));
        for part in stem.split("::").filter(|part| !matches!(*part, "" | "crate")) {
            module = if part == "super" { module.parent().unwrap().to_owned() } else { module.join(part) };
        }
        for name in names.split([',', '}']).map(str::trim).filter(|name| !name.is_empty()) {
            let files =
                [module.join(name).with_extension("rs"), module.with_extension("rs"), module.join("mod.rs")];
            found.extend(files.into_iter().find(|file| file.is_file()));
        }
    }
    found.retain(|file| file.starts_with(folder) && file != path);
    found
}

#[test]
fn the_files_of_these_folders_import_each_other_in_no_circle() {
    for name in ["core/src/syntax", "export/src/agenda", "import/src/calendar"] {
        let folder = format!("agent-format/{name}");
        let mut left: BTreeMap<PathBuf, Vec<PathBuf>> = files_below(&folder, "rs")
            .into_iter()
            .map(|path| (path.clone(), imported_neighbours(&path, &in_repository(&folder))))
            .collect();
        assert!(left.values().flatten().count() > 3, "no imports were found in {name}");
        while let Some(free) =
            left.iter().find(|(_, imports)| imports.iter().all(|file| !left.contains_key(file)))
        {
            left.remove(&free.0.clone());
        }
        assert_eq!(left, BTreeMap::new());
    }
}
