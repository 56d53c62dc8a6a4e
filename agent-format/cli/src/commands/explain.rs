//! `explain`.

use std::fmt::Write;

use anyhow::Result;
use oitin_engine::{Group, Rule};

use crate::console::{Status, print};

pub fn run(name: Option<&str>) -> Result<Status> {
    let group = Group::ALL.iter().find(|group| Some(group.name()) == name);
    match (name, group) {
        (None, _) => {
            print(list(Group::ALL)? + "`oitin explain RULE` shows one, with a bad and a good example.\n")
        }
        (_, Some(group)) => print(list(&[*group])?),
        (Some(name), None) => print(page(oitin_engine::rule(name)?)),
    }
}

fn list(groups: &[Group]) -> Result<String> {
    let mut out = String::new();
    for group in groups {
        writeln!(out, "{}", group.name())?;
        for rule in oitin_engine::rules().filter(|rule| rule.group() == *group) {
            writeln!(out, "  {:<21} {:<8} {}", rule.name(), rule.severity().name(), rule.summary())?;
        }
        writeln!(out)?;
    }
    Ok(out)
}

/// The page with its examples indented, in place of Markdown's fences.
fn page(rule: &Rule) -> String {
    let mut out = format!("{} ({}, {})\n\n", rule.name(), rule.group().name(), rule.severity().name());
    let mut in_example = false;
    for line in rule.page().lines() {
        let is_fence = line.starts_with("```");
        in_example ^= is_fence;
        out += &match (is_fence, in_example) {
            (true, true) => String::new(),
            (true, false) => "\n".to_owned(),
            (false, true) => format!("    {line}\n"),
            (false, false) => format!("{line}\n"),
        };
    }
    out.trim_end().to_owned() + "\n"
}
