//! Closes the console that Windows opens behind a program that was started by a click.

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetConsoleProcessList(processes: *mut u32, room: u32) -> u32;
    safe fn FreeConsole() -> i32;
}

/// A console that a shell shares is kept, so that errors still reach it.
pub fn close_if_unshared() {
    let mut processes = [0; 2];
    // SAFETY: the call writes at most as many ids as it is told there is room for.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1 {
        FreeConsole();
    }
}
