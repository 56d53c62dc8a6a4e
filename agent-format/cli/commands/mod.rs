//! A file per command.

mod convert;
mod diff;
mod edit;
mod explain;
mod fmt;
mod hook;
mod load;
mod locate;
mod merge;
mod rank;
mod shift;
mod show;
mod tokens;
mod validate;

use anyhow::Result;
use clap::CommandFactory;
use oitin::Target;

use crate::args::{Cli, Command};
use crate::console::{Status, print};

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Validate(args) => validate::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Tokens(args) => tokens::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Locate(args) => locate::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Shift(args) => shift::run(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Explain { rule } => explain::run(rule.as_deref()),
        Command::Hook { fix, today } => Ok(hook::run(fix, today)),
        Command::Prompt { dense } => print(oitin::prompt(dense)),
        Command::Schema { portable } => print(oitin::schema(portable)),
        Command::ToJson(args) => convert::beside(args, Target::Json, "json"),
        Command::FromJson(args) => convert::beside(args, Target::Kdl, "oitinerary.kdl"),
        Command::Parse { file } => convert::run(&convert::plain(file, Target::Json, None, false)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "oitin", &mut script);
            print(script)
        }
    }
}
