fn main() -> std::process::ExitCode {
    gatewright::run()
}
