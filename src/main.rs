//! The `tlascope` program.

fn main() -> std::process::ExitCode {
    tlascope::app::cli::main()
}
