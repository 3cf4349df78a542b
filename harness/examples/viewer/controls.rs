//! What the mouse and the keys do.

use anyhow::Result;
use glam::Vec2;
use tassel::DebugStyle;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::view::{TITLE, View};

#[derive(Default)]
pub struct Controls {
    /// From −1 to 1 across the window, with Y up.
    pointer: Vec2,
    is_dragging: bool,
    has_shift: bool,
}

impl Controls {
    pub fn handle(&mut self, event: &WindowEvent, view: &mut View) -> Result<()> {
        let View { window, simulation, camera, shows_lines, style, floor, .. } = view;
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.has_shift = modifiers.state().shift_key(),
            WindowEvent::CursorMoved { position, .. } => {
                let size = window.inner_size().cast::<f32>();
                let share =
                    Vec2::new(position.x as f32 / size.width.max(1.0), position.y as f32 / size.height.max(1.0));
                let before = std::mem::replace(&mut self.pointer, (2.0 * share - 1.0) * Vec2::new(1.0, -1.0));
                if !simulation.drag(camera, self.pointer)? && self.is_dragging {
                    camera.yaw -= 2.0 * (self.pointer.x - before.x);
                    camera.pitch = (camera.pitch - (self.pointer.y - before.y)).clamp(-1.5, 1.5);
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.is_dragging = state.is_pressed();
                simulation.let_go(self.has_shift)?;
                let grabs = self.is_dragging && *button == MouseButton::Left;
                let held = if grabs { simulation.grab(camera, self.pointer)? } else { None };
                window.set_title(&held.map_or(TITLE.into(), |name| format!("{TITLE}: holding {name}")));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                camera.distance = (camera.distance * 0.9_f32.powf(lines)).clamp(1e-3, 1e4);
            }
            _ => match pressed_key(event) {
                Some(KeyCode::KeyD) => *shows_lines = !*shows_lines,
                Some(KeyCode::KeyR) => simulation.world.release_poses(simulation.avatar, None)?,
                Some(KeyCode::Space) => simulation.is_paused = !simulation.is_paused,
                Some(KeyCode::KeyF) => floor.is_drawn = !floor.is_drawn,
                Some(key) => {
                    if let Some(is_shown) = kind_of_line(key, style) {
                        *is_shown = !*is_shown || !*shows_lines;
                        *shows_lines = true;
                    }
                }
                None => {}
            },
        }
        Ok(())
    }
}

/// The part of `style` that a digit turns on and off.
fn kind_of_line(key: KeyCode, style: &mut DebugStyle) -> Option<&mut bool> {
    Some(match key {
        KeyCode::Digit1 => &mut style.bones,
        KeyCode::Digit2 => &mut style.skeleton,
        KeyCode::Digit3 => &mut style.radii,
        KeyCode::Digit4 => &mut style.limits,
        KeyCode::Digit5 => &mut style.colliders,
        KeyCode::Digit6 => style.hands.get_or_insert(style.colliders),
        KeyCode::Digit7 => &mut style.sheets,
        _ => return None,
    })
}

pub fn asks_to_quit(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::CloseRequested) || pressed_key(event) == Some(KeyCode::Escape)
}

fn pressed_key(event: &WindowEvent) -> Option<KeyCode> {
    let WindowEvent::KeyboardInput { event, .. } = event else { return None };
    let KeyEvent { physical_key: PhysicalKey::Code(code), repeat: false, state, .. } = event else { return None };
    state.is_pressed().then_some(*code)
}
