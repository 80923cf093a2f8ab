//! The `tlascope` program.

use std::env;

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device selection layer prints errors about finding none.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT"].iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has been started yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    tlascope::cli::main()
}
