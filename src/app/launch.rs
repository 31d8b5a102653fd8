//! Starts the window, or says why it cannot start.

use std::path::PathBuf;

use super::environment::Environment;
use super::shell::App;
use super::theme;
use crate::remote::author::Endpoint;
use crate::remote::model::Hub;
use crate::store::UserData;

const LIBRARIES: &str = "It needs OpenGL and the X11 or Wayland client libraries. On Debian or Ubuntu:\n  \
    sudo apt-get install libgl1 libgl1-mesa-dri libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0";

const NEEDS_DISPLAY: bool = cfg!(all(unix, not(target_os = "macos")));

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("There is no display to open the window on.")]
    NoDisplay,
    #[error("The window could not open: {why}\n{}", if NEEDS_DISPLAY { LIBRARIES } else { "It needs OpenGL." })]
    CouldNotOpen { why: String },
    #[error(
        "The window closed unexpectedly: {why}\nAny unsaved edits will be offered when you start it again."
    )]
    Crashed { why: String },
}

pub fn launch(
    path: Option<PathBuf>,
    workspace: Option<String>,
    model: Option<PathBuf>,
) -> Result<(), LaunchError> {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if NEEDS_DISPLAY && !["DISPLAY", "WAYLAND_DISPLAY"].iter().any(is_set) {
        return Err(LaunchError::NoDisplay);
    }
    let environment = Environment {
        user_data: UserData::standard(),
        hub: Hub::from_environment(),
        language_model: Endpoint::from_environment(),
        path,
        workspace,
        model,
    };
    run(environment)
}

/// winit's own menu takes Cmd+Q and sends `terminate:`, which ends the process with no request to close. Without
/// that menu the keys reach the window, whose Quit asks about unsaved edits.
#[cfg(target_os = "macos")]
fn leave_quitting_to_the_window(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    builder.with_default_menu(false);
}

fn run(environment: Environment) -> Result<(), LaunchError> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("gatewright")
        .with_icon(theme::window_icon())
        .with_inner_size([1360.0, 860.0])
        .with_min_inner_size([1024.0, 680.0]);
    let options = eframe::NativeOptions {
        viewport,
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(leave_quitting_to_the_window)),
        ..Default::default()
    };
    // The windowing libraries panic when a system library is missing, so until the window is up a panic becomes advice.
    std::panic::set_hook(Box::new(|_| {}));
    let has_opened = std::cell::Cell::new(false);
    let create = |creation: &eframe::CreationContext| {
        drop(std::panic::take_hook());
        has_opened.set(true);
        Ok(Box::new(App::new(&creation.egui_ctx, environment)) as Box<dyn eframe::App>)
    };
    let why = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eframe::run_native("Gatewright", options, Box::new(create))
    })) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic
            .downcast_ref::<String>()
            .cloned()
            .unwrap_or_else(|| "a library failed".into()),
    };
    Err(if has_opened.get() {
        LaunchError::Crashed { why }
    } else {
        LaunchError::CouldNotOpen { why }
    })
}
