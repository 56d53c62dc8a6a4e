//! The library's words, for someone who has a chat app and no command line.

/// Each phrase that names a command or a flag, and what the page has for it.
const IN_THE_PAGE: &[(&str, &str)] = &[
    ("the guide from `oitin prompt --transcribe`", "the prompt for a booking"),
    ("`oitin merge TRIP FILE` cancels it in your trip", "merge it into your trip to cancel it there"),
    ("`oitin validate --fix` removes them", "repair them first"),
    ("`oitin convert --to kdl` writes the standard style", "write it in the standard style"),
    ("; `oitin validate` shows which", ""),
    ("; `oitin validate --format concise` lists them all", ""),
    ("; `oitin rank` gives some", ""),
    ("; `oitin explain` lists them", ""),
    (" with --bundle; `oitin rank` gives their ids", " in the booking assistant"),
    ("choose one with --bundle", "it has"),
    ("; --bundle takes another", ""),
    ("; --bundle takes one", ""),
    ("; take fewer dates with --between", ""),
    (", as in --start 2027-06-14", " as the first day in the form"),
    (" with --start", " as the first day in the form"),
    (" with --trip, by its name or first date", ""),
    ("--trip \"Other events\" takes", "left out"),
    ("; --trip NAME reads another", ""),
    ("; `oitin arrange` or `oitin locate` works them out", ""),
];

/// A message, without the advice that only the command's user can follow.
pub(super) fn without_commands(message: &str) -> String {
    IN_THE_PAGE.iter().fold(message.to_owned(), |message, (phrase, instead)| message.replace(phrase, instead))
}

/// A notice or a refusal. A refusal's lines lose their place and rule, as the text that they point into is not shown.
pub fn for_a_person(message: &str) -> String {
    let plain = |line: &str| {
        let finding = line.split_once(": error[").and_then(|(_, rest)| rest.split_once("]: "));
        without_commands(finding.map_or(line, |(_, words)| words))
    };
    message.lines().map(plain).collect::<Vec<_>>().join("\n")
}
