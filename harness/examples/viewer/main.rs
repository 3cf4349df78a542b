//! An avatar in a window, solved and drawn on one device.
//!
//! `cargo run --release -p tassel-cli --features window --example viewer -- [FILE [SETUP.toml]]`
//!
//! Drag a bone to grab it, and let go with Shift held to leave it posed. Drag anywhere else to orbit, and scroll to
//! zoom. D shows the debug lines, 1 to 7 choose their kinds, F hides the floor, R releases poses, Space pauses the
//! clip, and Escape quits.

mod controls;
mod model;
#[path = "../../src/render/mod.rs"]
mod render;
mod simulation;
mod view;

use std::process::ExitCode;

use anyhow::Result;
use controls::Controls;
use model::Model;
use view::View;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

struct App {
    model: Model,
    view: Option<View>,
    controls: Controls,
    outcome: Result<()>,
}

impl App {
    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let Some(view) = &mut self.view else { return Ok(()) };
        match event {
            _ if controls::asks_to_quit(&event) => event_loop.exit(),
            WindowEvent::RedrawRequested => view.show_frame()?,
            event => self.controls.handle(&event, view)?,
        }
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = View::open(event_loop, &self.model).map(|view| self.view = Some(view));
        self.stop_on_error(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(event_loop, event);
        self.stop_on_error(event_loop, outcome);
    }

    /// The surface must go while its display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
    }
}

fn run() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let model = Model::load(arguments.next(), arguments.next())?;
    let mut app = App { model, view: None, controls: Controls::default(), outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
