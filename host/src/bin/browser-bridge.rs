//! `bridge` under a second name, for where iproute2's `bridge` comes first on the PATH.

fn main() -> std::process::ExitCode {
    bridge::run()
}
