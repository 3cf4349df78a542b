//! The `tassel` command line. It uses only the library's public API, so an engine can do whatever it does.

mod backend;
mod commands;
mod crowd;
mod cues;
mod destination;
mod flags;
mod memory;
mod model;
mod output;
mod render;
mod skeleton;
mod timings;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{bake, bench, export, inspect, run, setup, trace, validate};

/// Bone dynamics for crowds of avatars. Without a command, it runs a crowd of the built-in avatar.
#[derive(Parser)]
#[command(name = "tassel", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a crowd and report what it cost
    Run(run::Run),
    /// Say what a file holds and what is wrong with it
    Inspect(inspect::Inspect),
    /// Print one avatar's motion as CSV
    Trace(trace::Trace),
    /// Run all three back ends and compare them
    Validate(validate::Validate),
    /// Time a crowd
    Bench(bench::Bench),
    /// Draw a picture or an animation on the GPU
    Render(commands::render::Render),
    /// Write the file again, with the simulated motion as its first clip
    Bake(bake::Bake),
    /// Print a model's dynamics as a setup file, and propose more
    Setup(setup::Setup),
    /// Write the model as a VRM, with its dynamics as springs
    Export(export::Export),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command.unwrap_or_else(|| Command::Run(run::Run::parse_from(["run"])));
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome = match command {
        Command::Run(command) => command.run(&mut out),
        Command::Inspect(command) => command.run(&mut out),
        Command::Trace(command) => command.run(&mut out),
        Command::Validate(command) => command.run(&mut out),
        Command::Bench(command) => command.run(&mut out),
        Command::Render(command) => command.run(&mut out),
        Command::Bake(command) => command.run(&mut out),
        Command::Setup(command) => command.run(&mut out),
        Command::Export(command) => command.run(&mut out),
    };
    let flushed = out.flush();
    match outcome.and(flushed.map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // A usage error that only the command could see.
            error.downcast_ref::<clap::Error>().inspect(|usage| usage.exit());
            output::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
