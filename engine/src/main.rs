use std::process::ExitCode;

fn main() -> ExitCode {
    hashscalar_sim::command::run(&std::env::args_os().collect::<Vec<_>>()).into()
}
