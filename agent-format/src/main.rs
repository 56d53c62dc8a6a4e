//! The `oitin` command.

fn main() -> std::process::ExitCode {
    oitin_cli::main(std::env::args_os().collect()).into()
}
