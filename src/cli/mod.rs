//! The command line: one file for each command, with its arguments and what it prints.

mod bench;
mod build;
mod check;
mod convert;
mod diff;
mod exit;
mod layouts;
mod output;
mod progress_bar;
mod reproduce;
mod run_options;
mod run_view;
mod shaders;
mod shot;
mod shrink;
mod signals;
mod sweep;
mod window;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Subcommand};

use crate::formats::Cleanup;
use exit::Exit;
use reproduce::Typed;

const AFTER_HELP: &str = "\
A SOURCE is a generator, such as gen:uniform,n=100k,seed=7, or a file: a scene, a table, a dump or \
a fixture. With no command, the window opens.

Exit status: 0 passed, 1 errors found, 2 bad usage or unreadable input, 3 no usable GPU.";

#[derive(Debug, clap::Parser)]
#[command(version, about, after_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: crate::app::Launch,
}

#[derive(Debug, clap::Subcommand)]
enum CliCommand {
    /// Build each source, or read a dump, or replay a fixture, and judge the tree.
    Check(check::Args),
    /// Build a source and write the tree's bytes.
    Build(build::Args),
    /// Write a source's instances in another format.
    Convert(convert::Args),
    /// Compare two trees, whatever their node order.
    Diff(diff::Args),
    /// Check every generator, the sort and the scan at every edge N.
    Sweep(sweep::Args),
    /// Cut a failing case down and write it as a fixture.
    Shrink(shrink::Args),
    /// Time builders, whole and pass by pass.
    Bench(bench::Args),
    /// Render the whole window to a PNG file, with no display.
    Shot(Box<shot::Args>),
    /// Write the built-in WGSL out for editing.
    Shaders(shaders::Args),
    /// List the presets for --layout, or write them out for editing.
    Layouts(layouts::Args),
}

/// Runs the program with the arguments of this process.
pub fn main() -> ExitCode {
    let matches = mistyped_command().map_or_else(|| Cli::command().try_get_matches(), Err);
    let matches = matches.unwrap_or_else(|error| {
        if error.use_stderr() {
            output::report_failure(error.to_string().trim_start_matches("error: ").trim_end());
        }
        error.exit()
    });
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let typed = Typed(matches.subcommand().map_or(&matches, |(_, matches)| matches));
    signals::watch();
    let passed = |()| Exit::Passed;
    let outcome = match cli.command {
        None => window::run(&cli.window).map(passed),
        Some(CliCommand::Check(args)) => check::run(&args, &typed),
        Some(CliCommand::Build(args)) => build::run(&args, &typed),
        Some(CliCommand::Convert(args)) => convert::run(&args),
        Some(CliCommand::Diff(args)) => diff::run(&args, &typed),
        Some(CliCommand::Sweep(args)) => sweep::run(&args, &typed),
        Some(CliCommand::Shrink(args)) => shrink::run(&args, &typed),
        Some(CliCommand::Bench(args)) => bench::run(&args),
        Some(CliCommand::Shot(args)) => shot::run(&args).map(passed),
        Some(CliCommand::Shaders(args)) => shaders::run(&args).map(passed),
        Some(CliCommand::Layouts(args)) => layouts::run(&args).map(passed),
    };
    let exit = outcome.unwrap_or_else(|error| {
        output::complain(&error);
        output::report_failure(&format!("{error:#}"));
        Exit::of_error(&error)
    });
    Cleanup::before_exit();
    ExitCode::from(exit as u8)
}

/// A SOURCE has a colon or an extension, so a bare word in its place was meant as a command. Only a
/// parser that takes no SOURCE says so, and names the commands that are like it.
fn mistyped_command() -> Option<clap::Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let commands = CliCommand::augment_subcommands(clap::Command::new(env!("CARGO_PKG_NAME")));
    let error = word.chars().all(char::is_alphanumeric).then(|| commands.try_get_matches())?.err();
    error.filter(|error| error.kind() == ErrorKind::InvalidSubcommand)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_of_every_command_are_consistent() {
        Cli::command().debug_assert();
    }
}
